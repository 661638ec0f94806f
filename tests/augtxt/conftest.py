import pytest

from variata.augtxt import keyboard_layouts as kbl


@pytest.fixture
def word_settings():
    """The settings of the README's word pipeline."""
    late = {"loc": ["m", "e"], "keep_case": True}
    keys = {"loc": ["b", "m"], "keymap": kbl.macbook_us, "trans": kbl.keyboard_transprob}
    return [
        {"p": 0.04, "fn": "typo.drop_n_next_twice", "args": late},
        {"p": 0.04, "fn": "typo.swap_consecutive", "args": late},
        {"p": 0.02, "fn": "typo.pressed_twice", "args": {"loc": "u", "keep_case": True}},
        {"p": 0.02, "fn": "typo.drop_char", "args": late},
        {"p": 0.02, "fn": "typo.pressed_shiftalt", "args": keys},
    ]


@pytest.fixture
def sentence_settings():
    """The settings of the README's sentence pipeline."""
    anywhere = {"loc": "u", "keep_case": True}
    return [
        {"weight": 2, "fn": "typo.drop_n_next_twice", "args": anywhere},
        {"weight": 2, "fn": "typo.swap_consecutive", "args": anywhere},
        {"weight": 1, "fn": "typo.pressed_twice", "args": anywhere},
        {"weight": 1, "fn": "typo.drop_char", "args": anywhere},
        {"weight": 1, "fn": "typo.pressed_shiftalt", "args": {"loc": ["b", "m"]}},
    ]
