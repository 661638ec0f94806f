from collections import Counter

import pytest

import variata as va


def counts(transform, word, count=4000):
    return Counter(transform([word] * count, seed=0))


@pytest.mark.parametrize(
    ("cls", "word", "position", "plain", "cased"),
    [
        (va.SwapChars, "Kinder", 0, "iKnder", "Iknder"),
        (va.SwapChars, "Aße", 0, "ßAe", "SSae"),
        (va.SwapChars, "Hallo", 2, "Hallo", "Hallo"),
        (va.DoubleChars, "Eltern", 4, "Elterrn", "Elterrn"),
        (va.DoubleChars, "Test", 0, "TTest", "Ttest"),
        (va.DoubleChars, "McD", 1, "MccD", "McCD"),
        (va.DoubleChars, "McD", 99, "McDD", "McDD"),
        (va.DeleteChars, "Straße", 2, "Staße", "Staße"),
        (va.DeleteChars, "Test", 0, "est", "Est"),
        (va.DeleteChars, "a", 0, "a", "a"),
        (va.DropAndDouble, "Tante", 2, "Tatte", "Tatte"),
        (va.DropAndDouble, "Test", 0, "eest", "Eest"),
        (va.SwapChars, "e\u0301ta", 0, "te\u0301a", "te\u0301a"),
        (va.DeleteChars, "क्षिति", 0, "ति", "ति"),
    ],
)
def test_edits_at_an_index(cls, word, position, plain, cased):
    assert cls(rate=1, position=position)(word) == plain
    assert cls(rate=1, position=position, keep_case=True)(word) == cased


@pytest.mark.parametrize(
    ("position", "first", "last"),
    [
        ("uniform", 0.2, 0.2),
        ("begin", 0.656, 0),
        ("middle", 0.0625, 0.0625),
        ("end", 0, 0.656),
        (1.0, 0, 1),
        ([0, "end"], 0.5, 0.328),
    ],
)
def test_positions(position, first, last):
    seen = counts(va.DeleteChars(rate=1, position=position), "abcde")
    assert (seen["bcde"] / 4000, seen["abcd"] / 4000) == pytest.approx((first, last), abs=0.025)


def test_modifier_slips_follow_the_transition_table():
    seen = counts(va.ModifierSlip(rate=1, position=2), "Onkel")
    shares = {word: count / 4000 for word, count in seen.items()}
    assert shares == pytest.approx({"OnKel": 0.75, "On˚el": 0.2, "On\uf8ffel": 0.05}, abs=0.025)


def test_keyboards_stay_in_their_script():
    typed = "".join(counts(va.KeyboardTypo(rate=1, layout="ua"), "зелене яблуко"))
    assert all(char == " " or "\u0400" <= char <= "\u04ff" for char in typed)
    assert set(counts(va.KeyboardTypo(rate=1, allow=["numbers"]), "७")) == {"७"}
    assert set(counts(va.KeyboardTypo(rate=1, layout=["abc"]), "b")) == {"a", "c"}


def test_several_edits_in_a_word_and_a_weighted_mix():
    assert {len(word) for word in counts(va.DoubleChars(rate=1, edits_per_word=3), "ab")} == {5}
    mixed = va.MixedTypos([va.SwapChars(), va.DeleteChars(position=0)], weights=[4, 1], rate=1)
    assert counts(mixed, "xy")["yx"] / 4000 == pytest.approx(0.8, abs=0.025)


@pytest.mark.parametrize("options", [{"position": -1}, {"position": "start"}, {"layout": "xx"}])
def test_bad_options_fail_at_once(options):
    with pytest.raises(va.VariataError):
        va.KeyboardTypo(**options)
