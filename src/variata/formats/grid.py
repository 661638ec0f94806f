"""Rows of cells under a header, as CSV files and workbooks have them."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from variata.dataset import Columns, Lists
from variata.dataset.columns import TEXT_NAMES, TOKEN_NAMES, find
from variata.formats.base import Chunk, Reader
from variata.formats.values import DECODER, ListCell

# Rows of cells, and the line on which each starts.
Block = tuple[list[Sequence[Any]], Sequence[int]]

_MAX_TITLE_ROWS = 30
# Columns whose cells may spell out a list that must follow the text.
_LIST_NAMES = (
    *("tokens", "words", "tags", "ner_tags", "pos_tags", "chunk_tags", "upos", "heads", "head"),
    *("spans", "entities", "label", "labels", "messages", "conversations", "answers", "qas"),
)
_LIST_START = re.compile(r"""\[\s*(?:[\[({"'\]]|-?\d+\s*[,\] ])|\{\s*["']""")
# NumPy prints lists without commas, and Python would join the strings of such a list.
_NO_COMMAS = re.compile(r"""\[(?:'[^']*'|"[^"]*")\s+['"]""")


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _filled(row: Sequence[Any]) -> int:
    return sum(not _is_blank(cell) for cell in row)


def header_index(rows: Sequence[Sequence[Any]], columns: Columns) -> int:
    """The header's place below any title and empty rows."""
    filled = list(map(_filled, rows[:_MAX_TITLE_ROWS]))
    for index, count in enumerate(filled):
        # A data row that happens to hold the word "text" has rows just as full right above it.
        is_set_apart = index == 0 or filled[index - 1] < count
        is_full = count > 1 or count == max(filled)
        if is_set_apart and is_full and columns.is_header(rows[index]):
            return index
    return next((index for index, count in enumerate(filled) if count >= min(2, max(filled))), 0)


def _unique(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = "" if cell is None else str(cell)
        while name in names:
            name = f"{name}.{place}"
        names[name] = None
    return list(names)


class GridReader(Reader):
    """`header` is the file's own, which unlike the tables' names may repeat or leave out one."""

    header: list[Any]
    # A workbook leaves out the empty cells at the end of a row.
    pads_rows = False
    advice = ""

    def blocks(self) -> Iterator[Block]:
        raise NotImplementedError

    def chunks(self) -> Iterator[Chunk]:
        names: list[str] = []
        self._skipped = 0
        for rows, lines in self.blocks():
            if not names and any(map(_filled, rows)):
                start = self._read_header(rows, lines)
                rows, lines, names = rows[start:], lines[start:], _unique(self.header)
            if names:
                cells, lines = self._columns(rows, lines)
                columns = zip(names, cells, strict=True)
                yield Lists({name: self._parsed(name, c, lines) for name, c in columns}), lines
        if self._skipped:
            self.notes["empty"] = f"Left out {self._skipped:,} empty rows or repeats of the header."

    def _read_header(self, rows: list[Sequence[Any]], lines: Sequence[int]) -> int:
        """Returns the place of the first row of data."""
        if not self.options.header:
            self.header = list(map(str, range(1, len(next(filter(_filled, rows))) + 1)))
            return 0
        index = header_index(rows, self.columns)
        self.header = list(rows[index])
        if any(map(_filled, rows[:index])):
            self.notes["title"] = (
                f"Left out the title above the header in {self.unit} {lines[index]}."
            )
        return index + 1

    def _columns(
        self, rows: list[Sequence[Any]], lines: Sequence[int]
    ) -> tuple[list[Sequence[Any]], Sequence[int]]:
        width = len(self.header)
        if set(map(len, rows)) == {width}:
            columns: list[Sequence[Any]] = list(zip(*rows, strict=True))
            # The usual block is cleared without a look at each row.
            if any(self._is_solid(c, name) for c, name in zip(columns, self.header, strict=True)):
                return columns, lines
        kept = [
            (self._fitted(r, n), n) for r, n in zip(rows, lines, strict=True) if self._is_data(r)
        ]
        self._skipped += len(rows) - len(kept)
        cells = [[row[place] for row, _ in kept] for place in range(width)]
        return list(cells), [line for _, line in kept]

    @staticmethod
    def _is_solid(column: Iterable[Any], name: Any) -> bool:
        return all(column) and name not in column and not any(map(str.isspace, map(str, column)))

    def _is_data(self, row: Sequence[Any]) -> bool:
        repeats = self.options.header and len(row) > 1 and list(row) == self.header
        return not repeats and not all(map(_is_blank, row))

    def _fitted(self, row: Sequence[Any], line: int) -> Sequence[Any]:
        width = len(self.header)
        if len(row) == width:
            return row
        if _filled(row[width:]) or (_filled(self.header[len(row) :]) and not self.pads_rows):
            count = f"{len(row)} cell{'s' * (len(row) != 1)}"
            raise self.fault(line, f"the row has {count}, but the header has {width}{self.advice}")
        return [*row, *[None if self.pads_rows else ""] * width][:width]

    def _parsed(self, name: str, cells: Sequence[Any], lines: Sequence[int]) -> Sequence[Any]:
        chosen = [*filter(None, [self.columns.tags]), *(self.columns.per_token or ())]
        if not find([name], [*_LIST_NAMES, *chosen]) and not self._is_beside_tokens(name):
            return cells
        spelled = {c for c in set(cells) if isinstance(c, str) and _LIST_START.match(c)}
        if not spelled:
            return cells
        return [
            self._list(name, cell, line) if cell in spelled else None if cell == "" else cell
            for cell, line in zip(cells, lines, strict=True)
        ]

    def _is_beside_tokens(self, name: str) -> bool:
        """Any such column may hold a value for each token."""
        has_tokens = find(list(map(str, self.header)), TOKEN_NAMES) is not None
        return has_tokens and not find([name], [*TEXT_NAMES, *self.columns.texts])

    def _list(self, name: str, text: str, line: int) -> Any:
        """A list as JSON spells it, or as pandas does."""
        for parse in (DECODER.decode, ast.literal_eval)[: 1 if _NO_COMMAS.match(text) else 2]:
            try:
                value = parse(text)
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            if isinstance(value, list):
                value = ListCell(value)
                value.text = text
            return value
        if not text.rstrip().endswith(("]", "}")):
            return text  # Such as the label "[1] good".
        raise self.fault(line, f"{name!r} starts as a list but is not valid JSON: {text!r:.60}")
