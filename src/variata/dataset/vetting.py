"""Drops the copies that stray from their original's meaning or label."""

from collections import Counter
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from variata.dataset.augmenting import Augmented
from variata.dataset.columns import Columns, named
from variata.dataset.containers import container_of
from variata.dataset.copies import Piece
from variata.dataset.corpus import Corpus
from variata.dataset.labels import class_of, warn_of_twins
from variata.dataset.tables import Flags, Indices
from variata.engine.jit import Array
from variata.errors import RowError, VariataError
from variata.models import EMBEDDER, embed
from variata.models.classifier import class_chances

MIN_SIMILARITY, FOLDS = 0.7, 5
# A copy may lose this much of its original's chance of the label, even if it is misclassified.
_TOLERANCE = 0.1


def originals_of(corpus: Corpus, source_column: str, copy_column: str) -> Indices:
    """The position of each row's original, from the columns that `augment` added."""
    groups, numbers = [], []
    for table in corpus.tables():
        groups += table.values(named(table.names, source_column))
        numbers += table.values(named(table.names, copy_column))
    return _originals(list(map(str, groups)), [number in (0, "0") for number in numbers])


def _originals(groups: list[Any], is_original: list[bool]) -> Indices:
    places: dict[Any, int] = {}
    for row in np.flatnonzero(is_original).tolist():
        if places.setdefault(groups[row], row) != row:
            raise RowError(row, f"it is a second original of source {groups[row]}")
    for row, group in enumerate(groups):
        if group not in places:
            raise RowError(row, "its original is not among the rows; keep the originals")
    return np.array([places[group] for group in groups], np.int64)


class Vetting:
    """Judges every copy. `dropped` counts the reasons, and `pieces` gives the rows that stay."""

    corpus: Corpus
    kept: Flags
    dropped: Counter[str]
    copies: int
    checks_labels: bool

    def __init__(
        self,
        corpus: Corpus,
        originals: Indices,
        min_similarity: float = MIN_SIMILARITY,
        folds: int = FOLDS,
        embedder: str = EMBEDDER,
    ) -> None:
        if not -1 <= min_similarity <= 1:
            raise VariataError(f"min_similarity must be between -1 and 1, not {min_similarity}")
        if not isinstance(folds, Integral) or folds == 1 or not 0 <= folds <= 100:
            raise VariataError(f"folds must be from 2 to 100, or 0 for no label check, not {folds}")
        self.corpus, self.originals = corpus, originals
        examples = list(corpus.examples())
        classes = [class_of(row.label, n) if folds else None for n, row in enumerate(examples)]
        warn_of_twins(classes)
        vectors = embed((row.text for row in examples), embedder)
        is_copy = originals != np.arange(len(originals))
        strayed = is_copy & ((vectors * vectors[originals]).sum(1) < min_similarity - 1e-6)
        flipped = _flipped(vectors, classes, originals, folds) & ~strayed
        self.kept = ~(strayed | flipped)
        self.copies, self.checks_labels = int(is_copy.sum()), len(set(classes) - {None}) > 1
        counts = {"strayed in meaning": strayed.sum(), "looks like another label": flipped.sum()}
        self.dropped = Counter({reason: int(count) for reason, count in counts.items() if count})

    def pieces(self) -> Iterator[Piece]:
        for batch in self.corpus:
            rows = np.flatnonzero(self.kept[batch.first : batch.first + len(batch)])
            yield Piece(batch.table.take(rows), rows + batch.first, np.zeros_like(rows))


def _flipped(vectors: Array, classes: list[str | None], originals: Indices, folds: int) -> Flags:
    """Each copy is judged by a classifier that saw neither it, its original nor any other copy."""
    numbers = {label: n for n, label in enumerate(dict.fromkeys(filter(None, classes)))}
    labels = np.array([numbers.get(label or "", -1) for label in classes], np.int64)
    is_copy = originals != np.arange(len(originals))
    known = np.flatnonzero(~is_copy & (labels >= 0))
    fold_of = np.full(len(labels), -1)
    fold_of[known[labels[known].argsort(kind="stable")]] = np.arange(len(known)) % max(folds, 1)
    flipped = np.zeros(len(labels), bool)
    for fold in range(folds):
        train = known[fold_of[known] != fold]
        asked = np.flatnonzero(is_copy & (labels >= 0) & (fold_of[originals] == fold))
        both = vectors[np.concatenate((asked, originals[asked]))]
        new, old = np.split(class_chances(vectors[train], labels[train], both, len(numbers)), 2)
        own = np.arange(len(asked)), labels[asked]
        # A comparison with NaN is false, so a class that the fold never saw keeps its copies.
        outvoted = (new > new[own][:, None]).any(1)
        flipped[asked] = outvoted & (new[own] < (1 - _TOLERANCE) * old[own])
    return flipped


def filter_copies(
    data: Any,
    source_column: str | None = None,
    copy_column: str | None = None,
    *,
    min_similarity: float = MIN_SIMILARITY,
    folds: int = FOLDS,
    embedder: str = EMBEDDER,
    text_column: str | int | None = None,
    label_column: str | int | None = None,
) -> Any:
    """Return augmented rows without the copies that fail a check, in the same kind of container.

    `data` is the result of `augment_with_report`, or has the two columns that `augment` can add.
    A copy goes if its cosine with its original is under `min_similarity`, or if a classifier
    trained on other folds' originals gives it another label and trusts its own label less than
    the original's. `folds=0` skips that. Originals always stay.
    """
    container = container_of(data.data if isinstance(data, Augmented) else data)
    corpus = container.corpus(Columns(text_column, label_column))
    if isinstance(data, Augmented):
        originals = _originals(data.source.tolist(), (data.copy == 0).tolist())
    elif source_column and copy_column:
        originals = originals_of(corpus, source_column, copy_column)
    else:
        raise VariataError(
            "name source_column and copy_column, or pass augment_with_report's result"
        )
    pieces = Vetting(corpus, originals, min_similarity, folds, embedder).pieces()
    return container.restore([piece.table for piece in pieces] or container.tables)
