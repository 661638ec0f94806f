"""What a learner is, and the choice of its penalty."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar

from variata.annotations.example import Example
from variata.errors import VariataError
from variata.evaluation.sampling import Size, folds, without
from variata.evaluation.scoring import Pair, row_variance, score
from variata.evaluation.tasks import Answer
from variata.evaluation.training import Training

Predict = Callable[[Sequence[Example]], list[Answer]]
Rest = Callable[[], list[list[Answer]]]  # Finishes a run, and gives its answers for each test set.


class Learner:
    """Its repr names every setting, because stored runs are found by it."""

    # True where the penalty grows with the rows, so that whole repeats give the same model.
    ignores_repeats: ClassVar[bool] = False

    def fit(self, training: Training) -> Predict:
        raise NotImplementedError

    def begin(self, training: Training, tests: Sequence[Sequence[Example]]) -> Rest | None:
        """For a run that can go on in a thread, beside others: do all that needs the policy."""
        return None


def chosen_setting(
    training: Training,
    settings: Sequence[float],
    predictions: Callable[[Training, Sequence[Example]], Iterable[list[Answer]]],
    *,
    most_rows: int,
    enough_held: int,
) -> float:
    """The first setting, unless another beats it by a standard error on held-out originals.

    Of three folds, as many run as it takes to hold out `enough_held` rows. The policy is fitted
    and applied anew in each, so that no copy of a held-out row is trained on.
    """
    task = training.task
    rows = Size(rows=most_rows).take(training.originals, task, training.seed)
    gold: list[Answer] = []
    predicted: list[list[Answer]] = [[] for _ in settings]
    for fold in folds(rows, task, 3, training.seed):
        held, part = [rows[n] for n in fold], replace(training, originals=without(rows, fold))
        if len(gold) < enough_held and held and part.originals and _can_grow(part):
            gold += map(task.answer, held)
            for answers, new in zip(predicted, predictions(part, held), strict=True):
                answers += new
    if not gold:
        return settings[0]
    scores = [score(task, gold, answers).micro for answers in predicted]
    margins = [
        other.value - scores[0].value - row_variance([Pair(other, scores[0], numbers, 0)]) ** 0.5
        for numbers in [range(len(gold))]
        for other in scores
    ]
    return settings[margins.index(max(margins))] if max(margins) > 0 else settings[0]


def _can_grow(part: Training) -> bool:
    try:
        return bool(part.rows)
    except VariataError:  # A small part may lack what the policy fits on, such as any mention.
        return False
