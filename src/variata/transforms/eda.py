"""EDA (Wei and Zou 2019, "EDA: Easy Data Augmentation Techniques")."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from variata.engine.batch import Batch
from variata.engine.edits import literal_plan
from variata.engine.fused import Route
from variata.engine.guards import SPANS
from variata.engine.jit import Array
from variata.engine.marks import FROZEN
from variata.errors import VariataError
from variata.lexicons.stopsym import eda_clean
from variata.lexicons.thesauri import Source
from variata.transforms.base import Transform
from variata.transforms.composition import OneOf
from variata.transforms.options import option
from variata.transforms.shortcuts import Shortcut
from variata.transforms.synonyms import (
    DEMO_ROWS,
    LANG_HELP,
    SOURCE_HELP,
    InsertSynonyms,
    ReplaceSynonyms,
    check_source,
)
from variata.transforms.words import DeleteWords, SwapWords

Operation = Literal["replace", "insert", "swap", "delete"]
_CLEAN = re.compile("[a-z]+( [a-z]+)*")


class Eda(Transform):
    """Give each row one of four edits: replace by synonyms, insert synonyms, swap or delete."""

    alpha: float = option(default=0.1, low=0, high=1, help="Edits in a row for each of its words.")
    operations: Sequence[Operation] = option(
        default=("replace", "insert", "swap", "delete"), help="The operations to draw from."
    )
    published: bool = option(
        default=False,
        help="As the original script: keep only a-z, take any WordNet sense, spare nothing.",
    )
    lang: str | None = option(default=None, help=LANG_HELP)
    synonyms: Source | None = option(default=None, help=SOURCE_HELP)

    demo_rows: ClassVar = DEMO_ROWS

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.operations:
            raise VariataError("Eda needs at least one operation")
        if self.published and (self.synonyms is not None or self.lang not in (None, "en")):
            raise VariataError("Eda: published=True is for English and WordNet only")
        if {"replace", "insert"} & set(self.operations):
            check_source("Eda", self.lang, self.synonyms)

    def _step(self, operation: Operation) -> Transform:
        counted: dict[str, Any] = {"rate": float(self.alpha > 0), "min_edits": int(self.alpha > 0)}
        if operation == "delete":
            return DeleteWords(rate=self.alpha)
        if operation == "swap":  # One swap edits two words.
            return SwapWords(anywhere=True, max_rate=min(1.0, 2 * self.alpha), **counted)
        return (ReplaceSynonyms if operation == "replace" else InsertSynonyms)(
            max_rate=self.alpha,
            senses="all" if self.published else "common",
            lang=self.lang,
            synonyms=self.synonyms,
            **counted,
        )

    @cached_property
    def _choice(self) -> OneOf:
        return OneOf([self._step(operation) for operation in self.operations], p=self.p)

    @property
    def uses_threads(self) -> bool:
        return self._choice.uses_threads

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        if self.published:
            _clean(batch, (keys != 0) & ~batch.labelled_rows())
            guards &= SPANS
        self._choice.edit(batch, keys, guards)

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        return None if self.published else self._choice.shortcuts(guards, route)


def _clean(batch: Batch, rows: Array) -> None:
    """Clean these rows as the original script does, except for protected text."""
    marks = batch.marks()
    free = np.zeros(len(batch.text) + 1, np.bool_)
    free[1:-1] = rows.repeat(np.diff(batch.starts))
    free[batch.starts - 1] = False
    free[:-1] &= marks[: len(batch.text)] & FROZEN == 0
    starts, ends = (np.flatnonzero(free[1:] != free[:-1]) + 1).reshape(-1, 2).T
    # A space keeps the cleaned words apart from protected text beside them.
    beside = zip(
        (marks[starts - 1] & FROZEN).tolist(), (marks[ends] & FROZEN).tolist(), strict=True
    )
    cleaned = {}
    for place, (text, (left, right)) in enumerate(
        zip(batch.slices(starts, ends), beside, strict=True)
    ):
        if not _CLEAN.fullmatch(text) and (words := eda_clean(text)):
            cleaned[place] = " " * bool(left) + words + " " * bool(right)
    places = list(cleaned)
    batch.splice(literal_plan(starts[places], ends[places], [*cleaned.values()]), marks, "eda")
