"""Labelled rows that stay in Arrow give what lists of the same rows give."""

import random

import pytest

import variata as va
from variata.annotations.columnar import ColumnarRows
from variata.dataset import Columns, container_of

pa = pytest.importorskip("pyarrow")

WORDS = ["the", "big", "car", "not", "Oslo", "New York", "зелене", "北京", ",", "3.50", "x" * 20]
SCHEMES = [
    ["O", "O", "B-LOC", "I-LOC", "B-PER"],
    ["O", "O", "S-LOC", "B-LOC", "E-LOC"],
    ["O", "O", "LOC", "PER"],
    ["NOUN", "VERB"],
]
NAMES = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]
STEPS = [
    va.KeyboardTypo(rate=0.5),
    va.DeleteWords(rate=0.4),
    va.ReplaceMentions(),
    va.Compose([va.InsertWords(["oh so"]), va.SwapWords(), va.ReplaceTokens(rate=0.5)]),
]


def token_columns(count=200):
    rng = random.Random(0)
    tokens = [rng.choices(WORDS, k=rng.randrange(9)) for _ in range(count)]

    def per_token(choices):
        return [rng.choices(rng.choice(choices), k=len(row)) for row in tokens]

    return {
        "tokens": tokens,
        "tags": per_token(SCHEMES),
        "ner_tags": per_token([[0, 0, 0, 1, 3]]),
        "chunks": per_token([["O", "B-NP", "I-NP", "B-VP"]]),
        "lengths": [list(map(len, row)) for row in tokens],
        "id": list(range(count)),
    }


def span_columns():
    texts = ["Ana flew to San Remo", "день in Oslo, Norway", "nothing here", "none given"] * 30
    found = [[(0, 3, "PER"), (12, 20, "LOC")], [(8, 12, "LOC"), (8, 20, "TRIP")], [], None] * 30
    spans = [
        own and [{"start": a, "end": b, "label": k, "text": text[a:b], "id": a} for a, b, k in own]
        for text, own in zip(texts, found, strict=True)
    ]
    return {"text": texts, "spans": spans}


CASES = {
    "tokens": (token_columns(), {"tag_names": {"ner_tags": NAMES}}),
    "spans": (span_columns(), {}),
}


@pytest.mark.parametrize("case", CASES)
def test_these_tables_are_read_as_columns(case):
    columns, options = CASES[case]
    batch = next(iter(container_of(pa.table(columns)).corpus(Columns(**options))))
    assert isinstance(batch.fields[0], ColumnarRows)


@pytest.mark.parametrize("more", [{}, {"distinct": True}, {"balance": True}])
@pytest.mark.parametrize("step", STEPS, ids=repr)
@pytest.mark.parametrize("case", CASES)
@pytest.mark.filterwarnings("ignore")
def test_arrow_equals_lists(case, step, more):
    columns, options = CASES[case]
    table = pa.table(columns)
    parts = pa.concat_tables([table[3:50], table[50:]])
    result = va.augment(parts, step, copies=2, seed=0, **options, **more)
    assert result.schema == table.schema
    expected = va.augment(parts.to_pydict(), step, copies=2, seed=0, **options, **more)
    assert result.to_pydict() == expected


@pytest.mark.parametrize("case", CASES)
def test_frames_equal_arrow(case):
    pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")
    (columns, options), step = CASES[case], STEPS[-1]
    table = pa.table(columns)
    expected = va.augment(table, step, seed=0, **options)
    polars = va.augment(pl.from_arrow(table), step, seed=0, **options)
    assert polars.to_dicts() == expected.to_pylist()
    pandas = va.augment(table.to_pandas(types_mapper=pd.ArrowDtype), step, seed=0, **options)
    assert pa.table(pandas).to_pylist() == expected.to_pylist()


def test_many_chunks_and_threads():
    columns = token_columns(12_000)
    expected = va.augment(columns, STEPS[-1], seed=0, tag_names={"ner_tags": NAMES})
    table = va.augment(
        pa.table(columns), STEPS[-1], seed=0, tag_names={"ner_tags": NAMES}, threads=2
    )
    assert table.to_pydict() == expected


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"tokens": [["a"], ["b", "c"], ["d"]], "tags": [["O"]] * 3}, "row 1: 2 tokens, but 1"),
        ({"tokens": [["a"], [""]], "tags": [["O"], ["O"]]}, "row 1: token 0 is empty"),
        ({"text": ["é", "é"], "spans": [[], [{"start": 0, "end": 2}]]}, "row 1: .*outside"),
    ],
)
def test_faults_name_their_row(columns, message):
    with pytest.raises(va.VariataError, match=message):
        va.augment(pa.table(columns), STEPS[0])


def test_bytes_that_are_not_utf8_are_refused():
    damaged = pa.array([b"ok", b"\xf0abc"]).view(pa.string())
    tokens = pa.table({"tokens": pa.ListArray.from_arrays([0, 1, 2], damaged)})
    spans = pa.table({"text": damaged, "spans": [[{"start": 0, "end": 2}]] * 2})
    for table in (tokens, spans):
        with pytest.raises(va.VariataError, match="not UTF-8"):
            va.augment(table, STEPS[0])
