"""Strings in and out of kernels through CPython's documented C API.

Joining, encoding, decoding and splitting in Python cost as much as the edits themselves. A list
is passed as its `id`; the caller keeps it alive. Everything here holds the GIL, so no other thread
can change the list meanwhile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from variata.engine.jit import Array, gil_kernel, inlined

NOT_A_STRING = -1


def _function(name: str, result: Any, *arguments: Any) -> Callable[..., int]:
    external: Callable[..., int] = types.ExternalFunction(name, result(*arguments))
    return external


_OBJECT, _SIZE, _INT = types.intp, types.intp, types.intc
_size = _function("PyList_Size", _SIZE, _OBJECT)
_get_item = _function("PyList_GetItem", _OBJECT, _OBJECT, _SIZE)
_set_item = _function("PyList_SetItem", _INT, _OBJECT, _SIZE, _OBJECT)
_length = _function("PyUnicode_GetLength", _SIZE, _OBJECT)
_as_code_points = _function("PyUnicode_AsUCS4", _OBJECT, _OBJECT, types.uintp, _SIZE, _INT)
_from_code_points = _function("PyUnicode_FromKindAndData", _OBJECT, _INT, types.uintp, _SIZE)
_clear_error = _function("PyErr_Clear", types.void)


@inlined
def string_length(strings: int, row: int) -> int:
    length = _length(_get_item(strings, row))
    if length == NOT_A_STRING:
        _clear_error()
    return length


@inlined
def read_string(strings: int, row: int, text: Array, start: int, room: int) -> bool:
    """Copy a string and a closing 0 to `text[start : start + room]`, if it is one and fits."""
    if _as_code_points(_get_item(strings, row), text[start:].ctypes.data, room, 1):
        return True
    _clear_error()
    return False


@inlined
def write_string(strings: int, row: int, text: Array, start: int, end: int) -> None:
    string = _from_code_points(4, text[start:].ctypes.data, end - start)
    if string == 0:
        _clear_error()
        raise MemoryError
    _set_item(strings, row, string)


@gil_kernel
def measure_strings(strings: int) -> Array:
    lengths = np.empty(_size(strings), np.int64)
    for row in range(len(lengths)):
        lengths[row] = string_length(strings, row)
    return lengths


@gil_kernel
def read_strings(strings: int, starts: Array, text: Array) -> None:
    text[0] = 0
    for row in range(len(starts) - 1):
        room = starts[row + 1] - starts[row]
        if row >= _size(strings) or not read_string(strings, row, text, starts[row], room):
            raise TypeError("a row is not a string of the given length")


@gil_kernel
def write_strings(strings: int, text: Array, starts: Array, ends: Array) -> None:
    for row in range(len(starts)):
        write_string(strings, row, text, starts[row], ends[row])
