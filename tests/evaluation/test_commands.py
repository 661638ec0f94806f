import base64
import csv
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import variata as va
from variata.cli.app import app
from variata.evaluation.study import cells
from variata.evaluation.study.running import Study

pytest.importorskip("matplotlib")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def write(path, rows, delimiter=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerows([("text", "label"), *((row.text, row.label) for row in rows)])
    return path


def test_evaluate_prints_json_and_warns_beside_it(reviews, tmp_path):
    train, test = write(tmp_path / "a.csv", reviews(40)), write(tmp_path / "b.csv", reviews(4))
    steps = ["-t", "swap-words", "-t", "swap-chars", "--each"]
    done = run("evaluate", train, "--test", test, *steps, "--seeds", 2, "--fraction", 0.5, "--json")
    result = json.loads(done.stdout)
    assert result["interval"][0] <= result["gain"] <= result["interval"][1]
    assert result["verdict"] == "no clear effect"
    assert [each["policy"]["rows"] for each in result["policies"]] == [100, 100, 100]
    assert "4 of 4 test rows also occur" in done.stderr


def test_the_report_keeps_users_text_as_text(reviews, tmp_path):
    markup = '<script>alert("x")</script> $\\frac$ 好 \x01'
    rows = [va.Example(f"{markup} {r.text}", label=f"{r.label}{markup}") for r in reviews(30)]
    result = va.evaluate(rows, {markup: va.SwapWords(rate=0.5)}, seeds=2, copies=1, curve=True)
    result.save_report(tmp_path / "report.html")
    page, tags = (tmp_path / "report.html").read_text(encoding="utf-8"), set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.feed(page)
    assert "ins" in tags
    assert "script" not in tags
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    assert len(images) == page.count("src=") == 4
    for image in images:
        assert "<script>alert" in "".join(
            ElementTree.fromstring(base64.b64decode(image)).itertext()
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "a.csv", "-t", "swap-words", "--report", "a.csv"], "is an input and"),
        (["evaluate", "a.csv", "-t", "swap-words", "--report", "no/r.html"], "No such file"),
        (["evaluate", "a.csv", "-t", "swap-words", "--epochs", "2"], "need --model"),
        (["tune", "a.csv", "-o", "a.csv"], "is an input and"),
        (["tune", "a.csv", "--budget", "0"], "positive number"),
        (["study", ".", "--part", "nope"], "no part 'nope'"),
        (["study", ".", "--part", "grid"], "train.tsv: No such file"),
    ],
)
def test_mistakes_get_one_line(reviews, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.csv", reviews(30))
    done = run(*arguments)
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr


def test_augment_takes_what_tune_writes(reviews, tmp_path):
    data, policy = write(tmp_path / "a.csv", reviews(30)), tmp_path / "policy.json"
    done = run("tune", data, "-t", "swap-words", "--copies", 2, "-o", policy, "--json")
    assert json.loads(done.stdout)["augment"] is False
    assert run("augment", data, "--policy", policy, "-o", tmp_path / "b.csv").exit_code == 0
    assert va.read_examples(tmp_path / "b.csv") == va.read_examples(data)
    assert len(va.augment(["a b"], va.Compose([va.load(policy)], protect=["a"]))) == 1
    assert len(va.augment(["a b"], va.load(policy), copies=2)) == 3


def test_the_study_resumes_and_says_what_has_not_run(reviews, tmp_path, monkeypatch):
    for name, seed in (("train", 0), ("test", 1)):
        write(tmp_path / f"classification/sst2/{name}.tsv", reviews(60, seed), "\t")
    arms = ["aeda", "stop-sym-paper"]
    small = {"grid": cells.Part("Grid", cells.Ngrams((1.0,)), ["sst2"], (20, 100), arms)}
    monkeypatch.setattr(cells, "parts", lambda learner: small)
    out = tmp_path / "out"
    assert run("study", tmp_path, "-o", out, "--seeds", 2).exit_code == 0
    first = {path: path.stat().st_mtime_ns for path in out.rglob("*.gz")}
    run("study", tmp_path, "-o", out, "--seeds", 3, "--no-train")
    assert "(2 of 3 runs)" in (out / "results.md").read_text()
    run("study", tmp_path, "-o", out, "--seeds", 3)
    assert " runs)" not in (out / "results.md").read_text()
    assert (len(first), len(list(out.rglob("*.gz")))) == (12, 18)
    assert first == {path: path.stat().st_mtime_ns for path in first}
    assert (out / "study-curves.svg").stat().st_size > 1000


def test_every_arm_of_the_study_edits_real_rows(shared_data, tmp_path):
    study = Study(shared_data, tmp_path)
    firsts = {}
    for part in cells.parts().values():
        for cell in part.cells(1):
            firsts.setdefault(cell.arm, cell)
    assert firsts.keys() == cells.ARMS.keys()
    for cell in firsts.values():
        training = study.training(replace(cell, copies=1))
        assert training.added != training.originals, cell
