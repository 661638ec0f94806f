import gzip
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest

from variata import VariataError
from variata.lexicons import neighbor_cache, vectors
from variata.lexicons.antonyms import are_opposed
from variata.lexicons.neighbors import pseudo_synonyms
from variata.lexicons.shingles import shingle_score

NEAR = [
    "gut",
    "prima",
    "schlecht",
    "gute",
    "Gut",
    "#toll",
    "!",
    "nicht",
    "isn't",
    "42",
    "scheiße",
    "fein",
]
TOY = {word: [1, place / 100] for place, word in enumerate(NEAR)} | {
    "Haus": [-1, 0],
    "Bau": [-1, 0.1],
}


@pytest.fixture
def gensim():
    return pytest.importorskip("gensim")


@pytest.fixture
def toy_file(tmp_path, gensim):
    lines = [f"{len(TOY)} 2", *(f"{word} {x} {y}" for word, (x, y) in TOY.items())]
    (tmp_path / "toy.vec").write_text("\n".join(lines) + "\n", "utf-8")
    return tmp_path / "toy.vec"


@pytest.mark.parametrize(
    ("one", "other", "plain", "masked"),
    [("satz", "sätze", 0.2, 0.2037), ("satz", "satzes", 0.5882, 0.5098), ("ab", "ba", 0.5, 0.25),
     ("satz", "einleitungssatz", 0.2083, 0.1699), ("dies", "dass", 0.1176, 0.087), ("", "a", 0, 0)],
)  # fmt: skip
def test_shingle_scores_are_those_of_kshingle(one, other, plain, masked):
    scores = [shingle_score(one, other, 8, wildcards) for wildcards in (0, 1)]
    assert scores == pytest.approx([plain, masked], abs=1e-4)


@pytest.mark.parametrize(
    "pair",
    ["gut schlecht", "bessere schlechten", "Import Export", "günstiger teurer",
     "akzeptiert abgelehnt", "verboten zugelassen", "erhöht geringer",
     "möglich unmögliche", "aufbauen abbauen",
     "sinnvoll sinnlos", "Nordseite Südseite", "gekauft verkauft", "zwei drei", "toll unschön",
     "good bad", "great terrible", "larger smaller", "wins loses", "Monday Friday", "he she"],
)  # fmt: skip
def test_opposites(pair):
    one, other = pair.split()
    assert are_opposed(one, other)
    assert are_opposed(other, one)


@pytest.mark.parametrize(
    "pair", ["gut prima", "Haus Gebäude", "big huge", "film movie", "awful terrible"]
)
def test_synonyms_are_no_opposites(pair):
    assert not are_opposed(*pair.split())


def test_misleading_neighbours_are_left_out():
    found = pseudo_synonyms(["gut", "HAUS", "nicht", "42", "!", "", "unbekannt"], TOY)
    assert found == {"gut": ["prima", "fein"], "HAUS": ["Bau"]}
    found = pseudo_synonyms(["gut"], TOY, keep_antonyms=True, max_shingle_score=1, max_neighbors=4)
    assert found == {"gut": ["prima", "schlecht", "gute"]}


def test_blocked_search_agrees_with_gensim(gensim, monkeypatch):
    monkeypatch.setattr(vectors, "_BLOCK", 64)
    keyed = gensim.models.KeyedVectors(8)
    keyed.add_vectors([f"w{n}" for n in range(300)], np.random.default_rng(0).normal(size=(300, 8)))
    words = keyed.index_to_key[:150]
    for least in -1, 0.7:
        expected = {
            word: [other for other, score in keyed.most_similar(word, topn=7) if score >= least]
            for word in words
        }
        assert vectors.nearest(vectors.load_vectors(keyed), words, 7, least) == expected


def test_a_zero_vector_is_near_nothing():
    assert pseudo_synonyms(["a", "b"], {"a": [0, 0], "b": [1, 0]}, min_vector_score=-1) == {}


@pytest.mark.parametrize(
    "name",
    [
        "lee_fasttext.bin",
        "lee_fasttext_new.bin",
        "lee_fasttext.vec",
        "euclidean_vectors.bin",
        "test_glove.txt",
    ],
)
def test_real_formats(name):
    path = pytest.importorskip("gensim.test.utils").datapath(name)
    found = pseudo_synonyms(["the", "governmentish"], path, min_vector_score=0, cache=False)
    assert found["the"]
    assert ("governmentish" in found) == (name.startswith("lee") and name.endswith(".bin"))


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.vec.gz", gzip.compress),
        ("windows.vec", lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")),
        ("glove.txt", lambda data: data.partition(b"\n")[2]),
        ("twice.txt", lambda data: data.partition(b"\n")[2] + b"gut 0 1\n"),
        ("blank-end.vec", lambda data: data + b"\n"),
    ],
)
def test_files_as_people_save_them(toy_file, name, saved):
    toy_file.with_name(name).write_bytes(saved(toy_file.read_bytes()))
    assert pseudo_synonyms(NEAR, toy_file.with_name(name), cache=False) == pseudo_synonyms(
        NEAR, TOY
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.vec", b""), ("a.vec", b"3 2\na 1 2\n"), ("a.vec", b"1 2\na 1 nan\n"), ("a.txt", b"a\nb\n"),
     ("a.vec", b"99999999999 300\n"), ("a.bin", b"<html>"),
     ("a.bin", b"2 2\na 1"), ("a.vec.gz", b"x")],
)  # fmt: skip
def test_damaged_vectors_are_named_and_left(tmp_path, gensim, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(VariataError, match=name):
        pseudo_synonyms(["a"], tmp_path / name, cache=tmp_path / "cache")
    assert (tmp_path / name).read_bytes() == content


def test_the_cache_needs_neither_vectors_nor_gensim(toy_file, tmp_path, monkeypatch):
    monkeypatch.setenv("VARIATA_HOME", str(tmp_path))
    found = pseudo_synonyms(["gut"], toy_file) | pseudo_synonyms(["Haus", "xyz"], toy_file)
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(ImportError, match=r"pip install.*vectors"):
        pseudo_synonyms(["fein"], toy_file)
    toy_file.unlink()
    assert pseudo_synonyms(["gut", "Haus", "xyz"], toy_file) == found
    with pytest.raises(VariataError, match="cache lacks 1 of the words, such as 'fein'"):
        pseudo_synonyms(["gut", "fein"], toy_file)
    with pytest.raises(VariataError, match="there is no file"):
        pseudo_synonyms(["gut"], tmp_path / "other" / toy_file.name)


def test_the_cache_follows_settings_and_vectors(toy_file, tmp_path):
    assert pseudo_synonyms(["gut"], toy_file, cache=tmp_path) == {"gut": ["prima", "fein"]}
    assert pseudo_synonyms(["gut"], toy_file, cache=tmp_path, max_neighbors=1) == {"gut": ["prima"]}
    toy_file.write_bytes(toy_file.read_bytes().replace(b"prima", b"famos!"))
    assert pseudo_synonyms(["gut"], toy_file, cache=tmp_path) == {"gut": ["fein"]}
    toy_file.unlink()
    with pytest.raises(VariataError, match="2 versions"):
        pseudo_synonyms(["gut"], toy_file, cache=tmp_path)


def test_runs_at_once_on_one_cache_lose_no_entry(tmp_path):
    path, words = tmp_path / "cache.json", [f"word{number}" for number in range(40)]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(partial(neighbor_cache.extend, path, {}), [{word: []} for word in words]))
    assert set(neighbor_cache.read(path)) == set(words)


def test_a_damaged_cache_is_named_and_left(toy_file, tmp_path):
    pseudo_synonyms(["gut"], toy_file, cache=tmp_path)
    (file,) = tmp_path.glob("*.json")
    file.write_text("{")
    with pytest.raises(VariataError, match=f"{file.name} is damaged"):
        pseudo_synonyms(["Haus"], toy_file, cache=tmp_path)
    assert file.read_text() == "{"


def test_a_cache_that_cannot_be_written_loses_no_result(toy_file):
    with pytest.warns(UserWarning, match="not cached"):
        assert pseudo_synonyms(["Haus"], toy_file, cache=toy_file) == {"Haus": ["Bau"]}


@pytest.mark.parametrize(
    "wrong",
    [{"words": "gut"}, {"words": [None]}, {"kmax": 0}, {"max_neighbors": 1.5}, {"vectors": 3},
     {"min_vector_score": float("nan")}, {"vectors": {"a": [1], "b": [1, 2]}}],
)  # fmt: skip
def test_bad_arguments(wrong):
    with pytest.raises(VariataError, match=f"{next(iter(wrong))} must be"):
        pseudo_synonyms(**{"words": ["gut"], "vectors": TOY} | wrong)


@pytest.mark.parametrize(
    ("name", "word", "opposite"),
    [("de_fasttext_6k", "gut", "schlecht"), ("en_word2vec_4k", "good", "bad")],
)
def test_real_antonyms_are_left_out(shared_data, gensim, name, word, opposite):
    keyed = gensim.models.KeyedVectors.load_word2vec_format(
        shared_data / "vectors" / f"{name}.vec", limit=None
    )
    everything = pseudo_synonyms([word], keyed, keep_antonyms=True)[word]
    assert opposite in everything
    assert set() < set(pseudo_synonyms([word], keyed)[word]) <= set(everything) - {opposite}
