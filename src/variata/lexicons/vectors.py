"""Word vectors: reading them, and finding the nearest ones for many words at once."""

import re
import struct
import warnings
import zlib
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from variata.engine.jit import Array, kernel
from variata.errors import VariataError
from variata.extras import require

# A file, a mapping from words to vectors, or gensim's KeyedVectors.
Source = str | PathLike[str] | Mapping[str, Any] | Any

_BLOCK = 2048  # Vectors in a block: the scores of two blocks take 16 MB.
_HEADER = re.compile(rb"(\xef\xbb\xbf)?\d+ \d+\s*")
_DAMAGE = (
    AssertionError, EOFError, LookupError, NotImplementedError, OverflowError, TypeError,
    ValueError, OSError, struct.error, zlib.error,
)  # fmt: skip


class Vectors(NamedTuple):
    words: Sequence[str]
    rows: Mapping[str, int]
    matrix: Array
    from_subwords: Callable[[str], Array] | None = None  # For words that are not in `rows`.


def _read(path: Path) -> Any:
    gensim = require("gensim", "vectors")
    name = str(path.resolve())  # gensim would fetch a name that looks like a URL.
    binary = ".bin" in path.suffixes[-2:]
    try:
        with gensim.utils.open(name, "rb") as file:
            has_header = bool(_HEADER.fullmatch(file.readline(100)))
        if binary and not has_header:
            return gensim.models.fasttext.load_facebook_vectors(name)
        return gensim.models.KeyedVectors.load_word2vec_format(
            name, binary=binary, no_header=not has_header, encoding="utf-8-sig"
        )
    except (MemoryError, *_DAMAGE) as error:
        problem = "too large for memory" if isinstance(error, MemoryError) else "in another format"
        raise VariataError(
            f"{path}: cannot read these vectors, which are damaged or {problem} "
            f"({type(error).__name__}: {error!s:.100})"
        ) from None


def load_vectors(source: Source) -> Vectors:
    """Read fastText, word2vec or GloVe vectors. Binary files end in .bin; all may be gzipped."""
    name = str(source) if isinstance(source, str | PathLike) else "vectors"
    if isinstance(source, Mapping):
        try:
            matrix = np.array(list(source.values()), np.float32)
        except (TypeError, ValueError):
            raise VariataError("vectors must be lists of numbers, all of one length") from None
        found = Vectors(list(source), {word: row for row, word in enumerate(source)}, matrix)
    else:
        keyed = _read(Path(source)) if isinstance(source, str | PathLike) else source
        keyed = getattr(keyed, "wv", keyed)
        if not hasattr(keyed, "index_to_key"):
            raise VariataError(f"vectors must be a file, a mapping or gensim's, not {source!r:.60}")
        subwords = keyed.get_vector if getattr(keyed, "bucket", 0) else None
        # gensim leaves a gap at the end for each word that a file lists twice.
        size = len(keyed.key_to_index)
        found = Vectors(
            keyed.index_to_key[:size], keyed.key_to_index, keyed.vectors[:size], subwords
        )
    with warnings.catch_warnings(action="ignore"):
        finite = np.isfinite(found.matrix.sum(dtype=np.float64))
    if found.matrix.ndim != 2 or found.matrix.shape[1] < 2 or not found.words or not finite:
        raise VariataError(f"{name}: these are no word vectors, or some values are not numbers")
    return found


def _unit(block: Array) -> Array:
    block = np.asarray(block, np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", block, block))
    units: Array = block / np.where(lengths > 0, lengths, np.nan)[:, None]  # NaN is near nothing.
    return units


@kernel
def _keep_best(scores: Array, first: int, own: Array, best: Array, rows: Array) -> None:
    """Merge the scores of the vectors from `first` on into each query's descending list."""
    last = best.shape[1] - 1
    for query in range(len(scores)):
        line, floor, better = scores[query], best[query, last], 0
        for column in range(len(line)):  # Vectorised, and most blocks hold no neighbour.
            better += line[column] > floor
        for column in range(len(line) if better else 0):
            if line[column] > best[query, last] and first + column != own[query]:
                at = last
                while at and best[query, at - 1] < line[column]:
                    best[query, at], rows[query, at] = best[query, at - 1], rows[query, at - 1]
                    at -= 1
                best[query, at], rows[query, at] = line[column], first + column


def nearest(
    vectors: Vectors, words: Sequence[str], count: int, least: float
) -> dict[str, list[str]]:
    """For each word with a vector, up to `count` others with a cosine of `least` or more."""
    subwords, count = vectors.from_subwords, min(count, len(vectors.words))
    known = [word for word in words if word in vectors.rows or (word and subwords)]
    floor = np.nextafter(np.float32(least), np.float32(-np.inf))
    room = np.empty(_BLOCK * _BLOCK, np.float32)
    found = {}
    for start in range(0, len(known), _BLOCK):
        part = known[start : start + _BLOCK]
        own = np.array([vectors.rows.get(word, -1) for word in part], np.int64)
        queries = _unit(np.array(list(map(subwords, part))) if subwords else vectors.matrix[own])
        best = np.full((len(part), count), floor, np.float32)
        rows = np.full((len(part), count), -1, np.int64)
        for first in range(0, len(vectors.words), _BLOCK):
            block = _unit(vectors.matrix[first : first + _BLOCK])
            scores = room[: len(part) * len(block)].reshape(len(part), len(block))
            _keep_best(np.matmul(queries, block.T, out=scores), first, own, best, rows)
        for word, line in zip(part, rows, strict=True):
            found[word] = [vectors.words[row] for row in line[line >= 0].tolist()]
    return found
