import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import variata as va
from variata.annotations.schemes import entities
from variata.cli.app import app
from variata.dataset import ShortfallWarning
from variata.dataset.presets import preset
from variata.dataset.presets.mining import label_words

EXAMPLES = Path(__file__).parents[2] / "examples"
COLUMNS = {
    "id": [2**60 + 1, 2, 3, 4],
    "text": ["my card is lost", "someone stole my card", "send money abroad", "wire cash to Peru"],
    "label": ["lost_card", "lost_card", "makeTransfer", "makeTransfer"],
    "team": ["cards", "cards", "payments", "payments"],
}
LABELLED = [va.Example(t, label=c) for t, c in zip(COLUMNS["text"], COLUMNS["label"], strict=True)]
CARDS = ["I lost my card", "my card was stolen", "I cannot find my card"]
TRANSFERS = ["transfer money abroad", "wire money to Chile"]
STRAYS = ["penguins eat krill", "the violin has four strings"]
TRIPS = ["Book a flight from Madrid to Vienna .", "Is there a train to Dublin on Tuesday ?"]


@pytest.fixture
def models():
    pytest.importorskip("transformers")
    pytest.importorskip("sklearn")


@pytest.fixture
def travel():
    return va.read_examples(EXAMPLES / "travel.conll")


@pytest.fixture
def variata(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("card_not_working", "card not working"),
        ("PlayMusic", "play music"),
        ("__label__sport", "sport"),
        ("好", "好"),
        *((code, "") for code in ("3", "-1", "LABEL_0", "class 12", "C4", "A")),
    ],
)
def test_label_words(label, words):
    assert label_words(label) == words


def test_names_and_descriptions_become_rows():
    new = preset("few-shot", descriptions={"lost_card": ["gone", "missing"]})(LABELLED)
    assert [(row.text, row.label) for row in new] == [
        ("lost card", "lost_card"),
        ("gone", "lost_card"),
        ("missing", "lost_card"),
        ("make transfer", "makeTransfer"),
    ]


@pytest.mark.parametrize("kind", ["dict", "records", "pandas", "polars", "pyarrow", "datasets"])
def test_new_rows_keep_only_the_columns_that_follow_from_the_label(kind):
    if kind == "dict":
        out = preset("few-shot").augment(COLUMNS, source_column="source")
    elif kind == "records":
        rows = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
        rows = preset("few-shot").augment(rows, source_column="source")
        out = {name: [row[name] for row in rows] for name in rows[0]}
    else:
        module, pa = pytest.importorskip(kind), pytest.importorskip("pyarrow")
        make = {"pyarrow": "table", "datasets": "Dataset"}.get(kind, "DataFrame")
        data = getattr(module, make)(pa.table(COLUMNS) if kind == "datasets" else COLUMNS)
        made = preset("few-shot").augment(data, source_column="source")
        assert type(made) is type(data)
        out = made.to_dict() if kind == "datasets" else pa.table(made).to_pydict()
    assert out["id"] == [*COLUMNS["id"], None, None]
    assert out["team"][4:] == ["cards", "payments"]
    assert out["text"] == [*COLUMNS["text"], "lost card", "make transfer"]
    assert out["source"] == [0, 1, 2, 3, 0, 2]
    assert out["model_labelled"] == [0] * 6


def test_recorded_class_names_stand_for_numbers():
    datasets = pytest.importorskip("datasets")
    data = datasets.Dataset.from_dict(COLUMNS).class_encode_column("label")
    assert preset("few-shot").augment(data)[4:]["text"] == ["lost card", "make transfer"]


def test_mining_labels_texts_and_leaves_strays_repeats_and_test_rows(models):
    texts = [*CARDS, *TRANSFERS, *STRAYS, "My card is  lost", CARDS[0]]
    wrong = [va.Example(text, label="makeTransfer") for text in texts]
    out = preset("few-shot", unlabelled=wrong, per_class=9).augment(COLUMNS, exclude=CARDS[2:])
    rows = zip(out["text"], out["label"], out["model_labelled"], strict=True)
    assert sorted((text, label) for text, label, flag in rows if flag) == sorted(
        [(t, "lost_card") for t in CARDS[:2]] + [(t, "makeTransfer") for t in TRANSFERS]
    )


def test_no_class_gets_more_than_its_share(models):
    new = preset("few-shot", unlabelled=CARDS + TRANSFERS, label_names=False)(LABELLED)
    assert Counter(row.label for row in new) == {"lost_card": 1, "makeTransfer": 1}


def test_evaluate_keeps_scored_texts_from_a_preset():
    pytest.importorskip("sklearn")
    test = [va.Example(text, label="lost_card") for text in CARDS]
    with pytest.warns(ShortfallWarning, match="no unlabelled text"):
        result = va.evaluate(LABELLED, preset("few-shot", unlabelled=CARDS), test=test, seeds=2)
    assert result.first.policy.rows == len(LABELLED) + 2  # The two names.


def test_ner_tags_new_sentences_in_the_rows_own_scheme(models, travel):
    new = {row.text: row for row in preset("ner", unlabelled=TRIPS)(travel)}
    assert new[TRIPS[0]].tags == ["O", "O", "O", "O", "B-LOC", "O", "B-LOC", "O"]
    for row in travel:
        for first, stop, kind in entities(row.tags):
            row.tags[stop - 1] = f"{'U' if stop - first == 1 else 'L'}-{kind}"
    new = {row.text: row for row in preset("ner", unlabelled=TRIPS)(travel)}
    assert new[TRIPS[0]].tags == ["O", "O", "O", "O", "U-LOC", "O", "U-LOC", "O"]


@pytest.mark.parametrize("style", ["lists", "objects", "columns"])
def test_ner_writes_spans_as_the_data_has_them(models, travel, style):
    def cell(spans):
        if style == "columns":
            return {k: [s[n] for s in spans] for n, k in enumerate(("start", "end", "label"))}
        keys = ("start", "end", "label")
        return [list(s) if style == "lists" else dict(zip(keys, s, strict=True)) for s in spans]

    def spans(row):
        at = row.token_offsets()
        return [(at[a][0], at[b - 1][1], kind) for a, b, kind in entities(row.tags)]

    rows = [{"text": r.text, "spans": cell(spans(r)), "intent": r.text[:2]} for r in travel]
    out = preset("ner", unlabelled=[*TRIPS, "Is it ?"]).augment(rows, originals=False)
    found = {row["text"]: row for row in out}
    assert found[TRIPS[0]]["spans"] == cell([(19, 25, "LOC"), (29, 35, "LOC")])
    assert found["Is it ?"]["spans"] == cell([])
    assert {(row["intent"], row["model_labelled"]) for row in out} == {(None, 1)}


def test_ner_reads_past_the_models_limit(models, travel):
    (row,) = preset("ner", unlabelled=[" ".join([TRIPS[0]] * 80)])(travel)
    assert len(row.tokens) == 640
    assert row.tags[-2] == "B-LOC"


def test_typos_keep_labels_and_repeat():
    new = preset("typos")(LABELLED, seed=0)
    assert [row.label for row in new] == [row.label for row in LABELLED for _ in range(4)]
    assert new == preset("typos")(LABELLED, seed=0)
    assert {row.text for row in new} - set(COLUMNS["text"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: preset("best"), "choose from few-shot, ner, typos"),
        (lambda: preset("ner"), "needs unlabelled"),
        (lambda: preset("typos", unlabelled=CARDS), "not unlabelled"),
        (lambda: preset("few-shot", unlabelled=[" "]), "no text"),
        (lambda: preset("few-shot", per_class=0), "at least 1"),
        (lambda: preset("few-shot", descriptions={"lost": "gone"})(LABELLED), "described label"),
        (lambda: preset("few-shot")(LABELLED[:2]), "two labels"),
        (lambda: preset("few-shot").augment({"text": CARDS, "label": [0, 1, 1]}), "say nothing"),
        (lambda: preset("few-shot").augment(COLUMNS, flag_column="id"), "already a column"),
        (lambda: preset("ner", unlabelled=TRIPS)(LABELLED), "entity tags"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(va.VariataError, match=message):
        call()


def test_command_writes_descriptions_but_no_formula(variata):
    Path("about.csv").write_text("label,description\npositive,tasty\nnegative,=1+1\n")
    variata("augment reviews.csv -o out.csv --preset few-shot --descriptions about.csv")
    assert Path("out.csv").read_text().splitlines()[61:] == [
        "positive,positive,0",
        "tasty,positive,0",
        "negative,negative,0",
    ]


def test_command_takes_fasttext_labels(variata):
    Path("train.txt").write_text("__label__good nice one\n__label__bad poor one\n")
    variata("augment train.txt -o out.txt --preset few-shot --flag-column=")
    assert Path("out.txt").read_text().splitlines()[2:] == [
        "__label__good good",
        "__label__bad bad",
    ]


def test_a_misspelt_described_label_is_named():
    with pytest.warns(ShortfallWarning, match="did you mean 'lost_card'"):
        preset("few-shot", descriptions={"makeTransfer": "pay", "lost_crd": "gone"})(LABELLED)


def test_command_tags_conll_and_leaves_other_columns_unknown(models, variata):
    lines = Path("travel.conll").read_text().replace("\t", "\tNN\t")
    Path("train.conll").write_text(lines)
    Path("more.txt").write_text("\n".join(TRIPS))
    Path("test.txt").write_text(TRIPS[1])
    variata(
        "augment train.conll -o out.conll --preset ner --unlabelled more.txt --exclude test.txt"
    )
    last = Path("out.conll").read_text().strip().split("\n\n")[-1].splitlines()
    assert last[:2] == ["# model_labelled = 1", "Book\t_\tO"]
    assert len(va.read_examples("out.conll")) == len(va.read_examples("train.conll")) + 1


def test_command_runs_typos_as_python_does(variata):
    variata("augment reviews.csv -o out.csv --preset typos --seed 3")
    rows = va.read_examples("reviews.csv")
    assert va.read_examples("out.csv") == preset("typos").augment(rows, seed=3)


def test_evaluate_command_takes_a_preset(variata):
    pytest.importorskip("sklearn")
    result = json.loads(variata("evaluate reviews.csv --preset few-shot --seeds 2 --json").stdout)
    assert result["policies"][0]["policy"]["rows"] == result["original"]["rows"] + 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--unlabelled reviews.csv -t swap-words", "needs --preset"),
        ("--preset typos -t swap-words", "not both"),
        ("--preset few-shot --balance", "drop --balance"),
        ("--preset few-shot --copies 2", "not copies"),
        ("--preset few-shot --unlabelled out.csv", "out.csv"),
    ],
)
def test_command_refuses(variata, options, message):
    Path("out.csv").write_text("text\nkept\n")
    assert message in variata(f"augment reviews.csv -o out.csv {options}", status=1).stderr
    assert Path("out.csv").read_text() == "text\nkept\n"


def test_segment_option_finds_words(variata):
    command = "preview --text 包裹到得很晚盒子也湿了 -t delete-words:rate=0.5 --seed 0"
    assert "unchanged" not in variata(f"{command} --segment characters").stdout
