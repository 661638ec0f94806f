"""Deleting and swapping words."""

from variata.engine.marks import ANCHORED, LABELLED
from variata.engine.plans import Tables
from variata.engine.plans.words import plan_delete, plan_swap, swap_tables
from variata.transforms.options import option
from variata.transforms.sitewise import Compiled, Rated, SelfDrawn


class DeleteWords(Rated, Compiled):
    """Delete words, never all of a row's."""

    rate: float = option(default=0.05, low=0, high=1, help="Expected share of eligible words.")

    planner = plan_delete
    drops_words = True
    avoid = LABELLED | ANCHORED


class SwapWords(SelfDrawn):
    """Swap neighbouring words. One swap edits two words, and counts once for `min_edits`."""

    anywhere: bool = option(default=False, help="Swap any two words of the row.")

    planner = plan_swap
    avoid = LABELLED

    def tables(self, guards: int) -> Tables:
        return swap_tables(self.drawn_amount, self.anywhere)
