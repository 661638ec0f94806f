"""Character noise, case, accents and numbers."""

import re
import unicodedata

import pytest

import variata as va
from variata.transforms.noise import (
    Homoglyphs,
    InsertChars,
    InvisibleChars,
    Leetspeak,
    OcrErrors,
    ReplaceChars,
)
from variata.transforms.respelling import ChangeCase, ChangeNumbers, StripAccents


def made(step, text, count=300):
    return set(step.replace(rate=1)([text] * count, seed=0))


def scripts(text):
    return {unicodedata.name(char).split()[0] for char in text if char.isalpha()}


def test_a_scanner_joins_and_splits_shapes():
    assert made(OcrErrors(), "rn") >= {"m"}
    assert made(OcrErrors(), "m") == {"rn", "nn"}
    assert made(OcrErrors(), "ra") == {"ro", "re"}
    assert "e" in made(OcrErrors(), "é")
    assert "é" not in made(OcrErrors(), "e")


def test_look_alikes():
    assert made(Homoglyphs(), "of") == {"\u043ef", "\u03bff"}
    assert made(Leetspeak(), "Seq") == {"5eq", "$eq", "S3q"}


@pytest.mark.parametrize("word", ["parcel", "ありがとう", "किताब"])
def test_invisible_characters_leave_the_letters(word):
    results = made(InvisibleChars(), word)
    assert word not in results
    assert {re.sub("[\u200b\u2060\xad]", "", result) for result in results} == {word}


@pytest.mark.parametrize("kind", [InsertChars, ReplaceChars])
@pytest.mark.parametrize(
    "word",
    ["καλημέρα", "яблуко", "Straße", "שלום", "مرحبا", "कमल", "北京", "한국", "さくら", "คนงาน"],
)
def test_random_letters_are_of_the_words_script(kind, word):
    results = made(kind(), word)
    assert word not in results
    assert len(results) > 20
    assert scripts("".join(results)) == scripts(word)
    assert {len(result) for result in results} == {len(word) + (kind is InsertChars)}


def test_random_letters_follow_the_case_or_the_given_alphabet():
    assert all(result.isupper() for result in made(ReplaceChars(), "ΚΟΣΜΕ"))
    assert made(ReplaceChars(alphabet="xy"), "ax") == {"xx", "yx", "ay"}
    assert made(InsertChars(alphabet=".", position=0), "ሰላም") == {"ሰ.ላም"}
    assert made(InsertChars(), "ሰላም") == {"ሰላም"}


@pytest.mark.parametrize("alphabet", ["", "a b", "e\u0301"])
def test_an_alphabet_that_would_break_words_is_refused(alphabet):
    with pytest.raises(va.VariataError, match="alphabet"):
        InsertChars(alphabet=alphabet)


def test_noise_mixes_with_typos():
    mixed = va.MixedTypos([OcrErrors(), InsertChars(alphabet="x")])
    assert made(mixed, "m") == {"rn", "nn", "mx"}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("lower", "ebay nasa it's οδος [MASK]"),
        ("upper", "EBAY NASA IT'S ΟΔΟΣ [MASK]"),
        ("title", "Ebay Nasa It's Οδος [MASK]"),
        ("swap", "EbAY nasa IT'S οδος [MASK]"),
    ],
)
def test_cases(case, expected):
    assert made(ChangeCase(case=case), "eBay NASA it's ΟΔΟΣ [MASK]") == {expected}


def test_a_drawn_case_always_changes_the_word():
    assert made(ChangeCase(), "big") == {"BIG", "Big"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Très e\u0301te\u0301 Łódź Việt", "Tres ete Lodz Viet"),
        ("καλημέρα ёлка שָׁלוֹם", "καλημερα елка שלום"),
        ("мой мои\u0306 が किताब Straße", "мой мои\u0306 が किताब Straße"),
        ("nó", "nó"),  # It would spell a negation.
    ],
)
def test_accents(text, expected):
    assert made(StripAccents(), text) == {expected}


def test_quantities_move_within_the_spread():
    assert made(ChangeNumbers(spread=0.1), "(20)") == {"(18)", "(19)", "(21)", "(22)"}
    assert made(ChangeNumbers(), "$2.50") == {"$3.50"}
    assert made(ChangeNumbers(), "2,000 km") == {"3,000 km"}


def test_what_is_no_quantity_stays():
    text = "1 box 0 007 10:30 2024-05-17 5/12 4.12.7 A380 SKU-42 3rd .25 {id 12} a.org/55 ७७"
    assert made(ChangeNumbers(), text) == {text}
