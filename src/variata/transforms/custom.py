"""Transforms written in plain Python: a word function or a row planner."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import ClassVar, NamedTuple

import numpy as np

from variata.engine.amounts import END, KEY, START
from variata.engine.batch import Batch
from variata.engine.edits import Plan
from variata.engine.jit import Array
from variata.engine.marks import LABELLED
from variata.engine.screen import Edit, screen
from variata.engine.sites import GAP_OR_END, WORD
from variata.errors import RowError
from variata.transforms.base import Transform, kebab
from variata.transforms.blocked import safe_to_add, select
from variata.transforms.options import option
from variata.transforms.sitewise import Rated


class Word(NamedTuple):
    start: int
    end: int
    text: str
    labelled: bool  # Inside a labelled span, where it may be replaced but not deleted or moved.


class Row:
    """What a planner sees: the text, what it may edit, and the row's own generator."""

    def __init__(self, text: str, words: list[Word], gaps: list[int], key: int) -> None:
        self.text = text
        self.words = words
        self.gaps = gaps
        self._key = key

    @cached_property
    def rng(self) -> Random:
        return Random(self._key % 2**64)


def checked_plan(batch: Batch, marks: Array, edits: list[tuple[int, Edit]], guards: int) -> Plan:
    """A plan from (site, edit) pairs with batch positions, less the edits that break a promise."""
    safe = set(safe_to_add(list({edit.text for _, edit in edits}), guards))
    return screen(batch, marks, [pair for pair in edits if pair[1].text in safe], guards)


class WordTransform(Rated, abstract=True):
    """Subclass this and define `edit_word`."""

    thread_safe = False

    def edit_word(self, word: str, rng: Random) -> str | None:
        """The word's replacement, "" to delete it, or None to leave it."""
        raise NotImplementedError

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        edits = []
        words = batch.slices(sites[:, START], sites[:, END])
        for site, (start, end, key) in enumerate(sites[:, [START, END, KEY]].tolist()):
            new = self.edit_word(words[site], Random(key % 2**64))
            if not isinstance(new, str | None):
                row = int(batch.rows_at(sites[site, START]))
                raise RowError(row, f"{type(self).__name__} gave {new!r:.40}, not a string or None")
            if new is not None and new != words[site]:
                edits.append((site, Edit(start, end, new)))
        return checked_plan(batch, marks, edits, guards)


class MapWords(WordTransform, abstract=True):
    """Apply `function(word, rng)` to chosen words. To save a policy, subclass WordTransform."""

    function: Callable[[str, Random], str | None] = option(kw_only=False, help="The function.")

    def edit_word(self, word: str, rng: Random) -> str | None:
        return self.function(word, rng)


class RowTransform(Transform, abstract=True):
    """Subclass this and define `plan_row`."""

    thread_safe: ClassVar[bool] = False

    def plan_row(self, row: Row) -> Iterable[Edit]:
        """Edits that do not overlap, in any order, with positions in `row.text`."""
        raise NotImplementedError

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        marks = batch.marks()
        words = select(batch, keys, marks, WORD, guards)[0]
        gaps = select(batch, keys, marks, GAP_OR_END, guards, avoid=LABELLED)[0][:, START]
        word_bounds = words[:, START].searchsorted(batch.starts).tolist()
        gap_bounds, gap_list = gaps.searchsorted(batch.starts).tolist(), gaps.tolist()
        word_list = np.column_stack((words[:, :2], marks[words[:, START]] & LABELLED)).tolist()
        edits: list[Edit] = []
        rows = zip(batch.strings(), batch.starts.tolist(), keys.tolist(), strict=False)
        for index, (text, at, key) in enumerate(rows):
            if key and text:
                own_words = [
                    Word(start - at, end - at, text[start - at : end - at], bool(labelled))
                    for start, end, labelled in word_list[
                        word_bounds[index] : word_bounds[index + 1]
                    ]
                ]
                own_gaps = [gap - at for gap in gap_list[gap_bounds[index] : gap_bounds[index + 1]]]
                planned = self._checked(
                    index, text, self.plan_row(Row(text, own_words, own_gaps, key))
                )
                edits += [edit.shifted(at) for edit in planned]
        plan = checked_plan(batch, marks, list(enumerate(edits)), guards)
        batch.eligible += len(words)
        batch.edited += len(plan.edits)
        batch.splice(plan, marks, kebab(type(self).__name__))

    def _checked(self, index: int, text: str, planned: Iterable[Edit]) -> list[Edit]:
        name, edits = type(self).__name__, list(planned or ())
        for edit in edits:
            if not (isinstance(edit, Edit) and edit.is_within(len(text))):
                raise RowError(index, f"{name} gave {edit!r:.80} for {len(text)} characters")
        edits.sort(key=lambda edit: (edit.start, edit.end))
        for first, second in pairwise(edits):
            if first.end > second.start:
                raise RowError(index, f"{name} gave overlapping edits: {first} and {second}")
        return edits
