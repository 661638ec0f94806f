"""What every shape of row does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from variata.dataset.tables import NESTED, Indices, Rows, Table, is_missing, to_list
from variata.errors import RowError, VariataError

T = TypeVar("T")
# Rows that are looked at to tell what a column holds.
SAMPLE_ROWS = 200


class Shape(ABC):
    """How the columns of a table become rows for a transform, and back.

    A *field* holds one text of each row, or None: a table of sentence pairs has two fields.
    """

    label: str | None = None

    @abstractmethod
    def read(self, table: Table) -> list[Rows]:
        """The table's fields."""

    @abstractmethod
    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        """The changed columns of new rows, given their source rows, copy numbers and fields."""


def each_row(read: Callable[..., T], *columns: Iterable[Any]) -> list[T]:
    """Map `read` over rows, and name the row that it refuses."""
    rows: list[T] = []
    try:
        for values in zip(*columns, strict=True):
            rows.append(read(*values))
    except VariataError as error:
        raise RowError(len(rows), str(error)) from None
    return rows


def items(value: Any, name: str) -> list[Any]:
    """A cell that should hold a list. A missing one is empty."""
    if type(value) is list:
        return value
    if isinstance(value, NESTED) and not isinstance(value, dict):
        return to_list(value)
    if is_missing(value):
        return []
    raise VariataError(f"{name!r} holds {value!r:.60}, which is not a list")


def _list_cell(cell: Any) -> Any:
    return cell if isinstance(cell, NESTED) and not isinstance(cell, dict) else ()


def first_item(table: Table, name: str, listed: Callable[[Any], Any] = _list_cell) -> Any:
    """The first item of the first list in a column that has one."""
    if not table.is_nested(name):
        return None
    # The first rows usually tell, which spares turning a column of vectors into Python lists.
    for part in (table.head(8), table):
        if found := [values[0] for values in map(listed, part.values(name)) if len(values)]:
            return found[0]
    return None


def as_fields(rows: Sequence[Sequence[Any]]) -> list[Rows]:
    """Fields from rows that differ in their number of texts."""
    width = max(map(len, rows), default=0)
    return [[row[k] if k < len(row) else None for row in rows] for k in range(max(width, 1))]


class CopyIds:
    """Identifiers for copies that no row has, even in a file that was augmented before."""

    def __init__(self) -> None:
        self.marker = "-aug"

    def avoid(self, identifiers: Iterable[Any]) -> None:
        taken = "\n".join(map(str, identifiers))
        while self.marker in taken:
            self.marker += "x"

    def __call__(self, identifier: Any, copy: int) -> str | None:
        return None if is_missing(identifier) else f"{identifier}{self.marker}{copy + 1}"
