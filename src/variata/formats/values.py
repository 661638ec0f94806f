"""Values that pass between formats without losing a digit."""

import base64
import datetime
import json
from contextlib import suppress
from decimal import Decimal
from typing import Any

from variata.errors import VariataError


class Number:
    """A JSON number that a float would respell or round, such as 1.10 or 1e5."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _read_float(text: str) -> float | Number:
    value = float(text)
    return value if repr(value) == text else Number(text)


class _HoldsNumberError(Exception):
    pass


def _plain(value: Any) -> Any:
    if isinstance(value, Number | Decimal):
        raise _HoldsNumberError
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


_GAP = "\0"
DECODER = json.JSONDecoder(parse_float=_read_float)
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_plain).encode


def to_json(value: Any) -> str:
    try:
        return _encode(value)
    except _HoldsNumberError:
        # The json module cannot write a number from its text.
        if isinstance(value, dict):
            return "{" + ", ".join(f"{_encode(k)}: {to_json(v)}" for k, v in value.items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(to_json, value)) + "]"
        return str(value)


def each_to_json(values: list[Any]) -> list[str]:
    """`to_json` of each value. One call for all saves setting up the encoder every time."""
    spaced = [_GAP] * (2 * len(values) - 1)
    spaced[::2] = values
    with suppress(_HoldsNumberError):
        texts = _encode(spaced)[1:-1].split(f", {_encode(_GAP)}, ")
        if len(texts) == len(values):  # Or a value holds the gap itself.
            return texts
    return list(map(to_json, values))


def with_floats(value: Any) -> Any:
    """For formats that store numbers in binary."""
    if isinstance(value, dict):
        return {key: with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(with_floats, value))
    return float(value.text) if isinstance(value, Number) else value


class ListCell(list[Any]):
    """A list that was read from a cell, and is written back as it was spelled."""

    __slots__ = ("text",)
    text: str


def to_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, ListCell):
        return value.text
    if isinstance(value, list | tuple | dict | bool | float | int | Number | Decimal):
        return to_json(value)
    return str(_plain(value))


def one_line(text: str, where: str) -> str:
    if "\n" in text or "\r" in text:
        raise VariataError(
            f"{where} cannot hold the line break in {text!r:.60}; write JSONL or CSV"
        )
    return text
