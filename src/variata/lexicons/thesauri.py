"""Sources of synonyms that are asked word by word: WordNet, OpenThesaurus files and `wn`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from variata.errors import VariataError
from variata.extras import require
from variata.lexicons import wordnet
from variata.lexicons.stopsym import eda_spelling
from variata.lexicons.stopwords import language_code

# A mapping from words to their synonyms, "wn:" and a lexicon, or an OpenThesaurus text file.
Source = str | Mapping[str, str | Sequence[str]]
Thesaurus = Callable[[str], Sequence[str]]

WN_PREFIX = "wn:"
_REMEMBERED_WORDS = 2**17


def open_thesaurus(source: Source, lang: str | None, every_sense: bool) -> Thesaurus:
    """A function from a word, in its own case, to its synonyms."""
    if not isinstance(source, str):
        return lambda word: as_list(source.get(word, ()))
    if lang is None:
        raise VariataError(f"name the language of {source!r}, as in lang='de'")
    if source.startswith(WN_PREFIX):
        return _from_wn(source.removeprefix(WN_PREFIX), lang, every_sense)
    return _from_file(Path(source), every_sense)


def as_list(synonyms: str | Sequence[str]) -> Sequence[str]:
    return [synonyms] if isinstance(synonyms, str) else synonyms


@lru_cache(_REMEMBERED_WORDS)
def published_synonyms(word: str) -> Sequence[str]:
    """A word's synonyms as EDA finds them: the lemmas of every sense of every reading."""
    names = (lemma.name for synset in wordnet.synsets(word) for lemma in synset.lemmas)
    return sorted({" ".join(eda_spelling(name).split()) for name in names} - {word.lower(), ""})


def _most_shared(word: str, senses: Sequence[Sequence[str]], every_sense: bool) -> list[str]:
    """Without sense counts, the safe synonyms are those that share most of a word's senses."""
    shared = Counter(other for sense in senses for other in dict.fromkeys(sense) if other != word)
    return [other for other, count in shared.items() if every_sense or 2 * count > len(senses)]


def _from_file(path: Path, every_sense: bool) -> Thesaurus:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise VariataError(f"cannot read the thesaurus {path}: {error}") from None
    senses: dict[str, list[list[str]]] = {}
    for line in lines:
        if ";" in line and not line.startswith("#"):
            terms = [term.replace("(Hauptform)", "").strip() for term in line.split(";")]
            # Brackets mark a term as coarse, dated, regional or incomplete; so do three dots.
            plain = [term for term in terms if term and "(" not in term and "..." not in term]
            for term in plain:
                senses.setdefault(term, []).append(plain)
    if not senses:
        raise VariataError(f"{path} is no OpenThesaurus text file: no line has the form a;b;c")

    @lru_cache(_REMEMBERED_WORDS)
    def synonyms(word: str) -> Sequence[str]:
        found = _most_shared(word, senses.get(word, ()), every_sense)
        # In German a capital tells a noun from other words.
        return [s for s in found if every_sense or (" " not in s and _same_case(s, word))]

    return synonyms


def _same_case(word: str, other: str) -> bool:
    return word[0].isupper() == other[0].isupper()


def _from_wn(lexicon: str, lang: str, every_sense: bool) -> Thesaurus:
    wn = require("wn", "wordnets")
    wn.config.allow_multithreading = True  # Data loaders call from threads of their own.
    try:
        net: Any = wn.Wordnet(lexicon, normalizer=None, expand="")
    except wn.Error as error:
        raise VariataError(
            f"cannot open the wordnet {lexicon!r} ({error}): run python -m wn download {lexicon}"
        ) from None
    for installed in net.lexicons():
        if language_code(installed.language) != language_code(lang):
            raise VariataError(f"the wordnet {lexicon!r} is {installed.language!r}, not {lang!r}")

    @lru_cache(_REMEMBERED_WORDS)
    def synonyms(word: str) -> Sequence[str]:
        # By lemma only: the synonyms of an inflected form would lack its ending.
        entries = [entry for entry in net.words(word) if entry.lemma() == word]
        senses = [list(map(str, s.lemmas())) for entry in entries for s in entry.synsets()]
        return sorted(_most_shared(word, senses, every_sense))

    return synonyms
