"""The planner that shuffles words within label segments."""

import numpy as np

from variata.engine.amounts import END, KEY, ORDINAL, ROW, START
from variata.engine.edits import EDIT_COLUMNS, FROM_TEXT, put_edit
from variata.engine.jit import Array, inlined, kernel
from variata.engine.keys import below, draw, unit
from variata.engine.marks import EDGE, LABELLED, marks_in
from variata.engine.plans import Tables


def shuffle_tables(rate: float, mentions: bool) -> Tables:
    """The table holds the rate, bit for bit, and the switch."""
    return Tables(np.append(np.array([rate], np.float64).view(np.int64), int(mentions)))


@inlined
def _continues(marks: Array, sites: Array, site: int) -> bool:
    """Whether neither a span's edge nor a guarded word parts this site from the one before."""
    return bool(
        sites[site, ROW] == sites[site - 1, ROW]
        and sites[site, ORDINAL] == sites[site - 1, ORDINAL] + 1
        and not marks_in(marks, sites[site - 1, END], sites[site, START] + 1) & EDGE
    )


@kernel
def plan_shuffle(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Takes every site, and draws the segments itself."""
    rate, mentions = table[:1].view(np.float64)[0], table[1]
    edits, order = np.empty((len(sites), EDIT_COLUMNS), np.int64), np.arange(len(sites))
    count = first = 0
    while first < len(sites):
        stop = first + 1
        while stop < len(sites) and _continues(marks, sites, stop):
            stop += 1
        spared = not mentions and marks[sites[first, START]] & LABELLED
        for site in range(first, stop if unit(sites[first, KEY]) < rate and not spared else first):
            pick = site + below(draw(sites[site, KEY], 0), stop - site)
            source, order[pick] = order[pick], order[site]
            if source != site:
                count = put_edit(
                    edits, count, sites[site, START], sites[site, END],
                    sites[source, START], sites[source, END], FROM_TEXT, site,
                )  # fmt: skip
        first = stop
    return edits[:count], words
