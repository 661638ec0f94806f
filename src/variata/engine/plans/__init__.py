"""Compiled planners.

Each takes `(chars, blocked, text, marks, sites, counts, guards, table, words)` and returns
`(edits, pool)`. `table` is an int64 array and `words` a buffer of code points, both laid out as
the planner likes. A planner draws only from its sites' keys.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from variata.engine.jit import Array

Planner = Callable[..., tuple[Array, Array]]


class Tables(NamedTuple):
    table: Array = np.empty(0, np.int64)
    words: Array = np.empty(0, np.uint32)
