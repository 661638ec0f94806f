"""Planners that write a word twice."""

import numpy as np

from variata.engine.amounts import END, START
from variata.engine.buffers import same_text
from variata.engine.chars import SPACE, kind_at
from variata.engine.edits import EDIT_COLUMNS, FROM_TEXT, NEW_WORD, put_edit
from variata.engine.jit import Array, kernel
from variata.engine.marks import EDGE, LABELLED, SAME_TOKEN, marks_in
from variata.engine.plans.spacing import free_word_end


@kernel
def plan_repeat(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    count = 0
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        # The copy of a span's word belongs inside the span.
        at = start if marks[end] & EDGE and marks[start] & LABELLED else end
        if at == end or not marks[start] & EDGE:
            count = put_edit(edits, count, at, at, start, end, NEW_WORD | FROM_TEXT, site)
    return edits[:count], words


@kernel
def plan_drop_and_repeat(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    count = 0
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        first = end
        while kind_at(chars, text, first) & SPACE and text[first]:
            first += 1
        last = free_word_end(chars, blocked, text, marks, guards, first)
        if first == end or last == first or (marks[first] | marks[last]) & SAME_TOKEN:
            continue
        crosses_span = marks_in(marks, end, last) & EDGE
        if not crosses_span and not same_text(text, start, end, first, last):
            count = put_edit(edits, count, start, end, first, last, FROM_TEXT, site)
    return edits[:count], words
