"""Finds the words and gaps of one row, as pairs of positions in a scratch array."""

import numpy as np

from variata.engine.chars import DIGIT, DOT, EXTEND, JOINER, LETTER, UNSPACED, kind_at
from variata.engine.jit import Array, helper, inlined
from variata.engine.marks import BOUNDARY, FROZEN, SAME_TOKEN, TOKEN, marks_in

SKIP = -1  # The end of a pair that counts as a word but is not a site.
_LONGEST_UNSPACED_WORD = 4  # Longer runs are phrases, unless given as tokens.


@helper
def scan_runs(
    chars: Array, text: Array, begin: int, end: int, classes: int, bounds: Array
) -> tuple[int, int]:
    """Find the runs of characters in `classes`, without a branch per character.

    Returns how many positions were written and all classes seen; DOT only if a letter may follow.
    """
    count = inside = seen = 0
    for at in range(begin, end + 1):
        kind = kind_at(chars, text, at)
        now = 1 if kind & classes else 0
        bounds[np.uint64(count)] = at
        count += now ^ inside
        seen |= kind
        inside = now
    dotted = False
    for at in range(begin, end if seen & DOT else begin):  # Unlike the first, this loop vectorises.
        dotted |= (text[np.uint64(at)] == 0x2E) & (text[np.uint64(at) + np.uint64(1)] > 0x40)
    return count, seen if dotted else seen & ~DOT


@helper
def trim_words(chars: Array, text: Array, bounds: Array, count: int) -> int:
    """Take loose apostrophes and hyphens, and the marks of a symbol, from the ends of runs."""
    kept = 0
    for run in range(count // 2):
        start, end = bounds[np.uint64(2 * run)], bounds[np.uint64(2 * run + 1)]
        while kind_at(chars, text, start) & (EXTEND | JOINER):
            start += 1
        while kind_at(chars, text, end - 1) & JOINER:
            end -= 1
        bounds[np.uint64(kept)], bounds[np.uint64(kept + 1)] = start, end
        kept += 2 * (start < end)
    return kept


@inlined
def _take_back(pieces: Array, count: int, bounds: Array) -> int:
    for at in range(count):
        bounds[at] = pieces[at]
    return count


@helper
def has_cut_word(bounds: Array, count: int, marks: Array) -> bool:
    found = 0
    for word in range(count // 2):
        found |= marks_in(marks, bounds[np.uint64(2 * word)] + 1, bounds[np.uint64(2 * word + 1)])
    return found & BOUNDARY != 0


@helper
def cut_words(
    chars: Array, text: Array, bounds: Array, count: int, marks: Array, whole: bool, pieces: Array
) -> int:
    """Cut words at span and token boundaries; pieces that are not sites end at SKIP."""
    written = 0
    for word in range(0, count, 2):
        first, last = bounds[word], bounds[word + 1]
        unspaced = 0
        for at in range(first, last):
            unspaced |= kind_at(chars, text, at) & UNSPACED
        frozen = marks_in(marks, first, last) & FROZEN
        start = first
        for end in range(first + 1, last + 1):
            if end < last:
                thaws = unspaced and not whole and (marks[end] ^ marks[end - 1]) & FROZEN
                if not (thaws or marks[end] & BOUNDARY):
                    continue
            ok = not (marks_in(marks, start, end) & FROZEN if unspaced else frozen)
            if whole:
                uncut = start == first and end == last
                if not unspaced:
                    ok &= uncut
                elif not marks[start] & TOKEN:
                    ok &= uncut and end - start <= _LONGEST_UNSPACED_WORD
            pieces[written], pieces[written + 1] = start, end if ok else SKIP
            written += 2
            start = end
    return _take_back(pieces, written, bounds)


@helper
def find_gaps(
    chars: Array, text: Array, bounds: Array, count: int, marks: Array, cut: bool, pieces: Array
) -> int:
    """Turn runs into gaps. With `cut`, given tokens of unspaced scripts have gaps between them."""
    written = 0
    for run in range(0, count, 2):
        start = bounds[np.uint64(run)]
        kind = kind_at(chars, text, start)
        in_number = run and kind & kind_at(chars, text, bounds[run - 1] - 1) & DIGIT
        ok = not (marks[np.uint64(start)] & SAME_TOKEN or in_number or kind & EXTEND)
        pieces[np.uint64(written)], pieces[np.uint64(written + 1)] = start, start if ok else SKIP
        written += 2
        for at in range(start + 1, bounds[run + 1] if cut else start):
            if marks[at] & (TOKEN | SAME_TOKEN) == TOKEN:
                kind = kind_at(chars, text, at)
                if kind & LETTER and kind & kind_at(chars, text, at - 1) & UNSPACED:
                    pieces[written] = pieces[written + 1] = at
                    written += 2
    return _take_back(pieces, written, bounds)
