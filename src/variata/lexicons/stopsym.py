"""The candidate pools of STOP-SYM (Kim and Lee 2024): WordNet's synonyms of the stopwords."""

import re
from functools import cache

from variata.lexicons import wordnet
from variata.lexicons.bundled import read_lines
from variata.lexicons.stopwords import stopwords
from variata.lexicons.wordlists import negations, vulgar

# Every word of a synset that holds one of these reads as vulgar, however innocent elsewhere.
_VULGAR_SENSES = {"buttocks", "toilet", "crapper"}
_LETTERS = bytes(code if ord("a") <= code <= ord("z") else ord(" ") for code in range(256))


def _eda_words(text: str, table: bytes) -> list[str]:
    lower = text.lower().replace("’", "").encode("ascii", "replace")
    return lower.translate(table, b"'").decode().split()


def eda_clean(text: str) -> str:
    """Text as EDA cleans it: lower case, apostrophes deleted, all else outside a-z a space."""
    return " ".join(_eda_words(text, _LETTERS))


def eda_words(rows: str) -> list[str]:
    """The clean words of rows with a 0 between them, which stays as a word of its own."""
    return _eda_words(rows.replace("\0", " \0 "), b"\0" + _LETTERS[1:])


def eda_spelling(lemma: str) -> str:
    """A lemma as EDA spells it: lower case, hyphens as spaces, only a-z and spaces kept."""
    return re.sub("[^a-z ]", "", lemma.lower().replace("-", " "))


@cache
def paper_pairs() -> tuple[tuple[str, str], ...]:
    """The 813 pairs of a stopword and one of its synonyms, spelt as the paper spells them.

    Dropping digits leaves an empty entry and "atomic number ", and the paper counts both.
    """
    return tuple(sorted({(stopword, entry) for stopword, entry, _, _ in _derivations()}))


@cache
def paper_pool() -> tuple[str, ...]:
    """The 518 distinct entries of `paper_pairs`, sorted."""
    return tuple(sorted({entry for _, entry in paper_pairs()}))


@cache
def safe_pool(names: bool) -> tuple[str, ...]:
    """The paper's pool, less entries that could offend or change what a row means.

    Names, acronyms and symbols are kept only with `names`: in a row with entity labels they
    would be unlabelled entities.
    """
    unsafe = {
        entry
        for line in read_lines("stopsym-unsafe.txt")
        for entry in line.partition(": ")[2].split(", ")
    }
    refused_words = vulgar() | negations()
    for _, entry, name, synset in _derivations():
        if (
            re.search(r"\d", name)
            or len(entry) < 2
            or not refused_words.isdisjoint(entry.split())
            or any(lemma.name in _VULGAR_SENSES for lemma in synset.lemmas)
            or (not names and (synset.instance or not name.islower()))
        ):
            unsafe.add(entry)
    return tuple(entry for entry in paper_pool() if entry not in unsafe)


@cache
def _derivations() -> list[tuple[str, str, str, wordnet.Synset]]:
    """Each stopword with a pool entry, WordNet's spelling of that entry and their synset."""
    return [
        (stopword, entry, lemma.name, synset)
        for stopword in stopwords("en")
        for synset in wordnet.synsets(stopword)
        for lemma in synset.lemmas
        if (entry := eda_spelling(lemma.name)) != stopword
    ]
