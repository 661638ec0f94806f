"""Parquet. Its columns stay in Arrow from reading to writing."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from variata.dataset import Piece, Table
from variata.dataset.frames import ArrowTable
from variata.errors import VariataError
from variata.extras import require
from variata.formats.base import Chunk, Reader, Writer
from variata.formats.values import with_floats

pa = require("pyarrow", "parquet")
pq = require("pyarrow.parquet", "parquet")

_CHUNK_BYTES = 1 << 22
_CHUNK_ROWS = 1 << 15


class ParquetReader(Reader):
    unit = "row"

    def chunks(self) -> Iterator[Chunk]:
        if self.file.is_gzip:
            raise VariataError("Parquet cannot be read through gzip; unpack it first")
        try:
            with pq.ParquetFile(self.file.path, buffer_size=1 << 20, pre_buffer=False) as file:
                total, done = file.metadata.num_rows, 0
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                size = sum(group.total_byte_size for group in groups)
                rows = min(max(_CHUNK_BYTES * total // max(size, 1), 1), _CHUNK_ROWS)
                for batch in file.iter_batches(rows, use_threads=False):
                    numbers = range(done + 1, done + len(batch) + 1)
                    done += len(batch)
                    self.file.share_read = done / total
                    yield ArrowTable(pa.Table.from_batches([batch])), numbers
        except (pa.ArrowException, OSError) as error:
            raise VariataError(f"this is not a whole Parquet file ({error})") from None


@contextmanager
def _one_type(what: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OverflowError, UnicodeError) as error:
        raise VariataError(f"Parquet has no type for {what} ({error}); write JSONL") from None


def _array(table: Table, name: str, kind: Any = None) -> Any:
    values = table.values(name)
    with _one_type(f"all the values of {name!r}"):
        return pa.array(values if set(map(type, values)) == {str} else with_floats(values), kind)


class ParquetWriter(Writer):
    """Compresses one piece on a second thread while the next is being made."""

    def prepare(self) -> None:
        self.file: Any = None
        self.thread = ThreadPoolExecutor(1)
        self.pending: Future[None] | None = None

    def _schema(self, first: Table) -> Any:
        """Types that suit every row of a source that has no schema of its own."""
        schema = pa.schema([])
        for table in self.source.tables():
            found = pa.schema([(name, _array(table, name).type) for name in table.names])
            with _one_type("a column whose kind of value changes"):
                schema = pa.unify_schemas([schema, found], promote_options="permissive")
        added = [(name, pa.int64()) for name in first.names if name not in schema.names]
        return pa.schema([*schema, *added])

    def write(self, piece: Piece) -> None:
        table = piece.table
        if self.file is None:
            schema = table.table.schema if isinstance(table, ArrowTable) else self._schema(table)
            with _one_type("one of the columns"):
                self.file = pq.ParquetWriter(self.stream, schema)
        if not isinstance(table, ArrowTable):
            arrays = [_array(table, field.name, field.type) for field in self.file.schema]
            table = ArrowTable(pa.Table.from_arrays(arrays, schema=self.file.schema))
        if self.pending:
            self.pending.result()
        if len(table):
            self.pending = self.thread.submit(self.file.write_table, table.table)

    def finish(self) -> None:
        if self.pending:
            self.pending.result()
        self.file.close()

    def release(self) -> None:
        self.thread.shutdown()
        if self.file is not None and self.file.is_open:
            # The first error is on its way to the user already.
            with suppress(OSError, pa.ArrowException):
                self.file.close()
            self.file.is_open = False
