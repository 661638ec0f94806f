"""Whole jobs on files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from variata.annotations.example import Example
from variata.collector import rare_collections
from variata.dataset import Columns, Copier, Corpus, Settings, Summary
from variata.dataset.splitting import split_pieces
from variata.errors import MissingExtraError, RowError, VariataError
from variata.formats import catalogue
from variata.formats.base import FileError, Reader, ReadOptions, Writer
from variata.formats.streams import PathName, open_input, open_output, refuse_overwrite
from variata.transforms.base import Transform

_USUAL_COLUMNS = Columns()
_FOUND_OPTIONS = ReadOptions()


@contextmanager
def _naming(name: str, reader: Reader | None = None) -> Iterator[None]:
    """Put the file's name, and a row's line, in front of an error."""
    try:
        yield
    except (FileError, MissingExtraError):
        raise
    except VariataError as error:
        if isinstance(error, RowError) and reader is not None:
            raise FileError(f"{name}, {reader.place(error.index)}: {error.problem}") from None
        separator = ", " if str(error).startswith("line ") else ": "
        raise FileError(f"{name}{separator}{error}") from None


@contextmanager
def open_reader(
    path: PathName, columns: Columns = _USUAL_COLUMNS, options: ReadOptions = _FOUND_OPTIONS
) -> Iterator[Reader]:
    """Open a file, or "-" for standard input. Errors in the block get its name and line."""
    with open_input(path, options.encoding) as file, rare_collections():
        with _naming(file.name):
            name = options.format or catalogue.input_format(file, columns)
            reader = catalogue.reader_class(name)(file, name, columns, options)
            is_text = name not in ("xlsx", "parquet")
            if is_text and not (options.encoding or file.encoding.lower().startswith("utf")):
                reader.notes["encoding"] = (
                    f"Read as {file.encoding}; if that is wrong, pass --encoding."
                )
        with _naming(file.name, reader):
            yield reader


@contextmanager
def open_writer(path: PathName, source: Reader, format: str | None = None) -> Iterator[Writer]:
    """The file appears only if the block ends without an error."""
    with _naming(str(path)):
        name = format or catalogue.output_format(path, source)
        make = catalogue.writer_class(name)
    with open_output(path) as stream:
        writer = make(stream, name, source)
        try:
            yield writer
            writer.finish()
        finally:
            writer.release()


def read_examples(
    path: PathName, columns: Columns = _USUAL_COLUMNS, options: ReadOptions = _FOUND_OPTIONS
) -> list[Example]:
    """Every row of a file in any format, with its label, spans or tags."""
    with open_reader(path, columns, options) as reader:
        return list(reader.corpus().examples())


def _test_set(path: PathName, columns: Columns, options: ReadOptions, like: PathName) -> Corpus:
    """Read whole, so that its errors carry its own name. It often has no label column."""
    columns = replace(columns, label=None)
    if catalogue.extension(path) != catalogue.extension(like):
        options = _FOUND_OPTIONS
    with open_reader(path, columns, options) as reader:
        corpus = reader.corpus()
        tables = [batch.table for batch in corpus]
        return Corpus(lambda: tables, corpus.columns, corpus.shape)


@dataclass(frozen=True)
class FileReport:
    """The counts, the fitted transform, and what the reader left out or assumed."""

    summary: Summary
    transform: Transform
    notes: list[str]


def augment_file(
    source: PathName,
    target: PathName,
    transform: Transform,
    *,
    columns: Columns = _USUAL_COLUMNS,
    read: ReadOptions = _FOUND_OPTIONS,
    output_format: str | None = None,
    exclude: Sequence[PathName] = (),
    save_policy: PathName | None = None,
    on_progress: Callable[[float, int], None] | None = None,
    **options: object,
) -> FileReport:
    """Write `source` and its copies to `target`, in bounded memory.

    `options` are `copies`, `seed` and the other settings of `variata.augment`. `exclude` names
    test files. `on_progress` hears the share of the current pass and the rows written.
    """
    settings = Settings(**options)  # type: ignore[arg-type]
    exclude = (
        [exclude] if isinstance(exclude, str) or not isinstance(exclude, Sequence) else exclude
    )
    refuse_overwrite([target, save_policy], [source, *exclude])
    tests = [_test_set(path, columns, read, source) for path in exclude]
    with (
        open_reader(source, columns, read) as reader,
        open_writer(target, reader, output_format) as writer,
    ):
        written = 0
        if on_progress:
            reader.on_progress = lambda share: on_progress(share, written)
        copier = Copier(reader.corpus(), transform, settings, tests, writer.runs_formulas)
        for piece in copier.pieces():
            writer.write(piece)
            written += len(piece.table)
        if save_policy is not None:
            copier.transform.save(save_policy)
    return FileReport(copier.summary, copier.transform, list(reader.notes.values()))


def split_file(
    source: PathName,
    train: PathName,
    valid: PathName,
    *,
    group_column: str,
    validation: float = 0.1,
    seed: int | None = None,
    copy_column: str | None = None,
    columns: Columns = _USUAL_COLUMNS,
    read: ReadOptions = _FOUND_OPTIONS,
) -> tuple[int, int]:
    """`variata.split` from file to files. Returns the number of rows in each."""
    refuse_overwrite([train, valid], [source])
    counts = [0, 0]
    with ExitStack() as stack:
        reader = stack.enter_context(open_reader(source, columns, read))
        writers = [stack.enter_context(open_writer(path, reader)) for path in (train, valid)]
        for pieces in split_pieces(reader.corpus(), group_column, validation, seed, copy_column):
            for side, piece in enumerate(pieces):
                writers[side].write(piece)
                counts[side] += len(piece.table)
    return counts[0], counts[1]
