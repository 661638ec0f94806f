"""Arrow strings to and from batches, without Python strings and without the GIL."""

from typing import Any

import numpy as np

from variata.engine.batch import Batch
from variata.engine.jit import Array, kernel


@kernel
def _from_utf8(data: Array, offsets: Array) -> tuple[Array, Array]:
    text = np.empty(offsets[-1] - offsets[0] + len(offsets), np.uint32)
    starts = np.empty(len(offsets), np.int64)
    text[0], written = 0, 1
    for row in range(len(offsets) - 1):
        starts[row] = written
        at, end, high = offsets[row], offsets[row + 1], 0
        for step in range(end - at):  # Most rows are ASCII, and this loop vectorises.
            text[np.uint64(written + step)] = data[np.uint64(at + step)]
            high |= data[np.uint64(at + step)]
        if high < 0x80:
            written, at = written + end - at, end
        while at < end:
            code = np.int64(data[np.uint64(at)])
            at += 1
            if code >= 0x80:
                more = 1 + (code >= 0xE0) + (code >= 0xF0)
                code &= 0x3F >> more
                for _ in range(min(more, end - at)):
                    code = code << 6 | data[np.uint64(at)] & 0x3F
                    at += 1
            text[np.uint64(written)] = min(code, 0x10FFFF)
            written += 1
        text[written] = 0
        written += 1
    starts[-1] = written
    return text[:written], starts


@kernel
def _to_utf8(text: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    size = 0
    for at in range(len(text)):
        size += 1 + (text[at] >= 0x80) + (text[at] >= 0x800) + (text[at] >= 0x10000)
    data, offsets = np.empty(size, np.uint8), np.empty(len(starts) + 1, np.int64)
    written = 0
    for row in range(len(starts)):
        offsets[row] = written
        start, end, high = starts[row], ends[row], 0
        for step in range(end - start):
            data[np.uint64(written + step)] = text[np.uint64(start + step)]
            high |= text[np.uint64(start + step)]
        if high < 0x80:
            written, start = written + end - start, end
        for at in range(start, end):
            code = np.int64(text[np.uint64(at)])
            if code < 0x80:
                data[np.uint64(written)] = code
            else:
                more = 1 + (code >= 0x800) + (code >= 0x10000)
                data[np.uint64(written)] = 0xFF80 >> more | code >> 6 * more
                for shift in range(6 * more - 6, -1, -6):
                    written += 1
                    data[np.uint64(written)] = 0x80 | code >> shift & 0x3F
            written += 1
    offsets[-1] = written
    return data[:written], offsets


def _offsets_of(column: Any) -> Array:
    if not len(column):  # It need not have a buffer.
        return np.zeros(1, np.int64)
    return np.frombuffer(column.buffers()[1], np.int64, len(column) + 1, column.offset * 8)


def sizes_of(column: Any) -> Array:
    """The bytes in each string of a `large_string` array."""
    return np.diff(_offsets_of(column))


def from_arrow(column: Any) -> Batch:
    data = np.frombuffer(column.buffers()[2] or b"", np.uint8)
    data.flags.writeable = False  # One array type, so one compilation.
    return Batch(*_from_utf8(data, _offsets_of(column).copy()))


def to_arrow(batch: Batch, ranges: tuple[Array, Array] | None = None, like: Any = None) -> Any:
    """The rows, or ranges that do not overlap, as `large_string`s that are null where `like` is."""
    import pyarrow as pa

    data, offsets = _to_utf8(batch.text, *ranges or (batch.starts[:-1], batch.starts[1:] - 1))
    validity = like.is_valid().buffers()[1] if like is not None and like.null_count else None
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
