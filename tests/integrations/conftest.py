import csv
from pathlib import Path

import pytest

import variata as va

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def reviews():
    with (EXAMPLES / "reviews.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def texts(reviews):
    return [row["text"] for row in reviews]


@pytest.fixture
def tagged():
    return list(va.read_examples(EXAMPLES / "travel.conll"))


@pytest.fixture
def typos():
    return va.KeyboardTypo(rate=0.6)


@pytest.fixture
def numbered_tags(tagged):
    """A Hugging Face data set whose tags are numbers."""
    datasets = pytest.importorskip("datasets")
    names = [
        "O",
        *sorted({f"{p}-{t[2:]}" for e in tagged for t in e.tags if t != "O" for p in "BI"}),
    ]
    features = datasets.Features(
        tokens=datasets.Sequence(datasets.Value("string")),
        ner_tags=datasets.Sequence(datasets.ClassLabel(names=names)),
    )
    rows = [{"tokens": e.tokens, "ner_tags": list(map(names.index, e.tags))} for e in tagged]
    return datasets.Dataset.from_list(rows, features)
