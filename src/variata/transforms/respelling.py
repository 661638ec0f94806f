"""Changing the case, accents or digits of whole words."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from variata.engine.plans import Tables
from variata.engine.plans import respell as plans
from variata.engine.sites import LETTERS
from variata.errors import VariataError
from variata.lexicons.letters import unaccented
from variata.transforms.options import option
from variata.transforms.sitewise import Compiled, Rated

Case = Literal["lower", "upper", "title", "swap"]
_CASES = {
    "lower": plans.LOWER_CASE,
    "upper": plans.UPPER_CASE,
    "title": plans.TITLE_CASE,
    "swap": plans.SWAPPED_CASE,
}


class ChangeCase(Rated, Compiled):
    """Write words in lower, upper or title case."""

    case: Case | Sequence[Case] = option(
        default=("lower", "upper", "title"),
        help="lower, upper, title, swap, or a list to draw from for each word.",
    )

    planner = plans.plan_case
    unit = LETTERS

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.case:
            raise VariataError("ChangeCase: case must not be an empty list")

    def tables(self, guards: int) -> Tables:
        cases = [self.case] if isinstance(self.case, str) else self.case
        return Tables(np.array([_CASES[case] for case in cases], np.int64))


class StripAccents(Rated, Compiled):
    """Write words without their accents, as on a foreign keyboard."""

    rate: float = option(default=0.5, low=0, high=1, help="Expected share of words with accents.")

    planner = plans.plan_plain
    unit = LETTERS
    demo_rows: ClassVar = ("Le colis est arrivé très abîmé.",)

    def tables(self, guards: int) -> Tables:
        return plans.plain_tables(unaccented())


class ChangeNumbers(Rated, Compiled):
    """Replace a quantity by a nearby one. This changes what a row says."""

    rate: float = option(default=0.5, low=0, high=1, help="Expected share of quantities.")
    spread: float = option(
        default=0.5, low=0, high=1000, help="The largest change, as a share of the number."
    )

    planner = plans.plan_numbers
    lifts: ClassVar = ("numbers",)
    demo_rows: ClassVar = ("Send 25 boxes at $14.50 each by 10:30.",)

    def tables(self, guards: int) -> Tables:
        return Tables(np.array([round(self.spread * 1000)], np.int64))
