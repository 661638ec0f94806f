"""Labelled rows that stay in Arrow arrays, so that no Python object is made for a row or token."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from variata.annotations.columns import Column
from variata.annotations.example import Example
from variata.annotations.lists import as_lists, firsts_of, take, whole
from variata.annotations.tagging import TEXTS, VALUES
from variata.annotations.token_tables import TokenTable
from variata.engine.arrow import character_counts, from_arrow, to_arrow
from variata.engine.batch import Batch
from variata.engine.jit import Array
from variata.engine.marks import END, LABELLED, START
from variata.engine.tokens import TAG


class ColumnarRows(ABC):
    """`table` has no missing text. Its first column is the text, as `large_string`."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    @property
    def texts(self) -> Any:
        return self.table.column(0)

    def take(self, rows: Array) -> Self:
        import pyarrow as pa

        columns = [take(column, rows) for column in self.table.columns]
        return type(self)(pa.table(columns, self.table.column_names))

    def joined(self, parts: Sequence[Any]) -> Self:
        """The rows of tables that `pack` has given."""
        import pyarrow as pa

        return type(self)(pa.concat_tables(parts)) if parts else self

    def pack(self, start: int, stop: int) -> tuple[Batch, Callable[[], Any]]:
        """A batch of these rows, and a function that gives its table after the edits."""
        import pyarrow as pa

        texts, *others = map(whole, self.table[start:stop].columns)
        batch = from_arrow(texts)
        finish = self._annotate(batch, *others)
        names = self.table.column_names
        return batch, lambda: pa.table([to_arrow(batch), *finish()], names)

    @abstractmethod
    def _annotate(self, batch: Batch, *columns: Any) -> Callable[[], list[Any]]:
        """Give the batch its labels. The result reads the columns back from it."""

    @abstractmethod
    def to_pylist(self) -> list[Example | None]: ...


class SpanRows(ColumnarRows):
    """The second column has lists of (start, end, label) structures, all within their text."""

    def _annotate(self, batch: Batch, *columns: Any) -> Callable[[], list[Any]]:
        import pyarrow as pa

        firsts, (starts, ends, labels) = firsts_of(columns[0]), columns[0].flatten().flatten()
        counts = np.diff(firsts)
        batch.spans = np.full((len(labels), 3), LABELLED, np.int64)
        batch.spans[:, START], batch.spans[:, END] = starts.to_numpy(), ends.to_numpy()
        batch.spans[:, :2] += batch.starts[:-1, None].repeat(counts, 0)
        batch.labels = labels.to_pylist()

        def finish() -> list[Any]:
            moved = batch.spans[:, :2].T - batch.starts[:-1].repeat(counts)
            spans = pa.StructArray.from_arrays([*moved, labels], ["start", "end", "label"])
            return [as_lists(firsts, spans)]

        return finish

    def to_pylist(self) -> list[Example | None]:
        rows = zip(*(column.to_pylist() for column in self.table.columns), strict=True)
        return [Example(text, [[*span.values()] for span in spans]) for text, spans in rows]


class TokenRows(ColumnarRows):
    """The second column has the tokens, none empty, and the text joins them by single spaces.

    Each further column has a dictionary-encoded value for each token; that of the tags is TAG.
    """

    def _annotate(self, batch: Batch, *columns: Any) -> Callable[[], list[Any]]:
        tokens, *others = columns
        lengths = character_counts(tokens.flatten())
        coded = list(map(_column, self.table.column_names[2:], others))
        table = TokenTable(batch, firsts_of(tokens), lengths, coded)

        def finish() -> list[Any]:
            new = table.read()
            values = [
                _dictionary(table.codes(column, new), column.values, old.type.value_type.value_type)
                for column, old in zip(coded, others, strict=True)
            ]
            words = to_arrow(batch, (new.begins, new.ends))
            return [as_lists(new.firsts, items) for items in (words, *values)]

        return finish

    def to_pylist(self) -> list[Example | None]:
        names = self.table.column_names[2:]
        rows: list[Example | None] = []
        for text, tokens, *cells in zip(*(c.to_pylist() for c in self.table.columns), strict=True):
            columns = dict(zip(names, cells, strict=True))
            tags = columns.pop(TAG, None)
            rows.append(Example(text, (), tokens, tags, None, columns) if tokens else None)
        return rows


def _column(name: str, lists: Any) -> Column:
    items = lists.flatten()
    values = items.dictionary.to_pylist()
    role = TEXTS if values and isinstance(values[0], str) else VALUES
    places = items.indices.to_numpy().astype(np.int32)
    return Column(name, values, places, np.full(len(lists), role, np.int8), values)


def _dictionary(codes: Array, values: list[Any], kind: Any) -> Any:
    """A value of another type than the column's, such as a filler, becomes null."""
    import pyarrow as pa

    wanted = int if pa.types.is_integer(kind) else str
    kept = pa.array([value if type(value) is wanted else None for value in values], kind)
    return pa.DictionaryArray.from_arrays(codes, kept, safe=False)
