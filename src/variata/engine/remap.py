"""Moves spans and tokens to where a splice has put their text."""

import numpy as np

from variata.engine.buffers import copy_range
from variata.engine.chars import SPACE, kind_at
from variata.engine.edits import (
    CARRY,
    END,
    FLAGS,
    FROM,
    FROM_TEXT,
    NEW_WORD,
    PLACED,
    SHIFT,
    START,
    TO,
)
from variata.engine.jit import Array, as_int, inlined, kernel
from variata.engine.marks import KIND

NO_TOKEN = -1


@inlined
def _shift_at(edits: Array, position: int, is_end: bool) -> int:
    """How far a position has moved. A word added at a span's end comes after it."""
    low, high = 0, len(edits)
    while low < high:
        middle = (low + high) // 2
        if edits[middle, END] <= position and not (is_end and edits[middle, START] == position):
            low = middle + 1
        else:
            high = middle
    shift: int = edits[low - 1, SHIFT] if low else 0
    return shift


@inlined
def _edit_from(edits: Array, position: int) -> int:
    """The last edit that starts at or before the position, or else the first."""
    low, high = 0, len(edits)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if edits[middle, START] <= position else (low, middle)
    return low


@kernel
def remap_spans(spans: Array, edits: Array) -> Array:
    """Spans shift past edits and resize around them; a word added at an edge stays outside."""
    moved, carriers = np.empty((len(spans), 3), np.int64), np.empty(len(edits), np.int64)
    carries = False
    for edit in range(len(edits)):
        if edits[edit, FLAGS] & CARRY:  # Its source is the range of another such edit.
            carriers[_edit_from(edits, edits[edit, FROM])], carries = edit, True
    for span in range(len(spans)):
        start, end = spans[span, START], spans[span, END]
        around = _edit_from(edits, start) if carries else 0
        inside = edits[around, START] <= start and end <= edits[around, END]
        if inside and edits[around, FLAGS] & CARRY:
            shift = end_shift = edits[carriers[around], PLACED] - edits[around, START]
        else:
            shift, end_shift = _shift_at(edits, start, False), _shift_at(edits, end, True)
        moved[span, START], moved[span, END] = start + shift, end + end_shift
        moved[span, KIND] = spans[span, KIND]
    return moved


@kernel
def remap_owners(
    chars: Array, out: Array, starts: Array, owners: Array, firsts: Array, edits: Array,
    donated: Array, next_owner: int,
) -> tuple[Array, Array]:  # fmt: skip
    """The token of each character of `out`, and the token that each added word copies, if any.

    The n-th added word is token `next_owner + n`, unless its row has no tokens.
    """
    moved, added = np.empty(len(out), np.int32), np.empty(len(edits), np.int64)
    for at in range(len(moved)):
        moved[at] = NO_TOKEN
    read = shift = row = adds = 0
    for edit in range(len(edits)):
        start, flags, placed = edits[edit, START], edits[edit, FLAGS], edits[edit, PLACED]
        first, last = edits[edit, FROM], edits[edit, TO]
        copy_range(owners, read, start, moved, read + shift)
        if not flags & NEW_WORD and (flags & FROM_TEXT or len(donated)):
            copy_range(owners if flags & FROM_TEXT else donated, first, last, moved, placed)
        else:
            owner = as_int(owners[start])
            if flags & NEW_WORD:
                while starts[row + 1] <= placed:
                    row += 1
                owner = next_owner + adds if firsts[row] < firsts[row + 1] else NO_TOKEN
                added[adds] = owners[first] if flags & FROM_TEXT else NO_TOKEN
                adds += 1
            for at in range(placed, placed + last - first):
                if not kind_at(chars, out, at) & SPACE:
                    moved[at] = owner
        read, shift = edits[edit, END], edits[edit, SHIFT]
    copy_range(owners, read, len(owners), moved, read + shift)
    return moved, added[:adds]
