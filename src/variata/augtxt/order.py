"""Errors of word order. Tokens are edited where they stand, so punctuation stays in its place."""

import re
from functools import lru_cache
from itertools import pairwise

from variata.augtxt._draws import shuffled
from variata.augtxt._tokens import MASK, Exclude, tokenise

_PUNCT = ".,;:!?"
_SPACES = re.compile("  +")


def _draw(
    original: str, exclude: Exclude, punct: str, count: int, pairs: bool
) -> tuple[list[str], list[int]]:
    """The text's pieces, and the places of the drawn tokens or of the first of each drawn pair."""
    pieces, free, _ = tokenise(original, exclude, punct)
    if pairs:
        free = [place for place, following in pairwise(free) if following == place + 2]
    return pieces, [free[drawn] for drawn in shuffled(len(free))[: max(count, 0)]]


@lru_cache(64)
def _space_before(punct: str) -> re.Pattern[str]:
    return re.compile(rf"\s(?=[{re.escape(punct)}])" if punct else "(?!)")


def _tidy(text: str, punct: str) -> str:
    return _space_before(punct).sub("", _SPACES.sub(" ", text) if "  " in text else text)


def drop_word(original: str, exclude: Exclude = MASK, punct: str = _PUNCT, num_aug: int = 1) -> str:
    """Leave out `num_aug` words."""
    pieces, places = _draw(original, exclude, punct, num_aug, pairs=False)
    for place in places:
        pieces[place] = ""
    return _tidy("".join(pieces).strip() if places else original, punct)


def write_twice(
    original: str, exclude: Exclude = MASK, punct: str = _PUNCT, num_aug: int = 1
) -> str:
    """Write `num_aug` words twice."""
    pieces, places = _draw(original, exclude, punct, num_aug, pairs=False)
    for place in places:
        pieces[place] += " " + pieces[place]
    return _tidy("".join(pieces).strip(), punct)


def swap_consecutive(
    original: str, exclude: Exclude = MASK, punct: str = _PUNCT, num_aug: int = 1
) -> str:
    """Swap `num_aug` pairs of neighbouring words."""
    pieces, places = _draw(original, exclude, punct, num_aug, pairs=True)
    for place in places:
        pieces[place], pieces[place + 2] = pieces[place + 2], pieces[place]
        pieces[place - 1] += " "
        pieces[place + 3] = " " + pieces[place + 3]
    return _tidy("".join(pieces).strip(), punct)


def drop_n_next_twice(
    original: str, exclude: Exclude = MASK, punct: str = _PUNCT, num_aug: int = 1
) -> str:
    """Leave out `num_aug` words and write the word after each twice."""
    pieces, places = _draw(original, exclude, punct, num_aug, pairs=True)
    for place in places:
        pieces[place] = pieces[place + 2]
        pieces[place - 1] += " "
    return _tidy("".join(pieces).strip(), punct)
