"""Where augtxt had a defect, and what it did with unusual arguments."""

import numpy as np
import pytest

from variata import VariataError
from variata.augtxt import augmenters, order, punct, typo, wordsubs
from variata.augtxt import keyboard_layouts as kbl

DROP_FIRST = [{"weight": 1, "fn": "typo.drop_char", "args": {"loc": 0}}]


@pytest.fixture(autouse=True)
def _seeded():
    np.random.seed(0)


def outputs(function, *arguments, **options):
    return {function(*arguments, **options) for _ in range(200)}


def test_positions():
    assert [typo.draw_index(9, "u") for _ in range(8)] == [5, 0, 3, 3, 7, 9, 3, 5]
    given = -1, 99, True, 1.0, np.int64(2), np.float32(1), [3]
    assert [typo.draw_index(4, loc) for loc in given] == [0, 4, 1, 4, 2, 4, 3]


def test_kept_case_and_short_words():
    assert typo.pressed_twice("McD", 1, True) == "McCD"
    assert typo.swap_consecutive("Aße", 0, True) == "SSae"
    assert typo.pressed_twice("ßA", 0, True) == "ßSSA"
    assert [f("") + f("a") for f in augmenters.fn_dict.values()] == ["a", "a", "aa", "a", "a"]


def test_the_first_key_is_on_the_keyboard():
    assert kbl.find_index("h", kbl.macbook_us) == (31, "keys")
    assert "~a" in outputs(typo.pressed_shiftalt, "`a", 0)


@pytest.mark.parametrize(
    ("text", "exclude", "expected"),
    [
        ("This is", ["This"], {"This s"}),
        ("This is", ["is"], {"his is"}),
        ("[MASK] AS", ["[MASK]"], {"[MASK] S"}),
        ("([MASK])", ["[MASK]"], set()),
        ("[MASK]-Wort ab-[MASK] cd", ["[MASK]"],
         {"[MASK]-ort ab-[MASK] cd", "[MASK]-Wort b-[MASK] cd", "[MASK]-Wort ab-[MASK] d"}),
        ("[MASK]\nWort", "[MASK]", {"[MASK]\nort"}),
        ("z.B. in New York", ("z.B.", "New York"), {"z.B. n New York"}),
        ("cat dog cat", None, {"at dog cat", "cat og cat", "cat dog at"}),
    ],
)  # fmt: skip
def test_exclusion_holds_and_tokens_are_edited_in_place(text, exclude, expected):
    assert set(augmenters.sentaug(text, DROP_FIRST, exclude, 100)) == expected


@pytest.mark.parametrize(
    "text", ["I am a good fellow", "Hallo Anna, alles klar?", "a " * 500 + "ab"]
)
def test_a_sentence_always_changes(text, sentence_settings):
    for settings in sentence_settings, DROP_FIRST:
        assert text not in augmenters.sentaug(text, settings, num_augmentations=50, pmax=0)


def test_a_sentence_that_cannot_change_comes_back():
    assert augmenters.sentaug("a b", DROP_FIRST, num_augmentations=2) == ["a b", "a b"]


def test_own_functions_are_looked_up(monkeypatch):
    monkeypatch.setitem(augmenters.fn_dict, "shout", lambda word, mark: word + mark)
    monkeypatch.setitem(augmenters.fn_dict2, "flip", lambda text, exclude, num_aug: text[::-1])
    settings = [{"p": 1, "fn": "shout", "args": {"mark": ("!", "?")}}]
    assert outputs(augmenters.wordaug, "Hi", settings) == {"Hi!", "Hi?"}
    section = {"num_augmentations": 1, "settings": [{"weight": 1, "fn": "flip"}]}
    assert augmenters.sentaugm("ab c", {"order": section}) == ["c ba"]


def test_sentaugm_keeps_its_order_and_passes_exclude_on():
    settings = {
        "punct": {"num_augmentations": 2},
        "typo": {"num_augmentations": 1, "settings": DROP_FIRST},
    }
    results = augmenters.sentaugm("z.B. a Hund!", settings, exclude=["z.B."])
    assert results == ["z.B. a und!", "z.B. a Hund", "z.B. ahund!"]


def test_merge_eats_no_letter_and_takes_both_signatures():
    assert outputs(punct.merge_words, "ab Cd Ef", [" "], 2) == {"abcd Ef", "ab Cdef", "abcdef"}
    assert outputs(punct.merge_words, "a [MASK] b C") == {"a [MASK] bc"}
    assert punct.merge_words("a [MASK]", exclude=None) == "a[MASK]"
    assert punct.merge_words("in New York", exclude=["New York"]) == "in New York"


@pytest.mark.parametrize(
    ("function", "text", "expected"),
    [
        (
            order.swap_consecutive,
            "the cat the dog",
            {"cat the the dog", "the the cat dog", "the cat dog the"},
        ),
        (order.swap_consecutive, "the [MASK] the dog", {"the [MASK] dog the"}),
        (order.swap_consecutive, "Hello, world", {"world, Hello"}),
        (order.drop_word, "a cat, a dog", {"cat, a dog", "a, a dog", "a cat, dog", "a cat, a"}),
        (order.write_twice, "([MASK]) A", {"([MASK]) A A"}),
        (order.drop_n_next_twice, "This is it", {"is is it", "This it it"}),
        (order.drop_word, "", {""}),
    ],
)
def test_order_mangles_nothing(function, text, expected):
    assert outputs(function, text) == expected


def test_any_string_is_a_punctuation_set():
    assert order.swap_consecutive("a-b", punct="?-.") == "b-a"
    assert order.swap_consecutive("a, b", punct="") == "b a,"


def test_subsets_are_not_built_in_advance():
    variants = wordsubs.synonym_replacement([("a",) * 200], {"a": ["b"]}, 2, np.int64(1))
    assert [variant.index("b") for variant in variants[0]] == [0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: typo.drop_char("abc", "U"), "loc must be"),
        (lambda: typo.drop_char("abc", None), "loc must be"),
        (lambda: typo.drop_char(["a", "b"]), "one string"),
        (lambda: typo.drop_char(None), "one string"),
        (lambda: typo.pressed_shiftalt("abc", trans={"keys": [1, 1, 0, 0]}), "sum to 1"),
        (lambda: augmenters.sentaug(["a", "b"], DROP_FIRST), "one string"),
        (lambda: augmenters.sentaug("ab", [{"p": 1}]), "needs the key 'weight'"),
        (lambda: augmenters.sentaug("ab", [{"weight": 0}]), "not all 0"),
        (lambda: augmenters.wordaug("ab", [{"p": 1, "fn": "typo.drop"}]), "did you mean"),
        (lambda: wordsubs.synonym_replacement(["a b"], {}, 1), "list of tokens"),
    ],
)
def test_errors_name_their_cause(call, message):
    with pytest.raises(VariataError, match=message):
        call()
