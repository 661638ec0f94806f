import json

import pytest

import variata as va
from variata.formats import ReadOptions, read_examples

TYPO = va.DoubleChars(rate=1)
INSERT = va.InsertWords(["well"], rate=1)
NEW = TYPO("blue door", seed=0)


def test_numbers_keep_their_digits(run):
    rest = '"id": 12345678901234567890, "x": [1.10, 1e5, 0.1234567890123456789], "s": "\\ud83d"}'
    source = '{"text":"blue door", ' + rest
    assert run("a.jsonl", source).read_text() == f'{source}\n{{"text": "{NEW}", {rest}\n'


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet"])
def test_a_key_that_appears_late_is_kept(run, small_blocks, name):
    pytest.importorskip("pyarrow")
    rows = '{"text": "blue door"}\n' * 50 + '{"text": "blue door", "late": "here"}\n'
    converted = run("rows.jsonl", rows, name)
    lines = run(converted.name, None, "back.jsonl", copies=0).read_text().splitlines()
    assert [json.loads(line).get("late") or None for line in lines] == [None] * 100 + ["here"] * 2


def test_any_value_is_written_on_its_own_line(run):
    row = {"text": "", "odd": ["a", "\0", "b"]}
    out = run("a.jsonl", json.dumps(row), copies=3)
    assert list(map(json.loads, out.read_text().splitlines())) == [row] * 4


def test_spans_that_appear_late_still_move(run, small_blocks):
    rows = '{"text": "blue door"}\n' * 50 + '{"text": "Fly to Oslo", "label": [[7, 11, "LOC"]]}\n'
    row = json.loads(run("a.jsonl", rows, transform=INSERT).read_text().splitlines()[-1])
    ((start, end, _),) = row["label"]
    assert (row["text"][start:end], start > 7) == ("Oslo", True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "not valid JSON"),
        ('{"text": "a"} {"text": "b"}', "Extra data"),
        ('"a"', "must be an object"),
        ('{"text": 5}', "not text"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named(run, small_blocks, line, message):
    with pytest.raises(va.VariataError, match=f"a.jsonl, line 22: .*{message}"):
        run("a.jsonl", '{"text": "blue door"}\n' * 20 + f"\n{line}\n")


def test_json_keeps_its_wrapper_or_its_lines(run):
    wrapped = run("a.json", '{"rows": [{"text": "blue door"}], "version": 2}')
    assert json.loads(wrapped.read_text()) == {
        "version": 2,
        "rows": [{"text": "blue door"}, {"text": NEW}],
    }
    lines = run("b.json", '{"text": "blue door"}\n{"text": "red"}\n')
    assert lines.read_text().splitlines()[1] == json.dumps({"text": NEW})


def test_squad_answers_follow_and_ids_stay_unique(run):
    def article(title):
        answers = [{"answer_start": 18, "text": "Oslo"}]
        qas = [{"id": title, "question": "Where to?", "answers": answers}]
        return {"title": title, "paragraphs": [{"context": "The ferry goes to Oslo", "qas": qas}]}

    source = {"version": "1.1", "data": [article("a"), article("b")]}
    once = run("a.json", json.dumps(source), transform=va.Compose([INSERT, TYPO]))
    out = json.loads(run(once.name, None).read_text())
    assert (out["version"], [a["title"] for a in out["data"]]) == ("1.1", ["a", "b"])
    assert out["data"][0]["paragraphs"][0] == source["data"][0]["paragraphs"][0]
    paragraphs = [paragraph for a in out["data"] for paragraph in a["paragraphs"]]
    assert len({p["qas"][0]["id"] for p in paragraphs}) == len(paragraphs) == 8
    for paragraph in paragraphs:
        (answer,) = paragraph["qas"][0]["answers"]
        assert paragraph["context"][answer["answer_start"] :].startswith(answer["text"])
        assert set(answer["text"].lower()) == set("oslo")


@pytest.mark.parametrize("label", ["", "positive\t", "__label__good __label__short "])
def test_labels_in_text_files_are_not_edited(run, label):
    assert run("a.txt", f"{label}blue door\n").read_text() == f"{label}blue door\n{label}{NEW}\n"


def test_plain_lines_stay_in_step(run):
    out = run("a.txt", "one\n\nthree\u2028still three\n", originals=False)
    assert [bool(line) for line in out.read_text().split("\n")] == [True, False, True, False]


def test_a_header_in_a_text_file(run):
    out = run("a.txt", "text\tlabel\r\nblue door\tgood\r\n".encode("utf-16"))
    assert [(row.text, row.label) for row in read_examples(out)] == [
        ("blue door", "good"),
        (NEW, "good"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "blue door\tgood\nred door\tbad\n",
        "a DT\nb NN\nc VB\n\n" * 2,
        "good,blue door\ngood,a red door\n",
        "blue door;1\na red door;1\n",
    ],
)
def test_unclear_text_files_ask_for_the_format(run, content):
    with pytest.raises(va.VariataError, match="--format"):
        run("a.txt", content)
    assert run("a.txt", content, read=ReadOptions("lines"), copies=0).read_text() == content


def test_columns_are_never_dropped_to_fit_a_format(run):
    with pytest.raises(va.VariataError, match="no room for 'id'"):
        run("a.csv", "id,text,label\n1,blue door,x\n", "a.txt", output_format="eda")


def test_a_row_past_the_limit_is_refused(run, monkeypatch, small_blocks):
    monkeypatch.setattr("variata.formats.streams.MAX_ROW_CHARACTERS", 1000)
    with pytest.raises(va.VariataError, match="longer than the limit"):
        run("a.txt", "word " * 1000)
