"""A text beside one tag for each of its blank-separated words, as ATIS and SNIPS come."""

from typing import Any

from variata.annotations.example import Example
from variata.annotations.schemes import is_entity_tags
from variata.dataset.columns import TAG_NAMES, Columns, find, label_column, named
from variata.dataset.shapes.base import SAMPLE_ROWS, Shape, each_row, items
from variata.dataset.tables import NESTED, Indices, Rows, Table, pick, to_list
from variata.errors import VariataError


def _tags(cell: Any, name: str) -> list[Any]:
    return cell.split() if isinstance(cell, str) else items(cell, name)


def tag_columns(table: Table, columns: Columns, text: str) -> list[str]:
    """The columns that tag the words of `text`, the main one first."""
    head = table.head(SAMPLE_ROWS)
    counts = [len(cell.split()) if isinstance(cell, str) else 0 for cell in head.values(text)]
    found = [named(table.names, columns.tags)] if columns.tags else []
    for name in filter(None, (find(table.names, [usual]) for usual in TAG_NAMES)):
        cells = [
            _tags(c, name) if isinstance(c, (str, list, tuple)) else c for c in head.values(name)
        ]
        cells = [to_list(cell) if isinstance(cell, NESTED) else [] for cell in cells]
        flat = [tag for cell in cells if len(cell) > 1 for tag in cell]
        if not flat or name == text or not all(isinstance(tag, str) for tag in flat):
            continue
        is_plain_tags = "label" not in name.lower() and list(map(len, cells)) == counts
        if ("O" in flat and is_entity_tags(flat)) or (is_plain_tags and len(flat) > 10):
            found.append(name)
    return list(dict.fromkeys(found))


def _spaced_text(row: Example) -> str:
    """The text, with a blank wherever an edit has left two tokens touching."""
    tokens = row.tokens or []
    if row.text.split() == tokens:
        return row.text
    if " ".join(tokens).split() != tokens:
        raise VariataError(f"an edit split a tagged word of {row.text!r:.60}; use a list of tokens")
    return " ".join(tokens)


class SpacedShape(Shape):
    def __init__(self, table: Table, columns: Columns, text: str, tags: list[str]) -> None:
        self.text = text
        self.tags = tags
        self.label = label_column(table.names, columns, [text, *tags])

    def _example(self, text: str | None, *cells: Any) -> Example | None:
        if not text or text.isspace():
            return None
        words, (tags, *others) = text.split(), map(_tags, cells, self.tags)
        if len(words) != len(tags):
            raise VariataError(
                f"the text has {len(words)} words, but {self.tags[0]!r} {len(tags)} tags"
            )
        return Example(text, (), words, tags, columns=dict(zip(self.tags[1:], others, strict=True)))

    def read(self, table: Table) -> list[Rows]:
        texts = to_list(table.texts(self.text))
        return [each_row(self._example, texts, *map(table.values, self.tags))]

    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        rows = fields[0]
        changes: dict[str, Rows] = {self.text: [row and _spaced_text(row) for row in rows]}
        for name in self.tags:
            new = [row and row.columns.get(name, row.tags) for row in rows]
            pairs = zip(new, pick(table.values(name), source), strict=True)
            changes[name] = [" ".join(t) if t and isinstance(old, str) else t for t, old in pairs]
        return changes
