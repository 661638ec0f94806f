"""The planner of typing errors that depend on the neighbouring letters.

Each letter has five contexts: with both neighbours, with the left one, with the right one, alone,
and none. An edit's rate in a context is its count over the context's exposure, smoothed towards
the rate in the next wider ones. One edit is drawn from all of a word's letters by these rates.
Draws are then thinned, so that freak edits are rarer still and no one edit fills a word's copies.
"""

from collections.abc import Mapping

import numpy as np

from variata.engine.amounts import END, KEY, START
from variata.engine.buffers import copy_range, encode, same_text
from variata.engine.chars import ALNUM, GLUE, UPPER, kind_at, raised
from variata.engine.edits import EDIT_COLUMNS, REPLACE, put_edit
from variata.engine.guards import NEGATIONS, VULGAR, is_blocked
from variata.engine.index import ABSENT, EMPTY_HASH, build_index, extend_hash, find_hash
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import draw, unit
from variata.engine.plans import Tables, typos
from variata.engine.plans.clusters import find_clusters

# For each context: its exposure and the count of each edit.
Statistics = Mapping[str, tuple[float, Mapping[str, float]]]

# An edit is one of these signs; the last three are followed by the new letter.
DELETE, SWAP, DOUBLE, SUBSTITUTE, APPEND, PREPEND = "-~*=+^"
EDGE = " "
_PREPEND = typos.INSERT + 1
_OPERATIONS = {
    DELETE: typos.DELETE, SWAP: typos.SWAP, DOUBLE: typos.DOUBLE,
    SUBSTITUTE: typos.SUBSTITUTE, APPEND: typos.INSERT, PREPEND: _PREPEND,
}  # fmt: skip
_BOTH, _LEFT, _RIGHT, _ALONE, _NONE, _LEVELS = range(6)
_ZERO, _EDGE = ord("0"), ord(EDGE)
_INDEX_SIZE, _LONGEST_LETTER, _HEADER = range(3)
# A context's entry, followed by its edits: (cumulative count, operation, start, end in `words`).
_OWN, _REST, _TOTAL, _EDITS = range(4)
_EDIT_FIELDS = 4
_SCALE = 2**30
_PEAK = 0.04  # An edit's weight is the square of its share of the word's edits, capped here.
_THINNED_TRIES, _TRIES = 24, 40


def contexts(left: str, letter: str, right: str) -> list[str]:
    """The names of a letter's contexts, the narrowest first."""
    return [f"0{left}{letter}{right}", f"1{left}{letter}", f"2{letter}{right}", f"3{letter}", "4"]


def human_tables(statistics: Statistics, smoothing: float) -> Tables:
    """The table holds a header, an index from contexts to their entries, and the entries."""
    entries, places, letters = list[int](), dict[str, int](), dict[str, tuple[int, ...]]()
    used = 0
    for context, (exposure, edits) in statistics.items():
        places[context], share = len(entries), _SCALE / (exposure + smoothing)
        entries += [round(sum(edits.values()) * share), round(smoothing * share), 0]
        total = 0
        for edit, count in sorted(edits.items(), key=lambda item: (-item[1], item[0])):
            if edit not in letters:
                letters[edit] = (_OPERATIONS[edit[0]], used, used := used + len(edit) - 1)
            total += max(1, int(count * 1000))
            entries += (total, *letters[edit])
        entries[places[context] + _TOTAL] = total
    index = build_index(places)
    header = np.array([len(index), max(map(len, letters), default=0)])
    table = np.concatenate((header, index, np.array(entries, np.int64)))
    return Tables(table, encode("".join(edit[1:] for edit in letters)))


@inlined
def _find(
    index: Array, chars: Array, text: Array, level: int, before: int, a: int, b: int, after: int
) -> int:
    """The entry of the letter `[a:b]` whose neighbours reach from `before` to `after`."""
    hashed = extend_hash(EMPTY_HASH, chars, _ZERO + level)
    left, right = level <= _LEFT, level <= _RIGHT and level != _LEFT
    if left and before == a:
        hashed = extend_hash(hashed, chars, _EDGE)
    for at in range(before if left else a, a if level == _NONE else after if right else b):
        hashed = extend_hash(hashed, chars, text[at])
    if right and after == b:
        hashed = extend_hash(hashed, chars, _EDGE)
    return find_hash(index, hashed)


@inlined
def _weigh(
    index: Array, entries: Array, chars: Array, text: Array, bounds: Array, clusters: int,
    found: Array, sums: Array,
) -> float:  # fmt: skip
    """Write each context's entry, and the running sum of the rates that they contribute."""
    total = 0.0
    for slot in range(clusters):
        before, a, b, after = (
            bounds[max(slot - 1, 0)],
            bounds[slot],
            bounds[slot + 1],
            bounds[slot + 2],
        )
        share, passed_on = 1.0, 0.0
        for level in range(_LEVELS):
            entry = _find(index, chars, text, level, before, a, b, after)
            rest = share
            if entry != ABSENT:
                total += share * entries[entry + _OWN]
                rest *= entries[entry + _REST] / _SCALE
            found[slot * _LEVELS + level], sums[slot * _LEVELS + level] = entry, total
            if level == _LEFT:  # The two one-sided contexts stand side by side.
                passed_on = rest
            else:
                share = rest / 2 if level == _BOTH else rest + passed_on * (level == _RIGHT)
    return total


@inlined
def _rate(entries: Array, found: Array, sums: Array, slot: int, edit: int) -> float:
    """The rate of this edit at this letter, from all its contexts."""
    rate = 0.0
    for place in range(slot * _LEVELS, (slot + 1) * _LEVELS):
        if found[place] != ABSENT:
            total, other, before = entries[found[place] + _TOTAL], found[place] + _EDITS, 0
            while before < total:
                if (
                    entries[other + 1] == entries[edit + 1]
                    and entries[other + 2] == entries[edit + 2]
                ):
                    weight = sums[place] - (sums[place - 1] if place else 0.0)
                    rate += weight * (entries[other] - before) / total
                    break
                before, other = entries[other], other + _EDIT_FIELDS
    return rate


@inlined
def _write(
    chars: Array, text: Array, bounds: Array, clusters: int, slot: int, operation: int,
    words: Array, first: int, last: int, out: Array, at: int,
) -> int:  # fmt: skip
    """Write the edited word and return its end; `at` if the edit does not fit this letter."""
    start, end = bounds[0], bounds[clusters]
    a, b, c = bounds[slot], bounds[slot + 1], bounds[slot + 2]
    kind = kind_at(chars, text, a)
    if operation == typos.DELETE:
        fits = clusters > 1
    elif operation == typos.SWAP:
        fits = c > b and kind & ALNUM != 0 and kind_at(chars, text, b) & ALNUM != 0
        fits = fits and not same_text(text, a, b, b, c)
    else:
        fits = kind & ALNUM != 0 and (operation != _PREPEND or slot == 0)
    if not fits or (operation != typos.DELETE and kind_at(chars, text, c - 1) & GLUE):
        return at
    shouted = kind & kind_at(chars, text, end - 1) & UPPER != 0 and clusters > 1
    if operation < typos.SUBSTITUTE:
        keep_case = not shouted
        return typos.write_typo(chars, text, start, a, b, c, end, operation, keep_case, 0, out, at)
    new = copy_range(text, start, b if operation == typos.INSERT else a, out, at)
    stop = copy_range(words, first, last, out, new)
    if shouted or (kind & UPPER and operation == typos.SUBSTITUTE):
        out[new] = raised(chars, out[new])
    return copy_range(text, a if operation == _PREPEND else b, end, out, stop)


@helper
def _plan(
    chars: Array, blocked: Array, text: Array, sites: Array, guards: int, index: Array,
    entries: Array, words: Array, edits: Array, pool: Array, bounds: Array, found: Array,
    sums: Array,
) -> int:  # fmt: skip
    count = used = 0
    for site in range(len(sites)):
        start, end = sites[site, START], sites[site, END]
        clusters = find_clusters(chars, text, start, end, bounds)
        total = _weigh(index, entries, chars, text, bounds, clusters, found, sums)
        for turn in range(_TRIES if total > 0 else 0):
            key = draw(sites[site, KEY], turn)
            point, pick = unit(draw(key, 0)) * total, 0
            while sums[pick] <= point and sums[pick] < total:
                pick += 1
            point = unit(draw(key, 1)) * entries[found[pick] + _TOTAL]
            edit = found[pick] + _EDITS
            while entries[edit] < point:
                edit += _EDIT_FIELDS
            peaks = _rate(entries, found, sums, pick // _LEVELS, edit) / total / _PEAK
            if turn < _THINNED_TRIES and unit(draw(key, 2)) > min(peaks, 1 / peaks):
                continue
            stop = _write(
                chars, text, bounds, clusters, pick // _LEVELS, entries[edit + 1], words,
                entries[edit + 2], entries[edit + 3], pool, used,
            )  # fmt: skip
            unsafe = guards & (NEGATIONS | VULGAR)
            if stop > used and not is_blocked(blocked, unsafe, chars, pool, used, stop):
                count = put_edit(edits, count, start, end, used, stop, REPLACE, site)
                used = stop
                break
    return count


@kernel
def plan_human(
    chars: Array, blocked: Array, text: Array, marks: Array, sites: Array, counts: Array,
    guards: int, table: Array, words: Array,
) -> tuple[Array, Array]:  # fmt: skip
    total = longest = 0
    for site in range(len(sites)):
        length = sites[site, END] - sites[site, START]
        total, longest = total + 2 * length + 1 + table[_LONGEST_LETTER], max(longest, length)
    edits, pool = np.empty((len(sites), EDIT_COLUMNS), np.int64), np.empty(total, np.uint32)
    index, entries = (
        table[_HEADER : _HEADER + table[_INDEX_SIZE]],
        table[_HEADER + table[_INDEX_SIZE] :],
    )
    bounds, found = np.empty(longest + 2, np.int64), np.empty(longest * _LEVELS, np.int64)
    count = _plan(
        chars, blocked, text, sites, guards, index, entries, words, edits, pool, bounds, found,
        np.empty(longest * _LEVELS),
    )  # fmt: skip
    return edits[:count], pool
