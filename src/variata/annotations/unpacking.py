"""An edited batch back into Examples."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from variata.annotations.example import Example, Span
from variata.annotations.heads import follow_heads
from variata.annotations.packing import Layout, stays_in_place
from variata.annotations.schemes import OUTSIDE, is_chunk_tags, is_entity_tags, mend, retag
from variata.engine.batch import Batch
from variata.engine.marks import END, START
from variata.engine.tokens import TAG, Tokens

UNKNOWN_TAG = "X"  # Universal Dependencies' tag for a word of no class.


def unpack(batch: Batch, examples: Sequence[Example], layouts: Sequence[Layout]) -> list[Example]:
    spans = batch.spans[:, :2] - batch.starts[batch.rows_at(batch.spans[:, START])][:, None]
    starts, ends = map(iter, spans.T.tolist())
    results = []
    for example, text in zip(examples, batch.strings(), strict=True):
        result = Example.__new__(Example)  # Valid by construction, so not checked again.
        result.text, result.label = text, example.label
        result.spans = [Span(next(starts), next(ends), span.label) for span in example.spans]
        result.tokens, result.tags, result.columns, result.heads = None, None, {}, None
        results.append(result)
    if batch.tokens is not None:
        _unpack_tokens(batch, batch.tokens, examples, layouts, results)
    return results


def _unpack_tokens(
    batch: Batch,
    tokens: Tokens,
    examples: Sequence[Example],
    layouts: Sequence[Layout],
    results: Sequence[Example],
) -> None:
    starts, ends = tokens.ranges()
    bounds = starts.searchsorted(batch.starts)
    rows = np.arange(len(batch)).repeat(np.diff(bounds))
    owners = tokens.owners[starts]
    positions = np.arange(len(starts)) - bounds[rows]
    sources = np.maximum(tokens.sources[owners] - tokens.firsts[rows], -1)
    donors = tokens.donors[owners]
    rearranged = np.diff(bounds) != np.diff(tokens.firsts)
    rearranged[rows[(sources != positions) | (donors >= 0)]] = True
    # A row can be split at its spaces if one stands between every two tokens and nowhere else.
    spaces = np.diff(np.flatnonzero(batch.text == 32).searchsorted(batch.starts))
    splits = spaces == np.diff(bounds) - 1
    splits[rows[(batch.text[ends] != 32) & (ends != batch.starts[rows + 1] - 1)]] = False

    tagged = batch.spans[sum(len(example.spans) for example in examples) :]
    offsets = bounds[batch.rows_at(tagged[:, START])]
    firsts = ends.searchsorted(tagged[:, START], "right") - offsets
    stops = starts.searchsorted(tagged[:, END]) - offsets
    moved = zip(firsts.tolist(), stops.tolist(), strict=True)
    limits, all_sources, all_donors = bounds.tolist(), sources.tolist(), donors.tolist()
    flags = zip(splits.tolist(), rearranged.tolist(), strict=True)
    for row, (can_split, is_rearranged) in enumerate(flags):
        example, result, layout = examples[row], results[row], layouts[row]
        if example.tokens is None:
            continue
        own = slice(limits[row], limits[row + 1])
        if can_split and layout.joined:
            result.tokens = result.text.split(" ")
        else:
            begin = batch.starts[row]
            ranges = zip((starts[own] - begin).tolist(), (ends[own] - begin).tolist(), strict=True)
            result.tokens = [result.text[start:end] for start, end in ranges]
        if is_rearranged:
            donated = {at: tokens.donated[d] for at, d in enumerate(all_donors[own]) if d >= 0}
            _rearrange(example, layout, all_sources[own], donated, moved, result)
            continue
        for layer in layout.layers.values():
            for _ in layer:
                next(moved)
        result.tags = None if example.tags is None else example.tags.copy()
        result.heads = None if example.heads is None else example.heads.copy()
        result.columns = {name: values.copy() for name, values in example.columns.items()}


def _rearrange(
    example: Example,
    layout: Layout,
    sources: Sequence[int],
    donated: Mapping[int, Mapping[str, Any]],
    moved: Iterator[tuple[int, int]],
    result: Example,
) -> None:
    columns: dict[str, list[Any]] = {}
    for name, layer in layout.layers.items():
        tags = (example.tags or []) if name == TAG else example.columns[name]
        columns[name] = retag(tags, layer, list(islice(moved, len(layer))), len(sources))
    for name, values in layout.carried.items():
        fixed = stays_in_place(name)
        chunks = not fixed and name != TAG and is_entity_tags(values) and is_chunk_tags(values)
        filler = OUTSIDE if chunks else _filler(name, values)
        padded: list[Any] = [*values, filler]
        new = [padded[source] for source in sources]
        if not fixed:
            for position, donor in donated.items():
                new[position] = donor.get(name, filler)
        columns[name] = mend(new, values) if chunks else new
    if example.heads is not None:
        result.heads, extras = follow_heads(example.heads, sources)
        for position in extras if "deprel" in columns else ():
            columns["deprel"][position] = "dep"
    result.tags = columns.get(TAG)
    result.columns = {name: columns[name] for name in example.columns}


def _filler(name: str, values: Sequence[Any]) -> str | None:
    """The value of a token that has none."""
    if name == TAG:
        return UNKNOWN_TAG
    return "_" if isinstance(values[0], str) and not str(name).startswith("_") else None
