"""Strings as one buffer of code points.

A 0 stands before and after every row, so kernels can look one character past either end, and the
end of one row is not the start of the next. Row i is `text[starts[i] : starts[i + 1] - 1]`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from variata.engine.cpython import measure_strings, read_strings, write_strings
from variata.engine.jit import Array, as_int, inlined, kernel

_CHECK_BOUNDS = bool(config.BOUNDSCHECK)  # type: ignore[attr-defined]


def encode(string: str) -> Array:
    """A writable array of the string's code points."""
    return np.array([string or "\0"]).view(np.uint32)[: len(string)]


def decode(text: Array) -> str:
    return str(text.data, "utf-32-le", "surrogatepass")


def lengths_of(strings: Sequence[Any]) -> Array:
    """Each string's length, and -1 for anything else."""
    own = strings if type(strings) is list else list(strings)
    return measure_strings(id(own))


def joined(strings: Sequence[str]) -> tuple[Array, Array]:
    """Where each string starts and the last one ends, and their code points, end to end."""
    return np.append(0, lengths_of(strings).cumsum()), encode("".join(strings))


@kernel
def _starts_of(lengths: Array) -> Array:
    starts = np.empty(len(lengths) + 1, np.int64)
    starts[0] = 1
    for row in range(len(lengths)):
        starts[row + 1] = starts[row] + max(lengths[row], 0) + 1
    return starts


def pack(strings: Sequence[str], lengths: Array | None = None) -> tuple[Array, Array]:
    own = strings if type(strings) is list else list(strings)
    lengths = lengths_of(own) if lengths is None else lengths
    starts = _starts_of(lengths)
    text = np.empty(starts[-1], np.uint32)
    read_strings(id(own), starts, text)
    return text, starts


def unpack(text: Array, starts: Array, ends: Array) -> list[str]:
    strings = [""] * len(starts)
    write_strings(id(strings), text, starts, ends)
    return strings


def _type_memcpy(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to, origin = (builder.inttoptr(address, cgutils.voidptr_t) for address in values[:2])
        cgutils.raw_memcpy(builder, to, origin, values[2], 1)  # type: ignore[no-untyped-call]

    return types.void(types.intp, types.intp, types.intp), build


_memcpy: Any = intrinsic(_type_memcpy)


@inlined
def copy_range(source: Array, start: int, end: int, target: Array, at: int) -> int:
    """Copy `source[start:end]` to `target[at:]`, both of one item size; returns the end there."""
    stop = at + end - start
    if _CHECK_BOUNDS and not (0 <= start <= end <= len(source) and 0 <= at <= stop <= len(target)):
        raise IndexError("copy out of bounds")
    to, origin = as_int(target.ctypes.data), as_int(source.ctypes.data)
    size = source.itemsize
    _memcpy(to + size * at, origin + size * start, size * (end - start))
    return stop


@inlined
def same_text(text: Array, start: int, end: int, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    step = 0
    while step < end - start and text[start + step] == text[other_start + step]:
        step += 1
    return step == end - start


@inlined
def is_among(codes: Array, code: int) -> bool:
    found = False
    for place in range(len(codes)):
        found |= codes[place] == code
    return found
