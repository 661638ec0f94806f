"""Arrow strings to and from batches, without Python strings and without the GIL."""

from typing import Any

import numpy as np

from variata.engine.batch import Batch
from variata.engine.buffers import copy_range
from variata.engine.jit import Array, inlined, kernel

_SHORT = 16  # Most tokens are shorter, and a copy of fixed length is never mispredicted.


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


@inlined
def _narrow(text: Array, start: int, count: int, data: Array, at: int) -> bool:
    """Copy code points as bytes, and tell whether that was right: whether all were ASCII."""
    high = 0
    for step in range(count):
        data[np.uint64(at + step)] = text[np.uint64(start + step)]
        high |= text[np.uint64(start + step)]
    return high < 0x80


@kernel
def _to_utf8(text: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    size = 0
    for at in range(len(text)):
        size += 1 + (text[at] >= 0x80) + (text[at] >= 0x800) + (text[at] >= 0x10000)
    data, offsets = np.empty(size + _SHORT, np.uint8), np.empty(len(starts) + 1, np.int64)
    written = 0
    for row in range(len(starts)):
        offsets[row] = written
        start, end = starts[row], ends[row]
        if end - start <= _SHORT <= len(text) - start:
            is_ascii = _narrow(text, start, _SHORT, data, written)
        else:
            is_ascii = _narrow(text, start, end - start, data, written)
        if is_ascii:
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


def _bytes_of(column: Any) -> Array:
    data = np.frombuffer(column.buffers()[2] or b"", np.uint8)
    data.flags.writeable = False  # One array type, so one compilation.
    return data


@kernel
def _count_characters(data: Array, offsets: Array) -> Array:
    first = offsets[0]
    before, count = np.empty(offsets[-1] - first + 1, np.int32), 0
    for step in range(len(before) - 1):
        before[step] = count
        count += data[np.uint64(first + step)] & 0xC0 != 0x80
    before[-1] = count
    lengths = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(lengths)):
        start, end = np.uint64(offsets[row] - first), np.uint64(offsets[row + 1] - first)
        lengths[row] = before[end] - before[start]
    return lengths


def character_counts(column: Any) -> Array:
    """Of each string in a batch's `large_string` array. Arrow's own loop is slow on short ones."""
    return _count_characters(_bytes_of(column), _offsets_of(column).copy())


def _strings(data: Array, offsets: Array, validity: Any = None) -> Any:
    import pyarrow as pa

    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def from_arrow(column: Any) -> Batch:
    return Batch(*_from_utf8(_bytes_of(column), _offsets_of(column).copy()))


def to_arrow(batch: Batch, ranges: tuple[Array, Array] | None = None, like: Any = None) -> Any:
    """The rows, or ranges that do not overlap, as `large_string`s that are null where `like` is."""
    data, offsets = _to_utf8(batch.text, *ranges or (batch.starts[:-1], batch.starts[1:] - 1))
    has_nulls = like is not None and like.null_count
    return _strings(data, offsets, like.is_valid().buffers()[1] if has_nulls else None)


@kernel
def _take_runs(data: Array, offsets: Array, firsts: Array, stops: Array) -> tuple[Array, Array]:
    count = size = 0
    for run in range(len(firsts)):
        count += stops[run] - firsts[run]
        size += offsets[stops[run]] - offsets[firsts[run]]
    taken, moved = np.empty(size, np.uint8), np.empty(count + 1, np.int64)
    count = size = 0
    for run in range(len(firsts)):
        first, begin = firsts[run], offsets[firsts[run]]
        for step in range(stops[run] - first):
            moved[np.uint64(count + step)] = offsets[np.uint64(first + step)] - begin + size
        count += stops[run] - first
        size = copy_range(data, begin, offsets[stops[run]], taken, size)
    moved[count] = size
    return taken, moved


def take_runs(column: Any, firsts: Array, stops: Array) -> Any:
    """These runs of a `large_string` array without nulls. Arrow would copy string by string."""
    return _strings(*_take_runs(_bytes_of(column), _offsets_of(column).copy(), firsts, stops))
