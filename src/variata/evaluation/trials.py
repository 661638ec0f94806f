"""Splits of the data, and scored runs on them."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from variata.annotations.example import Example
from variata.dataset import Columns, container_of
from variata.dataset.labels import warn_of_twins
from variata.errors import VariataError
from variata.evaluation.learners import Learner
from variata.evaluation.learners.base import Rest
from variata.evaluation.sampling import folded, folds, without
from variata.evaluation.scoring import Scores, score
from variata.evaluation.store import Store
from variata.evaluation.tasks import Task, tokens_of
from variata.evaluation.training import Grow, Repeats, Training

FOLDS = 5
FEWEST_TEXTS = 2 * FOLDS
_MOST_AT_ONCE = 5


def examples_of(data: Any, columns: Columns | None, name: str) -> list[Example]:
    """The rows of any container that `augment` takes."""
    rows = list(container_of(data).corpus(columns or Columns()).examples())
    if not rows:
        raise VariataError(f"{name} has no rows")
    return rows


def training_data(data: Any, columns: Columns | None) -> tuple[list[Example], Task]:
    rows = examples_of(data, columns, "the training data")
    task = Task.of(rows)
    task.check(rows, "the training data")
    classes = task.classes(rows)
    if not classes:
        raise VariataError("the training data has no entity to learn")
    if task is Task.CLASSIFICATION and len(classes) == 1:
        raise VariataError(f"every training row has the label {classes.pop()!r}")
    if task is Task.CLASSIFICATION and len(classes) > max(0.9 * len(rows), 500):
        raise VariataError(f"{len(classes):,} classes in {len(rows):,} rows; is that the label?")
    warn_of_twins(classes)
    return rows, task


def held_out(rows: Sequence[Example], task: Task, run: int, seed: int) -> list[int]:
    """The fold that this run is scored on. Five runs score every row once."""
    if len({folded(row.text) for row in rows}) < FEWEST_TEXTS:
        raise VariataError(f"holding rows out takes at least {FEWEST_TEXTS} different texts")
    return folds(rows, task, FOLDS, seed + run // FOLDS)[run % FOLDS]


@dataclass(frozen=True)
class Tested:
    """Rows to score, with numbers that tell which of them other splits share."""

    rows: Sequence[Example]
    numbers: Sequence[int]


@dataclass(frozen=True)
class Split:
    train: Sequence[Example]
    tests: Sequence[Tested]  # Clean, then noisy.
    seed: int

    @classmethod
    def folding(
        cls, versions: Sequence[Sequence[Example]], held: Sequence[int], seed: int
    ) -> "Split":
        """Train on the first version less `held`, and test on `held` of each version."""
        tests = [Tested([rows[number] for number in held], held) for rows in versions]
        return cls(without(versions[0], held), tests, seed)


@dataclass(frozen=True)
class Trial:
    """One split's scores, for each of its test sets."""

    split: Split
    rows: int
    scores: Sequence[Scores]


class Run(NamedTuple):
    """A trial that may still be training."""

    split: Split
    rows: int
    scores: Future[list[Scores]]

    def trial(self) -> Trial:
        return Trial(self.split, self.rows, self.scores.result())


class Bench:
    """Trains and scores. A run is known by its learner and rows, so none is done twice."""

    def __init__(self, task: Task, learner: Learner, store: Store) -> None:
        self.task = task
        self.learner = learner
        self.store = store
        self._scores: dict[str, Future[list[Scores]]] = {}
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def run(self, split: Split, grow: Grow) -> Run:
        training = Training(self.task, split.train, grow, split.seed)
        if (key := self._key(training, split)) not in self._scores:
            tests = [test.rows for test in split.tests]
            rest = self._begin(key, training, tests)
            self._scores[key] = self._pool.submit(self._finish, rest, tests)
        return Run(split, len(training.rows), self._scores[key])

    def control(self, policy: Run) -> Run:
        """The originals, repeated to the policy's number of rows."""
        # Even repeats, whole or fractional, give such a learner the model of the originals.
        ratio = 0 if self.learner.ignores_repeats else policy.rows / len(policy.split.train) - 1
        return self.run(policy.split, Repeats(ratio))._replace(rows=policy.rows)

    def pair(self, split: Split, grow: Grow) -> tuple[Trial, Trial]:
        """A policy's trial and its control's."""
        control = self.control(run := self.run(split, grow))
        return run.trial(), control.trial()

    def _begin(self, key: str, training: Training, tests: Sequence[Sequence[Example]]) -> Rest:
        if (answers := self.store.get(key)) is None:
            if rest := self.learner.begin(training, tests):
                return partial(self.store.fetch, key, rest)
            # Stored here, as an interruption drops what still waits for a thread.
            answers = self.store.fetch(key, lambda: list(map(self.learner.fit(training), tests)))
        return lambda: answers

    def _finish(self, rest: Rest, tests: Sequence[Sequence[Example]]) -> list[Scores]:
        return [
            score(self.task, list(map(self.task.answer, rows)), predicted)
            for rows, predicted in zip(tests, rest(), strict=True)
        ]

    def _key(self, training: Training, split: Split) -> str:
        is_tagger = self.task is not Task.CLASSIFICATION
        inputs = [
            [tokens_of(row) if is_tagger else row.text for row in rows]
            for rows in (training.originals, training.added, *(test.rows for test in split.tests))
        ]
        run = [repr(self.learner), split.seed, inputs, training.answers]
        return hashlib.sha256(json.dumps(run).encode()).hexdigest()[:24]
