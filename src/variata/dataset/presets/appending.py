"""Rows that are no copies, written in the shape of a data set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from variata.annotations.example import Example
from variata.dataset.columns import check_new_columns
from variata.dataset.copies import Piece
from variata.dataset.corpus import Corpus, RowBatch
from variata.dataset.shapes.spaced import SpacedShape
from variata.dataset.shapes.span_cells import cell_like
from variata.dataset.shapes.text import TextShape
from variata.dataset.shapes.tokens import TokenShape
from variata.dataset.tables import Indices, Lists, pick, to_list
from variata.errors import VariataError


class Added(NamedTuple):
    """`source` is the position of a given row of the same class, or with an entity."""

    example: Example
    source: int
    is_model_labelled: bool


def check_shape(corpus: Corpus) -> None:
    """Refuse rows with parts that a new text could not be given."""
    for batch in corpus:
        shape = batch.shape
        if type(shape) not in (TextShape, TokenShape, SpacedShape) or len(batch.fields) > 1:
            raise VariataError("this preset takes one text for each row, not pairs, chats or trees")
        if any(getattr(shape, "offsets", ())):
            raise VariataError("new rows cannot have positions in columns of their own")
        if getattr(shape, "heads", None) or len(getattr(shape, "spans", ())) > 1:
            raise VariataError("new rows cannot have dependency heads or several span columns")


def appended(
    corpus: Corpus,
    added: Sequence[Added],
    *,
    originals: bool = True,
    flag_column: str | None = None,
    source_column: str | None = None,
    copy_column: str | None = None,
) -> Iterator[Piece]:
    """Each batch, followed by the new rows whose source is in it."""
    shared = _shared_columns(corpus)
    for batch in corpus:
        check_new_columns((flag_column, source_column, copy_column), batch.table.names)
        new = [row for row in added if 0 <= row.source - batch.first < len(batch)]
        old = np.arange(len(batch) * originals)
        sources = np.array([row.source - batch.first for row in new], np.int64)
        source, copy = np.append(old, sources), np.append(0 * old, _turns(sources))
        changes = _changes(batch, sources, copy[len(old) :] - 1, [row.example for row in new])
        table = batch.table.expand(source, copy > 0, changes)
        for name in batch.table.names:
            if new and name not in changes and name not in shared:
                table = table.emptied(name, copy > 0)
        flags = np.append(0 * old, np.array([row.is_model_labelled for row in new], np.int64))
        table = table.with_column(flag_column, flags) if flag_column else table
        yield Piece(table, source + batch.first, copy).traced(source_column, copy_column)


def _turns(sources: Indices) -> Indices:
    """Counts each source's new rows from 1."""
    counters: defaultdict[int, int] = defaultdict(int)
    turns = np.zeros(len(sources), np.int64)
    for place, source in enumerate(sources.tolist()):
        turns[place] = counters[source] = counters[source] + 1
    return turns


def _shared_columns(corpus: Corpus) -> set[str | None]:
    """The label, and columns that follow from it. An id or a date would be false of a new text."""
    values: defaultdict[str, dict[str, str]] = defaultdict(dict)
    varied, classes, rows = {"comments"}, set(), 0
    label, has_entities = None, False
    for batch in corpus:
        label = batch.shape.label
        has_entities |= any(
            isinstance(row, Example) and bool(row.tags or row.spans)
            for row in to_list(batch.fields[0])
        )
        # Rows with entities are not added by class, so their class is unknown too.
        keys = [""] * len(batch) if has_entities else list(map(repr, batch.labels()))
        classes.update(keys)
        rows += len(batch)
        for name in set(batch.table.names) - varied:
            cells = zip(keys, map(repr, batch.table.values(name)), strict=True)
            if any(values[name].setdefault(key, cell) != cell for key, cell in cells):
                varied.add(name)
    shared = set(values) - varied if rows > len(classes) else set()
    return {*shared} if has_entities else {*shared, label}


def _changes(
    batch: RowBatch, source: Indices, copy: Indices, rows: list[Example]
) -> dict[str, Any]:
    shape, table = batch.shape, batch.table
    olds = pick(to_list(batch.fields[0]), source)
    field = list(map(_like, olds, rows))
    if isinstance(shape, TextShape) and shape.spans and rows:
        # The shape moves a row's own spans, so each source is first given as many as it needs.
        name, table = shape.spans[0], Lists({n: pick(table.values(n), source) for n in table.names})
        table.columns[name] = list(map(cell_like, table.values(name), rows))
        changes = shape.write(table, np.arange(len(rows)), copy, [field])
        cells = zip(changes[name], table.values(name), strict=True)
        return changes | {name: [empty if cell is None else cell for cell, empty in cells]}
    changes = shape.write(table, source, copy, [field])
    changes.pop("sent_id", None)
    return changes


def _like(old: str | Example, new: Example) -> str | Example:
    """`new` with the per-token columns of `old`, all unknown."""
    if not isinstance(old, Example):
        return new.text
    columns = {
        name: ["_" if isinstance(values[0], str) else None] * len(new.tokens or ())
        for name, values in old.columns.items()
    }
    return Example(new.text, new.spans, new.tokens, new.tags, new.label, columns)
