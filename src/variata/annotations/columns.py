"""A value for each token of a batch, held as codes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from variata.annotations.schemes import CHUNK_TYPES, OUTSIDE, PREFIXES, is_entity_tags, parse
from variata.annotations.tagging import ABSENT, ENTITIES, TYPE_STEP, mend
from variata.engine.jit import Array
from variata.engine.tokens import TAG

UNKNOWN_TAG = "X"  # Universal Dependencies' tag for a word of no class.


def stays_in_place(column: str) -> bool:
    """Whether a column describes the position, so that a donor must not overwrite it."""
    return column == "deprel" or str(column).startswith("_")


@lru_cache(maxsize=4096)
def _spellings(suffix: str) -> tuple[str, ...]:
    """A type with each prefix. The spare place repeats the bare type."""
    return (suffix[1:], *(prefix + suffix for prefix in PREFIXES[1:]), suffix[1:])


class Tagset(dict[Any, int]):
    """Gives each tag its code (see `tagging`) on first sight. `spelt` has the tag of each code."""

    def __init__(self) -> None:
        self.spelt: list[Any] = [*_spellings(f"-{OUTSIDE}")]
        self._types = {f"-{OUTSIDE}": 0}
        self[OUTSIDE] = 0

    def __missing__(self, tag: Any) -> int:
        if not isinstance(tag, str):  # Not remembered, as 1, 1.0 and True are one key.
            self.spelt += [tag] * TYPE_STEP
            return len(self.spelt) - TYPE_STEP
        prefix, suffix = parse(tag)
        if suffix not in self._types:
            self._types[suffix] = len(self.spelt)
            self.spelt += _spellings(suffix)
        code = self[tag] = self._types[suffix] + prefix
        return code

    def codes(self, tags: Sequence[Any]) -> Array:
        try:
            return np.fromiter(map(self.__getitem__, tags), np.int32, len(tags))
        except TypeError:  # Lists or dictionaries among the tags.
            codes = (self[tag] if isinstance(tag, str) else self.__missing__(tag) for tag in tags)
            return np.fromiter(codes, np.int32, len(tags))

    def chunk_types(self) -> Array:
        kinds = self.spelt[::TYPE_STEP]
        return np.array([isinstance(kind, str) and kind in CHUNK_TYPES for kind in kinds])


def in_scheme_of(like: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The entities of `tags`, spelt as `like` spells its own."""
    tagset = Tagset()
    codes = tagset.codes(tags)
    mend(codes, tagset.codes(like))
    return [tagset.spelt[code] for code in codes.tolist()]


class Column:
    """`values[codes[n]]` belongs to token n. `roles` has the column's part in each row."""

    def __init__(
        self,
        name: str,
        values: list[Any],
        places: Array | None,
        roles: Array,
        samples: Iterable[Any],
    ) -> None:
        """Token n has `values[places[n]]`, or `values[n]`. `samples` has a value of each row."""
        self.name, self.roles, self.values = name, roles, values
        self.tagset = None
        if name == TAG or (not stays_in_place(name) and any(map(is_entity_tags, zip(samples)))):
            self.tagset = Tagset()
            codes = self.tagset.codes(values)
            self.values, self.codes = self.tagset.spelt, codes if places is None else codes[places]
        else:
            self.codes = np.arange(len(values), dtype=np.int32) if places is None else places

    def carried(self) -> Array:
        carried: Array = (self.roles != ABSENT) & (self.roles != ENTITIES)
        return carried

    def codes_of(self, values: Sequence[Any]) -> Array:
        """Codes for values that may be new to the column."""
        if self.tagset is not None:
            return self.tagset.codes(values)
        self.values += values
        return np.arange(len(self.values) - len(values), len(self.values), dtype=np.int32)

    def fillers(self) -> Array:
        """For each role, the code of a token that has no value."""
        text = UNKNOWN_TAG if self.name == TAG else None if str(self.name)[:1] == "_" else "_"
        return self.codes_of([OUTSIDE, None, text, OUTSIDE, OUTSIDE])
