"""Given tokens, as an owner number for each character."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from variata.engine.chars import char_table
from variata.engine.edits import FLAGS, FROM, FROM_TEXT, NEW_WORD, Plan
from variata.engine.jit import Array
from variata.engine.remap import NO_TOKEN, remap_owners

TAG = "<tag>"  # The column that holds plain tags, such as parts of speech.
_NO_OWNERS = np.empty(0, np.int32)


@dataclass(slots=True)
class Tokens:
    """The tokens of a batch. Source tokens are numbered through all rows; new owners follow."""

    owners: Array  # For each character; NO_TOKEN between tokens.
    firsts: Array  # The first source token of each row.
    columns: Sequence[Mapping[str, Sequence[Any]]]  # For each row, the values that a donor brings.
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

    def values(self, owner: int, row: int) -> Mapping[str, Any]:
        if self.donors[owner] >= 0:
            donated: Mapping[str, Any] = self.donated[self.donors[owner]]
            return donated
        if self.sources[owner] < 0:
            return {}
        position = self.sources[owner] - self.firsts[row]
        return {name: values[position] for name, values in self.columns[row].items()}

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
