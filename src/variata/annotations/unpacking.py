"""An edited batch back into Examples."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from variata.annotations.example import Example, Span
from variata.annotations.heads import follow_heads
from variata.annotations.packing import Layout, stays_in_place
from variata.annotations.schemes import OUTSIDE, is_chunk_tags, is_entity_tags, mend, retag
from variata.annotations.token_tables import read_tokens
from variata.engine.batch import Batch
from variata.engine.jit import Array
from variata.engine.remap import NO_TOKEN
from variata.engine.tokens import TAG, Tokens

UNKNOWN_TAG = "X"  # Universal Dependencies' tag for a word of no class.


def unpack(batch: Batch, examples: Sequence[Example], layouts: Sequence[Layout]) -> list[Example]:
    count = sum(len(example.spans) for example in examples)
    starts, ends = map(iter, batch.spans[:count, :2].T.tolist())
    results = []
    for example, text, at in zip(examples, batch.strings(), batch.starts.tolist(), strict=False):
        result = Example.__new__(Example)  # Valid by construction, so not checked again.
        result.text, result.label = text, example.label
        result.tokens = result.tags = result.heads = None
        result.spans, result.columns = [], {}
        for span in example.spans:
            result.spans.append(Span(next(starts) - at, next(ends) - at, span.label))
        results.append(result)
    if batch.tokens is not None:
        _unpack_tokens(batch, batch.tokens, batch.spans[count:], examples, layouts, results)
    return results


def _unpack_tokens(
    batch: Batch,
    tokens: Tokens,
    entities: Array,
    examples: Sequence[Example],
    layouts: Sequence[Layout],
    results: Sequence[Example],
) -> None:
    table, rows, ranges = read_tokens(
        batch.text, batch.starts, tokens.owners, tokens.firsts, tokens.sources, tokens.donors,
        entities,
    )  # fmt: skip
    moved = zip(*ranges.tolist(), strict=True)
    for example, result, layout, row in zip(examples, results, layouts, rows.tolist(), strict=True):
        if example.tokens is None:
            continue
        first, stop, splits, rearranged = row
        if splits:
            result.tokens = result.text.split(" ")
        else:
            result.tokens = [result.text[a:b] for a, b in table[:2, first:stop].T.tolist()]
        if rearranged:
            sources, donors = table[2:, first:stop].tolist()
            donated = {}
            if tokens.donated:
                donated = {at: tokens.donated[d] for at, d in enumerate(donors) if d != NO_TOKEN}
            _rearrange(example, layout, sources, donated, moved, result)
            continue
        for layer in layout.layers.values():
            for _ in layer:
                next(moved)
        result.tags = None if example.tags is None else example.tags.copy()
        result.heads = None if example.heads is None else example.heads.copy()
        for name, values in example.columns.items():
            result.columns[name] = values.copy()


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
        if layer:
            columns[name] = retag(tags, layer, list(islice(moved, len(layer))), len(sources))
        else:
            columns[name] = [OUTSIDE] * len(sources)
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
    for name in example.columns:
        result.columns[name] = columns[name]


def _filler(name: str, values: Sequence[Any]) -> str | None:
    """The value of a token that has none."""
    if name == TAG:
        return UNKNOWN_TAG
    return "_" if isinstance(values[0], str) and not str(name).startswith("_") else None
