"""Every container gives the same rows and keeps its other columns."""

import numpy as np
import pytest

import variata as va
from variata.dataset import augment_with_report

TYPO = va.SwapChars(rate=0.5)
TEXTS = ["open the side door", None, "blue door", "", "red kite over the valley"]
LABELS = [1, 0, 1, 0, 1]


def interleaved(texts, copies, seed=3):
    versions = [texts, *(TYPO(texts, seed=seed, copy=copy) for copy in range(copies))]
    return [text for row in zip(*versions, strict=True) for text in row]


def test_each_original_is_followed_by_its_copies():
    rows = va.augment(TEXTS, TYPO, copies=2, seed=3)
    assert rows == interleaved(TEXTS, 2)
    assert rows[12] != rows[13] != rows[14]


def test_copies_alone_equal_the_transform():
    assert va.augment(TEXTS, TYPO, seed=3, originals=False) == TYPO(TEXTS, seed=3)


def test_no_copies_and_no_rows():
    assert va.augment(TEXTS, TYPO, copies=0) == TEXTS
    assert va.augment([], va.StopSym()) == []


def test_tuples_and_arrays_keep_their_kind():
    assert va.augment(tuple(TEXTS), TYPO, seed=3) == tuple(interleaved(TEXTS, 1))
    longer = va.augment(np.array(["red kite", "blue boat"]), va.DoubleChars(rate=1), seed=0)
    assert [len(text) for text in longer] == [8, 10, 9, 11]


def test_report_ties_rows_to_sources():
    result = augment_with_report(["good soup", ""], TYPO, copies=2, seed=0)
    assert result.source.tolist() == [0, 0, 0, 1, 1, 1]
    assert result.copy.tolist() == [0, 1, 2, 0, 1, 2]
    assert (result.summary.rows_in, result.summary.copies, result.summary.eligible) == (2, 4, 4)


def test_an_unseeded_run_reports_a_seed_that_repeats_it():
    result = augment_with_report(TEXTS, TYPO, copies=3)
    assert va.augment(TEXTS, TYPO, copies=3, seed=result.summary.seed) == result.data


def test_fits_on_the_data():
    result = augment_with_report(["a simply marvellous film"], va.StopSym(), seed=0)
    assert "simply" not in result.transform.candidates
    assert len(result.data[1].split()) > 4


def test_dictionaries_are_not_shared_with_the_input():
    rows = [{"text": "blue door", "id": 7}, {"id": 8}]
    out = va.augment(rows, TYPO, seed=3, source_column="source", copy_column="copy")
    assert out[1] == {"text": TYPO("blue door", seed=3), "id": 7, "source": 0, "copy": 1}
    assert out[3] == {"id": 8, "source": 1, "copy": 1}
    va.augment(rows, TYPO)[0]["id"] = 0
    assert rows == [{"text": "blue door", "id": 7}, {"id": 8}]


def test_tuples_need_the_place_of_the_text():
    rows = [("positive", "blue door")]
    with pytest.raises(va.VariataError, match="text_column"):
        va.augment(rows, TYPO)
    assert va.augment(rows, TYPO, seed=3, text_column=1)[1] == (
        "positive",
        TYPO("blue door", seed=3),
    )


@pytest.mark.parametrize("dtype", [object, "str", "string[python]", "string[pyarrow]", "category"])
def test_pandas(dtype):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "when": pd.date_range("2024-01-01", periods=5, tz="UTC"),
            "Text": pd.Series(TEXTS, dtype=dtype),
            "label": pd.array(LABELS, dtype="Int8"),
        }
    )
    before = frame.copy(deep=True)
    out = va.augment(frame, TYPO, copies=2, seed=3)
    assert [None if pd.isna(text) else text for text in out["Text"]] == interleaved(TEXTS, 2)
    assert out.dtypes.astype(str).to_dict() == frame.dtypes.astype(str).to_dict()
    assert list(out.columns) == list(frame.columns)
    assert out["when"].tolist() == frame["when"].repeat(3).tolist()
    assert out.index.tolist() == list(range(15))
    pd.testing.assert_frame_equal(frame, before)


def test_pandas_series_keeps_its_name_and_meaningful_index():
    pd = pytest.importorskip("pandas")
    series = pd.Series(["blue door", np.nan], index=["a", "b"], name="review", dtype=object)
    out = va.augment(series, TYPO, seed=3)
    assert (out.name, out.index.tolist()) == ("review", ["a", "a", "b", "b"])
    assert out.iloc[1] == TYPO("blue door", seed=3)
    assert np.isnan(out.iloc[3])


def test_polars():
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame({"text": TEXTS, "label": pl.Series(LABELS, dtype=pl.UInt8)})
    out = va.augment(frame, TYPO, copies=2, seed=3)
    assert out["text"].to_list() == interleaved(TEXTS, 2)
    assert out.schema == frame.schema
    assert va.augment(frame.lazy(), TYPO, copies=2, seed=3).collect().equals(out)
    assert va.augment(frame["text"], TYPO, copies=2, seed=3).equals(out["text"])


@pytest.mark.parametrize("kind", ["string", "large_string", "string_view", "dictionary"])
def test_arrow(kind):
    pa = pytest.importorskip("pyarrow")
    texts = pa.array(TEXTS)
    texts = texts.dictionary_encode() if kind == "dictionary" else texts.cast(getattr(pa, kind)())
    table = pa.table({"text": texts, "label": pa.array(LABELS, pa.int8())}, metadata={"a": "b"})
    out = va.augment(pa.concat_tables([table[:2], table[2:]]), TYPO, copies=9, seed=3)
    assert out["text"].to_pylist() == interleaved(TEXTS, 9)
    assert out.schema.equals(table.schema, check_metadata=True)
    assert va.augment(texts, TYPO, seed=3).to_pylist() == interleaved(TEXTS, 1)


def test_arrow_slices_do_not_change_the_rows(monkeypatch):
    pa = pytest.importorskip("pyarrow")
    monkeypatch.setattr("variata.dataset.containers._ARROW_ROWS", 2)
    out = va.augment(pa.table({"text": TEXTS}), TYPO, copies=1500, seed=3)
    assert out["text"].to_pylist() == va.augment(TEXTS, TYPO, copies=1500, seed=3)


def test_hugging_face_keeps_features_and_follows_a_selection():
    datasets = pytest.importorskip("datasets")
    data = datasets.Dataset.from_dict({"text": TEXTS[::-1], "label": LABELS})
    data = data.cast_column("label", datasets.ClassLabel(names=["no", "yes"]))
    out = va.augment(data.select([4, 3, 2, 1, 0]), TYPO, seed=3, copy_column="copy")
    assert list(out["text"]) == interleaved(TEXTS, 1)
    assert out.features["label"].names == ["no", "yes"]
    assert out[1]["copy"] == 1
    assert "copy" not in data.features
    with pytest.raises(va.VariataError, match="one split"):
        va.augment(datasets.DatasetDict(train=data), TYPO)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("one text", {}, "expected a data set"),
        (["a", 5], {}, "row 1: .* not text"),
        ({"a": ["x"], "b": ["y"]}, {}, "which of the columns 'a', 'b'"),
        ({"text": ["x"]}, {"text_column": "body"}, "no column 'body'"),
        ({"text": ["x"], "b": []}, {}, "differ in length"),
        ({"text": ["x"], "b": [1]}, {"source_column": "b"}, "already a column 'b'"),
        (["a"], {"copies": -1}, "copies must be"),
        (["a"], {"copies": 10**9}, "copies must be"),
        (["a"], {"balance": True}, "needs labels"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(va.VariataError, match=message):
        va.augment(data, TYPO, **options)
