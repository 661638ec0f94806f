"""Contractions, homophones and TF-IDF replacement."""

import re

import pytest

import variata as va
from variata.lexicons.contractions import contractions, expansions
from variata.transforms.wording import Contractions, Homophones, ReplaceLowTfidf


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("I do not know.", "I don't know."),
        ("No, I DO NOT!", "No, I DON'T!"),
        ("We cannot and will not go", "We can't and won't go"),
        ("Well, I am late and it is cold", "Well, I'm late and it's cold"),
        ("It has been fun, I would like more", "It's been fun, I'd like more"),
    ],
)
def test_both_ways(full, short):
    assert Contractions(rate=1)([full, short]) == [short, full]
    assert Contractions(rate=1, direction="expand")([full, short]) == [full, full]
    assert Contractions(rate=1, direction="contract")([full, short]) == [short, short]


@pytest.mark.parametrize(
    "text",
    ["I know where it is.", "Don't you agree?", "You have to go", "Ana's dog", "He'd put it away"],
)
def test_forms_with_no_sure_twin_stay(text):
    assert Contractions(rate=1)(text) == text


def test_curly_and_tokenised_forms_expand():
    assert Contractions(rate=1)(["I don’t go", "i ca n't go"]) == ["I do not go", "i cannot go"]


def test_a_labelled_title_keeps_its_form():
    row = va.Example("I didn't see Don't Look Up", [(13, 26, "FILM")])
    assert Contractions(rate=1)(row) == va.Example(
        "I did not see Don't Look Up", [(14, 27, "FILM")]
    )


def test_every_entry_keeps_its_negation():
    for old, new in (contractions() | expansions()).items():
        assert len(re.findall(r"n't|not\b", old)) == len(re.findall(r"n't|not\b", new))


def test_homophones_keep_case_and_leave_names_and_numbers():
    assert (
        Homophones(rate=1)("Week two: meet Mr Wood, no wait") == "Weak two: meat Mr Wood, no weight"
    )


def test_only_unimportant_words_are_exchanged():
    things = ["soup", "film", "hotel", "song", "parcel", "train"]
    rows = [f"the {thing} of the day was long but not great" for thing in things]
    step = ReplaceLowTfidf(rate=1).fit(rows)
    for thing, source, result in zip(things, rows, step(rows, seed=0), strict=True):
        assert result != source
        assert result.split()[1] == thing
        assert result.endswith("but not great")
    named = va.Example("Bank of the West", [(0, 16, "ORG")])
    assert step(named) == named
    with pytest.raises(va.VariataError, match="ReplaceLowTfidf needs"):
        ReplaceLowTfidf().fit(["", "12"])
