"""Rows in columns: what copying needs from a container, and the plain Python containers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from variata.annotations.example import Example
from variata.errors import RowError, VariataError
from variata.transforms.containers import is_missing as is_missing

Indices: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
# A list, a pyarrow array, or ColumnarRows.
Rows: TypeAlias = Any

NESTED = (list, tuple, np.ndarray, dict)


def to_list(values: Any) -> list[Any]:
    """A list of Python values from a sequence, a NumPy array or an Arrow array."""
    if isinstance(values, list):
        return values
    if hasattr(values, "to_pylist"):
        try:
            return list(values.to_pylist())
        except UnicodeDecodeError:
            raise VariataError("a column of strings holds bytes that are not UTF-8") from None
    return list(values.tolist() if isinstance(values, np.ndarray) else values)


def pick(rows: Rows, indices: Indices) -> Rows:
    if isinstance(rows, list):
        return [rows[index] for index in indices.tolist()]
    return rows.take(indices)


def merge_order(count: int, source: Indices, is_new: Flags) -> Indices:
    """Each output row's place in a column of `count` old values followed by the new ones."""
    return np.where(is_new, count - 1 + np.cumsum(is_new), source)


class Table(ABC):
    """Some rows of a data set. No method changes the table or the container behind it."""

    names: list[str]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def values(self, name: str) -> list[Any]: ...

    @abstractmethod
    def expand(self, source: Indices, is_new: Flags, changes: Mapping[str, Rows]) -> Self:
        """The rows at `source`. Those marked new take their turn of the values in `changes`.

        A change of None keeps the source row's value.
        """

    @abstractmethod
    def with_column(self, name: str, numbers: Indices) -> Self: ...

    @abstractmethod
    def emptied(self, name: str, rows: Flags) -> Self:
        """With a missing value in this column of these rows."""

    def take(self, source: Indices) -> Self:
        return self.expand(source, np.zeros(len(source), bool), {})

    def head(self, count: int) -> Self:
        return self.take(np.arange(min(count, len(self))))

    def arrow(self, name: str) -> Any:
        """The column as an Arrow array, or None if the container does not hold it as one."""
        return None

    def texts(self, name: str) -> Rows:
        """A column as a transform takes it, with None for what is missing."""
        values = self.values(name)
        if set(map(type, values)) <= {str, Example, type(None)}:
            return values
        for index, value in enumerate(values):
            if not (isinstance(value, str | Example) or is_missing(value)):
                raise RowError(index, f"{name!r} holds {value!r:.60}, which is not text")
        return [value if isinstance(value, str | Example) else None for value in values]

    def is_nested(self, name: str) -> bool:
        """Whether the column holds lists or objects."""
        return any(issubclass(kind, NESTED) for kind in set(map(type, self.values(name))))

    def class_names(self, name: str) -> list[str] | None:
        """The names behind a column of integer classes, where the container records them."""
        return None

    def records(self) -> list[dict[str, Any]]:
        rows = zip(*map(self.values, self.names), strict=True)
        return [dict(zip(self.names, row, strict=True)) for row in rows]

    def filled(self, name: str, source: Indices, new: Rows) -> list[Any]:
        """A column of new rows, with the source row's value in place of each None."""
        values = to_list(new)
        if type(None) not in set(map(type, values)):
            return values
        pairs = zip(values, pick(self.values(name), source), strict=True)
        return [kept if value is None else value for value, kept in pairs]

    def merged(self, name: str, source: Indices, is_new: Flags, new: Rows) -> list[Any]:
        """One column of `expand` as a list."""
        both = self.values(name) + self.filled(name, source[is_new], new)
        return to_list(pick(both, merge_order(len(self), source, is_new)))


class Lists(Table):
    """A list of values for each column."""

    def __init__(self, columns: Mapping[str, Sequence[Any]]) -> None:
        self.columns = {name: to_list(values) for name, values in columns.items()}
        self.names = list(columns)
        lengths = {name: len(values) for name, values in self.columns.items()}
        if len(set(lengths.values())) > 1:
            raise VariataError(f"the columns differ in length: {lengths}")

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def values(self, name: str) -> list[Any]:
        return self.columns[name] if name in self.columns else [None] * len(self)

    def expand(self, source: Indices, is_new: Flags, changes: Mapping[str, Rows]) -> Self:
        return type(self)(
            {
                name: self.merged(name, source, is_new, changes[name])
                if name in changes
                else pick(values, source)
                for name, values in self.columns.items()
            }
        )

    def with_column(self, name: str, numbers: Indices) -> Self:
        return type(self)({**self.columns, name: numbers.tolist()})

    def emptied(self, name: str, rows: Flags) -> Self:
        cells = [None if gone else cell for cell, gone in zip(self.values(name), rows, strict=True)]
        return type(self)({**self.columns, name: cells})


class Records(Table):
    """A dictionary for each row. Rows may differ in their keys."""

    def __init__(self, rows: list[dict[str, Any]], names: list[str] | None = None) -> None:
        self.rows = rows
        self.names = list(dict.fromkeys(chain.from_iterable(rows))) if names is None else names

    def __len__(self) -> int:
        return len(self.rows)

    def values(self, name: str) -> list[Any]:
        return [row.get(name) for row in self.rows]

    def expand(self, source: Indices, is_new: Flags, changes: Mapping[str, Rows]) -> Self:
        new = [{**self.rows[index]} for index in source[is_new].tolist()]
        for name, values in changes.items():
            for row, value in zip(new, values, strict=True):
                if value is not None:
                    row[name] = value
        rows = pick(self.rows + new, merge_order(len(self), source, is_new))
        return type(self)(rows, self.names)

    def with_column(self, name: str, numbers: Indices) -> Self:
        rows = [{**row, name: n} for row, n in zip(self.rows, numbers.tolist(), strict=True)]
        return type(self)(rows, [*self.names, name])

    def emptied(self, name: str, rows: Flags) -> Self:
        pairs = zip(self.rows, rows, strict=True)
        kept = [row | {name: None} if gone and name in row else row for row, gone in pairs]
        return type(self)(kept, self.names)

    def records(self) -> list[dict[str, Any]]:
        return self.rows
