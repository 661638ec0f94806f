"""A data set as a stream of batches that can be read more than once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy as shallow_copy
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.dataset.columns import Columns
from variata.dataset.shapes import Shape, shape_of
from variata.dataset.tables import Flags, Indices, Rows, Table, is_missing, pick, to_list
from variata.errors import RowError
from variata.transforms.base import Transform
from variata.transforms.outcome import Outcome

# Added to the row's id for each further text of a row, so that equal texts get different noise.
FIELD_STRIDE = 1 << 44


class _PlacedRowError(RowError):
    """Its index counts the rows of the whole data set."""


@contextmanager
def _placed(position_of: Callable[[int], int]) -> Iterator[None]:
    try:
        yield
    except _PlacedRowError:
        raise
    except RowError as error:
        raise _PlacedRowError(position_of(error.index), error.problem) from None


def text_of(row: str | Example | None) -> str | None:
    return row.text if isinstance(row, Example) else row


@dataclass
class Draft:
    """New rows as the transform returned them, with its counts of words."""

    fields: list[Rows]
    changed: Flags
    eligible: int = 0
    edited: int = 0


class RowBatch:
    """A table and the texts in it. `first` is the position of its first row in the data set."""

    def __init__(self, table: Table, shape: Shape, first: int = 0) -> None:
        self.table = table
        self.shape = shape
        self.first = first
        with _placed(first.__add__):
            self.fields = shape.read(table)

    def __len__(self) -> int:
        return len(self.table)

    def rows(self) -> list[tuple[Any, ...]]:
        """The texts of each row."""
        return list(zip(*map(to_list, self.fields), strict=True))

    def labels(self) -> list[Any]:
        if self.shape.label is None:
            return [getattr(row, "label", None) for row in to_list(self.fields[0])]
        return [None if is_missing(v) else v for v in self.table.values(self.shape.label)]

    def label_names(self) -> dict[str, str]:
        """The words for labels that are numbers, where the container records them."""
        recorded = self.shape.label and self.table.class_names(self.shape.label)
        return {str(number): name for number, name in enumerate(recorded or ())}

    def outcomes(
        self, transform: Transform, source: Indices, ids: Indices, copy: Indices, **options: Any
    ) -> Iterator[Outcome]:
        """Each field's `Outcome` for the rows at `source`. The options are those of `run`."""
        is_whole = np.array_equal(source, np.arange(len(self)))
        for number, field in enumerate(self.fields):
            with _placed(lambda index: self.first + int(source[index])):
                rows = field if is_whole else pick(field, source)
                outcome = transform.run(rows, ids=ids + number * FIELD_STRIDE, copy=copy, **options)
            yield outcome

    def draft(
        self, transform: Transform, source: Indices, ids: Indices, copy: Indices, **options: Any
    ) -> Draft:
        draft = Draft([], np.zeros(len(source), bool))
        for outcome in self.outcomes(transform, source, ids, copy, **options):
            draft.fields.append(outcome.rows)
            draft.changed |= outcome.changed
            draft.eligible += outcome.eligible
            draft.edited += outcome.edited
        return draft

    def apply(
        self, transform: Transform, ids: Iterable[int] | None = None, copy: int = 0, **options: Any
    ) -> Table:
        """The table with each row transformed once. `ids` default to the rows' positions."""
        source = np.arange(len(self))
        keys = source + self.first if ids is None else np.fromiter(ids, np.int64)
        copies = np.full(len(self), copy)
        draft = self.draft(transform, source, keys, copies, **options)
        changes = self.shape.write(self.table, source, copies, draft.fields)
        return self.table.expand(source, np.ones(len(self), bool), changes)


class Corpus:
    """`tables` starts a fresh pass over the data each time it is called."""

    def __init__(
        self,
        tables: Callable[[], Iterable[Table]],
        columns: Columns,
        shape: Shape | None = None,
    ) -> None:
        self.tables = tables
        self.columns = columns
        self.shape = shape

    def __iter__(self) -> Iterator[RowBatch]:
        first = 0
        for table in self.tables():
            if len(table):
                self.shape = self.shape or shape_of(table, self.columns)
                yield RowBatch(table, self.shape, first)
                first += len(table)

    def _positions(self) -> Iterator[int]:
        for batch in self:
            for field in map(to_list, batch.fields):
                yield from (n for n, text in enumerate(field, batch.first) if text is not None)

    def texts(self) -> Iterator[str | Example]:
        """Every text that is not missing."""
        for batch in self:
            for field in map(to_list, batch.fields):
                yield from [text for text in field if text is not None]

    def fit(self, transform: Transform) -> Transform:
        """The transform, fitted on these rows if it still needs that."""
        if not transform.wants_fit:
            return transform
        with _placed(lambda index: next(islice(self._positions(), index, None))):
            return transform.fit(self.texts())

    def examples(self) -> Iterator[Example]:
        """One Example for each row, with its label. Several texts are joined by line breaks."""
        for batch in self:
            for row, label in zip(batch.rows(), batch.labels(), strict=True):
                texts = [text for text in row if text is not None]
                if len(texts) == 1 and isinstance(texts[0], Example):
                    example = shallow_copy(texts[0])
                    example.label = label
                    yield example
                else:
                    yield Example("\n".join(text_of(text) or "" for text in texts), label=label)
