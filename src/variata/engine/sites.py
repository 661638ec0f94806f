"""The site selector: finds the words or gaps that a step may edit."""

import numpy as np

from variata.engine.amounts import (
    ELIGIBLE,
    END,
    KEY,
    ORDINAL,
    ROW,
    SITE_COLUMNS,
    START,
    WORDS,
)
from variata.engine.chars import (
    ALNUM,
    DIGIT,
    DOT,
    EXTEND,
    JOINER,
    LETTER,
    SIGN,
    UNSPACED,
    VISIBLE,
    kind_at,
)
from variata.engine.guards import (
    NEGATIONS,
    PLACEHOLDERS,
    guard_brackets,
    guard_pieces,
    guard_unspaced,
    is_apostrophe,
    is_blocked,
    is_negating_apostrophe,
)
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.keys import draw, unit
from variata.engine.marks import (
    FROZEN,
    INNER,
    SAME_TOKEN,
    TOKEN,
    freeze,
    is_boundary,
    marks_in,
)

LETTERS = 0  # Words, cut where a span or token ends: for edits to characters.
WORD = 1  # Whole words that are also whole tokens.
GAP = 2  # The position before each piece of text between spaces.
GAP_OR_END = 3  # Also the position after the last piece.

_LONGEST_UNSPACED_WORD = 4  # Longer runs are phrases, unless given as tokens.
_SKIP = -1


@helper
def _scan(
    chars: Array, text: Array, begin: int, end: int, opens: int, bounds: Array
) -> tuple[int, int]:
    """Write the start and end of each run to `bounds`, without a branch per character.

    Returns how many numbers were written and all classes seen; DOT only if one precedes a letter.
    """
    count = inside = seen = before = dotted = 0
    for at in range(begin, end + 1):
        kind = kind_at(chars, text, at)
        now = EXTEND if kind & (opens | inside) else 0
        bounds[np.uint64(count)] = at
        count += now != inside
        inside = now
        seen |= kind
        dotted |= before & (kind * (DOT // LETTER))
        before = kind
    return count, seen & ~DOT | dotted & DOT


@helper
def _join_words(
    chars: Array, text: Array, bounds: Array, count: int, marks: Array, blocked: Array, on: int
) -> tuple[int, bool]:
    """Join runs across apostrophes and hyphens, and freeze the negations among the parts."""
    kept, froze = 0, False
    previous_end = -2
    for run in range(0, count, 2):
        start, end = bounds[np.uint64(run)], bounds[np.uint64(run + 1)]
        negation = is_blocked(blocked, NEGATIONS, chars, text, start, end)
        if kind_at(chars, text, start - 1) & JOINER and start - 1 == previous_end:
            negation |= is_negating_apostrophe(chars, text, start - 1)
        else:
            bounds[np.uint64(kept)] = start
            kept += 2
        bounds[np.uint64(kept - 1)] = previous_end = end
        if negation and on & NEGATIONS:
            freeze(marks, start, end)
            froze = True
    return kept, froze


@helper
def _cut_words(
    chars: Array, text: Array, bounds: Array, count: int, marks: Array, whole: bool, pieces: Array
) -> int:
    """Cut words at span and token boundaries; pieces that are not sites end at _SKIP."""
    written = 0
    for word in range(0, count, 2):
        first, last = bounds[word], bounds[word + 1]
        unspaced = (kind_at(chars, text, first) | kind_at(chars, text, last - 1)) & UNSPACED
        frozen = marks_in(marks, first, last) & FROZEN
        start = first
        for end in range(first + 1, last + 1):
            if end < last:
                thaws = unspaced and not whole and (marks[end] ^ marks[end - 1]) & FROZEN
                if not (thaws or is_boundary(marks, end)):
                    continue
            ok = not (marks_in(marks, start, end) & FROZEN if unspaced else frozen)
            if whole:
                uncut = start == first and end == last
                if not unspaced:
                    ok &= uncut
                elif not marks[start] & TOKEN:
                    ok &= uncut and end - start <= _LONGEST_UNSPACED_WORD
                ok &= not (marks[start] | marks[end]) & SAME_TOKEN
            pieces[written], pieces[written + 1] = start, end if ok else _SKIP
            written += 2
            start = end
    return written


@helper
def _find_gaps(
    chars: Array, text: Array, bounds: Array, count: int, marks: Array, cut: bool, pieces: Array
) -> int:
    """Turn runs into gaps. With `cut`, given tokens of unspaced scripts have gaps between them."""
    written = 0
    for run in range(0, count, 2):
        start = bounds[np.uint64(run)]
        kind = kind_at(chars, text, start)
        in_number = run and kind & kind_at(chars, text, bounds[run - 1] - 1) & DIGIT
        ok = not (marks[np.uint64(start)] & SAME_TOKEN or in_number or kind & EXTEND)
        pieces[np.uint64(written)], pieces[np.uint64(written + 1)] = start, start if ok else _SKIP
        written += 2
        for at in range(start + 1, bounds[run + 1] if cut else start):
            if marks[at] & (TOKEN | SAME_TOKEN) == TOKEN:
                kind = kind_at(chars, text, at)
                if kind & LETTER and kind & kind_at(chars, text, at - 1) & UNSPACED:
                    pieces[written] = pieces[written + 1] = at
                    written += 2
    return written


@inlined
def _is_clitic(text: Array, start: int, end: int) -> bool:
    return end - start <= 2 and is_apostrophe(text[np.uint64(start - 1)])


@kernel
def find_sites(
    chars: Array,
    blocked: Array,
    text: Array,
    starts: Array,
    keys: Array,
    marks: Array,
    annotated: bool,
    unit_kind: int,
    guards: int,
    avoid: int,
    rate: float,
) -> tuple[Array, Array]:
    """The eligible sites, each kept with chance `rate`, and each row's counts.

    Guarded text is added to `marks`. Words with a mark in `avoid`, and gaps inside a frozen range
    or (if `avoid` is not 0) a labelled one, are not eligible.
    """
    longest = 0
    for row in range(len(keys)):
        longest = max(longest, starts[row + 1] - starts[row])
    bounds, pieces = np.empty(2 * longest + 2, np.int64), np.empty(2 * longest + 2, np.int64)
    sites = np.empty((len(text) + 1, SITE_COLUMNS), np.int64)
    counts = np.empty((len(keys), 2), np.int64)
    gaps = unit_kind >= GAP
    total = _choose_sites(
        chars, blocked, text, starts, keys, marks, annotated, unit_kind, guards, avoid, rate,
        VISIBLE if gaps else ALNUM, bounds, pieces, sites, counts,
    )  # fmt: skip
    return sites[:total], counts


@helper
def _choose_sites(
    chars: Array,
    blocked: Array,
    text: Array,
    starts: Array,
    keys: Array,
    marks: Array,
    annotated: bool,
    unit_kind: int,
    guards: int,
    avoid: int,
    rate: float,
    opens: int,
    bounds: Array,
    pieces: Array,
    sites: Array,
    counts: Array,
) -> int:
    total = np.int64(0)
    for row in range(len(keys)):
        key, begin, end = keys[row], starts[row], starts[row + 1] - 1
        counts[row, WORDS] = counts[row, ELIGIBLE] = 0
        if key == 0:
            continue
        count, seen = _scan(chars, text, begin, end, opens, bounds)
        if seen & SIGN and guards & PLACEHOLDERS:
            guard_brackets(chars, text, begin, end, marks)
        if seen & (SIGN | DOT | DIGIT):
            guard_pieces(chars, text, begin, end, marks, guards)
        if seen & UNSPACED and guards & NEGATIONS:
            guard_unspaced(chars, text, begin, end, marks, blocked)
        found, marked = bounds, annotated or seen & (SIGN | DOT | DIGIT | UNSPACED) != 0
        if unit_kind >= GAP:
            last = bounds[count - 1] if count else 0
            count = _find_gaps(chars, text, bounds, count, marks, seen & UNSPACED != 0, pieces)
            found = pieces
            counts[row, WORDS] = count // 2
            if unit_kind == GAP_OR_END and count and not marks[last] & SAME_TOKEN:
                pieces[count] = pieces[count + 1] = last
                count += 2
        else:
            count, froze = _join_words(chars, text, bounds, count, marks, blocked, guards)
            marked |= froze
            if annotated or seen & UNSPACED:
                count = _cut_words(chars, text, bounds, count, marks, unit_kind == WORD, pieces)
                found = pieces
            counts[row, WORDS] = count // 2
        eligible = 0
        for word in range(count // 2):
            start, stop = found[np.uint64(2 * word)], found[np.uint64(2 * word + 1)]
            if marked:
                if unit_kind >= GAP:
                    mark = marks[start]
                    if mark & INNER and (avoid or mark & marks[start - 1] & FROZEN):
                        continue
                elif marks_in(marks, start, stop) & (avoid | FROZEN):
                    continue
            if stop == _SKIP or (unit_kind == WORD and _is_clitic(text, start, stop)):
                continue
            site, site_key = np.uint64(total), draw(key, word)
            sites[site, START], sites[site, END], sites[site, ROW] = start, stop, row
            sites[site, KEY], sites[site, ORDINAL] = site_key, word
            total += unit(site_key) < rate
            eligible += 1
        counts[row, ELIGIBLE] = eligible
    return int(total)
