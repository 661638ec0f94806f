"""What a run did: the rows, their counts and the edit log."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.edits import END, SHIFT, START
from variata.engine.jit import Array
from variata.errors import VariataError


class Change(NamedTuple):
    """One edit. `start` and `end` are positions in the text that its step received."""

    step: str
    start: int
    end: int
    old: str
    new: str


def changes_of(batch: Batch) -> list[list[Change]]:
    """Each row's edits, last first within a step, so that they can be replayed in order."""
    log: list[list[Change]] = [[] for _ in range(len(batch))]
    for step, before, starts, edits, after in batch.log or ():
        old, new = decode(before), decode(after)
        rows = starts.searchsorted(edits[:, START], "right") - 1
        shifts = np.concatenate(([0], edits[:, SHIFT]))
        table = (rows, starts[rows], edits[:, START], edits[:, END], shifts[:-1], shifts[1:])
        for row, begin, start, end, earlier, shift in np.column_stack(table)[::-1].tolist():
            added = new[start + earlier : end + shift]
            log[row].append(Change(step, start - begin, end - begin, old[start:end], added))
    return log


@dataclass
class Outcome:
    """`edited / eligible` is the realised rate, summed over the steps that ran."""

    sources: Any
    rows: Any
    eligible: int
    edited: int
    log: list[list[Change]] | None

    @cached_property
    def changed(self) -> Array:
        """For each row, whether its text differs from its source's."""
        if isinstance(self.rows, list):
            pairs = zip(map(_text, self.sources), map(_text, self.rows), strict=True)
            return np.array([old != new for old, new in pairs], np.bool_)
        import pyarrow.compute as pc

        old, new = (getattr(rows, "texts", rows) for rows in (self.sources, self.rows))
        return np.asarray(pc.not_equal(old, new).fill_null(False))

    def pieces(self, row: int) -> list[tuple[str, str]]:
        """The row as (text, "kept" | "removed" | "added") pieces, over all steps."""
        if self.log is None:
            raise VariataError("pieces need the edit log: pass log=True")
        sources = getattr(self.sources, "texts", self.sources)
        source = sources[row] if isinstance(sources, list) else sources[row].as_py()
        return _pieces(_text(source), self.log[row])


def _text(row: Any) -> str:
    text = getattr(row, "text", row)
    return text if isinstance(text, str) else ""


def _pieces(source: str, changes: Sequence[Change]) -> list[tuple[str, str]]:
    cells = list(enumerate(source))  # Each character, with its place in the source or -1.
    for change in changes:
        cells[change.start : change.end] = [(-1, char) for char in change.new]
    pieces: list[tuple[str, str]] = []
    run_start = expected = 0
    added = ""
    for place, char in [*cells, (len(source), "")]:
        if place < 0:
            added += char
            continue
        if added or place > expected or not char:
            removed = source[expected:place]
            pieces += [(source[run_start:expected], "kept"), (removed, "removed"), (added, "added")]
            run_start, added = place, ""
        expected = place + 1
    return [piece for piece in pieces if piece[0]]
