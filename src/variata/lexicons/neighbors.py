"""Pseudo-synonyms: a word's neighbours among word vectors, less those that would mislead."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from variata.errors import VariataError
from variata.lexicons import neighbor_cache
from variata.lexicons.antonyms import are_opposed
from variata.lexicons.downloads import home_folder
from variata.lexicons.neighbor_cache import WordLists
from variata.lexicons.shingles import shingle_score
from variata.lexicons.vectors import Source, Vectors, load_vectors, nearest
from variata.lexicons.wordlists import negations, vulgar

Cache = bool | str | PathLike[str]

_RULES = 1  # Raise this when the filters or their lists change, to retire cached results.
_LONGEST_WORD = 100
_JOINERS = re.compile(r"(?<=\w)[-'’](?=\w)")
_CONTRACTED_NOT = re.compile(r"n['’]t$|^n['’]", re.IGNORECASE)
_LIMITS: dict[str, tuple[Any, int, int]] = {
    "max_neighbors": (Integral, 1, 10_000),
    "min_vector_score": (Real, -1, 1),
    "max_shingle_score": (Real, 0, 1),
    "kmax": (Integral, 1, _LONGEST_WORD),
    "n_max_wildcards": (Integral, 0, 4),
}


@dataclass(frozen=True)
class Search:
    """All settings that decide what is found."""

    max_neighbors: int
    min_vector_score: float
    max_shingle_score: float
    kmax: int
    n_max_wildcards: int
    keep_antonyms: bool = False
    raw: bool = False  # Words are looked up as they are spelt, and only shingles filter.

    def __post_init__(self) -> None:
        for name, (kind, low, high) in _LIMITS.items():
            value = getattr(self, name)
            if not (isinstance(value, kind) and low <= float(value) <= high):
                what = "a whole number" if kind is Integral else "a number"
                raise VariataError(f"{name} must be {what} from {low} to {high}, not {value!r}")
            object.__setattr__(self, name, (int if kind is Integral else float)(value))

    def is_spelt_apart(self, word: str, other: str) -> bool:
        return shingle_score(word, other, self.kmax, self.n_max_wildcards) <= self.max_shingle_score


def _is_plain(word: str) -> bool:
    """Whether it is made of letters, perhaps with hyphens or apostrophes, and negates nothing."""
    parts = _JOINERS.split(word.lower())
    letters = word[:1].isalpha() and all(
        part.isalpha() or all(unicodedata.category(char)[0] in "LM" for char in part)
        for part in parts
    )
    return letters and negations().isdisjoint(parts) and not _CONTRACTED_NOT.search(word)


def _spelling(word: str, vectors: Vectors) -> str:
    """The form of the word that the vectors know, if any."""
    word = unicodedata.normalize("NFC", word)
    forms = word, word.lower(), word.capitalize()
    return next((form for form in forms if form in vectors.rows), word)


def _sifted(word: str, candidates: Sequence[str], search: Search) -> list[str]:
    if search.raw:
        return [other for other in candidates if search.is_spelt_apart(word, other)]
    if not word[0].isupper():  # The others are names or German nouns, unlike the word.
        candidates = [other for other in candidates if not other[0].isupper()]
    word, kept = word.lower(), dict[str, str]()
    for other in candidates:
        lower = other.lower()
        if lower == word or not _is_plain(other) or not vulgar().isdisjoint(_JOINERS.split(lower)):
            continue
        if search.is_spelt_apart(word, lower) and (
            search.keep_antonyms or not are_opposed(word, lower)
        ):
            kept.setdefault(lower, other)
    return list(kept.values())


def _search(words: Sequence[str], source: Source, search: Search) -> WordLists:
    vectors = load_vectors(source)
    spellings = {
        word: word if search.raw else _spelling(word, vectors)
        for word in words
        if len(word) <= _LONGEST_WORD and (search.raw or _is_plain(word))
    }
    queries = list(dict.fromkeys(spellings.values()))
    near = nearest(vectors, queries, search.max_neighbors, search.min_vector_score)
    sifted = {word: _sifted(word, candidates, search) for word, candidates in near.items()}
    return {word: list(sifted.get(spellings.get(word, ""), ())) for word in words}


def _through_cache(words: Sequence[str], path: Path, search: Search, cache: Cache) -> WordLists:
    key, file = asdict(search) | {"rules": _RULES}, None
    if cache is True:  # All projects share this folder, and may give different files one name.
        key["vectors"], cache = str(path.resolve()), home_folder() / "neighbors"
    if cache is not False:
        file = neighbor_cache.locate(Path(cache), path, key)
    known = neighbor_cache.read(file) if file else {}
    missing = [word for word in words if word not in known]
    if not path.is_file() and (missing or not file):
        cached = (
            f", and the cache lacks {len(missing):,} of the words, such as {missing[0]!r}"
            if file
            else ""
        )
        raise VariataError(
            f"there is no file {path}{cached}; "
            "'variata download fasttext --lang LANG' fetches vectors"
        )
    found = _search(missing, path, search) if missing else {}
    if file and found:
        try:
            neighbor_cache.extend(file, key, found)
        except OSError as error:
            warnings.warn(f"the neighbours were not cached: {error}", stacklevel=4)
    return known | found


def find_neighbors(words: Iterable[str], source: Source, search: Search, cache: Cache) -> WordLists:
    """The neighbours of those words that have any. Only searches of files are cached."""
    unique = list(dict.fromkeys(words))
    if isinstance(words, str) or not all(isinstance(word, str) for word in unique):
        raise VariataError("words must be a collection of strings, such as a list or a set")
    if isinstance(source, str | PathLike):
        found = _through_cache(unique, Path(source).expanduser(), search, cache)
    else:
        found = _search(unique, source, search)
    return {word: found[word] for word in unique if found[word]}


def pseudo_synonyms(
    words: Iterable[str],
    vectors: Source,
    *,
    max_neighbors: int = 25,
    min_vector_score: float = 0.65,
    max_shingle_score: float = 0.35,
    kmax: int = 8,
    n_max_wildcards: int = 0,
    keep_antonyms: bool = False,
    cache: Cache = True,
) -> WordLists:
    """For each word that has any, its neighbours by cosine, nearest first.

    `vectors` is a fastText, word2vec or GloVe file, a mapping, or gensim's KeyedVectors. Similar
    spellings, antonyms, negations, vulgar words, numbers, hashtags and punctuation are left out.
    `cache` is a folder, True for the default one, or False.
    """
    search = Search(
        max_neighbors, min_vector_score, max_shingle_score, kmax, n_max_wildcards, keep_antonyms
    )
    return find_neighbors(words, vectors, search, cache)
