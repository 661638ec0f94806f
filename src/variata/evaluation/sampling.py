"""Seeded samples and folds of labelled rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from variata.annotations.example import Example
from variata.errors import VariataError
from variata.evaluation.tasks import Task
from variata.settings import whole_number


def folded(text: str) -> str:
    """Rows that agree in this are the same row."""
    return " ".join(text.casefold().split())


def _classes(rows: Sequence[Example], task: Task) -> list[str]:
    return [task.answer(row) if task is Task.CLASSIFICATION else "" for row in rows]


def shuffled(rows: Sequence[Example], task: Task, seed: int) -> list[Example]:
    """A random order that starts with one row of each class, then keeps them in proportion."""
    order = np.random.default_rng(seed).permutation(len(rows)).tolist()
    classes = _classes(rows, task)
    sizes, seen = Counter(classes), Counter[str]()
    place = {}
    for number in order:
        name = classes[number]
        place[number] = (seen[name] + 0.5) / sizes[name] if seen[name] else 0.0
        seen[name] += 1
    return [rows[number] for number in sorted(order, key=place.__getitem__)]


@dataclass(frozen=True)
class Size:
    """How much to train on: a share of the rows, a number of rows, or rows for each class."""

    fraction: float | None = None
    rows: int | None = None
    shots: int | None = None

    def __post_init__(self) -> None:
        if [self.fraction, self.rows, self.shots].count(None) < 2:
            raise VariataError("give only one of fraction, rows and shots")
        if self.fraction is not None and not 0 < self.fraction <= 1:
            raise VariataError(f"fraction must be above 0 and at most 1, not {self.fraction}")
        for name in ("rows", "shots"):
            if (value := getattr(self, name)) is not None:
                whole_number(name, value)

    def take(self, rows: Sequence[Example], task: Task, seed: int) -> list[Example]:
        """A sample with every class in it. Smaller samples of one seed lie within larger ones."""
        ordered = shuffled(rows, task, seed)
        classes = _classes(ordered, task)
        if self.shots is None:
            count = self.rows or round(len(rows) * (self.fraction or 1))
            return ordered[: max(count, len(set(classes)))]
        if task is not Task.CLASSIFICATION:
            raise VariataError("shots counts rows of a class; for tagging, give rows or fraction")
        seen, kept = Counter[str](), []
        for row, name in zip(ordered, classes, strict=True):
            seen[name] += 1
            if seen[name] <= self.shots:
                kept.append(row)
        return kept


def folds(rows: Sequence[Example], task: Task, count: int, seed: int) -> list[list[int]]:
    """Row numbers in `count` folds, with classes spread evenly and equal texts kept together."""
    same: defaultdict[str, list[int]] = defaultdict(list)
    for number in np.random.default_rng(seed).permutation(len(rows)).tolist():
        same[folded(rows[number].text)].append(number)
    classes = _classes(rows, task)
    groups = sorted(same.values(), key=lambda group: classes[group[0]])
    return [sorted(n for group in groups[fold::count] for n in group) for fold in range(count)]


def without(rows: Sequence[Example], held: Sequence[int]) -> list[Example]:
    left_out = set(held)
    return [row for number, row in enumerate(rows) if number not in left_out]
