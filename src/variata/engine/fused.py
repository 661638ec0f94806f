"""A whole step for one plain string in one compiled call, where call overhead would dominate."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from variata.engine.amounts import RATE, is_plain, thin, with_edits
from variata.engine.cpython import read_string, string_length, write_string
from variata.engine.edits import SITE
from variata.engine.jit import Array, as_int, gil_kernel
from variata.engine.keys import GATE, draw, row_key, unit
from variata.engine.marks import END, SPARE_MARKS, START, freeze
from variata.engine.plans import Planner
from variata.engine.remap import remap_spans
from variata.engine.routing import step_key
from variata.engine.sites import find_sites
from variata.engine.splice import splice

# Entries of the settings, after those of the amount.
CHANCE, UNIT, GUARDS, AVOID, MAY_DECLINE, _ROUTE = range(4, 10)
# For each enclosing pipeline, outermost first: its `p`, the position of the next step in it, and
# that step's Choice.
Route = tuple[float, ...]
_plan: Any = None  # Each copy of _step sees its own planner under this name.


def _step(
    box: int, seed: int, epoch: int, row_id: int, copy: int, protected: Array | None,
    chars: Array, blocked: Array, settings: Array, table: Array, words: Array,
) -> None:  # fmt: skip
    """Edit the one string in the list whose `id` is `box`, and move its `protected` spans."""
    key = row_key(seed, epoch, row_id, copy)
    for at in range(_ROUTE, len(settings), 5):
        if unit(draw(key, GATE)) >= settings[at]:
            return
        position = as_int(settings[at + 1])
        key = step_key(key, position, settings[at + 2], settings[at + 3], settings[at + 4])
        if key == 0:
            return
    if unit(draw(key, GATE)) >= settings[CHANCE]:
        return
    text = np.empty(string_length(box, 0) + 2, np.uint32)
    text[0] = 0
    read_string(box, 0, text, 1, len(text) - 1)
    starts, keys = np.empty(2, np.int64), np.empty(1, np.int64)
    starts[0], starts[1] = 1, len(text)
    keys[0] = key
    marks, guards = np.zeros(len(text) + SPARE_MARKS, np.uint8), as_int(settings[GUARDS])
    if protected is not None:
        for span in range(len(protected)):
            freeze(marks, protected[span, START], protected[span, END])
    plain = is_plain(settings)
    sites, counts = find_sites(
        chars, blocked, text, starts, keys, marks, len(text) < 0, as_int(settings[UNIT]),
        guards, as_int(settings[AVOID]), settings[RATE] if plain else 1.0, len(text) < 0,
    )  # fmt: skip
    if not plain:
        if settings[MAY_DECLINE]:
            trial = _plan(chars, blocked, text, marks, sites, counts, guards, table, words)[0]
            sites = with_edits(sites, trial[:, SITE])
        sites = thin(sites, counts, settings)
    edits, pool = _plan(chars, blocked, text, marks, sites, counts, guards, table, words)
    if len(edits):
        text = splice(chars, text, starts, marks, edits, pool)[0]
        write_string(box, 0, text, 1, len(text) - 1)
        if protected is not None:
            moved = remap_spans(protected, edits)
            for span in range(len(protected)):
                protected[span, START], protected[span, END] = moved[span, START], moved[span, END]


@cache
def fuse(planner: Planner) -> Callable[..., None]:
    # A closure would be simpler, but Numba cannot cache one that holds a kernel.
    step = FunctionType(_step.__code__, {**globals(), "_plan": planner})
    step.__qualname__ = f"step_{planner.__name__}"
    return gil_kernel(step, calls=planner)
