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
from variata.engine.jit import Array, kernel

NO_TOKEN = -1


def remap_spans(spans: Array, edits: Array) -> Array:
    """Spans shift past edits and resize around them; a word added at an edge stays outside."""
    starts, ends = spans[:, START], spans[:, END]
    shifts = np.concatenate(([0], edits[:, SHIFT]))
    edit_starts, edit_ends = edits[:, START].copy(), edits[:, END].copy()
    before_end = np.minimum(edit_ends.searchsorted(ends, "right"), edit_starts.searchsorted(ends))
    moved = spans.copy()
    moved[:, START] += shifts[edit_ends.searchsorted(starts, "right")]
    moved[:, END] += shifts[before_end]
    carriers = edits[edits[:, FLAGS] & CARRY != 0]
    if len(carriers):
        carriers = carriers[carriers[:, FROM].argsort()]
        carrier = carriers[carriers[:, FROM].searchsorted(starts, "right") - 1]
        carried = (carrier[:, FROM] <= starts) & (ends <= carrier[:, TO])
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
