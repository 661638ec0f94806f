"""The default classifier: a linear SVM on TF-IDF of words, word pairs and character n-grams."""

import warnings
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from variata.annotations.example import Example
from variata.evaluation.learners.base import Learner, Predict, chosen_setting
from variata.evaluation.tasks import WORD, Answer
from variata.evaluation.training import Training
from variata.extras import require

_BITS = 20  # Features are hashed: word n-grams to the first 2**20 columns, characters to the next.
_WIDTH = 1 << _BITS
_FIRST_IDEOGRAPH = "\u2e80"


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass")) % _WIDTH


@lru_cache(maxsize=1 << 17)
def _columns(word: str) -> NDArray[np.int32]:
    """The word's own column, then those of its character n-grams."""
    padded = f" {word} "
    sizes = (1, 2, 3) if max(word) >= _FIRST_IDEOGRAPH else (3, 4, 5)
    grams = (padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1))
    return np.array([_hash(word), *(_WIDTH + _hash(gram) for gram in grams)], np.int32)


def _ones(columns: NDArray[Any], lengths: Any, width: int) -> Any:
    ends = np.concatenate(([0], np.cumsum(lengths)))
    values = np.ones(len(columns), np.float32)
    sparse = require("scipy.sparse", "eval")
    return sparse.csr_matrix((values, columns, ends), (len(lengths), width))


def _counts(texts: Sequence[str]) -> tuple[Any, Any]:
    """Counts of word and of character n-grams. Each distinct word is cut up only once."""
    split = [WORD.findall(text.lower()) or ["\0"] for text in texts]
    words = list(chain.from_iterable(split))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    found = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
    lengths = np.fromiter(map(len, split), np.int64, len(split))
    columns = list(map(_columns, numbers))
    own = np.array([word[0] for word in columns], np.int64)[found]
    previous = np.roll(own, 1)
    previous[lengths.cumsum() - lengths] = 0
    pairs = (previous * 1_000_003 + own * 7919 + 1) % _WIDTH
    by_word = _ones(np.column_stack((own, pairs)).ravel(), 2 * lengths, _WIDTH)
    by_word.sum_duplicates()
    grams = np.concatenate([word[1:] for word in columns]) - _WIDTH
    spelling = _ones(grams, [len(word) - 1 for word in columns], _WIDTH)
    return by_word, _ones(found, lengths, len(numbers)) @ spelling


# Run after run is scored on the same clean and noisy rows, with three inner folds in between.
_recent_counts = lru_cache(maxsize=5)(_counts)


class Features:
    """TF-IDF, fitted on `rows`. Each counts as 1/`growth` of a row, so repeats change nothing."""

    def __init__(self, rows: Sequence[Example], growth: float = 1) -> None:
        blocks = _counts([row.text for row in rows])
        self.places, self.weights = [], []
        for block in blocks:
            holders = np.bincount(block.indices, minlength=_WIDTH)
            seen = np.flatnonzero(holders > 0)
            # Column 0 takes unseen features, with no weight.
            self.places.append(places := np.zeros(_WIDTH, np.int32))
            places[seen] = np.arange(1, len(seen) + 1)
            idf = 1 + np.log((growth + len(rows)) / (growth + holders[seen]))
            self.weights.append(np.concatenate(([0.0], idf)))
        self.matrix = self._weighted(blocks)

    def __call__(self, rows: Sequence[Example]) -> Any:
        return self._weighted(_recent_counts(tuple(row.text for row in rows)))

    def _weighted(self, blocks: Sequence[Any]) -> Any:
        sparse, parts = require("scipy.sparse", "eval"), []
        normalize = require("sklearn.preprocessing", "eval").normalize
        for block, places, weights in zip(blocks, self.places, self.weights, strict=True):
            columns = places[block.indices]
            values = (1 + np.log(block.data)) * weights[columns]
            shape = (block.shape[0], len(weights))
            parts.append(
                normalize(sparse.csr_matrix((values, columns, block.indptr), shape), copy=False)
            )
        return sparse.hstack(parts, format="csr")


@dataclass(frozen=True)
class Ngrams(Learner):
    """`costs` are the values of C to choose from, for the weight of one original row."""

    costs: tuple[float, ...] = (1.0, 0.2, 5.0)

    ignores_repeats = True

    def fit(self, training: Training) -> Predict:
        cost = chosen_setting(training, self.costs, self._path, most_rows=900, enough_held=200)
        features = Features(training.rows, training.growth)
        classify = _svm(training, features.matrix, cost)
        return lambda rows: classify(features(rows))

    def _path(self, training: Training, held: Sequence[Example]) -> Iterator[list[Answer]]:
        features = Features(training.rows, training.growth)
        matrix = features(held)
        return (_svm(training, features.matrix, cost)(matrix) for cost in self.costs)


def _svm(training: Training, matrix: Any, cost: float) -> Any:
    names, numbers = np.unique(training.answers, return_inverse=True)
    if len(names) == 1:
        return lambda rows: names.tolist() * rows.shape[0]
    model = require("sklearn.svm", "eval").LinearSVC(
        C=cost / training.growth, dual=True, tol=0.1, random_state=training.seed % 2**32
    )
    with warnings.catch_warnings():  # Few-shot data has about as many classes as rows.
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(matrix, numbers)
    return lambda rows: names[model.predict(rows)].tolist()
