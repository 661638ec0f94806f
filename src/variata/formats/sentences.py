"""What CoNLL and CoNLL-U share: sentences between empty lines, and their comments."""

import re
from collections.abc import Iterator
from typing import Any

from variata.dataset import Piece
from variata.formats.streams import Input, check_row_size
from variata.formats.values import one_line, to_cell

DOCSTART = "-DOCSTART-"
_TRAILING_BLANKS = re.compile(r"(?<![ \t])[ \t]++$", re.MULTILINE)
_BEFORE_DOCUMENT = re.compile(rf"(?:\n|\A)[ \t]*(?={DOCSTART})")
_KEYED = re.compile(r"^#[ ]*(sent_id|text)[ ]*=[ ]?(.*)$", re.MULTILINE)
# Said once for a document or paragraph, so a copy must not say it again.
_OPENING = re.compile(rf"^(?:{DOCSTART}.*\n*|#[ ]*(?:newdoc|newpar|global\.).*\n?)", re.MULTILINE)


def paragraphs(file: Input) -> Iterator[list[tuple[int, str]]]:
    """Runs of lines between empty ones, each after the number of its first line."""
    line, rest = 1, ""
    blocks = file.blocks()
    while (block := next(blocks, None)) is not None or rest:
        if block is None:
            text, rest = rest, ""
        else:
            if " \n" in block or "\t\n" in block or block.endswith((" ", "\t")):
                block = _TRAILING_BLANKS.sub("", block)
            text, gap, rest = (rest + block).rpartition("\n\n")
            check_row_size(len(rest))
            if not gap:
                continue
        found = []
        for part in text.split("\n\n"):
            if body := part.strip("\n"):
                found.append((line + (part[0] == "\n"), body))
            line += part.count("\n") + 2
        yield list(_parted_at_documents(found)) if DOCSTART in text else found


def _parted_at_documents(found: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A document's marker opens a paragraph, also if it is indented or follows a token."""
    for line, body in found:
        for part in _BEFORE_DOCUMENT.split(body):
            if part:
                yield line, part
                line += part.count("\n") + 1


def comment_fields(comments: str) -> dict[str, Any]:
    """A row's keys for the lines above its tokens."""
    return dict(_KEYED.findall(comments)) | {"comments": comments}


class Comments:
    """Writes the lines above each sentence, with its current identifier and text."""

    def __init__(self) -> None:
        self.last_source = -1

    def of(self, piece: Piece, token_columns: list[str]) -> list[str]:
        table, sources = piece.table, piece.source.tolist()
        names = [name for name in table.names if name not in token_columns]
        previous = [self.last_source, *sources]
        self.last_source = previous[-1]
        if not names:
            return [""] * len(table)
        rows = zip(table.records(), sources, previous, strict=False)
        return [self._lines(row, names, source != before) for row, source, before in rows]

    @staticmethod
    def _lines(row: dict[str, Any], names: list[str], is_first: bool) -> str:
        values = {
            name: one_line(to_cell(row[name]), "a CoNLL comment")
            for name in names
            if name != "comments" and row.get(name) is not None
        }
        text = to_cell(row.get("comments"))
        if not is_first:
            text = _OPENING.sub("", text)
        text = _KEYED.sub(lambda m: m[0][: m.start(2) - m.start()] + values.pop(m[1], m[2]), text)
        if text and not text.endswith("\n"):
            text += "\n"
        return text + "".join(f"# {name} = {value}\n" for name, value in values.items())
