"""The splice: applies edits to text, and sets added words apart with spaces."""

import numpy as np

from variata.engine.buffers import copy_range
from variata.engine.chars import ALNUM, SPACE, UNSPACED, kind_at
from variata.engine.edits import (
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
from variata.engine.jit import Array, helper, kernel

_BLANK = 0x20


@helper
def _write(
    chars: Array, text: Array, starts: Array, edits: Array, pool: Array, out: Array, moved: Array
) -> int:
    read = written = row = 0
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
    chars: Array, text: Array, starts: Array, edits: Array, pool: Array
) -> tuple[Array, Array]:
    """The new text and row starts. Completes `edits` in place."""
    size = len(text)
    for edit in range(len(edits)):
        size += edits[edit, TO] - edits[edit, FROM] + 2
    out, moved = np.empty(size, np.uint32), np.empty(len(starts), np.int64)
    return out[: _write(chars, text, starts, edits, pool, out, moved)], moved
