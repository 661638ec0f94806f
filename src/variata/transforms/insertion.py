"""Inserting words from a list."""

from collections.abc import Sequence
from typing import ClassVar

from variata.engine.marks import LABELLED
from variata.engine.plans import Tables
from variata.engine.plans.words import insertion_tables, plan_insert
from variata.engine.sites import GAP
from variata.errors import VariataError
from variata.transforms.blocked import safe_to_add
from variata.transforms.options import option
from variata.transforms.sitewise import Compiled, Rated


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
        return insertion_tables(words)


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
