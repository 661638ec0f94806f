"""Spans in plain columns follow their text."""

import pytest

import variata as va

TEXT = "the fish soup was cold"
NOISE = va.Compose([va.InsertWords(["so"], rate=1), va.DoubleChars(rate=1, position=0)])
NOISY = "sso tthe sso ffish ssoup sso wwas sso ccold"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"start": 4, "end": 13}, {"start": 13, "end": 24}),
        (
            {"term": "fish soup", "from": "4", "to": "13"},
            {"term": "ffish ssoup", "from": "13", "to": "24"},
        ),
        (
            {"e1": "fish soup", "e1_start": 4, "e1_end": 12},
            {"e1": "ffish ssoup", "e1_start": 13, "e1_end": 23},
        ),
        ({"answer": "fish soup", "answer_start": 4}, {"answer": "ffish ssoup", "answer_start": 13}),
    ],
)
def test_offsets_follow(cells, expected):
    assert va.augment([{"text": TEXT, **cells}], NOISE)[1] == {"text": NOISY, **expected}


@pytest.mark.parametrize(
    "cells", [{"start": 1500, "end": 3200}, {"start": 1, "end": 6}, {"from": "Ana", "to": "Bo"}]
)
def test_other_starts_and_ends_stay(cells):
    assert va.augment([{"text": TEXT, **cells}], va.DoubleChars(rate=1))[1].items() >= cells.items()


def test_in_files_and_frames_with_rows_that_have_no_span(tmp_path):
    pd = pytest.importorskip("pandas")
    (tmp_path / "in.csv").write_text(f"text,term,from,to\n{TEXT},fish soup,4,13\nab,,,\n")
    va.augment_file(tmp_path / "in.csv", tmp_path / "out.csv", NOISE, originals=False)
    assert (tmp_path / "out.csv").read_text().splitlines()[1:] == [
        f"{NOISY},ffish ssoup,13,24",
        "sso aab,,,",
    ]
    frame = va.augment(pd.read_csv(tmp_path / "in.csv"), NOISE, originals=False)
    assert frame.equals(pd.read_csv(tmp_path / "out.csv"))
