"""Rows of tokens, with tags and any other columns that hold a value for each token."""

from collections.abc import Mapping
from itertools import chain, islice
from numbers import Integral
from typing import Any

from variata.annotations.columnar import TokenRows
from variata.annotations.example import Example
from variata.annotations.schemes import is_entity_tags
from variata.dataset.columns import TAG_NAMES, Columns, find, label_column, named
from variata.dataset.shapes.base import SAMPLE_ROWS, CopyIds, Shape, each_row, first_item, items
from variata.dataset.shapes.classes import Classes
from variata.dataset.shapes.columnar import token_changes, token_rows
from variata.dataset.tables import NESTED, Indices, Rows, Table, is_missing, pick, to_list
from variata.errors import VariataError


def _is_count(values: list[Any]) -> bool:
    """Whether the values only number their tokens, from 0 or from 1."""
    first = 0 if str(values[0]) == "0" else 1
    return list(map(str, values)) == list(map(str, range(first, first + len(values))))


def _sample(table: Table, name: str) -> list[list[Any]]:
    lists = (cell for cell in table.values(name) if isinstance(cell, NESTED) and len(cell))
    return list(map(to_list, islice(lists, SAMPLE_ROWS)))


class TokenShape(Shape):
    def __init__(self, table: Table, columns: Columns, tokens: str) -> None:
        self.choice = columns
        self.tokens = tokens
        text = find(table.names, [*(name for name in columns.texts), "text", "sentence"])
        self.text = find(table.names, ["text", "sentence"]) if text == tokens else text
        self.tags = named(table.names, columns.tags) if columns.tags else None
        self.heads: str | None = None
        self.counts: list[str] = []
        self.others: list[str] = []
        self.classes: dict[str, Classes] = {}
        self.sorted = {tokens}
        self.ids = CopyIds()
        self._sort_columns(table)
        self.label = label_column(table.names, columns, [tokens, *self._per_token()])

    def _per_token(self) -> list[str]:
        return [*filter(None, [self.tags, self.heads]), *self.counts, *self.others]

    def _sort_columns(self, table: Table) -> None:
        """Find the part that each column of lists plays, the first time it has a value."""
        fresh = [name for name in table.names if name not in self.sorted]
        fresh = [name for name in fresh if first_item(table, name) is not None]
        if not fresh:
            return
        self.sorted.update(fresh)
        aligned = [name for name in fresh if self._is_per_token(table, name)]
        self.tags = self.tags or find(aligned, TAG_NAMES)
        for name in aligned:
            cells = _sample(table.head(SAMPLE_ROWS), name) or _sample(table, name)
            if name != self.tags and find([name], ("head", "heads")):
                self.heads = name
            elif name != self.tags and "id" in name.lower() and all(map(_is_count, cells)):
                self.counts.append(name)
            else:
                self._add_values(table, name, cells[0][0])

    def _is_per_token(self, table: Table, name: str) -> bool:
        if name == self.tags or find([name], ["ner_tags"]):
            return True
        if self.choice.per_token is not None:
            chosen = [named(table.names, other) for other in self.choice.per_token]
            if name in chosen or not find([name], TAG_NAMES):
                return name in chosen
        item = first_item(table, name)
        if first_item(head := table.head(SAMPLE_ROWS), name) is not None:
            table = head
        if name == self.choice.label:
            return False
        pairs = zip(table.values(name), table.values(self.tokens), strict=True)
        fits = [len(a) == len(b) for a, b in pairs if all(isinstance(v, NESTED) for v in (a, b))]
        # A few rows that do not fit are faults to report, not a sign of another kind of column.
        if 2 * sum(fits) > len(fits):
            return True
        if isinstance(item, NESTED) and find([name], ("spans", "entities", "relations", "ner")):
            raise VariataError(f"the positions in {name!r} cannot follow tokens; give tags instead")
        flat = list(chain.from_iterable(v for v in table.values(name) if isinstance(v, NESTED)))
        return all(isinstance(v, str) for v in flat) and "O" in flat and is_entity_tags(flat)

    def _add_values(self, table: Table, name: str, sample: Any) -> None:
        given = self.choice.tag_names
        if isinstance(given, Mapping):
            names = given.get(name)
        else:
            names = given if name == self.tags else None
        names = names or table.class_names(name)
        if isinstance(sample, Integral) and names:
            self.classes[name] = Classes(name, names)
        elif isinstance(sample, Integral) and (name == self.tags or name.endswith("tags")):
            raise VariataError(
                f"{name!r} holds numbers, so entities cannot be told apart: give their names "
                f"in order with --tag-names {name}=O,B-LOC,... (tag_names= in Python)"
            )
        if name != self.tags:
            self.others.append(name)

    def read(self, table: Table) -> list[Rows]:
        self._sort_columns(table)
        if "sent_id" in table.names:
            self.ids.avoid(table.values("sent_id"))
        if not (self.text or self.heads or self.counts):
            rows = token_rows(table, self.tokens, self.tags, self.others, self.classes)
            if rows is not None:
                return [rows]
        absent = [None] * len(table)
        texts, tags, heads = (
            table.values(name) if name else absent for name in (self.text, self.tags, self.heads)
        )
        others = map(table.values, self.others)
        return [each_row(self._example, table.values(self.tokens), texts, tags, heads, *others)]

    def _decoded(self, name: str, cell: Any) -> list[Any]:
        values = items(cell, name)
        return self.classes[name].decode(values) if name in self.classes else values

    def _example(self, tokens: Any, text: Any, tags: Any, heads: Any, *others: Any) -> Any:
        tokens = items(tokens, self.tokens)
        if type(tags) is not list or self.classes:
            tags = self._decoded(self.tags, tags) if self.tags and not is_missing(tags) else None
        if not tokens and not tags:
            return None
        heads = None if heads is None else _read_heads(items(heads, "heads"))
        columns = {}
        for name, cell in zip(self.others, others, strict=True) if others else ():
            if not is_missing(cell):
                columns[name] = self._decoded(name, cell)
        # The text gives the spacing, if it is made of these very tokens.
        if not isinstance(text, str) or _squeezed([text]) != _squeezed(tokens):
            text = None
        return Example(text, (), tokens, tags, None, columns, heads)

    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        if isinstance(rows := fields[0], TokenRows):
            changes = token_changes(rows, self.tokens, self.tags, self.classes)
        else:
            changes = self._changes(table, source, rows)
        if "sent_id" in table.names and any(isinstance(v, str) for v in table.values("sent_id")):
            old = pick(table.values("sent_id"), source)
            changes["sent_id"] = list(map(self.ids, old, copy.tolist()))
        return {name: values for name, values in changes.items() if name in table.names}

    def _changes(
        self, table: Table, source: Indices, rows: list[Example | None]
    ) -> dict[str, Rows]:
        changes: dict[str, list[Any]] = {self.tokens: [row and row.tokens for row in rows]}
        if self.tags:
            changes[self.tags] = [row and row.tags for row in rows]
        for name in self.others:
            changes[name] = [row and row.columns.get(name) for row in rows]
        for name, classes in self.classes.items():
            changes[name] = [cell and classes.encode(cell) for cell in changes[name]]
        if self.heads:
            kind = str if isinstance(first_item(table, self.heads), str) else int
            changes[self.heads] = [row and row.heads and list(map(kind, row.heads)) for row in rows]
        for name in self.counts:
            first = first_item(table, name) or 0
            kind, start = str if isinstance(first, str) else int, int(first)
            changes[name] = [
                cell and list(map(kind, range(start, start + len(cell))))
                for cell in changes[self.tokens]
            ]
        if self.text:
            old = pick(table.values(self.text), source)
            kept = pick(table.values(self.tokens), source)
            changes[self.text] = [
                row.text if row and isinstance(text, str) and row.tokens != list(tokens) else text
                for row, text, tokens in zip(rows, old, kept, strict=True)
            ]
        return changes


def _squeezed(texts: list[Any]) -> str:
    return "".join("".join(map(str, texts)).split())


def _read_heads(values: list[Any]) -> list[int] | None:
    if not values or set(values) == {"_"}:
        return None
    heads = [int(value) if str(value).isdecimal() else -1 for value in values]
    if 0 not in heads or any(head in (-1, number) for number, head in enumerate(heads, 1)):
        raise VariataError("heads must be token numbers counted from 1, with 0 for the root")
    return heads
