"""A collator that tokenises rows after they have been augmented."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

from variata.annotations.columns import UNKNOWN_TAG
from variata.annotations.example import Example
from variata.dataset import Columns, Records
from variata.dataset.columns import (
    TAG_NAMES,
    TOKEN_NAMES,
    find,
    label_column,
    named,
    text_columns,
)
from variata.dataset.shapes.classes import UNLABELLED
from variata.dataset.tables import NESTED, is_missing, to_list
from variata.errors import VariataError
from variata.extras import require

torch = require("torch", "transformers")

# The label that PyTorch's cross-entropy leaves out.
IGNORED = -100


def _record(row: Any) -> dict[str, Any]:
    if isinstance(row, Mapping):
        return dict(row)
    if isinstance(row, Example):
        if row.tags is not None:
            return {"tokens": row.tokens, "tags": row.tags, "label": row.label}
        return {"text": row.text, "label": row.label}
    if isinstance(row, str):
        return {"text": row}
    if isinstance(row, tuple | list) and len(row) == 2:
        return {"text": row[0], "label": row[1]}
    raise VariataError(f"expected a dictionary, an Example or (text, label), not {row!r:.60}")


class Collator:
    """Tokenises and pads rows for sequence or token classification, and adds their `labels`.

    It adds no noise: a Trainer evaluates with the same collator, so that is the training set's
    job. `labels` are the class or tag names in the model's order, for rows that hold names.
    Further options go to the tokenizer.
    """

    def __init__(
        self,
        tokenizer: Any,
        labels: Sequence[str] | Mapping[str, int] | None = None,
        *,
        text_column: str | Sequence[str] | None = None,
        label_column: str | None = None,
        tags_column: str | None = None,
        **tokenizer_options: Any,
    ) -> None:
        if not callable(tokenizer) or not hasattr(tokenizer, "pad"):
            raise VariataError(f"expected a tokenizer, not {tokenizer!r:.60}")
        self.tokenizer = tokenizer
        listed = {name: number for number, name in enumerate(() if labels is None else labels)}
        self.numbers = dict(labels) if isinstance(labels, Mapping) else listed
        self.columns = Columns(text_column, label_column, tags_column)
        self.options = {"padding": True, "truncation": True, **tokenizer_options}

    def __call__(self, rows: Sequence[Any]) -> dict[str, Any]:
        table, columns = Records(list(map(_record, rows))), self.columns
        if set(table.names) <= {"label", "labels", "label_ids"}:
            raise VariataError("the rows have no text; give a Trainer remove_unused_columns=False")
        tokens = find(table.names, columns.texts or TOKEN_NAMES)
        if tokens and table.is_nested(tokens):
            return self._words(table, tokens)
        names = text_columns(table.names, columns)
        if len(names) > 2:
            raise VariataError(f"a tokenizer takes one text or a pair, not {len(names)}")
        texts = [[text or "" for text in table.texts(name)] for name in names]
        tags = columns.tags or find(table.names, ("tags", "ner_tags", "slots"))
        if tags and columns.label is None and not label_column(table.names, columns, names):
            raise VariataError(f"the tags in {tags!r} need their words as a list in 'tokens'")
        encoded = self.tokenizer(*texts, return_tensors="pt", **self.options)
        return {**encoded, **self._row_labels(table, names)}

    def _words(self, table: Records, tokens: str) -> dict[str, Any]:
        words = list(map(to_list, table.values(tokens)))
        encoded = self.tokenizer(
            words, is_split_into_words=True, return_tensors="pt", **self.options
        )
        name = None
        if self.columns.tags:
            name = named(table.names, self.columns.tags)
        elif self.columns.label is None:
            name = find(list(filter(table.is_nested, table.names)), TAG_NAMES)
        if name is None:
            return {**encoded, **self._row_labels(table, [tokens])}
        labels = []
        for row, tags in enumerate(map(to_list, table.values(name))):
            if len(tags) != len(words[row]):
                raise VariataError(f"{len(words[row])} tokens, but {len(tags)} values in {name!r}")
            numbers, owners = list(map(self._tag_number, tags)), encoded.word_ids(row)
            # Only a word's first piece is scored.
            pairs = zip(owners, [None, *owners], strict=False)
            labels.append([IGNORED if own in (None, last) else numbers[own] for own, last in pairs])
        return {**encoded, "labels": torch.tensor(labels)}

    def _tag_number(self, tag: Any) -> int:
        is_filler = tag in (UNKNOWN_TAG, "_") and tag not in self.numbers
        return IGNORED if is_filler else self._number(tag)

    def _number(self, label: Any) -> int:
        if label in self.numbers:
            return self.numbers[label]
        if is_missing(label) or label == UNLABELLED:
            return IGNORED
        if isinstance(label, Integral):
            return int(label)
        raise VariataError(f"{label!r:.60} is not in labels=, which lists the model's classes")

    def _row_labels(self, table: Records, texts: Sequence[str]) -> dict[str, Any]:
        name = label_column(table.names, self.columns, texts)
        values = table.values(name) if name else []
        if all(map(is_missing, values)):
            return {}
        if any(isinstance(value, NESTED) for value in values):
            return {"labels": torch.tensor(list(map(self._mask, values)), dtype=torch.float32)}
        is_score = all(isinstance(v, Real) and not isinstance(v, Integral) for v in values)
        if is_score and not self.numbers:
            return {"labels": torch.tensor(values, dtype=torch.float32)}
        return {"labels": torch.tensor(list(map(self._number, values)))}

    def _mask(self, label: Any) -> list[float]:
        """A 0 or 1 for each class. With `labels`, a row lists its classes; without, it is one."""
        values = [] if is_missing(label) else to_list(label)
        if not self.numbers:
            if not all(isinstance(value, Real) and 0 <= float(value) <= 1 for value in values):
                raise VariataError(f"to read the classes {values!r:.60}, list all in labels=")
            return values
        if len(values) == len(self.numbers) > 2 and set(values) <= {0, 1}:
            return values
        chosen = set(map(self._number, values))
        return [number in chosen for number in range(len(self.numbers))]
