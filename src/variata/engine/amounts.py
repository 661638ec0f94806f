"""How many of a row's sites a step edits, and which."""

import numpy as np

from variata.engine.jit import Array, inlined, kernel
from variata.engine.keys import AMOUNT, below, draw, unit

# Columns of a site table. ORDINAL counts all the row's words, eligible or not.
START, END, ROW, KEY, ORDINAL = range(5)
SITE_COLUMNS = 5
# Columns of the counts that come with it, one line per row of text.
WORDS, ELIGIBLE = 0, 1
# Entries of an amount.
RATE, LEAST, SHARE, PLUS = range(4)
UNIFORM = -1.0


def amount(rate: float, least: int = 0, share: float = 1.0, plus: float = 0.0) -> Array:
    """Each site with chance `rate`, but between `least` and floor(`share` * words + `plus`).

    With `rate=UNIFORM` the number of sites is uniform between those bounds. `least` wins over
    the upper bound.
    """
    return np.array([rate, least, share, plus], np.float64)


EVERY_SITE = amount(1.0)


@inlined
def is_plain(wanted: Array) -> bool:
    """Whether sites are chosen independently of each other."""
    return bool(wanted[RATE] >= 0 and wanted[LEAST] == 0 and wanted[SHARE] >= 1)


@inlined
def most_edits(wanted: Array, words: float) -> int:
    # The allowance keeps 0.1 * 30 from rounding down to 2.
    return int(max(wanted[LEAST], wanted[SHARE] * words + wanted[PLUS] + 1e-9))


@kernel
def thin(sites: Array, counts: Array, keys: Array, wanted: Array) -> Array:
    """Keep as many of each row's sites as `wanted` says, all equally likely. Works in place."""
    kept = first = 0
    while first < len(sites):
        row, stop, number = sites[first, ROW], first, 0
        while stop < len(sites) and sites[stop, ROW] == row:
            number += unit(sites[stop, KEY]) < wanted[RATE]
            stop += 1
        key = draw(keys[row], AMOUNT)
        least, most = int(wanted[LEAST]), most_edits(wanted, counts[row, WORDS])
        if wanted[RATE] == UNIFORM:
            number = least + below(key, most - least + 1)
        number = min(max(number, least), most)
        for site in range(first, stop):
            chosen = below(draw(key, site - first), stop - site) < number
            for column in range(SITE_COLUMNS):
                sites[kept, column] = sites[site, column]
            kept += chosen
            number -= chosen
        first = stop
    return sites[:kept]


@kernel
def sites_at(
    starts: Array, ends: Array, rows: Array, ordinals: Array, keys: Array, rate: float
) -> tuple[Array, Array]:
    """Sites and counts like the selector's, for ordered ranges that were found in another way."""
    sites = np.empty((len(starts), SITE_COLUMNS), np.int64)
    counts = np.zeros((len(keys), 2), np.int64)
    total = 0
    for site in range(len(starts)):
        row = rows[site]
        if keys[row]:
            key = draw(keys[row], counts[row, WORDS])
            sites[total, START], sites[total, END], sites[total, ROW] = (
                starts[site],
                ends[site],
                row,
            )
            sites[total, KEY], sites[total, ORDINAL] = key, ordinals[site]
            total += unit(key) < rate
            counts[row, WORDS] += 1
            counts[row, ELIGIBLE] += 1
    return sites[:total], counts
