"""Whether a policy beats the originals repeated as often."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from typing import Any

from variata.annotations.example import Example
from variata.dataset import Columns
from variata.dataset.labels import warn_of_twins
from variata.dataset.presets import Preset
from variata.errors import VariataError
from variata.evaluation.learners import learner_for
from variata.evaluation.progress import counting
from variata.evaluation.results import Arm, Comparison, Evaluation
from variata.evaluation.sampling import Size, folded
from variata.evaluation.store import Store
from variata.evaluation.tasks import Task
from variata.evaluation.training import Grow, Policy, Repeats, grower
from variata.evaluation.trials import (
    Bench,
    Run,
    Split,
    Tested,
    examples_of,
    held_out,
    training_data,
)
from variata.limits import MAX_COPIES, MAX_RUN_SEED, MAX_RUNS
from variata.settings import whole_number
from variata.transforms.base import Transform
from variata.transforms.typos import MixedTypos

TYPING_NOISE = MixedTypos(rate=0.3)
NOISE_SEED = 2**40  # Far from the training seeds, so that no policy draws the test's very typos.
_CURVE = (1 / 8, 1 / 4, 1 / 2)


class OverlapWarning(UserWarning):
    """Test rows also occur in the training data."""


def evaluate(
    train: Any,
    policy: Policy | Sequence[Policy] | Mapping[str, Policy],
    *,
    test: Any = None,
    copies: int = 4,
    fraction: float | None = None,
    rows: int | None = None,
    shots: int | None = None,
    seeds: int = 5,
    seed: int = 0,
    noise: Any = TYPING_NOISE,
    learner: Any = None,
    columns: Columns | None = None,
    curve: bool = False,
    cache: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Evaluation:
    """Compare each policy with the originals repeated to the same number of rows.

    Args:
        train, test: labelled rows, in any container that `augment` takes. Without `test`, each
            run is scored on another fifth of `train`.
        policy: a transform, which makes `copies` new rows for each original; or a function from
            a list of training Examples (and `seed`, if it has that parameter) to new Examples;
            or a list or dictionary of these.
        fraction, rows, shots: train on a share of the rows, a number of them, or a number for
            each class. Each run draws its own sample.
        seeds, seed: the number of paired runs, and the seed of the first.
        noise: a transform or a function of Examples that makes the noisy test set; or, beside
            `test`, that set itself; or None.
        learner: None for the fast default, a Hugging Face encoder's name, an `Encoder`, or an
            estimator with `fit` and `predict`.
        curve: also train on an eighth, a quarter and a half of the sample.
        cache: a folder that keeps finished runs, from which a repeated call resumes.
    """
    size = Size(fraction, rows, shots)
    whole_number("copies", copies, most=MAX_COPIES)
    whole_number("seeds", seeds, 2, MAX_RUNS)
    whole_number("seed", seed, 0, MAX_RUN_SEED)
    pool, task = training_data(train, columns)
    clean = pool if test is None else _test_rows(test, task, columns, "the test data")
    growers = {
        # No text that is scored may reach a preset as unlabelled text.
        name: grower(each.without(clean) if isinstance(each, Preset) else each, copies, task)
        for name, each in _named(policy).items()
    }
    bench = Bench(task, learner_for(learner, task), Store(cache))
    if test is None:
        if not (noise is None or callable(noise)):
            raise VariataError("a noisy test set needs its clean twin: give test too")
        versions, overlap = [pool, *_noisy(pool, pool, noise, task, columns)], 0
        whole = [
            Split.folding(versions, held_out(pool, task, run, seed), seed + run)
            for run in range(seeds)
        ]
    else:
        overlap = _warn_of_overlap(pool, clean, task)
        versions = [clean, *_noisy(clean, pool, noise, task, columns)]
        tests = [Tested(version, range(len(version))) for version in versions]
        whole = [Split(pool, tests, seed + run) for run in range(seeds)]
    splits = _sampled(whole, size, task)
    smaller = [_sampled(splits, Size(share), task) for share in _CURVE if curve]
    total = (1 + len(smaller)) * seeds * (1 + 2 * len(growers))
    with counting("Training", total, progress) as advance, closing(bench):
        result = _compare(bench, splits, growers, overlap, advance)
        points = {}
        for sample in smaller:
            try:
                point = _compare(bench, sample, growers, overlap, advance)
            except VariataError:  # Too small for the policy, which worked on the whole sample.
                continue
            points[point.original.rows] = point
    points.pop(result.original.rows, None)
    return replace(result, curve=list(points.values()))


def _named(policy: Any) -> dict[str, Policy]:
    if isinstance(policy, Mapping):
        named = {str(name): each for name, each in policy.items()}
    else:
        named = {}
        for each in policy if isinstance(policy, list | tuple) else [policy]:
            name = getattr(each, "__name__", None) or repr(each)
            named[f"{name} #{len(named) + 1}" if name in named else name] = each
    if not named:
        raise VariataError("there is no policy to evaluate")
    return named


def _test_rows(data: Any, task: Task, columns: Columns | None, name: str) -> list[Example]:
    rows = examples_of(data, columns, name)
    task.check(rows, name)
    if not task.classes(rows):
        raise VariataError(f"{name} has no entity to find")
    return rows


def _warn_of_overlap(train: Sequence[Example], test: Sequence[Example], task: Task) -> int:
    known, asked = task.classes(train), task.classes(test)
    if known.isdisjoint(asked):
        raise VariataError(
            f"training and test data share no class: {min(known)!r} against {min(asked)!r}"
        )
    if not asked <= known:
        warn_of_twins(known | asked)
    texts = {folded(row.text) for row in train}
    if count := sum(folded(row.text) in texts for row in test):
        message = f"{count:,} of {len(test):,} test rows also occur in the training data"
        warnings.warn(message, OverlapWarning, stacklevel=3)
    return count


def noised(rows: Sequence[Example], noise: Transform, train: Sequence[Example]) -> list[Example]:
    return list((noise.fit(train) if noise.needs_fit else noise)(rows, seed=NOISE_SEED))


def _noisy(
    clean: list[Example], train: list[Example], noise: Any, task: Task, columns: Columns | None
) -> list[list[Example]]:
    if noise is None:
        return []
    if isinstance(noise, Transform):
        return [noised(clean, noise, train)]
    if not callable(noise):
        return [_test_rows(noise, task, columns, "the noisy test data")]
    noisy = _test_rows(noise(deepcopy(clean)), task, None, "the noise's result")
    if len(noisy) != len(clean):
        raise VariataError(f"the noise made {len(noisy):,} rows of {len(clean):,}")
    return [noisy]


def _sampled(splits: Sequence[Split], size: Size, task: Task) -> list[Split]:
    return [replace(split, train=size.take(split.train, task, split.seed)) for split in splits]


def _compare(
    bench: Bench,
    splits: Sequence[Split],
    growers: Mapping[str, Grow],
    overlap: int,
    advance: Callable[[], None],
) -> Evaluation:
    def counted(run: Run) -> Run:
        run.scores.add_done_callback(lambda _: advance())
        return run

    def arm(runs: Sequence[Run]) -> Arm:
        return Arm([run.trial() for run in runs])

    pairs = {}
    for name, grow in growers.items():  # Policies first, so that a faulty one fails at once.
        runs = [counted(bench.run(split, grow)) for split in splits]
        pairs[name] = runs, [counted(bench.control(run)) for run in runs]
    original = arm([counted(bench.run(split, Repeats(0))) for split in splits])
    comparisons = {
        name: Comparison(name, arm(runs), arm(controls), growers[name])
        for name, (runs, controls) in pairs.items()
    }
    return Evaluation(bench.task, repr(bench.learner), original, comparisons, overlap)
