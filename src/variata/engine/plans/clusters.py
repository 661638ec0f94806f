"""The grapheme clusters of words."""

from itertools import pairwise

import numpy as np

from variata.engine.buffers import encode
from variata.engine.chars import char_table, starts_cluster
from variata.engine.jit import Array, inlined, kernel


@inlined
def find_clusters(chars: Array, text: Array, start: int, end: int, bounds: Array) -> int:
    """Write where each cluster of the word starts, then its end twice. Returns their number."""
    clusters = 1
    bounds[0] = start
    for position in range(start + 1, end):
        bounds[np.uint64(clusters)] = position
        clusters += starts_cluster(chars, text, position)
    bounds[clusters] = bounds[clusters + 1] = end
    return clusters


@kernel
def cluster_starts(chars: Array, text: Array) -> Array:
    """For each position of a buffer that begins with 0, whether a cluster starts there."""
    starts = np.ones(len(text), np.bool_)
    for at in range(1, len(text)):
        starts[at] = starts_cluster(chars, text, at)
    return starts


def split_clusters(word: str) -> list[str]:
    if word.isascii():
        return list(word)
    later = np.flatnonzero(cluster_starts(char_table(), encode("\0" + word))[2:]) + 1
    return [word[start:end] for start, end in pairwise([0, *later.tolist(), len(word)])]
