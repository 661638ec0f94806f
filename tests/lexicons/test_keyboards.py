import unicodedata

import pytest

from variata.errors import VariataError
from variata.lexicons.keyboards import (
    LEVELS,
    TRANSITIONS,
    keymap,
    layout_names,
    modifier_slips,
    neighbours,
)


def test_neighbours_are_weighted_by_the_shared_edge():
    edges = {"a": 1, "d": 1, "w": 0.75, "e": 0.25, "z": 0.5, "x": 0.5}
    assert neighbours("us")["s"] == {letter: edge / 4 for letter, edge in edges.items()}
    assert set(neighbours("us")["Q"]) == {"W", "A"}
    assert set(neighbours("de")["a"]) == set("qwsy")
    assert set(neighbours("fr")["É"]) == set("AZ")
    assert set(neighbours("ukrainian")["і"]) == set("фвцуяч")
    assert "७" not in neighbours("us")


def test_modifier_slips_follow_the_transitions():
    assert modifier_slips("us-mac")["k"] == pytest.approx({"K": 0.75, "˚": 0.2, "\uf8ff": 0.05})
    assert modifier_slips("us")["k"] == {"K": 1}
    assert modifier_slips("us")["`"] == {"~": 1}
    assert modifier_slips("us-mac", {**TRANSITIONS, "keys": [0, 0, 1, 0]})["k"] == {"˚": 1}


@pytest.mark.parametrize("name", layout_names())
def test_every_layout_gives_sound_tables(name):
    assert len(neighbours(name)) >= 26
    for table, kinds in [(neighbours(name), "L"), (modifier_slips(name), ("L", *"NPS", "Co"))]:
        for character, slips in table.items():
            assert sum(slips.values()) == pytest.approx(1)
            assert character not in slips
            assert all(unicodedata.category(slip).startswith(kinds) for slip in slips)


def test_keymaps_are_in_physical_order_and_read_back():
    assert keymap("us-mac")["keys"].index("h") == 31
    for name, size in [("us-mac", 47), ("de", 48)]:
        assert [len(keymap(name)[level]) for level in LEVELS] == [size] * 4
        assert neighbours(keymap(name)) == neighbours(name)
        assert modifier_slips(keymap(name)) == modifier_slips(name)


def test_a_layout_of_the_users_own():
    assert neighbours(["qwertyuiop", "asdfghjkl", "zxcvbnm"]) == neighbours("us")
    assert modifier_slips({"keys": ["ab"], "alt": ["α "]})["b"] == {"B": 1}
    assert "α" in modifier_slips({"keys": ["ab"], "alt": ["α "]})["a"]


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("klingon", "unknown keyboard layout 'klingon'.*us-mac"),
        ("uk", "'gb' for British or 'ua' for Ukrainian"),
        ([], "list of rows"),
        (3, "list of rows"),
        ({"keys": "abc"}, "list of rows"),
        ({"ctrl": ["ab"]}, "level 'keys'"),
        ({"keys": ["abc"], "shift": ["AB"]}, "'shift' must have rows of"),
    ],
)
def test_bad_layouts(layout, message):
    with pytest.raises(VariataError, match=message):
        neighbours(layout)


@pytest.mark.parametrize("row", [[1, 0], [0, -1, 1, 1], [0, float("nan"), 0, 0], None])
def test_bad_transitions(row):
    with pytest.raises(VariataError, match="'alt' four weights"):
        modifier_slips("us", {**TRANSITIONS, "alt": row})
