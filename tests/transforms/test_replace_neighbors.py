import pytest

import variata as va
from variata.transforms.neighbors import ReplaceNeighbors

GROUPS = [
    "good excellent bad",
    "car Ford automobile",
    "Peter Tom",
    "bill invoice",
    "Haus Gebäude",
    "is was",
]
VECTORS = {
    word: [float(place == number) for place in range(len(GROUPS))]
    for number, group in enumerate(GROUPS)
    for word in group.split()
}


def outputs(rows, **options):
    transform = ReplaceNeighbors(VECTORS, rate=1, **options).fit(rows)
    return set(transform(rows[:1] * 50, seed=0))


def test_case_and_articles_follow_and_antonyms_stay_out():
    assert outputs(["Good: it is a good CAR"]) == {"Excellent: it is an excellent AUTOMOBILE"}


def test_antonyms_can_be_allowed_on_the_step_or_its_pipeline():
    assert outputs(["good"], allow="antonyms") == {"excellent", "bad"}
    pipeline = va.Compose([ReplaceNeighbors(VECTORS, rate=1)], allow="antonyms").fit(["good"])
    assert "bad" in pipeline(["good"] * 50, seed=0)


def test_names_stay_and_german_nouns_change():
    assert outputs(["Peter gave Bill a bill"]) == {"Peter gave Bill an invoice"}
    assert outputs(["Das alte Haus von Peter"]) == {"Das alte Gebäude von Peter"}
    assert outputs(["Peter met Peter"], names=True) == {"Tom met Tom"}


def test_function_words_and_numbers_stay():
    near = {word: [1, 0] for word in ("und", "zwei", "Haus", "plus", "mais", "Gebäude")}
    assert set(ReplaceNeighbors(near).fit(["plus und zwei"]).neighbors["plus"]) == {"mais"}
    with pytest.raises(va.VariataError, match="no neighbour"):
        ReplaceNeighbors(near, lang="fr").fit(["mais"])


def test_labelled_spans_stay():
    row = va.Example("car good car", [(0, 3, "BRAND")])
    result = ReplaceNeighbors(VECTORS, rate=1).fit([row])(row)
    assert (result.text, result.spans) == ("car excellent automobile", row.spans)


def test_a_saved_policy_needs_no_vectors(tmp_path):
    pytest.importorskip("gensim")
    (file := tmp_path / "glove.txt").write_text("car 1 0\nvehicle 1 0.1\n")
    ReplaceNeighbors(file, rate=1, cache=False).fit(["my car"]).save(tmp_path / "policy.json")
    file.unlink()
    assert va.load(tmp_path / "policy.json")("my car") == "my vehicle"


def test_errors():
    with pytest.raises(va.VariataError, match="must be fitted"):
        ReplaceNeighbors(VECTORS)("good")
    with pytest.raises(va.VariataError, match="no neighbour for any word"):
        ReplaceNeighbors(VECTORS).fit(["bonjour"])
    with pytest.raises(va.VariataError, match="min_vector_score must be"):
        ReplaceNeighbors(VECTORS, min_vector_score=65)
