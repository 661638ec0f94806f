"""The splice: applies edits to text, and owns the whitespace around added and dropped words."""

import numpy as np

from variata.engine.buffers import copy_range
from variata.engine.chars import ALNUM, EXTEND, SPACE, UNSPACED, kind_at
from variata.engine.edits import (
    DROP_WORD,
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
from variata.engine.jit import Array, as_int, helper, inlined, kernel
from variata.engine.marks import FROZEN, LABELLED, TOKEN

_BLANK = 0x20


@inlined
def _is_free_space(chars: Array, text: Array, marks: Array, at: int) -> bool:
    # A labelled space may go only from the middle of its span.
    held = marks[at] & (FROZEN | TOKEN) or (
        marks[at] & LABELLED and not marks[at - 1] & marks[at + 1] & LABELLED
    )
    return bool(kind_at(chars, text, at) & SPACE and text[at] and not held)


@inlined
def _weight(text: Array, start: int, end: int) -> int:
    """How much layout a gap holds: line breaks count most, then tabs, then length."""
    weight = 0
    for at in range(start, end):
        weight += 1 if text[at] == _BLANK else 1000 if text[at] == 9 else 1000_000
    return weight


@helper
def _widen_drops(chars: Array, text: Array, marks: Array, edits: Array) -> None:
    """Give each run of dropped words the gaps between them and the lighter of its outer gaps."""
    first = 0
    while first < len(edits):
        last = first
        if edits[first, FLAGS] & DROP_WORD:
            floor = edits[first - 1, END] if first else 0
            left = start = edits[first, START]
            while left > floor and _is_free_space(chars, text, marks, left - 1):
                left -= 1
            while True:
                ceiling = edits[last + 1, START] if last + 1 < len(edits) else len(text)
                right = end = edits[last, END]
                while right < ceiling and _is_free_space(chars, text, marks, right):
                    right += 1
                if right < ceiling or not edits[last + 1, FLAGS] & DROP_WORD:
                    break
                if _weight(text, end, right) >= 1000:
                    break  # A tab or line break between dropped words outlives them.
                edits[last, END] = right
                last += 1
            if kind_at(chars, text, right) & EXTEND:
                right = end
            spaced_left = kind_at(chars, text, start - 1) & SPACE and text[start - 1]
            spaced_right = kind_at(chars, text, end) & SPACE and text[end]
            if left < start and right > end:
                use_left = text[right] == 0 or (
                    text[left - 1] != 0 and _weight(text, left, start) < _weight(text, end, right)
                )
            else:
                use_left = left < start
            if use_left:
                if spaced_right or not kind_at(chars, text, end) & ALNUM:
                    edits[first, START] = left
            elif spaced_left or not _follows_text(chars, text, start):
                edits[last, END] = right
        first = last + 1


@inlined
def _follows_text(chars: Array, text: Array, start: int) -> bool:
    """Whether a word stands before `start` with no gap between, as in `a,b`."""
    while not kind_at(chars, text, start - 1) & (SPACE | ALNUM):
        start -= 1
    return bool(kind_at(chars, text, start - 1) & ALNUM)


@helper
def _write(
    chars: Array, text: Array, starts: Array, edits: Array, pool: Array, out: Array, moved: Array
) -> int:
    read = written = row = as_int(0)
    for edit in range(len(edits)):
        start, flags = edits[edit, START], edits[edit, FLAGS]
        while starts[row] <= start:
            moved[row] = starts[row] + written - read
            row += 1
        written = copy_range(text, read, start, out, written)
        source = text if flags & FROM_TEXT else pool
        first, last = edits[edit, FROM], edits[edit, TO]
        read, after = edits[edit, END], SPACE
        if flags & NEW_WORD:
            before, after = kind_at(chars, out, written - 1), kind_at(chars, text, read)
            if before & after & kind_at(chars, source, first) & UNSPACED:
                after = SPACE
            elif not before & SPACE:
                out[written] = _BLANK
                written += 1
                if not after & ALNUM:
                    after = SPACE  # Punctuation that closed the word before now closes this one.
        edits[edit, PLACED] = written
        written = copy_range(source, first, last, out, written)
        if not after & SPACE:
            out[written] = _BLANK
            written += 1
        edits[edit, SHIFT] = written - read
    for later in range(row, len(starts)):
        moved[later] = starts[later] + written - read
    return copy_range(text, read, len(text), out, written)


@kernel
def splice(
    chars: Array, text: Array, starts: Array, marks: Array, edits: Array, pool: Array
) -> tuple[Array, Array]:
    """The new text and row starts. Completes `edits` in place."""
    _widen_drops(chars, text, marks, edits)
    size = len(text)
    for edit in range(len(edits)):
        size += edits[edit, TO] - edits[edit, FROM] + 2
    out, moved = np.empty(size, np.uint32), np.empty(len(starts), np.int64)
    return out[: _write(chars, text, starts, edits, pool, out, moved)], moved
