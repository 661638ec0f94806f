"""How many of a row's sites a step edits, and which."""

import numpy as np

from variata.engine.jit import Array, inlined, kernel
from variata.engine.keys import AMOUNT, below, draw, unit

# Columns of a site table. ORDINAL counts all the row's words, eligible or not.
START, END, ROW, KEY, ORDINAL = range(5)
SITE_COLUMNS = 5
# Columns of the counts that come with it, one line per row of text; then the row's range, its key
# and the classes of its characters.
WORDS, ELIGIBLE, BEGIN, LIMIT, ROW_KEY, CLASSES = range(6)
COUNT_COLUMNS = 6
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


@inlined
def row_stop(sites: Array, first: int) -> int:
    """The site after the last one in the row of site `first`."""
    stop = first
    while stop < len(sites) and sites[np.uint64(stop), ROW] == sites[first, ROW]:
        stop += 1
    return stop


@inlined
def longest_row(counts: Array) -> int:
    longest = 0
    for row in range(len(counts)):
        longest = max(longest, counts[row, LIMIT] - counts[row, BEGIN])
    return longest


@inlined
def keep_site(sites: Array, site: int, kept: int) -> None:
    for column in range(SITE_COLUMNS):
        sites[np.uint64(kept), column] = sites[np.uint64(site), column]


@kernel
def thin(sites: Array, counts: Array, wanted: Array) -> Array:
    """Keep as many of each row's sites as `wanted` says, all equally likely. Works in place."""
    kept = first = 0
    while first < len(sites):
        row, stop, number = sites[first, ROW], row_stop(sites, first), 0
        for site in range(first, stop):
            number += unit(sites[site, KEY]) < wanted[RATE]
        key = draw(counts[row, ROW_KEY], AMOUNT)
        least, most = int(wanted[LEAST]), most_edits(wanted, counts[row, WORDS])
        if wanted[RATE] == UNIFORM:
            number = least + below(key, most - least + 1)
        number = min(max(number, least), most)
        for site in range(first, stop):
            chosen = below(draw(key, site - first), stop - site) < number
            keep_site(sites, site, kept)
            kept += chosen
            number -= chosen
        first = stop
    return sites[:kept]


@kernel
def choose(sites: Array, counts: Array, wanted: Array) -> Array:
    """Like `thin`, but at a plain rate each site's own key decides, as in the selector."""
    if not is_plain(wanted):
        return thin(sites, counts, wanted)
    kept = 0
    for site in range(len(sites)):
        keep_site(sites, site, kept)
        kept += unit(sites[kept, KEY]) < wanted[RATE]
    return sites[:kept]


@kernel
def with_edits(sites: Array, edited: Array) -> Array:
    """Keep the sites whose numbers, in order, are in `edited`. Works in place."""
    kept = 0
    for place in range(len(edited)):
        if place == 0 or edited[place] != edited[place - 1]:
            keep_site(sites, edited[place], kept)
            kept += 1
    return sites[:kept]


@kernel
def sites_at(
    starts: Array, ends: Array, rows: Array, ordinals: Array, keys: Array, rate: float
) -> tuple[Array, Array]:
    """Sites and counts like the selector's, for ordered ranges that were found in another way."""
    sites = np.empty((len(starts), SITE_COLUMNS), np.int64)
    counts = np.zeros((len(keys), COUNT_COLUMNS), np.int64)
    total = 0
    for site in range(len(starts)):
        row = rows[site]
        if keys[row]:
            key = draw(keys[row], counts[row, WORDS])
            sites[total, START], sites[total, END] = starts[site], ends[site]
            sites[total, ROW], sites[total, KEY], sites[total, ORDINAL] = row, key, ordinals[site]
            counts[row, ROW_KEY] = keys[row]
            total += unit(key) < rate
            counts[row, WORDS] += 1
            counts[row, ELIGIBLE] += 1
    return sites[:total], counts
