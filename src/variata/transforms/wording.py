"""Replacing words by contractions, homophones, or others that say as little."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Literal, Self

from variata.engine.batch import Batch
from variata.engine.marks import LABELLED
from variata.engine.plans.contractions import plan_contractions
from variata.engine.plans.substitute_tables import Substitutes
from variata.errors import VariataError
from variata.lexicons.bundled import read_lines
from variata.lexicons.contractions import BLOCKING, contractions, expansions
from variata.transforms.base import Counts
from variata.transforms.insertion import InsertLowTfidf
from variata.transforms.mapping import Substitution, substitutes_of
from variata.transforms.options import fitted, option

# Frequent, yet they decide which part of a sentence counts, and how much.
_WEIGHING = (
    "but", "yet", "though", "although", "while", "if", "than", "more", "most", "less", "least",
    "only", "too", "very",
)  # fmt: skip


def _each_other(groups: Sequence[Sequence[str]]) -> dict[str, Sequence[str]]:
    return {word: group for group in groups for word in group}


class Contractions(Substitution):
    """Contract or expand English verbs: do not and don't, it is and it's."""

    direction: Literal["both", "contract", "expand"] = option(default="both", help="Which way.")
    rate: float = option(default=0.5, low=0, high=1, help="Expected share of such forms.")

    planner = plan_contractions
    avoid = LABELLED  # A title such as "Don't Look Up" has one spelling.
    lifts: ClassVar = ("negations",)  # Every entry keeps its negation.
    demo_rows: ClassVar = ("I do not know why it's late.",)

    def substitutes(self, guards: int) -> Substitutes:
        forms = {} if self.direction == "expand" else contractions()
        forms |= {} if self.direction == "contract" else expansions()
        choices = {old: [new] for old, new in forms.items()}
        return substitutes_of(choices, guards, english=False)._replace(
            cued=[((), {})],  # The planner looks at neighbours only if there are cues.
            governing=[form for form in forms if form.endswith(("n't", "'s"))],
            particles=BLOCKING,
        )


class Homophones(Substitution):
    """Write an English word as another that sounds the same: their, there."""

    rate: float = option(default=0.2, low=0, high=1, help="Expected share of such words.")

    demo_rows: ClassVar = ("Their parcel took a whole week to get here.",)

    def substitutes(self, guards: int) -> Substitutes:
        groups = [group.split(",") for group in " ".join(read_lines("homophones-en.txt")).split()]
        return substitutes_of(_each_other(groups), guards, english=False, any_case=False)


class ReplaceLowTfidf(Substitution):
    """Replace the training words that TF-IDF finds least important by each other."""

    size: int = option(default=30, low=2, high=1000, help="How many of the lowest-scoring words.")
    rate: float = option(default=0.2, low=0, high=1, help="Expected share of those words.")
    words: Sequence[str] | None = fitted(words=True)

    avoid = LABELLED

    @cached_property
    def _ranking(self) -> InsertLowTfidf:
        return InsertLowTfidf(size=self.size + len(_WEIGHING), words=None)

    def count(self, batch: Batch, guards: int) -> Counts:
        return self._ranking.count(batch, guards)

    def with_counts(self, counts: Counts) -> Self:
        try:
            ranked = self._ranking.with_counts(counts).candidates
        except VariataError:
            ranked = ()
        words = [word for word in ranked if word not in _WEIGHING][: self.size]
        if len(words) < 2:
            raise VariataError("ReplaceLowTfidf needs at least two words to learn from")
        return self.replace(words=words)

    def substitutes(self, guards: int) -> Substitutes:
        groups = [self.words or ()]
        return substitutes_of(_each_other(groups), guards, english=False, any_case=False)
