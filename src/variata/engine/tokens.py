"""Given tokens, as an owner number for each character."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from variata.engine.chars import char_table
from variata.engine.edits import FLAGS, FROM, FROM_TEXT, NEW_WORD, Plan
from variata.engine.jit import Array
from variata.engine.remap import NO_TOKEN, remap_owners

TAG = "<tag>"  # The column that holds plain tags, such as parts of speech.
_NO_OWNERS = np.empty(0, np.int32)


class Coded(Protocol):
    """A column with `values[codes[n]]` for source token n."""

    name: str
    codes: Array
    values: list[Any]

    def carried(self) -> Array:
        """For each row, whether its values travel with their tokens."""


@dataclass(slots=True)
class Tokens:
    """The tokens of a batch. Source tokens are numbered through all rows; new owners follow."""

    owners: Array  # For each character; NO_TOKEN between tokens.
    firsts: Array  # The first source token of each row.
    columns: Sequence[Coded]
    heads: Array  # For each source token, its head or NO_TOKEN.
    # For each owner:
    anchored: Array  # Whether it must not be deleted.
    sources: Array  # The source token whose place it has, or NO_TOKEN.
    donors: Array  # Its index in `donated`, or NO_TOKEN.
    donated: list[Mapping[str, Any]] = field(default_factory=list)

    def ranges(self) -> tuple[Array, Array]:
        """The start and end of every token."""
        changes = np.flatnonzero(self.owners[1:] != self.owners[:-1]) + 1
        return changes[self.owners[changes] >= 0], changes[self.owners[changes - 1] >= 0]

    def carriers(self, is_wanted: Callable[[str], bool]) -> Array:
        """For each row, whether its tokens carry a column with such a name."""
        found = np.zeros(len(self.firsts) - 1, np.bool_)
        for column in self.columns:
            if is_wanted(column.name):
                found |= column.carried()
        return found

    def values(self, positions: Array, rows: Array) -> list[Mapping[str, Any]]:
        """What the tokens at these positions of these rows carry."""
        owners = self.owners[positions]
        sources = self.sources[owners]
        own: list[dict[str, Any]] = [{} for _ in range(len(owners))]
        for column in self.columns:
            places = (column.carried()[rows] & (sources >= 0)).nonzero()[0]
            codes = column.codes[sources[places]].tolist()
            for place, code in zip(places.tolist(), codes, strict=True):
                own[place][column.name] = column.values[code]
        pairs = zip(own, self.donors[owners].tolist(), strict=True)
        return [values if donor < 0 else self.donated[donor] for values, donor in pairs]

    def add(self, like: Array, values: Sequence[Mapping[str, Any]] | None = None) -> int:
        """Add an owner like each of `like`, optionally with other values. Returns the first."""
        first, fresh = len(self.sources), like < 0
        donors = np.where(fresh, NO_TOKEN, self.donors[like])
        if values is not None:
            donors = np.arange(len(values)) + len(self.donated)
            self.donated += values
        self.donors = np.concatenate((self.donors, donors))
        self.anchored = np.concatenate((self.anchored, self.anchored[like] & ~fresh))
        self.sources = np.concatenate((self.sources, np.where(fresh, NO_TOKEN, self.sources[like])))
        return first

    def follow(self, plan: Plan, out: Array, starts: Array) -> None:
        """Catch up with a splice that gave the text `out` with rows at `starts`."""
        first, adding = len(self.sources), plan.edits[:, FLAGS] & NEW_WORD
        adds = np.count_nonzero(adding)
        if adds:
            added = plan.edits[adding != 0]
            copied = added[:, FLAGS] & FROM_TEXT != 0
            self.add(np.where(copied, self.owners[added[:, FROM] * copied], NO_TOKEN))
        donated = _NO_OWNERS if plan.owners is None else plan.owners
        self.owners = remap_owners(char_table(), out, self.owners, plan.edits, donated, first)
        if adds and (untokenised := self.firsts[1:] == self.firsts[:-1]).any():
            self.owners[1:][untokenised.repeat(np.diff(starts))] = NO_TOKEN
