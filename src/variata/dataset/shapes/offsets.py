"""Spans held in plain columns, such as `aspect`, `from` and `to` beside a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from variata.annotations.example import Span
from variata.dataset.shapes.base import SAMPLE_ROWS
from variata.dataset.tables import Table

_START = re.compile(r"start|begin|from|offset", re.IGNORECASE)
_END = re.compile(r"end|stop|to(?![a-z])", re.IGNORECASE)


def _position(cell: Any) -> int | None:
    """The cell as a position. Missing values and -1 mean that a row has no span."""
    match = re.fullmatch(r"(\d{1,9})(\.0)?", str(cell).strip())
    return int(match[1]) if match else None


class OffsetColumns(NamedTuple):
    start: str
    end: str | None
    surface: str | None  # The column that repeats the span's text.
    inclusive: bool

    @property
    def names(self) -> list[str]:
        return [name for name in (self.start, self.end, self.surface) if name]

    def span(self, row: Mapping[str, Any]) -> Span | None:
        """Its label is None, so that no step takes it for a mention to replace."""
        start = _position(row.get(self.start))
        if start is None:
            return None
        if self.end:
            end = (_position(row.get(self.end)) or 0) + self.inclusive
        else:
            end = start + len(
                surface if isinstance(surface := row.get(str(self.surface)), str) else ""
            )
        return Span(start, end) if end > start else None

    def moved(self, row: Mapping[str, Any], span: Span, text: str) -> dict[str, Any]:
        """The new cells, of the same types as the old."""
        cells = {self.start: type(row[self.start])(span.start)}
        if self.end:
            cells[self.end] = type(row[self.end])(span.end - self.inclusive)
        return cells | ({self.surface: text[span.start : span.end]} if self.surface else {})


def _fits(columns: OffsetColumns, rows: Sequence[Mapping[str, Any]], text: str) -> bool:
    """Whether the positions point at the surface or, without one, at whole words."""
    hits = []
    for row in rows:
        if isinstance(own := row.get(text), str) and (span := columns.span(row)):
            covered = own[span.start : span.end]
            if columns.surface:
                hits.append(covered == row.get(columns.surface))
            else:
                cuts = (own[max(at - 1, 0) : at + 1] for at in span[:2] if 0 < at < len(own))
                whole = span.end <= len(own) and not any(cut.isalnum() for cut in cuts)
                hits.append(whole and covered == covered.strip())
    # A few rows that do not fit are faults in the data, not a sign of another kind of column.
    return sum(hits) > 0.8 * len(hits)


def _readings(start: str, names: Sequence[str]) -> Iterator[OffsetColumns]:
    stem = _START.sub("", start, count=1)
    ends = [name for name in names if name != start and _END.sub("", name, count=1) == stem]
    surfaces = [name for name in names if name not in (start, *ends)]
    for surface in (*surfaces, None):
        for end in ends:
            yield OffsetColumns(start, end, surface, inclusive=False)
            yield OffsetColumns(start, end, surface, inclusive=True)
        if surface and not ends:
            yield OffsetColumns(start, None, surface, inclusive=False)


def offset_columns(table: Table, text: str) -> list[OffsetColumns]:
    """Names only suggest positions, as `start` may be a time; the values must bear them out."""
    if not any(map(_START.search, table.names)):
        return []
    rows = table.head(SAMPLE_ROWS).records()
    names = [name for name in table.names if name != text and not table.is_nested(name)]
    found = (
        next((columns for columns in _readings(start, names) if _fits(columns, rows, text)), None)
        for start in filter(_START.search, names)
    )
    return [columns for columns in found if columns]
