"""The site selector: finds the words or gaps that a step may edit."""

import numpy as np

from variata.engine.amounts import (
    BEGIN,
    CLASSES,
    COUNT_COLUMNS,
    ELIGIBLE,
    END,
    KEY,
    LIMIT,
    ORDINAL,
    ROW,
    ROW_KEY,
    SITE_COLUMNS,
    START,
    WORDS,
)
from variata.engine.chars import ALNUM, DIGIT, DOT, EXTEND, JOINER, SIGN, UNSPACED, VISIBLE, kind_at
from variata.engine.guards import (
    NEGATIONS,
    PLACEHOLDERS,
    guard_brackets,
    guard_negation,
    guard_pieces,
    guard_unspaced,
    is_apostrophe,
)
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import draw
from variata.engine.keys import unit as uniform
from variata.engine.marks import BOUNDARY, FROZEN, INNER, SAME_TOKEN, marks_in
from variata.engine.scan import SKIP, cut_words, find_gaps, has_cut_word, scan_runs, trim_words

LETTERS = 0  # Words, cut where a span or token ends: for edits to characters.
WORD = 1  # Whole words that are also whole tokens.
GAP = 2  # The position before each piece of text between spaces.
GAP_OR_END = 3  # Also the position after the last piece.


@helper
def _draw_words(count: int, key: int, rate: float, drawn: Array) -> int:
    """List the words that their keys choose, eligible or not."""
    chosen = 0
    for word in range(count):
        drawn[np.uint64(chosen)] = word
        chosen += uniform(draw(key, word)) < rate
    return chosen


@inlined
def _is_eligible(text: Array, marks: Array, start: int, end: int, unit: int, avoid: int) -> bool:
    if unit >= GAP:
        mark = marks[np.uint64(start)]
        return not (mark & INNER and (avoid or mark & marks[start - 1] & FROZEN))
    # The s of a tokenised 's is not a word of its own.
    clitic = is_apostrophe(text[np.uint64(start - 1)]) & (end - start <= 2)
    in_token = (marks[np.uint64(start)] | marks[np.uint64(end)]) & SAME_TOKEN != 0
    is_part = (unit == WORD) & (clitic | in_token)
    return not (is_part | (marks_in(marks, start, end) & (avoid | FROZEN) != 0))


@inlined
def _take_sites(
    chars: Array, blocked: Array, text: Array, marks: Array, bounds: Array, words: int,
    drawn: Array, sites: Array, total: int, row: int, key: int, rate: float,
    every: bool, unit: int, avoid: int, negations: bool, joiners: bool, is_clear: bool,
) -> tuple[int, int]:  # fmt: skip
    """Examine `every` word or only the drawn ones. Returns the new total and the eligible.

    In a row that `is_clear` of marks and joiners, only being a negation can rule a word out.
    """
    eligible, joiner = 0, -1
    for place in range(words if every else _draw_words(words, key, rate, drawn)):
        word = place if every else drawn[np.uint64(place)]
        start, end = bounds[np.uint64(2 * word)], bounds[np.uint64(2 * word + 1)]
        if negations:
            if joiners and every and joiner < start:  # One long search beats one in each word.
                joiner = start
                while not kind_at(chars, text, joiner) & JOINER and text[np.uint64(joiner)]:
                    joiner += 1
            guard_negation(chars, text, start, end, marks, blocked, joiners and joiner < end)
        is_plain = is_clear and not marks[np.uint64(start)]
        if end != SKIP and (is_plain or _is_eligible(text, marks, start, end, unit, avoid)):
            site, site_key = np.uint64(total), draw(key, word)
            sites[site, START], sites[site, END], sites[site, ROW] = start, end, row
            sites[site, KEY], sites[site, ORDINAL] = site_key, word
            total += uniform(site_key) < rate
            eligible += 1
    return total, eligible


@helper
def mark_negations(
    chars: Array, blocked: Array, text: Array, begin: int, end: int, marks: Array, bounds: Array
) -> None:
    """Freeze a row's negations, for a planner whose own sites are gaps."""
    count, seen = scan_runs(chars, text, begin, end, ALNUM | EXTEND | JOINER, bounds)
    if seen & UNSPACED:
        guard_unspaced(chars, text, begin, end, marks, blocked)
    for at in range(0, trim_words(chars, text, bounds, count), 2):
        guard_negation(chars, text, bounds[at], bounds[at + 1], marks, blocked, seen & JOINER != 0)


@kernel
def find_sites(
    chars: Array, blocked: Array, text: Array, starts: Array, keys: Array, marks: Array,
    annotated: bool, unit: int, guards: int, avoid: int, rate: float, tally: bool,
) -> tuple[Array, Array]:  # fmt: skip
    """The eligible sites, each kept with chance `rate`, and each row's counts.

    Independent draws may come before the guards without changing the rate, so only the chosen
    words are examined, unless the caller wants a `tally` of eligible ones and all negations marked.
    Guarded text is added to `marks`. Words with a mark in `avoid`, and gaps inside a frozen range
    or (if `avoid` is not 0) a labelled one, are not eligible.
    """
    longest = 0
    for row in range(len(keys)):
        longest = max(longest, starts[row + 1] - starts[row])
    bounds, pieces = np.empty(2 * longest + 2, np.int64), np.empty(2 * longest + 2, np.int64)
    most = len(text) // 2 + len(keys) + 1
    for at in range(len(text) if annotated else 0):  # Sites touch only at a boundary.
        most += marks[at] & BOUNDARY != 0
    sites = np.empty((most, SITE_COLUMNS), np.int64)
    counts = np.empty((len(keys), COUNT_COLUMNS), np.int64)
    total, every = 0, tally or rate >= 1
    for row in range(len(keys)):
        key, begin, end = keys[row], starts[row], starts[row + 1] - 1
        counts[row, WORDS] = counts[row, ELIGIBLE] = counts[row, CLASSES] = 0
        counts[row, BEGIN], counts[row, LIMIT], counts[row, ROW_KEY] = begin, end, key
        if key == 0:
            continue
        classes = VISIBLE if unit >= GAP else ALNUM | EXTEND | JOINER
        count, seen = scan_runs(chars, text, begin, end, classes, bounds)
        counts[row, CLASSES] = seen
        if seen & SIGN and guards & PLACEHOLDERS:
            guard_brackets(chars, text, begin, end, marks)
        if seen & (SIGN | DOT | DIGIT):
            guard_pieces(chars, text, begin, end, marks, guards)
        if seen & UNSPACED and guards & NEGATIONS:
            guard_unspaced(chars, text, begin, end, marks, blocked)
        joiners, negations = seen & JOINER != 0, guards & NEGATIONS != 0 and unit < GAP
        if unit >= GAP:
            last = bounds[count - 1] if count else 0
            count = find_gaps(chars, text, bounds, count, marks, seen & UNSPACED != 0, pieces)
            counts[row, WORDS] = count // 2
            if unit == GAP_OR_END and count and not marks[last] & SAME_TOKEN:
                bounds[count] = bounds[count + 1] = last
                count += 2
        else:
            if seen & (EXTEND | JOINER):
                count = trim_words(chars, text, bounds, count)
            if seen & UNSPACED or (annotated and has_cut_word(bounds, count, marks)):
                for at in range(0, count if negations else 0, 2):
                    guard_negation(chars, text, bounds[at], bounds[at + 1], marks, blocked, joiners)
                count = cut_words(chars, text, bounds, count, marks, unit == WORD, pieces)
                negations = False
            counts[row, WORDS] = count // 2
        is_clear = every and not joiners and not marks_in(marks, begin, end)
        total, counts[row, ELIGIBLE] = _take_sites(
            chars, blocked, text, marks, bounds, count // 2, pieces, sites, total, row, key, rate,
            every, unit, avoid, negations, joiners, is_clear,
        )  # fmt: skip
    return sites[:total], counts
