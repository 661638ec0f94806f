"""Given tokens, as an owner number for each character."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from variata.engine.chars import char_table
from variata.engine.edits import Plan
from variata.engine.jit import Array, kernel
from variata.engine.remap import NO_TOKEN, remap_owners

TAG = "<tag>"  # The column that holds plain tags, such as parts of speech.
_NO_OWNERS = np.empty(0, np.int32)


@kernel
def _with_more(
    sources: Array, donors: Array, anchored: Array, like: Array
) -> tuple[Array, Array, Array]:
    size = len(sources) + len(like)
    all_sources, all_donors = np.empty(size, np.int64), np.empty(size, np.int64)
    all_anchored = np.empty(size, np.bool_)
    for owner in range(len(sources)):
        all_sources[owner], all_donors[owner] = sources[owner], donors[owner]
        all_anchored[owner] = anchored[owner]
    for owner in range(len(sources), size):
        model = like[owner - len(sources)]
        all_sources[owner] = sources[model] if model >= 0 else NO_TOKEN
        all_donors[owner] = donors[model] if model >= 0 else NO_TOKEN
        all_anchored[owner] = model >= 0 and anchored[model]
    return all_sources, all_donors, all_anchored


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

    def add(self, like: Array, values: Sequence[Mapping[str, Any]] | None = None) -> None:
        """Add an owner like each of `like`, optionally with other values."""
        first = len(self.sources)
        self.sources, self.donors, self.anchored = _with_more(
            self.sources, self.donors, self.anchored, like
        )
        if values is not None:
            self.donors[first:] = np.arange(len(self.donated), len(self.donated) + len(values))
            self.donated += values

    def follow(self, plan: Plan, out: Array, starts: Array) -> None:
        """Catch up with a splice that gave the text `out` with rows at `starts`."""
        donated = _NO_OWNERS if plan.owners is None else plan.owners
        self.owners, added = remap_owners(
            char_table(), out, starts, self.owners, self.firsts, plan.edits, donated,
            len(self.sources),
        )  # fmt: skip
        if len(added):
            self.add(added)
