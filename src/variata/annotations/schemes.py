"""Tag schemes: BIO, IOB1, BIOES, BILUO and bare IO."""

from collections.abc import Sequence
from functools import lru_cache

OUTSIDE = "O"
Entity = tuple[int, int, str]  # First token, the token after the last, type.
PREFIXES = ("", "B", "I", "E", "S", "L", "U")
BARE, BEGIN, INSIDE, END, SINGLE, LAST, UNIT = range(len(PREFIXES))
CHUNK_TYPES = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP".split())  # noqa: SIM905


@lru_cache(maxsize=4096)
def parse(tag: str) -> tuple[int, str]:
    """The prefix, and the type with its dash. A tag without a prefix is all type."""
    if tag and tag[0] in PREFIXES and tag[1:2] in ("-", ""):
        return PREFIXES.index(tag[0]), tag[1:]
    return BARE, f"-{tag}"


def continues(before: int, prefix: int) -> bool:
    """Whether neighbours of one type with these prefixes belong to one entity."""
    return before <= INSIDE and (prefix != BEGIN) & (prefix != SINGLE) & (prefix != UNIT)


@lru_cache(maxsize=4096)
def _has_prefixes(tags: frozenset[str]) -> bool:
    return all(tag == OUTSIDE or (isinstance(tag, str) and parse(tag)[0]) for tag in tags)


def is_entity_tags(tags: Sequence[str]) -> bool:
    """Whether every tag is O or has a prefix such as B-."""
    try:
        return _has_prefixes(frozenset(tags))
    except TypeError:  # A column of lists or dictionaries.
        return False


def is_chunk_tags(tags: Sequence[str]) -> bool:
    """Whether entity-like tags are syntactic chunks, as in CoNLL-2003's third column."""
    types = {parse(tag)[1][1:] for tag in set(tags) - {OUTSIDE}}
    return bool(types) and types <= CHUNK_TYPES


def entities(tags: Sequence[str]) -> list[Entity]:
    """The entities of a row in any scheme. A stray I- tag opens one, as in conlleval."""
    found: list[Entity] = []
    before, open_type = BARE, None
    for position, tag in enumerate(tags):
        if tag == OUTSIDE:
            open_type = None
            continue
        prefix, suffix = parse(tag)
        first = found.pop()[0] if suffix == open_type and continues(before, prefix) else position
        found.append((first, position + 1, suffix[1:]))
        before, open_type = prefix, suffix
    return found
