"""Planners that delete and shuffle sentences.

They take every word, so that all negations are marked, and draw their own amount among sentences.
"""

import numpy as np

from variata.engine.amounts import (
    BEGIN,
    ELIGIBLE,
    END,
    KEY,
    LIMIT,
    ROW,
    ROW_KEY,
    SITE_COLUMNS,
    START,
    WORDS,
    choose,
    longest_row,
    row_stop,
)  # fmt: skip
from variata.engine.chars import ALNUM, kind_at
from variata.engine.edits import CARRY, DROP_WORD, EDIT_COLUMNS, FROM_TEXT, put_edit
from variata.engine.jit import Array, inlined, kernel
from variata.engine.keys import draw, unit
from variata.engine.marks import HELD, INNER, SAME_TOKEN, marks_in
from variata.engine.plans import Tables
from variata.engine.sentences import has_ending, scan_sentences

AMOUNT_SIZE = 4


def sentence_tables(wanted: Array, abbreviations: Array) -> Tables:
    """The table holds the amount, bit for bit, and the index of abbreviations."""
    return Tables(np.concatenate((wanted.view(np.int64), abbreviations)))


@inlined
def first_letter(chars: Array, text: Array, start: int, end: int) -> int:
    while start < end and not kind_at(chars, text, start) & ALNUM:
        start += 1
    return start


@kernel
def _choose_sentences(
    chars: Array, text: Array, marks: Array, counts: Array, table: Array, to_move: bool
) -> Array:
    """The drawn sentences of rows that have several. WORDS comes to count a row's sentences."""
    room = 2 * longest_row(counts) + 2
    awaited, bounds = np.empty(room, np.int64), np.empty(room, np.int64)
    sites, total = np.empty((len(text) // 2 + 1, SITE_COLUMNS), np.int64), 0
    for row in range(len(counts)):
        begin, key, first, worded = counts[row, BEGIN], counts[row, ROW_KEY], total, 0
        limit = counts[row, LIMIT] if key else begin
        index = table[AMOUNT_SIZE:]
        for n in range(scan_sentences(chars, text, begin, limit, marks, index, awaited, bounds)):
            start, end = bounds[2 * n], bounds[2 * n + 1]
            if first_letter(chars, text, start, end) == end:
                continue
            worded += 1
            if to_move:  # A sentence with no final mark would run into its new successor.
                is_whole = not (marks[start] | marks[end]) & (INNER | SAME_TOKEN)
                eligible = is_whole and has_ending(text, start, end)
            else:
                eligible = not marks_in(marks, start, end) & HELD
            sites[total, START], sites[total, END], sites[total, ROW] = start, end, row
            sites[total, KEY] = draw(key, total - first)
            total += eligible
        total = total if worded > 1 else first
        counts[row, WORDS], counts[row, ELIGIBLE] = worded, total - first
    return choose(sites[:total], counts, table[:AMOUNT_SIZE].view(np.float64))


@inlined
def _lot(sites: Array, site: int) -> float:
    return unit(draw(sites[site, KEY], 0))


@kernel
def plan_delete_sentences(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    chosen = _choose_sentences(chars, text, marks, counts, table, False)
    edits = np.empty((len(chosen), EDIT_COLUMNS), np.int64)
    count = first = 0
    while first < len(chosen):
        stop, spared = row_stop(chosen, first), first
        for site in range(first, stop):
            spared = site if _lot(chosen, site) < _lot(chosen, spared) else spared
        for site in range(first, stop):
            if site != spared or stop - first < counts[chosen[first, ROW], WORDS]:
                start, end = chosen[site, START], chosen[site, END]
                count = put_edit(edits, count, start, end, 0, 0, DROP_WORD, site)
        first = stop
    return edits[:count], words


@kernel
def plan_shuffle_sentences(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    chosen = _choose_sentences(chars, text, marks, counts, table, True)
    edits, lots = np.empty((len(chosen), EDIT_COLUMNS), np.int64), np.empty(len(chosen))
    for site in range(len(chosen)):
        lots[site] = _lot(chosen, site)
    count = first = 0
    while first < len(chosen):
        stop = row_stop(chosen, first)
        order, unmoved = np.argsort(lots[first:stop]), True
        for place in range(len(order)):
            unmoved &= order[place] == place
        for site in range(first, stop):
            other = first + order[(site - first + unmoved) % len(order)]
            if other != site:
                count = put_edit(
                    edits, count, chosen[site, START], chosen[site, END],
                    chosen[other, START], chosen[other, END], FROM_TEXT | CARRY, site,
                )  # fmt: skip
        first = stop
    return edits[:count], words
