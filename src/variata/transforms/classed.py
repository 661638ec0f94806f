"""Finds the mentions and tokens of a batch that have a class."""

from typing import Any, NamedTuple

import numpy as np

from variata.engine.amounts import END, START
from variata.engine.batch import Batch
from variata.engine.guards import PLACEHOLDERS
from variata.engine.jit import Array
from variata.engine.marks import EDGE, FROZEN, LABELLED, SAME_TOKEN, any_marked
from variata.engine.sites import LETTERS
from variata.engine.tokens import TAG
from variata.transforms.blocked import guarded_marks, select


class Classed(NamedTuple):
    """Ranges in order, none overlapping, and the class of each."""

    starts: Array
    ends: Array
    labels: list[Any]

    def where(self, keep: Array) -> "Classed":
        labels = [self.labels[place] for place in np.flatnonzero(keep).tolist()]
        return Classed(self.starts[keep], self.ends[keep], labels)


def _innermost(batch: Batch, marks: Array) -> Classed:
    """Labelled spans with no other span's edge inside and one class for their range."""
    classes: dict[tuple[int, int], Any] = {}
    for (start, end, _), label in zip(batch.spans.tolist(), batch.labels, strict=False):
        usable = isinstance(label, str | int) and classes.get((start, end), label) == label
        classes[start, end] = label if usable else None
    ranges = sorted(bounds for bounds, label in classes.items() if label is not None)
    starts, ends = np.array(ranges, np.int64).reshape(-1, 2).T
    spans = Classed(starts, ends, [classes[bounds] for bounds in ranges])
    return spans.where(~any_marked(marks, starts + 1, ends, EDGE))


def mentions(batch: Batch, guards: int) -> Classed:
    """Mentions that can be swapped whole. Of the guards, only that of placeholders holds."""
    marks = guarded_marks(batch, guards & PLACEHOLDERS)
    found = _innermost(batch, marks)
    cuts_token = (marks[found.starts] | marks[found.ends]) & SAME_TOKEN != 0
    return found.where(~cuts_token & ~any_marked(marks, found.starts, found.ends, FROZEN))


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
    labels = np.array([*spans.labels, None], object)[places]
    if batch.tokens is not None and batch.tokens.carriers(TAG.__eq__).any():
        plain = (marks[starts] & LABELLED == 0) & (batch.tokens.owners[starts] >= 0)
        plain &= ~any_marked(guarded_marks(batch, guards), starts, ends, FROZEN)
        values = batch.tokens.values(starts[plain], batch.rows_at(starts[plain]))
        labels[plain] = [token.get(TAG) for token in values]
    return Classed(starts, ends, labels.tolist()).where(np.not_equal(labels, np.array(None)))
