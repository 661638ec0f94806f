"""Strings as one buffer of code points.

A 0 stands before and after every row, so kernels can look one character past either end, and the
end of one row is not the start of the next. Row i is `text[starts[i] : starts[i + 1] - 1]`.
"""

from collections.abc import Sequence

import numpy as np

from variata.engine.jit import Array, inlined


def encode(string: str) -> Array:
    """A writable array of the string's code points."""
    return np.array([string or "\0"]).view(np.uint32)[: len(string)]


def decode(text: Array) -> str:
    return str(text.data, "utf-32-le", "surrogatepass")


def lengths_of(strings: Sequence[str]) -> Array:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def starts_of(lengths: Array) -> Array:
    starts = np.ones(len(lengths) + 1, np.int64)
    starts[1:] += lengths
    return starts.cumsum()


def pack(strings: Sequence[str], lengths: Array | None = None) -> tuple[Array, Array]:
    text = encode("\0".join(["", *strings, ""]))
    return text, starts_of(lengths_of(strings) if lengths is None else lengths)


def unpack(text: Array, starts: Array) -> list[str]:
    joined = decode(text[1:-1])
    rows = joined.split("\0")
    if len(rows) == len(starts) - 1:
        return rows
    bounds = (starts - 1).tolist()  # Some row holds a 0 of its own.
    return [joined[bounds[row] : bounds[row + 1] - 1] for row in range(len(bounds) - 1)]


@inlined
def copy_range(source: Array, start: int, end: int, target: Array, at: int) -> int:
    """Copy `source[start:end]` to `target[at:]` and return the position after it."""
    for step in range(end - start):
        target[np.uint64(at + step)] = source[np.uint64(start + step)]
    return at + end - start


@inlined
def same_text(text: Array, start: int, end: int, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    step = 0
    while step < end - start and text[start + step] == text[other_start + step]:
        step += 1
    return step == end - start
