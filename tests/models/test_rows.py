"""Generating rows and filtering copies, in Python and on the command line."""

import csv
import math
import re

import pytest
from typer.testing import CliRunner

import variata as va
from variata.cli.app import app
from variata.dataset import ShortfallWarning
from variata.dataset.generating import generate_rows
from variata.dataset.vetting import filter_copies
from variata.models.endpoint import Endpoint

FOOD = ["the soup was tasty", "fresh bread and cheese", "pasta with tomato sauce", "a spicy curry"]
SPORT = ["he scored a goal", "the tennis final", "our team won the match", "she ran the marathon"]
ROWS = [{"text": t, "label": "food"} for t in FOOD] + [{"text": t, "label": "sport"} for t in SPORT]


def writing(server, replies, label="food"):
    """Answers prompts for rows with `replies` in turn, and gives `label` a chance of 0.8."""
    queue = iter(replies)

    def answer(body):
        if not body.get("logprobs"):
            return next(queue, "I am done.")
        top = [{"token": name, "logprob": math.log(0.2)} for name in ("food", "sport")]
        step = {"token": label, "logprob": math.log(0.8), "top_logprobs": top}
        return {"message": {"content": label}, "logprobs": {"content": [step]}}

    server.answer = answer
    return Endpoint("m", server.url, concurrency=1)


def test_usable_replies_become_rows_with_soft_labels_and_the_rest_are_counted(server):
    replies = [
        "warm apple pie (label: Food)",
        "Warm apple pie! (label: food)",
        "the soup was tasty (label: food)",
        "a red card (label: sport)",
        "a new law (label: politics)",
        "=SUM(A1) (label: food)",
        "Sure, here it is: cake (label: food)",
        "eat at [restaurant] (label: food)",
    ]
    with pytest.warns(ShortfallWarning, match="7 of 8 replies were dropped") as caught:
        rows = generate_rows(ROWS, writing(server, replies), embedder=None, copy_column="copy")
    assert dict(re.findall(r"[:,] ([a-z ]+) \((\d)\)", str(caught[0].message))) == {
        "repeats a row": "2",
        "not plain text": "2",
        "not a text with one of the labels": "1",
        "added guarded text": "1",
        "the model did not confirm its label": "1",
    }
    assert rows[:2] == [
        {**ROWS[0], "p_food": 1, "p_sport": 0, "copy": 0},
        {"text": "warm apple pie", "label": "food", "p_food": 0.8, "p_sport": 0.2, "copy": 1},
    ]
    assert len(rows) == 9
    for body in server.bodies[:8]:
        shown = " ".join(message["content"] for message in body["messages"][1:])
        assert "(label: food)" in shown
        assert "(label: sport)" in shown


@pytest.mark.filterwarnings("ignore::variata.dataset.ShortfallWarning")
def test_a_classifier_of_the_originals_vetoes_a_wrong_label(server, hub):
    model = writing(server, ["the team scored (label: food)", "tomato soup (label: food)"])
    examples = [va.Example(**row) for row in ROWS]
    assert generate_rows(examples, model, originals=False) == [
        va.Example("tomato soup", label="food")
    ]


@pytest.mark.filterwarnings("ignore::variata.dataset.ShortfallWarning")
@pytest.mark.parametrize("package", ["pandas", "polars", "datasets"])
def test_tables_keep_their_kind_and_their_numbered_labels(server, package):
    module = pytest.importorskip(package)
    columns = {"text": FOOD + SPORT, "label": [0] * 4 + [1] * 4}
    model = writing(server, ["apple pie (label: food)"])
    data = module.Dataset.from_dict(columns) if package == "datasets" else module.DataFrame(columns)
    with pytest.raises(va.VariataError, match="label_names"):
        generate_rows(data, model, embedder=None)
    result = generate_rows(data, model, embedder=None, label_names={0: "food", 1: "sport"})
    assert type(result) is type(data)
    assert [list(result[name])[1] for name in ("text", "label", "p_food")] == ["apple pie", 0, 0.8]


def test_a_server_without_probabilities_is_reported(server):
    server.answer = lambda body: "food" if body.get("logprobs") else "cake (label: food)"
    with pytest.warns(ShortfallWarning) as caught:
        rows = generate_rows(ROWS, Endpoint("m", server.url), embedder=None, originals=False)
    assert rows == [{"text": "cake", "label": "food", "p_food": 1, "p_sport": 0}]
    assert "no token probabilities" in str(caught[-1].message)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (FOOD, "two labels"),
        ([va.Example("to Oslo", [(3, 7, "LOC")], label="a")], "spans or tags; use llm-rewrite"),
        ([{"text": "a", "label": ["x", "y"]}], "one class for each row"),
        ([{"premise": "a", "hypothesis": "b", "label": "x"}], "not pairs"),
        ([{**row, "p_food": 1} for row in ROWS], "already a column 'p_food'"),
    ],
)
def test_rows_that_cannot_be_generated_cost_no_request(server, rows, message):
    with pytest.raises(va.VariataError, match=message):
        generate_rows(rows, Endpoint("m", server.url), embedder=None)
    assert not server.bodies


@pytest.mark.filterwarnings("ignore::variata.dataset.ShortfallWarning")
def test_a_local_model_writes_rows(smol):
    rows = generate_rows(ROWS, smol, originals=False, label_type="topic")
    assert rows
    for row in rows:
        assert row["text"] not in FOOD + SPORT
        assert row["p_food"] + row["p_sport"] == pytest.approx(1, abs=1e-3)
        assert 0.5 <= row[f"p_{row['label']}"] < 1


def with_copies(*copies):
    rows = [{**row, "source": n, "copy": 0} for n, row in enumerate(ROWS)]
    return rows + [{**rows[source], "text": text, "copy": 1} for source, text in copies]


def test_each_filter_drops_its_kind_of_copy(hub):
    rows = with_copies(
        (0, "the soup was delicious"), (0, "bread and pasta"), (1, "our team won a goal")
    )

    def copies(**options):
        kept = filter_copies(rows, "source", "copy", **options)
        assert kept[:8] == rows[:8]
        return [row["text"] for row in kept[8:]]

    assert copies(min_similarity=-1) == ["the soup was delicious", "bread and pasta"]
    assert copies(folds=0) == ["the soup was delicious"]
    assert len(copies(folds=0, min_similarity=-1)) == 3


def test_no_copy_is_judged_by_a_classifier_that_saw_its_original(hub, monkeypatch):
    from variata.dataset import vetting

    seen, real = [], vetting.class_chances

    def watching(known, classes, asked, count):
        seen.append((len(known), float((known @ asked.T).max())))
        return real(known, classes, asked, count)

    monkeypatch.setattr(vetting, "class_chances", watching)
    report = va.augment_with_report(ROWS, va.SwapWords(rate=0), copies=2)
    assert filter_copies(report, folds=4) == report.data
    assert [size for size, _ in seen] == [6] * 4
    assert max(cosine for _, cosine in seen) < 0.9


def test_copies_without_their_originals_are_refused():
    with pytest.raises(va.VariataError, match="original is not among"):
        filter_copies(with_copies((0, "soup"))[1:], "source", "copy")


def run(tmp_path, rows, command, *options):
    source, target = tmp_path / "in.csv", tmp_path / "out.csv"
    with source.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    result = CliRunner().invoke(app, [command, str(source), "-o", str(target), *options])
    return result, target.read_text().splitlines() if target.exists() else None


def test_the_generate_command_stops_at_its_cap_and_then_continues(server, tmp_path):
    writing(server, ["pie, warm (label: food)"])
    options = ["--model", "m", "--url", server.url, "--no-check", "--concurrency", "1"]
    result, lines = run(tmp_path, ROWS, "generate", *options, "--max-requests", "5")
    assert (result.exit_code, lines) == (1, None)
    result, lines = run(tmp_path, ROWS, "generate", *options, "--max-requests", "5")
    assert lines[:3] == [
        "text,label,p_food,p_sport",
        "the soup was tasty,food,1.0,0.0",
        '"pie, warm",food,0.8,0.2',
    ]
    assert "7 of 8 replies were dropped" in result.output
    assert len(server.bodies) == 9


def test_a_rewrite_runs_as_a_step_on_the_command_line(server, tmp_path, monkeypatch):
    monkeypatch.setenv("VARIATA_LLM_URL", server.url)
    server.answer = lambda body: "the broth was tasty"
    step = "llm-rewrite:model=org/name:8b,endpoint=true,embedder="
    _, lines = run(tmp_path, ROWS[:1], "augment", "-t", step)
    assert lines[1:] == ["the soup was tasty,food", "the broth was tasty,food"]
    assert server.bodies[0]["model"] == "org/name:8b"


def test_the_filter_command(hub, tmp_path):
    rows = with_copies((0, "the soup was delicious"), (1, "our team won"))
    result, lines = run(
        tmp_path, rows, "filter", "--source-column", "source", "--copy-column", "copy"
    )
    assert lines[9:] == ["the soup was delicious,food,0,1"]
    assert "Dropped 1 of 2 copies: strayed in meaning (1)." in result.output
