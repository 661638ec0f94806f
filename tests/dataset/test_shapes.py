"""Labels follow their text in each shape of row."""

import pytest

import variata as va

INSERT = va.InsertWords(["well"], rate=1)
NOISE = va.Compose([INSERT, va.DoubleChars(rate=1)])
NAMES = ["O", "B-LOC", "I-LOC"]
TOKENS = ["Fly", "to", "San", "Remo", "today"]


def copy_of(row, transform=NOISE, **options):
    return va.augment([row], transform, seed=0, **options)[1]


def test_pairs_are_both_edited_with_different_noise():
    text = "the very same words in both columns"
    row = copy_of({"premise": text, "hypothesis": text, "label": "same"})
    assert len({text, row["premise"], row["hypothesis"]}) == 3
    assert row["label"] == "same"


def test_only_the_chosen_columns_are_edited():
    row = copy_of({"a": "blue door", "text": "blue door"}, text_column="a")
    assert row["a"] != row["text"] == "blue door"


def test_columns_follow_tokens():
    source = {
        "tokens": TOKENS,
        "ner_tags": [0, 0, 1, 2, 0],
        "lemma": [token.lower() for token in TOKENS],
        "score": [0.1, 0.2, 0.3, 0.4, 0.5],
        "ids": [1, 2, 3, 4, 5],
        "topics": ["travel", "italy"],
        "text": "Fly to San Remo today",
    }
    row = copy_of(source, INSERT, tag_names=NAMES)
    cells = list(zip(row["tokens"], row["ner_tags"], row["lemma"], row["score"], strict=True))
    assert {cell for cell in cells if cell[0] == "well"} == {("well", 0, "_", None)}
    assert [cell for cell in cells if cell[0] != "well"] == list(
        zip(TOKENS, source["ner_tags"], source["lemma"], source["score"], strict=True)
    )
    assert row["ids"] == list(range(1, len(cells) + 1))
    assert (row["topics"], row["text"]) == (["travel", "italy"], " ".join(row["tokens"]))


def test_integer_tags_need_their_names():
    with pytest.raises(va.VariataError, match="tag_names"):
        copy_of({"tokens": TOKENS, "ner_tags": [0, 0, 1, 2, 0]})
    with pytest.raises(va.VariataError, match="row 0: tag 7 in 'tags' has no name"):
        copy_of({"tokens": TOKENS, "tags": [0, 0, 1, 7, 0]}, tag_names=NAMES)


def test_hugging_face_supplies_the_names():
    datasets = pytest.importorskip("datasets")
    features = datasets.Features(
        tokens=datasets.Sequence(datasets.Value("string")),
        pos_tags=datasets.Sequence(datasets.ClassLabel(names=["VERB", "ADP", "PROPN", "X"])),
        ner_tags=datasets.Sequence(datasets.ClassLabel(names=NAMES)),
    )
    columns = {
        "tokens": [["Visit", "Oslo"], ["to", "San", "Remo"]],
        "pos_tags": [[0, 2], [1, 2, 2]],
        "ner_tags": [[0, 1], [0, 1, 2]],
    }
    data = datasets.Dataset.from_dict(columns, features)
    out = va.augment(data, va.ReplaceMentions(rate=1), seed=0)
    assert out.features == features
    assert out[1] == {
        "tokens": ["Visit", "San", "Remo"],
        "pos_tags": [0, 2, 2],
        "ner_tags": [0, 1, 2],
    }


@pytest.mark.parametrize("package", ["pandas", "polars", "pyarrow"])
def test_token_lists_in_frames(package):
    module = pytest.importorskip(package)
    pa = pytest.importorskip("pyarrow")
    rows = [{"tokens": TOKENS, "tags": ["O", "O", "B-LOC", "I-LOC", "O"]}]
    table = pa.Table.from_pylist(rows)
    frame = {"pandas": table.to_pandas, "polars": lambda: module.from_arrow(table)}.get(package)
    out = va.augment(frame() if frame else table, NOISE, seed=0)
    assert pa.table(out).to_pylist() == va.augment(rows, NOISE, seed=0)


def test_polars_keeps_nested_types():
    pl = pytest.importorskip("polars")
    rows = [{"text": "Fly to Oslo", "spans": [{"start": 7, "end": 11, "label": "LOC"}]}]
    span = pl.Struct({"start": pl.Int16, "end": pl.Int16, "label": pl.Categorical})
    frame = pl.DataFrame(rows).cast({"spans": pl.List(span)})
    out = va.augment(frame, NOISE, seed=0)
    assert (out.to_dicts(), out.schema) == (va.augment(rows, NOISE, seed=0), frame.schema)


def test_a_row_whose_tags_do_not_fit_is_named():
    rows = [{"tokens": ["a", "b"], "pos": ["X", "Y"]}] * 3 + [{"tokens": ["a", "b"], "pos": ["X"]}]
    with pytest.raises(va.VariataError, match="row 3: 2 tokens, but 1"):
        va.augment(rows, NOISE)


def test_tags_between_blanks_follow_their_words():
    row = copy_of({"sentence": "to Oslo", "slots": "O B-LOC", "intent": "go"}, INSERT)
    pairs = set(zip(row["sentence"].split(), row["slots"].split(), strict=True))
    assert pairs == {("to", "O"), ("well", "O"), ("Oslo", "B-LOC")}
    with pytest.raises(va.VariataError, match="3 words, but 'tags' 2 tags"):
        copy_of({"sentence": "fly to Oslo", "tags": "O B-LOC"})


def test_spans_inside_an_object_move():
    text, marks = copy_of(("Fly to Oslo", {"entities": [(7, 11, "LOC")]}), INSERT, text_column=0)
    ((start, end, _),) = marks["entities"]
    assert (text[start:end], start > 7) == ("Oslo", True)
    row = copy_of({"text": "Fly to Oslo", "spans": {"start": [7], "end": [11]}}, INSERT)
    assert row == {"text": text, "spans": {"start": [start], "end": [end]}}


def test_heads_follow_their_tokens():
    row = copy_of({"tokens": ["dogs", "bark"], "head": [2, 0]}, va.SwapWords(rate=1))
    assert row == {"tokens": ["bark", "dogs"], "head": [0, 1]}


@pytest.mark.parametrize(
    ("column", "span", "start", "end"),
    [
        ("label", [7, 11, "LOC"], 0, 1),
        ("entities", {"id": 4, "start_offset": 7, "end_offset": 11}, "start_offset", "end_offset"),
        ("anything", {"start": 7, "end": 11, "label": "LOC"}, "start", "end"),
    ],
)
def test_spans_move(column, span, start, end):
    row = copy_of({"text": "Fly to Oslo now", column: [span]}, INSERT)
    moved = row[column][0]
    assert moved[start] > 7
    assert row["text"][moved[start] : moved[end]] == "Oslo"


def test_prodigy_tokens_and_hashes_are_renewed():
    text = "Fly  to Oslo, now"
    edges = [(0, 3), (4, 5), (5, 7), (8, 12), (12, 13), (14, 17)]
    tokens = [{"text": text[a:b], "start": a, "end": b, "id": n} for n, (a, b) in enumerate(edges)]
    span = {"start": 8, "end": 12, "token_start": 3, "token_end": 3, "label": "L", "text": "Oslo"}
    row = copy_of({"text": text, "tokens": tokens, "spans": [span], "_input_hash": 5})
    assert all(row["text"][t["start"] : t["end"]] == t["text"] for t in row["tokens"])
    assert [token["id"] for token in row["tokens"]] == list(range(len(row["tokens"])))
    (span,) = row["spans"]
    assert span["token_start"] == span["token_end"]
    assert row["tokens"][span["token_start"]]["text"] == span["text"] != "Oslo"
    assert row["_input_hash"] != 5


def test_chat_edits_user_turns_only():
    messages = [
        {"role": "system", "content": "Be brief"},
        {"role": "user", "content": "Where is Oslo"},
        {"role": "assistant", "content": "In Norway"},
        {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "And this"}]},
    ]

    def changed(**options):
        new = copy_of({"messages": messages}, **options)["messages"]
        assert new[3]["content"][0] == {"type": "image"}
        return [a != b for a, b in zip(messages, new, strict=True)]

    assert changed() == [False, True, False, True]
    assert changed(roles=["assistant"]) == [False, False, True, False]


def test_flat_questions_keep_their_answers():
    source = {
        "context": "The ferry goes to Oslo daily",
        "question": "Where does it go",
        "answers": {"text": ["Oslo"], "answer_start": [18]},
    }
    row = copy_of(source)
    (text,), (start,) = row["answers"].values()
    assert start > 18
    assert row["context"][start:].startswith(text)
    assert row["question"] == source["question"]
    asked = copy_of(source, text_column="question")
    assert asked["question"] != source["question"]
    assert (asked["context"], asked["answers"]) == (source["context"], source["answers"])
    with pytest.raises(va.VariataError, match="not at position 3"):
        copy_of(source | {"answers": {"text": ["Oslo"], "answer_start": [3]}})
