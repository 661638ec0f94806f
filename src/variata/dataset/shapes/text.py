"""Rows of one or more texts, with any character spans and Prodigy tokens beside them."""

import zlib
from functools import partial
from typing import Any

from variata.annotations.columnar import SpanRows
from variata.annotations.example import Example
from variata.dataset.columns import Columns, find, label_column, text_columns
from variata.dataset.shapes.base import Shape, each_row, first_item, items
from variata.dataset.shapes.columnar import span_changes, span_rows
from variata.dataset.shapes.offsets import OffsetColumns, offset_columns
from variata.dataset.shapes.span_cells import (
    OFFSET_KEYS,
    holds_spans,
    read_span,
    span_items,
    with_items,
    write_span,
)
from variata.dataset.tables import Indices, Rows, Table, pick, to_list
from variata.errors import VariataError

# Prodigy merges the annotations of rows whose hashes are equal.
_HASHES = ("_input_hash", "_task_hash")


def _words(tokens: list[Any]) -> list[dict[str, Any]]:
    if not all(isinstance(t, dict) and isinstance(t.get("text"), str) for t in tokens):
        raise VariataError("each token must be an object with a 'text'")
    return [token for token in tokens if token["text"].strip()]


def _write_tokens(old: list[Any], row: Example) -> list[dict[str, Any]]:
    """Prodigy's tokens. As in spaCy, white space beyond one blank is a token of its own."""
    words, text = _words(old), row.text
    pieces: list[tuple[int, int, dict[str, Any]]] = []
    last = 0
    ends = [*row.token_offsets(), (len(text), len(text))]
    for (start, end), index in zip(ends, [*row.columns["_index"], None], strict=True):
        gap = last + (last > 0 and text[last : last + 1] == " ")
        if gap < start:
            pieces.append((gap, start, {}))
        if start < end:
            pieces.append((start, end, {} if index is None else words[index]))
        last = end
    tokens = []
    for number, (start, end, kept) in enumerate(pieces):
        spaced = text[end : end + 1] == " " and not text[start:end].isspace()
        known = {"text": text[start:end], "start": start, "end": end, "id": number, "ws": spaced}
        tokens.append(kept | {k: v for k, v in known.items() if k in old[0] or k in OFFSET_KEYS[0]})
    return tokens


def _with_offsets(
    found: list[OffsetColumns], row: str | Example | None, cells: dict[str, Any]
) -> Example | None:
    """The row, with the spans of its offset columns after any others."""
    if row is None:
        return None
    row = Example(row) if isinstance(row, str) else row
    spans = [span for columns in found if (span := columns.span(cells))]
    return Example(row.text, [*row.spans, *spans], row.tokens, columns=row.columns)


def _offset_changes(
    found: list[OffsetColumns], rows: list[Example | None], sources: list[dict[str, Any]]
) -> dict[str, Rows]:
    changed: list[dict[str, Any]] = [{} for _ in rows]
    for row, cells, new in zip(rows, sources, changed, strict=True):
        used = [columns for columns in found if columns.span(cells)]
        if row and used:
            for columns, span in zip(used, row.spans[-len(used) :], strict=True):
                new |= columns.moved(cells, span, row.text)
    return {name: [new.get(name) for new in changed] for columns in found for name in columns.names}


class TextShape(Shape):
    """Spans and Prodigy's tokens belong to the first text column."""

    def __init__(self, table: Table, columns: Columns) -> None:
        self.texts = text_columns(table.names, columns)
        self.spans: list[str] = []
        self.tokens: str | None = None
        self._find_spans(table)
        self.offsets = [offset_columns(table, text) for text in self.texts]
        self.label = label_column(table.names, columns, [*self.texts, *self.spans])
        if self.label in self.texts:
            raise VariataError(f"{self.label!r} cannot be both the text and the label")

    def _find_spans(self, table: Table) -> None:
        # Asked of every table, because the first span may come late in a file.
        for name in table.names:
            if name in self.spans or name in self.texts or name == self.tokens:
                continue
            item = first_item(table, name, span_items)
            if name == "tokens" and isinstance(item, dict):
                self.tokens = name
            elif name == "relations" and isinstance(item, dict) and "head" in item:
                raise VariataError("relations between token numbers cannot follow edited text")
            elif holds_spans(name, item):
                self.spans.append(name)
        if self.spans and len(self.texts) > 1:
            raise VariataError(f"the spans in {self.spans[0]!r} need a single text column")

    def read(self, table: Table) -> list[Rows]:
        self._find_spans(table)
        fields = [table.texts(name) for name in self.texts]
        has_more = self.tokens or any(self.offsets) or find(table.names, _HASHES)
        if len(self.spans) == 1 and not has_more:
            columnar = span_rows(fields[0], table.arrow(self.spans[0]))
            if columnar is not None:
                return [columnar]
        if self.spans or self.tokens:
            tokens = table.values(self.tokens) if self.tokens else [None] * len(table)
            layers = map(table.values, self.spans)
            fields[0] = each_row(self._example, to_list(fields[0]), tokens, *layers)
        for place, found in enumerate(self.offsets):
            if found:
                rows = to_list(fields[place])
                fields[place] = each_row(partial(_with_offsets, found), rows, table.records())
        return fields

    def _example(self, text: str | None, tokens: Any, *layers: Any) -> Example | None:
        if text is None:
            return None
        if loose := [cell for cell in layers if isinstance(cell, str) and cell.strip()]:
            raise VariataError(f"expected a list of spans, not {loose[0]!r:.60}")
        spans = [read_span(item) for cell in layers for item in span_items(cell)]
        words = [token["text"] for token in _words(items(tokens, "tokens"))]
        if not words:
            return Example(text, spans)
        return Example(text, spans, words, columns={"_index": range(len(words))})

    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        if isinstance(fields[0], SpanRows):
            return span_changes(fields[0], table, source, self.texts[0], self.spans[0])
        changes = dict(zip(self.texts, fields, strict=True))
        for name, found, rows in zip(self.texts, self.offsets, fields, strict=True):
            if found:
                changes |= _offset_changes(found, rows, pick(table.records(), source))
                changes[name] = [row and row.text for row in rows]
        if not (self.spans or self.tokens):
            return changes
        text = self.texts[0]
        hashes = [name for name in _HASHES if name in table.names]
        names = [text, *self.spans, *filter(None, [self.tokens]), *hashes]
        old = zip(*(pick(table.values(name), source) for name in names), strict=True)
        rows = [
            self._changes(dict(zip(names, values, strict=True)), row) if row else {}
            for values, row in zip(old, fields[0], strict=True)
        ]
        present = (name for name in names if name in table.names)
        return changes | {name: [row.get(name) for row in rows] for name in present}

    def _changes(self, old: dict[str, Any], row: Example) -> dict[str, Any]:
        text = old[self.texts[0]]
        if row.text == text:
            return {}
        new: dict[str, Any] = {self.texts[0]: row.text}
        tokens = []
        if self.tokens and row.tokens:
            tokens = new[self.tokens] = _write_tokens(items(old[self.tokens], "tokens"), row)
        spans = iter(row.spans)
        for name in self.spans:
            if found := span_items(old[name]):
                moved = [write_span(item, next(spans), text, row.text, tokens) for item in found]
                new[name] = with_items(old[name], moved)
        for name in _HASHES:
            if isinstance(old.get(name), int):
                content = f"{old[name]} {row.text}".encode(errors="surrogatepass")
                new[name] = zlib.crc32(content) - 2**31
        return new
