"""Ray Data: fitting and augmenting on many machines."""

import pickle
from collections import Counter
from collections.abc import Iterable
from typing import Any, Unpack

from variata.dataset import Columns, Corpus, Settings, Shape, Table, shape_of
from variata.dataset.frames import ArrowTable
from variata.errors import VariataError
from variata.extras import require
from variata.integrations.rows import SAMPLE_ROWS, Augmenter, ColumnOptions, columns_of
from variata.transforms.base import Counts, Transform, checked

ray_data = require("ray.data", "ray")

_BATCH_ROWS = 2**16
# Counts are added up in groups on the cluster, so that the driver gets few of them.
_MERGED_COUNTS = 64


def _sample(data: Any) -> Table:
    if not isinstance(data, ray_data.Dataset):
        raise VariataError(f"expected a ray.data.Dataset, not {type(data).__name__}")
    batches = data.limit(SAMPLE_ROWS).iter_batches(batch_size=SAMPLE_ROWS, batch_format="pyarrow")
    for table in list(batches):
        return ArrowTable(table)
    raise VariataError("the data set has no rows")


def _as_row(counts: Counts) -> Any:
    import pyarrow as pa

    return pa.table({"counts": pa.array([pickle.dumps(counts)], pa.large_binary())})


def _total(tables: Iterable[Any]) -> Counts:
    total: Counts = Counter()
    for table in tables:
        for counts in table["counts"].to_pylist():
            total.update(pickle.loads(counts))
    return total


def _fit(data: Any, transform: Transform, columns: Columns, shape: Shape) -> Transform:
    def count(table: Any) -> Any:
        corpus = Corpus(lambda: [ArrowTable(table)], columns, shape)
        return _as_row(transform.counts(corpus.texts()))

    def merge(table: Any) -> Any:
        return _as_row(_total([table]))

    parts = data.map_batches(count, batch_size=None, batch_format="pyarrow")
    # Without a step between them Ray would fuse the two, and count 64 rows to a task.
    groups = parts.materialize().map_batches(
        merge, batch_size=_MERGED_COUNTS, batch_format="pyarrow"
    )
    return transform.with_counts(_total(groups.iter_batches(batch_size=1, batch_format="pyarrow")))


def fit(data: Any, transform: Transform, **options: Unpack[ColumnOptions]) -> Transform:
    """`transform.fit` over a data set: each block is counted where it is, and the counts added."""
    columns = columns_of(options)
    return _fit(data, checked(transform), columns, shape_of(_sample(data), columns))


def augment(
    data: Any,
    transform: Transform,
    copies: int = 1,
    seed: int | None = None,
    *,
    originals: bool = True,
    epoch: int = 0,
    id_column: str | None = None,
    **options: Unpack[ColumnOptions],
) -> Any:
    """A lazy data set with `copies` new rows after each row. Fits first if that is needed.

    Ray's rows have no fixed order, so a row's noise follows its value in `id_column`, or else its
    text. Nothing depends on blocks, machines or retries.
    """
    numbers = range(Settings(copies).copies_each)
    sample, columns = _sample(data), columns_of(options)
    if checked(transform).wants_fit:
        transform = _fit(data, transform, columns, shape_of(sample, columns))
    augmenter = Augmenter(transform, sample, columns, seed, id_column=id_column)

    def augment_block(table: Any) -> Any:
        step = max(_BATCH_ROWS // (copies + 1), 1)
        for start in range(0, len(table), step):
            part = ArrowTable(table.slice(start, step))
            new: Any = augmenter.table(part, None, epoch, numbers, originals)
            yield new.table

    return data.map_batches(augment_block, batch_size=None, batch_format="pyarrow")
