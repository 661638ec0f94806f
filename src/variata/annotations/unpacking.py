"""An edited batch back into Examples."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from variata.annotations.example import Example, Span
from variata.annotations.heads import follow_heads
from variata.annotations.token_tables import TokenTable
from variata.engine.batch import Batch
from variata.engine.remap import NO_TOKEN
from variata.engine.tokens import TAG


def unpack(batch: Batch, examples: Sequence[Example], table: TokenTable | None) -> list[Example]:
    spans, results = iter(batch.spans.tolist()), []
    for example, text, at in zip(examples, batch.strings(), batch.starts.tolist(), strict=False):
        result = Example.__new__(Example)  # Valid by construction, so not checked again.
        result.text, result.label = text, example.label
        result.tokens = result.tags = result.heads = None
        result.spans, result.columns = [], {}
        for _, _, label in example.spans:
            start, end, _ = next(spans)
            result.spans.append(Span(start - at, end - at, label))
        results.append(result)
    if table is not None:
        _unpack_tokens(table, examples, results)
    return results


def _unpack_tokens(
    table: TokenTable, examples: Sequence[Example], results: Sequence[Example]
) -> None:
    new = table.read()
    tokens, firsts = table.batch.slices(new.begins, new.ends), new.firsts.tolist()
    rearranged = new.rearranged.tolist()
    columns: dict[str, list[Any]] = {}
    for column in table.columns if any(rearranged) else ():
        codes = table.codes(column, new)
        columns[column.name] = np.fromiter(column.values, object)[codes].tolist()
    for row, (example, result) in enumerate(zip(examples, results, strict=True)):
        if example.tokens is None:
            continue
        own, moved = slice(firsts[row], firsts[row + 1]), rearranged[row]
        result.tokens = tokens[own]
        if example.tags is not None:
            result.tags = columns[TAG][own] if moved else example.tags[:]
        for name, values in example.columns.items():
            result.columns[name] = columns[name][own] if moved else values[:]
        if example.heads is not None and not moved:
            result.heads = example.heads[:]
        elif example.heads is not None:
            sources = np.maximum(new.sources[own] - table.tokens.firsts[row], NO_TOKEN).tolist()
            result.heads, extras = follow_heads(example.heads, sources)
            for position in extras if "deprel" in result.columns else ():
                result.columns["deprel"][position] = "dep"
