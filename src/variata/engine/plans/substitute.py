"""Planners that look words up, and put a substitute in their place or elsewhere in the row.

They take every site and draw their own amount, since only words with a substitute are eligible.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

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
    row_stop,
    thin,
)
from variata.engine.buffers import encode, lengths_of
from variata.engine.chars import ALNUM, EXTEND, JOINER, LOWER, SPACE, UNSPACED, UPPER, kind_at
from variata.engine.edits import EDIT_COLUMNS, NEW_WORD, REPLACE, put_edit
from variata.engine.guards import SPANS
from variata.engine.index import ABSENT, EMPTY_HASH, build_index, extend_hash, find_hash, find_word
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import below, draw
from variata.engine.marks import EDGE, FROZEN, INNER, LABELLED, TOKEN, marks_in
from variata.engine.plans import Tables

Choices = Mapping[str, Sequence[str]]


class Substitutes(NamedTuple):
    """What words and phrases may become. Keys match in any case; no two differ only in case."""

    plain: Choices
    capitalised: Choices  # For a capital inside a sentence, as of a name or a German noun.
    # Groups of words, each with the choices that hold instead of `plain` after one of them.
    cued: Sequence[tuple[Collection[str], Choices]] = ()
    fixed: Collection[str] = ()  # Pairs of words, such as "big deal", that stay as they are.
    governing: Collection[str] = ()  # Words that stay when one of `particles` follows.
    particles: Collection[str] = ()
    takes_an: Callable[[str], bool] | None = None  # If given, English articles are mended.


# The table: the amount, the number of contexts, where each of three parts begins, and the index.
_CONTEXTS, _GROUPS, _CHOICES, _SPELLINGS, _INDEX = 4, 5, 6, 7, 8
# A value of the index: flags, then the context that the word opens, then its entry plus one.
_OPENS_PHRASE, _FIXED, _GOVERNS, _PARTICLE, _ACRONYM = 1, 2, 4, 8, 16
_CUE_SHIFT, _ENTRY_SHIFT = 5, 10
_PLAIN, _CAPITALISED = 0, 1  # Contexts; those of cues follow.
_AS_WRITTEN, _TITLE, _CAPITALS, _CASES = 0, 1, 2, 3
# A choice is the number of its spelling times four, plus one of these.
_NO_ARTICLE, _A, _AN = 0, 1, 2
_BLANK = 0x20


def substitution_tables(substitutes: Substitutes, wanted: Array) -> Tables:
    contexts = [substitutes.plain, substitutes.capitalised, *(c for _, c in substitutes.cued)]
    entries = list(dict.fromkeys(chain.from_iterable(contexts)))
    groups = [context.get(key, ()) for key in entries for context in contexts]
    chosen = list(chain.from_iterable(groups))
    spellings = list(dict.fromkeys(["a", "an", *chosen]))
    takes_an = substitutes.takes_an
    codes = {
        word: 4 * number + (_A + takes_an(word) if takes_an else _NO_ARTICLE)
        for number, word in enumerate(spellings)
    }
    cased = [form for w in spellings for form in (w, w[0].title() + w[1:], w.upper())]
    parts = [
        _index_of(substitutes, entries),
        np.cumsum([0, *map(len, groups)]),
        np.fromiter(map(codes.__getitem__, chosen), np.int64, len(chosen)),
        np.append(0, lengths_of(cased).cumsum()),
    ]
    begins = _INDEX + np.cumsum([len(part) for part in parts[:-1]])
    table = np.concatenate((wanted.view(np.int64), [len(contexts)], begins, *parts))
    return Tables(table, encode("".join(cased)))


def _index_of(substitutes: Substitutes, entries: Sequence[str]) -> Array:
    values: dict[str, int] = {}

    def enter(keys: Collection[str], value: int) -> None:
        for key in keys:
            folded = key.lower() if len(key.lower()) == len(key) else key
            values[folded] = values.get(folded, 0) | value

    for number, key in enumerate(entries, 1):
        enter([key], number << _ENTRY_SHIFT | _ACRONYM * key.isupper())
        if " " in key:
            enter([key[:at] for at in range(len(key)) if key[at] == " "], _OPENS_PHRASE)
    for context, (cues, _) in enumerate(substitutes.cued, _CAPITALISED + 1):
        enter(cues, context << _CUE_SHIFT)
    enter(substitutes.fixed, _FIXED)
    enter(substitutes.governing, _GOVERNS)
    enter(substitutes.particles, _PARTICLE)
    return build_index(values)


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
        return _AS_WRITTEN
    rest = 0
    for at in range(start + 1, end):
        rest |= kind_at(chars, text, at)
    return _CAPITALS if rest & (UPPER | LOWER) == UPPER else _TITLE


@helper
def _group_at(
    table: Array, index: Array, chars: Array, text: Array, start: int, end: int, value: int
) -> int:
    """The group of choices for the entry `value` in this place, or ABSENT."""
    before, after = _word_beside(chars, text, start - 1, -1), _word_beside(chars, text, end, 1)
    context = _PLAIN
    if table[_CONTEXTS] > _CAPITALISED + 1:
        pairs = _look_up(index, chars, text, before[0], end) if before[0] < before[1] else 0
        pairs |= _look_up(index, chars, text, start, after[1]) if after[0] < after[1] else 0
        next_value = _look_up(index, chars, text, after[0], after[1])
        if pairs & _FIXED or (value & _GOVERNS and next_value & _PARTICLE):
            return ABSENT
        cue = _look_up(index, chars, text, before[0], before[1])
        context = (cue & ((1 << _ENTRY_SHIFT) - 1)) >> _CUE_SHIFT
    first: int = table[_GROUPS] + ((value >> _ENTRY_SHIFT) - 1) * table[_CONTEXTS]
    case = _case_of(chars, text, start, end)
    if case != _AS_WRITTEN:
        in_name = after[0] < after[1] and _case_of(chars, text, after[0], after[1]) == _TITLE
        named = case == _TITLE and (in_name or not _opens_sentence(chars, text, start))
        if named or table[first + context] == table[first + context + 1]:
            context = _CAPITALISED
    return first + context if table[first + context] < table[first + context + 1] else ABSENT


@helper
def _longest_entry(
    index: Array, chars: Array, text: Array, marks: Array, sites: Array, site: int
) -> tuple[int, int]:
    """The value and the last site of the longest entry that begins at `site`."""
    start, last = sites[site, START], site
    value = found = _look_up(index, chars, text, start, sites[site, END])
    found_last = site
    while value & _OPENS_PHRASE and last + 1 < len(sites):
        gap, beyond = sites[last, END], sites[last + 1, START]
        held = marks_in(marks, gap, beyond + 1) & (EDGE | FROZEN | TOKEN)
        if held or _skip(chars, text, gap, 1, SPACE) != beyond:
            break
        last += 1
        value = _look_up(index, chars, text, start, sites[last, END])
        if value >> _ENTRY_SHIFT:
            found, found_last = value, last
    return found, found_last


@helper
def _article_before(chars: Array, text: Array, start: int) -> tuple[int, int]:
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
def _article_is_held(table: Array, chars: Array, text: Array, marks: Array, start: int) -> bool:
    first, last = _article_before(chars, text, start)
    held = marks_in(marks, first, last) & FROZEN or marks_in(marks, first + 1, last) & EDGE
    return bool(held and table[table[_CHOICES]] & 3)


@kernel
def _choose_entries(
    chars: Array, text: Array, marks: Array, sites: Array, counts: Array, table: Array, avoid: int
) -> Array:
    """The drawn sites, each spanning its entry. ORDINAL is its group times _CASES plus its case."""
    index = table[_INDEX : table[_GROUPS]]
    found = np.empty((len(sites), SITE_COLUMNS), np.int64)
    counts[:, ELIGIBLE] = 0
    total = site = 0
    while site < len(sites):
        start, row, key = sites[site, START], sites[site, ROW], sites[site, KEY]
        known = find_word(index, chars, text, start, sites[site, END]) != ABSENT
        if (known or _has_curly_apostrophe(text, start, sites[site, END])) and not marks[
            start
        ] & avoid:
            value, last = _longest_entry(index, chars, text, marks, sites, site)
            end, group = sites[last, END], ABSENT
            if value >> _ENTRY_SHIFT:
                group = _group_at(table, index, chars, text, start, end, value)
            if group != ABSENT and not _article_is_held(table, chars, text, marks, start):
                case = _AS_WRITTEN if value & _ACRONYM else _case_of(chars, text, start, end)
                found[total, START], found[total, END], found[total, ROW] = start, end, row
                found[total, KEY], found[total, ORDINAL] = key, group * _CASES + case
                counts[row, ROW_KEY], site = key, last
                counts[row, ELIGIBLE] += 1
                total += 1
        site += 1
    return thin(found[:total], counts, table[:_CONTEXTS].view(np.float64))


@inlined
def _has_curly_apostrophe(text: Array, start: int, end: int) -> bool:
    found = False
    for at in range(start, end):
        found |= text[np.uint64(at)] == 0x2019
    return found


@helper
def _put_choice(
    edits: Array, count: int, chars: Array, text: Array, table: Array,
    start: int, end: int, key: int, group: int, case: int, site: int,
) -> int:  # fmt: skip
    """Write one of the group's choices into the range, after mending the article before it."""
    drawn = table[group] + below(draw(key, 0), table[group + 1] - table[group])
    spelling, article = table[table[_CHOICES] + drawn] >> 2, table[table[_CHOICES] + drawn] & 3
    first, last = _article_before(chars, text, start) if article else (start, start)
    if first < last and last - first != article and (not count or edits[count - 1, END] <= first):
        capital = text[first] == 0x41
        article_case = _CAPITALS if capital and case == _CAPITALS else _TITLE * capital
        at = table[_SPELLINGS] + (article - _A) * _CASES + article_case
        count = put_edit(edits, count, first, last, table[at], table[at + 1], REPLACE, site)
    at, flags = table[_SPELLINGS] + spelling * _CASES + case, REPLACE if start < end else NEW_WORD
    return put_edit(edits, count, start, end, table[at], table[at + 1], flags, site)


@kernel
def plan_substitute(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    chosen = _choose_entries(chars, text, marks, sites, counts, table, 0)
    edits, count = np.empty((2 * len(chosen), EDIT_COLUMNS), np.int64), 0
    for site in range(len(chosen)):
        group, case = divmod(chosen[site, ORDINAL], _CASES)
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
    return bool(apart and not inside and not _article_is_held(table, chars, text, marks, start))


@kernel
def plan_insert_substitutes(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Puts a substitute of each drawn word before a different word of its row."""
    avoid = LABELLED if guards & SPANS else 0
    chosen = _choose_entries(chars, text, marks, sites, counts, table, avoid)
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
                group, case = divmod(chosen[one, ORDINAL], _CASES)
                at, case = places[place], _AS_WRITTEN if case == _TITLE else case
                count = _put_choice(
                    edits, count, chars, text, table, at, at, chosen[one, KEY], group, case, turn
                )
                turn += 1
        turn = stop
    return edits[:count], words
