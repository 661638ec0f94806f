"""Examples into a batch. Tags become spans, so the engine knows no tag scheme."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from variata.annotations.example import Example
from variata.annotations.schemes import OUTSIDE, Entity, entities, is_chunk_tags, is_entity_tags
from variata.engine.batch import Batch
from variata.engine.buffers import lengths_of
from variata.engine.jit import Array
from variata.engine.marks import LABELLED
from variata.engine.remap import NO_TOKEN
from variata.engine.tokens import TAG, Tokens


class Layout(NamedTuple):
    """How a row's per-token values were split up."""

    layers: dict[str, list[Entity]]  # Columns of entity tags, held as spans.
    carried: dict[str, list[Any]]  # Columns that travel with their tokens.
    joined: bool  # Whether the text is the tokens with single spaces.


_NO_LAYOUT = Layout({}, {}, False)


def stays_in_place(column: str) -> bool:
    """Whether a column describes the position, so that a donor must not overwrite it."""
    return column == "deprel" or str(column).startswith("_")


def _layout(example: Example) -> Layout:
    if example.tokens is None:
        return _NO_LAYOUT
    layers, carried = {}, {}
    if example.tags is not None:
        if OUTSIDE in example.tags or is_entity_tags(example.tags):
            layers[TAG] = entities(example.tags)
        else:
            carried[TAG] = example.tags
    for name, values in example.columns.items():
        if not stays_in_place(name) and is_entity_tags(values) and not is_chunk_tags(values):
            layers[name] = entities(values)
        else:
            carried[name] = values
    return Layout(layers, carried, example.text == " ".join(example.tokens))


def pack(examples: Sequence[Example]) -> tuple[Batch, list[Layout]]:
    """The batch's spans are the character spans of all rows, then their entities."""
    batch = Batch.of([example.text for example in examples])
    layouts = [_layout(example) for example in examples]
    given = [span for example in examples for span in example.spans]
    labels = [span.label for span in given]
    ranges = np.array([[s.start for s in given], [s.end for s in given]], np.int64).T
    ranges += batch.starts[:-1].repeat([len(example.spans) for example in examples])[:, None]
    if any(example.tokens is not None for example in examples):
        batch.tokens, starts, ends = _pack_tokens(examples, layouts, batch)
        found = [
            (first + offset, stop + offset - 1, kind if name == TAG else f"{name}:{kind}")
            for layout, offset in zip(layouts, batch.tokens.firsts.tolist(), strict=False)
            for name, layer in layout.layers.items()
            for first, stop, kind in layer
        ]
        if found:
            firsts, lasts, kinds = map(list, zip(*found, strict=True))
            ranges = np.concatenate((ranges, np.stack((starts[firsts], ends[lasts]), axis=1)))
            labels += kinds
    batch.spans = np.column_stack((ranges, np.full(len(ranges), LABELLED)))
    batch.spans = np.ascontiguousarray(batch.spans)
    batch.labels = labels
    return batch, layouts


def _pack_tokens(
    examples: Sequence[Example], layouts: Sequence[Layout], batch: Batch
) -> tuple[Tokens, Array, Array]:
    rows = [example.tokens or [] for example in examples]
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    firsts = np.concatenate(([0], sizes.cumsum()))
    lengths = lengths_of(list(chain.from_iterable(rows)))
    joined_starts = np.concatenate(([0], (lengths + 1).cumsum()))
    starts = joined_starts[:-1] + (batch.starts[:-1] - joined_starts[firsts[:-1]]).repeat(sizes)
    heads = np.full(len(lengths), NO_TOKEN)
    anchored = np.zeros(len(lengths), np.bool_)
    for row, (example, layout) in enumerate(zip(examples, layouts, strict=True)):
        if example.tokens and not layout.joined:
            offsets = [start for start, _ in example.token_offsets()]
            starts[firsts[row] : firsts[row + 1]] = batch.starts[row] + offsets
        if example.heads:
            given = np.array(example.heads)
            heads[firsts[row] : firsts[row + 1]] = np.where(given, firsts[row] + given, 0) - 1
            anchored[firsts[row] : firsts[row + 1]] = given == 0
        if example.tags and len(layout.layers.get(TAG, ())) > 1:
            # Without prefixes, only the word between two entities of a type keeps them apart.
            for _, stop, kind in layout.layers[TAG][:-1]:
                if example.tags[stop - 1] == kind:
                    anchored[firsts[row] + stop] = True
    anchored[heads[heads >= 0]] = True
    numbers = np.arange(len(lengths), dtype=np.int32)
    steps = np.zeros(len(batch.text), np.int32)
    steps[starts] = numbers + 1
    steps[starts + lengths] -= numbers + 1
    owners = steps.cumsum(dtype=np.int32) - 1
    columns = [layout.carried for layout in layouts]
    tokens = Tokens(owners, firsts, columns, heads, anchored, numbers, np.full_like(heads, -1))
    return tokens, starts, starts + lengths
