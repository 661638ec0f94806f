"""A linear classifier on sentence embeddings, which gives a second opinion on a row's label."""

import numpy as np

from variata.engine.jit import Array
from variata.extras import require


def class_chances(known: Array, classes: Array, asked: Array, count: int) -> Array:
    """For each `asked` vector, the chance of each of `count` classes; NaN for one never seen."""
    chances = np.full((len(asked), count), np.nan)
    seen = np.unique(classes)
    if len(seen) > 1 and len(asked):
        linear = require("sklearn.linear_model", "transformers")
        # Unit vectors need a weak penalty. Balanced, or a rare class would lose all its copies.
        learner = linear.LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
        chances[:, seen] = learner.fit(known, classes).predict_proba(asked)
    return chances
