"""CSV and TSV."""

import codecs
import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import clevercsv

from variata.dataset import Piece
from variata.errors import VariataError
from variata.formats.base import Writer, all_names
from variata.formats.grid import Block, GridReader
from variata.formats.values import to_cell
from variata.limits import MAX_ROW_CHARACTERS

_USUAL_DELIMITER = {"csv": ",", "tsv": "\t"}
_UNQUOTED_HINT = "; if quotation marks are plain text in this file, pass --no-quotes"


class DelimitedReader(GridReader):
    advice = "; quote cells that hold the delimiter, or pass the right --delimiter"

    def prepare(self) -> None:
        given = self.options.delimiter
        given = "\t" if given in ("\\t", "tab") else given
        if given is not None and (len(given) != 1 or given in '"\r\n'):
            raise VariataError(f"a delimiter is one character, such as ';', not {given!r}")
        usual = _USUAL_DELIMITER[self.format]
        head = self.file.first_block.split("\n", 30)[:30]
        if self.columns.is_header(head[:1]):
            given = given or usual  # A single column has no delimiter to find.
        dialect = clevercsv.Sniffer().sniff(self._sample(head), given or ",;\t|")
        self.delimiter = given or (dialect and dialect.delimiter) or usual
        # Quoting is part of CSV. Many TSV files have none, and their texts may start with a quote.
        is_quoted = self.delimiter != "\t" or bool(dialect and dialect.quotechar == '"')
        self.quoted = is_quoted if self.options.quoted is None else self.options.quoted
        # As in "text, label", where the blank belongs to the delimiter and not to the cell.
        names = next(
            (c for line in head if self.columns.is_header(c := line.split(self.delimiter))), []
        )
        self.is_spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        first_line = next(self.file.blocks(""), "").partition("\n")[0]
        self.line_end = "\r\n" if first_line.endswith("\r") else "\n"

    def _sample(self, head: list[str]) -> str:
        """The first lines, and the first that show how the file uses quotation marks."""
        telling: Iterator[str] = iter(())
        if any("\t" in line for line in head):
            later = islice(chain.from_iterable(lines for _, lines in self.file.lines()), 30, None)
            telling = (line for line in later if '"' in line)
        lines = [*head, *islice(telling, 100)]
        return (
            "\n".join([line for line in lines if len(line) < 5000] or [head[0][:5000]]).replace(
                "\0", ""
            )
            + "\n"
        )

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
                    yield self._checked(rows, starts)
                    rows, starts, block = [], starts[-1:], blocks_read
        except csv.Error as error:
            problem = f"a quotation mark is not closed or not doubled ({error}){_UNQUOTED_HINT}"
            raise self.fault(starts[-1], problem) from None
        yield self._checked(rows, starts)

    def _checked(self, rows: list[Sequence[Any]], starts: list[int]) -> Block:
        """Refuse a TSV cell that seems to have swallowed other rows."""
        if (
            self.delimiter == "\t"
            and not self.options.quoted
            and starts[-1] - starts[0] > len(rows)
        ):
            for row, line in zip(rows, starts, strict=False):
                lines = "\t".join(row).splitlines()
                if len(row) > 1 < len(lines) and all(t.count("\t") == len(row) - 1 for t in lines):
                    raise self.fault(
                        line,
                        f"this is either one quoted row or {len(lines)} rows; "
                        "pass --quotes or --no-quotes",
                    )
        return rows, starts[:-1]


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
