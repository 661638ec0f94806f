"""The kinds of rows that a transform takes, each cut into batches and put together again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from variata.annotations.columnar import ColumnarRows
from variata.annotations.example import Example
from variata.annotations.lists import whole
from variata.annotations.packing import pack
from variata.annotations.unpacking import unpack
from variata.engine import arrow
from variata.engine.batch import Batch
from variata.engine.buffers import lengths_of
from variata.engine.cpython import NOT_A_STRING
from variata.engine.jit import Array
from variata.errors import RowError, VariataError
from variata.limits import MAX_ROW_CHARACTERS

CHUNK_CHARACTERS = 2**17  # Small enough for the processor's cache.
_LARGEST_REUSED_BLOCK = 2**25 - 2**16
# A batch, and a function that gives its edited rows in the caller's form.
Chunk = tuple[Batch, Callable[[], Any]]


def is_columnar(rows: Any) -> bool:
    return type(rows).__module__.startswith("pyarrow") or isinstance(rows, ColumnarRows)


def is_missing(value: Any) -> bool:
    nan = isinstance(value, float | np.floating) and value != value
    return bool(value is None or nan or type(value).__name__ in ("NAType", "NaTType"))


def check_is_rows(rows: Any) -> None:
    table = hasattr(rows, "columns") or hasattr(rows, "column_names")
    if table or isinstance(rows, Mapping | bytes) or not isinstance(rows, Iterable | ColumnarRows):
        raise VariataError(
            f"expected a string, an Example or a list of them, not {type(rows).__name__}; "
            "variata.augment takes whole tables"
        )


class Rows(ABC):
    given: Any
    lengths: Array
    gains_from_threads = True

    @abstractmethod
    def chunk(self, start: int, stop: int) -> Chunk: ...

    @abstractmethod
    def join(self, parts: Sequence[Any]) -> Any: ...

    def bounds(self) -> list[tuple[int, int]]:
        count = len(self.lengths)
        if count == 0 or (count == 1 and self.lengths[0] < CHUNK_CHARACTERS):
            return [(0, count)] * count
        ends = (self.lengths + 1).cumsum()
        if ends[-1] <= CHUNK_CHARACTERS:
            return [(0, count)]
        if self.lengths.max() > MAX_ROW_CHARACTERS:
            problem = f"longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
            raise RowError(int(self.lengths.argmax()), problem)
        # Once it has freed so large a block, glibc reuses memory and stops mapping it anew for each
        # step, which costs long rows a third of their time. The block is never touched.
        np.empty(_LARGEST_REUSED_BLOCK, np.uint8)
        cuts = ends.searchsorted(np.arange(CHUNK_CHARACTERS, ends[-1], CHUNK_CHARACTERS)).tolist()
        return list(pairwise(sorted({0, *cuts, count})))


class _Texts(Rows):
    """`texts` are the given rows, with "" for those that are missing."""

    def __init__(self, given: list[Any], texts: list[str], lengths: Array) -> None:
        self.given, self.texts, self.lengths = given, texts, lengths

    def chunk(self, start: int, stop: int) -> Chunk:
        batch = Batch.of(self.texts[start:stop], self.lengths[start:stop])
        return batch, batch.strings

    def join(self, parts: Sequence[Any]) -> Any:
        rows = _chained(parts)
        if self.texts is self.given:
            return rows
        pairs = zip(self.given, rows, strict=True)
        return [new if isinstance(old, str) else old for old, new in pairs]


class _Examples(Rows):
    gains_from_threads = False  # They are packed in Python, where threads would only take turns.

    def __init__(self, given: list[Any], examples: list[Example]) -> None:
        self.given, self.examples = given, examples
        self.lengths = lengths_of([example.text for example in examples])

    def chunk(self, start: int, stop: int) -> Chunk:
        examples = self.examples[start:stop]
        batch, tokens = pack(examples, self.lengths[start:stop])
        return batch, lambda: unpack(batch, examples, tokens)

    def join(self, parts: Sequence[Any]) -> Any:
        rows = _chained(parts)
        if self.examples is self.given:
            return rows
        return [
            new if isinstance(old, Example) else new.text if isinstance(old, str) else old
            for old, new in zip(self.given, rows, strict=True)
        ]


class _ArrowTexts(Rows):
    def __init__(self, given: Any) -> None:
        import pyarrow as pa

        if str(getattr(given, "type", "")) not in ("string", "large_string", "string_view"):
            kind = getattr(given, "type", type(given).__name__)
            raise VariataError(f"expected an Arrow array of strings, not {kind}")
        self.given, self.column = given, whole(given.cast(pa.large_string()))
        self.lengths = arrow.sizes_of(self.column)

    def chunk(self, start: int, stop: int) -> Chunk:
        column = self.column[start:stop]
        batch = arrow.from_arrow(column)
        return batch, lambda: arrow.to_arrow(batch, like=column).cast(self.given.type)

    def join(self, parts: Sequence[Any]) -> Any:
        import pyarrow as pa

        chunked = pa.chunked_array(parts, self.given.type)
        return chunked if isinstance(self.given, pa.ChunkedArray) else chunked.combine_chunks()


class _Columnar(Rows):
    def __init__(self, given: ColumnarRows) -> None:
        self.given, self.lengths = given, arrow.sizes_of(whole(given.texts))

    def chunk(self, start: int, stop: int) -> Chunk:
        chunk: Chunk = self.given.pack(start, stop)
        return chunk

    def join(self, parts: Sequence[Any]) -> Any:
        return self.given.joined(parts)


def _chained(parts: Sequence[list[Any]]) -> list[Any]:
    rows = parts[0] if parts else []
    for part in parts[1:]:
        rows += part
    return rows


def _as_example(index: int, row: Any) -> Example:
    if isinstance(row, Example):
        return row
    if isinstance(row, str) or is_missing(row):
        return Example(row if isinstance(row, str) else "")
    raise RowError(index, f"expected text or an Example, not {type(row).__name__} {row!r:.40}")


def rows_of(given: Any) -> Rows:
    if type(given) is not list:
        check_is_rows(given)
        if is_columnar(given):
            return _Columnar(given) if isinstance(given, ColumnarRows) else _ArrowTexts(given)
        given = given.tolist() if hasattr(given, "tolist") else list(given)
    if given and isinstance(given[0], Example) and set(map(type, given)) == {Example}:
        return _Examples(given, given)
    texts, lengths = given, lengths_of(given)
    if others := (lengths == NOT_A_STRING).nonzero()[0].tolist():
        if any(isinstance(given[index], Example) for index in others):
            return _Examples(given, [_as_example(*item) for item in enumerate(given)])
        texts, lengths[others] = given.copy(), 0
        for index in others:
            texts[index] = _as_example(index, given[index]).text
    return _Texts(given, texts, lengths)
