"""Turns a passage that a model rewrote whole into edits around the text that must stay."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.chars import char_table
from variata.engine.edits import CARRY, FLAGS, FROM, FROM_TEXT, TO, Plan, literal_plan
from variata.engine.jit import Array
from variata.engine.marks import FROZEN, LABELLED, any_marked
from variata.engine.remap import NO_TOKEN
from variata.engine.screen import Edit
from variata.engine.sentences import sentences_in
from variata.lexicons.abbreviations import abbreviations

Range = tuple[int, int]

_WHOLE = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_MARK = r".,;:!?()\[\]\"“”"
_TOKEN = re.compile(rf"[{_MARK}]|[^\s{_MARK}](?:\S*[^\s{_MARK}])?")
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\u9fff]"


class Passage(NamedTuple):
    """Text for a model to rewrite. `kept` are its protected, guarded and labelled ranges."""

    row: int
    start: int  # In the batch; other positions count from here.
    text: str
    kept: list[Range]
    labels: list[str]  # For each kept range, what is labelled where in it.
    tokenised: bool

    @property
    def phrases(self) -> list[str]:
        return list(dict.fromkeys(self.text[start:end] for start, end in self.kept))

    @property
    def gaps(self) -> list[Range]:
        return _between(self.kept, len(self.text))


class Alignment(NamedTuple):
    gaps: list[str]  # The new text before, between and after the kept ranges.
    order: list[int]  # The kept ranges as they now follow each other.


def _between(ranges: Sequence[Range], length: int) -> list[Range]:
    cuts = [0, *(at for bounds in ranges for at in bounds), length]
    return list(zip(cuts[::2], cuts[1::2], strict=True))


def passages(batch: Batch, marks: Array, rows: Sequence[int], sentences: bool) -> Iterator[Passage]:
    """The sentences of these rows, or each row whole. No kept range is cut."""
    held = marks[: len(batch.text)] & (FROZEN | LABELLED) != 0
    if batch.tokens is not None:
        starts, ends = batch.tokens.ranges()
        touched = any_marked(marks, starts, ends, FROZEN | LABELLED)
        for start, end in zip(starts[touched].tolist(), ends[touched].tolist(), strict=True):
            held[start:end] = True
    masked, unmarked = np.where(held, np.uint32(ord("x")), batch.text), np.zeros_like(marks)
    text, hidden = decode(batch.text), decode(masked)
    spans = batch.spans[: len(batch.labels), :2]
    order = spans[:, 0].argsort(kind="stable")
    firsts = spans[order, 0]

    def labels_in(start: int, end: int) -> str:
        inside = order[slice(*firsts.searchsorted([start, end]))].tolist()
        return repr([(*(spans[n] - start).tolist(), batch.labels[n]) for n in inside])

    for row in rows:
        begin, stop = int(batch.starts[row]), int(batch.starts[row + 1]) - 1
        tokenised = batch.tokens is not None and np.ptp(batch.tokens.firsts[row : row + 2]) > 0
        cuts = [begin, stop]
        if sentences and not tokenised:
            found = sentences_in(char_table(), masked, begin, stop, unmarked, abbreviations())
            cuts = found.tolist()
        for match in filter(None, map(_WHOLE.search, repeat(hidden), cuts[::2], cuts[1::2])):
            start, end = match.span()
            edges = np.flatnonzero(np.diff(held[start:end], prepend=False, append=False)).tolist()
            kept = list(zip(edges[::2], edges[1::2], strict=True))
            labels = [labels_in(start + a, start + b) for a, b in kept]
            yield Passage(row, start, text[start:end], kept, labels, bool(tokenised))


def align(passage: Passage, reply: str) -> Alignment | None:
    """Find each kept range in the reply. None if one is lost, repeated or could be another."""
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for number, (start, end) in enumerate(passage.kept):
        alike[passage.text[start:end].lower()].append(number)
    places: list[tuple[int, int, int]] = []
    source = passage.text
    # Longer phrases go first and are blotted out, so that "York" is not found in "New York".
    rest = reply
    for phrase in sorted(alike, key=len, reverse=True):
        numbers = alike[phrase]
        pattern = _pattern(passage.text, *passage.kept[numbers[0]])
        found = [match.span() for match in pattern.finditer(rest)]
        (source, before), rest = _blot(pattern, source), _blot(pattern, rest)[0]
        labels = {passage.labels[number] for number in numbers}
        if not len(found) == len(numbers) == before or len(labels) > 1:
            return None
        places += [(*bounds, number) for bounds, number in zip(found, numbers, strict=True)]
    places.sort()
    gaps = [reply[a:b] for a, b in _between([place[:2] for place in places], len(reply))]
    return Alignment(_spaced(gaps) if passage.tokenised else gaps, [place[2] for place in places])


def _pattern(text: str, start: int, end: int) -> re.Pattern[str]:
    """The phrase in any case, as a whole word at those ends where it is one in `text`."""

    def cuts_word(at: int) -> bool:
        return at > 0 and bool(re.match(_SPACED_LETTER * 2, text[at - 1 : at + 1]))

    def is_letter(at: int) -> bool:
        return bool(re.match(_SPACED_LETTER, text[at]))

    left = rf"(?<!{_SPACED_LETTER})" if is_letter(start) and not cuts_word(start) else ""
    right = rf"(?!{_SPACED_LETTER})" if is_letter(end - 1) and not cuts_word(end) else ""
    return re.compile(left + re.escape(text[start:end]) + right, re.IGNORECASE)


def _blot(pattern: re.Pattern[str], text: str) -> tuple[str, int]:
    return pattern.subn(lambda match: "\0" * len(match[0]), text)


def _spaced(gaps: list[str]) -> list[str]:
    """Gaps as tokens, with one space between every two."""
    last = len(gaps) - 1
    return [
        " ".join([*[""] * (n > 0), *_TOKEN.findall(gap), *[""] * (n < last)])
        for n, gap in enumerate(gaps)
    ]


def plan_of(batch: Batch, rewrites: Sequence[tuple[Passage, Alignment]]) -> Plan:
    """Edits for passages in order. Kept ranges move if they must, and new tokens get owners."""
    edits: list[Edit] = []
    tokenised: list[bool] = []
    for passage, (gaps, order) in rewrites:
        own = [
            Edit(start, end, new)
            for (start, end), new in zip(passage.gaps, gaps, strict=True)
            if new != passage.text[start:end]
        ]
        own += [
            Edit(*passage.kept[place], source=passage.kept[number])
            for place, number in enumerate(order)
            if place != number
        ]
        edits += [edit.shifted(passage.start) for edit in sorted(own, key=lambda edit: edit[:2])]
        tokenised += [passage.tokenised] * len(own)
    plan = literal_plan(*([edit[field] for edit in edits] for field in range(3)))  # type: ignore[arg-type]
    if batch.tokens is not None:
        owners, count = np.full(len(plan.pool), NO_TOKEN, np.int32), 0
        for edit, at, has_tokens in zip(edits, plan.edits[:, FROM], tokenised, strict=True):
            for token in re.finditer(r"\S+", edit.text if has_tokens else ""):
                owners[at + token.start() : at + token.end()] = len(batch.tokens.sources) + count
                count += 1
        batch.tokens.add(np.full(count, NO_TOKEN))
        plan = plan._replace(owners=owners)
    for line, edit in enumerate(edits):
        if edit.source:
            plan.edits[line, [FROM, TO, FLAGS]] = *edit.source, CARRY | FROM_TEXT
    return plan


def rows_bound_to_tokens(batch: Batch) -> set[int]:
    """Rows whose tokens carry what no rewrite could: other columns, heads or their own spacing."""
    if (tokens := batch.tokens) is None:
        return set()
    starts, ends = tokens.ranges()
    bound = tokens.anchored[tokens.owners[starts]] | np.isin(starts, ends)
    with_columns = tokens.carriers(lambda name: not str(name).startswith("_"))
    return {*batch.rows_at(starts[bound]).tolist(), *with_columns.nonzero()[0].tolist()}
