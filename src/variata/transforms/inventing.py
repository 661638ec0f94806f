"""Keeps a model from bringing a mention into a row where it would have no label."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from variata.engine.amounts import END, START
from variata.engine.batch import Batch
from variata.engine.chars import LOWER, UPPER, char_table
from variata.engine.jit import Array
from variata.engine.marks import LABELLED
from variata.engine.sites import LETTERS
from variata.transforms.base import Counts, Transform
from variata.transforms.blocked import select
from variata.transforms.options import fitted

_MENTIONS, _LOWER_CASE, _INSIDE, _OUTSIDE = "mentions", "lower case", "inside", "outside"
_RARE = 0.1  # A smaller share of mentions in lower case, or of a word's uses in them, is noise.


def _mention_starts(batch: Batch) -> tuple[Array, Array]:
    """Where spans with a class start, and which do so in lower case. An answer has no class."""
    classed = np.array([label is not None for label in batch.labels], np.bool_)
    starts = batch.spans[: len(classed), START][classed]
    return starts, char_table()[batch.text[starts]] & LOWER != 0


class Inventing(Transform, abstract=True):
    """A step whose model chooses the new words.

    A new name shows by its capital. Where ordinary words are mentions, as "cheap" is of a price,
    only the training rows can tell which words are none; `fit` learns those.
    """

    outside_words: Sequence[str] | None = fitted()

    @property
    def needs_fit(self) -> bool:
        return False

    @property
    def wants_fit(self) -> bool:
        return self.outside_words is None

    def count(self, batch: Batch, guards: int) -> Counts:
        starts, lower_case = _mention_starts(batch)
        counts: Counts = Counter({(_MENTIONS, ""): len(starts)})
        counts[_LOWER_CASE, ""] = int(lower_case.sum())
        marks = batch.marks()
        sites = select(batch, batch.labelled_rows().astype(np.int64), marks, LETTERS, 0)[0]
        places = np.where(marks[sites[:, START]] & LABELLED, _INSIDE, _OUTSIDE).tolist()
        words = map(str.lower, batch.slices(sites[:, START], sites[:, END]))
        counts.update(zip(places, words, strict=True))
        return counts

    def with_counts(self, counts: Counts) -> Self:
        if counts[_LOWER_CASE, ""] <= _RARE * counts[_MENTIONS, ""]:
            return self.replace(outside_words=())
        seen = (word for place, word in counts if place == _OUTSIDE)
        safe = (word for word in seen if counts[_INSIDE, word] < _RARE * counts[_OUTSIDE, word])
        return self.replace(outside_words=sorted(safe))

    @cached_property
    def _outside(self) -> frozenset[str]:
        return frozenset(self.outside_words or ())

    def is_outside(self, word: str) -> bool:
        """Whether a new word, in lower case, is no mention as far as the training rows tell."""
        return not self._outside or word in self._outside

    def closed_rows(self, batch: Batch) -> Array:
        """The rows that may have words exchanged but gain none, as nothing would show a mention."""
        if self._outside:
            return np.zeros(len(batch), np.bool_)
        starts, lower_case = _mention_starts(batch)
        tagged = np.zeros(len(batch), np.bool_)
        if batch.tokens is not None:
            tagged |= np.diff(batch.tokens.firsts) > 0
        tagged[batch.rows_at(starts)] = True
        kinds = np.bitwise_or.reduceat(char_table()[batch.text], batch.starts[:-1] - 1)
        closed: Array = tagged & (kinds & UPPER == 0)
        closed[batch.rows_at(starts[lower_case])] = True
        return closed
