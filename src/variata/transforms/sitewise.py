"""Bases for transforms that choose sites and plan an edit at each."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from variata.engine.amounts import ELIGIBLE, EVERY_SITE, RATE, amount, is_plain, thin, with_edits
from variata.engine.batch import Batch
from variata.engine.chars import char_table
from variata.engine.edits import SITE, Plan
from variata.engine.fused import Route, fuse
from variata.engine.jit import Array
from variata.engine.plans import Planner, Tables
from variata.engine.sites import LETTERS, WORD
from variata.transforms.base import Transform, kebab
from variata.transforms.blocked import avoid_under, blocked_words, select
from variata.transforms.options import option
from variata.transforms.shortcuts import Shortcut
from variata.transforms.unspaced import warn_if_unspaced


class SiteTransform(Transform, abstract=True):
    """Selects sites, plans edits at them and splices. Subclasses implement `plan`."""

    unit: ClassVar[int] = WORD
    avoid: ClassVar[int] = 0  # Marks that make a site ineligible.
    # Whether some sites yield no edit. If so, counted amounts are drawn among those that do.
    may_decline: ClassVar[bool] = True
    needs_words: ClassVar[bool] = True  # If so, text without spaces draws a warning.

    @property
    def amount(self) -> Array:
        raise NotImplementedError

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        """Edits for these sites, in order. What happens at a site depends only on its key."""
        raise NotImplementedError

    def sites(
        self, batch: Batch, keys: Array, marks: Array, guards: int, rate: float
    ) -> tuple[Array, Array]:
        """The eligible sites, each kept with chance `rate`, and the counts for each row."""
        return select(batch, keys, marks, self.unit, guards, avoid=self.avoid, rate=rate)

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        wanted, plain = self._wanted
        marks = batch.marks()
        sites, counts = self.sites(batch, keys, marks, guards, wanted[RATE] if plain else 1.0)
        if self.needs_words and self.unit != LETTERS:
            warn_if_unspaced(batch, marks, counts)
        if not plain:
            if self.may_decline:
                trial = self.plan(batch, marks, sites, counts, guards)
                sites = with_edits(sites, trial.edits[:, SITE])
            sites = thin(sites, counts, wanted)
        plan = self.plan(batch, marks, sites, counts, guards)
        if batch.tally:
            batch.eligible += int(counts[:, ELIGIBLE].sum())
            batch.edited += int(np.count_nonzero(np.diff(plan.edits[:, SITE], prepend=-1)))
        batch.splice(plan, marks, self._name)

    @cached_property
    def _wanted(self) -> tuple[Array, bool]:
        return self.amount, is_plain.py_func(self.amount)  # type: ignore[attr-defined]

    @cached_property
    def _name(self) -> str:
        return kebab(type(self).__name__)


class Rated(SiteTransform, abstract=True):
    """Edits each eligible site with chance `rate`."""

    rate: float = option(default=0.1, low=0, high=1, help="Expected share of eligible words.")
    min_edits: int = option(default=0, low=0, high=10**6, help="Fewest edits in a row.")
    max_rate: float = option(default=1.0, low=0, high=1, help="Largest share of a row's words.")

    @property
    def amount(self) -> Array:
        return amount(self.rate, self.min_edits, self.max_rate)


class Compiled(SiteTransform, abstract=True):
    """Plans with a compiled `planner` (see `engine.plans`) over the class's `tables`."""

    planner: ClassVar[Planner]
    drops_words: ClassVar[bool] = False  # Whether the planner uses DROP_WORD.

    def tables(self, guards: int) -> Tables:
        return Tables()

    def tables_at(self, batch: Batch, sites: Array, guards: int) -> Tables:
        """The tables for these sites: `tables`, unless they cannot be built beforehand."""
        return self._tables_for(guards)

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        context = (char_table(), blocked_words(), batch.text, marks, sites, counts, guards)
        return Plan(*type(self).planner(*context, *self.tables_at(batch, sites, guards)))

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        own = (self.p, self.unit, guards, avoid_under(self.avoid, guards))
        settings = np.array([*self.amount, *own, *route])
        arguments = (char_table(), blocked_words(), settings, *self._tables_for(guards))
        step = fuse(type(self).planner, not self._wanted[1], self.may_decline, self.drops_words)
        return [(step, arguments)]

    def _tables_for(self, guards: int) -> Tables:
        built: dict[int, Tables] = self.__dict__.setdefault("_built", {})
        if guards not in built:
            built[guards] = self.tables(guards)
        return built[guards]


class SelfDrawn(Rated, Compiled, abstract=True):
    """Its planner takes every site, and draws `drawn_amount` among pairs, sentences or the like."""

    @property
    def amount(self) -> Array:
        return EVERY_SITE

    @property
    def drawn_amount(self) -> Array:
        return super().amount
