"""Copies of rows, each placed after its original."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from variata.dataset.balance import Balancer
from variata.dataset.columns import check_new_columns
from variata.dataset.corpus import Corpus, Draft, RowBatch, text_of
from variata.dataset.filters import Filter
from variata.dataset.tables import Flags, Indices, Table, pick, to_list
from variata.errors import VariataError
from variata.limits import MAX_COPIES
from variata.settings import seed_or_drawn, whole_number
from variata.transforms.base import Transform

MAX_RETRIES = 1_000
FORMULA_STARTS = frozenset("=+-@")


@dataclass(frozen=True)
class Settings:
    """Which rows to make. `variata.augment` describes the fields."""

    copies: int | None = None
    seed: int | None = None
    originals: bool = True
    balance: bool | int = False
    distinct: bool = False
    drop_conflicts: bool = False
    retries: int = 10
    source_column: str | None = None
    copy_column: str | None = None
    epoch: int = 0
    threads: int | None = None

    def __post_init__(self) -> None:
        whole_number("copies", self.copies_each, 0, MAX_COPIES)
        whole_number("retries", self.retries, 0, MAX_RETRIES)
        if not isinstance(self.balance, bool):
            whole_number("balance, if not True or False,", self.balance, 0, 10**10)
        if self.source_column is not None and self.source_column == self.copy_column:
            raise VariataError("the source column and the copy column need different names")

    @property
    def copies_each(self) -> int:
        return (0 if self.balance else 1) if self.copies is None else self.copies


@dataclass
class Summary:
    """What a run did. `shortfall` counts the copies that were asked for and had to be dropped."""

    seed: int
    rows_in: int = 0
    rows_out: int = 0
    copies: int = 0
    changed: int = 0
    eligible: int = 0
    edited: int = 0
    shortfall: int = 0

    @property
    def changed_share(self) -> float:
        return self.changed / max(self.copies, 1)

    @property
    def rate(self) -> float:
        """The share of eligible words that was edited, in each copy's first draw."""
        return self.edited / max(self.eligible, 1)


class Piece(NamedTuple):
    """Output rows, with the position of each one's source and its copy number (0: original)."""

    table: Table
    source: Indices
    copy: Indices

    def traced(self, source_column: str | None, copy_column: str | None) -> "Piece":
        """With those two as columns, where they have names."""
        table = self.table
        for name, numbers in ((source_column, self.source), (copy_column, self.copy)):
            if name is not None:
                check_new_columns([name], table.names)
                table = table.with_column(name, numbers)
        return self._replace(table=table)


def _is_empty(transform: Transform) -> bool:
    steps = getattr(transform, "steps", None)
    return steps is not None and all(map(_is_empty, steps))


class Copier:
    """Fits and counts what the settings need, then makes the output piece by piece.

    With `no_formulas`, an edit that would make a spreadsheet run a cell is undone.
    """

    def __init__(
        self,
        corpus: Corpus,
        transform: Transform,
        settings: Settings,
        exclude: Sequence[Corpus] = (),
        no_formulas: bool = False,
    ) -> None:
        if settings.copies is None and settings.originals and _is_empty(transform):
            settings = replace(settings, copies=0)  # The policy says "do not augment".
        self.corpus = corpus
        self.settings = settings
        self.no_formulas = no_formulas
        self.transform = corpus.fit(transform)
        self.summary = Summary(seed_or_drawn(settings.seed))
        self.balancer = self.filter = None
        if settings.balance:
            target = None if settings.balance is True else settings.balance
            self.balancer = Balancer(corpus, target, settings.copies_each, settings.originals)
        if settings.distinct or settings.drop_conflicts or exclude:
            self.filter = Filter(corpus, settings.distinct, settings.drop_conflicts, exclude)

    def pieces(self, bounded: bool = True) -> Iterator[Piece]:
        """With `bounded`, a piece is a few times a batch's size however many copies there are."""
        for batch in self.corpus:
            counts = np.full(len(batch), self.settings.copies_each)
            if self.balancer:
                counts += self.balancer.extra_copies(batch)
                most = int(counts.max())
                whole_number("the copies of a row that balancing needs", most, 0, MAX_COPIES)
            self.summary.rows_in += len(batch)
            groups = (np.cumsum(counts) - counts) // max(4 * len(batch), 1024) * bounded
            edges = [0, *(np.flatnonzero(np.diff(groups)) + 1), len(batch)]
            for start, stop in pairwise(edges):
                yield self._piece(batch, np.arange(start, stop), counts)

    def _piece(self, batch: RowBatch, rows: Indices, counts: Indices) -> Piece:
        sizes = counts[rows] + 1
        source = np.repeat(rows, sizes)
        number = np.arange(len(source)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        is_new = number > 0
        draft = self._draft(batch, source[is_new], number[is_new] - 1)
        wanted = is_new | self.settings.originals
        if self.filter:
            kept = self._filter(self.filter, batch, draft, source[is_new], number[is_new], counts)
            wanted[is_new] = kept
            self.summary.shortfall += int((~kept).sum())
            fields = [pick(field, np.flatnonzero(kept)) for field in draft.fields]
            draft = replace(draft, fields=fields, changed=draft.changed[kept])
        if not wanted.all():
            source, number, is_new = source[wanted], number[wanted], is_new[wanted]
        changes = batch.shape.write(batch.table, source[is_new], number[is_new] - 1, draft.fields)
        table = batch.table.expand(source, is_new, changes)
        self._count(draft, len(source))
        piece = Piece(table, source + batch.first, number)
        return piece.traced(self.settings.source_column, self.settings.copy_column)

    def _count(self, draft: Draft, rows: int) -> None:
        self.summary.rows_out += rows
        self.summary.copies += len(draft.changed)
        self.summary.changed += int(draft.changed.sum())
        self.summary.eligible += draft.eligible
        self.summary.edited += draft.edited

    def _draft(self, batch: RowBatch, source: Indices, copy: Indices) -> Draft:
        draft = batch.draft(
            self.transform,
            source,
            source + batch.first,
            copy,
            seed=self.summary.seed,
            epoch=self.settings.epoch,
            threads=self.settings.threads,
        )
        if self.no_formulas:
            _undo_formulas(batch, draft, source)
        return draft

    def _filter(
        self,
        rules: Filter,
        batch: RowBatch,
        draft: Draft,
        source: Indices,
        number: Indices,
        counts: Indices,
    ) -> Flags:
        """Draw refused copies again, in place, and tell which copies stay."""
        draft.fields = [to_list(field) for field in draft.fields]
        owners, labels = source.tolist(), pick(batch.labels(), source)
        siblings: defaultdict[int, set[int]] = defaultdict(set)

        def row(index: int) -> tuple[object, ...]:
            return tuple(field[index] for field in draft.fields)

        refused = list(range(len(source)))
        for attempt in range(self.settings.retries + 1):
            if attempt and refused:
                # Copy numbers past the row's own give fresh noise that still repeats exactly.
                copy = number[refused] - 1 + attempt * counts[source[refused]]
                _replace_rows(draft, refused, self._draft(batch, source[refused], copy))
            refused = [
                i for i in refused if not rules.allows(row(i), labels[i], siblings[owners[i]])
            ]
        kept = np.ones(len(source), bool)
        kept[refused] = False
        kept[kept] = [rules.admits(row(i), labels[i]) for i in np.flatnonzero(kept).tolist()]
        return kept


def _replace_rows(draft: Draft, places: list[int], other: Draft) -> None:
    for field, new in zip(draft.fields, other.fields, strict=True):
        for place, row in zip(places, to_list(new), strict=True):
            field[place] = row
    draft.changed[places] = other.changed


def _undo_formulas(batch: RowBatch, draft: Draft, source: Indices) -> None:
    draft.fields = [to_list(field) for field in draft.fields]
    olds = [to_list(field) for field in batch.fields]
    for old, new in zip(olds, draft.fields, strict=True):
        starts = [(r if type(r) is str else text_of(r) or "").lstrip()[:1] for r in new]
        for index in [i for i, start in enumerate(starts) if start in FORMULA_STARTS]:
            original = old[source[index]]
            before, after = text_of(original) or "", text_of(new[index]) or ""
            if after[0] != before[:1] or not before.lstrip().startswith(starts[index]):
                for field, originals in zip(draft.fields, olds, strict=True):
                    field[index] = originals[source[index]]
                draft.changed[index] = False
