"""Keyed randomness: every draw is a pure function of a 64-bit key and a counter.

A row's key comes from (seed, epoch, id, copy) and a step's key from its parent's key and its
position. Key 0 marks a row that a step skips.
"""

import operator
import os
from typing import Any

import numpy as np

from variata.engine.jit import Array, as_int, inlined, kernel
from variata.errors import VariataError

# Counters below zero, apart from those that number sites and child steps.
GATE, CHOICE, AMOUNT = -1, -2, -3


@inlined
def draw(key: int, counter: int) -> int:
    """A new key, never 0: the SplitMix64 output at `counter` of the stream `key`."""
    bits = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return as_int(bits ^ (bits >> np.uint64(31))) | 1


@inlined
def unit(key: int) -> float:
    """The key as a number in [0, 1)."""
    return ((key >> 11) & (2**53 - 1)) * 2.0**-53


@inlined
def below(key: int, limit: int) -> int:
    """The key as an integer in [0, limit), for limits under 2**31."""
    return (((key >> 32) & 0xFFFFFFFF) * limit) >> 32


@inlined
def row_key(seed: int, epoch: int, row_id: int, copy: int) -> int:
    return draw(draw(draw(draw(0, seed), epoch), row_id), copy)


@kernel
def row_keys(seed: int, epoch: int, ids: Array, copies: Array) -> Array:
    keys = np.empty(len(ids), np.int64)
    for row in range(len(ids)):
        keys[row] = row_key(seed, epoch, ids[row], copies[row])
    return keys


@kernel
def derive(keys: Array, counter: int) -> Array:
    """`draw` for each key; skipped rows stay skipped."""
    derived = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        derived[row] = draw(keys[row], counter) if keys[row] else 0
    return derived


@kernel
def _uniforms(keys: Array, counter: int) -> Array:
    numbers = np.empty(len(keys))
    for row in range(len(keys)):
        numbers[row] = unit(draw(keys[row], counter))
    return numbers


def uniforms(keys: Array, counter: int) -> Array:
    """One number in [0, 1) for each key."""
    return _uniforms(np.ascontiguousarray(keys), counter)


def as_int64(value: Any, name: str) -> int:
    try:
        return (operator.index(value) + 2**63) % 2**64 - 2**63
    except TypeError:
        raise VariataError(f"{name} must be a whole number, not {value!r}") from None


def resolve_seed(seed: int | None) -> int:
    """The seed as a 64-bit integer; fresh entropy for None."""
    return as_int64(int.from_bytes(os.urandom(8)) if seed is None else seed, "seed")
