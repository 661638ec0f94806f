"""Replacing words by synonyms, and inserting synonyms."""

import unicodedata
from functools import cached_property
from typing import ClassVar, Literal

from variata.engine.marks import LABELLED
from variata.engine.plans.substitute import plan_insert_substitutes
from variata.engine.plans.substitute_tables import Substitutes
from variata.errors import VariataError
from variata.lexicons.english import common_synonyms
from variata.lexicons.stopwords import function_words, language_code, stopword_languages
from variata.lexicons.thesauri import Source, Thesaurus, open_thesaurus, published_synonyms
from variata.transforms.mapping import (
    Substitution,
    checked_mapping,
    mapped_substitutes,
    substitutes_of,
)
from variata.transforms.options import option

LANG_HELP = "The language of the text. All but English need `synonyms`."
SOURCE_HELP = "A mapping, an OpenThesaurus text file, or 'wn:' and an installed wordnet."
DEMO_ROWS = ("She bought two cars after a quick look at the price.",)


def check_source(name: str, lang: str | None, synonyms: Source | None) -> None:
    if synonyms is None and language_code(lang or "en") != "en":
        raise VariataError(
            f"{name} has bundled synonyms for English only: for {lang!r} give synonyms= "
            "a mapping, an OpenThesaurus text file or 'wn:' and a wordnet"
        )
    if isinstance(synonyms, str) and lang is None:
        raise VariataError(f"{name}: name the language of {synonyms!r}, as in lang='de'")
    if not isinstance(synonyms, str | None):
        checked_mapping(name, synonyms)


class Synonyms(Substitution, abstract=True):
    rate: float = option(default=0.3, low=0, high=1, help="Expected share of words with synonyms.")
    lang: str | None = option(default=None, help=LANG_HELP)
    synonyms: Source | None = option(default=None, help=SOURCE_HELP)
    senses: Literal["common", "all"] = option(
        default="common", help="'all' takes any sense and part of speech, uninflected, as EDA does."
    )

    demo_rows: ClassVar = DEMO_ROWS
    spares_stopwords: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_source(type(self).__name__, self.lang, self.synonyms)

    @property
    def asks_by_word(self) -> bool:
        return isinstance(self.synonyms, str) or (self.synonyms is None and self.senses == "all")

    @property
    def uses_threads(self) -> bool:
        return not self.asks_by_word

    def substitutes(self, guards: int) -> Substitutes:
        if isinstance(self.synonyms, str | None):
            return common_synonyms()
        name = type(self).__name__
        return mapped_substitutes(name, checked_mapping(name, self.synonyms), self.lang, guards)

    def substitutes_for(self, words: set[str], guards: int) -> Substitutes:
        folded = {unicodedata.normalize("NFC", word.lower()) for word in words} - self._stopwords
        if self.synonyms is None:
            return substitutes_of({w: published_synonyms(w) for w in folded}, guards, english=False)
        choices = {form: self._thesaurus(form) for w in folded for form in (w, w.capitalize())}
        english = language_code(self.lang or "en") == "en"
        return substitutes_of(choices, guards, english=english, any_case=False)

    @cached_property
    def _thesaurus(self) -> Thesaurus:
        return open_thesaurus(self.synonyms or {}, self.lang, self.senses == "all")

    @cached_property
    def _stopwords(self) -> frozenset[str]:
        lang = language_code(self.lang or "en")
        spared = self.spares_stopwords or self.senses == "common"
        return frozenset(function_words(lang) if spared and lang in stopword_languages() else ())


class ReplaceSynonyms(Synonyms):
    """Replace words by synonyms of the same part of speech, inflection and case."""

    avoid = LABELLED  # The words of a name have no synonyms.


class InsertSynonyms(Synonyms):
    """Insert synonyms of the row's words, each before a random word."""

    planner = plan_insert_substitutes
    spares_stopwords = False  # As in EDA's script, under senses="all".
