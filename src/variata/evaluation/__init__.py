"""Measuring whether augmentation helps, and searching for a policy that does."""

from variata.evaluation.evaluating import OverlapWarning, evaluate
from variata.evaluation.learners import Crf, Encoder, Ngrams
from variata.evaluation.results import Evaluation
from variata.evaluation.scoring import Gain
from variata.evaluation.tuning import Tuning, tune

__all__ = [
    "Crf",
    "Encoder",
    "Evaluation",
    "Gain",
    "Ngrams",
    "OverlapWarning",
    "Tuning",
    "evaluate",
    "tune",
]
