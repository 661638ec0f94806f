"""Buckets of labelled donors, and drawing another donor of the same class."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, Literal

import numpy as np

from variata.engine.amounts import END, ORDINAL, START
from variata.engine.batch import Batch
from variata.engine.buffers import joined
from variata.engine.edits import Plan
from variata.engine.jit import Array
from variata.engine.plans.donors import NO_DONOR, lay_donors, plan_donors
from variata.errors import VariataError

Sampling = Literal["uniform", "frequency", "inverse_frequency"]
Label = str | int
# A donor as stored: class, text, count, and for each token its offsets and (column, value) pairs.
StoredToken = tuple[int, int, Sequence[tuple[str, Any]]]
Stored = tuple[Label, str, int, Sequence[StoredToken]]
_POWERS = {"uniform": 0, "frequency": 1, "inverse_frequency": -1}


def stored_donors(counts: Mapping[tuple[Label, str, Any], int]) -> list[Stored]:
    """One donor for each class and text, with its commonest columns, in a fixed order."""
    totals: Counter[tuple[Label, str]] = Counter()
    tokens = {}
    for key in sorted(counts, key=lambda key: (counts[key], repr(key))):
        totals[key[:2]] += counts[key]
        tokens[key[:2]] = key[2]
    return [(*key, totals[key], tokens[key]) for key in sorted(totals, key=repr)]


class Buckets:
    """The donors of each class, as the tables of `plan_donors`."""

    def __init__(self, donors: Iterable[Stored], sampling: Sampling) -> None:
        classes: dict[Label, list[Stored]] = {}
        for donor in donors:
            classes.setdefault(donor[0], []).append(donor)
        self.numbers = {label: number for number, label in enumerate(classes)}
        self._donors = list(chain.from_iterable(classes.values()))
        self._places: dict[tuple[int, str], int] = {}
        sums: list[float] = []
        for number, members in enumerate(classes.values()):
            self._places |= {(number, donor[1]): place for place, donor in enumerate(members)}
            sums += [0.0, *accumulate(count ** _POWERS[sampling] for _, _, count, _ in members)]
        firsts = np.cumsum([0, *map(len, classes.values())])
        self._tables = firsts, np.array(sums), *joined([donor[1] for donor in self._donors])

    @cached_property
    def _tokens(self) -> tuple[Array, Array, list[dict[str, Any]]]:
        """Each donor's first token, and each token's range and values."""
        rows = [
            tokens or [(*word.span(), ()) for word in re.finditer(r"\S+", text)]
            for _, text, _, tokens in self._donors
        ]
        tokens = list(chain.from_iterable(rows))
        ranges = np.array([token[:2] for token in tokens], np.int64).reshape(-1, 2)
        return np.cumsum([0, *map(len, rows)]), ranges, [dict(token[2]) for token in tokens]

    def plan(self, batch: Batch, sites: Array) -> Plan:
        """Each site, whose ORDINAL is its bucket, takes a donor that is spelt otherwise."""
        texts = batch.slices(sites[:, START], sites[:, END])
        keys = zip(sites[:, ORDINAL].tolist(), texts, strict=True)
        owns = np.array([self._places.get(key, NO_DONOR) for key in keys], np.int64)
        edits, pool, drawn = plan_donors(sites, owns, *self._tables)
        if (tokens := batch.tokens) is None or not len(edits):
            return Plan(edits, pool)
        firsts, ranges, values = self._tokens
        owners, places, lines = lay_donors(
            edits, drawn, firsts, ranges, tokens.owners, tokens.sources, tokens.heads
        )
        tokens.add(places, [values[line] for line in lines.tolist()])
        return Plan(edits, pool, owners)


def check_donors(donors: Iterable[Stored]) -> None:
    """Kernels check no bounds, and donors may come from a damaged policy file."""
    for _, text, count, tokens in donors:
        edges = [0, *(edge for token in tokens for edge in token[:2]), len(text)]
        empty = any(start == end for start, end, _ in tokens)
        if not text or count < 1 or empty or edges != sorted(edges):
            raise VariataError(f"the donor {text!r:.40} has a wrong count or wrong token offsets")
