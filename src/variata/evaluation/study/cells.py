"""The STOP-SYM paper's protocol and our additions to it, as lists of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from variata.evaluation.learners import Crf, Encoder, Learner, Ngrams

SETS = ("sst2", "subj", "pc", "cr", "trec")
ENCODER_SETS = ("sst2", "cr", "trec")
TAGGED_SETS = ("mit_restaurant", "wnut17")
PERCENTS = (1, 5, 10, 20, 40, 60, 80, 100)
COPIES = 4
ORIGINAL, CONTROL = "original", "control"
BROWN = "brown"  # This arm takes its words from the data folder.
MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"

# An arm is a transform's name and its options. Rates are spelled out, so that a later change of
# a default cannot change the study.
Arm = tuple[str, dict[str, Any]]
METHODS: dict[str, Arm] = {
    "eda": ("eda", {"published": True, "alpha": 0.1}),
    "aeda": ("aeda", {}),
    "tf-low": ("insert-low-tfidf", {"pool": "paper"}),
    "stop": ("insert-stopwords", {"pool": "paper"}),
    "stop-sym-paper": ("stop-sym", {"pool": "paper"}),
    "stop-sym": ("stop-sym", {}),
}
OPERATIONS: dict[str, Arm] = {
    f"eda-{name}": ("eda", {**METHODS["eda"][1], "operations": [name]})
    for name in ("replace", "insert", "swap", "delete")
}
POOLS: dict[str, Arm] = {
    "in-vocabulary": ("stop-sym", {"pool": "paper", "keep": "present"}),
    "all-synonyms": ("stop-sym", {"pool": "paper", "keep": "all"}),
    BROWN: ("stop-sym", {"pool": "paper", "sample_size": 321}),
}
TAGGING: dict[str, Arm] = {
    "tokens-uniform": ("replace-tokens", {"sampling": "uniform", "rate": 0.3}),
    "tokens-frequency": ("replace-tokens", {"sampling": "frequency", "rate": 0.3}),
    "tokens-inverse": ("replace-tokens", {"sampling": "inverse_frequency", "rate": 0.3}),
    "mentions": ("replace-mentions", {"rate": 0.5}),
    "segments": ("shuffle-segments", {"rate": 0.3}),
}
WORD_STEPS = ("delete-words", "swap-words", "mixed-typos")
SYNONYM_STEPS = ("replace-synonyms", "insert-synonyms")
TAG_STEPS = ("replace-tokens", "replace-mentions", "shuffle-segments")
RATED: dict[str, Arm] = {
    f"{step}@{rate}": (step, {option: rate})
    for steps, option, rates in (
        (WORD_STEPS, "rate", (0.05, 0.1, 0.2, 0.4)),
        (SYNONYM_STEPS, "rate", (0.1, 0.3, 0.6)),
        (("stop-sym",), "max_rate", (0.1, 0.33, 0.6)),
        (TAG_STEPS, "rate", (0.1, 0.3, 0.5, 0.8)),
    )
    for step, rate in product(steps, rates)
}
ARMS = METHODS | OPERATIONS | POOLS | TAGGING | RATED


@dataclass(frozen=True)
class Cell:
    """One run. `size` is a percentage, or for tagging a number of sentences."""

    learner: Learner
    data: str
    size: float
    arm: str
    copies: int
    seed: int
    on_validation: bool = False  # Scored on held-out training rows, clean and with typos.

    def baseline(self, arm: str) -> "Cell":
        """The original or the control for this run."""
        is_original = arm == ORIGINAL or self.learner.ignores_repeats
        return replace(self, arm=ORIGINAL, copies=0) if is_original else replace(self, arm=arm)


@dataclass(frozen=True)
class Part:
    title: str
    learner: Learner
    sets: Sequence[str]
    sizes: Sequence[float]
    arms: Sequence[str]
    copies: Sequence[int] = (COPIES,)
    on_validation: bool = False

    def cells(self, seeds: int) -> Iterator[Cell]:
        """The policies' runs. Slow learners finish a seed first, fast ones a size."""
        cells = (
            Cell(self.learner, data, size, arm, copies, seed, self.on_validation)
            for size, data, seed, copies, arm in product(
                self.sizes, self.sets, range(seeds), self.copies, self.arms
            )
        )
        is_slow = isinstance(self.learner, Encoder)
        yield from sorted(cells, key=lambda cell: cell.seed) if is_slow else cells


def _rated(steps: Sequence[str]) -> list[str]:
    return [arm for arm, (step, _) in RATED.items() if step in steps]


def parts(learner: Learner | None = None) -> dict[str, Part]:
    """`learner` takes the place of the fast classifier in the paper's experiments."""
    main, paper = learner or Ngrams(), ["stop-sym-paper"]
    small, rivals = Encoder(MINILM, learning_rate=2e-4), ["aeda", "stop-sym-paper"]
    return {
        "grid": Part("Methods by share of the data", main, SETS, PERCENTS, [*METHODS]),
        "operations": Part("EDA's operations", main, ["sst2"], PERCENTS, [*OPERATIONS, *paper]),
        "pools": Part("Words to insert", main, ["sst2"], PERCENTS, [*POOLS, *paper]),
        "copies": Part("Number of copies", main, ["sst2"], PERCENTS, paper, (2, 4, 6, 8, 10, 16)),
        "few-shot": Part("Few-shot", main, SETS, (0.1, 0.3, 1), ["eda", *rivals], (10,)),
        "tagging": Part("Tagging", Crf(), TAGGED_SETS, (50, 200), [*TAGGING]),
        "rates": Part(
            "Rates, on validation rows", Ngrams(), ["sst2", "subj", "cr", "trec"], (5,),
            _rated(("stop-sym", *WORD_STEPS, *SYNONYM_STEPS)), on_validation=True,
        ),
        "tag-rates": Part(
            "Tagging rates, on validation rows", Crf(), TAGGED_SETS[:1], (50,), _rated(TAG_STEPS),
            on_validation=True,
        ),
        "minilm": Part("all-MiniLM-L6-v2", small, ENCODER_SETS, (1,), [*METHODS]),
        "minilm-tagging": Part(
            "Tagging with all-MiniLM-L6-v2", replace(small, epochs=8, learning_rate=3e-4),
            TAGGED_SETS[:1], (50,), ["mentions"],
        ),
        "bert": Part("bert-base-uncased", Encoder(BERT), ENCODER_SETS, (1,), [*METHODS]),
    }  # fmt: skip
