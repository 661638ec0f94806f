"""Typing errors in one word."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from numpy.random import binomial, randint

from variata.augtxt._draws import below, running_weights, weighted
from variata.augtxt._tokens import check_text
from variata.augtxt.keyboard_layouts import Keymap, find_index, keyboard_transprob, macbook_us
from variata.engine.chars import char_table
from variata.engine.cpython import read_string, string_length, write_string
from variata.engine.jit import Array, gil_kernel
from variata.engine.plans.typos import DELETE, DOUBLE, DROP_AND_DOUBLE, SWAP, write_typo
from variata.errors import VariataError
from variata.lexicons.keyboards import Transitions

Loc = int | float | str | Sequence[int | float | str]

_SHARES = {"b": 0.1, "begin": 0.1, "m": 0.5, "middle": 0.5, "e": 0.9, "end": 0.9}
_CHARS = char_table()


def _write(box: int, at: int, operation: int, keep_case: int, chars: Array) -> None:
    """Edit the one word in the list whose `id` is `box`."""
    size = string_length(box, 0)
    text = np.empty(3 * size + 4, np.uint32)  # The word, then the result.
    read_string(box, 0, text, 0, size + 1)
    stop = write_typo(
        chars, text, 0, at, at + 1, min(at + 2, size), size,
        operation, keep_case != 0, 0, text, size + 1,
    )  # fmt: skip
    write_string(box, 0, text, size + 1, stop)


_write_in_box = gil_kernel(_write, calls=write_typo)


def draw_index(n: int, loc: Loc) -> int:
    """A position from 0 to `n` inclusive.

    `loc` is an index, a binomial's chance, "u", "b", "m" or "e", or a list to pick one from.
    """
    if type(loc) is int:
        return 0 if loc < 0 else n if loc > n else loc
    if isinstance(loc, str):
        if loc == "u" or loc == "uniform":
            return randint(n + 1)
        if loc in _SHARES:
            return binomial(n, _SHARES[loc])
    elif isinstance(loc, Integral):
        return draw_index(n, int(loc))
    elif isinstance(loc, float | Real) and loc == loc:
        return binomial(n, min(max(float(loc), 0.0), 1.0))
    elif isinstance(loc, list | tuple) and loc:
        return draw_index(n, loc[below(len(loc))])
    raise VariataError(f"loc must be an index, a share, 'u', 'b', 'm' or 'e', not {loc!r}")


def _mistype(word: str, loc: Loc, keep_case: bool, operation: int, width: int) -> str:
    """Edit `width` characters from a drawn position on."""
    if type(word) is not str:
        check_text(word)
    if len(word) < 2:
        return word * 2 if operation == DOUBLE else word
    box, at = [word], draw_index(len(word) - width, loc)
    _write_in_box(id(box), at, operation, 1 if keep_case else 0, _CHARS)
    return box[0]


def swap_consecutive(word: str, loc: Loc = "u", keep_case: bool = False) -> str:
    """Swap a character and the next: Kinder, iKnder."""
    return _mistype(word, loc, keep_case, SWAP, 2)


def pressed_twice(word: str, loc: Loc = "u", keep_case: bool = False) -> str:
    """Double a character: Eltern, Elterrn."""
    return _mistype(word, loc, keep_case, DOUBLE, 1)


def drop_char(word: str, loc: Loc = "u", keep_case: bool = False) -> str:
    """Leave out a character: Straße, Staße."""
    return _mistype(word, loc, keep_case, DELETE, 1)


def drop_n_next_twice(word: str, loc: Loc = "u", keep_case: bool = False) -> str:
    """Leave out a character and double the next: Tante, Tatte."""
    return _mistype(word, loc, keep_case, DROP_AND_DOUBLE, 2)


def pressed_shiftalt(
    word: str, loc: Loc = "u", keymap: Keymap = macbook_us, trans: Transitions = keyboard_transprob
) -> str:
    """Type a character's key on another layer: Onkel, OnKel."""
    check_text(word)
    if len(word) < 2:
        return word
    at = draw_index(len(word) - 1, loc)
    key, layer = find_index(word[at], keymap)
    if key is None or layer is None:
        return word
    sums = running_weights(trans.get(layer, ()))
    if len(sums) != len(keymap) or abs(sums[-1] - 1) > 1e-7:
        raise VariataError(f"trans[{layer!r}] must be {len(keymap)} chances that sum to 1")
    return word[:at] + list(keymap.values())[weighted(sums)][key] + word[at + 1 :]
