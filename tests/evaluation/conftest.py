import random

import pytest

import variata as va

pytest.importorskip("sklearn")

WORDS = {
    "good": ["lovely", "superb", "great", "tasty", "warm", "kind", "fresh", "bright"],
    "bad": ["awful", "stale", "rude", "cold", "dirty", "slow", "noisy", "grim"],
}
FILLER = ["the", "soup", "room", "staff", "was", "very", "our", "table", "today", "and", "view"]


@pytest.fixture
def reviews():
    """Makes rows in which one word gives the label away."""

    def make(count, seed=0):
        draw, rows = random.Random(seed), []
        for number in range(count):
            label = ["good", "bad"][number % 2]
            words = [*draw.choices(FILLER, k=6), draw.choice(WORDS[label])]
            rows.append(va.Example(" ".join(draw.sample(words, 7)), label=label))
        return rows

    return make


@pytest.fixture
def lexicon():
    """A policy that brings what a few rows lack."""
    return lambda rows: [va.Example(w, label=name) for name in WORDS for w in WORDS[name]]


@pytest.fixture
def trips():
    names, towns = ["Ana", "Bo", "Cy", "Di", "Ed"], ["Oslo", "San Remo", "Lima", "New York"]
    return [
        va.Example(
            tokens=[name, verb, "to", *town.split()],
            tags=["B-PER", "O", "O", "B-LOC", *["I-LOC"] * town.count(" ")],
        )
        for name in names
        for town in towns
        for verb in ("flew", "went")
    ]
