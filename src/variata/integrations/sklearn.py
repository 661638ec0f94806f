"""A sampler for imbalanced-learn's Pipeline, which runs it on training folds only."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np

from variata.dataset import (
    Columns,
    Copier,
    Corpus,
    RowBatch,
    Settings,
    ShortfallWarning,
    container_of,
)
from variata.dataset.containers import Container
from variata.dataset.tables import NESTED, is_missing, to_list
from variata.errors import VariataError
from variata.extras import require
from variata.transforms.base import Transform, checked

base = require("sklearn.base", "sklearn")
utils = require("sklearn.utils", "sklearn")


class _LabelledBatch(RowBatch):
    given: list[Any]

    def labels(self) -> list[Any]:
        return self.given


class _LabelledCorpus(Corpus):
    """Rows whose labels stand apart from them."""

    def __init__(self, container: Container, columns: Columns, labels: list[Any]) -> None:
        super().__init__(lambda: container.tables, container.corpus(columns).columns)
        self.labels = [None if is_missing(label) else label for label in labels]

    def __iter__(self) -> Iterator[RowBatch]:
        for plain in super().__iter__():
            batch = _LabelledBatch(plain.table, plain.shape, plain.first)
            batch.given = self.labels[batch.first : batch.first + len(batch)]
            _check_row_labels(batch)
            yield batch


def _check_row_labels(batch: _LabelledBatch) -> None:
    if all(isinstance(label, NESTED) for label in batch.given):
        rows = to_list(batch.fields[0])
        words = (getattr(r, "tokens", None) or (getattr(r, "text", r) or "").split() for r in rows)
        lengths = list(map(len, batch.given))
        # Rows of 0s and 1s may have as many classes as their texts have words.
        is_mask = len(set(lengths)) == 1 and np.isin(batch.given, (0, 1)).all()
        if not is_mask and max(lengths) > 1 and lengths == list(map(len, words)):
            raise VariataError("y holds a tag for each word; put tags in X, where they can follow")


class AugmentingSampler(base.BaseEstimator):  # type: ignore[misc, name-defined]
    """Adds augmented copies of the training rows. The options are those of `variata.augment`.

    After `fit_resample`, `sample_indices_` holds each row's source, `augmenter_` the transform
    as fitted on those rows, and `summary_` the counts.
    """

    # The transform is not called `transform`, as a Pipeline would take that for a method.
    def __init__(
        self,
        augmenter: Transform,
        copies: int | None = None,
        *,
        balance: bool | int = False,
        distinct: bool = False,
        drop_conflicts: bool = False,
        text_column: str | int | Sequence[str] | None = None,
        random_state: Any = None,
    ) -> None:
        self.augmenter = augmenter
        self.copies = copies
        self.balance = balance
        self.distinct = distinct
        self.drop_conflicts = drop_conflicts
        self.text_column = text_column
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any = None) -> tuple[Any, Any]:
        """Each row followed by its copies, and their labels, in the containers they came in."""
        if hasattr(X, "toarray"):
            raise VariataError("X must hold texts: put the sampler before the vectoriser")
        container, text = container_of(X), self.text_column
        count = sum(map(len, container.tables))
        labels = [None] * count if y is None else _listed(y)
        if len(labels) != count or not count:
            raise VariataError(f"X has {count} rows and y has {len(labels)}")
        if text is None and len(container.tables[0].names) == 1:
            text = container.tables[0].names[0]
        seed = self.random_state
        if not (seed is None or isinstance(seed, Integral)):
            seed = utils.check_random_state(seed).randint(2**31)
        settings = Settings(
            self.copies,
            seed,
            balance=self.balance,
            distinct=self.distinct,
            drop_conflicts=self.drop_conflicts,
        )
        corpus = _LabelledCorpus(container, Columns(text), labels)
        copier = Copier(corpus, checked(self.augmenter), settings)
        pieces = list(copier.pieces(bounded=container.is_sliced))
        self.sample_indices_ = np.concatenate([piece.source for piece in pieces])
        self.augmenter_, self.summary_ = copier.transform, copier.summary
        if dropped := copier.summary.shortfall:
            message = f"{dropped:,} copies were dropped: they collided with other rows"
            warnings.warn(message, ShortfallWarning, stacklevel=2)
        X = container.restore([piece.table for piece in pieces])
        if y is not None:
            y = utils._safe_indexing(y, self.sample_indices_)
        if hasattr(y, "iloc"):
            y = y.set_axis(X.index) if hasattr(X, "iloc") else y.reset_index(drop=True)
        return X, y


def _listed(y: Any) -> list[Any]:
    if isinstance(y, Mapping | str):
        raise VariataError(f"y must hold a label for each row, not {y!r:.60}")
    if hasattr(y, "toarray"):
        y = y.toarray()
    return to_list(y.to_numpy() if hasattr(y, "to_numpy") else y)
