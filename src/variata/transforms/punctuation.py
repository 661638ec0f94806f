"""Removing punctuation, and merging and splitting words."""

from typing import ClassVar

import numpy as np

from variata.engine.buffers import encode
from variata.engine.chars import ALNUM, EXTEND, GLUE, SPACE, char_table
from variata.engine.marks import TOKEN
from variata.engine.plans import Tables
from variata.engine.plans.punctuation import plan_unpunctuate
from variata.engine.plans.spacing import plan_merge, plan_split
from variata.engine.sites import GAP
from variata.errors import VariataError
from variata.transforms.options import option
from variata.transforms.sitewise import Compiled, Rated, SelfDrawn

MARKS = ".?!;:,"
SEPARATORS = " -–"


def _check_characters(name: str, characters: str, refused: int, wanted: str) -> None:
    if not characters or "\0" in characters or (char_table()[encode(characters)] & refused).any():
        raise VariataError(f"{name} must be a string of {wanted}, not {characters!r}")


class RemovePunctuation(SelfDrawn):
    """Remove punctuation marks, other than those that carry meaning as in 3.50 or :-)."""

    rate: float = option(default=1.0, low=0, high=1, help="Expected share of eligible marks.")
    marks: str = option(default=MARKS, help="The characters to remove.")

    planner = plan_unpunctuate
    drops_words = True
    unit = GAP
    needs_words = False
    demo_rows: ClassVar = ("Well, the parcel arrived; it cost 3.50, though!",)

    def __post_init__(self) -> None:
        super().__post_init__()
        refused = ALNUM | EXTEND | GLUE | SPACE
        _check_characters("RemovePunctuation: marks", self.marks, refused, "punctuation marks")

    def tables(self, guards: int) -> Tables:
        return Tables(self.drawn_amount.view(np.int64), encode(self.marks))


class MergeWords(Rated, Compiled):
    """Close up a word's hyphens, or else join it to the next word. Given tokens stay apart."""

    separators: str = option(default=SEPARATORS, help="The characters that a merge may remove.")

    planner = plan_merge
    demo_rows: ClassVar = ("Die Bindestrich-Wörter sind da.",)
    demo_options: ClassVar = {"rate": 0.3}

    def __post_init__(self) -> None:
        super().__post_init__()
        refused = ALNUM | EXTEND | GLUE
        _check_characters("MergeWords: separators", self.separators, refused, "spaces and dashes")

    def tables(self, guards: int) -> Tables:
        return Tables(words=encode(self.separators))


class SplitWords(Rated, Compiled):
    """Put a space inside a word. Given tokens stay whole."""

    min_length: int = option(default=4, low=2, high=10**6, help="Shortest word that is split.")

    planner = plan_split
    avoid = TOKEN

    def tables(self, guards: int) -> Tables:
        return Tables(np.array([self.min_length], np.int64))
