"""Pipelines of transforms."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np

from variata.engine.batch import Batch
from variata.engine.fused import Route
from variata.engine.jit import Array
from variata.engine.keys import CHOICE, derive, uniforms
from variata.errors import VariataError
from variata.limits import MAX_NESTING
from variata.transforms.base import Counts, Shortcut, Transform
from variata.transforms.options import option, shares
from variata.transforms.typos import KeyboardTypo
from variata.transforms.words import SwapWords


class Pipeline(Transform, abstract=True):
    """Runs steps in order, each on the rows that `chosen` gives it."""

    steps: Sequence[Transform] = option(kw_only=False, help="The transforms.")

    demo_options: ClassVar = {"steps": [SwapWords(rate=0.2), KeyboardTypo(rate=0.2)]}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.depth > MAX_NESTING:
            raise VariataError(f"pipelines nest at most {MAX_NESTING} deep")

    @cached_property
    def depth(self) -> int:
        return 1 + max((s.depth for s in self.steps if isinstance(s, Pipeline)), default=0)

    def chosen(self, keys: Array) -> Array | None:
        """For each step and row, whether the row gets the step. None means all do."""
        return None

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        chosen = self.chosen(keys)
        for position, step in enumerate(self.steps):
            own = derive(keys, position)
            step.apply(batch, own if chosen is None else own * chosen[position], guards)

    def _routed(
        self, guards: int, route: Route, choices: Iterable[tuple[float, float]]
    ) -> list[Shortcut] | None:
        """The steps' shortcuts, each for the rows whose choice falls in its range."""
        if self.protect:
            return None
        found = [
            step.shortcuts(guards & self.kept_guards, (*route, self.p, *choice, position))
            for position, (step, choice) in enumerate(zip(self.steps, choices, strict=True))
        ]
        return None if None in found else [call for calls in found for call in calls or ()]

    @cached_property
    def needs_fit(self) -> bool:
        return any(step.needs_fit for step in self.steps)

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

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        return self._routed(guards, route, [(0.0, 1.0)] * len(self.steps))


class OneOf(Pipeline):
    """Give each row one of the steps, drawn by weight."""

    weights: Sequence[float] | None = option(default=None, help="One for each step.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.steps:
            raise VariataError("OneOf needs at least one step")
        shares(self.weights, len(self.steps))

    @cached_property
    def _limits(self) -> Array:
        sums = np.cumsum([0, *shares(self.weights, len(self.steps))])
        limits: Array = sums / sums[-1]
        return limits

    def chosen(self, keys: Array) -> Array:
        below = uniforms(keys, CHOICE) < self._limits[:, None]
        chosen: Array = below[1:] & ~below[:-1]
        return chosen

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        return self._routed(guards, route, pairwise(self._limits))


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

    def chosen(self, keys: Array) -> Array:
        fewest, most = self._range
        keys = derive(keys, CHOICE)
        numbers = fewest + (uniforms(keys, CHOICE) * (most - fewest + 1)).astype(np.int64)
        lots = np.array([uniforms(keys, position) for position in range(len(self.steps))])
        chosen: Array = lots.argsort(0, kind="stable").argsort(0) < numbers
        return chosen
