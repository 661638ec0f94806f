"""Pipelines of transforms."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np

from variata.engine.batch import Batch
from variata.engine.fused import Route
from variata.engine.jit import Array
from variata.engine.routing import Choice, step_keys
from variata.errors import VariataError
from variata.limits import MAX_NESTING
from variata.transforms.base import Counts, Transform
from variata.transforms.options import option, shares
from variata.transforms.shortcuts import Shortcut
from variata.transforms.typos import KeyboardTypo
from variata.transforms.words import SwapWords


class Pipeline(Transform, abstract=True):
    """Runs steps in order, each on the rows that its Choice gives it."""

    steps: Sequence[Transform] = option(kw_only=False, help="The transforms.")

    demo_options: ClassVar = {"steps": [SwapWords(rate=0.2), KeyboardTypo(rate=0.2)]}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth > MAX_NESTING:
            raise VariataError(f"pipelines nest at most {MAX_NESTING} deep")

    @cached_property
    def depth(self) -> int:
        return 1 + max((s.depth for s in self.steps if isinstance(s, Pipeline)), default=0)

    @cached_property
    def choices(self) -> list[Choice]:
        """For each step, which rows get it."""
        return [Choice()] * len(self.steps)

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        for position, (step, choice) in enumerate(zip(self.steps, self.choices, strict=True)):
            step.apply(batch, step_keys(keys, position, *choice), guards)

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        found = [
            step.applied_shortcuts(guards, (*route, self.p, position, *choice))
            for position, (step, choice) in enumerate(zip(self.steps, self.choices, strict=True))
        ]
        return None if None in found else [call for calls in found for call in calls or ()]

    @cached_property
    def needs_fit(self) -> bool:
        return any(step.needs_fit for step in self.steps)

    @cached_property
    def wants_fit(self) -> bool:
        return any(step.wants_fit for step in self.steps)

    @cached_property
    def uses_threads(self) -> bool:
        return all(step.uses_threads for step in self.steps)

    def count(self, batch: Batch, guards: int) -> Counts:
        return Counter({
            (position, key): number
            for position, step in enumerate(self.steps)
            for key, number in step.count(batch, guards & step.kept_guards).items()
        })  # fmt: skip

    def with_counts(self, counts: Counts) -> Self:
        parts: list[Counts] = [Counter() for _ in self.steps]
        for (position, key), number in counts.items():
            parts[position][key] = number
        return self.replace(steps=map(lambda s, part: s.with_counts(part), self.steps, parts))


class Compose(Pipeline):
    """Run every step, in order."""


class OneOf(Pipeline):
    """Give each row one of the steps, drawn by weight."""

    weights: Sequence[float] | None = option(default=None, help="One for each step.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.steps:
            raise VariataError("OneOf needs at least one step")
        shares(self.weights, len(self.steps))

    @cached_property
    def choices(self) -> list[Choice]:
        sums = np.cumsum([0, *shares(self.weights, len(self.steps))])
        return [Choice(low, high) for low, high in pairwise((sums / sums[-1]).tolist())]


class SomeOf(Pipeline):
    """Give each row `n` of the steps, drawn at random and run in their listed order."""

    n: int | tuple[int, int] | None = option(
        default=None, kw_only=False, help="A number or a (fewest, most) pair. Default: 1 to all."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self._range[0] <= self._range[1] <= len(self.steps):
            raise VariataError(f"SomeOf cannot draw n={self.n} of {len(self.steps)} steps")

    @property
    def _range(self) -> tuple[int, int]:
        return (self.n, self.n) if isinstance(self.n, int) else self.n or (1, len(self.steps))

    @cached_property
    def choices(self) -> list[Choice]:
        return [Choice(*map(float, (*self._range, len(self.steps))))] * len(self.steps)
