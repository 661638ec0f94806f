"""Typos drawn from the statistics of real ones."""

import unicodedata
from collections import Counter

import pytest

import variata as va
from variata.lexicons.misspellings import learn
from variata.transforms.human import HumanTypos


def draws(step, word, count=400):
    return Counter(step.replace(rate=1)([word] * count, seed=0))


def test_english_works_unfitted_and_makes_familiar_errors():
    assert {"recieve", "receve"} <= set(draws(HumanTypos(), "receive"))
    assert "ocurred" in draws(HumanTypos(), "occurred")
    assert "receive" not in draws(HumanTypos(), "receive")


@pytest.mark.parametrize(
    ("typo", "word", "edits"),
    [
        ("ct", "cat", {"-"}), ("act", "cat", {"~"}), ("caat", "cat", {"*"}), ("cut", "cat", {"=u"}),
        ("cats", "cat", {"+s"}), ("scat", "cat", {"^s"}), ("fone", "phone", {"-", "=f"}),
    ],
)  # fmt: skip
def test_a_pair_is_explained_by_its_fewest_edits(typo, word, edits):
    assert {edit for _, seen in learn({(typo, word): 1}).values() for edit in seen} == edits


def test_edits_depend_on_their_neighbours():
    step = HumanTypos().fit([("xbz", "xaz"), ("ycw", "yaw")] * 500)
    assert draws(step, "xaz")["xbz"] > 3 * draws(step, "xaz")["xcz"]
    assert draws(step, "yaw")["ycw"] > 3 * draws(step, "yaw")["ybw"]


def test_capitals_are_followed():
    assert all(typo.isupper() for typo in draws(HumanTypos(), "DELIVERY"))
    assert all(typo[1:].islower() or "Del" in typo for typo in draws(HumanTypos(), "Delivery"))


def test_other_scripts_get_no_english_letters():
    made = draws(HumanTypos(), "καλημέρα")
    assert len(made) > 10
    assert all(unicodedata.name(letter).startswith("GREEK") for letter in "".join(made))


def test_fitting_takes_sentences_and_whole_syllables():
    step = HumanTypos().fit(iter([("यह कीताब है", "यह किताब है")]))
    assert set(draws(step, "किसान")) == {"कीसान"}


def test_a_policy_holds_counts_and_no_pair(tmp_path):
    step = HumanTypos(pairs={"Warheit": "Wahrheit", "warscheinlich": ["wahrscheinlich"]}, rate=1)
    step.save(tmp_path / "policy.json")
    assert "heit" not in (tmp_path / "policy.json").read_text()
    assert "Farrad" in draws(va.load(tmp_path / "policy.json"), "Fahrrad")


def test_fitting_on_text_changes_nothing():
    step = HumanTypos().fit([("teh", "the")])
    assert step.fit(["plain text", va.Example("more")]) == step
    assert va.Compose([step]).fit(["plain text"]).steps == (step,)


@pytest.mark.parametrize("pairs", [[("same", "same")], [("cat", "elephant")], [("a", None)], {}])
def test_useless_pairs_are_refused(pairs):
    with pytest.raises(va.VariataError, match="HumanTypos"):
        HumanTypos().fit(pairs)


def test_no_typo_spells_a_negation():
    pairs = [("not", "note")] * 9 + [("ntoe", "note")]
    assert "not" not in draws(HumanTypos(pairs=pairs), "note")
    assert "not" in draws(HumanTypos(pairs=pairs, allow="negations"), "note")
