"""Kernels that put a donor of the same class in the place of each site."""

import numpy as np

from variata.engine.amounts import END, KEY, ORDINAL, START
from variata.engine.buffers import copy_range
from variata.engine.edits import EDIT_COLUMNS, FROM, REPLACE, TO, put_edit
from variata.engine.jit import Array, as_int, inlined, kernel
from variata.engine.keys import draw, unit
from variata.engine.remap import NO_TOKEN

NO_DONOR = -1


@inlined
def _last_reaching(sums: Array, point: float, low: int, high: int) -> int:
    """The last place from `low` to before `high` whose sum is at most `point`; at least `low`."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if sums[middle] <= point else (low, middle)
    return low


@inlined
def _other_than(sums: Array, own: int, chance: float) -> int:
    """The donor that a number in [0, 1) picks by the weights' running `sums`, but never `own`."""
    count = len(sums) - 1
    if own == NO_DONOR:
        return _last_reaching(sums, chance * sums[count], 0, count)
    if count == 1:
        return NO_DONOR
    weight = sums[own + 1] - sums[own]
    point = chance * (sums[count] - weight)
    if point < sums[own] or own == count - 1:
        return _last_reaching(sums, point, 0, own)
    return _last_reaching(sums, point + weight, own + 1, count)


@kernel
def plan_donors(
    sites: Array, owns: Array, firsts: Array, sums: Array, offsets: Array, texts: Array
) -> tuple[Array, Array, Array]:
    """The edits, their pool and each one's donor. A site's ORDINAL is its bucket.

    Bucket b has the donors from `firsts[b]`, and 0 and their running sums from `firsts[b] + b`.
    `owns` has the donor within its bucket that is spelt like each site, or NO_DONOR.
    """
    edits, drawn = np.empty((len(sites), EDIT_COLUMNS), np.int64), np.empty(len(sites), np.int64)
    count = used = 0
    for site in range(len(sites)):
        bucket = sites[site, ORDINAL]
        own_sums = sums[firsts[bucket] + bucket : firsts[bucket + 1] + bucket + 1]
        donor = _other_than(own_sums, owns[site], unit(draw(sites[site, KEY], 0)))
        if donor != NO_DONOR:
            donor = drawn[count] = firsts[bucket] + donor
            start, end = sites[site, START], sites[site, END]
            size = offsets[donor + 1] - offsets[donor]
            count = put_edit(edits, count, start, end, used, used + size, REPLACE, site)
            used += size
    pool = np.empty(used, np.uint32)
    for edit in range(count):
        copy_range(texts, offsets[drawn[edit]], offsets[drawn[edit] + 1], pool, edits[edit, FROM])
    return edits[:count], pool, drawn[:count]


@inlined
def _leading_owner(owners: Array, sources: Array, heads: Array, start: int, end: int) -> int:
    """The first token of the range that hangs outside it, or else its first token."""
    first, lowest, highest = NO_TOKEN, len(heads), NO_TOKEN
    for at in range(end - 1, start - 1, -1):
        if owners[at] != NO_TOKEN:
            first, source = as_int(owners[at]), sources[owners[at]]
            if source != NO_TOKEN:
                lowest, highest = min(lowest, source), max(highest, source)
    for at in range(start, end):
        source = sources[owners[at]] if owners[at] != NO_TOKEN else NO_TOKEN
        if source != NO_TOKEN and not lowest <= heads[source] <= highest:
            return as_int(owners[at])
    return first


@kernel
def lay_donors(
    edits: Array, drawn: Array, firsts: Array, ranges: Array, owners: Array, sources: Array,
    heads: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """Donor d has the tokens `ranges[firsts[d] : firsts[d + 1]]`, which become new owners.

    Returns the owner of each character of the pool; and for each new owner, the one whose place it
    takes and its line in `ranges`.
    """
    size = edits[-1, TO]
    donated, count = np.empty(size, np.int32), 0
    places, lines = np.empty(size, np.int64), np.empty(size, np.int64)
    donated[:] = NO_TOKEN
    for edit in range(len(edits)):
        place = _leading_owner(owners, sources, heads, edits[edit, START], edits[edit, END])
        if place == NO_TOKEN:
            continue
        for line in range(firsts[drawn[edit]], firsts[drawn[edit] + 1]):
            for at in range(ranges[line, START], ranges[line, END]):
                donated[edits[edit, FROM] + at] = len(sources) + count
            places[count], lines[count] = place, line
            count += 1
    return donated, places[:count], lines[:count]
