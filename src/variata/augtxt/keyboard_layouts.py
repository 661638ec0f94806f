"""Keymaps: for each layer, what each key types."""

from collections.abc import Mapping, Sequence

from variata.lexicons import keyboards

Keymap = Mapping[str, Sequence[str]]


def _keymap(layout: str, changes: Mapping[str, Mapping[int, str]]) -> dict[str, list[str]]:
    return {
        layer: [changes.get(layer, {}).get(key, char) for key, char in enumerate(chars)]
        for layer, chars in keyboards.keymap(layout).items()
    }


keyboard_transprob = {layer: list(row) for layer, row in keyboards.TRANSITIONS.items()}
# The bundled layouts, and the keys on which augtxt types something else.
macbook_us = _keymap(
    "us-mac",
    {
        "alt": {20: "ˆ", 42: "˜"},
        "shift+alt": {
            0: "`",
            18: "Á",
            27: "Í",
            28: "Î",
            29: "Ï",
            31: "Ó",
            32: "Ô",
            34: "Ò",
            35: "Ú",
            43: "Â",
        },
    },
)
qwertz_de = _keymap(
    "de",
    {
        "keys": {12: "'"},
        "alt": {14: "ł", 23: '"', 31: "\u0323"},
        "shift+alt": {14: "Ł", 23: "°", 34: "\u0323", 35: "\u0323"},
    },
)


def find_index(c: str, keymap: Keymap) -> tuple[int, str] | tuple[None, None]:
    """The first key that types the character, and its layer."""
    for layer in keymap:
        keys = keymap[layer]
        if (key := [*keys, c].index(c)) < len(keys):  # One scan, and no exception for a miss.
            return key, layer
    return None, None
