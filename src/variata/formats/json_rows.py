"""JSON Lines, and JSON documents that hold a list of rows or SQuAD's articles."""

import json
from collections.abc import Iterator
from typing import Any

from variata.dataset import Piece, Records
from variata.errors import VariataError
from variata.formats.base import Chunk, Reader, Writer
from variata.formats.values import DECODER, each_to_json, to_json

MAX_DOCUMENT_BYTES = 1 << 29
_DOCUMENT_CHUNK = 2048


class _Line(dict[str, Any]):
    """A row that remembers its spelling. Its copies are plain dictionaries."""

    __slots__ = ("text",)
    text: str


def _problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"this is not valid JSON ({error.msg}: column {error.colno})"
    return "this JSON is nested too deeply" if isinstance(error, RecursionError) else str(error)


class JsonLinesReader(Reader):
    def chunks(self) -> Iterator[Chunk]:
        for first, lines in self.file.lines():
            rows: list[dict[str, Any]] = []
            numbers = []
            for number, line in enumerate(lines, first):
                # Files joined with cat keep each one's byte-order mark.
                if text := line.strip(" \t\ufeff"):
                    rows.append(self._row(text, number))
                    numbers.append(number)
            yield Records(rows), numbers

    def _row(self, text: str, number: int) -> _Line:
        try:
            value, end = DECODER.raw_decode(text)
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except (ValueError, RecursionError) as error:
            raise self.fault(number, _problem(error)) from None
        if type(value) is not dict:
            raise self.fault(number, 'each line must be an object, such as {"text": "..."}')
        row = _Line(value)
        row.text = text
        return row


def _spelled(piece: Piece) -> list[str]:
    rows = piece.table.records()
    fresh = iter(each_to_json([row for row in rows if type(row) is not _Line]))
    return [row.text if type(row) is _Line else next(fresh) for row in rows]


class JsonLinesWriter(Writer):
    def write(self, piece: Piece) -> None:
        self.emit("\n".join([*_spelled(piece), ""]))


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


class JsonReader(Reader):
    """Holds the whole document. SQuAD's rows are its paragraphs, each with its article's keys."""

    unit = "row"

    def prepare(self) -> None:
        document = self._document()
        # The object around the rows, and their key in it.
        self.wrapper: dict[str, Any] = {}
        self.key: str | None = None
        if isinstance(document, dict):
            keys = [key for key, value in document.items() if _is_rows(value)]
            if len(keys) != 1:
                found = f"several: {', '.join(keys)}" if keys else "none"
                raise VariataError(f"expected one list of objects, and found {found}")
            self.wrapper, self.key, document = document, keys[0], document[keys[0]]
        self.rows = self._objects(document)
        # For each paragraph: its article's number, and that article.
        self.articles: list[tuple[int, dict[str, Any]]] = []
        if self.rows and all(isinstance(row.get("paragraphs"), list) for row in self.rows):
            self.unit = "paragraph"
            articles, self.rows = self.rows, []
            for number, article in enumerate(articles):
                shared = {key: value for key, value in article.items() if key != "paragraphs"}
                self.rows += [shared | row for row in self._objects(article["paragraphs"])]
                self.articles += [(number, shared)] * len(article["paragraphs"])

    def _document(self) -> Any:
        with self.file.binary() as stream:
            data = stream.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise VariataError(f"a JSON document may have {MAX_DOCUMENT_BYTES >> 20} MB; use JSONL")
        try:
            return DECODER.decode(data.decode(self.file.encoding))
        except (ValueError, RecursionError) as error:
            line = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
            raise VariataError(line + _problem(error)) from None

    def _objects(self, rows: Any) -> list[dict[str, Any]]:
        if not isinstance(rows, list):
            raise VariataError('expected a list of objects, such as [{"text": "..."}]')
        for number, row in enumerate(rows, 1):
            if not isinstance(row, dict):
                raise self.fault(number, 'each row must be an object, such as {"text": "..."}')
        return rows

    def chunks(self) -> Iterator[Chunk]:
        for start in range(0, len(self.rows), _DOCUMENT_CHUNK):
            rows = self.rows[start : start + _DOCUMENT_CHUNK]
            self.file.share_read = (start + len(rows)) / len(self.rows)
            yield Records(rows), range(start + 1, start + len(rows) + 1)


def _opened(outer: dict[str, Any], key: str) -> str:
    """An object up to the start of the list under `key`, which comes last."""
    others = {name: value for name, value in outer.items() if name != key}
    return to_json(others | {key: []}).removesuffix("]}")


class JsonWriter(Writer):
    def prepare(self) -> None:
        source = self.source
        self.articles = source.articles if isinstance(source, JsonReader) else []
        self.article = -1
        self.separator, self.end = "\n", "\n]\n"
        if isinstance(source, JsonReader) and source.key is not None:
            self.emit(_opened(source.wrapper, source.key))
            self.end = "\n]}\n"
        else:
            self.emit("[")

    def write(self, piece: Piece) -> None:
        if self.articles:
            for row, source in zip(piece.table.records(), piece.source.tolist(), strict=True):
                self._write_paragraph(row, *self.articles[source])
        elif len(piece.table):
            self.emit(self.separator + ",\n".join(_spelled(piece)))
            self.separator = ",\n"

    def _write_paragraph(self, row: dict[str, Any], number: int, article: dict[str, Any]) -> None:
        if number != self.article:
            before = "\n" if self.article < 0 else "\n]},\n"
            self.emit(before + _opened(article, "paragraphs"))
            self.article, self.separator = number, "\n"
        own = {k: value for k, value in row.items() if k not in article or article[k] != value}
        self.emit(self.separator + to_json(own))
        self.separator = ",\n"

    def finish(self) -> None:
        self.emit("\n]}" * (self.article >= 0) + self.end)
