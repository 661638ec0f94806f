"""Tag schemes: BIO, IOB1, BIOES, BILUO and bare IO, read and written one row at a time.

Each well-formed row with an entity shows its own scheme, so a result never depends on other rows.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

OUTSIDE = "O"
Entity = tuple[int, int, str]  # First token, the token after the last, type.
_PREFIXES = frozenset("BIESLU")
_CHUNKS = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP".split())  # noqa: SIM905


class Scheme(NamedTuple):
    begin: str
    inside: str
    last: str
    single: str


BIO = Scheme("B", "I", "I", "B")
IOB1 = Scheme("I", "I", "I", "I")
BIOES = Scheme("B", "I", "E", "S")
BILUO = Scheme("B", "I", "L", "U")
IO = Scheme("", "", "", "")


@lru_cache(maxsize=4096)
def _parse(tag: str) -> tuple[str, str]:
    """Prefix and type. A tag without a prefix is all type."""
    if tag[:1] in _PREFIXES and tag[1:2] in ("-", ""):
        return tag[0], tag[2:]
    return "", tag


@lru_cache(maxsize=4096)
def _has_prefixes(tags: frozenset[str]) -> bool:
    return all(tag == OUTSIDE or (isinstance(tag, str) and _parse(tag)[0]) for tag in tags)


def is_entity_tags(tags: Sequence[str]) -> bool:
    """Whether every tag is O or has a prefix such as B-."""
    try:
        return _has_prefixes(frozenset(tags))
    except TypeError:  # A column of lists or dictionaries.
        return False


def is_chunk_tags(tags: Sequence[str]) -> bool:
    """Whether entity-like tags are syntactic chunks, as in CoNLL-2003's third column."""
    types = {_parse(tag)[1] for tag in set(tags) - {OUTSIDE}}
    return bool(types) and types <= _CHUNKS


def entities(tags: Sequence[str]) -> list[Entity]:
    """The entities of a row in any scheme. A stray I- tag opens one, as in conlleval."""
    found: list[Entity] = []
    if tags.count(OUTSIDE) == len(tags):
        return found
    open_end = -1
    for position, tag in enumerate(tags):
        if tag != OUTSIDE:
            prefix, kind = _parse(tag)
            if position == open_end and kind == found[-1][2] and prefix not in ("B", "S", "U"):
                found[-1] = (found[-1][0], position + 1, kind)
            else:
                found.append((position, position + 1, kind))
            open_end = -1 if prefix in ("E", "S", "L", "U") else position + 1
    return found


def _scheme_of(tags: Sequence[str], found: Sequence[Entity]) -> Scheme:
    prefixes = {_parse(tag)[0] for tag in set(tags) - {OUTSIDE}}
    for marker, scheme in (({""}, IO), ({"E", "S"}, BIOES), ({"L", "U"}, BILUO)):
        if prefixes & marker:
            return scheme
    needless_b = any(
        tags[first][0] == "B" and not (first and _parse(tags[first - 1])[1] == kind)
        for first, _, kind in found
    )
    return BIO if needless_b else IOB1


def retag(
    tags: Sequence[str], found: Sequence[Entity], moved: Sequence[tuple[int, int]], length: int
) -> list[str]:
    """Tags for `length` tokens in the scheme of `tags`, whose entities `found` have `moved`."""
    new = [OUTSIDE] * length
    scheme, previous = None, (-1, "")
    for (first, stop), (source, source_stop, kind) in sorted(zip(moved, found, strict=True)):
        apart = previous[0] < first and (source == 0 or tags[source - 1] == OUTSIDE)
        if apart and stop - first == source_stop - source:
            new[first:stop], previous = tags[source:source_stop], (stop, kind)
            continue
        scheme = scheme or _scheme_of(tags, found)
        suffix = f"-{kind}" if kind and scheme is not IO else kind
        opening = scheme.single if stop - first == 1 else scheme.begin
        if scheme is BIO:
            opening = tags[source][0]  # A stray I- is the user's to mend.
        if opening == "I" and previous == (first, kind):
            opening = "B"
        new[first:stop] = [scheme.inside + suffix] * (stop - first)
        new[stop - 1] = scheme.last + suffix
        new[first] = opening + suffix
        previous = (stop, kind)
    return new


def mend(tags: Sequence[str], like: Sequence[str]) -> list[str]:
    """Tags that travelled with their tokens, made well-formed in the scheme of `like`."""
    found = entities(tags)
    scheme = _scheme_of(like, entities(like))
    opened = [f"{scheme.single}-{kind}" for _, _, kind in found]
    sample = [tag for opening in opened for tag in (opening, OUTSIDE)]
    ranges = [(first, stop) for first, stop, _ in found]
    return retag(sample, entities(sample), ranges, len(tags))
