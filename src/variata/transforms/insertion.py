"""Inserting words from a list."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import ClassVar, Literal, Self

import numpy as np

from variata.engine.amounts import END, ROW, START, UNIFORM, WORDS, amount
from variata.engine.batch import Batch
from variata.engine.buffers import joined
from variata.engine.guards import NEGATIONS, NUMBERS, VULGAR
from variata.engine.jit import Array
from variata.engine.marks import LABELLED
from variata.engine.plans import Tables
from variata.engine.plans.words import plan_insert
from variata.engine.sites import GAP, GAP_OR_END, WORD
from variata.errors import VariataError
from variata.lexicons.english import may_judge
from variata.lexicons.stopwords import function_words, language_code, ordinary_words, stopwords
from variata.transforms.base import Counts
from variata.transforms.blocked import safe_to_add, select
from variata.transforms.options import fitted, option
from variata.transforms.sitewise import Compiled, Rated

# NLTK's list has the pieces that a tokeniser makes of contractions.
_FRAGMENTS = re.compile("ain|don|haven|shan|won|ll|ma|re|ve|[dmosty]")
_ROWS = ("rows", "")
_SHARE_UNITS = 2**20  # Whole numbers add up alike in any order, so shards give one result.


class Insertion(Compiled, abstract=True):
    """Inserts one of `candidates`, all equally likely, at each chosen gap."""

    planner = plan_insert
    unit = GAP
    avoid = LABELLED
    may_decline = False

    @property
    def candidates(self) -> Sequence[str]:
        raise NotImplementedError

    def tables(self, guards: int) -> Tables:
        words = safe_to_add([" ".join(word.split()) for word in self.candidates], guards)
        if not words:
            raise VariataError(
                f"{type(self).__name__} has no word to insert; negations and vulgar words "
                "need allow=['negations'] or allow=['vulgar']"
            )
        return Tables(*joined(words))


class InsertWords(Rated, Insertion):
    """Insert words from your own list, each before a word of the row."""

    words: Sequence[str] = option(kw_only=False, help="The words or phrases to draw from.")

    demo_options: ClassVar = {"words": ["well", "you know"]}

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.words or not all(word.strip() for word in self.words):
            raise VariataError("InsertWords: words must be a list of words, none of them empty")

    @property
    def candidates(self) -> Sequence[str]:
        return self.words


class Aeda(Insertion):
    """Insert punctuation marks, each before a different word (AEDA, Karimi et al. 2021)."""

    max_rate: float = option(
        default=0.3, low=0, high=1, help="A row gets from 1 to this share of its length, plus 1."
    )
    marks: Sequence[str] = option(default=tuple(".;?:!,"), help="The marks to draw from.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.marks or not all(mark.strip() for mark in self.marks):
            raise VariataError("Aeda: marks must be a list of marks, none of them empty")

    @property
    def amount(self) -> Array:
        return amount(UNIFORM, 1, self.max_rate, 1)

    @property
    def candidates(self) -> Sequence[str]:
        return self.marks


class PoolInsertion(Insertion, abstract=True):
    """Inserts as STOP-SYM and its baselines do: from 1 to a share of the row's length, anywhere."""

    pool: Literal["safe", "paper"] = option(
        default="safe", help="'paper' is the published pool, with its unsafe words."
    )
    max_rate: float = option(
        default=1 / 3, low=0, high=1, help="A row gets from 1 to this share of its length."
    )

    unit = GAP_OR_END

    @property
    def amount(self) -> Array:
        return amount(UNIFORM, 1, self.max_rate)

    def pool_guards(self, guards: int) -> int:
        """The guards that hold for the inserted words."""
        return guards & ~(NEGATIONS | VULGAR | NUMBERS) if self.pool == "paper" else guards

    def tables(self, guards: int) -> Tables:
        return super().tables(self.pool_guards(guards))


class InsertStopwords(PoolInsertion):
    """Insert stopwords (STOP in the STOP-SYM paper)."""

    lang: str = option(default="en", help="The language of the stopwords.")

    def __post_init__(self) -> None:
        super().__post_init__()
        stopwords(self.lang)

    @property
    def candidates(self) -> Sequence[str]:
        if self.pool == "paper":
            return stopwords(self.lang)
        words = function_words(self.lang)
        if language_code(self.lang) == "en":
            words = tuple(word for word in words if not _FRAGMENTS.fullmatch(word))
        kept = [word for word in words if not re.search(r"[\d.,]", word)]
        return safe_to_add(kept, self.kept_guards)


class InsertLowTfidf(PoolInsertion):
    """Insert the training words that TF-IDF finds least important (TF-Low)."""

    size: int = option(default=30, low=1, help="How many of the lowest-scoring words to draw from.")
    words: Sequence[str] | None = fitted(words=True)

    @property
    def candidates(self) -> Sequence[str]:
        """The fitted words, the least important first."""
        if self.words is None:
            raise VariataError("InsertLowTfidf has candidates once fitted: aug = aug.fit(rows)")
        return self.words

    def count(self, batch: Batch, guards: int) -> Counts:
        keys = np.ones(len(batch), np.int64)
        sites, lengths = select(
            batch, keys, batch.marks(), WORD, self.pool_guards(guards), avoid=LABELLED
        )
        words: defaultdict[str, int] = defaultdict(count().__next__)
        texts = map(str.lower, batch.slices(sites[:, START], sites[:, END]))
        numbers, rows = np.fromiter(map(words.__getitem__, texts), np.int64), sites[:, ROW]
        pairs = np.sort(numbers * len(batch) + rows)
        holders = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // len(batch))
        shares = np.bincount(numbers, _SHARE_UNITS // lengths[rows, WORDS]).astype(np.int64)
        counts: Counts = Counter({_ROWS: int(np.count_nonzero(lengths[:, WORDS]))})
        for word, held, share in zip(words, holders.tolist(), shares.tolist(), strict=True):
            counts["rows", word], counts["share", word] = held, share
        return counts

    def with_counts(self, counts: Counts) -> Self:
        def mean_tfidf(word: str) -> tuple[float, str]:
            rows = counts["rows", word]
            return round(counts["share", word] / rows * math.log(counts[_ROWS] / rows), 3), word

        seen = [word for kind, word in counts if kind == "share"]
        # A rare word scores low just for standing in a long row.
        common = [word for word in seen if counts["rows", word] > max(1, counts[_ROWS] / 500)]
        words = self._usable(common) or self._usable(seen)
        if not words:
            raise VariataError("InsertLowTfidf found no words to learn from")
        return self.replace(words=sorted(words, key=mean_tfidf)[: self.size])

    def _usable(self, words: list[str]) -> list[str]:
        if self.pool == "paper":
            return words
        # In reviews "great" is as frequent as "the", and would change a row's sentiment.
        neutral = set(stopwords("en"))
        kept = [w for w in words if w in neutral or not (w in ordinary_words() or may_judge(w))]
        return safe_to_add(kept, self.kept_guards)
