"""How alike two spellings are: the Jaccard similarity of their k-shingles."""

from functools import lru_cache
from itertools import combinations

WILDCARD = "\uffff"


@lru_cache(4096)
def shingles(word: str, k: int, wildcards: int = 0) -> frozenset[str]:
    """The substrings of 1 to `k` characters, and their variants with up to `wildcards` masked."""
    found = {word[at : at + size] for size in range(1, k + 1) for at in range(len(word) - size + 1)}
    for shingle in list(found) if wildcards else ():
        for count in range(1, min(wildcards, len(shingle) - 1) + 1):
            for places in combinations(range(len(shingle)), count):
                masked = list(shingle)
                for place in places:
                    masked[place] = WILDCARD
                found.add("".join(masked))
    return frozenset(found)


def shingle_score(one: str, other: str, kmax: int = 8, wildcards: int = 0) -> float:
    """From 0 to 1. Shingles are no longer than `kmax` or the shorter word."""
    k = min(kmax, len(one), len(other))
    first, second = shingles(one, k, wildcards), shingles(other, k, wildcards)
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0
