"""Planners that respell a whole word: its case, its accents or its digits."""

from collections.abc import Mapping

import numpy as np

from variata.engine.amounts import END, KEY, START
from variata.engine.chars import DIGIT, EXTEND, JOINER, LETTER, kind_at, lowered, raised
from variata.engine.edits import EDIT_COLUMNS, REPLACE, put_edit
from variata.engine.guards import NEGATIONS, VULGAR, is_blocked
from variata.engine.jit import Array, as_int, inlined, kernel
from variata.engine.keys import below, draw
from variata.engine.plans import Tables

LOWER_CASE, UPPER_CASE, TITLE_CASE, SWAPPED_CASE = range(4)
_SIGMA, _FINAL_SIGMA = 0x3C3, 0x3C2
_DROPPED = -1
_ZERO, _COMMA, _POINT = 0x30, 0x2C, 0x2E
_MOST_DIGITS = 9


@inlined
def _recased(chars: Array, text: Array, at: int, start: int, end: int, case: int) -> int:
    code = as_int(text[at])
    lower = lowered(chars, code)
    if case == UPPER_CASE or (case == TITLE_CASE and at == start):
        return raised(chars, code)
    if case == SWAPPED_CASE and lower == code:
        return raised(chars, code)
    return _FINAL_SIGMA if lower == _SIGMA != code and start < at == end - 1 else lower


@kernel
def plan_case(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """The table lists the cases. One is drawn among those that change the word."""
    edits, pool = np.empty((len(sites), EDIT_COLUMNS), np.int64), np.empty(len(text), np.uint32)
    count = 0
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        chosen = changing = 0
        for case in table:
            at = start
            while at < end and _recased(chars, text, at, start, end, case) == text[at]:
                at += 1
            if at < end:
                changing += 1
                if below(draw(sites[site, KEY], changing), changing) == 0:
                    chosen = case
        if changing:
            for at in range(start, end):
                pool[at] = _recased(chars, text, at, start, end, chosen)
            count = put_edit(edits, count, start, end, start, end, REPLACE, site)
    return edits[:count], pool


def plain_tables(plain: Mapping[str, str]) -> Tables:
    """For each code point its plain form, or _DROPPED for a mark. 0 keeps a letter's marks too."""
    table = np.zeros(2 + max(map(ord, plain)), np.int64)
    table[list(map(ord, plain))] = [ord(new) if new else _DROPPED for new in plain.values()]
    return Tables(table)


@kernel
def plan_plain(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    edits, pool = np.empty((len(sites), EDIT_COLUMNS), np.int64), np.empty(len(text), np.uint32)
    count = used = 0
    for site in range(len(sites)):
        start, end, stop = sites[site, START], sites[site, END], used
        changed = strippable = False
        for at in range(start, end):
            new = table[min(text[at], len(table) - 1)]
            if not kind_at(chars, text, at) & EXTEND:
                strippable = new > 0
            if new == _DROPPED and strippable:
                changed = True
            else:
                pool[stop] = new if new > 0 else text[at]
                changed |= pool[stop] != text[at]
                stop += 1
        unsafe = guards & (NEGATIONS | VULGAR)
        if changed and not is_blocked(blocked, unsafe, chars, pool, used, stop):
            count = put_edit(edits, count, start, end, used, stop, REPLACE, site)
            used = stop
    return edits[:count], pool


@inlined
def _is_digit(code: int) -> bool:
    return _ZERO <= code <= _ZERO + 9


@inlined
def _leads_quantity(chars: Array, text: Array, start: int, end: int) -> bool:
    """Whether these digits begin 12, 12.50 or 12,000.50, and not a time, date, version or code."""
    before = kind_at(chars, text, start - 1)
    if text[start - 1] > 0x20 and kind_at(chars, text, start - 2) & DIGIT:
        return False
    if before & (DIGIT | JOINER) or text[start - 1] == _POINT:
        return False
    points = 0
    while (text[end] == _POINT or text[end] == _COMMA) and _is_digit(text[end + 1]):
        points += text[end] == _POINT
        end += 1
        while _is_digit(text[end]):
            end += 1
    joined = text[end] > 0x20 and kind_at(chars, text, end + 1) & DIGIT
    return points < 2 and not joined and not (points and kind_at(chars, text, end) & LETTER)


@kernel
def plan_numbers(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """The table holds the largest change, in thousandths of the number."""
    edits, pool = np.empty((len(sites), EDIT_COLUMNS), np.int64), np.empty(len(text), np.uint32)
    count = 0
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        value, at, size = 0, start, 1
        while at < end and at - start < _MOST_DIGITS and _is_digit(text[at]):
            value, at, size = 10 * value + text[at] - _ZERO, at + 1, 10 * size
        if at < end or value < 2 or text[start] == _ZERO:  # 0 and 1 have grammar of their own.
            continue
        if not _leads_quantity(chars, text, start, end):
            continue
        reach = max(1, value * table[0] // 1000)
        low, high = max(2, size // 10, value - reach), min(size - 1, value + reach)
        new = low + below(draw(sites[site, KEY], 0), high - low)
        new += new >= value
        for at in range(end - 1, start - 1, -1):
            pool[at], new = _ZERO + new % 10, new // 10
        count = put_edit(edits, count, start, end, start, end, REPLACE, site)
    return edits[:count], pool
