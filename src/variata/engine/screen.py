"""Turns edits planned in Python into a plan, leaving out those that would break a promise."""

from collections.abc import Sequence
from itertools import groupby
from numbers import Integral
from typing import NamedTuple

import numpy as np

from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.chars import ALNUM, EXTEND, can_cut, char_table
from variata.engine.edits import (
    CARRY,
    DROP_WORD,
    FROM,
    FROM_TEXT,
    NEW_WORD,
    REPLACE,
    TO,
    Plan,
    literal_plan,
)
from variata.engine.guards import SPANS
from variata.engine.jit import Array, helper, kernel
from variata.engine.marks import (
    ANCHORED,
    BOUNDARY,
    EDGE,
    FROZEN,
    INNER,
    LABELLED,
    SAME_TOKEN,
    TOKEN,
    marks_in,
)

_REFUSED = -1


class Edit(NamedTuple):
    """Put `text`, or the row's own `source` range, in the place of `[start:end]`.

    An empty range inserts a word, and empty text deletes; the spaces are seen to. Edits whose
    sources are each other's ranges are moves, and the labels inside them travel along.
    """

    start: int
    end: int
    text: str = ""
    source: tuple[int, int] | None = None

    def is_within(self, length: int) -> bool:
        ranges = [(self.start, self.end), self.source or (0, 0)]
        numbers = all(isinstance(position, Integral) for pair in ranges for position in pair)
        return (
            numbers and isinstance(self.text, str) and all(0 <= a <= b <= length for a, b in ranges)
        )

    def shifted(self, by: int) -> "Edit":
        source = self.source and (self.source[0] + by, self.source[1] + by)
        return Edit(self.start + by, self.end + by, self.text, source)


@helper
def _joins_word(chars: Array, text: Array, marks: Array, at: int) -> bool:
    letters = chars[text[at - 1]] & (ALNUM | EXTEND) and chars[text[at]] & ALNUM
    return bool((letters or marks[at] & SAME_TOKEN) and not marks[at] & BOUNDARY)


@helper
def _judge(
    chars: Array, text: Array, marks: Array, start: int, end: int, blank: bool, spans: bool
) -> int:
    """The flags for putting literal text, perhaps `blank`, in this range; or _REFUSED."""
    if not (can_cut(chars, text, start) and can_cut(chars, text, end)):
        return _REFUSED
    if start == end:
        held = marks[start] & INNER and (spans or marks[start] & marks[start - 1] & FROZEN)
        return _REFUSED if held or blank or marks[start] & SAME_TOKEN else NEW_WORD
    inside = marks_in(marks, start, end)
    if inside & FROZEN or marks_in(marks, start + 1, end) & EDGE:
        return _REFUSED
    partial = _joins_word(chars, text, marks, start) or _joins_word(chars, text, marks, end)
    if blank and not partial:
        edge = (marks[start] | marks[end]) & EDGE
        held = inside & ANCHORED or (inside & LABELLED and (spans or edge))
        return _REFUSED if held else DROP_WORD
    if marks_in(marks, start + 1, end) & BOUNDARY:
        return _REFUSED
    return _REFUSED if inside & TOKEN and not marks[start] & TOKEN else REPLACE


@kernel
def _judge_all(chars: Array, text: Array, marks: Array, table: Array, spans: bool) -> Array:
    flags = np.empty(len(table), np.int64)
    for edit in range(len(table)):
        start, end, blank = table[edit, 0], table[edit, 1], table[edit, 2] != 0
        flags[edit] = _judge(chars, text, marks, start, end, blank, spans)
        if table[edit, 3]:  # A move, which may hold anything but must cut through nothing.
            whole = not (marks[start] | marks[end]) & (INNER | SAME_TOKEN)
            whole &= can_cut(chars, text, start) and can_cut(chars, text, end)
            flags[edit] = CARRY if whole else _REFUSED
    return flags


def screen(batch: Batch, marks: Array, edits: Sequence[tuple[int, Edit]], guards: int) -> Plan:
    """`edits` are (site, edit) pairs in order, with positions in the batch's text."""
    text, starts = decode(batch.text), batch.starts.tolist()
    ranges = {edit[:2] for _, edit in edits if edit.source and edit.start < edit.end}
    table = [
        (e.start, e.end, not (e.text.strip() or e.source), e[:2] in ranges and e.source in ranges)
        for _, e in edits
    ]
    lines = np.array(table, np.int64).reshape(-1, 4)
    flags = _judge_all(char_table(), batch.text, marks, lines, bool(guards & SPANS)).tolist()
    judged = zip(batch.rows_at(lines[:, 0]).tolist(), edits, flags, lines[:, 3], strict=True)
    kept: list[tuple[int, Edit, int]] = []
    for row, group in groupby(judged, key=lambda line: line[0]):
        own = list(group)
        moves = [(edit, flag) for _, (_, edit), flag, is_move in own if is_move]
        # Moves stand or fall together, or a range would be lost and another doubled.
        movable = {edit[:2] for edit, flag in moves if flag != _REFUSED}
        moves_hold = len(moves) == len(movable) and movable == {edit.source for edit, _ in moves}
        allowed = []
        for _, (site, edit), flag, is_move in own:
            if is_move:
                flag = CARRY | FROM_TEXT if moves_hold else _REFUSED
            elif edit.source:
                source = slice(*edit.source)
                copyable = text[source].strip() and not (marks[source] & (FROZEN | LABELLED)).any()
                one_token = flag == NEW_WORD and (marks[source][1:] & SAME_TOKEN).all()
                if not copyable:
                    flag = _REFUSED
                elif one_token:
                    flag |= FROM_TEXT  # The copy keeps the token's columns.
                else:
                    edit = Edit(edit.start, edit.end, text[source])
            elif flag == NEW_WORD:
                edit = edit._replace(text=edit.text.strip())
            elif flag == DROP_WORD and (edit.text or text[edit.start].isspace()):
                flag = REPLACE
            if flag != _REFUSED:
                allowed.append((site, edit, flag))
        while allowed and _empties(text, starts[row], starts[row + 1] - 1, allowed):
            allowed.pop()
        kept += allowed
    plan = literal_plan(
        [edit.start for _, edit, _ in kept],
        [edit.end for _, edit, _ in kept],
        [edit.text for _, edit, _ in kept],
        [flag for _, _, flag in kept],
        [site for site, _, _ in kept],
    )
    for line, (_, edit, flag) in enumerate(kept):
        if flag & FROM_TEXT:
            plan.edits[line, FROM : TO + 1] = edit.source
    return plan


def _empties(text: str, start: int, end: int, edits: Sequence[tuple[int, Edit, int]]) -> bool:
    for _, edit, _ in edits:
        if edit.source or edit.text.strip() or text[start : edit.start].strip():
            return False
        start = edit.end
    return not text[start:end].strip()
