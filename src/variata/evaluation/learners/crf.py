"""The default tagger: a linear-chain CRF on words, affixes and shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from variata.annotations.example import Example
from variata.evaluation.learners.base import Learner, Predict, Rest, chosen_setting
from variata.evaluation.learners.crfsuite import tag_in_a_process, trained, trainer_of
from variata.evaluation.tasks import Answer, tokens_of
from variata.evaluation.training import Training
from variata.extras import require

_LONG_RUN = 1000  # Rows from which a process of its own pays.


@dataclass(frozen=True)
class Crf(Learner):
    """`penalties` are the L2 weights to choose from, against the weight of one original row."""

    penalties: tuple[float, ...] = (0.01, 0.1)
    iterations: int = 50

    ignores_repeats = True

    def fit(self, training: Training) -> Predict:
        penalty = self._penalty(training)
        tag = trained(
            trainer_of(_tokens(training.rows), training.answers), penalty, self.iterations
        )
        return lambda rows: tag(_tokens(rows))

    def begin(self, training: Training, tests: Sequence[Sequence[Example]]) -> Rest | None:
        if len(training.rows) < _LONG_RUN:
            return None
        given = _tokens(training.rows), training.answers, self._penalty(training), self.iterations
        return partial(tag_in_a_process, *given, list(map(_tokens, tests)))

    def _penalty(self, training: Training) -> float:
        require("pycrfsuite", "eval")
        penalty = chosen_setting(
            training, self.penalties, self._path, most_rows=150, enough_held=30
        )
        return penalty * training.growth

    def _path(self, training: Training, held: Sequence[Example]) -> Iterator[list[Answer]]:
        trainer = trainer_of(_tokens(training.rows), training.answers)
        for penalty in self.penalties:
            yield trained(trainer, penalty * training.growth, self.iterations)(_tokens(held))


def _tokens(rows: Sequence[Example]) -> list[list[str]]:
    return list(map(tokens_of, rows))
