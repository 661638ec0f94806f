"""Words that edits must leave alone or never produce. The lists are model-written."""

from functools import cache

from variata.lexicons.bundled import read_words


@cache
def negations() -> frozenset[str]:
    """Lower-case negating words of all covered languages, as one set."""
    return read_words("negations.txt")


@cache
def vulgar() -> frozenset[str]:
    """Lower-case profanity, sexual terms and slurs, with their inflections."""
    return read_words("vulgar.txt")
