"""Keyboard layouts, and the tables of slips that follow from their geometry."""

import json
import math
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from variata.errors import VariataError
from variata.lexicons.bundled import DATA

# A bundled name; rows of keys, top row first; or such rows for each of LEVELS. A space in a row
# is a key that types nothing. A level may also be one flat list of keys, as in augtxt's keymaps.
Layout: TypeAlias = str | Sequence[str] | Mapping[str, Sequence[str]]
Transitions: TypeAlias = Mapping[str, Sequence[float]]
Slips: TypeAlias = dict[str, dict[str, float]]

LEVELS = ("keys", "shift", "alt", "shift+alt")

# For each intended level, the chance of landing on each of LEVELS instead.
TRANSITIONS: Transitions = {
    "keys": (0.0, 0.75, 0.2, 0.05),
    "shift": (0.9, 0.0, 0.05, 0.05),
    "alt": (0.9, 0.05, 0.0, 0.05),
    "shift+alt": (0.3, 0.35, 0.35, 0.0),
}

_ALIASES = {
    "us": "en en-us english qwerty",
    "us-mac": "mac macbook macbook-us",
    "gb": "en-gb british",
    "de": "de-de german qwertz qwertz-de",
    "ch": "de-ch swiss",
    "fr": "fr-fr french azerty",
    "be": "fr-be belgian",
    "es": "es-es spanish",
    "latam": "es-mx es-419",
    "it": "italian",
    "pt": "pt-pt portuguese",
    "br": "pt-br brazilian",
    "nl": "dutch",
    "se": "sv sv-se swedish",
    "no": "nb norwegian",
    "dk": "da da-dk danish",
    "fi": "finnish",
    "pl": "polish",
    "cz": "cs cs-cz czech",
    "hu": "hungarian",
    "ro": "romanian",
    "tr": "turkish",
    "ru": "ru-ru russian",
    "ua": "uk-ua ukrainian",
    "bg": "bulgarian",
    "gr": "el el-gr greek",
    "ar": "ara arabic",
    "fa": "ir persian",
    "he": "il hebrew",
    "hi": "in hindi",
    "th": "thai",
}
_ROW_LENGTHS = {47: (13, 13, 11, 10), 48: (13, 12, 12, 11)}  # ANSI and ISO boards
# Thai and Lao "am" count as letters, yet join the syllable before them as marks do.
_JOINING_LETTERS = "\u0e33\u0eb3"


class Key(NamedTuple):
    """A key's row, its left edge in key widths, and what it types on LEVELS ("" for nothing)."""

    row: int
    left: float
    levels: tuple[str, ...]


def layout_names() -> tuple[str, ...]:
    """The names of the bundled layouts."""
    return tuple(_bundled())


def keys(layout: Layout) -> list[Key]:
    """The keys of a layout, left to right and from the top row down."""
    levels = _rows_by_level(layout)
    plain = levels["keys"]
    found = []
    for row, start in enumerate(_row_starts(plain)):
        for column, character in enumerate(plain[row]):
            typed = {name: rows[row][column] for name, rows in levels.items()}
            typed.setdefault("shift", _capital(character))
            found.append(
                Key(row, start + column, tuple(typed.get(name, "").strip() for name in LEVELS))
            )
    return found


def keymap(layout: Layout) -> dict[str, list[str]]:
    """For each level, what each key types, in the order of `keys`."""
    board = keys(layout)
    return {name: [key.levels[level] for key in board] for level, name in enumerate(LEVELS)}


def neighbours(layout: Layout) -> Slips:
    """For each letter, the chances of the letters of its script and case on touching keys.

    A neighbour's chance is in proportion to the length of the edge that the two keys share.
    """
    board = keys(layout)
    touching = [
        [(other, edge) for other in board if (edge := _shared_edge(key, other))] for key in board
    ]
    table: Slips = {}
    for level in range(len(LEVELS)):
        for key, others in zip(board, touching, strict=True):
            letter = key.levels[level]
            kind = _letter_kind(letter)
            if kind is None or letter in table:
                continue
            near = [(other.levels[level], edge) for other, edge in others]
            near = [(slip, edge) for slip, edge in near if _letter_kind(slip) == kind]
            _enter(table, letter, near)
        if LEVELS[level] == "shift":
            # Capitals without a place on Shift, such as the French É, are typed with Caps Lock.
            for letter, slips in list(table.items()):
                if (capital := _capital(letter)) and capital not in table:
                    _enter(table, capital, [(_capital(s), share) for s, share in slips.items()])
    return table


def modifier_slips(layout: Layout, transitions: Transitions = TRANSITIONS) -> Slips:
    """For each character, the chances of what its key types with the wrong Shift or Alt."""
    _check_transitions(transitions)
    board = keys(layout)
    table: Slips = {}
    seen = set()
    for level, name in enumerate(LEVELS):
        for key in board:
            character = key.levels[level]
            if _stands_alone(character) and character not in seen:
                seen.add(character)
                slips = zip(key.levels, transitions[name], strict=True)
                _enter(table, character, [slip for slip in slips if _stands_alone(slip[0])])
    return table


@cache
def _bundled() -> dict[str, dict[str, list[str]]]:
    return dict(json.loads((DATA / "keyboards.json").read_bytes()))


def _named(name: str) -> dict[str, list[str]]:
    wanted = name.lower().replace("_", "-")
    if wanted == "uk":
        raise VariataError("layout 'uk' is ambiguous: use 'gb' for British or 'ua' for Ukrainian")
    for known, levels in _bundled().items():
        if wanted == known or wanted in _ALIASES.get(known, "").split():
            return levels
    raise VariataError(
        f"unknown keyboard layout {name!r}: give rows of keys, or one of "
        + ", ".join(layout_names())
    )


def _rows_by_level(layout: Layout) -> dict[str, list[str]]:
    if isinstance(layout, str):
        return _named(layout)
    given = layout if isinstance(layout, Mapping) else {"keys": layout}
    if "keys" not in given or not set(given) <= set(LEVELS):
        raise VariataError(
            f"a layout has the level 'keys' and optionally 'shift', 'alt' and 'shift+alt', "
            f"not {list(given)}"
        )
    levels = {name: _rows(rows) for name, rows in given.items()}
    shape = [len(row) for row in levels["keys"]]
    for name, rows in levels.items():
        if [len(row) for row in rows] != shape:
            raise VariataError(
                f"the layout's level {name!r} must have rows of {shape} keys, as 'keys' has; "
                "write a space for a key that types nothing"
            )
    return levels


def _rows(given: Sequence[str]) -> list[str]:
    if not (
        isinstance(given, list | tuple) and given and all(isinstance(row, str) for row in given)
    ):
        raise VariataError(
            f"a layout is a name or a list of rows such as ['qwertyuiop', 'asdfghjkl'], "
            f"not {given!r}"
        )
    rows = [unicodedata.normalize("NFC", row) if len(row) > 1 else row for row in given]
    if any(len(row) > 1 for row in rows):
        return rows
    flat = "".join(key or " " for key in rows)
    rows = []
    for length in _ROW_LENGTHS.get(len(flat), (len(flat),)):
        rows.append(flat[:length])
        flat = flat[length:]
    return rows


def _row_starts(rows: list[str]) -> list[float]:
    if len(rows) not in (3, 4):
        return [0.25 * row for row in range(len(rows))]
    # A number row of 13 has a key left of "1"; a bottom row of 11 has ISO's key left of "Z".
    starts = [0.0 if len(rows[0]) > 12 else 1.0, 1.5, 1.75, 1.25 if len(rows[-1]) > 10 else 2.25]
    return starts[-len(rows) :]


def _shared_edge(key: Key, other: Key) -> float:
    across = abs(key.left - other.left)
    if key.row == other.row:
        return float(across == 1)
    return max(0.0, 1 - across) if abs(key.row - other.row) == 1 else 0.0


def _capital(character: str) -> str:
    capital = character.upper()
    return capital if len(capital) == 1 and capital != character else ""


def _letter_kind(character: str) -> tuple[str, str] | None:
    """Script and case of an ordinary letter. Ligatures, spacing accents and signs have none."""
    if not character or not unicodedata.is_normalized("NFKC", character):
        return None
    category = unicodedata.category(character)
    if category not in ("Ll", "Lu", "Lo"):
        return None
    return unicodedata.name(character, "").partition(" ")[0], category


def _stands_alone(character: str) -> bool:
    if character in _JOINING_LETTERS:  # also true of ""
        return False
    category = unicodedata.category(character)
    return category[0] in "LNPS" or category == "Co"


def _enter(table: Slips, character: str, slips: list[tuple[str, float]]) -> None:
    slips = [(slip, weight) for slip, weight in slips if weight and slip not in ("", character)]
    total = math.fsum(weight for _, weight in slips)
    for slip, weight in slips:
        chances = table.setdefault(character, {})
        chances[slip] = chances.get(slip, 0.0) + weight / total


def _check_transitions(transitions: Transitions) -> None:
    for name in LEVELS:
        row = transitions.get(name) if isinstance(transitions, Mapping) else None
        if not (
            isinstance(row, list | tuple)
            and len(row) == len(LEVELS)
            and all(isinstance(weight, int | float) and 0 <= weight < math.inf for weight in row)
        ):
            raise VariataError(
                f"transitions must give {name!r} four weights of 0 or more, "
                f"one for each of {', '.join(LEVELS)}"
            )
