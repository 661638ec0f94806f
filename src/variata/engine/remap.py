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
from variata.engine.jit import Array, inlined, kernel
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


@kernel
def _shift_spans(spans: Array, edits: Array) -> tuple[Array, bool]:
    moved, carries = np.empty(spans.shape, np.int64), False
    for span in range(len(spans)):
        for side in (START, END):
            moved[span, side] = spans[span, side] + _shift_at(edits, spans[span, side], side == END)
        moved[span, KIND] = spans[span, KIND]
    for edit in range(len(edits)):
        carries |= edits[edit, FLAGS] & CARRY != 0
    return moved, carries


def remap_spans(spans: Array, edits: Array) -> Array:
    """Spans shift past edits and resize around them; a word added at an edge stays outside."""
    moved, carries = _shift_spans(spans, edits)
    if carries:
        carriers = edits[edits[:, FLAGS] & CARRY != 0]
        carriers = carriers[carriers[:, FROM].argsort()]
        carrier = carriers[carriers[:, FROM].searchsorted(spans[:, START], "right") - 1]
        carried = (carrier[:, FROM] <= spans[:, START]) & (spans[:, END] <= carrier[:, TO])
        distance = carrier[:, PLACED] - carrier[:, FROM]
        moved[carried, :2] = (spans[:, :2] + distance[:, None])[carried]
    return moved


@kernel
def remap_owners(
    chars: Array, out: Array, owners: Array, edits: Array, donated: Array, next_owner: int
) -> Array:
    """The token of each character of `out`. The n-th added word is token `next_owner + n`."""
    moved = np.full(len(out), NO_TOKEN, np.int32)
    read = shift = 0
    for edit in range(len(edits)):
        start, flags, placed = edits[edit, START], edits[edit, FLAGS], edits[edit, PLACED]
        first, last = edits[edit, FROM], edits[edit, TO]
        copy_range(owners, read, start, moved, read + shift)
        if not flags & NEW_WORD and (flags & FROM_TEXT or len(donated)):
            copy_range(owners if flags & FROM_TEXT else donated, first, last, moved, placed)
        else:
            owner = next_owner if flags & NEW_WORD else owners[start]
            next_owner += flags & NEW_WORD != 0
            for at in range(placed, placed + last - first):
                if not kind_at(chars, out, at) & SPACE:
                    moved[at] = owner
        read, shift = edits[edit, END], edits[edit, SHIFT]
    copy_range(owners, read, len(owners), moved, read + shift)
    return moved
