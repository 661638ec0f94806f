import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import variata as va
from variata.cli.app import app
from variata.cli.steps import parse_step
from variata.formats import read_examples
from variata.transforms.registry import registry

EXAMPLES = Path(__file__).parents[2] / "examples"
PROGRAM = [sys.executable, "-m", "variata"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def variata(command, *more, status=0, **options):
    result = CliRunner().invoke(app, [*command.split(), *more], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def texts(path):
    return [row.text for row in read_examples(path)]


def test_the_main_job_equals_python():
    result = variata(
        "augment reviews.csv -o out.jsonl -t stop-sym -t keyboard-typo:rate=0.05,layout=de "
        "--copies 4 --seed 0"
    )
    steps = va.Compose([va.StopSym(), va.KeyboardTypo(rate=0.05, layout="de")])
    assert texts("out.jsonl") == va.augment(texts("reviews.csv"), steps, copies=4, seed=0)
    assert "300 rows to out.jsonl: 60 originals and 240 copies (seed 0)" in result.stderr
    assert "100.0% of the copies changed" in result.stderr


def test_a_saved_policy_repeats_the_run():
    variata("augment travel.conll -o a.conll -t replace-mentions --seed 1 --save-policy p.json")
    variata("augment travel.conll -o b.conll --policy p.json --seed 1")
    assert Path("a.conll").read_text() == Path("b.conll").read_text()
    assert not va.load("p.json").needs_fit
    rows = read_examples("a.conll")
    starts = [[tag for tag in row.tags if tag.startswith("B-")] for row in rows]
    assert starts[::2] == starts[1::2]
    assert [row.text for row in rows[::2]] != [row.text for row in rows[1::2]]


def test_protection_from_options_and_files():
    Path("keep.txt").write_text("ice cream\n")
    result = variata(
        "augment - -t double-chars:rate=1 --no-originals --protect refund --protect @keep.txt",
        *("--protect-regex", "sku-[a-z]+"),
        input="refund ice cream sku-abc aaa\n",
    )
    assert result.stdout == "refund ice cream sku-abc aaaa\n"


def test_row_options_and_split():
    Path("few.csv").write_text("".join(Path("reviews.csv").read_text().splitlines(True)[:10]))
    variata(
        "augment few.csv -o out.csv -t swap-chars --balance-to 20 --distinct --seed 0 "
        "--exclude reviews.csv --source-column source --copy-column copy"
    )
    assert Counter(row.label for row in read_examples("out.csv")) == {
        "positive": 20,
        "negative": 20,
    }
    assert len(set(texts("out.csv"))) == 40
    variata(
        "split out.csv --train t.jsonl --valid v.jsonl --group-column source --copy-column copy"
    )
    train, valid = (
        list(map(json.loads, Path(f"{n}.jsonl").read_text().splitlines())) for n in "tv"
    )
    assert [row["copy"] for row in valid] == ["0"]
    assert valid[0]["source"] not in {row["source"] for row in train}


def test_a_shortfall_is_reported_even_when_quiet():
    result = variata(
        "augment - -t swap-chars:rate=1 --copies 5 --distinct -q --seed 0", input="abc\n"
    )
    assert result.stderr.startswith("Shortfall: 3 copies")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("reviews.csv", "give a step"),
        ("reviews.csv -t stopsim", "did you mean 'stop-sym'?"),
        ("reviews.csv -t swap-chars:rat=1", "did you mean 'rate'?"),
        ("reviews.csv -t swap-chars:rate=much", "-t swap-chars: "),
        ("reviews.csv -t swap-chars:rate=7", "rate"),
        ("reviews.csv -t swap-chars:0.1", "key=value"),
        ("reviews.csv -t insert-words", "needs words="),
        ("reviews.csv -t swap-chars --text-column body", "reviews.csv: there is no column 'body'"),
        ("reviews.csv -t swap-chars --label-column kind", "there is no column 'kind'"),
        ("reviews.csv -t swap-chars --protect-regex (", "not a regular expression"),
        ("reviews.csv -t swap-chars --format xml", "there is no format 'xml'"),
        ("reviews.csv -t swap-chars --encoding klingon", "no encoding called"),
        ("reviews.csv -t swap-chars --output-format conll", "only rows of tokens"),
        ("reviews.csv -t replace-mentions", "reviews.csv"),
        ("reviews.csv --policy travel.conll", "travel.conll"),
        ("missing.csv -t swap-chars", "missing.csv: No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_keeps_earlier_output(folder, command, message):
    Path("out.csv").write_text("earlier")
    before = set(folder.iterdir())
    result = variata(f"augment {command} -o out.csv", status=1)
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert (Path("out.csv").read_text(), set(folder.iterdir())) == ("earlier", before)


@pytest.mark.parametrize(
    "options", ["-o ./reviews.csv", "-o link.csv", "-o a.csv --save-policy link.csv"]
)
def test_the_input_is_never_overwritten(options):
    os.link("reviews.csv", "link.csv")
    assert (
        "never overwritten"
        in variata(f"augment reviews.csv -t swap-chars {options}", status=1).stderr
    )
    assert Path("reviews.csv").read_bytes() == (EXAMPLES / "reviews.csv").read_bytes()


def test_step_values_may_hold_commas():
    assert parse_step("InsertWords:words=well,|so,rate=0.5") == va.InsertWords(
        ["well,", "so"], rate=0.5
    )


@given(st.lists(st.sampled_from([*":,=|- ", "rate", "p", "position", "1", "nan", "é"]), max_size=8))
def test_any_step_text_parses_or_is_refused(parts):
    try:
        step = parse_step("swap-chars:" + "".join(parts))
    except va.VariataError:
        return
    assert isinstance(step, va.SwapChars)


def test_preview_marks_the_edits_that_augment_makes():
    shown = variata("preview reviews.csv -t stop-sym --seed 0 -n 2").stdout.splitlines()
    variata("augment reviews.csv -t stop-sym --seed 0 -o out.csv")
    assert shown[0] == f"   1 {texts('reviews.csv')[0]}  (positive)"
    assert "{+" in shown[3]
    assert shown[3].replace("{+", "").replace("+}", "") == f"  -> {texts('out.csv')[3]}"


def test_preview_uses_colour_and_keeps_text_as_text():
    environment = {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": None}
    text = "[bold]x[/bold] \x1b]0;title\x07 aaa"
    shown = variata(
        "preview -t double-chars:rate=1 --protect bold --text", text, env=environment
    ).stdout
    assert "\x1b[1;32m" in shown
    assert "[bold]x[/bold] \\x1b]0;title\\x07" in shown
    assert "\x07" not in shown


def test_list_shows_every_step_and_one_steps_options():
    shown = variata("list").stdout
    bundled = [name for name, cls in registry().items() if cls.__module__.startswith("variata.")]
    assert all(f"{name}  " in shown for name in bundled)
    assert shown.count("\n -> ") == len(bundled)
    assert "layout" in variata("list keyboard-typo").stdout


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "variata", "augment", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "--text-column" in done.stdout
    assert not any(name in done.stderr for name in ("numpy", "numba", "chardet"))


def long_run(*options, **streams):
    command = ["augment", "reviews.csv", "-t", "swap-chars", "--copies", "100000"]
    return subprocess.Popen([*PROGRAM, *command, *options], stderr=subprocess.PIPE, **streams)


def test_a_closed_pipe_gets_one_line():
    with long_run(stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b"variata: the output pipe was closed before the end\n"
    assert process.returncode == 141


@pytest.mark.skipif(not hasattr(signal, "SIGXFSZ"), reason="needs a limit on file size")
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_failed_write_gets_one_line_and_no_file(folder, name):
    import resource

    pytest.importorskip("pyarrow")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 21, 1 << 21))

    before = set(folder.iterdir())
    with long_run("-o", name, preexec_fn=limit) as process:
        assert process.stderr.read() == b"variata: File too large\n"
    assert (process.returncode, set(folder.iterdir())) == (1, before)


def wait_for_output(process, folder):
    while process.poll() is None and not any(p.stat().st_size for p in folder.glob(".*.part")):
        time.sleep(0.01)


def test_a_kill_keeps_the_earlier_output(folder):
    (folder / "out.csv").write_text("earlier")
    with long_run("-o", "out.csv") as process:
        wait_for_output(process, folder)
        process.kill()
    assert process.returncode != 0
    assert (folder / "out.csv").read_text() == "earlier"


def test_an_interruption_leaves_no_file(folder):
    before = set(folder.iterdir())
    with long_run("-o", "out.csv") as process:
        wait_for_output(process, folder)
        process.terminate()
        assert process.stderr.read() == b"variata: interrupted; no unfinished file was kept\n"
    assert (process.returncode, set(folder.iterdir())) == (130, before)


def test_sst2_with_stop_sym(shared_data):
    source = shared_data / "classification/sst2/train.tsv"
    variata("augment -o out.jsonl -t stop-sym --copies 4 --seed 0", str(source))
    rows, originals = read_examples("out.jsonl"), read_examples(source)
    assert len(rows) == 34_600
    assert rows[::5] == originals
    for number, row in enumerate(rows):
        original, words = originals[number // 5], iter(row.text.split())
        assert row.label == original.label
        assert all(word in words for word in original.text.split())
        assert (row.text == original.text) == (number % 5 == 0)


def test_wnut_with_replace_mentions(shared_data):
    get_entities = pytest.importorskip("seqeval.metrics.sequence_labeling").get_entities
    source = shared_data / "tagging/wnut17/wnut17train.conll"
    variata("augment -o out.conll -t replace-mentions --seed 0", str(source))

    def mentions(block):
        tokens, tags = zip(*(line.split("\t") for line in block.split("\n")), strict=True)
        return [(kind, tokens[first : last + 1]) for kind, first, last in get_entities(list(tags))]

    rows = list(map(mentions, Path("out.conll").read_text().strip().split("\n\n")))
    known = {mention for row in rows[::2] for mention in row}
    assert len(rows) == 2 * 3394
    assert rows[::2] != rows[1::2]
    for original, new in zip(rows[::2], rows[1::2], strict=True):
        assert [kind for kind, _ in original] == [kind for kind, _ in new]
        assert known.issuperset(new)
