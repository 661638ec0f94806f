from collections import Counter

import pytest

import variata as va
from variata.lexicons.stopwords import stopwords
from variata.testing import check_rows

WORDS = "big cars small films cheap phones quick trips funny stories".split()  # noqa: SIM905
LETTERS = [letter * 3 for letter in "bcdfghjklmnpqrstvwyz"]


def logs(step, row, tries=1000):
    return step.run([row] * tries, seed=0, log=True).log


def inserted(step, row="one more row"):
    return {change.new.strip() for log in logs(step, row, 5000) for change in log}


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("operation", ["replace", "insert"])
@pytest.mark.parametrize(("length", "edits"), [(4, 1), (19, 1), (20, 2), (30, 3)])
def test_eda_makes_alpha_n_edits(operation, length, edits, published):
    step = va.Eda(operations=[operation], published=published)
    assert {len(log) for log in logs(step, " ".join((WORDS * 3)[:length]), 50)} == {edits}


def test_eda_swaps_and_deletes():
    row = " ".join(LETTERS)
    assert {len(log) for log in logs(va.Eda(operations=["swap"]), row)} == {4}
    kept = sum(len(new.split()) for new in va.Eda(operations=["delete"])([row] * 1000, seed=0))
    assert kept == pytest.approx(18_000, rel=0.01)


def test_eda_gives_each_row_one_operation():
    steps = [{c.step for c in log} for log in logs(va.Eda(alpha=0.5), " ".join(WORDS * 2))]
    assert {len(names) for names in steps} == {1}
    assert [*Counter(map(min, steps)).values()] == pytest.approx([250] * 4, rel=0.2)
    assert va.Eda(alpha=0)([" ".join(WORDS)] * 50, seed=0) == [" ".join(WORDS)] * 50


def test_only_published_eda_cleans_and_drops_negations():
    row = "It's NOT a big film, 2 stars!"
    for new in va.Eda(alpha=0.4)([row] * 200, seed=0):
        assert all(part in new for part in ("NOT", "2", ",", "!"))
    assert va.Eda(alpha=0, published=True)([row, "42"], seed=0) == [
        "its not a big film stars",
        "42",
    ]
    assert any("not" not in new for new in va.Eda(published=True)([row] * 200, seed=0))
    shielded = va.Eda(alpha=0, published=True, protect=["2 stars"])
    assert shielded(row, seed=0) == "its not a big film 2 stars!"
    check_rows(va.Eda(published=True), [row, va.Example("To Oslo!", [va.Span(3, 7, "LOC")])] * 20)


def test_aeda():
    found = logs(va.Aeda(), " ".join(WORDS))
    assert Counter(map(len, found)) == pytest.approx(dict.fromkeys([1, 2, 3, 4], 250), rel=0.2)
    assert inserted(va.Aeda()) == set(".;?:!,")
    for new in va.Aeda()([" ".join(WORDS)] * 200, seed=0):
        shape = "".join("w" if token in WORDS else "," for token in new.split())
        assert ",," not in shape
        assert shape.endswith("w")


def test_insert_stopwords():
    assert inserted(va.InsertStopwords(pool="paper")) == set(stopwords())
    safe = inserted(va.InsertStopwords())
    assert {"the", "while"} < safe
    assert safe.isdisjoint({"no", "not", "nor", "don't", "don", "isn", "t", "ll"})
    german = inserted(va.InsertStopwords(lang="de"))
    assert "und" in german
    assert german.isdisjoint({"nicht", "kein", "gut", "schlecht"})
    with pytest.raises(va.VariataError, match="no stopwords"):
        va.InsertStopwords(lang="xx")


def test_low_tfidf_words_are_the_widespread_ones():
    rows = [f"The {word} is not great" for word in LETTERS[:3] * 2] + ["the end", "is"]
    assert va.InsertLowTfidf(size=2).fit(rows).candidates == ("the", "is")
    assert set(va.InsertLowTfidf(size=4, pool="paper").fit(rows).candidates) > {"not", "great"}
    step = va.InsertLowTfidf()
    assert inserted(step.fit(rows)) == {"the", "is", *LETTERS[:3]}
    assert step.with_counts(step.counts(rows[:3]) + step.counts(rows[3:])) == step.fit(rows)
    with pytest.raises(va.VariataError, match="no words"):
        step.fit(["42"])


def test_stopsym_ablations_split_the_pool():
    rows = ["Thither we go today"]
    absent, present, every = (
        set(va.StopSym(keep=keep).fit(rows).candidates) for keep in ("absent", "present", "all")
    )
    assert present == {"thither", "today"} == every - absent


def test_stopsym_samples_absent_words_from_a_list():
    step = va.StopSym(sample_from=[*LETTERS, "BBB", "never", "1984", ","], sample_size=5)
    sample = step.fit(["bbb CCC"]).candidates
    assert len(sample) == 5
    assert step.replace(sample_from=LETTERS[::-1]).fit(["bbb ccc"]).candidates == sample
    assert step.replace(sample_seed=1).fit(["bbb ccc"]).candidates != sample
    assert step.replace(sample_size=99).fit(["bbb CCC"]).candidates == tuple(LETTERS[2:])


def test_segments_are_shuffled_apart_and_tags_stay():
    tokens = ["Ana", "Lee", "Bo", "flew", "home", "to", "San", "Remo"]
    tags = ["B-PER", "I-PER", "B-PER", "O", "O", "O", "B-LOC", "I-LOC"]
    row = va.Example(tokens=tokens, tags=tags, columns={"upper": [t.upper() for t in tokens]})
    shuffled = va.ShuffleSegments(rate=1)([row] * 400, seed=0)
    assert len({tuple(new.tokens) for new in shuffled}) == 2 * 6 * 2
    for new in shuffled:
        assert new.tags == tags
        assert new.columns["upper"] == [token.upper() for token in new.tokens]
        for part in (slice(0, 2), slice(2, 3), slice(3, 6), slice(6, 8)):
            assert sorted(new.tokens[part]) == sorted(tokens[part])
    between = va.ShuffleSegments(rate=1, mentions=False)([row] * 100, seed=0)
    assert len({tuple(new.tokens) for new in between}) == 6


def test_no_word_is_shuffled_past_a_negation():
    found = Counter(va.ShuffleSegments(rate=0.4)(["good food not bad"] * 2000, seed=0))
    assert found == pytest.approx({"good food not bad": 1600, "food good not bad": 400}, rel=0.15)
