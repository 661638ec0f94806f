import re

import pytest

from variata.lexicons.bundled import read_lines
from variata.lexicons.stopsym import eda_clean, paper_pairs, paper_pool, safe_pool


def table(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def test_the_published_sizes():
    assert len(paper_pairs()) == 813
    assert len(paper_pool()) == 518


def test_321_entries_are_absent_from_sst2(shared_data):
    rows = table(shared_data / "classification/sst2/train.tsv")
    vocabulary = {word for text, _ in rows for word in eda_clean(text).split()}
    assert len([entry for entry in paper_pool() if entry and entry not in vocabulary]) == 321


def test_the_pool_equals_the_reference(shared_data):
    folder = shared_data / "lexical/stopsym"
    assert set(paper_pairs()) == set(map(tuple, table(folder / "paper_813_pairs.tsv")))
    assert set(paper_pool()) == {row[0] for row in table(folder / "candidates_518.tsv")}


def test_the_safe_pool_holds_nothing_that_the_reference_flags(shared_data):
    harmless = {"", "chemistry", "is_stopword"}
    rows = table(shared_data / "lexical/stopsym/candidates_518.tsv")
    flags = {row[0]: set(row[5].split(",")) - harmless for row in rows}
    assert [entry for entry in safe_pool(False) if flags[entry]] == []
    assert [entry for entry in safe_pool(True) if flags[entry] - {"name_or_acronym"}] == []


@pytest.mark.parametrize(
    "entry",
    [
        "",
        "atomic number ",
        "arse",
        "throne",
        "rear end",
        "john",
        "lapp",
        "slay",
        "no more",
        "hardly",
        "downhearted",
        "good",
        "totally",
        "five hundred",
    ],
)
def test_unsafe_entries_are_only_in_the_paper_pool(entry):
    assert entry in paper_pool()
    assert entry not in safe_pool(True)


def test_names_are_kept_on_request():
    assert {"oregon", "world health organization"} <= set(safe_pool(True)) - set(safe_pool(False))
    assert {"betwixt", "at that place"} <= set(safe_pool(False)) <= set(safe_pool(True))
    assert all(re.fullmatch("[a-z]+( [a-z]+)*", entry) for entry in safe_pool(True))


def test_every_exclusion_is_an_entry():
    listed = {e for line in read_lines("stopsym-unsafe.txt") for e in re.split("[:,] ", line)[1:]}
    assert listed - set(paper_pool()) == set()


def test_eda_clean():
    assert eda_clean(" It's a re-run\tof 1930s, isn’t it?") == "its a re run of s isnt it"
