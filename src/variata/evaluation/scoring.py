"""Scores, and intervals that reflect both the seeds and the sampling of the test set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from variata.evaluation.tasks import Answer, Task
from variata.extras import require

Floats = NDArray[np.floating[Any]]
HELPS, HURTS, UNCLEAR = "helps", "hurts", "no clear effect"


class Score(NamedTuple):
    """F1 in points, and each test row's first-order share of its sampling error."""

    value: float
    influence: Floats


@dataclass(frozen=True)
class Scores:
    micro: Score  # Accuracy, or entity F1.
    macro: Score
    by_class: dict[str, float]


def score(task: Task, gold: Sequence[Answer], predicted: Sequence[Answer]) -> Scores:
    """F1 is twice the hits over all wanted and predicted units, so each unit counts 0 or 1."""
    found: list[tuple[int, str, bool]] = []
    support = Counter[str]()
    for row, pair in enumerate(zip(gold, predicted, strict=True)):
        wanted, given = map(task.units, pair)
        support.update(name for _, name in wanted)
        found += [(row, unit[1], unit in given) for unit in wanted]
        found += [(row, unit[1], unit in wanted) for unit in given]
    if not support:
        nothing = Score(0.0, np.zeros(len(gold)))
        return Scores(nothing, nothing, {})
    rows, names, hits = map(np.array, zip(*sorted(found), strict=True))
    classes, kinds = np.unique(names, return_inverse=True)
    sizes = np.bincount(kinds)
    f1 = np.bincount(kinds, hits) / sizes
    in_gold = np.isin(classes, list(support))
    micro = (hits - hits.mean()) / len(hits)
    macro = (hits - f1[kinds]) / sizes[kinds] * in_gold[kinds] / in_gold.sum()
    return Scores(
        Score(100 * float(hits.mean()), 100.0 * np.bincount(rows, micro, len(gold))),
        Score(100 * float(f1[in_gold].mean()), 100.0 * np.bincount(rows, macro, len(gold))),
        dict(zip(classes[in_gold].tolist(), (100 * f1[in_gold]).tolist(), strict=True)),
    )


class Pair(NamedTuple):
    """One seed's two scores on the same test rows. `rows` numbers them across all pairs."""

    policy: Score
    control: Score
    rows: Sequence[int] | NDArray[np.int64]
    seed: int


@dataclass(frozen=True)
class Gain:
    """Points over the control, with a 95% interval."""

    gain: float
    interval: tuple[float, float]

    @property
    def verdict(self) -> str:
        low, high = self.interval
        return HELPS if low > 0 else HURTS if high < 0 else UNCLEAR

    def to_dict(self) -> dict[str, object]:
        return {"gain": self.gain, "interval": list(self.interval), "verdict": self.verdict}

    def __str__(self) -> str:
        return f"{self.gain:+.1f} [{self.interval[0]:+.1f}, {self.interval[1]:+.1f}]"


def row_variance(pairs: Sequence[Pair]) -> float:
    """The variance of the mean difference over test sets, by the delta method."""
    rows = np.concatenate([pair.rows for pair in pairs])
    shares = np.concatenate([pair.policy.influence - pair.control.influence for pair in pairs])
    # One more disagreeing row keeps a handful of one-sided disagreements from looking certain.
    prior = (100 / len(np.unique(rows))) ** 2
    return float(np.square(np.bincount(rows, shares) / len(pairs)).sum()) + prior


def gain_of(pairs: Sequence[Pair]) -> Gain:
    """The mean difference. Pairs of one seed count as one draw; one seed has no interval."""
    differences = np.array([pair.policy.value - pair.control.value for pair in pairs])
    _, seeds = np.unique([pair.seed for pair in pairs], return_inverse=True)
    draws = np.bincount(seeds, differences) / np.bincount(seeds)
    mean = float(draws.mean())
    if len(draws) < 2:
        return Gain(mean, (-100.0, 100.0))
    over_seeds, over_rows = float(draws.var(ddof=1)) / len(draws), row_variance(pairs)
    tested = len(np.unique(np.concatenate([pair.rows for pair in pairs])))
    # Each part gets its own t quantile (Banerjee), which holds its level with very few seeds.
    for_seeds, for_rows = require("scipy.special", "eval").stdtrit(
        [len(draws) - 1, max(tested - 1, 1)], 0.975
    )
    half = float(np.sqrt(for_seeds**2 * over_seeds + for_rows**2 * over_rows))
    return Gain(mean, (max(mean - half, -100.0), min(mean + half, 100.0)))
