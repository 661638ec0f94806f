"""Which copies may join the data set."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from variata.annotations.example import Example
from variata.dataset.corpus import Corpus, text_of
from variata.dataset.labels import label_classes

Row = tuple[Any, ...]
# Stands for the label of a text that the originals themselves label in several ways.
_DISPUTED = object()


def _exact(row: Row) -> int:
    return hash(tuple(text_of(text) for text in row if text is not None))


def loose_hash(texts: Iterable[Any]) -> int:
    """Equal for texts that differ only in case, spacing or Unicode form."""
    joined = "\0".join(text_of(text) or "" for text in texts if text is not None)
    return hash("".join(unicodedata.normalize("NFKC", joined).casefold().split()))


def _labelling(row: Row, label: Any) -> int:
    marks = [
        (text.tags, sorted(map(repr, text.spans))) for text in row if isinstance(text, Example)
    ]
    return hash(repr((label_classes(label), [mark for mark in marks if any(mark)])))


class Filter:
    """Remembers a 64-bit hash of each row that it must compare with."""

    def __init__(
        self, corpus: Corpus, distinct: bool, drop_conflicts: bool, exclude: Iterable[Corpus]
    ) -> None:
        self.distinct = distinct
        self.compares = distinct or drop_conflicts
        self.excluded = {
            loose_hash(row) for test in exclude for batch in test for row in batch.rows()
        }
        self.originals: dict[int, object] = {}
        self.copies: dict[int, object] = {}
        for batch in corpus if self.compares else ():
            for row, label in zip(batch.rows(), batch.labels(), strict=True):
                key, labelling = self._entry(row, label)
                if self.originals.setdefault(key, labelling) != labelling:
                    self.originals[key] = _DISPUTED

    def _entry(self, row: Row, label: Any) -> tuple[int, int | None]:
        return _exact(row), None if self.distinct else _labelling(row, label)

    def _collides(self, key: int, labelling: object, known: dict[int, object]) -> bool:
        return key in known and (self.distinct or known[key] != labelling)

    def allows(self, row: Row, label: Any, siblings: set[int]) -> bool:
        """Compare with the test set, the originals and the other copies of the same row."""
        if self.excluded:
            alone = [loose_hash([text]) for text in row if text] if len(row) > 1 else []
            if not self.excluded.isdisjoint([loose_hash(row), *alone]):
                return False
        if not self.compares:
            return True
        key, labelling = self._entry(row, label)
        if self._collides(key, labelling, self.originals) or (self.distinct and key in siblings):
            return False
        siblings.add(key)
        return True

    def admits(self, row: Row, label: Any) -> bool:
        """Compare with earlier rows' copies.

        Asked once, in output order and with no retry, so the answer cannot depend on batching.
        """
        if not self.compares:
            return True
        key, labelling = self._entry(row, label)
        if self._collides(key, labelling, self.copies):
            return False
        self.copies[key] = labelling
        return True
