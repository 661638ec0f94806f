"""A data set in, the same kind of container out."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from variata.collector import rare_collections
from variata.dataset.columns import Columns, find
from variata.dataset.containers import Container, container_of
from variata.dataset.copies import Copier, Piece, Settings, Summary
from variata.dataset.corpus import Corpus
from variata.dataset.tables import Indices
from variata.errors import VariataError
from variata.transforms.base import Transform, checked


class ShortfallWarning(UserWarning):
    """Fewer copies were made than were asked for."""


@dataclass(frozen=True)
class Augmented:
    """`data`, with each row's source position and copy number (0 for an original)."""

    data: Any
    source: Indices
    copy: Indices
    summary: Summary
    transform: Transform


def _test_set(container: Container, columns: Columns) -> Corpus:
    # A test set often lacks the label, and may give its text the usual name.
    has_text = find(container.tables[0].names, columns.texts)
    text = columns.text if has_text else None
    return container.corpus(Columns(text, tag_names=columns.tag_names, roles=columns.roles))


@rare_collections()
def augment_with_report(
    data: Any,
    transform: Transform,
    *,
    text_column: str | int | Sequence[str] | None = None,
    label_column: str | int | None = None,
    tags_column: str | None = None,
    tag_names: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    token_columns: Sequence[str] | None = None,
    roles: Sequence[str] = ("user",),
    exclude: Any = None,
    **options: Any,
) -> Augmented:
    """As `augment`, and also return where each row came from, the counts and the fitted steps."""
    checked(transform)
    settings = Settings(**options)
    columns = Columns(text_column, label_column, tags_column, tag_names, token_columns, roles)
    container = container_of(data)
    if container.is_bare and (settings.source_column or settings.copy_column):
        raise VariataError(
            "bare texts have no columns to add to; use augment_with_report for the sources"
        )
    if not len(container.tables[0]):
        nothing, table = np.zeros(0, np.int64), container.tables[0]
        for name in filter(None, (settings.source_column, settings.copy_column)):
            table = table.with_column(name, nothing)
        summary = Summary(settings.seed or 0)
        return Augmented(container.restore([table]), nothing, nothing, summary, transform)
    tests = [] if exclude is None else [_test_set(container_of(exclude), columns)]
    copier = Copier(container.corpus(columns), transform, settings, tests)
    pieces: list[Piece] = list(copier.pieces(bounded=container.is_sliced))
    return Augmented(
        container.restore([piece.table for piece in pieces]),
        np.concatenate([piece.source for piece in pieces]),
        np.concatenate([piece.copy for piece in pieces]),
        copier.summary,
        copier.transform,
    )


def augment(
    data: Any,
    transform: Transform,
    copies: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> Any:
    """Return `data` with `copies` new rows after each original, in the same kind of container.

    `data` is a list (of texts, Examples, dictionaries or tuples), a dictionary of columns, or a
    NumPy, pandas, Polars, Arrow or Hugging Face container. A transform that still needs fitting
    is fitted on it.

    Options:
        copies: new rows for each original; 1 by default, or 0 with `balance` or without steps.
        originals: False returns the new rows alone.
        balance: True tops up each class or entity type to the largest, a number to that size.
        distinct: no copy has the text of an original or of another copy.
        exclude: a test set, in any container; no copy has the text of one of its rows.
        drop_conflicts: no copy has the text of a row with another label.
        retries: how often a refused copy is drawn again before it is dropped with a warning.
        source_column, copy_column: names for new columns with each row's source position and
            its copy number, which is 0 for an original.
        text_column, label_column, tags_column, tag_names, token_columns, roles: see `Columns`.
        epoch, threads: as when calling the transform.
    """
    result = augment_with_report(data, transform, copies=copies, seed=seed, **options)
    if missing := result.summary.shortfall:
        wanted = missing + result.summary.copies
        message = f"{missing:,} of {wanted:,} copies were dropped: they collided with other rows"
        warnings.warn(message, ShortfallWarning, stacklevel=2)
    return result.data
