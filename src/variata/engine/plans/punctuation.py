"""Finds runs of punctuation marks, and plans their removal."""

import numpy as np

from variata.engine.amounts import END, START
from variata.engine.chars import ALNUM, DIGIT, EXTEND, JOINER, SPACE, kind_at, starts_cluster
from variata.engine.edits import DROP_WORD, EDIT_COLUMNS, REPLACE, put_edit
from variata.engine.guards import NEGATIONS, NUMBERS, guard_negation
from variata.engine.jit import Array, as_int, helper, inlined, kernel
from variata.engine.marks import EDGE, FROZEN, LABELLED, SAME_TOKEN, marks_in
from variata.engine.plans.spacing import is_among, letters_before

_REACH = 8  # How far to look for a word beside a mark, past quotes and brackets.


@inlined
def _past_spaces(chars: Array, text: Array, at: int, direction: int) -> int:
    while kind_at(chars, text, at) & SPACE and text[at]:
        at += direction
    return at


@inlined
def _is_part_of_a_sign(chars: Array, text: Array, start: int, end: int) -> bool:
    """Whether the mark belongs to something like .5, .NET, != or :-)."""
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
    if guards & NEGATIONS and before & ALNUM and goes_on:  # "No, good" is not "no good".
        word = letters_before(chars, text, last, as_int(ALNUM | EXTEND | JOINER))
        guard_negation(chars, text, word, last + 1, negated, blocked, last >= word)
        if negated[last]:
            return True
    return _is_part_of_a_sign(chars, text, start, end)


@kernel
def find_punctuation(
    chars: Array, blocked: Array, text: Array, starts: Array, marks: Array, guards: int,
    avoid: int, wanted: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The start, end and row of each run of `wanted` characters that may be removed."""
    found = np.empty((3, len(text)), np.int64)
    negated = np.zeros(len(text), np.uint8)
    count = 0
    for row in range(len(starts) - 1):
        at, earlier, has_more = starts[row], count, False
        while at < starts[row + 1] - 1:
            start = at
            if not kind_at(chars, text, at) & (ALNUM | SPACE):
                while is_among(wanted, text[at]) and not marks[at] & (avoid | FROZEN):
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
                found[0, count], found[1, count], found[2, count] = start, end, row
                count += 1
        count = count if has_more else earlier
    return found[0, :count].copy(), found[1, :count].copy(), found[2, :count].copy()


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
def plan_unpunctuate(chars: Array, text: Array, sites: Array) -> Array:
    """Edits whose pool is one space, which takes the place of a run between two words."""
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        alone = kind_at(chars, text, start - 1) & kind_at(chars, text, end) & SPACE
        parts = _touches_word(chars, text, start - 1, -1) and _touches_word(chars, text, end, 1)
        put_edit(edits, site, start, end, 0, int(parts), DROP_WORD if alone else REPLACE, site)
    return edits
