"""Typing errors."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

from variata.engine.plans import Tables
from variata.engine.plans import typos as plans
from variata.engine.sites import LETTERS
from variata.errors import VariataError
from variata.lexicons.keyboards import Layout, Transitions, modifier_slips, neighbours
from variata.transforms.options import option, shares
from variata.transforms.sitewise import Compiled, Rated

Position = Literal["uniform", "begin", "middle", "end"] | int | float
_SHARES = {"begin": 0.1, "middle": 0.5, "end": 0.9}


def _placing(position: Position) -> tuple[int, float]:
    if position == "uniform":
        return plans.UNIFORM, 0
    if isinstance(position, str):
        return plans.BINOMIAL, _SHARES[position]
    if position < 0 or (isinstance(position, float) and position > 1):
        raise VariataError(f"position {position} is neither an index from 0 nor a share up to 1.0")
    return plans.INDEX if isinstance(position, int) else plans.BINOMIAL, min(position, 2**31)


class Mistyping(Rated, Compiled, abstract=True):
    """Makes an error, drawn from `typos`, in each chosen word."""

    edits_per_word: int = option(default=1, low=1, high=16, help="Errors in each chosen word.")

    planner = plans.plan_typos
    unit = LETTERS

    def __post_init__(self) -> None:
        super().__post_init__()
        self.typos()  # A bad position or layout fails here, not at the first row.

    def typos(self) -> list[plans.Typo]:
        """The mixture of errors; its weights sum to 1."""
        raise NotImplementedError

    def tables(self, guards: int) -> Tables:
        return plans.typo_tables(self.typos(), self.edits_per_word)


class Typo(Mistyping, abstract=True):
    position: Position | Sequence[Position] = option(
        default="uniform",
        help="uniform, begin, middle, end, an index, a share such as 0.3, or a list to mix.",
    )

    operation: ClassVar[int] = plans.SUBSTITUTE

    def replacements(self) -> Mapping[str, Mapping[str, float]]:
        """For substitutions: each character's replacements and their weights."""
        return {}

    def typos(self) -> list[plans.Typo]:
        positions: Any = self.position if isinstance(self.position, tuple) else [self.position]
        if not positions:
            raise VariataError("position must not be an empty list")
        keep_case, choices = getattr(self, "keep_case", False), self.replacements()
        return [
            plans.Typo(self.operation, keep_case, *_placing(at), choices, 1 / len(positions))
            for at in positions
        ]


class CasedTypo(Typo, abstract=True):
    keep_case: bool = option(default=False, help="Capitals stay in their positions.")


class SwapChars(CasedTypo):
    """Swap two neighbouring letters."""

    operation = plans.SWAP


class DoubleChars(CasedTypo):
    """Type a letter twice."""

    operation = plans.DOUBLE


class DeleteChars(CasedTypo):
    """Leave out a letter."""

    operation = plans.DELETE


class DropAndDouble(CasedTypo):
    """Leave out a letter and type the next one twice."""

    operation = plans.DROP_AND_DOUBLE


class KeyboardTypo(Typo):
    """Hit a neighbouring key."""

    layout: Layout = option(default="us", help="A layout's name, or your own rows of keys.")

    def replacements(self) -> Mapping[str, Mapping[str, float]]:
        return neighbours(self.layout)


class ModifierSlip(Typo):
    """Press or miss Shift or Alt by mistake."""

    layout: Layout = option(default="us-mac", help="A layout's name, or your own rows of keys.")
    transitions: Transitions | None = option(
        default=None, help="For each level, the weights of keys, shift, alt and shift+alt."
    )

    def replacements(self) -> Mapping[str, Mapping[str, float]]:
        if self.transitions is None:
            return modifier_slips(self.layout)
        return modifier_slips(self.layout, self.transitions)


class MixedTypos(Mistyping):
    """Give each chosen word one of several kinds of typo, drawn by weight."""

    kinds: Sequence[Typo] = option(
        default=(), kw_only=False, help="Typo steps, whose own rates are unused. Default: all five."
    )
    weights: Sequence[float] | None = option(default=None, help="One for each kind.")

    def typos(self) -> list[plans.Typo]:
        kinds = self.kinds or (
            SwapChars(), DoubleChars(), DeleteChars(), DropAndDouble(), KeyboardTypo(),
        )  # fmt: skip
        if any(kind.protect or kind.allow or kind.p < 1 for kind in kinds):
            raise VariataError("MixedTypos: set p, protect and allow on it, not on its kinds")
        return [
            typo._replace(weight=typo.weight * share)
            for kind, share in zip(kinds, shares(self.weights, len(kinds)), strict=True)
            for typo in kind.typos()
            if share
        ]
