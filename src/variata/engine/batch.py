"""A batch: rows of text with their spans and tokens, edited in place by each step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from variata.engine import buffers
from variata.engine.chars import char_table
from variata.engine.drops import widen_drops
from variata.engine.edits import DROP_WORD, FLAGS, Plan
from variata.engine.jit import Array
from variata.engine.marks import SPARE_MARKS, START, paint_spans, paint_tokens
from variata.engine.remap import remap_spans
from variata.engine.splice import splice
from variata.engine.tokens import Tokens

NO_SPANS = np.empty((0, 3), np.int64)


class Logged(NamedTuple):
    """One step's edits, with the text before and after."""

    step: str
    before: Array
    starts: Array
    edits: Array
    after: Array


@dataclass(slots=True)
class Batch:
    text: Array
    starts: Array
    # Labelled spans come first, one for each of `labels`; protected ranges follow.
    spans: Array = field(default_factory=lambda: NO_SPANS)
    labels: Sequence[Any] = ()
    tokens: Tokens | None = None
    log: list[Logged] | None = None
    tally: bool = False  # Whether `eligible` is wanted; counting it takes a fifth longer.
    eligible: int = 0
    edited: int = 0

    @classmethod
    def of(cls, strings: Sequence[str], lengths: Array | None = None) -> Self:
        return cls(*buffers.pack(strings, lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def strings(self) -> list[str]:
        return buffers.unpack(self.text, self.starts[:-1], self.starts[1:] - 1)

    def slices(self, starts: Array, ends: Array) -> list[str]:
        return buffers.unpack(self.text, starts.astype(np.int64), ends.astype(np.int64))

    def rows_at(self, positions: Array) -> Array:
        return self.starts.searchsorted(positions, "right") - 1

    @property
    def annotated(self) -> bool:
        return self.tokens is not None or len(self.spans) > 0

    def labelled_rows(self) -> Array:
        """For each row, whether it has labelled spans or given tokens."""
        labelled = np.zeros(len(self), np.bool_)
        labelled[self.rows_at(self.spans[: len(self.labels), START])] = True
        return labelled if self.tokens is None else labelled | (np.diff(self.tokens.firsts) > 0)

    def marks(self) -> Array:
        """Fresh marks for spans and tokens; the site selector adds guarded text."""
        marks = np.zeros(len(self.text) + SPARE_MARKS, np.uint8)
        if len(self.spans):
            paint_spans(marks, self.spans[self.spans[:, START].argsort()])
        if self.tokens is not None:
            paint_tokens(marks, self.tokens.owners, self.tokens.anchored)
        return marks

    def splice(self, plan: Plan, marks: Array, step: str) -> None:
        """Apply the plan and bring every annotation along."""
        if not len(plan.edits):
            return
        if np.count_nonzero(plan.edits[:, FLAGS] & DROP_WORD):
            widen_drops(char_table(), self.text, marks, plan.edits)
        text, starts = splice(char_table(), self.text, self.starts, plan.edits, plan.pool)
        if len(self.spans):
            self.spans = remap_spans(self.spans, plan.edits)
        if self.tokens is not None:
            self.tokens.follow(plan, text, starts)
        if self.log is not None:
            self.log.append(Logged(step, self.text, self.starts, plan.edits, text))
        self.text, self.starts = text, starts
