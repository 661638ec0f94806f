"""Deleting and swapping words."""

from variata.engine.amounts import EVERY_SITE
from variata.engine.jit import Array
from variata.engine.marks import ANCHORED, LABELLED
from variata.engine.plans import Tables
from variata.engine.plans.words import plan_delete, plan_swap, swap_tables
from variata.transforms.options import option
from variata.transforms.sitewise import Compiled, Rated


class DeleteWords(Rated, Compiled):
    """Delete words, never all of a row's."""

    rate: float = option(default=0.05, low=0, high=1, help="Expected share of eligible words.")

    planner = plan_delete
    avoid = LABELLED | ANCHORED


class SwapWords(Rated, Compiled):
    """Swap neighbouring words. One swap edits two words, and counts once for `min_edits`."""

    anywhere: bool = option(default=False, help="Swap any two words of the row.")

    planner = plan_swap
    avoid = LABELLED

    @property
    def amount(self) -> Array:
        return EVERY_SITE  # The planner draws pairs itself.

    def tables(self, guards: int) -> Tables:
        return swap_tables(super().amount, self.anywhere)
