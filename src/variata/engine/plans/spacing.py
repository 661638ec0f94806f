"""Planners that move the boundaries between words: merging and splitting."""

import numpy as np

from variata.engine.amounts import END, KEY, START
from variata.engine.buffers import copy_range, is_among
from variata.engine.chars import (
    ALNUM,
    EXTEND,
    GLUE,
    JOINER,
    UNSPACED,
    UPPER,
    kind_at,
    lowered,
    starts_cluster,
)
from variata.engine.edits import EDIT_COLUMNS, REPLACE, put_edit
from variata.engine.guards import NEGATIONS, VULGAR, guard_negation, is_apostrophe, is_blocked
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import below, draw
from variata.engine.marks import BOUNDARY, FROZEN, marks_in

_LONGEST_BLOCKED = 64
_BLANK = 0x20


@inlined
def letters_to(chars: Array, text: Array, at: int) -> int:
    while kind_at(chars, text, at - 1) & (ALNUM | EXTEND):
        at -= 1
    return at


@inlined
def letters_from(chars: Array, text: Array, at: int) -> int:
    while kind_at(chars, text, at) & (ALNUM | EXTEND):
        at += 1
    return at


@helper
def free_word_end(
    chars: Array, blocked: Array, text: Array, marks: Array, guards: int, start: int
) -> int:
    """The end of the word that starts here; `start` if there is none, or it is frozen or cut."""
    end = start
    if kind_at(chars, text, start) & ALNUM and not kind_at(chars, text, start) & UNSPACED:
        while kind_at(chars, text, end) & (ALNUM | EXTEND | JOINER):
            end += 1
        while kind_at(chars, text, end - 1) & JOINER:
            end -= 1
        if guards & NEGATIONS:
            guard_negation(chars, text, start, end, marks, blocked, end > start)
    held = marks_in(marks, start, end) & FROZEN or marks_in(marks, start + 1, end) & BOUNDARY
    return start if held else end


@inlined
def _spells_blocked(
    chars: Array, blocked: Array, guards: int, text: Array, start: int, joint: int, end: int,
    spelt: Array, at: int,
) -> bool:  # fmt: skip
    """Whether `spelt[:at]` and `text[start:end]` without its `joint` make a blocked word."""
    if at + end - start > _LONGEST_BLOCKED:
        return False
    at = copy_range(text, joint + 1, end, spelt, copy_range(text, start, joint, spelt, at))
    return is_blocked(blocked, guards & (NEGATIONS | VULGAR), chars, spelt, 0, at)


@kernel
def plan_merge(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """A word closes up its own hyphens, or else joins the next word. `words` are the separators."""
    edits = np.empty((len(text) // 2, EDIT_COLUMNS), np.int64)
    pool = np.empty(len(text), np.uint32)
    # The chain holds what earlier merges have put before the left part: "ca nn ot".
    pair, chain = np.empty(_LONGEST_BLOCKED, np.uint32), np.empty(_LONGEST_BLOCKED, np.uint32)
    count = used = chained = joined_at = 0
    for site in range(len(sites)):
        start, end, before = sites[site, START], sites[site, END], count
        for joint in range(start + 1, end + 1):
            if not is_among(words, text[joint]) or (joint == end and count > before):
                continue
            last, first = kind_at(chars, text, joint - 1), kind_at(chars, text, joint + 1)
            if not (last & (ALNUM | EXTEND) and first & ALNUM) or last & GLUE:
                continue
            if (last | first) & UNSPACED or marks[joint] & FROZEN:
                continue
            if (marks[joint] | marks[joint + 1]) & BOUNDARY:
                continue
            if (
                joint == end
                and free_word_end(chars, blocked, text, marks, guards, end + 1) == end + 1
            ):
                continue
            left = letters_to(chars, text, joint)
            right = letters_from(chars, text, joint + 1)
            chained = chained if left == joined_at else 0
            if _spells_blocked(chars, blocked, guards, text, left, joint, right, pair, 0):
                continue
            if _spells_blocked(chars, blocked, guards, text, left, joint, right, chain, chained):
                continue
            chained, joined_at = chained + joint - left, joint + 1
            stop = copy_range(text, joint + 1, right, pool, used)
            if not kind_at(chars, text, joint + 2) & UPPER:  # NASA stays NASA.
                pool[used] = lowered(chars, pool[used])
            count, used = put_edit(edits, count, joint, right, used, stop, REPLACE, site), stop
    return edits[:count], pool


@inlined
def _can_split(chars: Array, blocked: Array, text: Array, guards: int, at: int) -> bool:
    last, first = kind_at(chars, text, at - 1), kind_at(chars, text, at)
    if not (last & (ALNUM | EXTEND) and first & ALNUM) or (last | first) & UNSPACED:
        return False
    # "don'ts" must not become "don't s".
    if is_apostrophe(text[at - 2]) or is_apostrophe(text[at + 1]):
        return False
    if not starts_cluster(chars, text, at):
        return False
    left = letters_to(chars, text, at)
    right, kinds = letters_from(chars, text, at), guards & (NEGATIONS | VULGAR)
    return not (
        is_blocked(blocked, kinds, chars, text, left, at)
        or is_blocked(blocked, kinds, chars, text, at, right)
    )


@kernel
def plan_split(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Puts a space into each word of at least `table[0]` characters."""
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    pool = np.empty(len(text) + len(sites), np.uint32)
    count = used = 0
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        places = end - start - 1 if end - start >= table[0] else 0
        at = start + 1 + below(draw(sites[site, KEY], 0), places)
        for _ in range(places):
            if _can_split(chars, blocked, text, guards, at):
                middle = copy_range(text, start, at, pool, used)
                pool[middle] = _BLANK
                stop = copy_range(text, at, end, pool, middle + 1)
                count, used = put_edit(edits, count, start, end, used, stop, REPLACE, site), stop
                break
            at = at + 1 if at + 1 < end else start + 1
    return edits[:count], pool
