"""Decides which spaces go with a dropped word."""

from variata.engine.chars import ALNUM, EXTEND, SPACE, kind_at
from variata.engine.edits import DROP_WORD, END, FLAGS, START
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.marks import FROZEN, LABELLED, TOKEN

_TAB_WEIGHT, _BREAK_WEIGHT = 1000, 1000_000


@inlined
def _is_space(chars: Array, text: Array, at: int) -> bool:
    """The 0 between rows is of the class, but no space."""
    return bool(kind_at(chars, text, at) & SPACE and text[at])


@inlined
def _is_free_space(chars: Array, text: Array, marks: Array, at: int) -> bool:
    # A labelled space may go only from the middle of its span.
    at_span_end = marks[at] & LABELLED and not marks[at - 1] & marks[at + 1] & LABELLED
    return _is_space(chars, text, at) and not (marks[at] & (FROZEN | TOKEN) or at_span_end)


@inlined
def _weight(text: Array, start: int, end: int) -> int:
    """How much layout a gap holds: line breaks count most, then tabs, then length."""
    weight = 0
    for at in range(start, end):
        weight += 1 if text[at] == 0x20 else _TAB_WEIGHT if text[at] == 9 else _BREAK_WEIGHT
    return weight


@inlined
def _follows_text(chars: Array, text: Array, start: int) -> bool:
    """Whether a word stands before `start` with no gap between, as in `a,b`."""
    while not kind_at(chars, text, start - 1) & (SPACE | ALNUM):
        start -= 1
    return bool(kind_at(chars, text, start - 1) & ALNUM)


@inlined
def _join_run(chars: Array, text: Array, marks: Array, edits: Array, last: int) -> tuple[int, int]:
    """Give neighbouring drops the gaps between them. Returns the last, and where its gap ends.

    A tab or line break ends the run, so that it outlives the words around it.
    """
    while True:
        ceiling = edits[last + 1, START] if last + 1 < len(edits) else len(text)
        right = end = edits[last, END]
        while right < ceiling and _is_free_space(chars, text, marks, right):
            right += 1
        next_drops = right == ceiling and edits[last + 1, FLAGS] & DROP_WORD
        if not next_drops or _weight(text, end, right) >= _TAB_WEIGHT:
            return last, end if kind_at(chars, text, right) & EXTEND else right
        edits[last, END] = right
        last += 1


@helper
def _widened(
    chars: Array, text: Array, left: int, start: int, end: int, right: int
) -> tuple[int, int]:
    """`[start:end]` with the lighter of its gaps, unless that would make two words touch."""
    if left == start or right == end:
        takes_left = left < start
    elif text[right] == 0 or text[left - 1] == 0:  # At either end of the row, the inner gap.
        takes_left = text[right] == 0
    else:
        takes_left = _weight(text, left, start) < _weight(text, end, right)
    if takes_left:
        return start if kind_at(chars, text, end) & ALNUM else left, end
    stays_apart = _is_space(chars, text, start - 1) or not _follows_text(chars, text, start)
    return start, right if stays_apart else end


@kernel
def widen_drops(chars: Array, text: Array, marks: Array, edits: Array) -> None:
    """Let each run of dropped words take one of its outer gaps along. Works in place."""
    first = 0
    while first < len(edits):
        last = first
        if edits[first, FLAGS] & DROP_WORD:
            floor = edits[first - 1, END] if first else 0
            left = start = edits[first, START]
            while left > floor and _is_free_space(chars, text, marks, left - 1):
                left -= 1
            last, right = _join_run(chars, text, marks, edits, first)
            edits[first, START], edits[last, END] = _widened(
                chars, text, left, start, edits[last, END], right
            )
        first = last + 1
