"""Planners that insert, delete and swap words."""

import numpy as np

from variata.engine.amounts import END, KEY, LEAST, ORDINAL, RATE, ROW, START, WORDS, most_edits
from variata.engine.buffers import same_text
from variata.engine.chars import ALNUM, SPACE, UNSPACED, kind_at
from variata.engine.edits import DROP_WORD, EDIT_COLUMNS, FROM_TEXT, NEW_WORD, put_edit
from variata.engine.jit import Array, inlined, kernel
from variata.engine.keys import below, draw, unit
from variata.engine.marks import EDGE, LABELLED, TOKEN, marks_in
from variata.engine.plans import Tables


@kernel
def plan_insert(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """The table holds the offset of each word, and of the end."""
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    for site in range(len(sites)):
        word, at = below(draw(sites[site, KEY], 0), len(table) - 1), sites[site, START]
        put_edit(edits, site, at, at, table[word], table[word + 1], NEW_WORD, site)
    return edits, words


@inlined
def _reaches_gap(chars: Array, text: Array, at: int, direction: int) -> bool:
    while not kind_at(chars, text, at) & (SPACE | ALNUM):
        at += direction
    return bool(kind_at(chars, text, at) & SPACE)


@kernel
def plan_delete(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    count = spared = 0
    for site in range(len(sites)):
        row, start, end = sites[site, ROW], sites[site, START], sites[site, END]
        if site == 0 or sites[site - 1, ROW] != row:
            last = site + counts[row, WORDS] - 1
            every_word = last < len(sites) and sites[last, ROW] == row
            spared = site + below(draw(sites[site, KEY], 0), last - site + 1) if every_word else -1
        # Deleting the b of "1 b,2" would make the number 1,2.
        alone = _reaches_gap(chars, text, start - 1, -1) and _reaches_gap(chars, text, end, 1)
        given = marks[start] & TOKEN and kind_at(chars, text, start) & UNSPACED
        ends_span = (marks[start] | marks[end]) & EDGE and marks[start] & LABELLED
        if site != spared and (alone or given) and not ends_span:
            count = put_edit(edits, count, start, end, 0, 0, DROP_WORD, site)
    return edits[:count], words


def swap_tables(wanted: Array, anywhere: bool) -> Tables:
    """The table holds the amount, bit for bit, and the switch."""
    return Tables(np.append(wanted.view(np.int64), int(anywhere)))


@kernel
def plan_swap(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Takes every site, and swaps half as many pairs as the amount would edit words."""
    wanted, anywhere = table[:-1].view(np.float64), table[-1]
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    order, partners = np.empty(len(sites), np.int64), np.empty(len(sites), np.int64)
    count = first = 0
    while first < len(sites):
        row, key, stop = sites[first, ROW], sites[first, KEY], first
        while stop < len(sites) and sites[stop, ROW] == row:
            order[stop], partners[stop] = stop, -1
            stop += 1
        swaps = int(wanted[RATE] * (stop - first) / 2 + unit(draw(key, 0)))
        swaps = min(max(swaps, int(wanted[LEAST])), most_edits(wanted, counts[row, WORDS] / 2))
        turn, waiting = first, -1
        while swaps and turn < stop:
            pick = turn + below(draw(key, 1 + turn - first), stop - turn)
            one, order[pick] = order[pick], order[turn]
            turn += 1
            other = waiting if anywhere else one + 1
            if anywhere and waiting < 0:
                waiting = one
                continue
            if not anywhere and (other == stop or sites[other, ORDINAL] != sites[one, ORDINAL] + 1):
                continue
            equal = same_text(
                text, sites[one, START], sites[one, END], sites[other, START], sites[other, END]
            )
            if (marks[sites[one, START]] | marks[sites[other, START]]) & LABELLED:
                # Inside a span only neighbours swap, and never across an edge.
                low, high = min(one, other), max(one, other)
                if high > low + 1 or marks_in(marks, sites[low, END], sites[high, END]) & EDGE:
                    continue
            if partners[one] < 0 and partners[other] < 0 and not equal:
                partners[one], partners[other] = other, one
                swaps, waiting = swaps - 1, -1
        for site in range(first, stop if turn > first else first):
            other = partners[site]
            if other >= 0:
                count = put_edit(
                    edits, count, sites[site, START], sites[site, END],
                    sites[other, START], sites[other, END], FROM_TEXT, site,
                )  # fmt: skip
        first = stop
    return edits[:count], words
