"""The formats, and which one a file is in."""

import importlib
import json
import os
import re
from pathlib import PurePath
from typing import NamedTuple

from variata.annotations.schemes import is_entity_tags
from variata.dataset import Columns
from variata.errors import VariataError
from variata.formats.base import Reader, Writer
from variata.formats.conll import column_values, is_numbering, sample_of
from variata.formats.lines import FASTTEXT_PREFIX
from variata.formats.sentences import DOCSTART
from variata.formats.streams import Input, PathName


class Format(NamedTuple):
    """Its classes are `<stem>Reader` and `<stem>Writer` in `module`, imported when needed."""

    module: str
    stem: str
    extensions: tuple[str, ...] = ()


FORMATS = {
    "csv": Format("delimited", "Delimited", (".csv",)),
    "tsv": Format("delimited", "Delimited", (".tsv", ".tab")),
    "xlsx": Format("workbook", "Workbook", (".xlsx",)),
    "json": Format("json_rows", "Json", (".json",)),
    "jsonl": Format("json_rows", "JsonLines", (".jsonl", ".ndjson")),
    "parquet": Format("parquet", "Parquet", (".parquet", ".pq")),
    "conll": Format("conll", "Conll", (".conll", ".iob", ".iob2", ".bio", ".bioes", ".bmes")),
    "conllu": Format("conllu", "Conllu", (".conllu",)),
    "lines": Format("lines", "Lines"),
    "eda": Format("lines", "Lines"),
    "fasttext": Format("lines", "Lines"),
}
_LINES = 200
_UNCLEAR = (
    "it has columns but no header that names them; pass --format conll, eda or lines, "
    "or --format csv --no-header --text-column NUMBER"
)
# A short first or last cell, as in "1,good soup" or "good soup;positive".
_EDGE_LABELS = (re.compile(r"^([^\s,;|]{1,40})[,;|]\S"), re.compile(r"[,;|]([^\s,;|]{1,40})$"))
_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
_UNSUPPORTED = (".xls", ".ods", ".arrow", ".feather", ".zip", ".bz2", ".xz", ".zst", ".xml", ".pdf")


def _class(name: str, role: str) -> type:
    if name not in FORMATS:
        raise VariataError(f"there is no format {name!r}; the formats are {', '.join(FORMATS)}")
    module, stem, _ = FORMATS[name]
    found: type = getattr(importlib.import_module(f"variata.formats.{module}"), stem + role)
    return found


def reader_class(name: str) -> type[Reader]:
    return _class(name, "Reader")


def writer_class(name: str) -> type[Writer]:
    return _class(name, "Writer")


def extension(path: PathName) -> str:
    return PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix


def _by_extension(path: PathName) -> str | None:
    suffix = extension(path)
    if suffix in _UNSUPPORTED:
        raise VariataError(f"{suffix} files are not supported; use one of {', '.join(FORMATS)}")
    return next((name for name, known in FORMATS.items() if suffix in known.extensions), None)


def output_format(path: PathName, source: Reader) -> str:
    """The extension's format, or the input's if the extension is the same or says nothing."""
    if extension(path) == extension(source.file.name):
        return source.format
    named = _by_extension(path)
    if (named, source.format) == ("conll", "conllu"):
        return source.format
    if named is None and source.format in ("xlsx", "parquet") and extension(path):
        raise VariataError(f"{os.fspath(path)} names no format; pass --output-format")
    return named or source.format


def input_format(file: Input, columns: Columns) -> str:
    named = _by_extension(file.name)
    if named in ("parquet", "xlsx") or file.start[:4] in _MAGIC:
        return _MAGIC.get(file.start[:4], str(named))
    if named in ("csv", "tsv", "conllu"):
        return named
    text = file.start.decode(file.encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")
    lines = [line for line in text.split("\n", _LINES)[:_LINES] if line.strip()]
    if named == "conll":
        return "conllu" if _is_treebank(lines) else named
    # Hugging Face and pandas write JSON Lines to .json files, and arrays turn up in .jsonl.
    if named or re.match(r'\s*(\{\s*"|\[\s*\{)', text):
        return _json_kind(lines, named)
    return _text_kind(text, lines, columns)


def _json_kind(lines: list[str], named: str | None) -> str:
    if not lines or lines[0].lstrip()[:1] == "[":
        return "json" if lines else "jsonl"
    try:
        first = json.loads(lines[0])
    except (ValueError, RecursionError):
        return named or "json"
    is_wrapper = len(lines) == 1 and isinstance(first, dict) and not Columns().is_header(first)
    return "json" if is_wrapper and named != "jsonl" else "jsonl"


def _is_treebank(lines: list[str]) -> bool:
    cells = next((line.split("\t") for line in lines if line[0] != "#"), [])
    return len(cells) == 10 and cells[0][:1] == "1" and (cells[6] == "_" or cells[6].isdigit())


def _text_kind(text: str, lines: list[str], columns: Columns) -> str:
    """Never takes a file for plain lines if it seems to have labels, which edits would spoil."""
    if not lines:
        return "lines"
    if lines[0].startswith(FASTTEXT_PREFIX):
        return "fasttext"
    if _is_treebank(lines):
        return "conllu"
    for delimiter in "\t,;":
        cells = lines[0].replace('"', "").split(delimiter)
        is_terse = all(len(cell.split()) <= 2 for cell in cells)
        if len(cells) > 1 and is_terse and columns.is_header(cells) and "O" not in cells:
            return "tsv" if delimiter == "\t" else "csv"
    separator, sample = sample_of("\n".join(text.split("\n", _LINES)[:_LINES]))
    lines = [line for line in lines if not line.startswith(("#", DOCSTART))]
    values = column_values(sample)
    if len(values) > 1:
        # A lone "I" would pass for a tag.
        tags = (sum(v != "I" and is_entity_tags([v]) for v in column) for column in values)
        if max(tags) > 0.8 * len(lines):
            return "conll"
        phrases = [sum(" " in value.strip() for value in column) for column in values]
        is_sentences = len(sample) > 1 and len(values[0]) > 2 * len(sample)
        if separator == "\t" and len(values) == 2 and not lines[0].startswith('"'):
            labels, texts = (sum(map(len, column)) for column in values)
            is_prose = phrases[1] > (len(lines) / 2 if is_sentences else 0)
            if is_prose and (labels < texts or not phrases[0]):
                return "eda"
        is_uniform = all(len(line.split()) == len(values) for line in lines)
        if separator == "\t" or (is_sentences and (is_uniform or is_numbering(sample, 0))):
            raise VariataError(_UNCLEAR)
    for pattern in _EDGE_LABELS:
        labels_found = [match[1] for line in lines if (match := pattern.search(line))]
        if len(labels_found) == len(lines) > 1 and 2 * len(set(labels_found)) <= len(lines):
            raise VariataError(_UNCLEAR)
    return "lines"
