"""Character spans in a cell, as Doccano, Prodigy, spaCy and Hugging Face write them."""

from bisect import bisect_left, bisect_right
from numbers import Integral
from typing import Any

from variata.annotations.example import Example, Span
from variata.dataset.columns import find
from variata.dataset.tables import NESTED, to_list
from variata.errors import VariataError

OFFSET_KEYS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("start_char", "end_char"),
    ("startOffset", "endOffset"),
    ("begin", "end"),
)
_SPAN_NAMES = ("spans", "entities", "ents", "label", "labels", "annotations", "mentions", "slots")
LABEL_KEYS = ("label", "type", "entity", "labels", "tag")
SURFACE_KEYS = ("text", "value", "word", "mention")


def offset_keys(item: Any) -> tuple[Any, Any] | None:
    """Where a span keeps its start and end, or None if `item` is no span."""
    if isinstance(item, dict):
        return next((keys for keys in OFFSET_KEYS if keys[0] in item and keys[1] in item), None)
    return (0, 1) if isinstance(item, NESTED) and len(item) >= 2 else None


def holds_spans(name: str, item: Any) -> bool:
    keys = offset_keys(item)
    if keys is None:
        return False
    if find([name], _SPAN_NAMES):
        return isinstance(item, dict) or str(item[0]).replace(".", "").isdigit()
    # Elsewhere a pair of numbers could be anything, such as a time range.
    if isinstance(item, dict):
        labelled = any(key in item for key in LABEL_KEYS)
    else:
        labelled = len(item) == 3 and isinstance(item[2], str)
    return labelled and all(isinstance(item[key], Integral) for key in keys)


def _inner_key(cell: dict[Any, Any]) -> str | None:
    return next((key for key in _SPAN_NAMES if isinstance(cell.get(key), NESTED)), None)


def span_items(cell: Any) -> list[Any]:
    """A list as it is, or out of spaCy's {"entities": [...]} or Hugging Face's object of lists."""
    if not isinstance(cell, dict):
        return to_list(cell) if isinstance(cell, NESTED) else []
    if (keys := offset_keys(cell)) and isinstance(cell[keys[0]], NESTED):
        count = len(cell[keys[0]])
        lists = {
            k: to_list(v) for k, v in cell.items() if isinstance(v, NESTED) and len(v) == count
        }
        return [{key: values[n] for key, values in lists.items()} for n in range(count)]
    return span_items(cell[key]) if (key := _inner_key(cell)) else []


def with_items(cell: Any, new: list[Any]) -> Any:
    if not isinstance(cell, dict):
        return new
    if (keys := offset_keys(cell)) and isinstance(cell[keys[0]], NESTED):
        return cell | {key: [item[key] for item in new] for key in new[0]}
    key = _inner_key(cell)
    return cell | {key: with_items(cell[key], new)}


def read_span(item: Any) -> Span:
    keys = offset_keys(item)
    if keys is None or not all(isinstance(item[key], Integral) for key in keys):
        raise VariataError(f"a span needs a start and an end in whole numbers: {item!r:.80}")
    if isinstance(item, dict):
        label = next((item[key] for key in LABEL_KEYS if key in item), None)
    else:
        label = item[2] if len(item) > 2 else None
    label = tuple(label) if isinstance(label, list) else label
    return Span(item[keys[0]], item[keys[1]], label)


def write_span(item: Any, span: Span, old: str, new: str, tokens: list[Any]) -> Any:
    if not isinstance(item, dict):
        moved = [span.start, span.end, *item[2:]]
        return tuple(moved) if isinstance(item, tuple) else moved
    start, end = offset_keys(item) or ("start", "end")
    surface = old[item[start] : item[end]]
    item = {**item, start: span.start, end: span.end}
    item.update({k: new[span.start : span.end] for k in SURFACE_KEYS if item.get(k) == surface})
    if tokens and "token_start" in item:
        item["token_start"] = bisect_right(tokens, span.start, key=lambda token: token["end"])
        item["token_end"] = bisect_left(tokens, span.end, key=lambda token: token["start"]) - 1
    return item


def cell_like(cell: Any, row: Example) -> Any:
    """A cell in the form of another, with room for this row's spans."""
    model = span_items(cell)[0]
    if not isinstance(model, dict):
        kind = tuple if isinstance(model, tuple) else list
        return with_items(cell, [kind(span) for span in row.spans])
    if not row.spans and isinstance(cell, dict) and offset_keys(cell):
        return cell | {key: [] for key in model}
    label = next(key for key in LABEL_KEYS if key in model)
    kept = {*(offset_keys(model) or ()), *SURFACE_KEYS, "token_start"}
    blank = {key: value if key in kept else None for key, value in model.items()}
    return with_items(cell, [blank | {label: span.label} for span in row.spans])
