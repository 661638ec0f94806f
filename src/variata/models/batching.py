"""Groups inputs of like length, so that little time goes into padding."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from variata.models.loading import Loaded

_TOKENS_ON_CPU, _TOKENS_ON_GPU = 1024, 16384
_SURROGATES = re.compile("[\ud800-\udfff]")


def readable(text: str) -> str:
    """The text without the halves of surrogate pairs, which tokenizers refuse."""
    return _SURROGATES.sub("\ufffd", text)


def token_ids(model: Loaded, texts: Sequence[str], **options: Any) -> list[list[int]]:
    if not texts:
        return []
    return list(model.tokenizer(list(map(readable, texts)), verbose=False, **options)["input_ids"])


def by_length(
    model: Loaded, rows: Sequence[Sequence[int]], left: bool = False, scale: int = 1
) -> Iterator[tuple[list[int], dict[str, Any]]]:
    """The positions of some rows, and those rows padded on the right or the `left`."""
    import torch

    device, padding = model.network.device, model.tokenizer.pad_token_id or 0
    budget = scale * (_TOKENS_ON_CPU if device.type == "cpu" else _TOKENS_ON_GPU)
    order = sorted(range(len(rows)), key=lambda row: -len(rows[row]))
    done = 0
    while done < len(order):
        width = max(len(rows[order[done]]), 1)
        group = order[done : done + max(budget // width, 1)]
        group = [row for row in group if len(rows[row]) + 4 >= 0.8 * width]
        ids = torch.full((len(group), width), padding)
        seen = torch.zeros_like(ids)
        for line, row in enumerate(group):
            place = slice(width - len(rows[row]), width) if left else slice(len(rows[row]))
            ids[line, place], seen[line, place] = torch.tensor(rows[row]), 1
        yield group, {"input_ids": ids.to(device), "attention_mask": seen.to(device)}
        done += len(group)
