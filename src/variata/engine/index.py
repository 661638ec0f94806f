"""A case-blind map from words to integers, as one array that kernels can read.

The array is a bit filter over a word's length and three of its letters, which turns most words away
without hashing them, followed by an open-addressed table of (64-bit hash, value) pairs.
"""

from collections.abc import Mapping

import numpy as np

from variata.engine.buffers import pack
from variata.engine.chars import char_table, lowered, raised
from variata.engine.jit import Array, as_int, helper, inlined, kernel

ABSENT = -1
EMPTY_HASH = 0x2545F4914F6CDD1D
_FILTER_SIZE = 1024


@inlined
def extend_hash(hashed: int, chars: Array, code: int) -> int:
    # Unsigned, because a signed product that overflows is undefined.
    hashed = as_int(np.uint64(hashed ^ lowered(chars, code)) * np.uint64(0x5851F42D4C957F2D))
    return hashed ^ (hashed >> 29)


@inlined
def _signature(first: int, middle: int, last: int, length: int) -> int:
    mixed = (first | 32) * 19_991 + (middle | 32) * 1021 + (last | 32) * 29 + length
    return mixed & (_FILTER_SIZE * 64 - 1)


@inlined
def _slot(index: Array, hashed: int) -> int:
    mask = (len(index) - _FILTER_SIZE) // 2 - 1
    slot = hashed & mask
    while index[_FILTER_SIZE + 2 * slot] != 0 and index[_FILTER_SIZE + 2 * slot] != hashed:
        slot = (slot + 1) & mask
    return _FILTER_SIZE + 2 * slot


@inlined
def find_hash(index: Array, hashed: int) -> int:
    slot = _slot(index, hashed)
    value: int = index[slot + 1] if index[slot] else ABSENT
    return value


@helper
def _hash(chars: Array, text: Array, start: int, end: int) -> int:
    hashed = EMPTY_HASH
    for at in range(start, end):
        hashed = extend_hash(hashed, chars, text[at])
    return hashed


@inlined
def find_word(index: Array, chars: Array, text: Array, start: int, end: int) -> int:
    """The value of the non-empty word `text[start:end]`, or ABSENT."""
    first, last = text[np.uint64(start)], text[np.uint64(end - 1)]
    signature = _signature(first, text[np.uint64((start + end) >> 1)], last, end - start)
    if not (index[np.uint64(signature >> 6)] >> (signature & 63)) & 1:
        return ABSENT
    return find_hash(index, _hash(chars, text, start, end))


@inlined
def _cased(chars: Array, code: int, upper: int) -> int:
    return raised(chars, code) if upper else lowered(chars, code)


@kernel
def _fill(index: Array, chars: Array, text: Array, starts: Array, values: Array) -> None:
    for row in range(len(values)):
        start, end = starts[row], starts[row + 1] - 1
        for cases in range(8):  # Entering every spelling spares the filter a case look-up.
            first = _cased(chars, text[start], cases & 1)
            middle = _cased(chars, text[(start + end) >> 1], cases & 2)
            signature = _signature(
                first, middle, _cased(chars, text[end - 1], cases & 4), end - start
            )
            index[signature >> 6] |= 1 << (signature & 63)
        hashed = _hash(chars, text, start, end)
        slot = _slot(index, hashed)
        index[slot], index[slot + 1] = hashed, values[row]


def build_index(values: Mapping[str, int]) -> Array:
    """Of words that differ only in case, the last one's value is kept."""
    index = np.zeros(_FILTER_SIZE + 2 * (4 << len(values).bit_length()), np.int64)
    text, starts = pack(list(values))
    _fill(index, char_table(), text, starts, np.fromiter(values.values(), np.int64, len(values)))
    return index
