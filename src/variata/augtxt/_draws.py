"""Draws that use NumPy's global stream exactly as `np.random.choice` does, without its checks."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import inf

from numpy.random import randint, random_sample, shuffle

from variata.errors import VariataError


def below(limit: int) -> int:
    return randint(limit) if limit > 1 else 0


def with_replacement(limit: int, count: int) -> list[int]:
    if count < 4:  # An array costs as much as this many single draws.
        return [below(limit) for _ in range(count)]
    drawn: list[int] = randint(limit, size=count).tolist()
    return drawn


def shuffled(count: int) -> list[int]:
    order = list(range(count))
    shuffle(order)
    return order


def running_weights(weights: Iterable[float]) -> list[float]:
    weights = list(weights)
    try:
        sums = list(accumulate(weights))
        if min(weights, default=0) >= 0 and sums and 0 < sums[-1] < inf:
            return sums
    except TypeError:
        pass
    raise VariataError(f"weights must be numbers of 0 or more, not all 0, but are {weights}")


def weighted(sums: Sequence[float]) -> int:
    return bisect_right(sums, random_sample() * sums[-1])
