"""The negations and vulgar words that guards look for."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from variata.engine.batch import Batch
from variata.engine.chars import char_table
from variata.engine.guards import NEGATIONS, SPANS, VULGAR
from variata.engine.index import build_index
from variata.engine.jit import Array
from variata.engine.marks import FROZEN, LABELLED, any_marked
from variata.engine.sites import LETTERS, find_sites
from variata.lexicons.wordlists import negations, vulgar

_APOSTROPHES, _BLANK = (0x27, 0x2019), np.uint32(0x20)


@cache
def blocked_words() -> Array:
    kinds = dict.fromkeys(sorted(vulgar()), VULGAR)
    return build_index(kinds | dict.fromkeys(sorted(negations()), NEGATIONS))


@cache
def _vulgar_as_negations() -> Array:
    """An index with which the selector freezes vulgar words as it would negations."""
    return build_index(dict.fromkeys(sorted(vulgar()), NEGATIONS))


def select(
    batch: Batch,
    keys: Array,
    marks: Array,
    unit: int,
    guards: int,
    *,
    avoid: int = 0,
    rate: float = 1.0,
) -> tuple[Array, Array]:
    """The batch's sites and counts. Adds guarded text to `marks`: at rate 1, all of it."""
    return find_sites(
        char_table(), blocked_words(), batch.text, batch.starts, keys, marks, batch.annotated,
        unit, guards, avoid_under(avoid, guards), rate, batch.tally,
    )  # fmt: skip


def avoid_under(avoid: int, guards: int) -> int:
    return avoid if guards & SPANS else avoid & ~LABELLED


def _mark_guarded(batch: Batch, keys: Array, marks: Array, index: Array, guards: int) -> None:
    find_sites(
        char_table(), index, batch.text, batch.starts, keys, marks, False,
        LETTERS, guards, 0, 0.0, guards & NEGATIONS != 0,
    )  # fmt: skip


def guarded_marks(batch: Batch, guards: int, rows: Array | None = None) -> Array:
    """The batch's marks, with all text frozen that `guards` cover in the rows that are not 0."""
    marks, keys = batch.marks(), np.ones(len(batch), np.int64) if rows is None else rows
    _mark_guarded(batch, keys.astype(np.int64), marks, blocked_words(), guards)
    return marks


def is_guarded(texts: Sequence[str], guards: int) -> Array:
    """For each text, whether it holds something that `guards` cover, vulgar words included."""
    batch = Batch.of(texts)
    marks = guarded_marks(batch, guards)
    if guards & VULGAR:
        batch.text[np.isin(batch.text, _APOSTROPHES)] = _BLANK  # Hides n't.
        every = np.ones(len(batch), np.int64)
        _mark_guarded(batch, every, marks, _vulgar_as_negations(), NEGATIONS)
    return any_marked(marks, batch.starts[:-1], batch.starts[1:], FROZEN)


def safe_to_add(texts: Sequence[str], guards: int) -> list[str]:
    """The texts that bring in no negation and nothing vulgar, as far as `guards` ask."""
    unsafe = is_guarded(texts, guards & (NEGATIONS | VULGAR))
    return [text for text, refused in zip(texts, unsafe.tolist(), strict=True) if not refused]
