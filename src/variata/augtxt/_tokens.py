"""augtxt's tokens, and which of them `exclude` leaves free."""

import re
from collections.abc import Iterable
from functools import lru_cache

from variata.errors import VariataError

Exclude = Iterable[str] | str | None
MASK = ["[MASK]"]

_WORDS = re.compile(r"\w(?:\S*\w)?")


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise VariataError(f"the text must be one string, not {text!r:.60}")


def excluded_strings(exclude: Exclude) -> tuple[str, ...]:
    return (exclude,) if isinstance(exclude, str) else () if exclude is None else tuple(exclude)


def occurrences(text: str, strings: Iterable[str], inside_words: bool) -> list[tuple[int, int]]:
    """Where the strings stand in the text. "is" stands in "This" only with `inside_words`."""
    found = []
    for string in strings:
        start = text.find(string) if string else -1
        while start >= 0:
            end = start + len(string)
            if inside_words or not (_in_word(text, start) or _in_word(text, end)):
                found.append((start, end))
            start = text.find(string, start + 1)
    return found


def _in_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()


def covered(text: str, strings: Iterable[str], inside_words: bool = False) -> set[int]:
    """The positions that the strings take up."""
    ranges = occurrences(text, strings, inside_words)
    return {at for start, end in ranges for at in range(start, end)}


@lru_cache(64)
def _token_pattern(punct: str) -> re.Pattern[str]:
    return re.compile(f"([^ {re.escape(punct)}]+)")


def tokenise(
    text: str, exclude: Exclude, punct: str, parts: bool = False
) -> tuple[list[str], list[int], int]:
    """The text in pieces, the places of the free ones, and the number of tokens.

    Gaps are at even places. With `parts`, the free piece of "[MASK]-Wort" is "Wort".
    """
    check_text(text)
    pieces = _token_pattern(punct).split(text)
    places, strings = range(1, len(pieces), 2), excluded_strings(exclude)
    whole = exclude if isinstance(exclude, str) else strings
    free = [place for place in places if pieces[place] not in whole]
    as_tokens = len(places) - len(free)
    if whole is strings and sum(map(text.count, strings)) == as_tokens:
        return pieces, free, len(places)
    held, start, free = covered(text, strings), 0, []
    for place, piece in enumerate(pieces[:-1]):
        span, start = range(start, start + len(piece)), start + len(piece)
        if place % 2 == 0 or piece in whole:
            continue
        if held.isdisjoint(span):
            free.append(place)
        elif parts:
            rest = "".join(" " if at in held else text[at] for at in span)
            if word := max(_WORDS.finditer(rest), key=lambda m: len(m[0]), default=None):
                pieces[place - 1] += piece[: word.start()]
                pieces[place] = word[0]
                pieces[place + 1] = piece[word.end() :] + pieces[place + 1]
                free.append(place)
    return pieces, free, len(places)
