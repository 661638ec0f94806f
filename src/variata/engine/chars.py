"""Character classes and case pairs: one table entry per code point."""

from functools import cache
from pathlib import Path

import numpy as np

from variata.engine.jit import Array, helper, inlined

LETTER = 1
DIGIT = 2
EXTEND = 4  # Belongs to the cluster before it.
SPACE = 8
VISIBLE = 16
JOINER = 32  # An apostrophe or hyphen, part of a word when between letters.
GLUE = 64  # Draws the next letter into its cluster.
UNSPACED = 128  # Of a script written without spaces.
UPPER = 256
LOWER = 512
SIGN = 1024  # May belong to an address or placeholder.
DOT = 2048
ALNUM = LETTER | DIGIT
CASE_SHIFT = 13  # The bits above hold the distance to the other case.

TABLE_FILE = Path(__file__).with_name("chars.npz")


@cache
def char_table() -> Array:
    with np.load(TABLE_FILE) as runs:
        return np.repeat(runs["values"], runs["lengths"])


@inlined
def kind_at(chars: Array, text: Array, at: int) -> int:
    # An unsigned index spares Numba's test for negative ones.
    kind: int = chars[text[np.uint64(at)]]
    return kind


@inlined
def lowered(chars: Array, code: int) -> int:
    kind: int = chars[code]
    return code + (kind >> CASE_SHIFT if kind & UPPER else 0)


@inlined
def raised(chars: Array, code: int) -> int:
    kind: int = chars[code]
    return code + (kind >> CASE_SHIFT if kind & LOWER else 0)


@inlined
def starts_cluster(chars: Array, text: Array, at: int) -> bool:
    """Whether a grapheme cluster begins at this position in a word."""
    kind = kind_at(chars, text, at)
    if kind & EXTEND:
        return False
    before = kind_at(chars, text, at - 1)
    while before & (EXTEND | GLUE) == EXTEND:
        at -= 1
        before = kind_at(chars, text, at - 1)
    return not (before & GLUE and kind & VISIBLE)


@helper
def can_cut(chars: Array, text: Array, at: int) -> bool:
    """Whether a grapheme cluster begins at this position, anywhere in a row."""
    if chars[text[at - 1]] & SPACE and not chars[text[at]] & EXTEND:
        return not (text[at - 1] == 13 and text[at] == 10)
    flags = 0x1F1E6 <= text[at] <= 0x1F1FF and 0x1F1E6 <= text[at - 1] <= 0x1F1FF
    return text[at - 1] == 0 or (starts_cluster(chars, text, at) and not flags)
