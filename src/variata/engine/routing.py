"""Which rows a step of a pipeline gets."""

from typing import NamedTuple

import numpy as np

from variata.engine.jit import Array, as_int, inlined, kernel
from variata.engine.keys import CHOICE, draw, unit


class Choice(NamedTuple):
    """A row gets the step if its lot, from 0 to 1, lies between `low` and `high`.

    With `among`, a row instead draws from `low` to `high` of that many steps.
    """

    low: float = 0.0
    high: float = 1.0
    among: float = 0.0


@inlined
def step_key(key: int, position: int, low: float, high: float, among: float) -> int:
    """The key of the step at `position`, or 0 if the row does not get it."""
    choice = draw(key, CHOICE)
    if among == 0:
        return draw(key, position) if low <= unit(choice) < high else 0
    own, ahead = unit(draw(choice, position)), 0
    for other in range(as_int(among)):
        lot = unit(draw(choice, other))
        ahead += lot < own or (lot == own and other < position)
    number = low + as_int(unit(draw(choice, CHOICE)) * (high - low + 1))
    return draw(key, position) if ahead < number else 0


@kernel
def step_keys(keys: Array, position: int, low: float, high: float, among: float) -> Array:
    own = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        own[row] = step_key(keys[row], position, low, high, among) if keys[row] else 0
    return own
