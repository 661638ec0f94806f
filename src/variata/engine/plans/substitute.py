"""Planners that look words up, and put a substitute in their place or elsewhere in the row.

They take every site and draw their own amount, since only words with a substitute are eligible.
"""

import numpy as np

from variata.engine.amounts import (
    END,
    KEY,
    ORDINAL,
    ROW,
    START,
    row_stop,
)
from variata.engine.chars import SPACE, UNSPACED, kind_at
from variata.engine.edits import EDIT_COLUMNS, NEW_WORD, REPLACE, put_edit
from variata.engine.guards import SPANS
from variata.engine.jit import Array, helper, kernel
from variata.engine.keys import below, draw
from variata.engine.marks import INNER, LABELLED, TOKEN
from variata.engine.plans.entries import article_before, article_is_held, choose_entries
from variata.engine.plans.substitute_tables import (
    AS_WRITTEN,
    CAPITALS,
    CASES,
    CHOICES,
    SPELLINGS,
    TITLE,
    A,
)


@helper
def _put_choice(
    edits: Array, count: int, chars: Array, text: Array, table: Array,
    start: int, end: int, key: int, group: int, case: int, site: int,
) -> int:  # fmt: skip
    """Write one of the group's choices into the range, after mending the article before it."""
    drawn = table[group] + below(draw(key, 0), table[group + 1] - table[group])
    spelling, article = table[table[CHOICES] + drawn] >> 2, table[table[CHOICES] + drawn] & 3
    first, last = article_before(chars, text, start) if article else (start, start)
    if first < last and last - first != article and (not count or edits[count - 1, END] <= first):
        capital = text[first] == 0x41
        article_case = CAPITALS if capital and case == CAPITALS else TITLE * capital
        at = table[SPELLINGS] + (article - A) * CASES + article_case
        count = put_edit(edits, count, first, last, table[at], table[at + 1], REPLACE, site)
    at, flags = table[SPELLINGS] + spelling * CASES + case, REPLACE if start < end else NEW_WORD
    return put_edit(edits, count, start, end, table[at], table[at + 1], flags, site)


@kernel
def plan_substitute(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    chosen = choose_entries(chars, text, marks, sites, counts, table, 0)
    edits, count = np.empty((2 * len(chosen), EDIT_COLUMNS), np.int64), 0
    for site in range(len(chosen)):
        group, case = divmod(chosen[site, ORDINAL], CASES)
        start, end, key = chosen[site, START], chosen[site, END], chosen[site, KEY]
        count = _put_choice(edits, count, chars, text, table, start, end, key, group, case, site)
    return edits[:count], words


@helper
def _has_room(
    table: Array, chars: Array, text: Array, marks: Array, start: int, guards: int
) -> bool:
    """Whether a word may be inserted before the word at `start`."""
    before = kind_at(chars, text, start - 1)
    apart = before & SPACE or (before & UNSPACED and marks[start] & TOKEN)
    inside = marks[start] & INNER and guards & SPANS
    return bool(apart and not inside and not article_is_held(table, chars, text, marks, start))


@kernel
def plan_insert_substitutes(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Puts a substitute of each drawn word before a different word of its row."""
    avoid = LABELLED if guards & SPANS else 0
    chosen = choose_entries(chars, text, marks, sites, counts, table, avoid)
    edits, count = np.empty((2 * len(chosen), EDIT_COLUMNS), np.int64), 0
    places, order = np.empty(len(sites), np.int64), np.arange(len(chosen))
    site = turn = 0
    while turn < len(chosen):
        row, key = chosen[turn, ROW], draw(chosen[turn, KEY], 1)
        stop, free = row_stop(chosen, turn), 0
        while site < len(sites) and sites[site, ROW] <= row:
            places[free] = start = sites[site, START]
            free += sites[site, ROW] == row and _has_room(table, chars, text, marks, start, guards)
            site += 1
        for place in range(free):
            if below(draw(key, 2 * place), free - place) < stop - turn:
                pick = turn + below(draw(key, 2 * place + 1), stop - turn)
                one, order[pick] = order[pick], order[turn]
                group, case = divmod(chosen[one, ORDINAL], CASES)
                at, case = places[place], AS_WRITTEN if case == TITLE else case
                count = _put_choice(
                    edits, count, chars, text, table, at, at, chosen[one, KEY], group, case, turn
                )
                turn += 1
        turn = stop
    return edits[:count], words
