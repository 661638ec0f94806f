"""Kernels that lay given tokens over a batch's text, and read them back."""

import numpy as np

from variata.engine.jit import Array, kernel
from variata.engine.marks import END, KIND, LABELLED, START
from variata.engine.remap import NO_TOKEN

NOT_GIVEN = -1


@kernel
def lay_tokens(
    starts: Array, firsts: Array, lengths: Array, offsets: Array, heads: Array, entities: Array
) -> tuple[Array, Array, Array, Array]:
    """Each character's owner; each token's head and whether it is anchored; the entities' spans.

    `offsets` and `heads` count within a row, and are empty or NOT_GIVEN where a row has none.
    `entities` holds the first and last token of each, one after the other.
    """
    owners = np.empty(starts[-1], np.int32)
    owners[:] = NO_TOKEN
    begins, tree = np.empty(len(lengths), np.int64), np.empty(len(lengths), np.int64)
    anchored = np.zeros(len(lengths), np.bool_)
    for row in range(len(firsts) - 1):
        at = starts[row]
        for token in range(firsts[row], firsts[row + 1]):
            if len(offsets) and offsets[token] != NOT_GIVEN:
                at = starts[row] + offsets[token]
            begins[token], tree[token] = at, NO_TOKEN
            owners[at : at + lengths[token]] = token
            at += lengths[token] + 1
            if len(heads) and heads[token] > 0:
                tree[token] = firsts[row] + heads[token] - 1
                anchored[tree[token]] = True
            elif len(heads) and heads[token] == 0:
                anchored[token] = True
    spans = np.empty((len(entities) // 2, 3), np.int64)
    for span in range(len(spans)):
        first, last = entities[2 * span], entities[2 * span + 1]
        spans[span, START], spans[span, END] = begins[first], begins[last] + lengths[last]
        spans[span, KIND] = LABELLED
    return owners, tree, anchored, spans


@kernel
def read_tokens(
    text: Array, starts: Array, owners: Array, firsts: Array, sources: Array, donors: Array,
    spans: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """Three tables, whose positions count within a row.

    Tokens: start, end, source token, donor. Rows: first token, the token after the last, whether
    splitting at spaces gives the tokens, whether any came, went or moved. Spans: first token, stop.
    """
    tokens, rows = np.empty((4, len(text)), np.int32), np.empty((len(starts) - 1, 4), np.int64)
    begun = np.empty(len(text), np.int32)  # Tokens of the row that start at or before a character.
    count = 0
    for row in range(len(rows)):
        begin, first, splits, rearranged = starts[row], count, True, False
        for at in range(begin, starts[row + 1]):
            owner, before = owners[at], owners[at - 1]
            if owner != before:
                if before != NO_TOKEN:
                    tokens[1, count - 1] = at - begin
                    splits &= owner == NO_TOKEN
                if owner != NO_TOKEN:
                    source = max(sources[owner] - firsts[row], NO_TOKEN)
                    tokens[0, count], tokens[2, count] = at - begin, source
                    tokens[3, count] = donors[owner]
                    rearranged |= source != count - first or donors[owner] != NO_TOKEN
                    count += 1
            if at < starts[row + 1] - 1:
                splits &= (text[at] == 0x20) == (owner == NO_TOKEN) and max(owner, before) >= 0
            begun[at] = count - first
        rows[row, 0], rows[row, 1] = first, count
        rows[row, 2] = splits and owners[starts[row + 1] - 2] != NO_TOKEN
        rows[row, 3] = rearranged or count - first != firsts[row + 1] - firsts[row]
    moved = np.empty((2, len(spans)), np.int64)
    for span in range(len(spans)):
        start = spans[span, START]
        moved[0, span] = begun[start] - (owners[start] != NO_TOKEN)
        moved[1, span] = begun[spans[span, END] - 1]
    return tokens[:, :count], rows, moved
