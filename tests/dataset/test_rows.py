"""Balancing, filters and the grouped split."""

from collections import Counter

import pytest

import variata as va
from variata.dataset import (
    Columns,
    Copier,
    Corpus,
    Records,
    Settings,
    ShortfallWarning,
    TwinLabelWarning,
    split,
)

TYPO = va.SwapChars(rate=0.5)


def labelled(**sizes):
    labels = [label for label, size in sizes.items() for _ in range(size)]
    return [{"text": f"sample sentence number {n}", "label": v} for n, v in enumerate(labels)]


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({"balance": True}, (10, 10, 10)),
        ({"balance": 5}, (10, 5, 5)),
        ({"balance": True, "copies": 1}, (20, 20, 20)),
        ({"balance": True, "originals": False}, (0, 7, 9)),
    ],
)
def test_balance_tops_up_classes(options, sizes):
    rows = va.augment(labelled(a=10, b=3, c=1), TYPO, seed=0, **options)
    counts = Counter(row["label"] for row in rows)
    assert (counts["a"], counts["b"], counts["c"]) == sizes


def test_balance_spreads_copies_evenly():
    rows = va.augment(labelled(a=10, b=3), TYPO, balance=True, source_column="source")
    assert sorted(Counter(r["source"] for r in rows if r["label"] == "b").values()) == [3, 3, 4]


@pytest.mark.parametrize("twin", ["Late", "late.", "ｌａｔｅ"])
def test_balance_names_two_spellings_of_a_label(twin):
    with pytest.warns(TwinLabelWarning) as caught:
        va.augment(labelled(late=3, **{twin: 1}), TYPO, balance=True)
    assert all(repr(label) in str(caught[0].message) for label in ("late", twin))


@pytest.mark.filterwarnings("error")
def test_balance_ignores_spaces_around_a_label():
    assert len(va.augment(labelled(a=2, b=3, **{" a ": 1}), TYPO, balance=True)) == 6


def test_balance_counts_entity_types():
    rows = [va.Example(tokens=["to", "Oslo"], tags=["O", "B-LOC"])] * 6
    rows += [va.Example(tokens=["Ann", "and", "Tom"], tags=["B-PER", "O", "B-PER"])]
    rows += [va.Example(tokens=["nothing"], tags=["O"])]
    out = va.augment(rows, TYPO, balance=True)
    tags = Counter(tag for row in out for tag in row.tags)
    assert (tags["B-LOC"], tags["B-PER"], len(out)) == (6, 6, 10)


@pytest.mark.parametrize("labels", [(["x"], ["y", "z"]), ([1, 0, 0], [0, 1, 1]), ([2], [0, 1])])
def test_balance_counts_each_label_of_a_row(labels):
    common, rare = labels
    rows = [{"text": "some words", "labels": value} for value in [common] * 4 + [rare]]
    assert [row["labels"] for row in va.augment(rows, TYPO, balance=True)].count(rare) == 4


def test_distinct_retries_and_reports_the_shortfall():
    # "abc" has only two neighbours to swap.
    with pytest.warns(ShortfallWarning, match="3 of 5 copies"):
        rows = va.augment(["abc"], va.SwapChars(rate=1), copies=5, seed=0, distinct=True)
    assert sorted(rows) == ["abc", "acb", "bac"]


def test_distinct_holds_across_rows():
    with pytest.warns(ShortfallWarning):
        rows = va.augment(["abc", "bca"], va.SwapChars(rate=1), copies=2, seed=0, distinct=True)
    assert len(rows) == len(set(rows))
    assert rows.count("bac") == 1


def test_copies_never_repeat_the_test_set():
    rows = va.augment({"text": ["abc"]}, va.SwapChars(rate=1), copies=8, seed=0, exclude=[" BAC"])
    assert rows["text"] == ["abc", *["acb"] * 8]


def test_copies_never_take_the_text_of_another_label():
    data = {"text": ["abc", "bac", "acb"], "label": ["x", "y", "x"]}
    out = va.augment(data, va.SwapChars(rate=1), copies=8, seed=0, drop_conflicts=True)
    pairs = set(zip(out["text"], out["label"], strict=True))
    assert len(pairs) == len(set(out["text"]))
    assert out["text"][:9] == ["abc", *["acb"] * 8]


def test_rows_do_not_depend_on_batching():
    rows = [
        {"text": text, "label": n % 3 == 0} for n, text in enumerate(["abcd", "bacd", "abdc"] * 4)
    ]
    settings = Settings(copies=2, seed=1, balance=True, distinct=True)

    def run(size):
        corpus = Corpus(
            lambda: [Records(rows[n : n + size]) for n in range(0, 12, size)], Columns()
        )
        return [
            row for piece in Copier(corpus, TYPO, settings).pieces() for row in piece.table.rows
        ]

    assert run(1) == run(5) == run(12)


def test_split_keeps_copies_with_their_source():
    rows = va.augment(labelled(a=30, b=10), TYPO, copies=3, source_column="s", copy_column="c")
    train, valid = split(rows, group_column="s", validation=0.2, seed=0)
    assert not {row["s"] for row in train} & {row["s"] for row in valid}
    assert Counter(row["label"] for row in valid) == {"a": 24, "b": 8}
    assert len(train) == 128
    _, originals = split(rows, group_column="s", validation=0.2, seed=0, copy_column="c")
    assert originals == [row for row in valid if row["c"] == 0]
    assert split(rows, group_column="s", validation=0.2, seed=1)[1] != valid


def test_split_refuses_rows_without_a_group():
    with pytest.raises(va.VariataError, match=r"row 1: .*no value"):
        split({"g": [1, None, 2]}, group_column="g")
