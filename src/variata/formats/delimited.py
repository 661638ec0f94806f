"""CSV and TSV."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from variata.dataset import Piece
from variata.errors import VariataError
from variata.formats.base import FileError, Writer, all_names
from variata.formats.grid import Block, GridReader
from variata.formats.values import to_cell
from variata.limits import MAX_ROW_CHARACTERS

_USUAL_DELIMITER = {"csv": ",", "tsv": "\t"}
_HEAD_LINES = 30
_SAMPLE_CHARACTERS = 50_000
# Quoting doubles every quotation mark inside a cell.
_LONE_QUOTE = re.compile(r'"(?<=[^\t\n"]")[^\t\n"]')
_UNQUOTED_HINT = "; if quotation marks are plain text in this file, pass --no-quotes"


def _is_several(row: Sequence[str]) -> bool:
    """Whether a row read with quoting is really several whole rows without."""
    lines = "\t".join(row).split("\n")
    return len(row) > 1 < len(lines) and all(line.count("\t") == len(row) - 1 for line in lines)


def _likeliest(delimiters: list[str], head: list[str]) -> str:
    if len(delimiters) == 1:
        return delimiters[0]
    import clevercsv  # It takes a seventh of a second.

    sample = "\n".join(head)[:_SAMPLE_CHARACTERS].replace("\0", "")
    found = getattr(clevercsv.Sniffer().sniff(sample, delimiters), "delimiter", "")
    return found if found in delimiters else delimiters[0]


class DelimitedReader(GridReader):
    advice = "; check its quotation marks, or pass --delimiter, --quotes or --no-quotes"

    def prepare(self) -> None:
        head = self.file.first_block.split("\n", _HEAD_LINES)[:_HEAD_LINES]
        self.delimiter = _likeliest(self._candidates(head), head)
        # As in "text, label", where the blank belongs to the delimiter and not to the cell.
        names = self._header(head, self.delimiter)
        self.is_spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        self.quoted = self.options.quoted is not False
        if self.options.quoted is None and self.delimiter == "\t":
            self.quoted = self._is_quoted_tsv()
        first_line = next(self.file.blocks(""), "").partition("\n")[0]
        self.line_end = "\r\n" if first_line.endswith("\r") else "\n"

    def _header(self, head: list[str], delimiter: str) -> list[str]:
        rows = (line.replace('"', "").split(delimiter) for line in head)
        return next(filter(self.columns.is_header, rows), [])

    def _candidates(self, head: list[str]) -> list[str]:
        """The delimiters that the user and the header leave open, the format's own first."""
        given = "\t" if self.options.delimiter in ("\\t", "tab") else self.options.delimiter
        if given is not None:
            if len(given) != 1 or given in '"\r\n':
                raise VariataError(f"a delimiter is one character, such as ';', not {given!r}")
            return [given]
        known = list(dict.fromkeys(_USUAL_DELIMITER[self.format] + ",;\t|"))
        if not self.options.header:
            return known
        # Only the first such line counts: a later one is data that happens to hold the word.
        header = next(([line] for line in head if any(self._header([line], d) for d in known)), [])
        widths = {delimiter: len(self._header(header, delimiter)) for delimiter in known}
        widest = [delimiter for delimiter in known if widths[delimiter] == max(widths.values())]
        # A single column has no delimiter to find.
        return widest[:1] if max(widths.values()) == 1 else widest

    def _is_quoted_tsv(self) -> bool:
        """TSV comes with Excel's quoting or with none, and a sample cannot tell which.

        It is taken as quoted only if the whole file is valid that way and no row is swallowed.
        """
        has_quotes = False
        for block in self.file.blocks():
            if '"' in block:
                has_quotes = True
                if _LONE_QUOTE.search(block):
                    return False
        try:
            return has_quotes and not any(any(map(_is_several, rows)) for rows, _ in self.blocks())
        except FileError:
            return False

    def blocks(self) -> Iterator[Block]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
        blocks_read = 0

        def texts() -> Iterator[io.StringIO]:
            nonlocal blocks_read
            for blocks_read, block in enumerate(self.file.blocks(""), 1):  # noqa: B007
                yield io.StringIO(block, newline="")

        parser = csv.reader(
            chain.from_iterable(texts()),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.is_spaced,
            strict=True,
        )
        rows: list[Sequence[Any]] = []
        # Each row starts where the one before it ended.
        starts, block = [1], 1
        try:
            for row in parser:
                rows.append(row)
                starts.append(parser.line_num + 1)
                if blocks_read > block:
                    yield rows, starts[:-1]
                    rows, starts, block = [], starts[-1:], blocks_read
        except csv.Error as error:
            problem = f"a quotation mark is not closed or not doubled ({error}){_UNQUOTED_HINT}"
            raise self.fault(starts[-1], problem) from None
        yield rows, starts[:-1]


class DelimitedWriter(Writer):
    runs_formulas = True

    def prepare(self) -> None:
        source = self.source
        self.names: list[str] | None = None
        self.delimiter, self.quoted, self.line_end = _USUAL_DELIMITER[self.format], True, "\n"
        if isinstance(source, DelimitedReader) and source.format == self.format:
            self.delimiter, self.quoted = source.delimiter, source.quoted
            self.line_end = source.line_end
            if source.file.start.startswith(codecs.BOM_UTF8):
                # Excel reads UTF-8 only if it is marked.
                self.stream.write(codecs.BOM_UTF8)

    def write(self, piece: Piece) -> None:
        table = piece.table
        if self.names is None:
            self.names = all_names(self.source, table)
            if self.source.options.header:
                own = getattr(self.source, "header", [])
                self._write_rows([[to_cell(name)] for name in (*own, *self.names[len(own) :])])
        if len(table):
            self._write_rows([table.values(name) for name in self.names])

    def _write_rows(self, columns: list[list[Any]]) -> None:
        cells = [self._cells(column) for column in columns]
        if len(cells) == 1 and self.quoted:
            cells[0] = [cell or '""' for cell in cells[0]]  # Or it would be an empty line.
        rows = map(self.delimiter.join, zip(*cells, strict=True))
        self.emit(self.line_end.join(rows) + self.line_end)

    def _cells(self, column: list[Any]) -> list[str]:
        """Quoted as by csv.writer, which is slower because it looks at each character in turn."""
        if set(map(type, column)) != {str}:
            column = list(map(to_cell, column))
        delimiter, whole = self.delimiter, "".join(column)
        if not any(mark in whole for mark in (delimiter, "\n", "\r", *'"' * self.quoted)):
            return column
        if not self.quoted:
            raise VariataError(
                "an edit put a line break or the delimiter into a cell, "
                "which a file without quoting cannot hold; write another format"
            )
        return [
            '"' + c.replace('"', '""') + '"'
            if delimiter in c or '"' in c or "\n" in c or "\r" in c
            else c
            for c in column
        ]
