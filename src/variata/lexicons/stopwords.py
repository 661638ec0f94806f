"""Stopwords: the 179 that STOP-SYM names for English, and Stopwords ISO for other languages."""

import json
from functools import cache

from variata.errors import VariataError
from variata.lexicons.bundled import read_packed, read_words


def language_code(lang: str) -> str:
    """The language of a tag such as "de-CH" or "pt_BR"."""
    return lang.lower().replace("_", "-").partition("-")[0]


def stopwords(lang: str = "en") -> tuple[str, ...]:
    """The sorted lower-case stopwords of a language, given by its two-letter code."""
    code = language_code(lang)
    if code == "en":
        return tuple(sorted(read_words("stopwords-en.txt")))
    if code not in _other_languages():
        known = ", ".join(stopword_languages())
        raise VariataError(f"no stopwords for the language {lang!r}: choose from {known}")
    return tuple(_other_languages()[code])


@cache
def ordinary_words() -> frozenset[str]:
    """Stopwords of languages other than English that judge or describe."""
    return read_words("stopwords-ordinary.txt")


def function_words(lang: str) -> tuple[str, ...]:
    """The stopwords, less ordinary words such as German "schlecht"."""
    ordinary = () if language_code(lang) == "en" else ordinary_words()
    return tuple(word for word in stopwords(lang) if word not in ordinary)


def stopword_languages() -> tuple[str, ...]:
    """The codes of the languages that have stopwords."""
    return tuple(sorted(["en", *_other_languages()]))


@cache
def _other_languages() -> dict[str, list[str]]:
    return dict(json.loads(read_packed("stopwords.json.xz")))
