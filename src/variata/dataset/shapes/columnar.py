"""Arrow columns of tokens or spans as ColumnarRows, and back.

Anything unusual, a fault included, gives None, and is then read row by row.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from variata.annotations.columnar import SpanRows, TokenRows
from variata.annotations.lists import as_lists, firsts_of, is_text, items_of, whole
from variata.dataset.shapes.classes import Classes
from variata.dataset.shapes.span_cells import LABEL_KEYS, SURFACE_KEYS, offset_keys
from variata.dataset.tables import Indices, Rows, Table, pick
from variata.engine.tokens import TAG
from variata.errors import VariataError


def _is_whole_numbers(items: Any) -> bool:
    return str(getattr(items, "type", "")).startswith(("int", "uint")) and not items.null_count


def _is_utf8(texts: Any) -> bool:
    """A damaged file can hold other bytes, whose lengths would lead kernels out of bounds."""
    try:
        texts.validate(full=True)
    except ValueError:
        return False
    return True


def token_rows(
    table: Table,
    tokens: str,
    tags: str | None,
    others: Sequence[str],
    classes: Mapping[str, Classes],
) -> TokenRows | None:
    words = items_of(lists := table.arrow(tokens))
    if not is_text(words) or lists.null_count or not len(words):
        return None
    import pyarrow as pa
    import pyarrow.compute as pc

    if not pc.min(pc.binary_length(words)).as_py():
        return None
    firsts = firsts_of(whole(lists))
    lists = as_lists(firsts, words.cast(pa.large_string()))
    columns = {"text": pc.binary_join(lists, pa.scalar(" ", pa.large_string())), "tokens": lists}
    for name in [*filter(None, [tags]), *others]:
        items = items_of(cells := table.arrow(name))
        may_be_numbers = name in classes or name != tags
        if not (is_text(items) or (may_be_numbers and _is_whole_numbers(items))):
            return None
        if cells.null_count or name in columns or (firsts_of(whole(cells)) != firsts).any():
            return None
        coded = items.dictionary_encode()
        if name in classes:
            try:
                names = classes[name].decode(coded.dictionary.to_pylist())
            except VariataError:
                return None
            coded = pa.DictionaryArray.from_arrays(coded.indices, names, safe=False)
        columns[TAG if name == tags else name] = as_lists(firsts, coded)
    return TokenRows(pa.table(columns)) if _is_utf8(columns["text"]) else None


def token_changes(
    rows: TokenRows, tokens: str, tags: str | None, classes: Mapping[str, Classes]
) -> dict[str, Rows]:
    import pyarrow as pa

    def decoded(name: str, lists: Any) -> Any:
        items = lists.flatten()
        values = items.dictionary
        if name in classes:
            used = values.take(np.bincount(items.indices).nonzero()[0]).to_pylist()
            numbers = dict(zip(used, classes[name].encode(used), strict=True))
            values = pa.array(map(numbers.get, values.to_pylist()), pa.int64())
        return as_lists(firsts_of(lists), values.take(items.indices))

    changes = {tokens: rows.table.column(1)}
    for key in rows.table.column_names[2:]:
        name = tags if tags and key == TAG else key
        changes[name] = pa.chunked_array([decoded(name, c) for c in rows.table[key].chunks])
    return changes


def _fields(spans: Any) -> dict[str, Any]:
    return {field.name: own for field, own in zip(spans.type, spans.flatten(), strict=True)}


def span_rows(texts: Rows, cells: Any) -> SpanRows | None:
    items = items_of(cells)
    if not is_text(texts) or texts.null_count or not hasattr(items, "field"):
        return None
    import pyarrow as pa
    import pyarrow.compute as pc

    fields = _fields(items)
    offsets = [fields[key] for key in offset_keys(fields) or ()]
    labels = next((fields[key] for key in LABEL_KEYS if key in fields), pa.nulls(len(items)))
    if not offsets or not all(map(_is_whole_numbers, offsets)) or labels.type.num_fields:
        return None
    firsts, (starts, ends) = firsts_of(whole(cells)), (side.to_numpy() for side in offsets)
    lengths = np.asarray(pc.utf8_length(texts)).repeat(np.diff(firsts))
    if not ((starts >= 0) & (starts < ends) & (ends <= lengths)).all() or not _is_utf8(texts):
        return None
    spans = pa.StructArray.from_arrays([*offsets, labels], ["start", "end", "label"])
    columns = [texts.cast(pa.large_string()), as_lists(firsts, spans)]
    return SpanRows(pa.table(columns, ["text", "spans"]))


def span_changes(
    rows: SpanRows, table: Table, source: Indices, text: str, spans: str
) -> dict[str, Rows]:
    import pyarrow as pa

    cells = whole(table.arrow(spans).take(source))
    fields, firsts = _fields(cells.flatten()), firsts_of(cells)
    keys, moved = offset_keys(fields) or (), whole(rows.table.column(1)).flatten().flatten()[:2]
    for key in (key for key in SURFACE_KEYS if is_text(fields.get(key))):
        holders = np.arange(len(source)).repeat(np.diff(firsts))
        olds = _covered(pick(table.texts(text), source[holders]), *map(fields.get, keys))
        news = _covered(rows.texts.take(holders), *moved)
        given = zip(fields[key].to_pylist(), olds, news, strict=True)
        surfaces = [new if value == old else value for value, old, new in given]
        fields[key] = pa.array(surfaces, fields[key].type)
    fields.update(zip(keys, moved, strict=True))
    items = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    lists = pa.LargeListArray.from_arrays(firsts, items, mask=cells.is_null())
    return {text: rows.texts, spans: lists}


def _covered(*columns: Any) -> list[str]:
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return [text[start:end] for text, start, end in rows]
