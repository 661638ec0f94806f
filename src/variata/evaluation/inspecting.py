"""What a policy's rows look like: edits, diversity, and a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.evaluation.learners.ngrams import Features
from variata.evaluation.results import Comparison
from variata.evaluation.tasks import WORD
from variata.evaluation.training import Copies
from variata.extras import require

_SHOWN, _MAPPED = 8, 150


@dataclass(frozen=True)
class Inspection:
    """Of the first run's rows. Shares are from 0 to 1; a function has no `rate`."""

    rate: float | None
    new_rows: float  # Added rows that differ from all originals and from each other.
    new_pairs: float  # Word pairs of the added rows that no original has.
    samples: list[list[tuple[str, str]]]  # Pieces, as in `Outcome.pieces`.
    originals: Sequence[Example]  # Those on the map, with `added`.
    added: Sequence[Example]


def _pairs(rows: Sequence[Example]) -> list[tuple[str, str]]:
    return [pair for row in rows for pair in pairwise(WORD.findall(row.text.lower()))]


def inspect(comparison: Comparison) -> Inspection:
    split, grow = comparison.policy.trials[0].split, comparison.grow
    added = grow(split.train, split.seed)
    known, pairs = set(_pairs(split.train)), _pairs(added)
    fresh = {row.text for row in added} - {row.text for row in split.train}
    if isinstance(grow, Copies):
        outcome = grow.transform.fit(split.train).run(split.train, seed=split.seed, log=True)
        rate = outcome.edited / max(outcome.eligible, 1)
        samples = list(map(outcome.pieces, np.flatnonzero(outcome.changed)[:_SHOWN].tolist()))
        mapped = [row for n, row in enumerate(added) if n % len(split.train) < _MAPPED]
    else:
        rate, samples = None, [[(row.text, "added")] for row in added[:_SHOWN]]
        mapped = added[:: max(1, len(added) // (3 * _MAPPED))]
    return Inspection(
        rate,
        len(fresh) / max(len(added), 1),
        sum(pair not in known for pair in pairs) / max(len(pairs), 1),
        samples,
        split.train[:_MAPPED],
        mapped[: 4 * _MAPPED],
    )


def map_of(rows: Sequence[Example]) -> Any:
    """Two t-SNE coordinates for each row, from cosine distances of its n-grams."""
    distances = require("sklearn.metrics.pairwise", "eval").cosine_distances(Features(rows).matrix)
    tsne = require("sklearn.manifold", "eval").TSNE(
        metric="precomputed",
        init="random",
        perplexity=min(30, (len(rows) - 1) / 3),
        max_iter=500,
        random_state=0,
    )
    return tsne.fit_transform(distances)
