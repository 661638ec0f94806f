"""Where sentences end, by punctuation and a model-written list of abbreviations."""

import re
from collections.abc import Iterator

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st jr sr vs etc inc ltd co corp no nos fig vol pp approx dept gen gov sen
    rep rev lt col sgt capt mt ave jan feb aug sept oct nov dec bzw ca vgl nr hr fr usw ggf evtl
    inkl str mme mlle sra srta dra sig ул им см стр тыс руб""".split()  # noqa: SIM905
)
_STOPS, _UNSPACED_STOPS, _CLOSERS = ".!?…؟।", "。！？", "\"'”“’»«)\\]」』）"
_SIGNS = re.compile(
    rf"(?:(?P<signs>[{_STOPS}{_UNSPACED_STOPS}]++[{_CLOSERS}]*+|[(\[„「『（\"”“»«)\]」』）])"
    r"|(?<=\S)(?=[^\S\n]*+\n))(?P<gap>\s*+)"
)
_ENDING = re.compile(rf"[{_STOPS}{_UNSPACED_STOPS}][{_CLOSERS}]*+\Z")
_LAST_WORD, _GAP = re.compile(r"[\w.]*\Z"), re.compile(r"\s*")
_PAIRS = dict(zip('([„“«»「『（"', ')]“”»«」』）"', strict=True))
_LONGEST_ABBREVIATION = 12


def has_ending(sentence: str) -> bool:
    return _ENDING.search(sentence) is not None


def _is_abbreviated(text: str, dot: int) -> bool:
    word = _LAST_WORD.findall(text, max(0, dot - _LONGEST_ABBREVIATION), dot)[0]
    initial_or_ordinal = len(word) == 1 or (len(word) == 2 and word.isdigit())
    return initial_or_ordinal or "." in word or word.lower() in _ABBREVIATIONS


def _follow_pairs(signs: str, awaited: list[str]) -> int:
    """Note which quotations and brackets these signs open and close; returns where one opens."""
    for at, sign in enumerate(signs):
        if awaited and awaited[-1] == sign:
            awaited.pop()
        elif sign in _PAIRS:
            awaited.append(_PAIRS[sign])
            return at
    return len(signs)


def sentence_breaks(text: str) -> Iterator[tuple[int, int]]:
    """The gap after each sentence but the last. Quotations and brackets stay in one piece."""
    cased, awaited, last = not text.islower(), list[str](), len(text.rstrip())
    for match in _SIGNS.finditer(text, len(text) - len(text.lstrip()), last):
        signs, gap = match["signs"] or "", match["gap"]
        end, after = match.start("gap"), match.end()
        if (opens := _follow_pairs(signs, awaited)) < len(signs):
            end, after, gap = match.start() + opens, match.start() + opens, ""
        if after == last or len(awaited) > (opens < len(signs)) or (signs and not opens):
            continue
        goes_on = text[after].islower()
        if gap.count("\n") > 1 or ("\n" in gap and not goes_on):  # Not a line that only wraps.
            yield end, after
        elif signs and signs[0] in _UNSPACED_STOPS:
            if gap or signs[-1] not in "」』）":  # As in 「…。」と言った.
                yield end, after
        elif signs and signs[0] in _STOPS and gap and not (cased and goes_on):
            abbreviated = signs == "." and _is_abbreviated(text, match.start())
            if not abbreviated:
                yield end, after
