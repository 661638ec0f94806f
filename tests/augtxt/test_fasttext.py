"""The fastText functions, on a real model that gensim ships."""

import json
import shutil

import numpy as np
import pytest

from variata import VariataError
from variata.augtxt import wordsubs
from variata.lexicons.shingles import shingle_score

utils = pytest.importorskip("gensim.test.utils")

SEQS = [["Das", "ist", "ein", "Satz", "."], ["Dies", "ist", "ein", "anderer", "Satz", "."]]
VOCAB = {token for tokens in SEQS for token in tokens}


@pytest.fixture
def search(tmp_path):
    shutil.copy(utils.datapath("lee_fasttext_new.bin"), tmp_path / "wiki.de.bin")
    return lambda words=VOCAB, **options: wordsubs.pseudo_synonyms_fasttext(
        words, lang="de", path_buffer=tmp_path, path_fasttext=tmp_path, **options
    )


def test_the_readme_from_search_to_replacement(search, tmp_path):
    synonyms = search(
        max_neighbors=25, min_vector_score=0.65, max_shingle_score=0.35, kmax=8, n_max_wildcards=1
    )
    assert {"das", "ist", "ein", "satz"} <= set(synonyms)
    assert all(0 < len(found) <= 25 for found in synonyms.values())
    assert all(shingle_score(w, n, 8, 1) <= 0.35 for w, found in synonyms.items() for n in found)
    assert wordsubs.lookup_buffer_fasttext(VOCAB, "de", tmp_path) == synonyms

    synonyms = wordsubs.lookup_buffer_fasttext(["Das", "ein", "Satz", "neu"], "de", tmp_path)
    np.random.seed(42)
    variants = wordsubs.synonym_replacement(SEQS, synonyms, num_augm=10, keep_case=True)[0]
    changed = [[at for at, token in enumerate(v) if token != SEQS[0][at]] for v in variants]
    assert changed == [[0], [2], [3], [0, 2], [0, 3], [2, 3], [0, 2, 3], [0], [2], [3]]


def test_thresholds_and_wildcards_take_effect(search, tmp_path):
    plain = search(["the"], max_shingle_score=0.3)
    assert search(["the"], max_shingle_score=0.3, n_max_wildcards=1) != plain
    assert len(search(["the"], max_neighbors=3, max_shingle_score=1)["the"]) == 3
    assert search(["the"], min_vector_score=1) == {}
    assert wordsubs.lookup_buffer_fasttext(["the"], "de", tmp_path) == {}
    (tmp_path / "wiki.de.bin").unlink()
    assert search(["The"], max_shingle_score=0.3) == plain
    with pytest.raises(VariataError, match="variata download fasttext"):
        search(["the"], kmax=2)


def test_a_buffer_from_augtxt_is_read_and_kept(search, tmp_path):
    old = json.dumps({"satz": ["sätze"], "dies": ["was"]})
    (tmp_path / "de.json").write_text(old)
    assert wordsubs.pseudo_synonyms_fasttext(
        ["Satz"], "de", path_buffer=tmp_path, path_fasttext=tmp_path / "none"
    ) == {"satz": ["sätze"]}
    search(["satz"])
    assert wordsubs.lookup_buffer_fasttext(["Dies"], "de", tmp_path) == {"dies": ["was"]}
    assert (tmp_path / "de.json.bak").read_text() == old


@pytest.mark.parametrize("content", ['{"satz": ["sä', '["satz"]', '{"satz": "sätze"}'])
def test_a_damaged_buffer_is_named_and_left(search, tmp_path, content):
    (tmp_path / "de.json").write_text(content, "utf-8")
    with pytest.raises(VariataError, match=r"de\.json is damaged"):
        search()
    assert (tmp_path / "de.json").read_text("utf-8") == content


def test_a_language_is_no_path(tmp_path):
    with pytest.raises(VariataError, match="no language code"):
        wordsubs.lookup_buffer_fasttext(["a"], "../de", tmp_path)
