"""The planner that cuts words from the ends of rows."""

import numpy as np

from variata.engine.amounts import (
    BEGIN,
    KEY,
    LIMIT,
    ROW,
    START,
    choose,
    longest_row,
    row_stop,
)  # fmt: skip
from variata.engine.chars import ALNUM, SPACE, kind_at
from variata.engine.edits import DROP_WORD, EDIT_COLUMNS, put_edit
from variata.engine.guards import NEGATIONS
from variata.engine.jit import Array, helper, kernel
from variata.engine.keys import draw, unit
from variata.engine.marks import HELD, marks_in
from variata.engine.plans import Tables
from variata.engine.plans.sentences import AMOUNT_SIZE, first_letter, sentence_tables
from variata.engine.sentences import scan_sentences
from variata.engine.sites import mark_negations

_FROM_START = AMOUNT_SIZE


def crop_tables(wanted: Array, from_start: float, abbreviations: Array) -> Tables:
    """`from_start` is the chance that a word is cut from the start, and not from the end."""
    return sentence_tables(np.append(wanted, from_start), abbreviations)


@helper
def _held_range(
    chars: Array, text: Array, begin: int, limit: int, marks: Array, negated: Array,
    abbreviations: Array, awaited: Array, bounds: Array,
) -> tuple[int, int]:  # fmt: skip
    """The first and last character to keep. A negation's scope is taken to be its sentence."""
    low, high = limit, begin - 1
    if marks_in(marks, begin, limit) & HELD:
        low, high = begin, limit - 1
        while not marks[low] & HELD:
            low += 1
        while not marks[high] & HELD:
            high -= 1
    if marks_in(negated, begin, limit):
        count = scan_sentences(chars, text, begin, limit, marks, abbreviations, awaited, bounds)
        for sentence in range(count):
            start, end = bounds[2 * sentence], bounds[2 * sentence + 1]
            if marks_in(negated, start, end):
                low, high = min(low, start), max(high, end - 1)
    return low, high


@helper
def _cut(
    chars: Array, text: Array, gaps: Array, first: int, stop: int, limit: int, edits: Array,
    count: int,
) -> int:  # fmt: skip
    """Drop the pieces that start at `gaps[first:stop]`, which reach as far as `limit`."""
    while first < stop and kind_at(chars, text, limit - 1) & SPACE:
        limit -= 1
    for gap in range(first, stop):
        end = gaps[gap + 1, START] if gap + 1 < stop else limit
        count = put_edit(edits, count, gaps[gap, START], end, 0, 0, DROP_WORD, gap)
    return count


@kernel
def plan_crop(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Takes every gap. The drawn ones only say how many words go, and from which end."""
    settings, abbreviations = table[: _FROM_START + 1].view(np.float64), table[_FROM_START + 1 :]
    chosen, room = choose(sites.copy(), counts, settings), 2 * longest_row(counts) + 2
    awaited, bounds = np.empty(room, np.int64), np.empty(room, np.int64)
    edits, negated = np.empty((len(chosen), EDIT_COLUMNS), np.int64), np.zeros(len(marks), np.uint8)
    count = turn = first = 0
    while turn < len(chosen):
        row, turns, fronts = chosen[turn, ROW], row_stop(chosen, turn), 0
        for site in range(turn, turns):
            fronts += unit(draw(chosen[site, KEY], 0)) < settings[_FROM_START]
        backs, turn = turns - turn - fronts, turns
        while sites[first, ROW] < row:
            first += 1
        begin, limit, stop = counts[row, BEGIN], counts[row, LIMIT], row_stop(sites, first)
        letter = limit - 1
        while letter >= begin and not kind_at(chars, text, letter) & ALNUM:
            letter -= 1
        if letter < begin:
            continue
        if guards & NEGATIONS:
            mark_negations(chars, blocked, text, begin, limit, negated, bounds)
        low, high = _held_range(
            chars, text, begin, limit, marks, negated, abbreviations, awaited, bounds
        )
        # The pieces from `front` to `back` stay: all that is held, and at least one with a letter.
        front, back = first, stop
        while front < min(first + fronts, stop - 1) and sites[front + 1, START] <= min(low, letter):
            front += 1
        high = max(high, first_letter(chars, text, sites[front, START], limit))
        while back > max(stop - backs, front + 1) and sites[back - 1, START] > high:
            back -= 1
        count = _cut(chars, text, sites, first, front, sites[front, START], edits, count)
        count = _cut(chars, text, sites, back, stop, limit, edits, count)
    return edits[:count], words
