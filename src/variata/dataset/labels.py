"""Which classes a row's label names."""

import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any

from variata.dataset.tables import NESTED, to_list
from variata.errors import RowError

SEVERAL_CLASSES = (*NESTED, set, frozenset)  # The types of a label that lists classes.


class TwinLabelWarning(UserWarning):
    """Two labels look like spellings of one class."""


def label_classes(label: Any) -> list[Any]:
    """The classes in a label of one value or several, in a fixed order. 0s and 1s keep theirs."""
    if isinstance(label, dict):
        label = [name for name, value in label.items() if value]
    if isinstance(label, SEVERAL_CLASSES):
        values = [repr(v) if isinstance(v, NESTED) else v for v in to_list(label)]
        return values if set(values) <= {0, 1} else sorted(values, key=repr)
    label = label.strip() if isinstance(label, str) else label
    return [] if label is None or label == "" else [label]


def class_of(label: Any, position: int) -> str | None:
    """A row's one class as text, so that a CSV file and a data frame agree; None if it has none."""
    if isinstance(label, SEVERAL_CLASSES):
        raise RowError(position, f"this needs one class for each row, not {label!r:.60}")
    label = int(label) if isinstance(label, float) and label.is_integer() else label
    return next(map(str, label_classes(label)), None)


def warn_of_twins(classes: Iterable[Any]) -> None:
    """Such labels are not merged, as "us" and "US" may really be two classes."""
    first: dict[str, str] = {}
    for name in sorted({name for name in classes if isinstance(name, str)}):
        plain = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
        if (twin := first.setdefault(plain, name)) != name:
            message = (
                f"the labels {twin!r:.60} and {name!r:.60} count as two classes; "
                "if they are one, spell them alike"
            )
            warnings.warn(message, TwinLabelWarning, stacklevel=2)
            return
