"""Examples into a batch. Tags become spans, so the engine knows no tag scheme."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from variata.annotations.example import Example
from variata.annotations.schemes import OUTSIDE, Entity, entities, is_chunk_tags, is_entity_tags
from variata.annotations.token_tables import NOT_GIVEN, lay_tokens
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
    spans = [
        (start + span.start, start + span.end, LABELLED)
        for example, start in zip(examples, batch.starts.tolist(), strict=False)
        for span in example.spans
    ]
    batch.labels = labels = [span.label for example in examples for span in example.spans]
    if spans:
        batch.spans = np.array(spans, np.int64)
    if any(example.tokens is not None for example in examples):
        labels += _pack_tokens(examples, layouts, batch)
    return batch, layouts


def _per_token(rows: Sequence[Sequence[str]], values: Sequence[Sequence[int] | None]) -> Array:
    filled = (own or [NOT_GIVEN] * len(row) for row, own in zip(rows, values, strict=True))
    return np.fromiter(chain.from_iterable(filled) if any(values) else (), np.int64)


def _pack_tokens(examples: Sequence[Example], layouts: Sequence[Layout], batch: Batch) -> list[str]:
    """Give the batch its tokens and the spans of their entities, whose labels are returned."""
    rows = [example.tokens or [] for example in examples]
    bounds = [0, *accumulate(map(len, rows))]
    offsets = [
        None if layout.joined else [start for start, _ in example.token_offsets()]
        for example, layout in zip(examples, layouts, strict=True)
    ]
    ends, labels, separators = list[int](), list[str](), list[int]()
    for example, layout, offset in zip(examples, layouts, bounds, strict=False):
        for name, layer in layout.layers.items():
            for first, stop, kind in layer:
                ends += (offset + first, offset + stop - 1)
                labels.append(kind if name == TAG else f"{name}:{kind}")
                # Without prefixes, only the word between two entities of a type keeps them apart.
                if example.tags and example.tags[first] == kind and stop < layer[-1][0]:
                    separators.append(offset + stop)
    firsts = np.array(bounds, np.int64)
    owners, heads, anchored, spans = lay_tokens(
        batch.starts,
        firsts,
        lengths_of(list(chain.from_iterable(rows))),
        _per_token(rows, offsets),
        _per_token(rows, [example.heads for example in examples]),
        np.array(ends, np.int64),
    )
    if separators:
        anchored[separators] = True
    batch.spans = np.concatenate((batch.spans, spans))
    columns, numbers = [layout.carried for layout in layouts], np.arange(len(heads))
    no_donors = np.full(len(heads), NO_TOKEN)
    batch.tokens = Tokens(owners, firsts, columns, heads, anchored, numbers, no_donors)
    return labels
