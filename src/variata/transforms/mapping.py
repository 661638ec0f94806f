"""Replacing words from a mapping, and the bases of all steps that look words up."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import ClassVar

from variata.engine.amounts import END, START
from variata.engine.batch import Batch
from variata.engine.fused import Route
from variata.engine.jit import Array
from variata.engine.plans import Tables
from variata.engine.plans.substitute import plan_substitute
from variata.engine.plans.substitute_tables import Choices, Substitutes, substitution_tables
from variata.errors import VariataError
from variata.lexicons.english import is_english, takes_an
from variata.lexicons.stopwords import language_code
from variata.lexicons.thesauri import as_list
from variata.transforms.blocked import safe_to_add
from variata.transforms.options import option
from variata.transforms.shortcuts import Shortcut
from variata.transforms.sitewise import SelfDrawn

_REMEMBERED_WORDS = 100_000


class _Memory:
    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.work = 0
        self.kept: tuple[set[str], Tables | None] = (set(), None)


def substitutes_of(
    choices: Choices, guards: int, *, english: bool, any_case: bool = True
) -> Substitutes:
    """`choices`, less those that `guards` refuse. `english` mends a and an.

    Where keys differ only in their first capital, each serves its own case. With `any_case`, a key
    without such a twin serves both.
    """
    safe = set(safe_to_add(list(set(chain.from_iterable(choices.values()))), guards))
    spellings: dict[str, str] = {}
    plain: dict[str, list[str]] = {}
    capitalised: dict[str, list[str]] = {}
    for given, options in choices.items():
        key = " ".join(given.replace("’", "'").split())
        usable = [choice for choice in options if choice in safe and choice != key]
        context = capitalised if key[0].isupper() else plain
        for form in {unicodedata.normalize(form, key) for form in ("NFC", "NFD") if usable}:
            context.setdefault(spellings.setdefault(form.lower(), form), []).extend(usable)
    if any_case:
        plain, capitalised = capitalised | plain, plain | capitalised
    return Substitutes(plain, capitalised, takes_an=takes_an if english else None)


def checked_mapping(name: str, mapping: Mapping[str, str | Sequence[str]]) -> Choices:
    """The user's mapping with a list for each key."""
    choices = {key: [word.strip() for word in as_list(words)] for key, words in mapping.items()}
    for key, words in choices.items():
        if not key.strip() or not all(words):
            raise VariataError(f"{name}: the entry {key!r} has an empty word")
    if not any(choices.values()):
        raise VariataError(f"{name}: the mapping has no replacement")
    return choices


def mapped_substitutes(name: str, choices: Choices, lang: str | None, guards: int) -> Substitutes:
    if lang is None:
        english = is_english(word for key, words in choices.items() for word in (key, *words))
    else:
        english = language_code(lang) == "en"
    substitutes = substitutes_of(choices, guards, english=english)
    if not substitutes.plain:
        raise VariataError(
            f"{name} has no usable replacement; negations and vulgar words "
            "need allow=['negations'] or allow=['vulgar']"
        )
    return substitutes


class Substitution(SelfDrawn, abstract=True):
    """Edits the words that have substitutes. Only those are eligible.

    Subclasses implement `substitutes`; or, if the words cannot be listed beforehand, set
    `asks_by_word` and implement `substitutes_for`.
    """

    planner = plan_substitute

    @property
    def asks_by_word(self) -> bool:
        return False

    def substitutes(self, guards: int) -> Substitutes:
        raise NotImplementedError

    def substitutes_for(self, words: set[str], guards: int) -> Substitutes:
        """For the words of one batch. A word's substitutes must not depend on the other words."""
        raise NotImplementedError

    def tables(self, guards: int) -> Tables:
        return substitution_tables(self.substitutes(guards), self.drawn_amount)

    def tables_at(self, batch: Batch, sites: Array, guards: int) -> Tables:
        if not self.asks_by_word:
            return super().tables_at(batch, sites, guards)
        return self._tables_with(set(batch.slices(sites[:, START], sites[:, END])), guards)

    def _tables_with(self, words: set[str], guards: int) -> Tables:
        """Tables for at least these words.

        Once twice as much work has gone into tables for single batches as one for all words so far
        would take, that one is built, so that later copies and epochs build none.
        """
        memory: _Memory = self.__dict__.setdefault(f"_memory_{guards}", _Memory())
        covered, tables = memory.kept
        if tables is not None and words <= covered:
            return tables
        if len(memory.seen) < _REMEMBERED_WORDS:
            memory.seen |= words
            memory.work += len(words)
            if memory.work > 2 * len(memory.seen):
                words, memory.work = memory.seen.copy(), 0
        tables = substitution_tables(self.substitutes_for(words, guards), self.drawn_amount)
        if len(words) > len(covered):
            memory.kept = words, tables
        return tables

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        return None if self.asks_by_word else super().shortcuts(guards, route)


class ReplaceWords(Substitution):
    """Replace words and phrases by your own mapping, keeping their case."""

    mapping: Mapping[str, str | Sequence[str]] = option(
        kw_only=False, help="Each word or phrase with its replacement, or a list of them."
    )
    rate: float = option(default=0.5, low=0, high=1, help="Expected share of mapped words.")
    lang: str | None = option(
        default=None, help="'en' mends a and an. Default: if the mapping's words are English."
    )

    demo_options: ClassVar = {"mapping": {"parcel": ["package", "order"], "box": "carton"}}

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_mapping("ReplaceWords", self.mapping)

    def substitutes(self, guards: int) -> Substitutes:
        choices = checked_mapping("ReplaceWords", self.mapping)
        return mapped_substitutes("ReplaceWords", choices, self.lang, guards)
