"""Replacing words by their neighbours among word vectors."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import ClassVar, Self

import numpy as np

from variata.engine.amounts import END, START
from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.guards import ANTONYMS
from variata.engine.marks import LABELLED
from variata.engine.plans.substitute_tables import Substitutes
from variata.errors import VariataError
from variata.lexicons.bundled import read_words
from variata.lexicons.english import is_english
from variata.lexicons.neighbors import Search, find_neighbors
from variata.lexicons.stopwords import language_code, stopwords
from variata.transforms.base import Counts
from variata.transforms.blocked import select
from variata.transforms.mapping import Substitution, substitutes_of
from variata.transforms.options import fitted, option

# How a word was seen: plainly no name; with a capital that proves nothing; or as a name.
_COMMON, _UNSURE, _NAME = range(3)
_ANTONYMS_ALLOWED = "<antonyms allowed>"
_CONTEXT = 40
_SENTENCE_START = re.compile(r"[\0\t\n.!?]\W*\Z")
# A capital after a German determiner, and perhaps an adjective, is that of a noun.
_BEFORE_NOUN = re.compile(
    r"\b(?i:d(?:er|ie|as|e[mns])|im|ins|zu[mr]|vom|beim"
    r"|(?:[kmds]?ein|ihr|unser|eu[e]?r|dies|jed|welch|viel)(?:e[mnrs]?)?|alle[nr]?)"
    r" +(?:[a-zäöüß]+e[mnrs]? +)?\Z"
)


def _role(word: str, before: str) -> int:
    if word.isupper() or _SENTENCE_START.search(before):
        return _UNSURE
    return _COMMON if _BEFORE_NOUN.search(before) else _NAME


class ReplaceNeighbors(Substitution):
    """Replace words by their neighbours among word vectors, less antonyms and similar spellings."""

    vectors: str | Mapping[str, Sequence[float]] = option(
        kw_only=False, help="A fastText, word2vec or GloVe file, or each word's vector."
    )
    rate: float = option(
        default=0.1, low=0, high=1, help="Expected share of words with neighbours."
    )
    max_neighbors: int = option(default=25, help="How many of the nearest vectors to consider.")
    min_vector_score: float = option(default=0.65, help="Smallest cosine.")
    max_shingle_score: float = option(default=0.35, help="Largest similarity of the spellings.")
    kmax: int = option(default=8, help="Longest shingle.")
    n_max_wildcards: int = option(default=0, help="Most masked letters in a shingle.")
    names: bool = option(default=False, help="Also replace words that are written as names.")
    lang: str | None = option(
        default=None, help="Spare this language's stopwords. Default: English and German ones."
    )
    cache: bool | str = option(default=True, help="Keep searches on disk: true, false or a folder.")
    neighbors: Mapping[str, Sequence[str]] | None = fitted(words=True)

    avoid = LABELLED  # A neighbour of "Oslo" need not be a place.
    demo_options: ClassVar = {
        "vectors": {
            "parcel": [1, 0, 0], "package": [0.9, 0.2, 0], "parcels": [1, 0.1, 0],
            "wet": [0, 1, 0], "dry": [0, 1, 0.1], "damp": [0, 0.9, 0.3],
        }
    }  # fmt: skip

    def __post_init__(self) -> None:
        super().__post_init__()
        self._search(keep_antonyms=False)  # Bad settings fail here, not in `fit`.
        self._spared()

    def _spared(self) -> frozenset[str]:
        if self.lang is None or language_code(self.lang) in ("en", "de"):
            return read_words("unreplaced.txt").union(stopwords("en"))
        return frozenset(stopwords(self.lang))

    def _search(self, keep_antonyms: bool) -> Search:
        return Search(
            self.max_neighbors, self.min_vector_score, self.max_shingle_score, self.kmax,
            self.n_max_wildcards, keep_antonyms,
        )  # fmt: skip

    def count(self, batch: Batch, guards: int) -> Counts:
        keys, text = np.ones(len(batch), np.int64), decode(batch.text)
        sites = select(batch, keys, batch.marks(), self.unit, guards, avoid=self.avoid)[0]
        seen: Counts = Counter({_ANTONYMS_ALLOWED: int(not guards & ANTONYMS)})
        words = batch.slices(sites[:, START], sites[:, END])
        seen.update({(w, _COMMON): n for w, n in Counter(words).items() if not w[0].isupper()})
        for word, start in zip(words, sites[:, START].tolist(), strict=True):
            if word[0].isupper():
                seen[word, _role(word, text[max(0, start - _CONTEXT) : start])] += 1
        return seen

    def with_counts(self, counts: Counts) -> Self:
        seen = [key for key in counts if key != _ANTONYMS_ALLOWED]
        sure = {word for word, role in seen if role == _COMMON or self.names}
        names = {word.lower() for word, role in seen if role == _NAME}
        unsure = {word.lower() for word, role in seen if role == _UNSURE} - names - sure
        spared = self._spared()
        words = sorted(word for word in sure | unsure if word.lower() not in spared)
        search = self._search(keep_antonyms=counts[_ANTONYMS_ALLOWED] > 0)
        neighbors = {}
        for word, found in find_neighbors(words, self.vectors, search, self.cache).items():
            # If the vectors know only "Peter", its neighbours have capitals too.
            found = [other for other in found if word in sure or not other[0].isupper()]
            found = [other if word[0].isupper() else other.lower() for other in found]
            if found := [other for other in found if other.lower() not in spared]:
                neighbors[word] = found
        if not neighbors:
            raise VariataError(
                "ReplaceNeighbors found no neighbour for any word of the text: "
                "check the language of the vectors, or lower min_vector_score"
            )
        return self.replace(neighbors=neighbors)

    def substitutes(self, guards: int) -> Substitutes:
        neighbors = self.neighbors or {}
        if self.lang is None:
            english = is_english(chain(neighbors, *neighbors.values()))
        else:
            english = language_code(self.lang) == "en"
        return substitutes_of(neighbors, guards, english=english, any_case=self.names)
