"""One text to a line: alone, after a label and a tab as in EDA, or after fastText's labels."""

import re
from collections.abc import Iterator

from variata.dataset import Lists, Piece, shape_of
from variata.dataset.columns import listed
from variata.dataset.shapes.text import TextShape
from variata.errors import VariataError
from variata.formats.base import Chunk, Reader, Writer, all_names
from variata.formats.values import one_line, to_cell

FASTTEXT_PREFIX = "__label__"
_LABELLED = {
    "eda": (re.compile(r"([^\t]*)\t(.*)"), "a label, a tab and the text"),
    "fasttext": (
        re.compile(rf"({FASTTEXT_PREFIX}\S+(?:\s+{FASTTEXT_PREFIX}\S+)*)[ \t]?(.*)"),
        f"{FASTTEXT_PREFIX}NAME and the text",
    ),
}


class LinesReader(Reader):
    def chunks(self) -> Iterator[Chunk]:
        for first, lines in self.file.lines():
            if self.format == "lines":
                # Empty lines stay, so that the output can line up with a parallel file.
                yield Lists({"text": lines}), range(first, first + len(lines))
                continue
            numbers = [number for number, line in enumerate(lines, first) if line.strip()]
            rows = [self._split(lines[number - first], number) for number in numbers]
            yield (
                Lists({"label": [row[0] for row in rows], "text": [row[1] for row in rows]}),
                numbers,
            )

    def _split(self, line: str, number: int) -> tuple[str | list[str], str]:
        pattern, expected = _LABELLED[self.format]
        match = pattern.fullmatch(line)
        if not match or (self.format == "eda" and "\t" in match[2].rstrip()):
            raise self.fault(number, f"expected {expected}")
        if self.format == "eda":
            return match[1], match[2]
        return [name.removeprefix(FASTTEXT_PREFIX) for name in match[1].split()], match[2]


class LinesWriter(Writer):
    def prepare(self) -> None:
        self.names: list[str] = []

    def _choose_columns(self, piece: Piece) -> None:
        shape = shape_of(piece.table, self.source.columns)
        if not isinstance(shape, TextShape):
            raise VariataError(f"the format {self.format} holds plain texts only")
        if self.format != "lines" and shape.label is None:
            raise VariataError(f"the format {self.format} needs a label; pass --label-column")
        self.names = [shape.texts[0], *([str(shape.label)] if self.format != "lines" else [])]
        if lost := [n for n in all_names(self.source, piece.table) if n not in self.names]:
            raise VariataError(
                f"the format {self.format} has no room for {listed(lost)}; write another format"
            )

    def write(self, piece: Piece) -> None:
        if not len(piece.table):
            return
        if not self.names:
            self._choose_columns(piece)
        lines = list(map(to_cell, piece.table.values(self.names[0])))
        if self.format != "lines":
            lines = list(map(self._labelled, piece.table.values(self.names[1]), lines))
        where = f"the format {self.format}"
        self.emit("".join([one_line(line, where) + "\n" for line in lines]))

    def _labelled(self, label: object, text: str) -> str:
        if self.format == "eda":
            if "\t" in to_cell(label) + text.rstrip():
                raise VariataError(f"the format eda cannot hold the tab in {text!r:.60}")
            return f"{to_cell(label)}\t{text}"
        names = list(map(to_cell, label if isinstance(label, list) else [label]))
        if not names or any(name.split() != [name] for name in names):
            raise VariataError(f"a fastText label is one word, not {label!r}")
        return " ".join([*(FASTTEXT_PREFIX + name for name in names), text])
