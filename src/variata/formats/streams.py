"""Bytes in and out: files, gzip, standard streams and decoding."""

import codecs
import gzip
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, TypeAlias, cast

import chardet

from variata.atomic import atomic_path
from variata.errors import VariataError
from variata.limits import MAX_ROW_CHARACTERS

PathName: TypeAlias = str | os.PathLike[str]

BLOCK_CHARACTERS = 1 << 19

_SAMPLE_BYTES = 1 << 20


class Input:
    """A file on disk, perhaps gzipped, under the name that the user knows it by."""

    def __init__(self, path: Path, name: str, encoding: str | None) -> None:
        self.path = path
        self.name = name
        self.given_encoding = encoding
        self.share_read = 0.0
        with path.open("rb") as raw:
            self.is_gzip = raw.read(2) == b"\x1f\x8b"

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as raw:
            self._raw = raw
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if self.is_gzip else raw
            except (EOFError, gzip.BadGzipFile, gzip.zlib.error) as error:  # type: ignore[attr-defined]
                raise VariataError(f"the gzip data is damaged or cut short: {error}") from None

    @cached_property
    def start(self) -> bytes:
        with self.binary() as stream:
            return stream.read(_SAMPLE_BYTES)

    @cached_property
    def encoding(self) -> str:
        name = (
            self.given_encoding or chardet.detect(self.start, max_bytes=_SAMPLE_BYTES)["encoding"]
        )
        if name is None:
            raise VariataError("it does not look like text; if it is, pass its --encoding")
        try:
            "".encode(name)
        except LookupError:
            raise VariataError(f"there is no encoding called {name!r}") from None
        # ASCII at the start says nothing against UTF-8 further on.
        return {"ascii": "utf-8-sig", "utf-8": "utf-8-sig"}.get(codecs.lookup(name).name, name)

    def blocks(self, newline: str | None = None) -> Iterator[str]:
        """The text in pieces that end with a whole line."""
        with self.binary() as stream:
            raw, size = self._raw, max(self.path.stat().st_size, 1)
            text = io.TextIOWrapper(stream, self.encoding, newline=newline)
            try:
                while block := text.read(BLOCK_CHARACTERS):
                    rest = text.readline(MAX_ROW_CHARACTERS)
                    check_row_size(len(rest))
                    self.share_read = raw.tell() / size
                    yield block + rest
            except UnicodeError:
                raise VariataError(
                    f"line {self._undecodable_line()} is not {self.encoding.removesuffix('-sig')} "
                    "text; pass the file's --encoding, such as cp1252"
                ) from None

    def _undecodable_line(self) -> int:
        decoder, line = codecs.getincrementaldecoder(self.encoding)(), 1
        with self.binary() as stream:
            try:
                while data := stream.readline(_SAMPLE_BYTES):
                    line += decoder.decode(data).count("\n")
            except UnicodeError:
                pass
        return line

    @cached_property
    def first_block(self) -> str:
        return next(self.blocks(), "")

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each block's lines, without their ends, after the number of the first."""
        number = 1
        for block in self.blocks():
            lines = block.removesuffix("\n").split("\n")
            yield number, lines
            number += len(lines)


def check_row_size(characters: int) -> None:
    if characters >= MAX_ROW_CHARACTERS:
        raise VariataError(f"a row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters")


@contextmanager
def open_input(path: PathName, encoding: str | None) -> Iterator[Input]:
    """Standard input ("-") and pipes are stored first, since fitting reads the rows twice."""
    name = os.fspath(path)
    if name != "-" and (Path(name).is_file() or not Path(name).exists()):
        yield Input(Path(name), name, encoding)
        return
    with ExitStack() as stack:
        pipe = sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb"))
        stored = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "input"
        with stored.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        yield Input(stored, "standard input" if name == "-" else name, encoding)


@contextmanager
def open_output(path: PathName) -> Iterator[IO[bytes]]:
    """A file appears only if the block ends without an error. "-" is standard output."""
    name = os.fspath(path)
    if name == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = stack.enter_context(
                stack.enter_context(atomic_path(name)).open("wb")
            )
        except OSError as error:
            raise OSError(error.errno, error.strerror, name) from None
        if name.lower().endswith(".gz"):
            # No name or time in the header, so that equal rows give equal bytes.
            stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 4, stream, 0)))
        yield stream


def refuse_overwrite(outputs: list[PathName | None], inputs: list[PathName | None]) -> None:
    """No output may be one of the inputs, under any name, or another output."""
    written, read = (
        [Path(name) for name in names if name is not None and os.fspath(name) != "-"]
        for names in (outputs, inputs)
    )
    if "-" in inputs:
        read.append(Path("/dev/stdin"))
    for index, output in enumerate(written):
        if output.is_file() and any(path.is_file() and output.samefile(path) for path in read):
            raise VariataError(
                f"{output} is an input and is never overwritten; choose another name"
            )
        if any(output.resolve() == other.resolve() for other in written[:index]):
            raise VariataError(f"{output} is named for two different outputs")
