"""Build the bundled keyboard layouts from Debian's xkb-data and libxkbcommon-tools."""

import ctypes
import json
import re
import subprocess

from variata.lexicons.bundled import DATA
from variata.lexicons.keyboards import LEVELS


def span(row: str, last: int) -> list[str]:
    return [f"{row}{column:02}" for column in range(1, last + 1)]


NUMBER_ROW = ["TLDE", *span("AE", 12)]
ANSI = [NUMBER_ROW, [*span("AD", 12), "BKSL"], span("AC", 11), span("AB", 10)]
ISO = [NUMBER_ROW, span("AD", 12), [*span("AC", 11), "BKSL"], ["LSGT", *span("AB", 10)]]

ISO_LAYOUTS = "gb de ch fr be es latam it pt br nl se no dk fi cz hu ro tr"
# Our name: xkb's layout, its variant, and the board that it is usually printed on.
LAYOUTS = {
    "us": ("us", "", ANSI),
    "us-mac": ("us", "mac", ANSI),
    "dvorak": ("us", "dvorak", ANSI),
    "colemak": ("us", "colemak", ANSI),
    **{name: (name, "", ISO) for name in ISO_LAYOUTS.split()},
    **{name: (name, "", ANSI) for name in ["pl", "ru", "ua", "bg", "gr", "th"]},
    "ar": ("ara", "", ANSI),
    "fa": ("ir", "", ANSI),
    "he": ("il", "", ANSI),
    "hi": ("in", "", ANSI),
}
SPACING_ACCENTS = {
    "dead_grave": "`",
    "dead_acute": "´",
    "dead_circumflex": "^",
    "dead_tilde": "~",
    "dead_macron": "¯",
    "dead_breve": "˘",
    "dead_abovedot": "˙",
    "dead_diaeresis": "¨",
    "dead_abovering": "˚",
    "dead_doubleacute": "˝",
    "dead_caron": "ˇ",
    "dead_cedilla": "¸",
    "dead_ogonek": "˛",
}
KEY = re.compile(r"key <(\w+)>\s*\{(?:[^}]*?symbols\[\w+\]=)?\s*\[([^\]]*)\]")
XKB = ctypes.CDLL("libxkbcommon.so.0")


def character(keysym: str) -> str:
    code = XKB.xkb_keysym_to_utf32(XKB.xkb_keysym_from_name(keysym.encode(), 0))
    return SPACING_ACCENTS.get(keysym, chr(code) if code > 32 else " ")


def read_layout(layout: str, variant: str, board: list[list[str]]) -> dict[str, list[str]]:
    command = ["xkbcli", "compile-keymap", "--layout", layout, "--variant", variant]

    keymap = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    typed = {
        key: "".join(character(keysym.strip()) for keysym in keysyms.split(",")).ljust(len(LEVELS))
        for key, keysyms in KEY.findall(keymap[keymap.index("xkb_symbols") :])
    }
    return {
        name: ["".join(typed[key][level] for key in row) for row in board]
        for level, name in enumerate(LEVELS)
    }


if __name__ == "__main__":
    layouts = {name: read_layout(*source) for name, source in LAYOUTS.items()}
    text = json.dumps(layouts, ensure_ascii=False, indent=1)
    (DATA / "keyboards.json").write_text(text + "\n", encoding="utf-8")
