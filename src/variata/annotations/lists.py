"""Arrow arrays of lists."""

from typing import Any

import numpy as np

from variata.engine.arrow import take_runs
from variata.engine.jit import Array


def whole(column: Any) -> Any:
    """A column as one array."""
    if not hasattr(column, "chunks"):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def is_text(array: Any) -> bool:
    return str(getattr(array, "type", "")) in ("string", "large_string")


def items_of(column: Any) -> Any:
    """The items of a column of lists; None if it is something else, or an item is missing."""
    if not str(getattr(column, "type", "")).startswith(("list<", "large_list<")):
        return None
    items = whole(column).flatten()
    return None if items.null_count else items


def firsts_of(lists: Any) -> Array:
    """Where each of a list array's rows starts in `lists.flatten()`, and where the last ends."""
    lengths = lists.value_lengths()
    lengths = lengths.fill_null(0) if lengths.null_count else lengths
    return np.append(0, lengths.to_numpy().cumsum(dtype=np.int64))


def as_lists(firsts: Array, items: Any) -> Any:
    import pyarrow as pa

    return pa.LargeListArray.from_arrays(firsts, items)


def take(column: Any, rows: Array) -> Any:
    """`column.take(rows)`, several times as fast for lists of strings."""
    import pyarrow as pa

    if not column.type.num_fields or column.null_count:
        return column.take(rows)
    column = whole(column)
    if not is_text(items := items_of(column)):
        return column.take(rows)
    bounds = firsts_of(column)
    firsts, stops = bounds[rows], bounds[rows + 1]
    taken = take_runs(items.cast(pa.large_string()), firsts, stops)
    return as_lists(np.append(0, (stops - firsts).cumsum()), taken).cast(column.type)
