"""Finds the words and phrases of a text that have substitutes in their place."""

import numpy as np

from variata.engine.amounts import (
    ELIGIBLE,
    END,
    KEY,
    ORDINAL,
    ROW,
    ROW_KEY,
    SITE_COLUMNS,
    START,
    thin,
)
from variata.engine.chars import ALNUM, EXTEND, JOINER, LOWER, SPACE, UPPER, kind_at
from variata.engine.index import ABSENT, EMPTY_HASH, extend_hash, find_hash, find_word
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.marks import EDGE, FROZEN, TOKEN, marks_in
from variata.engine.plans.substitute_tables import (
    ACRONYM,
    AS_WRITTEN,
    CAPITALISED,
    CAPITALS,
    CASES,
    CHOICES,
    CONTEXTS,
    CUE_SHIFT,
    ENTRY_SHIFT,
    FIXED,
    GOVERNS,
    GROUPS,
    INDEX,
    OPENS_PHRASE,
    PARTICLE,
    PLAIN,
    TITLE,
)

_BLANK = 0x20


@helper
def _look_up(index: Array, chars: Array, text: Array, start: int, end: int) -> int:
    """The value of a word or phrase, whatever its spacing; 0 if it has none."""
    hashed = EMPTY_HASH
    for at in range(start, end):
        if not kind_at(chars, text, at) & SPACE:
            hashed = extend_hash(hashed, chars, 0x27 if text[at] == 0x2019 else text[at])
        elif not kind_at(chars, text, at - 1) & SPACE:
            hashed = extend_hash(hashed, chars, np.uint32(_BLANK))  # type: ignore[arg-type]
    return max(find_hash(index, hashed), 0)


@helper
def _skip(chars: Array, text: Array, at: int, direction: int, kinds: int) -> int:
    """The first position from `at` on that has none of `kinds`, or that ends the line or cell."""
    while kind_at(chars, text, at) & kinds and text[at] >= _BLANK:
        at += direction
    return at


@helper
def _word_beside(chars: Array, text: Array, at: int, direction: int) -> tuple[int, int]:
    """The word beyond the spaces at `at`; an empty range if something else stands there."""
    near = _skip(chars, text, at, direction, SPACE)
    far = near if near == at else _skip(chars, text, near, direction, ALNUM | EXTEND | JOINER)
    return (near, far) if direction > 0 else (far + 1, near + 1)


@helper
def _opens_sentence(chars: Array, text: Array, start: int) -> bool:
    at = start - 1
    while not kind_at(chars, text, at) & ALNUM and start - at < 8:
        code = text[at]
        if code < _BLANK or code == 0x21 or code == 0x2E or code == 0x3F:
            return True
        at -= 1
    return False


@helper
def _case_of(chars: Array, text: Array, start: int, end: int) -> int:
    if not kind_at(chars, text, start) & UPPER:
        return AS_WRITTEN
    rest = 0
    for at in range(start + 1, end):
        rest |= kind_at(chars, text, at)
    return CAPITALS if rest & (UPPER | LOWER) == UPPER else TITLE


@helper
def _group_at(
    table: Array, index: Array, chars: Array, text: Array, start: int, end: int, value: int
) -> int:
    """The group of choices for the entry `value` in this place, or ABSENT."""
    before, after = _word_beside(chars, text, start - 1, -1), _word_beside(chars, text, end, 1)
    context = PLAIN
    if table[CONTEXTS] > CAPITALISED + 1:
        pairs = _look_up(index, chars, text, before[0], end) if before[0] < before[1] else 0
        pairs |= _look_up(index, chars, text, start, after[1]) if after[0] < after[1] else 0
        next_value = _look_up(index, chars, text, after[0], after[1])
        if pairs & FIXED or (value & GOVERNS and next_value & PARTICLE):
            return ABSENT
        cue = _look_up(index, chars, text, before[0], before[1])
        context = (cue & ((1 << ENTRY_SHIFT) - 1)) >> CUE_SHIFT
    first: int = table[GROUPS] + ((value >> ENTRY_SHIFT) - 1) * table[CONTEXTS]
    case = _case_of(chars, text, start, end)
    if case != AS_WRITTEN:
        in_name = after[0] < after[1] and _case_of(chars, text, after[0], after[1]) == TITLE
        named = case == TITLE and (in_name or not _opens_sentence(chars, text, start))
        if named or table[first + context] == table[first + context + 1]:
            context = CAPITALISED
    return first + context if table[first + context] < table[first + context + 1] else ABSENT


@helper
def _longest_entry(
    index: Array, chars: Array, text: Array, marks: Array, sites: Array, site: int
) -> tuple[int, int]:
    """The value and the last site of the longest entry that begins at `site`."""
    start, last = sites[site, START], site
    value = found = _look_up(index, chars, text, start, sites[site, END])
    found_last = site
    while value & OPENS_PHRASE and last + 1 < len(sites):
        gap, beyond = sites[last, END], sites[last + 1, START]
        held = marks_in(marks, gap, beyond + 1) & (EDGE | FROZEN | TOKEN)
        if held or _skip(chars, text, gap, 1, SPACE) != beyond:
            break
        last += 1
        value = _look_up(index, chars, text, start, sites[last, END])
        if value >> ENTRY_SHIFT:
            found, found_last = value, last
    return found, found_last


@helper
def article_before(chars: Array, text: Array, start: int) -> tuple[int, int]:
    """The range of an "a" or "an" that belongs to the word at `start`, or an empty range."""
    quoted = not kind_at(chars, text, start - 1) & (SPACE | ALNUM)
    first, last = _word_beside(chars, text, start - 1 - quoted, -1)
    spelt = last - first == 1 or (last - first == 2 and text[first + 1] | 32 == 0x6E)
    if not spelt or text[first] | 32 != 0x61 or text[first - 1] == 0x2F:  # not that of "n/a"
        return start, start
    letter = text[first] == 0x41 and not kind_at(chars, text, start + 1) & UPPER
    before = _word_beside(chars, text, first - 1, -1)
    return (start, start) if letter and before[0] < before[1] else (first, last)  # "plan A"


@helper
def article_is_held(table: Array, chars: Array, text: Array, marks: Array, start: int) -> bool:
    first, last = article_before(chars, text, start)
    held = marks_in(marks, first, last) & FROZEN or marks_in(marks, first + 1, last) & EDGE
    return bool(held and table[table[CHOICES]] & 3)


@kernel
def choose_entries(
    chars: Array, text: Array, marks: Array, sites: Array, counts: Array, table: Array, avoid: int
) -> Array:
    """The drawn sites, each spanning its entry. ORDINAL is its group times CASES plus its case."""
    index = table[INDEX : table[GROUPS]]
    found = np.empty((len(sites), SITE_COLUMNS), np.int64)
    counts[:, ELIGIBLE] = 0
    total = site = 0
    while site < len(sites):
        start, row, key = sites[site, START], sites[site, ROW], sites[site, KEY]
        known = find_word(index, chars, text, start, sites[site, END]) != ABSENT
        known = known or _has_curly_apostrophe(text, start, sites[site, END])
        if known and not marks[start] & avoid:
            value, last = _longest_entry(index, chars, text, marks, sites, site)
            end, group = sites[last, END], ABSENT
            if value >> ENTRY_SHIFT:
                group = _group_at(table, index, chars, text, start, end, value)
            if group != ABSENT and not article_is_held(table, chars, text, marks, start):
                case = AS_WRITTEN if value & ACRONYM else _case_of(chars, text, start, end)
                found[total, START], found[total, END], found[total, ROW] = start, end, row
                found[total, KEY], found[total, ORDINAL] = key, group * CASES + case
                counts[row, ROW_KEY], site = key, last
                counts[row, ELIGIBLE] += 1
                total += 1
        site += 1
    return thin(found[:total], counts, table[:CONTEXTS].view(np.float64))


@inlined
def _has_curly_apostrophe(text: Array, start: int, end: int) -> bool:
    found = False
    for at in range(start, end):
        found |= text[np.uint64(at)] == 0x2019
    return found
