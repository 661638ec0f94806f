"""A transform's fields as options: one declaration gives validation, help and parsing."""

import dataclasses
import difflib
import json
import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from variata.errors import VariataError

_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}


class Option(NamedTuple):
    name: str
    hint: Any
    default: Any
    help: str
    required: bool


def option(
    *,
    help: str,
    default: Any = dataclasses.MISSING,
    low: float | None = None,
    high: float | None = None,
    kw_only: bool = True,
) -> Any:
    """Declare a field, optionally a number between `low` and `high`."""
    metadata = {"help": help, "low": low, "high": high}
    return dataclasses.field(default=default, kw_only=kw_only, metadata=metadata)


def fitted(words: bool = False) -> Any:
    """Declare state that `fit` sets and `save` stores: plain JSON values or NumPy arrays.

    With `words` it is a list of words, or a mapping from words to such lists, and none is blank.
    """
    return dataclasses.field(default=None, kw_only=True, metadata={"fitted": True, "words": words})


@cache
def _hints(cls: type) -> dict[str, Any]:
    return get_type_hints(cls)


def options_of(cls: type) -> list[Option]:
    """The settable fields, the class's own before those that all transforms share."""
    found = []
    for field in dataclasses.fields(cls):
        if not field.metadata.get("fitted"):
            required = field.default is field.default_factory is dataclasses.MISSING
            default = None if field.default is dataclasses.MISSING else field.default
            help = field.metadata.get("help", "")
            found.append(Option(field.name, _hints(cls)[field.name], default, help, required))
    return sorted(found, key=lambda o: (not o.required, o.name in ("p", "protect", "allow")))


def check_names(cls: type, names: Iterable[str]) -> None:
    known = [field.name for field in dataclasses.fields(cls)]
    for name in names:
        if name not in known:
            raise VariataError(f"{cls.__name__} has no option {name!r}{suggestion(name, known)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def validate(instance: Any) -> None:
    """Check each field against its type and range, and store it in its plain form."""
    cls: type = type(instance)
    for field in dataclasses.fields(instance):
        hint, given = _hints(cls)[field.name], getattr(instance, field.name)
        name = f"{cls.__name__}: {field.name}"
        try:
            value = _plain(given, hint)
        except TypeError:
            raise VariataError(f"{name} must be {describe(hint)}, not {given!r:.60}") from None
        low, high = field.metadata.get("low"), field.metadata.get("high")
        too_low = low is not None and value is not None and not value >= low
        if too_low or (high is not None and value is not None and not value <= high):
            limits = f"at least {low}" if high is None else f"between {low} and {high}"
            raise VariataError(f"{name} must be {limits}, not {value}")
        if field.metadata.get("words") and value is not None:
            lists = [value, *value.values()] if isinstance(value, Mapping) else [value]
            if not all(word.strip() for words in lists for word in words):
                raise VariataError(f"{name} has an empty word")
        object.__setattr__(instance, field.name, value)


def _plain(value: Any, hint: Any) -> Any:
    """The value as the hint's type, with tuples for sequences; TypeError if it is another."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any or (type(value) is hint and hint is not float):
        return value
    if origin in (Union, UnionType):
        # Exact types first: 1 is an index where 1.0 is a share.
        for choice in sorted(arguments, key=lambda choice: choice is not type(value)):
            try:
                return _plain(value, choice)
            except TypeError:
                continue
    elif origin is Literal:
        if isinstance(value, str | int) and value in arguments:
            return value
    elif origin in (Mapping, dict):
        if isinstance(value, Mapping):
            return {_plain(k, arguments[0]): _plain(v, arguments[1]) for k, v in value.items()}
    elif origin in (Sequence, tuple, list):
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
            items = sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
            fixed = origin is tuple and arguments[-1] is not ...
            hints = arguments if fixed else arguments[:1] * len(items)
            if len(hints) == len(items):
                return tuple(map(_plain, items, hints))
    elif hint in (int, float):
        wanted = numbers.Integral if hint is int else numbers.Real
        if isinstance(value, wanted) and not isinstance(value, bool) and value == value:
            return hint(value)
    elif hint is str:
        if isinstance(value, str | os.PathLike):
            return str(value)
    elif isinstance(value, origin or hint):
        return value
    raise TypeError


def describe(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(describe(choice) for choice in arguments if choice is not NoneType)
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if origin in (Mapping, dict):
        return "a mapping"
    if origin in (Sequence, tuple, list):
        return f"a list, each item {describe(arguments[0])}"
    return _NAMES.get(hint) or f"a {(origin or hint).__name__}"


def from_text(option: Option, text: str) -> Any:
    """An option's value as typed on a command line.

    Lists are `a|b|c`, mappings `a>b|c>d`, and `@FILE` reads JSON, or else one item a line.
    """
    candidates: list[Any]
    if text.startswith("@") and _takes(option.hint, Sequence, tuple, Mapping):
        path = Path(text[1:])
        try:
            content = path.read_text(encoding="utf-8-sig")
            if path.suffix == ".json":
                return json.loads(content)
        except (OSError, ValueError) as error:
            raise VariataError(f"{option.name}: cannot read {path}: {error}") from None
        items, candidates = [line.strip() for line in content.splitlines() if line.strip()], []
    else:
        items = text.split("|")
        candidates = [] if len(items) > 1 and _takes(option.hint, Sequence) else [text]
        candidates = [_scalar(text), *candidates] if candidates else []
    candidates += [[_scalar(item) for item in items], items]
    pairs = [re.split(r"\t|>", item, maxsplit=1) for item in items]
    if all(len(pair) == 2 for pair in pairs):
        grouped: dict[str, list[str]] = {}
        for key, value in pairs:
            grouped.setdefault(key.strip(), []).append(value.strip())
        candidates += [grouped, dict(pairs), {key: _scalar(value) for key, value in pairs}]
    for candidate in candidates:
        try:
            return _plain(candidate, option.hint)
        except TypeError:
            continue
    raise VariataError(f"{option.name} must be {describe(option.hint)}, not {text!r}")


def _takes(hint: Any, *origins: Any) -> bool:
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return any(get_origin(choice) in origins for choice in choices)


def _scalar(text: str) -> Any:
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)


def shares(weights: Sequence[float] | None, count: int) -> list[float]:
    """Weights for `count` steps, scaled to sum to 1; equal if there are none."""
    weights = [1.0] * count if weights is None else weights
    if len(weights) != count or min(weights, default=0) < 0 or not 0 < sum(weights) < math.inf:
        raise VariataError(f"weights must be {count} numbers of 0 or more, not all 0")
    return [weight / sum(weights) for weight in weights]
