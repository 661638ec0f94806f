"""What the integrations share: one transform, seed and shape for all batches of a data set."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypedDict

import numpy as np

from variata.dataset import Columns, Corpus, RowBatch, Table, container_of, shape_of
from variata.dataset.columns import named
from variata.dataset.corpus import text_of
from variata.dataset.tables import Indices, to_list
from variata.errors import RowError, VariataError
from variata.settings import seed_or_drawn
from variata.transforms.base import Transform, checked

# The first rows of a data set, from which its shape is recognised.
SAMPLE_ROWS = 1000


class ColumnOptions(TypedDict, total=False):
    """As for `variata.augment`."""

    text_column: str | int | Sequence[str] | None
    label_column: str | int | None
    tags_column: str | None
    tag_names: Sequence[str] | Mapping[str, Sequence[str]] | None
    token_columns: Sequence[str] | None
    roles: Sequence[str]


def columns_of(options: ColumnOptions) -> Columns:
    if unknown := sorted(options.keys() - ColumnOptions.__annotations__.keys()):
        known = ", ".join(ColumnOptions.__annotations__)
        raise VariataError(f"there is no option {unknown[0]!r}; the column options are {known}")
    return Columns(
        options.get("text_column"),
        options.get("label_column"),
        options.get("tags_column"),
        options.get("tag_names"),
        options.get("token_columns"),
        options.get("roles", Columns.roles),
    )


def text_ids(texts: Iterable[str | None]) -> Indices:
    """Ids for rows that have no position, the same on every machine."""
    encoded = ((text or "").encode(errors="surrogatepass") for text in texts)
    return np.fromiter(map(zlib.crc32, encoded), np.int64)


class Augmenter:
    """Augments any part of a data set, given the ids of its rows.

    The shape is recognised once, from `sample`, because a batch of a few rows could be misread.
    A transform that needs fitting is fitted on `tables`; a stream has none.
    """

    def __init__(
        self,
        transform: Transform,
        sample: Table,
        columns: Columns,
        seed: int | None,
        tables: Iterable[Table] | None = None,
        id_column: str | None = None,
    ) -> None:
        if not len(sample):
            raise VariataError("the data set has no rows")
        self.shape = shape_of(sample, columns)
        self.seed = seed_or_drawn(seed)
        self.id_column = None if id_column is None else named(sample.names, id_column)
        self.transform = checked(transform)
        if tables is not None:
            self.transform = Corpus(lambda: tables, columns, self.shape).fit(transform)
        elif transform.needs_fit:
            raise VariataError(
                f"{transform!r} must be fitted before it meets a stream: aug = aug.fit(texts)"
            )

    def _own_ids(self, batch: RowBatch) -> Indices:
        """Ids from the id column, or else from each row's first text."""
        if self.id_column is None:
            return text_ids(map(text_of, to_list(batch.fields[0])))
        values = batch.table.values(self.id_column)
        if None in values:
            raise VariataError(f"a row has no value in the id column {self.id_column!r}")
        if all(issubclass(kind, Integral) for kind in set(map(type, values))):
            return np.array(values).astype(np.int64)
        return text_ids(map(str, values))

    def table(
        self,
        table: Table,
        ids: Sequence[int] | Indices | None = None,
        epoch: int = 0,
        copies: Sequence[int] = (0,),
        originals: bool = False,
    ) -> Table:
        """Each row's `copies`, given by their numbers, after the row itself if `originals`."""
        numbers = np.tile(np.array([-1] * originals + list(copies), np.int64), len(table))
        source = np.arange(len(table)).repeat(originals + len(copies))
        is_new = numbers >= 0
        rows, numbers = source[is_new], numbers[is_new]
        try:
            batch = RowBatch(table, self.shape)
            keys = self._own_ids(batch) if ids is None else np.asarray(ids, np.int64)
            # The framework runs its own workers, which further threads would only crowd.
            options = {"seed": self.seed, "epoch": epoch, "threads": 1}
            draft = batch.draft(self.transform, rows, keys[rows], numbers, **options)
        except RowError as error:
            if ids is not None:
                raise RowError(int(ids[error.index]), error.problem) from None
            row = table.take(np.array([error.index])).records()[0]
            raise VariataError(f"{error.problem}, in the row {row!r:.200}") from None
        return table.expand(source, is_new, self.shape.write(table, rows, numbers, draft.fields))

    def rows(self, rows: list[Any], ids: Indices | None, epoch: int, copy: int) -> list[Any]:
        """One new row for each of a list of texts, Examples, dictionaries or tuples."""
        container = container_of(rows)
        return list(container.restore([self.table(container.tables[0], ids, epoch, [copy])]))
