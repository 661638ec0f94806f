"""Hugging Face data sets: mapped once, augmented on every read, or streamed."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import islice
from typing import Any, Unpack

import numpy as np

from variata.dataset import Columns, Lists, Records, Table
from variata.dataset.copies import Settings
from variata.dataset.frames import ArrowTable
from variata.errors import VariataError
from variata.extras import require
from variata.integrations.epochs import Epochs, Passes
from variata.integrations.rows import SAMPLE_ROWS, Augmenter, ColumnOptions, columns_of
from variata.transforms.base import Transform

datasets = require("datasets", "datasets")

# `with_transform` does not say which rows it is given, so they carry their positions.
POSITION = "_variata_row"
_MAPPED_ROWS = 10_000
ColumnLists = dict[str, list[Any]]


def with_tag_names(columns: Columns, features: Any) -> Columns:
    """The columns, with the names behind integer tags taken from the features."""
    if columns.tag_names is not None and not isinstance(columns.tag_names, Mapping):
        return columns
    schema = ArrowTable(features.arrow_schema.empty_table())
    found = {name: names for name in schema.names if (names := schema.class_names(name))}
    return replace(columns, tag_names={**found, **(columns.tag_names or {})})


def _check_kind(data: Any, kind: type, otherwise: str) -> None:
    if isinstance(data, Mapping):
        raise VariataError("pass one split, such as data['train']: test rows are not augmented")
    if not isinstance(data, kind):
        raise VariataError(f"expected a datasets.{kind.__name__}; {otherwise}")


@dataclass
class _Tables:
    data: Any

    def __iter__(self) -> Iterator[Table]:
        return map(ArrowTable, self.data.with_format("arrow").iter(_MAPPED_ROWS))


def _augmenter(
    data: Any, transform: Transform, seed: int | None, options: ColumnOptions
) -> Augmenter:
    _check_kind(data, datasets.Dataset, "for a stream use augment_stream")
    sample = ArrowTable(data.with_format("arrow")[:SAMPLE_ROWS])
    columns = with_tag_names(columns_of(options), data.features)
    return Augmenter(transform, sample, columns, seed, _Tables(data))


def _fingerprint(*parts: Any) -> str:
    """A hash of values. Pickles will not do: they also record which objects are shared."""

    def plain(value: Any) -> Any:
        if isinstance(value, Transform):
            kind = type(value)
            # Hashing a class from a script or a notebook covers its code.
            is_ours = kind.__module__.startswith("variata.")
            return [kind.__name__ if is_ours else kind, value.__getstate__()]
        if isinstance(value, Mapping):
            return list(value.items())
        return datasets.fingerprint.Hasher.hash(value)

    text = json.dumps([version("variata"), *parts], default=plain)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def augment_map(
    data: Any,
    transform: Transform,
    copies: int = 1,
    seed: int | None = None,
    *,
    originals: bool = True,
    epoch: int = 0,
    batch_size: int = _MAPPED_ROWS,
    num_proc: int | None = None,
    **options: Unpack[ColumnOptions],
) -> Any:
    """The rows of `variata.augment`, made by `Dataset.map`: in parallel, on disk and cached."""
    numbers = range(Settings(copies).copies_each)
    augmenter = _augmenter(data, transform, seed, options)

    def apply(table: Any, positions: list[int]) -> Any:
        new: Any = augmenter.table(ArrowTable(table), positions, epoch, numbers, originals)
        return new.table

    # Left to itself, `map` hashes the function with whatever it has cached on first use.
    settings = [augmenter.transform, augmenter.seed, copies, originals, epoch]
    mapped = data.with_format("arrow").map(
        apply,
        with_indices=True,
        batched=True,
        batch_size=batch_size,
        num_proc=num_proc,
        features=data.features,
        new_fingerprint=_fingerprint(data._fingerprint, settings, sorted(options.items())),
        desc="Augmenting",
    )
    shown = data.format
    return mapped.with_format(
        shown["type"], shown["columns"], shown["output_all_columns"], **shown["format_kwargs"]
    )


@dataclass
class _OnRead:
    augmenter: Augmenter
    epochs: Epochs
    names: list[str]
    then: Callable[[ColumnLists], Any] | None

    def __call__(self, batch: ColumnLists) -> Any:
        if missing := [name for name in (*self.names, POSITION) if name not in batch]:
            raise VariataError(
                f"the column {missing[0]!r} is gone: select and rename columns before "
                "augment_on_read, and give a Trainer remove_unused_columns=False"
            )
        ids = np.array(batch[POSITION], np.int64)
        table = Lists({name: values for name, values in batch.items() if name != POSITION})
        result = {name: [None] * len(ids) for name in table.names}
        for epoch, places in self.epochs.read(ids):
            new = self.augmenter.table(table.take(places), ids[places], epoch, [self.epochs.copy])
            for name, column in result.items():
                for place, value in zip(places, new.values(name), strict=True):
                    column[place] = value
        return self.then(result) if self.then else result


def augment_on_read(
    data: Any,
    transform: Transform,
    *,
    seed: int | None = None,
    epoch: int | None = None,
    then: Callable[[ColumnLists], Any] | None = None,
    **options: Unpack[ColumnOptions],
) -> Any:
    """`data.with_transform`, giving a row fresh noise on each read, or always that of `epoch`.

    A data set has room for one transform, so pass your own, such as tokenising, as `then`.
    """
    augmenter = _augmenter(data, transform, seed, options)
    if data.format["type"] == "custom":
        raise VariataError("this would replace the data set's transform; pass that as then=")
    epochs = Epochs(len(data), epoch)
    numbered = data.with_format(None).add_column(POSITION, np.arange(len(data)))
    return numbered.with_transform(_OnRead(augmenter, epochs, data.column_names, then))


@dataclass
class _OnPass:
    augmenter: Augmenter
    passes: Passes
    epoch: int | None = None

    def __call__(self, batch: ColumnLists, positions: list[int]) -> ColumnLists:
        # `map` is not told the epoch, but each worker numbers its rows afresh in every pass.
        if self.epoch is None or positions[0] == 0:
            self.epoch = self.passes.start()
        new = self.augmenter.table(Lists(batch), None, self.epoch, [self.passes.copy])
        return {name: new.values(name) for name in new.names}


def augment_stream(
    data: Any,
    transform: Transform,
    *,
    seed: int | None = None,
    epoch: int | None = None,
    id_column: str | None = None,
    **options: Unpack[ColumnOptions],
) -> Any:
    """An `IterableDataset` with fresh noise in every pass, or always that of `epoch`.

    A row's noise follows its value in `id_column`, or else its text.
    """
    _check_kind(data, datasets.IterableDataset, "use augment_map or augment_on_read")
    data, columns = data.with_format(None), columns_of(options)
    if data.features:
        columns = with_tag_names(columns, data.features)
    sample = Records(list(islice(data, SAMPLE_ROWS)))
    apply = _OnPass(Augmenter(transform, sample, columns, seed, id_column=id_column), Passes(epoch))
    return data.map(apply, with_indices=True, batched=True, features=data.features)
