"""The examples of augtxt's README. Those with fastText are in test_fasttext.py."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from variata.augtxt import keyboard_layouts as kbl
from variata.augtxt import punct, typo
from variata.augtxt.augmenters import sentaug, senttypo, wordaug, wordtypo


@pytest.mark.parametrize("pipeline", [wordaug, wordtypo])
def test_word_pipeline(pipeline, word_settings):
    np.random.seed(seed=42)
    counts = Counter(pipeline("Blume", word_settings) for _ in range(1000))
    expected = {"Blume": 858, "Bluee": 18, "Bluem": 14, "Blmme": 13, "Bulme": 11}
    assert {word: counts[word] for word in expected} == expected


@pytest.mark.parametrize("pipeline", [sentaug, senttypo])
def test_sentence_pipeline(pipeline, sentence_settings):
    np.random.seed(seed=42)
    sentence = "Die Lehrerin [MASK] einen Roman."
    results = pipeline(
        sentence,
        settings=sentence_settings,
        exclude=["[MASK]", "[UNK]"],
        num_augmentations=10,
        pmax=0.1,
    )
    changed = [
        word.strip(".") for text in results for word in text.split() if word not in sentence.split()
    ]
    assert " ".join(changed) == "eien Rooman eieen Romna Romann Lehrein Leheerin Diie Eehrerin Ide"


def test_typos():
    assert typo.swap_consecutive("Kinder", loc=0) == "iKnder"
    assert typo.swap_consecutive("Kinder", loc=0, keep_case=True) == "Iknder"
    np.random.seed(seed=123)
    assert typo.swap_consecutive("Kinder", loc="end") == "Kinedr"
    assert typo.pressed_twice("Eltern", loc=4) == "Elterrn"
    assert typo.drop_char("Straße", loc=2) == "Staße"
    assert typo.drop_n_next_twice("Tante", loc=2) == "Tatte"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"keymap": kbl.macbook_us},
        {"keymap": kbl.macbook_us, "trans": {"keys": [0, 0.75, 0.2, 0.05]}},
    ],
)
def test_shift_and_alt(options):
    np.random.seed(0)
    counts = Counter(typo.pressed_shiftalt("Onkel", loc=2, **options) for _ in range(2000))
    assert counts == pytest.approx({"OnKel": 1500, "On˚el": 400, "On\uf8ffel": 100}, abs=50)


def test_punctuation():
    text = "Die Lehrerin [MASK] einen Roman. Die Schülerin [MASK] ein Aufsatz, der sehr [MASK] war."
    assert punct.remove_syntaxinfo(text) == text.replace(".", "").replace(",", "")
    text = "Die Bindestrich-Wörter sind da."
    np.random.seed(seed=23)
    assert punct.merge_words(text, num_aug=1) == "Die Bindestrich-Wörter sindda."
    np.random.seed(seed=1)
    assert punct.merge_words(text, num_aug=1) == "Die Bindestrichwörter sind da."


def test_a_bare_import_reaches_the_submodules():
    code = "from variata import augtxt; assert augtxt.keyboard_layouts.qwertz_de['keys'][1] == '1'"
    subprocess.run([sys.executable, "-c", code], check=True)
