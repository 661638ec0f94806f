"""Shuffling within label segments (Dai and Adel 2020)."""

from typing import ClassVar

from variata.annotations.example import Example
from variata.engine.amounts import EVERY_SITE
from variata.engine.jit import Array
from variata.engine.plans import Tables
from variata.engine.plans.segments import plan_shuffle, shuffle_tables
from variata.transforms.options import option
from variata.transforms.sitewise import Compiled


class ShuffleSegments(Compiled):
    """Shuffle the words within a mention, or within a stretch between mentions."""

    rate: float = option(default=0.3, low=0, high=1, help="Chance that a segment is shuffled.")
    mentions: bool = option(default=True, help="False shuffles only the words between mentions.")

    planner = plan_shuffle
    demo_rows: ClassVar = (
        Example(tokens=["Ana", "flew", "home", "to", "Oslo"], tags=["B-PER", *"OOO", "B-LOC"]),
    )

    @property
    def amount(self) -> Array:
        return EVERY_SITE  # The planner draws segments itself.

    def tables(self, guards: int) -> Tables:
        return shuffle_tables(self.rate, self.mentions)
