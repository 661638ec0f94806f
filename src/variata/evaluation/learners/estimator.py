"""A user's own estimator, in the style of scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from variata.annotations.example import Example
from variata.evaluation.learners.base import Learner, Predict
from variata.evaluation.tasks import Answer, Task, tokens_of
from variata.evaluation.training import Training
from variata.extras import require


@dataclass(frozen=True, repr=False)
class Estimator(Learner):
    """Has `fit(X, y)` and `predict(X)`, on texts and class names or on tokens and tags."""

    estimator: Any

    def __repr__(self) -> str:
        # Its own repr may hide settings, so the state's hash is added.
        state = require("joblib", "eval").hash(self._fresh())
        return f"{type(self.estimator).__name__}({state[:8]})"

    def _fresh(self) -> Any:
        return require("sklearn.base", "eval").clone(self.estimator, safe=False)

    def fit(self, training: Training) -> Predict:
        model, is_tagger = self._fresh(), training.task is not Task.CLASSIFICATION
        if hasattr(model, "get_params"):
            seeded = (name for name in model.get_params() if name.endswith("random_state"))
            model.set_params(**dict.fromkeys(seeded, training.seed % 2**32))

        def inputs(rows: Sequence[Example]) -> list[Any]:
            return [tokens_of(row) if is_tagger else row.text for row in rows]

        def predict(rows: Sequence[Example]) -> list[Answer]:
            found = model.predict(inputs(rows))
            return [list(map(str, answer)) if is_tagger else str(answer) for answer in found]

        model.fit(inputs(training.rows), training.answers)
        return predict
