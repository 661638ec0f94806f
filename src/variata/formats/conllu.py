"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections import defaultdict
from collections.abc import Iterator

from variata.dataset import Piece, Records
from variata.errors import VariataError
from variata.formats.base import Chunk, Reader, Writer
from variata.formats.sentences import Comments, comment_fields, paragraphs
from variata.formats.treebank import EXTRA_LINES, WORD_COLUMNS, Sentence, TreebankShape, extra_lines

_EXTRA_ID = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")
_HEAD = re.compile(r"[0-9]{1,9}")


class ConlluReader(Reader):
    def prepare(self) -> None:
        if self.columns.texts not in ([], ["tokens"], ["2"]) or self.columns.tags not in (
            None,
            "upos",
        ):
            raise VariataError(
                "the columns of CoNLL-U are fixed: FORM is edited and UPOS is the tag"
            )
        self.shape = TreebankShape()
        self.tail = ""

    def chunks(self) -> Iterator[Chunk]:
        above = ""
        for found in paragraphs(self.file):
            rows, numbers = [], []
            for first, body in found:
                lines = body.split("\n")
                count = next((n for n, line in enumerate(lines) if line[0] != "#"), len(lines))
                above += "".join(line + "\n" for line in lines[:count])
                if count < len(lines):
                    row = self._sentence(lines[count:], first + count)
                    rows.append(comment_fields(above) | row if above else row)
                    numbers.append(first + count)
                    above = ""
            yield Records(rows), numbers
        self.tail = above

    def _sentence(self, lines: list[str], first: int) -> Sentence:
        words: list[list[str]] = []
        extra = []
        for number, line in enumerate(lines, first):
            cells = line.split("\t")
            if len(cells) != 10:
                raise self.fault(number, f"expected 10 columns between tabs but found {len(cells)}")
            if cells[0] == str(len(words) + 1):
                if cells[6] != "_" and not _HEAD.fullmatch(cells[6]):
                    raise self.fault(number, f"the head must be a token number, not {cells[6]!r}")
                words.append(cells)
            elif _EXTRA_ID.fullmatch(cells[0]):
                extra.append(line)
            else:
                raise self.fault(number, f"expected token {len(words) + 1}, not {cells[0]!r}")
        if not words:
            raise self.fault(first, "the sentence has no words")
        columns = list(map(list, zip(*words, strict=True)))
        sentence: Sentence = dict(zip(WORD_COLUMNS, columns[1:], strict=True))
        sentence["head"] = [None if head == "_" else int(head) for head in sentence["head"]]
        if extra:
            sentence[EXTRA_LINES] = "\n".join(extra)
        return sentence


def _token_lines(sentence: Sentence) -> str:
    heads = ["_" if head is None else str(head) for head in sentence["head"]]
    columns = [heads if name == "head" else sentence[name] for name in WORD_COLUMNS]
    lines = list(map("\t".join, zip(map(str, range(1, len(heads) + 1)), *columns, strict=True)))
    # By the number of words before it. An empty node precedes the next multiword token.
    inserted = defaultdict(list)
    for cells in sorted(extra_lines(sentence), key=lambda cells: "-" in cells[0]):
        word = int(re.split("[-.]", cells[0])[0])
        inserted[word - ("-" in cells[0])].append("\t".join(cells))
    for place in sorted(inserted, reverse=True):
        lines[place:place] = inserted[place]
    text = "\n".join(lines)
    if text.count("\t") != 9 * len(lines) or text.count("\n") >= len(lines) or "\r" in text:
        raise VariataError("an edit put a tab or line break into a token; write JSONL")
    return text


class ConlluWriter(Writer):
    def prepare(self) -> None:
        if not isinstance(self.source, ConlluReader):
            raise VariataError("only CoNLL-U can be written as CoNLL-U; try --output-format conll")
        self.comments = Comments()

    def write(self, piece: Piece) -> None:
        above = self.comments.of(piece, [*WORD_COLUMNS, EXTRA_LINES])
        bodies = map(_token_lines, piece.table.records())
        self.emit("".join([f"{a}{body}\n\n" for a, body in zip(above, bodies, strict=True)]))

    def finish(self) -> None:
        self.emit(getattr(self.source, "tail", ""))
