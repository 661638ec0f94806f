"""The edit table: what planners write and the splice reads.

An edit replaces `text[START:END]` by `[FROM:TO]` of the planner's pool, or of the text itself.
Edits are in order and do not overlap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variata.engine.buffers import encode, lengths_of
from variata.engine.jit import Array, inlined

START, END, FROM, TO, FLAGS, SITE = range(6)
# Filled in by the splice: where the new text begins, and how far all later text has moved.
PLACED, SHIFT = 6, 7
EDIT_COLUMNS = 8

REPLACE = 0
FROM_TEXT = 1  # A move or a copy. Tokens travel with it.
NEW_WORD = 2  # An insertion, which the splice sets apart with spaces.
DROP_WORD = 4  # A deletion, which takes one of its gaps along.
CARRY = 8  # With FROM_TEXT: the spans inside the source travel too.


class Plan(NamedTuple):
    edits: Array
    pool: Array
    owners: Array | None = None  # The token of each character of the pool, for donors.


@inlined
def put_edit(
    edits: Array, count: int, start: int, end: int, first: int, last: int, flags: int, site: int
) -> int:
    """Write edit number `count` and return the new count."""
    line = np.uint64(count)
    edits[line, START], edits[line, END] = start, end
    edits[line, FROM], edits[line, TO] = first, last
    edits[line, FLAGS], edits[line, SITE] = flags, site
    return count + 1


def literal_plan(
    starts: Array | Sequence[int],
    ends: Array | Sequence[int],
    texts: Sequence[str],
    flags: Array | Sequence[int] | int = REPLACE,
    sites: Array | Sequence[int] | None = None,
) -> Plan:
    """A plan that puts each of `texts` in its range, for planners written in Python."""
    edits = np.zeros((len(texts), EDIT_COLUMNS), np.int64)
    lengths = lengths_of(texts)
    edits[:, START], edits[:, END], edits[:, FLAGS] = starts, ends, flags
    edits[:, TO] = lengths.cumsum()
    edits[:, FROM] = edits[:, TO] - lengths
    edits[:, SITE] = np.arange(len(texts)) if sites is None else sites
    return Plan(edits, encode("".join(texts)))
