"""Arrow, pandas and Polars tables. Their text reaches the engine as Arrow strings."""

import json
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, Self

import numpy as np

from variata.annotations.lists import is_text, take
from variata.dataset.tables import Flags, Indices, Rows, Table, merge_order, to_list


def _merge(old: Any, new: Rows, source: Indices, is_new: Flags) -> Any:
    import pyarrow as pa

    new = pa.array(new, old.type) if isinstance(new, list) else new.cast(old.type)
    both = pa.chunked_array([*getattr(old, "chunks", [old]), *getattr(new, "chunks", [new])])
    return take(both, merge_order(len(old), source, is_new))


class ArrowTable(Table):
    def __init__(self, table: Any) -> None:
        self.table = table
        self.names = table.column_names
        self._lists: dict[str, list[Any]] = {}

    def __len__(self) -> int:
        return len(self.table)

    def values(self, name: str) -> list[Any]:
        if name not in self._lists:
            self._lists[name] = to_list(self.table[name])
        return self._lists[name]

    def head(self, count: int) -> Self:
        return type(self)(self.table.slice(0, count))

    def arrow(self, name: str) -> Any:
        return self.table[name]

    def _strings(self, name: str) -> Any:
        """The column as plain Arrow strings, or None if it holds something else."""
        import pyarrow as pa

        column = self.table[name]
        if is_text(column):
            return column
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        holds_text = kind in (pa.string(), pa.large_string(), pa.string_view())
        return column.cast(pa.large_string()) if holds_text else None

    def texts(self, name: str) -> Rows:
        strings = self._strings(name)
        return super().texts(name) if strings is None else strings

    def is_nested(self, name: str) -> bool:
        return bool(self.table[name].type.num_fields)

    def class_names(self, name: str) -> list[str] | None:
        # Hugging Face keeps its features in the schema, also in the Parquet files it writes.
        metadata = json.loads((self.table.schema.metadata or {}).get(b"huggingface", "{}"))
        feature = metadata.get("info", {}).get("features", {}).get(name, {})
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        names = feature.get("names") if isinstance(feature, dict) else None
        return names if isinstance(names, list) else None

    def expand(self, source: Indices, is_new: Flags, changes: Mapping[str, Rows]) -> Self:
        import pyarrow as pa

        schema, columns = self.table.schema, []
        for index, (name, column) in enumerate(zip(self.names, self.table.columns, strict=True)):
            kind = column.type
            if name not in changes:
                # Arrow cannot take rows from string views.
                plain = self._strings(name) if kind == pa.string_view() else column
                column = plain.take(source)
            elif self._strings(name) is None:
                new = changes[name]
                new = self.filled(name, source[is_new], new) if isinstance(new, list) else new
                column = _merge(column, new, source, is_new)
            else:
                column = _merge(self._strings(name), changes[name], source, is_new)
                if pa.types.is_dictionary(kind):
                    # The new texts may be too many for a narrow index.
                    kind = pa.dictionary(pa.int32(), kind.value_type)
                    schema = schema.set(index, schema.field(index).with_type(kind))
                    column = column.dictionary_encode()
            columns.append(column if column.type == kind else column.cast(kind))
        return type(self)(pa.Table.from_arrays(columns, schema=schema))

    def with_column(self, name: str, numbers: Indices) -> Self:
        return type(self)(self.table.append_column(name, [numbers]))

    def emptied(self, name: str, rows: Flags) -> Self:
        import pyarrow as pa

        place = self.names.index(name)
        column = self.table[place].take(pa.array(np.arange(len(self)), mask=rows))
        field = self.table.field(place).with_nullable(True)
        return type(self)(self.table.set_column(place, field, column))


class PandasTable(Table):
    def __init__(self, frame: Any) -> None:
        self.frame = frame
        self.names = [str(name) for name in frame.columns]

    def __len__(self) -> int:
        return len(self.frame)

    def _column(self, name: str) -> Any:
        return self.frame.iloc[:, self.names.index(name)]

    def arrow(self, name: str) -> Any:
        column = self._column(name)
        if not str(getattr(column.dtype, "storage", "")).startswith("pyarrow"):
            return None
        import pyarrow as pa

        return pa.array(column.array)

    def _strings(self, name: str) -> Any:
        array = self.arrow(name)
        return array if is_text(array) else None

    def values(self, name: str) -> list[Any]:
        return list(self._column(name).tolist())

    def texts(self, name: str) -> Rows:
        strings = self._strings(name)
        return super().texts(name) if strings is None else strings

    def is_nested(self, name: str) -> bool:
        dtype = self._column(name).dtype
        if hasattr(dtype, "pyarrow_dtype"):
            return bool(dtype.pyarrow_dtype.num_fields)
        return str(dtype) == "object" and super().is_nested(name)

    def expand(self, source: Indices, is_new: Flags, changes: Mapping[str, Rows]) -> Self:
        import pandas as pd

        changed = sorted(self.names.index(name) for name in changes)
        kept = [place for place in range(len(self.names)) if place not in changed]
        frame = self.frame.iloc[:, kept].take(source)
        if frame.index.name is None and frame.index.dtype.kind == "i":
            # Mere row numbers start afresh; an index that means something is repeated.
            frame = frame.reset_index(drop=True)
        for place in changed:
            name = self.names[place]
            dtype, new = self._column(name).dtype, changes[name]
            old = self._strings(name) if isinstance(new, list) else self.arrow(name)
            if old is None:
                values = self.merged(name, source, is_new, new)
                dtype = "category" if isinstance(dtype, pd.CategoricalDtype) else dtype
            else:
                values = dtype.__from_arrow__(_merge(old, new, source, is_new))
            column = pd.Series(values, index=frame.index, dtype=dtype)
            frame.insert(place, self.frame.columns[place], column, allow_duplicates=True)
        return type(self)(frame)

    def with_column(self, name: str, numbers: Indices) -> Self:
        return type(self)(self.frame.assign(**{name: numbers}))

    def emptied(self, name: str, rows: Flags) -> Self:
        frame, column = self.frame.copy(deep=False), self._column(name)
        # As floats, long whole numbers would lose digits.
        column = column.convert_dtypes() if column.dtype.kind in "iub" else column
        frame.isetitem(self.names.index(name), column.mask(rows))
        return type(self)(frame)


class PolarsTable(Table):
    def __init__(self, frame: Any) -> None:
        self.frame = frame
        self.names = frame.columns
        self._lists: dict[str, list[Any]] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def values(self, name: str) -> list[Any]:
        if name not in self._lists:
            self._lists[name] = self.frame[name].to_list()
        return self._lists[name]

    def head(self, count: int) -> Self:
        return type(self)(self.frame.head(count))

    def arrow(self, name: str) -> Any:
        # Polars does not bring pyarrow with it.
        return self.frame[name].to_arrow() if find_spec("pyarrow") else None

    def texts(self, name: str) -> Rows:
        strings = self.arrow(name) if str(self.frame[name].dtype) == "String" else None
        return super().texts(name) if strings is None else strings

    def is_nested(self, name: str) -> bool:
        return bool(self.frame[name].dtype.is_nested())

    def expand(self, source: Indices, is_new: Flags, changes: Mapping[str, Rows]) -> Self:
        import polars as pl

        columns = []
        for column in self.frame.get_columns():
            name = column.name
            if name not in changes:
                columns.append(column.gather(source))
            elif (column.dtype == pl.String or column.dtype.is_nested()) and find_spec("pyarrow"):
                import pyarrow as pa

                # Arrow builds nested columns from Python's lists many times faster than Polars.
                new = changes[name]
                if isinstance(new, list):
                    new = self.filled(name, source[is_new], new)
                    new = pa.array(new, column.head(0).to_arrow().type)
                both = pl.concat([column, pl.Series(name, new).cast(column.dtype)])
                columns.append(both.gather(merge_order(len(self), source, is_new)))
            else:
                dtype = pl.Categorical if column.dtype == pl.Enum else column.dtype
                values = self.merged(name, source, is_new, changes[name])
                columns.append(pl.Series(name, values, dtype))
        return type(self)(pl.DataFrame(columns))

    def with_column(self, name: str, numbers: Indices) -> Self:
        import polars as pl

        return type(self)(self.frame.with_columns(pl.Series(name, numbers)))

    def emptied(self, name: str, rows: Flags) -> Self:
        import polars as pl

        kept = pl.when(pl.Series(~rows)).then(self.frame[name]).alias(name)
        return type(self)(self.frame.with_columns(kept))
