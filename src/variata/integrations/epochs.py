"""Epoch numbers that advance by themselves and reach a DataLoader's workers."""

import os
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, Self

import numpy as np

from variata.dataset.tables import Indices
from variata.engine.keys import as_int64

_MOST_WORKERS = 1024
# Cells that follow the counts.
_IS_SET, _EPOCH, _READS_SINCE_SET = -3, -2, -1


def _rank() -> int:
    """This process's number in distributed training."""
    if find_spec("torch"):
        from torch import distributed

        if distributed.is_available() and distributed.is_initialized():
            return distributed.get_rank()
    return int(os.environ.get("RANK") or os.environ.get("LOCAL_RANK") or 0)


class Epochs:
    """A row's epoch is the number of times it has been read, until `set` names the epoch.

    Workers get a copy of a data set, so its counts must be in shared memory: otherwise new
    workers would start from 0 in every epoch, and persistent ones would miss `set`.
    """

    def __init__(self, rows: int, fixed: int | None = None) -> None:
        self.rows = rows
        self.is_fixed = fixed is not None
        self.rank = _rank()
        self._cells: Any = np.zeros(rows + 3, np.int64)
        self._share()
        if fixed is not None:
            self.set(fixed)

    def _share(self) -> None:
        if find_spec("torch"):
            import torch

            self._cells = torch.as_tensor(self._cells)
            self._cells.share_memory_()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._share()

    def __deepcopy__(self, memo: Any) -> Self:
        # Hugging Face copies a data set's functions, which must go on counting together.
        return self

    @property
    def _values(self) -> Indices:
        return np.asarray(self._cells)

    def set(self, epoch: int) -> None:
        self._values[_IS_SET:] = 1, as_int64(epoch, "epoch"), 0

    @property
    def copy(self) -> int:
        """The copy number. Ranks count apart, so each needs noise of its own while counting."""
        return 0 if self._values[_IS_SET] else self.rank

    def read(self, rows: Indices) -> Iterator[tuple[int, Indices]]:
        """Count a read of the rows, and group their places in `rows` by epoch."""
        values = self._values
        epochs = np.full(len(rows), values[_EPOCH])
        if values[_IS_SET]:
            values[_READS_SINCE_SET] += len(rows)
            if values[_READS_SINCE_SET] > 3 * self.rows and not self.is_fixed:
                message = "the noise is repeating: call set_epoch before every epoch, or never"
                warnings.warn(message, stacklevel=1)
        else:
            # One at a time, as a sampler may put a row into a batch twice.
            for place, row in enumerate(rows.tolist()):
                epochs[place] = values[row]
                values[row] += 1
        return ((epoch, np.flatnonzero(epochs == epoch)) for epoch in set(epochs.tolist()))


class Passes(Epochs):
    """For a stream, whose rows have no positions: each worker counts its passes."""

    def __init__(self, fixed: int | None = None) -> None:
        super().__init__(_MOST_WORKERS, fixed)

    def start(self) -> int:
        """The epoch of a pass that begins now."""
        worker = None
        if find_spec("torch"):
            from torch.utils.data import get_worker_info

            worker = get_worker_info()
        return next(self.read(np.array([worker.id % _MOST_WORKERS if worker else 0])))[0]
