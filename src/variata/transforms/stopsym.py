"""STOP-SYM (Kim and Lee 2024, "Need Text Data Augmentation? Just One Insertion Is Enough")."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np

from variata.engine.amounts import END, ROW, START
from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.chars import UNSPACED, char_table
from variata.engine.guards import NEGATIONS, NUMBERS, VULGAR
from variata.engine.jit import Array
from variata.engine.sites import LETTERS
from variata.errors import VariataError
from variata.lexicons.stopsym import eda_words, paper_pool, safe_pool
from variata.lexicons.stopwords import function_words, ordinary_words, stopwords
from variata.lexicons.thesauri import Source, open_thesaurus
from variata.transforms.base import Counts
from variata.transforms.blocked import is_guarded, safe_to_add, select
from variata.transforms.insertion import Insertion, PoolInsertion
from variata.transforms.options import fitted, option
from variata.transforms.synonyms import LANG_HELP, SOURCE_HELP, check_source

_LABELLED_ROWS = "<labelled rows>"


class StopSym(PoolInsertion):
    """Insert synonyms of stopwords that the training text lacks."""

    keep: Literal["absent", "present", "all"] = option(
        default="absent", help="Keep the entries absent from the training text, present, or all."
    )
    sample_from: Sequence[str] | None = option(
        default=None, help="Use a random sample of these words in place of the synonyms."
    )
    sample_size: int = option(default=321, low=1, help="How many words of `sample_from` to keep.")
    sample_seed: int = option(default=0, help="Decides which words of `sample_from` are kept.")
    lang: str = option(default="en", help=LANG_HELP)
    synonyms: Source | None = option(default=None, help=SOURCE_HELP)
    words: Sequence[str] | None = fitted(words=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample_from is None:
            check_source("StopSym", self.lang, self.synonyms)
            stopwords(self.lang)
        elif self.synonyms is not None:
            raise VariataError("StopSym takes sample_from or synonyms, not both")

    @property
    def candidates(self) -> Sequence[str]:
        """The fitted pool."""
        if self.words is None:
            raise VariataError("StopSym has candidates once fitted: aug = aug.fit(training_rows)")
        return self.words

    @property
    def _is_bundled(self) -> bool:
        return self.sample_from is None and self.synonyms is None

    @cached_property
    def _entries(self) -> Sequence[str]:
        if self._is_bundled:
            return paper_pool() if self.pool == "paper" else safe_pool(names=True)
        guards = self.pool_guards(self.kept_guards) & (NEGATIONS | VULGAR | NUMBERS)
        given = self.sample_from or []
        if self.synonyms is not None:
            published = self.pool == "paper"
            thesaurus = open_thesaurus(self.synonyms, self.lang, every_sense=published)
            sources = stopwords(self.lang) if published else function_words(self.lang)
            # The synonyms of a negation negate too.
            given = [s for w in safe_to_add(sources, guards) for s in thesaurus(w)]
        spellings = {word.lower(): word for word in sorted({" ".join(w.split()) for w in given})}
        entries = [word for word in spellings.values() if any(map(str.isalpha, word))]
        if self.pool == "safe":
            entries = [entry for entry in entries if entry not in ordinary_words()]
        refused = is_guarded(entries, guards).tolist()
        return [entry for entry, no in zip(entries, refused, strict=True) if not no]

    def _less_names(self, entries: Sequence[str]) -> list[str]:
        """For rows with entity labels, where an inserted name would be an unlabelled entity."""
        if self.pool == "paper":
            return list(entries)
        if self._is_bundled:
            names = set(safe_pool(names=True)) - set(safe_pool(names=False))
            return [entry for entry in entries if entry not in names]
        return [entry for entry in entries if entry == entry.lower()]

    def count(self, batch: Batch, guards: int) -> Counts:
        listed = eda_words(decode(batch.text)) if self._is_bundled else _lower_words(batch)
        cleaned, words = " ".join(listed), set(listed)
        seen: Counts = Counter()
        for entry in self._entries:
            wanted = entry.lower()
            if wanted and char_table()[ord(wanted[0])] & UNSPACED:
                found = wanted in cleaned
            elif " " in wanted and self.pool == "safe":  # The paper counts phrases as absent.
                found = words.issuperset(wanted.split()) and f" {wanted} " in cleaned
            else:
                found = wanted in words
            if found:
                seen[entry] = 1
        seen[_LABELLED_ROWS] = int(batch.labelled_rows().sum())
        return seen

    def with_counts(self, counts: Counts) -> Self:
        entries = self._less_names(self._entries) if counts[_LABELLED_ROWS] else self._entries
        unwanted = {"absent": "present", "present": "absent"}.get(self.keep)
        words = [
            e.strip() for e in entries if e and ("present" if counts[e] else "absent") != unwanted
        ]
        if not words:
            raise VariataError(
                f"StopSym has nothing to insert: of the {len(entries)} entries in its pool, "
                f"none is {'absent from' if self.keep == 'absent' else 'in'} the training text"
            )
        if self.sample_from is None:
            return self.replace(words=words)
        return self.replace(words=sorted(sorted(words, key=self._lot)[: self.sample_size]))

    def _lot(self, word: str) -> bytes:
        return hashlib.sha256(f"{self.sample_seed} {word}".encode(errors="replace")).digest()

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        if batch.annotated and self._without_names is not self:
            labelled = batch.labelled_rows()
            if self._without_names.words:
                Insertion.edit(self._without_names, batch, np.where(labelled, keys, 0), guards)
            keys = np.where(labelled, 0, keys)
        super().edit(batch, keys, guards)

    @cached_property
    def _without_names(self) -> Self:
        words = self._less_names(self.candidates)
        return self if len(words) == len(self.candidates) else self.replace(words=words)


def _lower_words(batch: Batch) -> list[str]:
    """The words in lower case, with a 0 before and after each row's."""
    sites = select(batch, np.ones(len(batch), np.int64), batch.marks() * 0, LETTERS, 0)[0]
    words = batch.slices(sites[:, START], sites[:, END])
    bounds = sites[:, ROW].searchsorted(np.arange(len(batch) + 1))
    listed: list[str] = np.insert(np.array([*map(str.lower, words)], object), bounds, "\0").tolist()
    return listed
