"""Takes users' rows through a batch function in chunks of bounded size."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.collector import rare_collections
from variata.engine.batch import Batch
from variata.engine.jit import Array
from variata.engine.keys import as_int64, resolve_seed, row_keys
from variata.errors import RowError, VariataError
from variata.transforms.containers import check_is_rows, is_columnar, rows_of
from variata.transforms.outcome import Change, Outcome, changes_of

_CHUNKS_PER_THREAD = 16  # With fewer, starting a thread does not pay.
_MOST_THREADS = 8
_STREAMED_ROWS = 2**14


def batches(rows: Any) -> Iterator[Batch]:
    """Stream rows, or Arrow columns of them, as batches."""
    check_is_rows(rows := [rows] if isinstance(rows, str | Example) else rows)
    stream = iter(() if is_columnar(rows) else rows)
    group = rows if is_columnar(rows) else list(islice(stream, _STREAMED_ROWS))
    offset = 0
    while len(group):
        start = 0
        try:
            source = rows_of(group)
            for start, stop in source.bounds():
                yield source.chunk(start, stop)[0]
        except RowError as error:
            raise RowError(offset + start + error.index, error.problem) from None
        offset, group = offset + len(group), list(islice(stream, _STREAMED_ROWS))


def _per_row(values: Any, count: int, name: str) -> Array:
    if type(values) is int or not isinstance(values, Iterable):
        if name == "ids" and count != 1:
            raise VariataError("ids must hold one whole number for each row")
        return np.array([as_int64(values, name)]).repeat(count)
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
    if threads is not None and as_int64(threads, "threads") < 1:
        raise VariataError(f"threads must be at least 1, not {threads}")
    source = rows_of(rows)
    count = len(source.lengths)
    ids = np.arange(count) if ids is None else _per_row(ids, count, "ids")
    keys = row_keys(
        resolve_seed(seed), as_int64(epoch, "epoch"), ids, _per_row(copy, count, "copy")
    )

    def work(bounds: tuple[int, int]) -> tuple[Any, int, int, list[list[Change]]]:
        start, stop = bounds
        try:
            batch, finish = source.chunk(start, stop)
            batch.log, batch.tally = [] if log else None, tally
            apply(batch, keys[start:stop])
        except RowError as error:
            raise RowError(start + error.index, error.problem) from None
        return finish(), batch.eligible, batch.edited, changes_of(batch) if log else []

    chunks = source.bounds()
    if threads is None:
        worthwhile = len(chunks) // _CHUNKS_PER_THREAD * source.gains_from_threads
        threads = min(worthwhile, _MOST_THREADS, os.cpu_count() or 1) if worthwhile > 1 else 1
    if len(chunks) == 1:
        done = [work(chunks[0])]
    elif threads > 1:
        with ThreadPoolExecutor(threads) as pool:  # No pool outlives a call, so forking is safe.
            done = list(pool.map(work, chunks))
    else:
        with rare_collections():
            done = list(map(work, chunks))
    parts, eligible, edited, logs = zip(*done, strict=True) if done else ((), (), (), ())
    changes = [row for part in logs for row in part] if log else None
    return Outcome(source.given, source.join(parts), sum(eligible), sum(edited), changes)
