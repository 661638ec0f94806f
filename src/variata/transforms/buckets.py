"""Buckets of labelled donors, and drawing another donor of the same class."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple

Sampling = Literal["uniform", "frequency", "inverse_frequency"]
Label = str | int
# A donor as stored: class, text, count, and for each token its offsets and (column, value) pairs.
StoredToken = tuple[int, int, Sequence[tuple[str, Any]]]
Stored = tuple[Label, str, int, Sequence[StoredToken]]
_POWERS = {"uniform": 0, "frequency": 1, "inverse_frequency": -1}


class Donor(NamedTuple):
    text: str
    tokens: Sequence[StoredToken]


def stored_donors(counts: Mapping[tuple[Label, str, Any], int]) -> list[Stored]:
    """One donor for each class and text, with its commonest columns, in a fixed order."""
    totals: Counter[tuple[Label, str]] = Counter()
    tokens = {}
    for key in sorted(counts, key=lambda key: (counts[key], repr(key))):
        totals[key[:2]] += counts[key]
        tokens[key[:2]] = key[2]
    return [(*key, totals[key], tokens[key]) for key in sorted(totals, key=repr)]


class Bucket:
    def __init__(self, donors: Sequence[Stored], sampling: Sampling) -> None:
        self.donors = [Donor(text, tokens) for _, text, _, tokens in donors]
        self._places = {donor.text: place for place, donor in enumerate(self.donors)}
        weights = (count ** _POWERS[sampling] for _, _, count, _ in donors)
        self._sums = [0.0, *accumulate(weights)]

    def other_than(self, text: str, chance: float) -> Donor | None:
        """The donor that a number in [0, 1) picks among those not spelt `text`."""
        sums, own = self._sums, self._places.get(text)
        if own is None:
            return self.donors[bisect_right(sums, chance * sums[-1], hi=len(self.donors)) - 1]
        if len(self.donors) == 1:
            return None
        weight = sums[own + 1] - sums[own]
        point = chance * (sums[-1] - weight)
        if point < sums[own] or own == len(self.donors) - 1:
            return self.donors[bisect_right(sums, point, hi=own) - 1]
        return self.donors[bisect_right(sums, point + weight, own + 2, len(self.donors)) - 1]


def buckets_of(donors: Iterable[Stored], sampling: Sampling) -> dict[Label, Bucket]:
    classes: dict[Label, list[Stored]] = {}
    for donor in donors:
        classes.setdefault(donor[0], []).append(donor)
    return {label: Bucket(members, sampling) for label, members in classes.items()}
