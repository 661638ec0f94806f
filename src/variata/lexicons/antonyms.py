"""Whether two English or German words contrast. In doubt they do: that only costs a synonym."""

import re
from functools import cache, lru_cache

from variata.lexicons import wordnet
from variata.lexicons.bundled import read_lines

_NEGATING = (
    "un", "in", "im", "il", "ir", "dis", "des", "de", "a", "non", "non-", "nicht", "nicht-",
    "miss", "mis", "anti", "anti-", "gegen", "ent",
)  # fmt: skip
_PREFIXES = (
    "auf:zu auf:ab auf:unter ein:aus an:aus an:ab zu:ab be:ent ver:ent vor:nach vor:rück "
    "über:unter im:ex in:ex in:de en:de in:out up:down over:under on:off pre:post pro:anti max:min"
)
_SUFFIXES = "ful:less voll:los reich:arm reich:los haltig:frei pflichtig:frei geber:nehmer"
_ENDINGS = (
    "e en er es em n s ern st ste sten ster stes est este esten ere eren erer eres erem "
    "t te ten tet et ete eten end ende enden ung ungen ed d ing ly th"
)
_UMLAUTS = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "ß": "ss"})
_UNSTRESSED_E = re.compile("(?<=u)e(?=r$)|(?<=[bk])e(?=l$)")  # teuer, teure; dunkel, dunkle
# gekauft, abgelehnt, abzulehnen
_INFLECTING_PREFIX = re.compile("^(ab|an|auf|aus|ein|hinzu|zu|)(?:ge|(?<=.)zu)")
_SHORTEST_STEM = 3


def _pairs(table: str) -> list[list[str]]:
    return [pair.split(":") for pair in table.translate(_UMLAUTS).split()]


_OPPOSED_PREFIXES, _OPPOSED_SUFFIXES = _pairs(_PREFIXES), _pairs(_SUFFIXES)


@lru_cache(2**16)
def _stems(word: str) -> frozenset[str]:
    """The word, and all that it could be without an ending and a verb's ge or zu."""
    stems = {word.removesuffix(ending) for ending in _ENDINGS.split()}
    stems |= {_INFLECTING_PREFIX.sub(r"\1", stem) for stem in stems}
    return frozenset({word} | {stem for stem in stems if len(stem) >= _SHORTEST_STEM})


@cache
def _listed() -> dict[str, set[tuple[int, int]]]:
    """For each word of the list, and for its stem, its lines and sides."""
    places: dict[str, set[tuple[int, int]]] = {}
    for number, line in enumerate(read_lines("contrasts.txt")):
        for side, words in enumerate(line.translate(_UMLAUTS).split("|")):
            for word in words.split():
                forms = _stems(word) & {word, word.removesuffix("e"), word.removesuffix("en")}
                for form in {*forms, _UNSTRESSED_E.sub("", word)}:
                    places.setdefault(form, set()).add((number, side))
    return places


@lru_cache(2**16)
def _sides(word: str) -> frozenset[tuple[int, int]]:
    """Its lines and sides. "unschön" is on another side than "schön", whichever that is."""
    sides = {place for stem in _stems(word) for place in _listed().get(stem, ())}
    if word.startswith("un") and not sides:
        sides = {(line, 1 if side == 0 else 0) for line, side in _sides(word[2:])}
    return frozenset(sides)


def _on_two_sides(one: str, other: str) -> bool:
    return any(a == b and i != j for a, i in _sides(one) for b, j in _sides(other))


def _shared_start(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)


def _in_list(one: str, other: str) -> bool:
    """Also as parts of compounds: Nordseite and Südseite, Wahlsieg and Wahlniederlage."""
    head, tail = _shared_start(one, other), _shared_start(one[::-1], other[::-1])
    return (
        _on_two_sides(one, other)
        or any(_on_two_sides(one[cut:], other[cut:]) for cut in range(_SHORTEST_STEM, head + 1))
        or any(_on_two_sides(one[:-cut], other[:-cut]) for cut in range(_SHORTEST_STEM, tail + 1))
    )


def _same_stem(one: str, other: str) -> bool:
    return len(one) >= _SHORTEST_STEM and not _stems(one).isdisjoint(_stems(other))


def _by_affix(one: str, other: str) -> bool:
    if any(one.startswith(no) and _same_stem(one[len(no) :], other) for no in _NEGATING):
        return True
    for first, second in _OPPOSED_PREFIXES:
        starts = one.startswith(first) and other.startswith(second)
        if starts and _same_stem(one[len(first) :], other[len(second) :]):
            return True
    # Whatever stands before them: "hopeful" is also unlike "useless".
    return any(
        first in one[_SHORTEST_STEM:] and second in other[_SHORTEST_STEM:]
        for first, second in _OPPOSED_SUFFIXES
    )


@lru_cache(2**16)
def _poles(word: str) -> tuple[frozenset[str], frozenset[str]]:
    """The WordNet lemmas that the word is a form or a shade of, and their opposites."""
    own = {form for pos in wordnet.PARTS_OF_SPEECH for form in wordnet.base_forms(word, pos)}
    heads = (meaning.head for meaning in wordnet.synsets(word) if meaning.head is not None)
    own.update(wordnet.synset(head).lemmas[0].name.lower() for head in heads)
    return frozenset(own), wordnet.antonyms(word, indirect=True)


def _in_wordnet(one: str, other: str) -> bool:
    (first, not_first), (second, not_second) = _poles(one), _poles(other)
    return not (first.isdisjoint(not_second) and second.isdisjoint(not_first))


def are_opposed(one: str, other: str) -> bool:
    """Whether the words are antonyms, or rivals in a closed set such as weekdays or numbers."""
    one, other = one.lower(), other.lower()
    if one.isascii() and other.isascii() and _in_wordnet(one, other):
        return True
    one, other = one.translate(_UMLAUTS), other.translate(_UMLAUTS)
    return _in_list(one, other) or _by_affix(one, other) or _by_affix(other, one)
