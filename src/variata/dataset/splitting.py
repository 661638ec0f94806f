"""A split that keeps each group of rows on one side."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from variata.dataset.columns import Columns, label_column, named
from variata.dataset.containers import container_of
from variata.dataset.copies import Piece
from variata.dataset.corpus import Corpus
from variata.dataset.labels import label_classes
from variata.dataset.tables import Table, is_missing
from variata.errors import RowError, VariataError
from variata.settings import seed_or_drawn


def _groups(table: Table, column: str, first: int) -> list[str]:
    values = table.values(named(table.names, column))
    for index, value in enumerate(values):
        if is_missing(value) or value == "":
            raise RowError(first + index, f"it has no value in the group column {column!r}")
    # As text, so that a CSV file and a data frame are split alike.
    return list(map(str, values))


def _held_out(corpus: Corpus, column: str, share: float, seed: int) -> set[str]:
    """About `share` of the groups of each label, and the nearest whole number of all groups."""
    label_of: dict[str, str] = {}
    first = 0
    for table in filter(len, corpus.tables()):
        name = label_column(table.names, corpus.columns, [column])
        labels = table.values(name) if name else [None] * len(table)
        for group, label in zip(_groups(table, column, first), labels, strict=True):
            if group not in label_of:
                label_of[group] = " ".join(map(str, label_classes(label)))
        first += len(table)
    if len(label_of) < 2:
        raise VariataError(f"a split needs at least two different values in {column!r}")

    def shuffled(text: str) -> bytes:
        return hashlib.blake2b(f"{seed} {text}".encode(errors="replace"), digest_size=8).digest()

    by_label = defaultdict(list)
    for group in sorted(label_of, key=shuffled):
        by_label[label_of[group]].append(group)
    ordered = [group for label in sorted(by_label, key=shuffled) for group in by_label[label]]
    count = min(max(round(share * len(ordered)), 1), len(ordered) - 1)
    return {ordered[(2 * k + 1) * len(ordered) // (2 * count)] for k in range(count)}


def split_pieces(
    corpus: Corpus, group_column: str, validation: float, seed: int | None, copy_column: str | None
) -> Iterator[tuple[Piece, Piece]]:
    """The training and validation rows of each table."""
    if not 0 < validation < 1:
        raise VariataError(f"validation must be a share between 0 and 1, not {validation!r}")
    seed = seed_or_drawn(seed)
    held_out = _held_out(corpus, group_column, validation, seed)
    first = 0
    for table in filter(len, corpus.tables()):
        held = np.array([group in held_out for group in _groups(table, group_column, first)])
        scored = held.copy()
        if copy_column is not None:
            copies = table.values(named(table.names, copy_column))
            scored &= [copy in (0, "0") for copy in copies]
        train, valid = (
            Piece(table.take(rows), rows + first, np.zeros_like(rows))
            for rows in (np.flatnonzero(~held), np.flatnonzero(scored))
        )
        yield train, valid
        first += len(table)


def split(
    data: Any,
    *,
    group_column: str,
    validation: float = 0.1,
    seed: int | None = None,
    copy_column: str | None = None,
    label_column: str | None = None,
) -> tuple[Any, Any]:
    """Split into training and validation rows so that no group is on both sides.

    `group_column` is usually the `source_column` of `augment`. With its `copy_column`, the
    validation side keeps only originals. Each label is split in about the same proportion.
    """
    container = container_of(data)
    corpus = container.corpus(Columns(label=label_column))
    pieces = list(split_pieces(corpus, group_column, validation, seed, copy_column))
    train, valid = (container.restore([pair[side].table for pair in pieces]) for side in (0, 1))
    return train, valid
