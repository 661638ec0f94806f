"""STOP-SYM (Kim and Lee 2024, "Need Text Data Augmentation? Just One Insertion Is Enough")."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np

from variata.engine.amounts import UNIFORM, amount
from variata.engine.batch import Batch
from variata.engine.guards import NEGATIONS, VULGAR
from variata.engine.jit import Array
from variata.engine.plans import Tables
from variata.engine.sites import GAP_OR_END
from variata.errors import VariataError
from variata.lexicons.stopsym import eda_clean, paper_pool, safe_pool
from variata.transforms.base import Counts
from variata.transforms.insertion import Insertion
from variata.transforms.options import fitted, option

_LABELLED_ROWS = "<labelled rows>"


class StopSym(Insertion):
    """Insert synonyms of stopwords that the training text lacks."""

    pool: Literal["safe", "paper"] = option(
        default="safe", help="'paper' is the published pool, with its vulgar and negating words."
    )
    max_rate: float = option(
        default=1 / 3, low=0, high=1, help="A row gets from 1 to this share of its length."
    )
    words: Sequence[str] | None = fitted()

    unit = GAP_OR_END

    @property
    def amount(self) -> Array:
        return amount(UNIFORM, 1, self.max_rate)

    @property
    def candidates(self) -> Sequence[str]:
        """The fitted pool."""
        if self.words is None:
            raise VariataError("StopSym has candidates once fitted: aug = aug.fit(training_rows)")
        return self.words

    def _entries(self, names: bool) -> Sequence[str]:
        return paper_pool() if self.pool == "paper" else safe_pool(names)

    def count(self, batch: Batch, guards: int) -> Counts:
        cleaned = " . ".join(["", *map(eda_clean, batch.strings()), ""])
        words = set(cleaned.split())
        seen = Counter(words.intersection(self._entries(names=True)))
        if self.pool == "safe":  # The paper counts every phrase as absent.
            phrases = (e for e in self._entries(names=True) if " " in e and words >= {*e.split()})
            seen.update(phrase for phrase in phrases if f" {phrase} " in cleaned)
        seen[_LABELLED_ROWS] = int(batch.labelled_rows().sum())
        return seen

    def with_counts(self, counts: Counts) -> Self:
        entries = self._entries(names=not counts[_LABELLED_ROWS])
        words = [entry.strip() for entry in entries if entry and not counts[entry]]
        if not words:
            raise VariataError(
                "StopSym has nothing to insert: the training text has its whole pool"
            )
        return self.replace(words=words)

    def tables(self, guards: int) -> Tables:
        return super().tables(guards & ~(NEGATIONS | VULGAR) if self.pool == "paper" else guards)

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        if batch.annotated and self._without_names is not self:
            labelled = batch.labelled_rows()
            Insertion.edit(self._without_names, batch, np.where(labelled, keys, 0), guards)
            keys = np.where(labelled, 0, keys)
        super().edit(batch, keys, guards)

    @cached_property
    def _without_names(self) -> Self:
        """For rows with entity labels, where an inserted name would be an unlabelled entity."""
        names = set(self._entries(names=True)) - set(self._entries(names=False))
        words = [word for word in self.candidates if word not in names]
        return self if len(words) == len(self.candidates) else self.replace(words=words)
