"""Excel workbooks."""

import datetime
import io
import math
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from typing import Any

from variata.dataset import Lists, Piece
from variata.dataset.columns import listed
from variata.dataset.tables import Rows
from variata.errors import VariataError
from variata.extras import require
from variata.formats.base import Chunk, Writer, all_names
from variata.formats.grid import Block, GridReader
from variata.formats.values import Number, to_cell

openpyxl = require("openpyxl", "excel")

MAX_UNPACKED_BYTES = 1 << 31
_BLOCK_ROWS = 2048
# How Excel stores a carriage return, which XML would turn into a line feed.
_RETURN = "_x000D_"
# Excel's own limits.
_MAX_ROWS, _MAX_CELL_CHARACTERS, _MAX_DIGITS = 1_048_576, 32_767, 15


class _Sheet(Lists):
    def texts(self, name: str) -> Rows:
        # Excel makes a number or a date of any cell that looks like one. Those are left alone.
        return [value if isinstance(value, str) else None for value in self.values(name)]


class WorkbookReader(GridReader):
    """Reads one sheet. A formula gives its last result, since its references would not move."""

    unit = "row"
    pads_rows = True

    @contextmanager
    def _book(self, results: bool) -> Iterator[Any]:
        with self.file.binary() as stream:
            try:
                if (
                    sum(i.file_size for i in zipfile.ZipFile(stream).infolist())
                    > MAX_UNPACKED_BYTES
                ):
                    raise VariataError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB; use CSV")
                with warnings.catch_warnings(action="ignore"):
                    book = openpyxl.load_workbook(stream, read_only=True, data_only=results)
                with closing(book):
                    for sheet in book.worksheets:
                        sheet.reset_dimensions()  # Some programs state too few rows.
                    yield book
            except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
                raise VariataError(f"this is not a whole .xlsx workbook ({error})") from None

    def prepare(self) -> None:
        with self._book(results=True) as book:
            heads = {s.title: list(islice(s.values, 30)) for s in book.worksheets}
        used = [title for title, rows in heads.items() if any(map(any, rows))]
        fitting = [
            title for title in used if any(map(self.columns.is_header, heads[title]))
        ] or used
        if self.options.sheet is not None:
            fitting = [title for title in heads if title.lower() == self.options.sheet.lower()]
        if len(fitting) != 1:
            raise VariataError(
                f"choose one of the sheets {listed(list(heads))} with --sheet"
                if used
                else "it holds no rows"
            )
        self.title = fitting[0]
        # By column, so that dates, percentages and padded numbers look as they did.
        self.number_formats: dict[int, str] = {}
        if len(used) > 1:
            self.notes["sheet"] = f"Read only the sheet {self.title!r}."

    def blocks(self) -> Iterator[Block]:
        with ExitStack() as stack:
            rows = enumerate(stack.enter_context(self._book(results=False))[self.title].rows, 1)
            results: Iterator[tuple[int, Any]] | None = None
            while block := list(islice(rows, _BLOCK_ROWS)):
                values: list[Sequence[Any]] = []
                for number, cells in block:
                    if any(cell.data_type == "f" for cell in cells):
                        if results is None:
                            book = stack.enter_context(self._book(results=True))
                            results = enumerate(book[self.title].rows, 1)
                        computed = next(row for at, row in results if at == number)
                        cells = self._computed(cells, computed, number)
                    values.append(self._values(cells))
                # A column may have values but no heading.
                width = len(getattr(self, "header", ())) or max(map(len, values))
                yield [[*v, *[None] * (width - len(v))] for v in values], [n for n, _ in block]

    def _computed(self, cells: Any, results: Any, number: int) -> Any:
        for cell, result in zip(cells, results, strict=True):
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                problem = f"the formula in {cell.coordinate} has no stored result"
                raise self.fault(number, f"{problem}; open and save the workbook in a spreadsheet")
        self.notes["formulas"] = "Formulas were read as their results."
        return results

    def _values(self, cells: Any) -> list[Any]:
        for place, cell in enumerate(cells):
            if place not in self.number_formats and not isinstance(cell.value, str | None):
                self.number_formats[place] = cell.number_format
        values = [cell.value for cell in cells]
        values = [v.replace(_RETURN, "\r") if isinstance(v, str) else v for v in values]
        while values and values[-1] is None:
            values.pop()
        return values

    def chunks(self) -> Iterator[Chunk]:
        for table, numbers in super().chunks():
            yield _Sheet({name: table.values(name) for name in table.names}), numbers


class WorkbookWriter(Writer):
    def prepare(self) -> None:
        self.book = openpyxl.Workbook(write_only=True)
        self.sheet = self.book.create_sheet(getattr(self.source, "title", "Sheet1"))
        self.names: list[str] | None = None
        self.rows = 0

    def write(self, piece: Piece) -> None:
        if self.names is None:
            self.names = all_names(self.source, piece.table)
            if self.source.options.header:
                own = getattr(self.source, "header", [])
                self._append([*own, *self.names[len(own) :]])
        for row in zip(*map(piece.table.values, self.names), strict=True):
            self._append(row)

    def _append(self, row: Sequence[Any]) -> None:
        self.rows += 1
        if self.rows > _MAX_ROWS:
            raise VariataError(f"a workbook holds {_MAX_ROWS:,} rows; write CSV or Parquet")
        self.sheet.append([self._cell(place, value) for place, value in enumerate(row)])

    def _cell(self, place: int, value: Any) -> Any:
        if value is None or isinstance(value, bool):
            return value
        cell = openpyxl.cell.WriteOnlyCell(self.sheet)
        is_time = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        if is_time and getattr(value, "tzinfo", None) is None:
            cell.value = value
        elif _fits_number(value):
            # As its own digits: openpyxl would round to 16.
            cell.value, cell.data_type = repr(value), "n"
        else:
            self._set_text(cell, to_cell(value))
            return cell
        shown = getattr(self.source, "number_formats", {}).get(place)
        if shown and openpyxl.styles.is_date_format(shown) == is_time:
            cell.number_format = shown
        return cell

    def _set_text(self, cell: Any, text: str) -> None:
        try:
            if len(text.replace("\r", _RETURN).encode("utf-16-le")) > 2 * _MAX_CELL_CHARACTERS:
                raise VariataError(
                    f"a workbook's cell holds {_MAX_CELL_CHARACTERS:,} characters, "
                    f"too few for {text!r:.40}...; write another format"
                )
            cell.value = text.replace("\r", _RETURN)
        except (openpyxl.utils.exceptions.IllegalCharacterError, UnicodeError):
            raise VariataError(
                f"a workbook cannot hold the control character in {text!r:.60}; write JSONL"
            ) from None
        # Otherwise "=1+1" would become a formula and "#N/A" an error.
        cell.data_type = "s"

    def finish(self) -> None:
        # A zip file needs to seek, and one that fails half-way complains again when collected.
        packed = io.BytesIO()
        self.book.save(packed)
        self.stream.write(packed.getbuffer())

    def release(self) -> None:
        if not self.sheet.closed:
            with suppress(OSError):
                self.sheet.close()


def _fits_number(value: Any) -> bool:
    if isinstance(value, int):
        return len(str(abs(value))) <= _MAX_DIGITS
    return isinstance(value, float | Number) and math.isfinite(float(repr(value)))
