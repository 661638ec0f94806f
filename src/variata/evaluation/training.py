"""Training sets: the originals, with the rows that a policy adds or with mere repeats."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from variata.annotations.example import Example
from variata.errors import VariataError
from variata.evaluation.tasks import Answer, Task
from variata.limits import MAX_EVALUATED_COPIES
from variata.transforms.base import Transform

Policy = Transform | Callable[..., Iterable[Example]]
Grow = Callable[[Sequence[Example], int], list[Example]]  # Originals and a seed give added rows.


@dataclass(frozen=True)
class Copies:
    """A transform's copies, one round after another.

    It is always fitted anew, because an earlier fit may have seen the rows that are held out.
    """

    transform: Transform
    count: int

    def __call__(self, rows: Sequence[Example], seed: int) -> list[Example]:
        if self.count * len(rows) > MAX_EVALUATED_COPIES:
            raise VariataError(
                f"{self.count:,} copies of {len(rows):,} rows are past the limit of "
                f"{MAX_EVALUATED_COPIES:,} new rows; use fewer copies, or a sample with --rows"
            )
        step = self.transform.fit(rows)
        return [new for copy in range(self.count) for new in step(rows, seed=seed, copy=copy)]


@dataclass(frozen=True)
class Repeats:
    """The control: the originals again, `ratio` added rows for each."""

    ratio: float

    def __call__(self, rows: Sequence[Example], seed: int) -> list[Example]:
        return [rows[number % len(rows)] for number in range(round(self.ratio * len(rows)))]


@dataclass(frozen=True)
class Called:
    """A user's function, which returns new rows with or without the originals."""

    function: Callable[..., Iterable[Example]]
    task: Task

    def __call__(self, rows: Sequence[Example], seed: int) -> list[Example]:
        settings = {"seed": seed} if "seed" in inspect.signature(self.function).parameters else {}
        returned: Any = self.function(deepcopy(list(rows)), **settings)
        added = list(returned) if isinstance(returned, Iterable) else [returned]
        for row in added:
            if not isinstance(row, Example):
                raise VariataError(f"a policy must return Examples with labels, not {row!r:.60}")
        self.task.check(added, "the policy's result")
        originals = Counter(map(repr, rows))
        if not originals <= Counter(map(repr, added)):
            return added
        new = []
        for row in added:
            originals[key := repr(row)] -= 1
            if originals[key] < 0:
                new.append(row)
        return new


def grower(policy: Policy, copies: int, task: Task) -> Grow:
    if isinstance(policy, Transform):
        return Copies(policy, copies)
    if isinstance(policy, type) or not callable(policy):
        raise VariataError(
            "a policy is a transform, such as StopSym(), or a function of the training Examples, "
            f"not {policy!r:.60}"
        )
    return Called(policy, task)


@dataclass(frozen=True)
class Training:
    """To tune itself, a learner replaces `originals` by a part: the policy then sees only that."""

    task: Task
    originals: Sequence[Example]
    grow: Grow
    seed: int

    @cached_property
    def added(self) -> list[Example]:
        return self.grow(self.originals, self.seed)

    @cached_property
    def rows(self) -> list[Example]:
        return [*self.originals, *self.added]

    @cached_property
    def answers(self) -> list[Answer]:
        return list(map(self.task.answer, self.rows))

    @property
    def growth(self) -> float:
        """Rows for each original."""
        return len(self.rows) / len(self.originals)
