"""The planner of typing errors: one edit of a cluster or a pair of clusters in each word."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from variata.engine.amounts import END, KEY, START
from variata.engine.buffers import copy_range, same_text
from variata.engine.chars import (
    ALNUM,
    EXTEND,
    GLUE,
    SPACE,
    UPPER,
    char_table,
    kind_at,
    lowered,
    raised,
)
from variata.engine.edits import EDIT_COLUMNS, REPLACE, put_edit
from variata.engine.guards import NEGATIONS, VULGAR, is_blocked
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import below, draw, unit
from variata.engine.plans import Tables
from variata.engine.plans.clusters import find_clusters

SWAP, DROP_AND_DOUBLE, DOUBLE, DELETE, SUBSTITUTE, INSERT = range(6)  # The first two edit a pair.
ANY_LETTER = ""  # The key of the choices for letters that have none of their own.
UNIFORM, BINOMIAL, INDEX = range(3)
_AS_IS, _RAISE, _LOWER = range(3)
_SCALE = 2**30  # Chances are stored as integers.
_WEIGHT, _OPERATION, _KEEP_CASE, _PLACING, _PLACE, _CHOICES = range(6)
_HEADER, _FIELDS = 2, 6
_SHARP_S = 0xDF
# A choice packs three code points: two to write, and one that must follow and is replaced too.
_BITS, _CODE = 21, 2**21 - 1


class Typo(NamedTuple):
    operation: int
    keep_case: bool
    placing: int
    place: float  # The binomial's chance, or the index.
    choices: Mapping[str, Mapping[str, float]]  # Weighted new text; one or two characters a side.
    weight: float


def stands_alone(char: str) -> bool:
    """Whether the character can be put in a word without joining or splitting anything."""
    return not char_table()[ord(char)] & (EXTEND | GLUE | SPACE)


def _choice_table(choices: Mapping[str, Mapping[str, float]], inserts: bool) -> list[int]:
    """Its size, the offset of each code point's entries, then (cumulative chance, choice) pairs.

    The last offset stands for all higher code points.
    """
    starting: dict[str, list[str]] = {}
    for old in sorted(choices, key=len):
        starting.setdefault(old[:1], []).append(old)
    size = 2 + max(map(ord, filter(None, starting)), default=0)
    table, written = [size] + [0] * size, dict[object, int]()
    for char, olds in starting.items():
        same = char if not inserts and char in choices[olds[0]] else None
        identity = (same, *((old[1:], id(choices[old])) for old in olds))
        if identity not in written:  # All letters of a large script share their entries.
            usable = {
                sum(ord(c) << _BITS * n for n, c in enumerate(new.ljust(2, "\0") + old[1:])): weight
                for old in olds
                for new, weight in choices[old].items()
                if new != same and weight > 0 and stands_alone(new[0])
            }
            written[identity] = len(table) if usable else 0
            if usable:
                for chance, code in zip(_cumulative(list(usable.values())), usable, strict=True):
                    table += [chance, code]
        if char == ANY_LETTER:
            table[1 : 1 + size] = [written[identity]] * size
        else:
            table[1 + ord(char)] = written[identity]
    return table


def _cumulative(weights: Sequence[float]) -> list[int]:
    sums = np.cumsum(weights)
    return [round(value) for value in sums / sums[-1] * _SCALE]


def typo_tables(typos: Sequence[Typo], edits_per_word: int) -> Tables:
    """A mixture of typos, one of which is drawn by weight for each edit."""
    table, choices = [len(typos), edits_per_word], list[int]()
    for typo, chance in zip(typos, _cumulative([typo.weight for typo in typos]), strict=True):
        place = int(typo.place * (_SCALE if typo.placing == BINOMIAL else 1))
        offset = _HEADER + _FIELDS * len(typos) + len(choices)
        table += [chance, typo.operation, typo.keep_case, typo.placing, place, offset]
        choices += _choice_table(typo.choices, typo.operation == INSERT)
    return Tables(np.array(table + choices, np.int64))


@inlined
def _put(chars: Array, text: Array, start: int, end: int, case: int, out: Array, at: int) -> int:
    if case == _RAISE and text[start] == _SHARP_S:
        out[at] = out[at + 1] = 0x53
        return copy_range(text, start + 1, end, out, at + 2)
    stop = copy_range(text, start, end, out, at)
    if case != _AS_IS:
        out[at] = raised(chars, out[at]) if case == _RAISE else lowered(chars, out[at])
    return stop


@inlined
def write_typo(
    chars: Array, text: Array, start: int, a: int, b: int, c: int, end: int,
    operation: int, keep_case: bool, code: int, out: Array, at: int,
) -> int:  # fmt: skip
    """Write the word `text[start:end]`, edited at cluster `[a:b]`, whose successor is `[b:c]`.

    Returns the end of the result in `out`, at most twice the word's length plus 1 after `at`.
    """
    at = copy_range(text, start, a, out, at)
    here = there = raise_only = _AS_IS
    if keep_case:
        here = _RAISE if kind_at(chars, text, a) & UPPER else _LOWER
        raise_only = _RAISE if here == _RAISE else _AS_IS
        if c > b:
            there = _RAISE if kind_at(chars, text, b) & UPPER else _LOWER
    rest = c
    if operation == SWAP:
        at = _put(chars, text, a, b, there, out, _put(chars, text, b, c, here, out, at))
    elif operation == DOUBLE:
        at, rest = _put(chars, text, a, b, there, out, copy_range(text, a, b, out, at)), b
    elif operation >= SUBSTITUTE:
        if operation == INSERT:
            at = copy_range(text, a, b, out, at)
        out[at] = code & _CODE
        at, rest = at + 1, c if code >> 2 * _BITS else b
        if code >> _BITS & _CODE:
            out[at] = code >> _BITS & _CODE
            at += 1
    elif c > b:
        at = _put(chars, text, b, c, raise_only, out, at)
        rest = b if operation == DROP_AND_DOUBLE else c
    return copy_range(text, rest, end, out, at)


@inlined
def _place(placing: int, place: int, slots: int, key: int) -> int:
    if placing == UNIFORM:
        return below(key, slots)
    if placing == INDEX:
        return min(place, slots - 1)
    hits = 0
    for trial in range(slots - 1):
        hits += below(draw(key, trial), _SCALE) < place
    return hits


@inlined
def _replacement(table: Array, choices: int, code: int, key: int) -> int:
    offset = table[choices + min(1 + code, table[choices])]
    if offset == 0:
        return 0
    entry, chance = choices + offset, below(key, _SCALE)
    while table[entry] <= chance:
        entry += 2
    new: int = table[entry + 1]
    return new


@inlined
def _mistype(
    chars: Array, blocked: Array, guards: int, table: Array, key: int,
    text: Array, start: int, end: int, bounds: Array, out: Array, at: int,
) -> int:  # fmt: skip
    """Write the word with one error and return its end in `out`; `at` if no error is possible.

    Where the drawn typo changes nothing or spells a blocked word, the next position is tried, and
    then the next typo of the mixture.
    """
    clusters = find_clusters(chars, text, start, end, bounds)
    entry, chance = _HEADER, unit(draw(key, 0)) * _SCALE
    while table[entry + _WEIGHT] <= chance:
        entry += _FIELDS
    for _ in range(table[0]):
        operation, placing = table[entry + _OPERATION], table[entry + _PLACING]
        pair = operation <= DROP_AND_DOUBLE
        slots = 0 if operation == DELETE and clusters == 1 else clusters - pair
        slot = _place(placing, table[entry + _PLACE], slots, draw(key, 1))
        for _ in range(min(slots, 1) if placing == INDEX else slots):
            a, b, c = bounds[slot], bounds[slot + 1], bounds[slot + 2]
            slot = slot + 1 if slot + 1 < slots else 0
            code = 0
            if not kind_at(chars, text, a) & ALNUM:
                continue
            if pair and (not kind_at(chars, text, b) & ALNUM or same_text(text, a, b, b, c)):
                continue
            if operation >= SUBSTITUTE:
                code = _replacement(table, table[entry + _CHOICES], text[a], draw(key, 2 + slot))
                follower = code >> 2 * _BITS
                if code == 0 or (follower and (c - b != 1 or text[b] != follower)):
                    continue
                if kind_at(chars, text, b - 1) & GLUE if operation == INSERT else b - a > 1:
                    continue
            keep_case = table[entry + _KEEP_CASE] != 0
            stop = write_typo(chars, text, start, a, b, c, end, operation, keep_case, code, out, at)
            if not is_blocked(blocked, guards & (NEGATIONS | VULGAR), chars, out, at, stop):
                return stop
        entry = entry + _FIELDS if entry + _FIELDS < _HEADER + _FIELDS * table[0] else _HEADER
    return at


@kernel
def plan_typos(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    rounds, total, longest = table[1], 0, 0
    for site in range(len(sites)):
        # Each round adds at most a copy of one of the word's clusters, and two letters for ß.
        room = (rounds + 1) * (sites[site, END] - sites[site, START] + 2)
        total, longest = total + room, max(longest, room)
    edits = np.empty((len(sites), EDIT_COLUMNS), np.int64)
    pool, bounds = np.empty(total, np.uint32), np.empty(longest + 2, np.int64)
    again = np.empty(longest + 2, np.uint32)
    again[0] = 0
    count = _plan(chars, blocked, text, sites, guards, table, edits, pool, bounds, again)
    return edits[:count], pool


@helper
def _plan(
    chars: Array, blocked: Array, text: Array, sites: Array, guards: int, table: Array,
    edits: Array, pool: Array, bounds: Array, again: Array,
) -> int:  # fmt: skip
    count = used = 0
    for site in range(len(sites)):
        source, start, end, stop = text, sites[site, START], sites[site, END], used
        for turn in range(table[1]):
            if turn:
                source, start, end = again, 1, copy_range(pool, used, stop, again, 1)
            key = draw(sites[site, KEY], turn)
            new = _mistype(
                chars, blocked, guards, table, key, source, start, end, bounds, pool, used
            )
            if new == used:
                stop = copy_range(source, start, end, pool, used) if turn else used
                break
            stop = new
        if stop > used:
            start, end = sites[site, START], sites[site, END]
            count = put_edit(edits, count, start, end, used, stop, REPLACE, site)
            used = stop
    return count
