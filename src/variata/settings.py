"""Checks and defaults for plain settings, the same in every layer."""

import secrets
from numbers import Integral
from typing import Any

from variata.errors import VariataError


def whole_number(name: str, value: Any, least: int = 1, most: int | None = None) -> int:
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < least or (most is not None and value > most):
        limits = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise VariataError(f"{name} must be a whole number {limits}, not {value!r}")
    return int(value)


def seed_or_drawn(seed: int | None) -> int:
    """A drawn seed is short, so that a user can type it to repeat the run."""
    return secrets.randbits(32) if seed is None else seed
