"""Examples into a batch."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from variata.annotations.columns import Column
from variata.annotations.example import Example
from variata.annotations.tagging import ABSENT, TEXTS, VALUES
from variata.annotations.token_tables import NONE_GIVEN, NOT_GIVEN, TokenTable
from variata.engine.batch import Batch
from variata.engine.buffers import lengths_of
from variata.engine.jit import Array
from variata.engine.marks import LABELLED
from variata.engine.tokens import TAG
from variata.errors import RowError

# Kernels check no bounds, so what a user may have altered in an Example is checked again here.
_ALTERED = "the Example was altered after it was made, and its {} no longer fit"


def pack(examples: Sequence[Example], lengths: Array) -> tuple[Batch, TokenTable | None]:
    """The batch's spans are the character spans of all rows, then their entities."""
    batch = Batch.of([example.text for example in examples], lengths)
    spans: list[int] = []
    labels, has_tokens = [], False
    for row, (example, at) in enumerate(zip(examples, batch.starts.tolist(), strict=False)):
        has_tokens |= example.tokens is not None
        for start, end, label in example.spans:
            if not 0 <= start < end <= len(example.text):
                raise RowError(row, _ALTERED.format("spans"))
            spans += (at + start, at + end, LABELLED)
            labels.append(label)
    if spans:
        batch.spans, batch.labels = np.array(spans, np.int64).reshape(-1, 3), labels
    return batch, _pack_tokens(examples, batch) if has_tokens else None


def _flat(name: str, rows: Sequence[Any], counts: list[int], filler: Any) -> list[Any]:
    """One value for each token of the batch; `filler` in the rows that are None."""
    flat: list[Any] = []
    for row, (values, count) in enumerate(zip(rows, counts, strict=True)):
        if values is not None and len(values) != count:
            raise RowError(row, _ALTERED.format(name))
        flat += [filler] * count if values is None else values
    return flat


def _column(name: str, rows: Sequence[Any], counts: list[int]) -> Column:
    values = _flat("tags" if name == TAG else "columns", rows, counts, "_")
    roles = [ABSENT if not row else TEXTS if isinstance(row[0], str) else VALUES for row in rows]
    return Column(name, values, None, np.array(roles, np.int8), (row[0] for row in rows if row))


def _numbers(name: str, rows: Sequence[Any], counts: list[int]) -> Array:
    return np.array(_flat(name, rows, counts, NOT_GIVEN), np.int64) if any(rows) else NONE_GIVEN


def _pack_tokens(examples: Sequence[Example], batch: Batch) -> TokenTable:
    rows = [example.tokens or () for example in examples]
    counts, tokens, offsets = list(map(len, rows)), list[str](), list[Any]()
    for row, (example, own) in enumerate(zip(examples, rows, strict=True)):
        tokens += own
        is_joined = not own or example.text == " ".join(own)
        offsets.append(None if is_joined else [start for start, _ in example.token_offsets()])
        if example.heads and max(example.heads) > len(own):
            raise RowError(row, _ALTERED.format("heads"))
    tags = [example.tags for example in examples]
    columns = [_column(TAG, tags, counts)] if any(tags) else []
    for name in dict.fromkeys(chain.from_iterable(example.columns for example in examples)):
        columns.append(_column(name, [example.columns.get(name) for example in examples], counts))
    return TokenTable(
        batch,
        np.array([0, *accumulate(counts)], np.int64),
        lengths_of(tokens),
        columns,
        _numbers("tokens", offsets, counts),
        _numbers("heads", [example.heads for example in examples], counts),
    )
