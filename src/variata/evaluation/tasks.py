"""What is predicted for a row: one class, entities, or a plain tag for each token."""

import re
from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import Any

from variata.annotations.example import Example
from variata.annotations.schemes import OUTSIDE, entities, is_entity_tags
from variata.dataset.labels import SEVERAL_CLASSES, class_of
from variata.errors import RowError, VariataError
from variata.transforms.tagger import PUNCTUATION

# A word, or one other character. Not \w, which would cut words at Indic and Thai vowel signs.
WORD = re.compile(rf"[^\s{PUNCTUATION}]+|\S")

Answer = Any  # A class's name, or a list of tags.
Unit = tuple[Hashable, str]  # What is scored: a place in the row, and a class.


class Task(StrEnum):
    CLASSIFICATION = "classification"
    ENTITIES = "entities"
    TAGS = "tags"

    @classmethod
    def of(cls, rows: Sequence[Example]) -> "Task":
        """Tags come first, then class labels, then spans."""
        if any(row.tags for row in rows):
            is_entities = is_entity_tags([tag for row in rows for tag in row.tags or ()])
            return cls.ENTITIES if is_entities else cls.TAGS
        if any(row.label is not None for row in rows):
            return cls.CLASSIFICATION
        if any(row.spans for row in rows):
            return cls.ENTITIES
        raise VariataError("the rows have no labels, tags or spans; name the label column")

    @property
    def metric(self) -> str:
        """The name of micro F1 for this task."""
        return "entity_f1" if self is Task.ENTITIES else "accuracy"

    def check(self, rows: Sequence[Example], name: str) -> None:
        for number, row in enumerate(rows):
            if problem := self._problem(row):
                raise VariataError(f"{name}: {RowError(number, problem)} ({row.text[:40]!r})")

    def _problem(self, row: Example) -> str:
        if self is not Task.CLASSIFICATION:
            needs_tags = self is Task.TAGS or (row.tokens and not row.spans)
            return "no tags" if needs_tags and row.tags is None else ""
        if isinstance(row.label, SEVERAL_CLASSES):
            return "several labels; evaluation takes one class for each row"
        return "no label" if self.answer(row) is None else ""

    def answer(self, row: Example) -> Answer:
        """What a learner should predict. Entities are in BIO, whatever the row's own scheme."""
        if self is Task.CLASSIFICATION:
            return class_of(row.label, 0)
        if self is Task.TAGS:
            return row.tags
        tags = [OUTSIDE] * len(tokens_of(row))
        for first, stop, kind in entities(row.tags) if row.tags else _span_entities(row):
            if set(tags[first:stop]) == {OUTSIDE}:  # Of overlapping spans, the longest is kept.
                tags[first:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - first - 1)
        return tags

    def classes(self, rows: Sequence[Example]) -> set[str]:
        return {name for row in rows for _, name in self.units(self.answer(row))}

    def units(self, answer: Answer) -> set[Unit]:
        if self is Task.CLASSIFICATION:
            return {(0, answer)}
        if self is Task.TAGS:
            return set(enumerate(answer))
        return {((first, stop), kind) for first, stop, kind in entities(answer)}


def _offsets(row: Example) -> list[tuple[int, int]]:
    return row.token_offsets() if row.tokens else [m.span() for m in WORD.finditer(row.text)]


def tokens_of(row: Example) -> list[str]:
    return row.tokens or WORD.findall(row.text)


def _span_entities(row: Example) -> list[tuple[int, int, str]]:
    offsets, found = _offsets(row), []
    for span in sorted(row.spans, key=lambda span: span.start - span.end):
        inside = [n for n, (a, b) in enumerate(offsets) if a < span.end and b > span.start]
        if inside:
            found.append((inside[0], inside[-1] + 1, str(span.label)))
    return found
