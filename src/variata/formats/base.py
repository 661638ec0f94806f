"""What every file format provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from variata.dataset import Columns, Corpus, Piece, Records, Shape, Table
from variata.errors import VariataError
from variata.formats.streams import Input

# A table, and the line on which each of its rows starts.
Chunk = tuple[Table, Sequence[int]]


@dataclass(frozen=True)
class ReadOptions:
    """How a file is written, where that is not left to be found out."""

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quoted: bool | None = None
    header: bool = True
    sheet: str | None = None


class FileError(VariataError):
    """A fault whose message already names the file."""


class Reader(ABC):
    """A file that can be read any number of times, a bounded chunk at a time."""

    # What `Chunk` numbers count.
    unit = "line"
    shape: Shape | None = None

    def __init__(self, file: Input, format: str, columns: Columns, options: ReadOptions) -> None:
        self.file = file
        self.format = format
        self.columns = columns
        self.options = options
        # Things left out or assumed that the user should hear about, each said once.
        self.notes: dict[str, str] = {}
        self.on_progress: Callable[[float], None] = lambda share: None
        self.prepare()

    def prepare(self) -> None:  # noqa: B027
        """Look at the start of the file."""

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]: ...

    def tables(self) -> Iterator[Table]:
        rows = 0
        for table, _ in self.chunks():
            rows += len(table)
            self.on_progress(self.file.share_read)
            yield table
        if not rows:
            raise VariataError("it holds no rows")

    def corpus(self) -> Corpus:
        return Corpus(self.tables, self.columns, self.shape)

    def place(self, position: int) -> str:
        """Where a row is. Only errors ask, so reading the file again beats remembering."""
        for table, lines in self.chunks():
            if position < len(table):
                return f"{self.unit} {lines[position]}"
            position -= len(table)
        return "its end"

    def fault(self, line: int, problem: str) -> FileError:
        return FileError(f"{self.file.name}, {self.unit} {line}: {problem}")


class Writer(ABC):
    """Writes pieces made from `source`, in the source's own style if it has this format."""

    # Whether a spreadsheet would run a cell that starts with "=".
    runs_formulas = False

    def __init__(self, stream: IO[bytes], format: str, source: Reader) -> None:
        self.stream = stream
        self.format = format
        self.source = source
        self.prepare()

    def prepare(self) -> None:  # noqa: B027
        """Called before the first piece."""

    @abstractmethod
    def write(self, piece: Piece) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Called after the last piece, unless something failed."""

    def release(self) -> None:  # noqa: B027
        """Always called last."""

    def emit(self, text: str) -> None:
        # Half a surrogate pair, which JSON can hold, comes out as the JSON escape that it was.
        self.stream.write(text.encode(errors="backslashreplace"))


def all_names(source: Reader, table: Table) -> list[str]:
    """The output's columns, with those that a file of free-form rows only brings up later."""
    if not isinstance(table, Records):
        return table.names
    names: dict[str, Any] = {}
    for other in source.tables():
        names.update(dict.fromkeys(other.names))
    return list(names | dict.fromkeys(table.names))
