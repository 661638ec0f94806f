"""The compiled splice and the remapping, against a naive twin that tracks every character."""

import os
import random
import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from variata.engine.batch import Batch
from variata.engine.edits import DROP_WORD, NEW_WORD, REPLACE, literal_plan
from variata.engine.marks import LABELLED

WORDS = ["a", "bé", "cat", "дом", "😀x"]


def naive(words, span, actions):
    """The row and the span's text, worked out on a list of words."""
    cells = []
    for place, (word, (flag, new)) in enumerate(zip(words, actions, strict=True)):
        inside = span[0] <= place < span[1]
        if flag == NEW_WORD:
            cells += [(new, inside and place > span[0]), (word, inside)]
        elif flag != DROP_WORD:
            cells.append((new if flag == REPLACE else word, inside))
    return " ".join(word for word, _ in cells), " ".join(word for word, inside in cells if inside)


def random_row(rng):
    words = rng.choices(WORDS, k=rng.randint(1, 12))
    first = rng.randrange(len(words))
    span = (first, rng.randint(first + 1, len(words)))
    actions = []
    for place in range(len(words)):
        at_edge = place in (span[0], span[1] - 1)
        flags = [None, REPLACE, NEW_WORD] + ([] if at_edge else [DROP_WORD])
        actions.append((rng.choice(flags), rng.choice(WORDS)))
    return words, span, actions


def check(rows):
    batch = Batch.of([" ".join(words) for words, _, _ in rows])
    edits, spans = [], []
    for (words, span, actions), at in zip(rows, batch.starts.tolist(), strict=False):
        ranges = [(at + m.start(), at + m.end()) for m in re.finditer(r"\S+", " ".join(words))]
        spans.append((ranges[span[0]][0], ranges[span[1] - 1][1], LABELLED))
        for (start, end), (flag, new) in zip(ranges, actions, strict=True):
            if flag is not None:
                end = start if flag == NEW_WORD else end
                edits.append((start, end, "" if flag == DROP_WORD else new, flag))
    batch.spans = np.array(spans, np.int64)
    if edits:
        batch.splice(literal_plan(*zip(*edits, strict=True)), batch.marks(), "test")
    covered = batch.slices(batch.spans[:, 0], batch.spans[:, 1])
    assert list(zip(batch.strings(), covered, strict=True)) == [naive(*row) for row in rows]
    return len(edits)


@given(st.randoms(use_true_random=False), st.integers(1, 5))
def test_splice_matches_its_naive_twin(rng, count):
    check([random_row(rng) for _ in range(count)])


def test_many_generated_edits():
    wanted = 1_000_000 if os.environ.get("NUMBA_BOUNDSCHECK") else 20_000
    rng, done = random.Random(0), 0
    while done < wanted:
        done += check([random_row(rng) for _ in range(2000)])
