"""Given tokens and their columns into a batch and out again, whatever container holds them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variata.annotations.columns import Column, stays_in_place
from variata.annotations.tagging import FIRST, NO_VALUE, STOP, TYPE, find_entities, follow_codes
from variata.engine.batch import Batch
from variata.engine.jit import Array, inlined, kernel
from variata.engine.marks import END, KIND, LABELLED, START
from variata.engine.remap import NO_TOKEN
from variata.engine.tokens import TAG, Tokens

NOT_GIVEN = -1
NONE_GIVEN = np.empty(0, np.int64)
_NO_ENTITIES, _NO_CODES = np.empty((0, 3), np.int64), np.empty(0, np.int32)


@kernel
def _lay(
    starts: Array, firsts: Array, lengths: Array, offsets: Array, heads: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """Each character's owner; each token's start, head, number and whether it is anchored."""
    owners = np.empty(starts[-1], np.int32)
    table, anchored = np.empty((3, len(lengths)), np.int64), np.empty(len(lengths), np.bool_)
    begins, tree, numbers = table[0], table[1], table[2]
    # Steps between owners, then their running sum: a loop over each token would be mispredicted.
    for at in range(len(owners)):
        owners[at] = 0
    for token in range(len(lengths)):
        tree[token], numbers[token], anchored[token] = NO_TOKEN, token, False
    for row in range(len(firsts) - 1):
        at = starts[row]
        for token in range(firsts[row], firsts[row + 1]):
            if len(offsets) and offsets[token] != NOT_GIVEN:
                at = starts[row] + offsets[token]
            end = at + lengths[np.uint64(token)]
            begins[np.uint64(token)] = at
            owners[np.uint64(at)] += token - NO_TOKEN
            owners[np.uint64(end)] -= token - NO_TOKEN
            at = end + 1
            if len(heads) and heads[token] > 0:
                tree[token] = firsts[row] + heads[token] - 1
                anchored[tree[token]] = True
            elif len(heads) and heads[token] == 0:
                anchored[token] = True
    owner = NO_TOKEN
    for at in range(len(owners)):
        owner += owners[at]
        owners[at] = owner
    return owners, begins, tree, numbers, anchored


@kernel
def _with_entities(spans: Array, found: Array, begins: Array, lengths: Array) -> Array:
    both = np.empty((len(spans) + len(found), 3), np.int64)
    for span in range(len(spans)):
        for side in range(3):
            both[span, side] = spans[span, side]
    for entity in range(len(found)):
        span, last = len(spans) + entity, found[entity, STOP] - 1
        both[span, START], both[span, KIND] = begins[found[entity, FIRST]], LABELLED
        both[span, END] = begins[last] + lengths[last]
    return both


@kernel
def _read(
    starts: Array, owners: Array, firsts: Array, sources: Array, donors: Array
) -> tuple[Array, Array, Array, Array, Array, Array]:
    changes, count = np.empty(len(owners), np.int32), 0
    for at in range(1, len(owners)):
        changes[np.uint64(count)] = at
        count += owners[at] != owners[at - 1]
    table = np.empty((4, count), np.int64)
    begins, ends, new_sources, new_donors = table[0], table[1], table[2], table[3]
    new_firsts, rearranged = np.empty(len(starts), np.int64), np.empty(len(starts) - 1, np.bool_)
    token = change = new_firsts[0] = 0
    for row in range(len(rearranged)):
        expected, differs = firsts[row], False
        while change < count and changes[np.uint64(change)] < starts[row + 1]:
            begin, place = changes[np.uint64(change)], np.uint64(token)
            change += 1
            owner = owners[np.uint64(begin)]
            if owner != NO_TOKEN:
                begins[place], ends[place] = begin, changes[np.uint64(change)]
                new_sources[place] = sources[np.uint64(owner)]
                new_donors[place] = donors[np.uint64(owner)]
                differs |= (new_sources[place] != expected) | (new_donors[place] != NO_TOKEN)
                token, expected = token + 1, expected + 1
        new_firsts[row + 1], rearranged[row] = token, differs or expected != firsts[row + 1]
    return (
        begins[:token], ends[:token], new_firsts, new_sources[:token], new_donors[:token],
        rearranged,
    )  # fmt: skip


@inlined
def _count_below(ordered: Array, limit: int) -> int:
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < limit else (low, middle)
    return low


@kernel
def _moved(found: Array, spans: Array, begins: Array, ends: Array) -> Array:
    moved = np.empty((len(found), 4), np.int64)
    for entity in range(len(found)):
        moved[entity, 0] = _count_below(ends, spans[entity, START] + 1)
        moved[entity, 1] = _count_below(begins, spans[entity, END])
        moved[entity, 2], moved[entity, 3] = found[entity, FIRST], found[entity, STOP]
    return moved


class NewTokens(NamedTuple):
    """The tokens of an edited batch, numbered through all rows."""

    begins: Array
    ends: Array
    firsts: Array  # The first token of each row.
    sources: Array  # The given token whose place each has, or NO_TOKEN.
    donors: Array
    rearranged: Array  # For each row, whether a token came, went or moved.


class TokenTable:
    """Lays tokens over a batch. Their entities become spans, so the engine knows no tag scheme.

    `offsets` and `heads` count within a row, and are empty or NOT_GIVEN where a row has none.
    Tokens without offsets have single spaces between them.
    """

    def __init__(
        self,
        batch: Batch,
        firsts: Array,
        lengths: Array,
        columns: Sequence[Column],
        offsets: Array = NONE_GIVEN,
        heads: Array = NONE_GIVEN,
    ) -> None:
        owners, begins, tree, numbers, anchored = _lay(
            batch.starts, firsts, lengths, offsets, heads
        )
        no_donors = np.full(len(lengths), NO_TOKEN)
        self.batch, self.columns = batch, columns
        self.tokens = Tokens(owners, firsts, columns, tree, anchored, numbers, no_donors)
        batch.tokens = self.tokens
        self._entities: dict[str, tuple[Array, int]] = {}  # With the number of the first span.
        for column in columns:
            if column.tagset is not None:
                self._add_entities(column, column.tagset.chunk_types(), begins, lengths)

    def _add_entities(self, column: Column, chunks: Array, begins: Array, lengths: Array) -> None:
        batch, tokens, is_main = self.batch, self.tokens, column.name == TAG
        found = find_entities(
            column.codes, column.roles, tokens.firsts, chunks, is_main, tokens.anchored
        )
        if len(found):
            self._entities[column.name] = found, len(batch.spans)
            types = [column.values[code] for code in found[:, TYPE].tolist()]
            labels = types if is_main else [f"{column.name}:{kind}" for kind in types]
            batch.labels = [*batch.labels, *labels]
            batch.spans = _with_entities(batch.spans, found, begins, lengths)

    def read(self) -> NewTokens:
        tokens = self.tokens
        return NewTokens(
            *_read(self.batch.starts, tokens.owners, tokens.firsts, tokens.sources, tokens.donors)
        )

    def codes(self, column: Column, new: NewTokens) -> Array:
        """The column's code for each of the new tokens."""
        if not np.count_nonzero(new.rearranged):
            return column.codes
        found, first_span = self._entities.get(column.name, (_NO_ENTITIES, 0))
        moved = _moved(found, self.batch.spans[first_span:], new.begins, new.ends)
        if len(moved) > 1:
            moved = moved[moved[:, 0].argsort(kind="stable")]
        return follow_codes(
            column.codes, column.roles, self.tokens.firsts, column.fillers(), self._donated(column),
            moved, *new[2:],
        )  # fmt: skip

    def _donated(self, column: Column) -> Array:
        name, donated = column.name, self.tokens.donated
        if not donated or stays_in_place(name):
            return _NO_CODES
        codes = np.full(len(donated), NO_VALUE, np.int32)
        givers = [place for place, values in enumerate(donated) if name in values]
        codes[givers] = column.codes_of([donated[place][name] for place in givers])
        return codes
