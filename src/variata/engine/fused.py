"""A whole step for one plain string in one compiled call, where call overhead would dominate."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from variata.engine.amounts import CLASSES, RATE, thin, with_edits
from variata.engine.chars import UNSPACED
from variata.engine.cpython import read_string, string_length, write_string
from variata.engine.drops import widen_drops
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
CHANCE, UNIT, GUARDS, AVOID, _ROUTE = range(4, 9)
# For each enclosing pipeline, outermost first: its `p`, the position of the next step in it, and
# that step's Choice.
Route = tuple[float, ...]
Step = Callable[..., bool]
# Each copy of _step sees its own values under these names, and compiles only what they call for.
_plan: Any = None
_is_counted = _tries_first = _drops_words = False


def _step(
    box: int, seed: int, epoch: int, row_id: int, copy: int, protected: Array | None,
    chars: Array, blocked: Array, settings: Array, table: Array, words: Array,
) -> bool:  # fmt: skip
    """Edit the one string in the list whose `id` is `box`, and move its `protected` spans.

    Returns whether the step has met a script without spaces.
    """
    key = row_key(seed, epoch, row_id, copy)
    for at in range(_ROUTE, len(settings), 5):
        if unit(draw(key, GATE)) >= settings[at]:
            return False
        position = as_int(settings[at + 1])
        key = step_key(key, position, settings[at + 2], settings[at + 3], settings[at + 4])
        if key == 0:
            return False
    if unit(draw(key, GATE)) >= settings[CHANCE]:
        return False
    text = np.empty(string_length(box, 0) + 2, np.uint32)
    text[0] = 0
    read_string(box, 0, text, 1, len(text) - 1)
    starts, keys = np.empty(2, np.int64), np.empty(1, np.int64)
    starts[0], starts[1] = 1, len(text)
    keys[0] = key
    marks, guards = np.empty(len(text) + SPARE_MARKS, np.uint8), as_int(settings[GUARDS])
    for at in range(len(marks)):
        marks[at] = 0
    if protected is not None:
        for span in range(len(protected)):
            freeze(marks, protected[span, START], protected[span, END])
    sites, counts = find_sites(
        chars, blocked, text, starts, keys, marks, False, as_int(settings[UNIT]),
        guards, as_int(settings[AVOID]), 1.0 if _is_counted else settings[RATE], False,
    )  # fmt: skip
    if _tries_first:
        trial = _plan(chars, blocked, text, marks, sites, counts, guards, table, words)[0]
        sites = with_edits(sites, trial[:, SITE])
    if _is_counted:
        sites = thin(sites, counts, settings)
    edits, pool = _plan(chars, blocked, text, marks, sites, counts, guards, table, words)
    if len(edits):
        if _drops_words:
            widen_drops(chars, text, marks, edits)
        text = splice(chars, text, starts, edits, pool)[0]
        write_string(box, 0, text, 1, len(text) - 1)
        if protected is not None:
            moved = remap_spans(protected, edits)
            for span in range(len(protected)):
                protected[span, START], protected[span, END] = moved[span, START], moved[span, END]
    return bool(counts[0, CLASSES] & UNSPACED)


@cache
def fuse(planner: Planner, is_counted: bool, may_decline: bool, drops_words: bool) -> Step:
    """`is_counted` unless the amount is a plain rate; then declined sites are left out first."""
    traits = {
        "_is_counted": is_counted,
        "_tries_first": is_counted and may_decline,
        "_drops_words": drops_words,
    }
    # A closure would be simpler, but Numba cannot cache one that holds a kernel.
    step = FunctionType(_step.__code__, globals() | traits | {"_plan": planner})
    step.__qualname__ = planner.__name__ + "".join(name for name in traits if traits[name])
    return gil_kernel(step, calls=planner)
