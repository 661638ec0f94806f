"""The planner that removes runs of punctuation marks."""

import numpy as np

from variata.engine.amounts import (
    ELIGIBLE,
    END,
    KEY,
    LIMIT,
    ROW,
    ROW_KEY,
    SITE_COLUMNS,
    START,
    WORDS,
    thin,
)
from variata.engine.buffers import is_among
from variata.engine.chars import ALNUM, DIGIT, EXTEND, JOINER, SPACE, kind_at, starts_cluster
from variata.engine.edits import DROP_WORD, EDIT_COLUMNS, REPLACE, put_edit
from variata.engine.guards import NEGATIONS, NUMBERS, SPANS, guard_negation
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import draw
from variata.engine.marks import ANCHORED, EDGE, FROZEN, LABELLED, SAME_TOKEN, marks_in
from variata.engine.plans.spacing import letters_from, letters_to

_REACH = 8  # How far to look for a word beside a mark, past quotes and brackets.
_BLANK = 0x20


@inlined
def _past_spaces(chars: Array, text: Array, at: int, direction: int) -> int:
    while kind_at(chars, text, at) & SPACE and text[at]:
        at += direction
    return at


@inlined
def _is_part_of_a_sign(chars: Array, text: Array, start: int, end: int) -> bool:
    """Whether the mark belongs to something like .NET, != or :-)."""
    code, after = text[start], text[end]
    if end > start + 1 or kind_at(chars, text, end) & SPACE:
        return False
    eyes = code == 0x3A or code == 0x3B
    if eyes and (after == 0x28 or after == 0x29 or after == 0x2D):
        return True
    return bool(kind_at(chars, text, start - 1) & SPACE and (eyes or code == 0x2E or code == 0x21))


@helper
def _carries_meaning(
    chars: Array, blocked: Array, text: Array, guards: int, start: int, end: int, negated: Array
) -> bool:
    last, first = _past_spaces(chars, text, start - 1, -1), _past_spaces(chars, text, end, 1)
    before, after = kind_at(chars, text, last), kind_at(chars, text, first)
    # Without their marks, "1, 200" is one number and "-.5" another.
    if guards & NUMBERS and after & DIGIT and (before & DIGIT or first == end):
        return True
    goes_on = after & ALNUM or (first > end and text[first])
    if guards & NEGATIONS and before & (ALNUM | EXTEND) and goes_on:  # "No, good" is no "no good".
        word, stop = letters_to(chars, text, last), last + 1
        if kind_at(chars, text, word - 1) & JOINER:
            word = letters_to(chars, text, word - 1)
        if kind_at(chars, text, stop) & JOINER:  # The mark is itself inside a word.
            stop = letters_from(chars, text, stop + 1)
        guard_negation(chars, text, word, stop, negated, blocked, stop > word)
        if negated[last]:
            return True
    return _is_part_of_a_sign(chars, text, start, end)


@helper
def _find_runs(
    chars: Array, blocked: Array, text: Array, marks: Array, guards: int, wanted: Array,
    at: int, limit: int, negated: Array, found: Array, count: int,
) -> int:  # fmt: skip
    """Add the runs that may go, from `at` to the row's end; none if the row has nothing else."""
    held = FROZEN | ANCHORED | (LABELLED if guards & SPANS else 0)
    earlier, has_more = count, False
    while at < limit:
        start = at
        if not kind_at(chars, text, at) & (ALNUM | SPACE):
            while is_among(wanted, text[at]) and not marks[at] & held:
                at += 1
        if at == start:
            has_more |= not kind_at(chars, text, at) & SPACE
            at += 1
            continue
        end = at
        while start < end and marks[start] & SAME_TOKEN:
            start += 1
        while start < end and marks[end] & SAME_TOKEN:
            end -= 1
        if start == end or not starts_cluster(chars, text, start):
            continue
        ends_span = (
            marks_in(marks, start, end) & LABELLED and marks_in(marks, start, end + 1) & EDGE
        )
        if ends_span or kind_at(chars, text, end) & EXTEND:
            continue
        if not _carries_meaning(chars, blocked, text, guards, start, end, negated):
            found[count, START], found[count, END] = start, end
            count += 1
    return count if has_more else earlier


@inlined
def _touches_word(chars: Array, text: Array, at: int, direction: int) -> bool:
    for _ in range(_REACH):
        if kind_at(chars, text, at) & SPACE:
            return False
        if kind_at(chars, text, at) & ALNUM:
            break
        at += direction
    return True


@kernel
def plan_unpunctuate(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Takes every gap, and draws the amount in `table` among the runs of the marks in `words`."""
    found = np.empty((len(text), SITE_COLUMNS), np.int64)
    negated = np.zeros(len(text), np.uint8)
    counts[:, ELIGIBLE] = 0
    total = first = 0
    for site in range(len(sites)):
        row = sites[site, ROW]
        if site + 1 == len(sites) or sites[site + 1, ROW] != row:
            counts[row, ROW_KEY], earlier = sites[first, KEY], total
            total = _find_runs(
                chars, blocked, text, marks, guards, words,
                sites[first, START], counts[row, LIMIT], negated, found, total,
            )  # fmt: skip
            for run in range(earlier, total):
                found[run, ROW], found[run, KEY] = row, draw(sites[first, KEY], run - earlier)
            counts[row, ELIGIBLE], first = total - earlier, site + 1
            counts[row, WORDS] = max(counts[row, WORDS], total - earlier)
    chosen = thin(found[:total], counts, table.view(np.float64))
    edits = np.empty((len(chosen), EDIT_COLUMNS), np.int64)
    for run in range(len(chosen)):
        start, end = chosen[run, START], chosen[run, END]
        alone = kind_at(chars, text, start - 1) & kind_at(chars, text, end) & SPACE
        # A space takes the place of a run that parted two words.
        parts = _touches_word(chars, text, start - 1, -1) and _touches_word(chars, text, end, 1)
        put_edit(edits, run, start, end, 0, int(parts), DROP_WORD if alone else REPLACE, run)
    return edits, np.full(1, _BLANK, np.uint32)
