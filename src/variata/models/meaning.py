"""How far a new text has moved from its source, by sentence embeddings."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from variata.engine.jit import Array
from variata.models.embeddings import EMBEDDER, embed

# Opposites have high cosines, so praise and blame get a direction of their own. Model-written.
_OPPOSITES = (
    "good/bad great/terrible excellent/poor wonderful/awful beautiful/ugly best/worst "
    "love/hate enjoyable/tedious happy/unhappy pleasant/unpleasant interesting/boring "
    "smart/stupid strong/weak success/failure fresh/stale helpful/useless perfect/flawed "
    "well/badly lively/dull honest/phony delightful/annoying impressive/disappointing"
)
_FRAMES = ("{}", "it is {}", "overall, I would say: {}")


class Drift(NamedTuple):
    similarity: Array  # The cosine.
    shift: Array  # The change of tone, where plain praise and plain blame are 1 apart.


@lru_cache(maxsize=8)
def tone_axis(model: str = EMBEDDER) -> Array:
    """The vector whose dot product with an embedding is its tone, on the scale of `Drift`."""
    words = _OPPOSITES.replace("/", " ").split()
    vectors = embed([frame.format(word) for frame in _FRAMES for word in words], model)
    direction: Array = (vectors[0::2] - vectors[1::2]).mean(0)
    return np.asarray(direction / (direction @ direction))


def drift(olds: Sequence[str], news: Sequence[str], model: str = EMBEDDER) -> Drift:
    """Each of `news` against its source in `olds`."""
    old, new = np.split(embed([*olds, *news], model), [len(olds)])
    return Drift((old * new).sum(1), np.abs((new - old) @ tone_axis(model)))
