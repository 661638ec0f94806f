"""Takes users' rows through a batch function in chunks of bounded size."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from variata.annotations.example import Example
from variata.annotations.packing import pack
from variata.annotations.unpacking import unpack
from variata.engine import arrow
from variata.engine.batch import Batch
from variata.engine.buffers import lengths_of
from variata.engine.cpython import NOT_A_STRING
from variata.engine.jit import Array
from variata.engine.keys import as_int64, resolve_seed, row_keys
from variata.errors import RowError, VariataError
from variata.limits import MAX_ROW_CHARACTERS
from variata.transforms.outcome import Change, Outcome, changes_of

CHUNK_CHARACTERS = 2**17  # Small enough for the processor's cache.
_CHUNKS_PER_THREAD = 16  # With fewer, starting a thread does not pay.
_MOST_THREADS = 8
_STREAMED_ROWS = 2**14


class _Chunk(NamedTuple):
    batch: Batch
    finish: Callable[[], Any]  # Gives the edited rows in the caller's form.


def is_arrow(rows: Any) -> bool:
    return type(rows).__module__.startswith("pyarrow")


def is_missing(value: Any) -> bool:
    nan = isinstance(value, float | np.floating) and value != value
    return bool(value is None or nan or type(value).__name__ in ("NAType", "NaTType"))


def _check_is_rows(rows: Any) -> None:
    table = hasattr(rows, "columns") or hasattr(rows, "column_names")
    if table or isinstance(rows, Mapping | bytes) or not isinstance(rows, Iterable):
        raise VariataError(
            f"expected a string, an Example or a list of them, not {type(rows).__name__}; "
            "variata.augment takes whole tables"
        )


def _as_example(index: int, row: Any) -> Example:
    if isinstance(row, Example):
        return row
    if isinstance(row, str) or is_missing(row):
        return Example(row if isinstance(row, str) else "")
    raise RowError(index, f"expected text or an Example, not {type(row).__name__} {row!r:.40}")


class _Rows:
    """Rows of any accepted kind, from which chunks can be cut."""

    def __init__(self, rows: Any) -> None:
        self.examples: list[Example] | None = None
        self.arrow = is_arrow(rows)
        if self.arrow:
            self.given, self.column = rows, _large_strings(rows)
            self.lengths = np.diff(arrow.offsets_of(self.column)) if len(rows) else np.empty(0)
        else:
            listed = rows.tolist() if hasattr(rows, "tolist") else rows
            self.given = self.texts = listed if isinstance(listed, list) else list(listed)
            self.lengths = lengths_of(self.texts)
            others = np.flatnonzero(self.lengths == NOT_A_STRING).tolist()
            self.plain = not others
            if any(isinstance(self.given[index], Example) for index in others):
                self.examples = [_as_example(*item) for item in enumerate(self.given)]
                self.texts = [example.text for example in self.examples]
                self.lengths = lengths_of(self.texts)
            elif others:
                self.texts, self.lengths[others] = self.given.copy(), 0
                for index in others:
                    self.texts[index] = _as_example(index, self.given[index]).text

    def bounds(self) -> list[tuple[int, int]]:
        total = int(self.lengths.sum()) + len(self.lengths)
        if total <= CHUNK_CHARACTERS:
            return [(0, len(self.lengths))] if total else []
        if self.lengths.max() > MAX_ROW_CHARACTERS:
            problem = f"longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
            raise RowError(int(self.lengths.argmax()), problem)
        marks = np.arange(CHUNK_CHARACTERS, total, CHUNK_CHARACTERS)
        cuts = (self.lengths + 1).cumsum().searchsorted(marks).tolist()
        return list(pairwise(sorted({0, *cuts, len(self.lengths)})))

    def chunk(self, start: int, stop: int) -> _Chunk:
        if self.arrow:
            column = self.column[start:stop]
            batch = arrow.from_arrow(column)
            return _Chunk(batch, lambda: arrow.to_arrow(batch, column).cast(self.given.type))
        if self.examples is None:
            batch = Batch.of(self.texts[start:stop], self.lengths[start:stop])
            return _Chunk(batch, batch.strings)
        examples = self.examples[start:stop]
        batch, layouts = pack(examples)
        return _Chunk(batch, lambda: unpack(batch, examples, layouts))

    def join(self, parts: Sequence[Any]) -> Any:
        if self.arrow:
            import pyarrow as pa

            chunked = pa.chunked_array(parts, self.given.type)
            return chunked if isinstance(self.given, pa.ChunkedArray) else chunked.combine_chunks()
        rows = parts[0] if parts else []
        for part in parts[1:]:
            rows += part
        if not self.plain:
            for index, source in enumerate(self.given):
                if not isinstance(source, Example):
                    text = getattr(rows[index], "text", rows[index])
                    rows[index] = text if isinstance(source, str) else source
        return rows


def _large_strings(column: Any) -> Any:
    import pyarrow as pa

    if str(getattr(column, "type", "")) not in ("string", "large_string", "string_view"):
        kind = getattr(column, "type", type(column).__name__)
        raise VariataError(f"expected an Arrow array of strings, not {kind}")
    column = column.cast(pa.large_string())
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def batches(rows: Any) -> Iterator[Batch]:
    """Stream rows, or Arrow columns of them, as batches."""
    _check_is_rows(rows := [rows] if isinstance(rows, str | Example) else rows)
    stream = iter(() if is_arrow(rows) else rows)
    group = rows if is_arrow(rows) else list(islice(stream, _STREAMED_ROWS))
    offset = 0
    while len(group):
        try:
            source = _Rows(group)
            yield from (source.chunk(*bounds).batch for bounds in source.bounds())
        except RowError as error:
            raise RowError(offset + error.index, error.problem) from None
        offset, group = offset + len(group), list(islice(stream, _STREAMED_ROWS))


def _per_row(values: Any, count: int, name: str) -> Array:
    if not isinstance(values, Iterable):
        if name == "ids" and count != 1:
            raise VariataError("ids must hold one whole number for each row")
        return np.full(count, as_int64(values, name))
    if isinstance(values, range):
        array = np.arange(values.start, values.stop, values.step)
    else:
        array = np.asarray(values)
    if array.dtype.kind not in "iu":
        array = np.array([as_int64(value, name) for value in values], np.int64)
    if array.shape != (count,):
        raise VariataError(f"{count} rows, but {array.size} values in {name}")
    return array.astype(np.int64)


def run(
    apply: Callable[[Batch, Array], None],
    rows: Any,
    *,
    seed: int | None,
    ids: Any,
    epoch: int,
    copy: Any,
    threads: int | None,
    log: bool,
    tally: bool,
) -> Outcome:
    _check_is_rows(rows)
    if threads is not None and as_int64(threads, "threads") < 1:
        raise VariataError(f"threads must be at least 1, not {threads}")
    source = _Rows(rows)
    count = len(source.lengths)
    ids = np.arange(count) if ids is None else _per_row(ids, count, "ids")
    keys = row_keys(
        resolve_seed(seed), as_int64(epoch, "epoch"), ids, _per_row(copy, count, "copy")
    )

    def work(bounds: tuple[int, int]) -> tuple[Any, int, int, list[list[Change]]]:
        batch, finish = source.chunk(*bounds)
        batch.log, batch.tally = [] if log else None, tally
        try:
            apply(batch, keys[slice(*bounds)])
        except RowError as error:
            raise RowError(bounds[0] + error.index, error.problem) from None
        return finish(), batch.eligible, batch.edited, changes_of(batch) if log else []

    chunks = source.bounds()
    if threads is None:
        # Examples are packed in Python, where threads would only take turns.
        worthwhile = len(chunks) // _CHUNKS_PER_THREAD if source.examples is None else 1
        threads = min(worthwhile, _MOST_THREADS, os.cpu_count() or 1) if worthwhile > 1 else 1
    if threads > 1 and len(chunks) > 1:
        with ThreadPoolExecutor(threads) as pool:  # No pool outlives a call, so forking is safe.
            done = list(pool.map(work, chunks))
    else:
        done = list(map(work, chunks))
    parts, eligible, edited, logs = zip(*done, strict=True) if done else ((), (), (), ())
    changes = [row for part in logs for row in part] if log else None
    return Outcome(source.given, source.join(parts), sum(eligible), sum(edited), changes)
