"""Marks: one byte per character that says what a step may do there."""

import numpy as np

from variata.engine.jit import Array, as_int, inlined, kernel

FROZEN = 1  # Protected or guarded.
LABELLED = 2  # In a labelled span.
INNER = 4  # Not the first character of a frozen or labelled range: nothing is inserted before it.
EDGE = 8  # A labelled span starts or ends before this character.
TOKEN = 16  # In a given token.
SAME_TOKEN = 32  # Continues the token of the character before.
ANCHORED = 64  # In a token that must not be deleted.
TOKEN_EDGE = 128  # A given token starts or ends before this character.
BOUNDARY = EDGE | TOKEN_EDGE
HELD = FROZEN | LABELLED | ANCHORED  # Text that is never removed with its sentence or by a crop.

SPARE_MARKS = 8  # Bytes after the text's own, for `marks_in`.

# Columns of a span table. KIND is FROZEN or LABELLED.
START, END, KIND = 0, 1, 2


@inlined
def freeze(marks: Array, start: int, end: int) -> None:
    for at in range(start, end):
        marks[at] |= FROZEN | (INNER if at > start else 0)


@inlined
def _load_eight(marks: Array, at: int) -> int:
    eight = 0
    for byte in range(8):  # LLVM makes this one load.
        eight |= as_int(marks[np.uint64(at) + np.uint64(byte)]) << 8 * byte
    return eight


@inlined
def marks_in(marks: Array, start: int, end: int) -> int:
    """All marks of the range, read eight at a time; `marks` has that many spare bytes."""
    if 0 <= end - start < 8:  # Most words, and most have no mark.
        short = _load_eight(marks, start) & ((1 << 8 * (end - start)) - 1)
        if short == 0:
            return 0
    found = 0
    while start < end:
        eight = _load_eight(marks, start)
        found |= eight if end - start >= 8 else eight & ((1 << 8 * (end - start)) - 1)
        start += 8
    found |= found >> 32
    found |= found >> 16
    return (found | found >> 8) & 0xFF


@kernel
def paint_spans(marks: Array, spans: Array) -> None:
    """Mark spans given in order of their starts, visiting each character once for each kind."""
    reach = np.zeros(LABELLED + 1, np.int64)
    for span in range(len(spans)):
        start, end, kind = spans[span, START], spans[span, END], spans[span, KIND]
        marks[start] |= kind
        for at in range(max(start + 1, reach[kind]), end):
            marks[at] |= kind | INNER
        reach[kind] = max(reach[kind], end)
        if kind == LABELLED:
            marks[start] |= EDGE
            marks[end] |= EDGE


@kernel
def paint_tokens(marks: Array, owners: Array, anchored: Array) -> None:
    for at in range(1, len(owners)):
        owner, same = owners[at], owners[at] == owners[at - 1]
        marks[at] |= (owner >= 0) * (TOKEN | SAME_TOKEN * same) | TOKEN_EDGE * (not same)
    anchors = False
    for owner in range(len(anchored)):
        anchors |= anchored[owner]
    for at in range(len(owners) if anchors else 0):
        marks[at] |= ANCHORED * (owners[at] >= 0 and anchored[owners[at]])


@kernel
def _any_marked(marks: Array, starts: Array, ends: Array, mask: int) -> Array:
    found = np.empty(len(starts), np.bool_)
    for place in range(len(starts)):
        found[place] = marks_in(marks, starts[place], ends[place]) & mask != 0
    return found


def any_marked(marks: Array, starts: Array, ends: Array, mask: int) -> Array:
    """For each range, whether one of its characters has a mark in `mask`."""
    return _any_marked(marks, np.ascontiguousarray(starts), np.ascontiguousarray(ends), mask)
