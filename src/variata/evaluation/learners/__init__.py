"""The models that judge a policy."""

from typing import Any

from variata.errors import VariataError
from variata.evaluation.learners.base import Learner
from variata.evaluation.learners.crf import Crf
from variata.evaluation.learners.encoder import Encoder
from variata.evaluation.learners.estimator import Estimator
from variata.evaluation.learners.ngrams import Ngrams
from variata.evaluation.tasks import Task

__all__ = ["Crf", "Encoder", "Learner", "Ngrams", "learner_for"]


def learner_for(given: Any, task: Task) -> Learner:
    """None is the fast default, a string names an encoder, anything else is an estimator."""
    classifies = task is Task.CLASSIFICATION
    if given is None:
        return Ngrams() if classifies else Crf()
    if isinstance(given, str):
        return Encoder(given)
    if isinstance(given, Crf if classifies else Ngrams):
        raise VariataError(f"{type(given).__name__} cannot learn this data's task, {task}")
    if isinstance(given, Learner):
        return given
    if isinstance(given, type) or not (hasattr(given, "fit") and hasattr(given, "predict")):
        raise VariataError(
            f"a learner is an encoder's name or an object with fit and predict, not {given!r:.60}"
        )
    return Estimator(given)
