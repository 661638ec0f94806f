"""Finds the mentions and tokens of a batch that have a class."""

from typing import Any, NamedTuple

import numpy as np

from variata.engine.amounts import END, START
from variata.engine.batch import Batch
from variata.engine.guards import PLACEHOLDERS
from variata.engine.jit import Array, kernel
from variata.engine.marks import EDGE, FROZEN, LABELLED, SAME_TOKEN, any_marked, marks_in
from variata.engine.sites import LETTERS
from variata.engine.tokens import TAG
from variata.transforms.blocked import guarded_marks, select

_CLASSES = (str, int)


class Classed(NamedTuple):
    """Ranges in order, none overlapping, and the class of each."""

    starts: Array
    ends: Array
    labels: Array  # Of Python objects.

    def where(self, keep: Array) -> "Classed":
        return Classed(self.starts[keep], self.ends[keep], self.labels[keep])


@kernel
def _clear_spans(spans: Array, order: Array, classes: Array, marks: Array, whole: bool) -> Array:
    """Of the spans in `order`, one for each range that has one class and no other span's edge."""
    kept = first = 0
    while first < len(order):
        span, stop = order[first], first
        start, end, is_clear = spans[span, START], spans[span, END], classes[span] >= 0
        while stop < len(order) and spans[order[stop], START] == start:
            if spans[order[stop], END] != end:
                break
            is_clear &= classes[order[stop]] == classes[span]
            stop += 1
        is_clear = is_clear and not marks_in(marks, start + 1, end) & EDGE
        if is_clear and whole:
            cuts_token = (marks[start] | marks[end]) & SAME_TOKEN
            is_clear = not (cuts_token or marks_in(marks, start, end) & FROZEN)
        order[kept] = span
        kept, first = kept + is_clear, stop
    return order[:kept]


def _innermost(batch: Batch, marks: Array, whole: bool = False) -> Classed:
    numbers: dict[Any, int] = {}
    classes = [
        numbers.setdefault(label, len(numbers)) if isinstance(label, _CLASSES) else -1
        for label in batch.labels
    ]
    starts, ends, _ = batch.spans[: len(classes)].T
    codes, order = np.array(classes, np.int64), np.lexsort((ends, starts))
    kept = _clear_spans(batch.spans, order, codes, marks, whole)
    return Classed(starts[kept], ends[kept], np.fromiter(numbers, object)[codes[kept]])


def mentions(batch: Batch, guards: int) -> Classed:
    """Mentions that can be swapped whole. Of the guards, only that of placeholders holds."""
    holders = np.bincount(batch.rows_at(batch.spans[:, START]), minlength=len(batch))
    return _innermost(batch, guarded_marks(batch, guards & PLACEHOLDERS, holders), whole=True)


def classed_tokens(batch: Batch, guards: int) -> Classed:
    """Tokens by the type of their mention, else by their plain tag. Words stand in for tokens."""
    marks = guarded_marks(batch, guards & PLACEHOLDERS)
    untokenised = np.ones(len(batch), np.int64)
    starts = ends = np.empty(0, np.int64)
    if batch.tokens is not None:
        untokenised[np.diff(batch.tokens.firsts) > 0] = 0
        starts, ends = batch.tokens.ranges()
    words = select(batch, untokenised, marks, LETTERS, 0)[0]
    starts = np.sort(np.concatenate((starts, words[:, START])))
    ends = np.sort(np.concatenate((ends, words[:, END])))
    free = ~any_marked(marks, starts, ends, FROZEN) & ~any_marked(marks, starts + 1, ends, EDGE)
    starts, ends = starts[free], ends[free]

    spans = _innermost(batch, marks)
    places = spans.starts.searchsorted(starts, "right") - 1
    places[ends > np.append(spans.ends, 0)[places]] = -1
    labels = np.append(spans.labels, np.array(None))[places]
    if batch.tokens is not None and batch.tokens.carriers(TAG.__eq__).any():
        plain = (marks[starts] & LABELLED == 0) & (batch.tokens.owners[starts] >= 0)
        plain &= ~any_marked(guarded_marks(batch, guards), starts, ends, FROZEN)
        values = batch.tokens.values(starts[plain], batch.rows_at(starts[plain]))
        labels[plain] = [token.get(TAG) for token in values]
    return Classed(starts, ends, labels).where(np.not_equal(labels, np.array(None)))
