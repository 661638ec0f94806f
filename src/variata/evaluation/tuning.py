"""The search for a policy: successive halving, then one test on rows that it never saw."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from statistics import fmean, median
from typing import Any

from variata.annotations.example import Example
from variata.dataset import Columns
from variata.errors import VariataError
from variata.evaluation.evaluating import noised
from variata.evaluation.learners import learner_for
from variata.evaluation.progress import counting
from variata.evaluation.results import Arm, gain_over
from variata.evaluation.sampling import Size, folded, folds, without
from variata.evaluation.scoring import HELPS, Gain
from variata.evaluation.space import candidates
from variata.evaluation.store import Store
from variata.evaluation.tasks import Task
from variata.evaluation.training import Copies
from variata.evaluation.trials import FOLDS, Bench, Split, Tested, training_data
from variata.limits import MAX_RUN_SEED
from variata.settings import whole_number
from variata.transforms.base import Transform
from variata.transforms.composition import Compose

FEWEST_TEXTS = 20
USUAL_COPIES = (2, 4, 8)
_RUNGS = (1, 2, FOLDS)  # Folds that a candidate has been scored on after each round.
_TIME_SHARES = (0.55, 0.45, 0.9)  # Of the time that is left when the round starts.
_KEPT = 1 / 3


@dataclass(frozen=True, repr=False)
class Tuning:
    """`policy` is None, and `copies` 0, where the answer is not to augment."""

    best: Copies
    confirmed: Gain
    # Each candidate with its gains on the search folds, which flatter those that came out ahead.
    searched: Sequence[tuple[Copies, Sequence[float]]] = field(repr=False)

    @property
    def policy(self) -> Transform | None:
        return self.best.transform if self.confirmed.verdict == HELPS else None

    @property
    def copies(self) -> int:
        return 0 if self.policy is None else self.best.count

    def save(self, path: Any) -> None:
        """Write the policy, still to be fitted; or, for "do not augment", one without steps."""
        (self.policy or Compose([])).save(path)

    def to_dict(self) -> dict[str, Any]:
        def named(each: Copies) -> dict[str, Any]:
            return {"policy": repr(each.transform), "copies": each.count}

        return {
            "augment": self.policy is not None,
            "copies": self.copies,
            **self.confirmed.to_dict(),
            "best": named(self.best),
            "searched": [{**named(each), "gains": gains} for each, gains in self.searched],
        }

    def __repr__(self) -> str:
        best = f"{self.best.transform!r} with copies={self.best.count}"
        found = f"{self.confirmed} points over repeated originals on rows kept from the search"
        if self.policy is None:
            return f"Do not augment. The best of {len(self.searched)}, {best}, gained {found}."
        return f"Use {best}. The best of {len(self.searched)}, it gained {found}."


def tune(
    train: Any,
    transforms: Sequence[Transform] | None = None,
    *,
    budget: float = 60,
    copies: Sequence[int] = USUAL_COPIES,
    wrap: Callable[[Transform], Transform] | None = None,
    fraction: float | None = None,
    rows: int | None = None,
    shots: int | None = None,
    noise: Transform | None = None,
    seed: int = 0,
    learner: Any = None,
    columns: Columns | None = None,
    cache: Any = None,
    progress: bool = False,
) -> Tuning:
    """Search transforms, rates and copies for about `budget` seconds.

    Half of the rows are the search's validation folds. The winner is then scored once on the
    other half, and is the answer only if it clearly beats the control there. `transforms`
    replaces the usual candidates, and `wrap` makes a pipeline of each, to protect phrases for
    example. With `noise`, the held-out rows get that noise. The rest is as in `evaluate`.
    """
    start, size = time.monotonic(), Size(fraction, rows, shots)
    whole_number("seed", seed, 0, MAX_RUN_SEED)
    if not budget > 0:
        raise VariataError(f"budget must be a positive number of seconds, not {budget}")
    pool, task = training_data(train, columns)
    if len({folded(row.text) for row in pool}) < FEWEST_TEXTS:
        raise VariataError(f"tuning takes at least {FEWEST_TEXTS} different texts")
    space = candidates(task, transforms, copies, wrap)
    bench = Bench(task, learner_for(learner, task), Store(cache))
    scored = pool if noise is None else noised(pool, noise, pool)
    searching, confirming = _splits(pool, scored, task, size, seed)
    with counting("Searching", _planned(len(space)) + FOLDS, progress) as advance, closing(bench):
        searched = _search(bench, searching, space, start + budget, advance)
        best, trials, controls = searched[0][0], [], []
        for split in confirming:
            trial, control = bench.pair(split, best)
            trials.append(trial)
            controls.append(control)
            advance()
    return Tuning(best, gain_over(Arm(trials), Arm(controls)), searched)


def _splits(
    pool: Sequence[Example], scored: Sequence[Example], task: Task, size: Size, seed: int
) -> tuple[list[Split], list[Split]]:
    """The search neither trains nor scores on the rows that confirm its winner."""
    parts = folds(pool, task, 2 * FOLDS, seed)
    reserved = [number for part in parts[1::2] for number in part]

    def split(run: int, unseen: Sequence[int]) -> Split:
        held = Tested([scored[number] for number in parts[run]], parts[run])
        whole = Split(without(pool, [*parts[run], *unseen]), [held], seed + run)
        sample = size if size.fraction is None else Size(rows=round(size.fraction * len(pool)) or 1)
        return replace(whole, train=sample.take(whole.train, task, whole.seed))

    runs = range(2 * FOLDS)
    return [split(run, reserved) for run in runs[::2]], [split(run, ()) for run in runs[1::2]]


def _survivors(count: int) -> int:
    return max(1, round(count * _KEPT))


def _planned(count: int) -> int:
    total = done = 0
    for rung in _RUNGS:
        total, done, count = total + count * (rung - done), rung, _survivors(count)
    return total


def _search(
    bench: Bench,
    splits: Sequence[Split],
    space: Sequence[Copies],
    deadline: float,
    advance: Callable[[], None],
) -> list[tuple[Copies, Sequence[float]]]:
    """The candidates that ran, the best first."""
    entries: list[tuple[Copies, list[float]]] = [(candidate, []) for candidate in space]
    alive, failure = entries, None
    durations: list[float] = []
    for rung, share in zip(_RUNGS, _TIME_SHARES, strict=True):
        round_start = time.monotonic()
        for candidate, gains in alive:
            # Confirming trains once for each fold, on about twice the rows.
            spare = deadline - round_start - 2 * FOLDS * median(durations or [0])
            if time.monotonic() - round_start > share * spare and any(g for _, g in entries):
                break
            try:
                for split in splits[len(gains) : rung]:
                    begun = time.monotonic()
                    trial, control = bench.pair(split, candidate)
                    gains.append(trial.scores[0].micro.value - control.scores[0].micro.value)
                    durations.append(time.monotonic() - begun)
                    advance()
            except VariataError as error:  # This transform does not suit the data.
                failure = error
                gains.clear()
        ranked = sorted((e for e in entries if e[1]), key=lambda e: (-len(e[1]), -fmean(e[1])))
        alive = ranked[: _survivors(min(len(alive), len(ranked)))]
    if not ranked:
        raise VariataError(f"no candidate works on this data: {failure}")
    return list(ranked)
