"""PyTorch data sets whose rows get fresh noise in every epoch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from variata.dataset import Columns, Table, container_of
from variata.errors import VariataError
from variata.extras import require
from variata.integrations.epochs import Epochs, Passes
from variata.integrations.rows import SAMPLE_ROWS, Augmenter, ColumnOptions, columns_of
from variata.transforms.base import Transform

if TYPE_CHECKING:
    import torch
    from torch.utils import data as torch_data
else:
    torch, torch_data = require("torch", "torch"), require("torch.utils.data", "torch")

_STREAMED_ROWS = 256


def _fetch(data: Any, positions: Sequence[int]) -> list[Any]:
    if fetch_all := getattr(data, "__getitems__", None):
        return list(fetch_all(list(positions)))
    return [data[position] for position in positions]


def _indexable(data: Any) -> Any:
    """Something that gives a row for a position, which a table or a pandas Series does not."""
    if isinstance(data, torch_data.IterableDataset | Iterator):
        raise VariataError("these rows have no positions; use AugmentedStream")
    package = type(data).__module__.partition(".")[0]
    is_table = isinstance(data, Mapping) or package in ("pandas", "polars", "pyarrow")
    if not is_table and hasattr(data, "__getitem__") and not isinstance(data, str):
        return data
    container = container_of(data)
    parts = (t.values("text") if container.is_bare else t.records() for t in container.tables)
    return [row for part in parts for row in part]


def _check_tensors(rows: list[Any]) -> None:
    """Tags or spans in a tensor would not be recognised, and stay behind when their words move."""
    rows = [row for row in rows if isinstance(row, Mapping | tuple | list)]
    for row in rows[:_STREAMED_ROWS]:
        cells = dict(enumerate(row)) if isinstance(row, tuple | list) else row
        for name, cell in cells.items():
            if not torch.is_tensor(cell) or not cell.ndim:
                continue
            is_span = cell.ndim == 2 and cell.shape[1] in (2, 3) and not cell.is_floating_point()
            if is_span or all(_has_word_count(other, name) for other in rows):
                raise VariataError(
                    f"{name!r} is a tensor, which cannot follow edited words; give it as a list"
                )


def _has_word_count(row: Any, name: Any) -> bool:
    cells = row.values() if isinstance(row, Mapping) else row
    lists = (cell for cell in cells if isinstance(cell, list | np.ndarray))
    return any(
        len(cell) == len(row[name]) and all(isinstance(v, str) for v in cell) for cell in lists
    )


def _sample(data: Any, rows: list[Any], options: ColumnOptions) -> tuple[Table, Columns]:
    container, columns = container_of(rows), columns_of(options)
    _check_tensors(rows)
    features = getattr(data, "features", None)
    if rows and hasattr(features, "arrow_schema"):
        from variata.integrations.datasets import with_tag_names

        columns = with_tag_names(columns, features)
    return container.tables[0], container.corpus(columns).columns


class AugmentedDataset(torch_data.Dataset[Any]):
    """`data` with fresh noise each time a row is read, the same for any number of workers.

    `data` is a map-style data set of texts, Examples, dictionaries or tuples, or a table. The
    transform is fitted on it if that is still needed. The options name columns as in
    `variata.augment`.
    """

    def __init__(
        self,
        data: Any,
        transform: Transform,
        *,
        seed: int | None = None,
        **options: Unpack[ColumnOptions],
    ) -> None:
        self.data = _indexable(data)
        positions = range(len(self.data))
        sample = _fetch(self.data, positions[:SAMPLE_ROWS]) if positions else []
        tables = _Tables(self.data)
        self.augmenter = Augmenter(transform, *_sample(data, sample, options), seed, tables)
        self._epochs = Epochs(len(positions))

    def set_epoch(self, epoch: int) -> None:
        """Stop counting reads and use this epoch's noise, as when resuming from a checkpoint."""
        self._epochs.set(epoch)

    def __len__(self) -> int:
        return self._epochs.rows

    def __getitem__(self, index: int) -> Any:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[Any]:
        every = range(len(self))
        positions = [every[index] for index in indices]
        rows, ids = _fetch(self.data, positions), np.array(positions, np.int64)
        for epoch, places in self._epochs.read(ids):
            old = [rows[place] for place in places]
            new = self.augmenter.rows(old, ids[places], epoch, self._epochs.copy)
            for place, row in zip(places, new, strict=True):
                rows[place] = row
        return rows


class _Tables:
    """A map-style data set, a part at a time."""

    def __init__(self, data: Any) -> None:
        self.data = data

    def __iter__(self) -> Iterator[Table]:
        positions = range(len(self.data))
        for start in positions[::SAMPLE_ROWS]:
            yield from container_of(_fetch(self.data, positions[start:][:SAMPLE_ROWS])).tables


class AugmentedStream(torch_data.IterableDataset[Any]):
    """An iterable data set with fresh noise in every pass. `data` shares its rows among workers.

    A row's noise follows its value in `id_column`, or else its text.
    """

    def __init__(
        self,
        data: Iterable[Any],
        transform: Transform,
        *,
        seed: int | None = None,
        id_column: str | None = None,
        **options: Unpack[ColumnOptions],
    ) -> None:
        if isinstance(data, Iterator):
            raise VariataError("an iterator lasts one epoch; pass an object that can be read again")
        self.data = data
        table, columns = _sample(data, list(islice(data, SAMPLE_ROWS)), options)
        self.augmenter = Augmenter(transform, table, columns, seed, id_column=id_column)
        self._passes = Passes()

    def set_epoch(self, epoch: int) -> None:
        """Stop counting passes and use this epoch's noise. `data` is told too, if it listens."""
        self._passes.set(epoch)
        if hasattr(self.data, "set_epoch"):
            self.data.set_epoch(epoch)

    def __iter__(self) -> Iterator[Any]:
        # Not a generator, so that a worker counts the pass even if it is never asked for a row.
        epoch, stream = self._passes.start(), iter(self.data)
        parts = iter(lambda: list(islice(stream, _STREAMED_ROWS)), [])
        copy = self._passes.copy
        return (row for part in parts for row in self.augmenter.rows(part, None, epoch, copy))
