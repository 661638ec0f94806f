"""CoNLL: a token to a line, in any columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from variata.annotations.schemes import is_chunk_tags, is_entity_tags
from variata.dataset import Piece, Records, shape_of
from variata.dataset.shapes.tokens import TokenShape
from variata.errors import VariataError
from variata.formats.base import Chunk, Reader, Writer
from variata.formats.sentences import DOCSTART, Comments, comment_fields, paragraphs
from variata.formats.values import to_cell

_KEYED_COMMENT = re.compile(r"#[ ]*[\w.:]+(?: id)?[ ]+=[ ]|#(?:begin|end) document")
_BLANKS = re.compile(r"[ \t]+")
_BRACKET = re.compile(r"\(\w+[*(]")


# Sentences as lists of columns.
Sample = list[list[tuple[str, ...]]]


def sample_of(text: str) -> tuple[str, Sample]:
    """The separator, and the sentences at the start of a file in their commonest width."""
    runs = [run.split("\n") for run in re.split(r"\n[ \t]*\n", text)]
    runs = [[line.rstrip(" \t") for line in run if not line.startswith(DOCSTART)] for run in runs]
    plain = [line for run in runs for line in run if line and line[0] != "#"]
    separator = "\t" if 2 * sum("\t" in line for line in plain) > len(plain) else " "
    split = (lambda line: line.split("\t")) if separator == "\t" else _split_on_blanks
    widths = [len(split(line)) for line in plain]
    width = max(set(widths), key=widths.count, default=1)
    sentences = ([split(line) for line in run if line and line[0] != "#"] for run in runs)
    rows = ([cells for cells in sentence if len(cells) == width] for sentence in sentences)
    return separator, [list(zip(*sentence, strict=True)) for sentence in rows if sentence]


def _split_on_blanks(line: str) -> list[str]:
    return _BLANKS.split(line.strip(" \t"))


def column_values(sample: Sample) -> list[list[str]]:
    return [list(chain.from_iterable(column)) for column in zip(*sample, strict=True)]


def is_numbering(sample: Sample, place: int) -> bool:
    cells = [sentence[place] for sentence in sample]
    counting = sum(c[0] in ("0", "1") and all(v[:1].isdigit() for v in c) for c in cells)
    return len(sample[0]) > 1 and 2 * counting > len(cells)


def _is_heads(sample: Sample, place: int) -> bool:
    cells = [sentence[place] for sentence in sample]
    is_tree = (
        "0" in c and all(v.isdecimal() and n != int(v) for n, v in enumerate(c, 1)) for c in cells
    )
    return all(is_tree) and any(len(set(c)) > 2 or "2" in c for c in cells)


def _tags_place(values: list[list[str]], free: list[int]) -> int:
    """The outermost entity tags if there are any, or else the last column."""
    tagged = [place for place in free if is_entity_tags(values[place])]

    def rank(place: int) -> tuple[bool, bool]:
        return is_chunk_tags(values[place]), set(values[place]) == {"O"}

    return min(tagged, key=rank) if tagged else free[-1]


class ConllReader(Reader):
    """Its columns are `id`, `tokens`, `tags`, `head`, `deprel`, and `column3` and the like."""

    def prepare(self) -> None:
        self.separator, sample = sample_of(self.file.first_block)
        if not sample:
            raise VariataError("it holds no sentences")
        values = column_values(sample)
        if any(_BRACKET.match(value) for column in values[3:] for value in column):
            raise VariataError(
                "bracketed columns such as (PERSON* cannot follow edits; use BIO tags"
            )
        self.names = self._name_columns(sample, values)
        self.tag_place = self.names.index("tags") if "tags" in self.names else None
        self.has_entities = self.tag_place is not None and is_entity_tags(values[self.tag_place])
        self.tail = ""
        others = [name for name in self.names if name not in ("tokens", "tags")]
        tags = "tags" if self.tag_place is not None else None
        self.columns = replace(self.columns, text="tokens", tags=tags, per_token=others)

    def _chosen(self, given: str | None, usual: str, width: int) -> int | None:
        if given is None or given == usual:
            return None
        if not given.isdecimal() or not 1 <= int(given) <= width:
            raise VariataError(f"its columns are numbered 1 to {width}; there is no {given!r}")
        return int(given) - 1

    def _name_columns(self, sample: Sample, values: list[list[str]]) -> list[str]:
        width = len(values)
        tokens = self._chosen(next(iter(self.columns.texts), None), "tokens", width)
        tags = self._chosen(self.columns.tags, "tags", width)
        names = {0: "id"} if tokens != 0 and is_numbering(sample, 0) else {}
        if tokens is None:
            free = [place for place in range(width) if place not in names and place != tags]
            tokens = next(
                (p for p in free if not is_entity_tags(values[p])), free[0] if free else 0
            )
        if tokens == tags:
            raise VariataError("the tokens and the tags cannot be the same column")
        names[tokens] = "tokens"
        free = [place for place in range(width) if place not in names and place != tags]
        if (
            head := next((p for p in free if width > 2 and _is_heads(sample, p)), None)
        ) is not None:
            names[head] = "head"
            if head + 1 in free and not is_entity_tags(values[head + 1]):
                names[head + 1] = "deprel"
        free = [place for place in free if place not in names]
        if tags is not None or free:
            names[_tags_place(values, free) if tags is None else tags] = "tags"
        return [names.get(place, f"column{place + 1}") for place in range(width)]

    def chunks(self) -> Iterator[Chunk]:
        above = ""
        for found in paragraphs(self.file):
            rows, lines = [], []
            for line, body in found:
                if body.startswith(("#", DOCSTART)):
                    comments, body = self._split_comments(body)
                    above += comments + "\n" * (not body)
                    line += comments.count("\n")
                if body:
                    row = self._sentence(body, line)
                    rows.append(comment_fields(above) | row if above else row)
                    lines.append(line)
                    above = ""
            yield Records(rows), lines
        self.tail = above

    def _split_comments(self, body: str) -> tuple[str, str]:
        lines = body.split("\n")
        count = next((n for n, line in enumerate(lines) if not self._is_comment(line)), len(lines))
        return "".join(line + "\n" for line in lines[:count]), "\n".join(lines[count:])

    def _is_comment(self, line: str) -> bool:
        """A hashtag with the usual columns beside it is a token."""
        if not line.startswith("#"):
            return line.startswith(DOCSTART)
        cells = line.split("\t") if self.separator == "\t" else _split_on_blanks(line)
        if self.names[0] != "tokens" or len(cells) != len(self.names) or _KEYED_COMMENT.match(line):
            return True
        return self.has_entities and not is_entity_tags([cells[self.tag_place or 0]])

    def _sentence(self, body: str, line: int) -> dict[str, Any]:
        # One split for the whole sentence, with each line break left in as a cell of its own.
        separator, step = self.separator, len(self.names) + 1
        cells = body.replace("\n", f"{separator}\n{separator}").split(separator)
        breaks = body.count("\n")
        is_even = len(cells) + 1 == step * (breaks + 1)
        if not is_even or cells[step - 1 :: step].count("\n") != breaks or "" in cells:
            cells = self._uneven_cells(body, line)
        return {name: cells[place::step] for place, name in enumerate(self.names)}

    def _uneven_cells(self, body: str, first: int) -> list[str]:
        cells = []
        for number, line in enumerate(body.split("\n"), first):
            row = line.split("\t") if "\t" in line and self.separator == "\t" else []
            if len(row) != len(self.names) and all(map(str.strip, row[:1])):
                row = _split_on_blanks(line)
            if len(row) != len(self.names):
                raise self.fault(
                    number, f"expected {len(self.names)} columns but found {len(row)}: {line!r:.60}"
                )
            if not row[self.names.index("tokens")]:
                raise self.fault(number, "the token is empty")
            cells += [*row, "\n"]
        return cells[:-1]


class ConllWriter(Writer):
    def prepare(self) -> None:
        source = self.source
        if source.format == "conllu":
            raise VariataError("plain CoNLL has no room for multiword tokens; write conllu")
        self.comments = Comments()
        self.separator = source.separator if isinstance(source, ConllReader) else "\t"
        self.names = source.names if isinstance(source, ConllReader) else []
        self.classes: dict[str, Any] = {}

    def write(self, piece: Piece) -> None:
        table = piece.table
        if not len(table):
            return
        if not self.names:
            shape = shape_of(table, self.source.columns)
            if not isinstance(shape, TokenShape):
                raise VariataError("only rows of tokens can be written as CoNLL")
            heads, tags = ([name] if name else [] for name in (shape.heads, shape.tags))
            self.names = [*shape.counts, shape.tokens, *shape.others, *heads, *tags]
            self.classes = shape.classes
        columns = [table.values(name) for name in self.names]
        if not isinstance(self.source, ConllReader):
            columns = list(map(self._as_text, self.names, columns))

        bodies = list(map(self._body, *columns))
        self._check("\n".join(bodies), sum(map(len, columns[0])))
        above = self.comments.of(piece, self.names)
        self.emit("".join([f"{a}{body}\n\n" for a, body in zip(above, bodies, strict=True)]))

    def _body(self, *columns: list[str]) -> str:
        # One join for the whole sentence is quicker than one for each line.
        step = 2 * len(columns)
        parts = ([self.separator] * (step - 1) + ["\n"]) * len(columns[0])
        for place, values in enumerate(columns):
            parts[2 * place :: step] = values
        return "".join(parts)[:-1]

    def _as_text(self, name: str, cells: list[Any]) -> list[list[str]]:
        if not all(cells):
            raise VariataError(f"CoNLL cannot hold a row with nothing in {name!r}")
        if name in self.classes:
            return list(map(self.classes[name].decode, cells))
        return [[to_cell(value) or "_" for value in cell] for cell in cells]

    def _check(self, text: str, tokens: int) -> None:
        gaps = tokens * (len(self.names) - 1)
        if text.count("\n") != tokens - 1 or "\r" in text or text.count(self.separator) != gaps:
            raise VariataError(
                f"a token or tag holds a line break or the column separator {self.separator!r}, "
                "which CoNLL cannot hold; write JSONL"
            )

    def finish(self) -> None:
        self.emit(getattr(self.source, "tail", ""))
