"""The containers that users hold, as tables and back."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from variata.dataset.columns import Columns
from variata.dataset.corpus import Corpus
from variata.dataset.frames import ArrowTable, PandasTable, PolarsTable
from variata.dataset.tables import Lists, Records, Table, to_list
from variata.errors import RowError, VariataError

# Arrow's plain strings end at 2 GB an array, so long tables are worked on in slices.
_ARROW_ROWS = 1 << 17


@dataclass
class Container:
    """`restore` turns tables made from `tables` into the user's kind of container."""

    tables: list[Table]
    restore: Callable[[list[Any]], Any]
    # A bare sequence of texts has no columns to choose from or add to.
    is_bare: bool = False

    def corpus(self, columns: Columns) -> Corpus:
        return Corpus(lambda: self.tables, Columns() if self.is_bare else columns)

    @property
    def is_sliced(self) -> bool:
        return isinstance(self.tables[0], ArrowTable)


def container_of(data: Any) -> Container:
    """Recognise a container by its package, which is then already imported."""
    packages = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    for package, opener in _OPENERS.items():
        if package in packages:
            return opener(data)
    if isinstance(data, Mapping):
        if any(isinstance(v, str) or not isinstance(v, Iterable) for v in data.values()):
            raise VariataError("a dictionary must hold a list of values for each column")
        return Container([Lists(data)], lambda tables: tables[0].columns)
    if isinstance(data, str | bytes | PathLike) or not isinstance(data, Iterable):
        raise VariataError(
            f"expected a data set, such as a list or a data frame, not {type(data).__name__}; "
            "call the transform itself for one text, or augment_file for a file"
        )
    return _sequence(data)


def _sequence(data: Iterable[Any]) -> Container:
    rows = to_list(data)

    def same_kind(values: list[Any]) -> Any:
        if isinstance(data, np.ndarray):
            # A fixed width would cut longer texts short.
            return np.array(values, str if data.dtype.kind == "U" else data.dtype)
        return tuple(values) if isinstance(data, tuple) else values

    if rows and isinstance(rows[0], Mapping):
        _check_rows(rows, lambda row: isinstance(row, Mapping), "a dictionary")
        return Container([Records(rows)], lambda tables: same_kind(list(map(dict, tables[0].rows))))
    if rows and isinstance(rows[0], tuple | list):
        first, width = rows[0], len(rows[0])
        _check_rows(rows, lambda r: isinstance(r, tuple | list) and len(r) == width, "as wide")
        names = getattr(first, "_fields", list(map(str, range(width))))

        def tuples(tables: list[Lists]) -> Any:
            is_named = hasattr(first, "_make") and len(tables[0].names) == width
            make = first._make if is_named else list if isinstance(first, list) else tuple  # type: ignore[union-attr]
            return same_kind(list(map(make, zip(*tables[0].columns.values(), strict=True))))

        return Container([Lists(dict(zip(names, zip(*rows, strict=True), strict=True)))], tuples)
    return Container([Lists({"text": rows})], lambda t: same_kind(t[0].values("text")), True)


def _check_rows(rows: Sequence[Any], fits: Callable[[Any], bool], kind: str) -> None:
    for index, row in enumerate(rows):
        if not fits(row):
            raise RowError(index, f"it is not {kind}, as the first row is")


def _pandas(data: Any) -> Container:
    if data.ndim == 2:
        return Container([PandasTable(data)], lambda tables: tables[0].frame)
    table = PandasTable(data.to_frame(name="text"))
    return Container([table], lambda tables: tables[0].frame["text"].rename(data.name), True)


def _polars(data: Any) -> Container:
    if hasattr(data, "collect"):
        return Container([PolarsTable(data.collect())], lambda tables: tables[0].frame.lazy())
    if hasattr(data, "columns"):
        return Container([PolarsTable(data)], lambda tables: tables[0].frame)
    table = PolarsTable(data.to_frame("text"))
    return Container([table], lambda tables: tables[0].frame["text"].alias(data.name), True)


def _arrow(data: Any) -> Container:
    import pyarrow as pa

    is_bare = isinstance(data, pa.Array | pa.ChunkedArray)
    whole = pa.table({"text": data} if is_bare else data)
    starts = range(0, max(len(whole), 1), _ARROW_ROWS)

    def restore(tables: list[ArrowTable]) -> Any:
        table = pa.concat_tables([part.table for part in tables])
        if is_bare:
            return table["text"].combine_chunks() if isinstance(data, pa.Array) else table["text"]
        if isinstance(data, pa.RecordBatch):
            return pa.record_batch([c.combine_chunks() for c in table.columns], table.schema)
        return table

    return Container([ArrowTable(whole.slice(at, _ARROW_ROWS)) for at in starts], restore, is_bare)


def _hugging_face(data: Any) -> Container:
    import datasets

    if isinstance(data, Mapping):
        raise VariataError("pass one split, such as data['train']: test rows are not augmented")
    if isinstance(data, datasets.IterableDataset):
        raise VariataError("a stream cannot be copied whole; see variata.integrations")
    if not isinstance(data, datasets.Dataset):
        return _sequence(data)
    table = data.with_format("arrow")[:]
    arrow = _arrow(table.replace_schema_metadata(data.features.arrow_schema.metadata))

    def restore(tables: list[Table]) -> Any:
        table = arrow.restore(tables)
        info = data.info.copy()
        added = [name for name in table.column_names if name not in info.features]
        info.features.update(datasets.Features.from_arrow_schema(table.select(added).schema))
        # Left to itself, Dataset would hash every row to make a fingerprint.
        result = datasets.Dataset(table, info, data.split, fingerprint=secrets.token_hex(8))
        shown = data.format
        is_partial = set(shown["columns"]) != set(data.column_names)
        result.set_format(
            shown["type"],
            [*shown["columns"], *added] if is_partial else None,
            shown["output_all_columns"],
            **shown["format_kwargs"],
        )
        return result

    return Container(arrow.tables, restore)


_OPENERS = {"datasets": _hugging_face, "pandas": _pandas, "polars": _polars, "pyarrow": _arrow}
