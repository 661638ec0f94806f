"""What an evaluation found."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from variata.evaluation.scoring import Gain, Pair, gain_of
from variata.evaluation.tasks import Task
from variata.evaluation.training import Grow
from variata.evaluation.trials import Trial

CLEAN, NOISY = 0, 1


@dataclass(frozen=True)
class Arm:
    """One way of training, over all seeds. Scores are means, in points."""

    trials: Sequence[Trial] = field(repr=False)

    @property
    def rows(self) -> int:
        return round(fmean(trial.rows for trial in self.trials))

    @property
    def score(self) -> float:
        """Accuracy, or entity F1."""
        return self.mean()

    @property
    def noisy_score(self) -> float | None:
        return self.mean(NOISY) if self.has_noise else None

    @property
    def has_noise(self) -> bool:
        return len(self.trials[0].scores) > NOISY

    def mean(self, test: int = CLEAN, average: str = "micro") -> float:
        return fmean(getattr(trial.scores[test], average).value for trial in self.trials)

    def by_class(self) -> dict[str, float]:
        found = [trial.scores[CLEAN].by_class for trial in self.trials]
        names = sorted({name for scores in found for name in scores})
        return {name: fmean(scores[name] for scores in found if name in scores) for name in names}

    def to_dict(self, metric: str) -> dict[str, Any]:
        def on(test: int) -> dict[str, Any]:
            seeds = [trial.scores[test].micro.value for trial in self.trials]
            return {metric: self.mean(test), "macro_f1": self.mean(test, "macro"), "seeds": seeds}

        return {"rows": self.rows, **on(CLEAN), "noisy": on(NOISY) if self.has_noise else None}


def gain_over(policy: Arm, control: Arm, test: int = CLEAN, average: str = "micro") -> Gain:
    def pair(ours: Trial, theirs: Trial) -> Pair:
        first, second = (getattr(trial.scores[test], average) for trial in (ours, theirs))
        return Pair(first, second, ours.split.tests[test].numbers, ours.split.seed)

    return gain_of(list(map(pair, policy.trials, control.trials)))


@dataclass(frozen=True)
class Comparison:
    """A policy beside its control."""

    name: str
    policy: Arm
    control: Arm
    grow: Grow = field(repr=False)

    @property
    def clean(self) -> Gain:
        return gain_over(self.policy, self.control)

    @property
    def macro(self) -> Gain:
        return gain_over(self.policy, self.control, average="macro")

    @property
    def noisy(self) -> Gain | None:
        return gain_over(self.policy, self.control, NOISY) if self.policy.has_noise else None

    def by_class(self) -> dict[str, float]:
        """Each class's change in F1."""
        before = self.control.by_class()
        return {name: after - before[name] for name, after in self.policy.by_class().items()}

    def to_dict(self, metric: str) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.clean.to_dict(),
            "macro_f1": self.macro.to_dict(),
            "noisy": self.noisy and self.noisy.to_dict(),
            "policy": self.policy.to_dict(metric),
            "control": self.control.to_dict(metric),
            "by_class": self.by_class(),
        }


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`gain`, `interval` and `verdict` are the first policy's, on clean test data."""

    task: Task
    learner: str
    original: Arm
    comparisons: Mapping[str, Comparison]
    overlap: int  # Test rows whose text is also in the training data.
    curve: Sequence["Evaluation"] = ()  # The same on smaller samples, the smallest first.

    def __getitem__(self, name: str) -> Comparison:
        return self.comparisons[name]

    @property
    def first(self) -> Comparison:
        return next(iter(self.comparisons.values()))

    @property
    def gain(self) -> float:
        return self.first.clean.gain

    @property
    def interval(self) -> tuple[float, float]:
        return self.first.clean.interval

    @property
    def verdict(self) -> str:
        return self.first.clean.verdict

    @property
    def metric_name(self) -> str:
        return "entity F1" if self.task is Task.ENTITIES else "accuracy"

    @property
    def test_rows(self) -> int:
        return len({n for trial in self.original.trials for n in trial.split.tests[CLEAN].numbers})

    @property
    def caveat(self) -> str | None:
        """Says so if no arm beats a constant answer, as gains are then mostly chance."""
        if self.task is not Task.CLASSIFICATION:
            return None
        tests = [trial.split.tests[CLEAN].rows for trial in self.original.trials]
        guess = fmean(100 * max(Counter(map(self.task.answer, t)).values()) / len(t) for t in tests)
        arms = [arm for each in self.comparisons.values() for arm in (each.policy, each.control)]
        if any(round(arm.score - guess, 6) > 0 for arm in (self.original, *arms)):
            return None
        return (
            f"No score beats always answering the commonest class ({guess:.1f}), so the verdict "
            "says little. Use more rows, or a pretrained encoder as the learner."
        )

    def to_dict(self) -> dict[str, Any]:
        metric = self.task.metric
        return {
            **self.first.clean.to_dict(),
            "metric": metric,
            "task": self.task.value,
            "learner": self.learner,
            "seeds": len(self.original.trials),
            "test_rows": self.test_rows,
            "overlap": self.overlap,
            "caveat": self.caveat,
            "original": self.original.to_dict(metric),
            "policies": [each.to_dict(metric) for each in self.comparisons.values()],
            "curve": [smaller.to_dict() for smaller in self.curve],
        }

    def table(self) -> list[list[str]]:
        """A header, then the scores of the originals, each distinct control and each policy."""
        arms = {"originals": self.original}
        for each in self.comparisons.values():
            arms.setdefault(f"originals repeated to {each.control.rows:,}", each.control)
            arms[each.name] = each.policy
        tests = (CLEAN, NOISY) if self.original.has_noise else (CLEAN,)
        columns = [(test, average) for test in tests for average in ("micro", "macro")]
        header = [self.metric_name, "macro F1", f"noisy {self.metric_name}", "noisy macro F1"]
        return [["training data", "rows", *header[: len(columns)]]] + [
            [name, f"{arm.rows:,}", *(f"{arm.mean(*column):.1f}" for column in columns)]
            for name, arm in arms.items()
        ]

    def __repr__(self) -> str:
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in table
        ]
        lines += ["", f"Points of {self.metric_name} over repeated originals, with 95% intervals:"]
        for each in self.comparisons.values():
            noisy = f"; under noise {each.noisy}, {each.noisy.verdict}" if each.noisy else ""
            lines.append(f"  {each.name}: {each.clean}, {each.clean.verdict}{noisy}")
        if caveat := self.caveat:
            lines += ["", caveat]
        return "\n".join(lines)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs nothing else."""
        from variata.evaluation.report import write_report

        write_report(self, path)
