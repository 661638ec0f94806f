"""Class-bucket substitution for taggers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, repeat
from typing import Any, ClassVar, Self
from zlib import crc32

import numpy as np

from variata.annotations.columns import stays_in_place
from variata.annotations.example import Example
from variata.engine.amounts import sites_at
from variata.engine.batch import Batch
from variata.engine.edits import Plan
from variata.engine.fused import Route
from variata.engine.guards import NEGATIONS, PLACEHOLDERS, VULGAR
from variata.engine.jit import Array
from variata.engine.keys import resolve_seed
from variata.errors import VariataError
from variata.models import EMBEDDER
from variata.transforms import new_mentions, running
from variata.transforms.base import Counts
from variata.transforms.blocked import is_guarded
from variata.transforms.buckets import Buckets, Label, Sampling, Stored, check_donors, stored_donors
from variata.transforms.classed import Classed, classed_tokens, mentions
from variata.transforms.options import fitted, option
from variata.transforms.shortcuts import Shortcut
from variata.transforms.sitewise import Rated

_STORABLE = (str, int, float, type(None))
_BARRED = NEGATIONS | VULGAR | PLACEHOLDERS  # No donor may bring these in.


class Bucketed(Rated, abstract=True):
    """Replaces labelled ranges by others of their class from the training rows."""

    sampling: Sampling = option(default="uniform", help="How donors are weighted.")
    classes: Sequence[Label] | None = option(default=None, help="Replace only these classes.")
    donors: Sequence[Stored] | None = fitted()

    demo_rows: ClassVar = (
        Example(tokens=["Ana", "flew", "to", "Oslo"], tags=["B-PER", "O", "O", "B-LOC"]),
        Example(tokens=["Bo", "left", "San", "Remo"], tags=["B-PER", "O", "B-LOC", "I-LOC"]),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_donors(self.donors or ())

    def classed(self, batch: Batch, guards: int) -> Classed:
        raise NotImplementedError

    def count(self, batch: Batch, guards: int) -> Counts:
        found = self.classed(batch, guards)
        texts = batch.slices(found.starts, found.ends)
        unsafe = is_guarded(texts, guards & _BARRED).tolist()
        donors = zip(found.labels, texts, _tokens_of(batch, found), strict=True)
        return Counter(donor for donor, refused in zip(donors, unsafe, strict=True) if not refused)

    def with_counts(self, counts: Counts) -> Self:
        name, known = type(self).__name__, {label for label, _, _ in counts}
        if not counts:
            raise VariataError(f"{name} found nothing to learn from: it needs spans or tags")
        if unknown := [label for label in self.classes or () if label not in known]:
            raise VariataError(f"{name}: no class {unknown[0]!r} among {sorted(known, key=str)}")
        return self.replace(donors=stored_donors(counts))

    @cached_property
    def buckets(self) -> Buckets:
        wanted = (d for d in self.donors or () if self.classes is None or d[0] in self.classes)
        return Buckets(wanted, self.sampling)

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        if batch.labels or batch.tokens is not None:
            super().edit(batch, keys, guards)

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut]:
        return []  # Nothing in a plain string has a class.

    def sites(
        self, batch: Batch, keys: Array, marks: Array, guards: int, rate: float
    ) -> tuple[Array, Array]:
        """Each site's ORDINAL is the number of its bucket."""
        found = self.classed(batch, guards)
        numbers = map(self.buckets.numbers.get, found.labels.tolist(), repeat(-1))
        buckets = np.fromiter(numbers, np.int64, len(found.labels))
        known = buckets >= 0
        starts, ends = found.starts[known], found.ends[known]
        return sites_at(starts, ends, batch.rows_at(starts), buckets[known], keys, rate)

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        return self.buckets.plan(batch, sites)

    def per_class(
        self, examples: Sequence[Example], copies: int = 1, seed: int | None = None
    ) -> list[list[Example]]:
        """For each example, `copies` new ones for each class in it, replacing all of that class."""
        fitted_step = self.fit(examples) if self.needs_fit else self
        seed = resolve_seed(seed)
        holders: dict[Label, dict[int, None]] = {label: {} for label in fitted_step.buckets.numbers}
        offset = 0
        for batch in running.batches(examples):
            found = self.classed(batch, self.kept_guards)
            for label, row in zip(found.labels, batch.rows_at(found.starts).tolist(), strict=True):
                holders.get(label, {})[offset + row] = None
            offset += len(batch)
        results: list[list[Example]] = [[] for _ in examples]
        for number, (label, rows) in enumerate(holders.items()):
            own = [donor for donor in fitted_step.donors or () if donor[0] == label]
            step = fitted_step.replace(donors=own, rate=1.0, max_rate=1.0, p=1.0)
            for copy in range(number * copies, (number + 1) * copies):
                new = step([examples[row] for row in rows], seed=seed, ids=list(rows), copy=copy)
                for row, example in zip(rows, new, strict=True):
                    results[row].append(example)
        return results


def _tokens_of(batch: Batch, found: Classed) -> list[tuple[Any, ...]]:
    """For each range, the offsets and columns of its given tokens."""
    if batch.tokens is None:
        return [()] * len(found.labels)
    starts, ends = batch.tokens.ranges()
    firsts, stops = starts.searchsorted([found.starts, found.ends])
    counts = stops - firsts
    inside = np.arange(counts.sum()) + (firsts - counts.cumsum() + counts).repeat(counts)
    starts, ends, origins = starts[inside], ends[inside], found.starts.repeat(counts)
    values = batch.tokens.values(starts, batch.rows_at(starts))
    offsets = (starts - origins).tolist(), (ends - origins).tolist()
    tokens = zip(*offsets, map(_donated, values), strict=True)
    return [tuple(islice(tokens, count)) for count in counts.tolist()]


def _donated(values: Mapping[str, Any]) -> tuple[tuple[str, Any], ...]:
    pairs = sorted(values.items(), key=str)  # The batch must not decide their order.
    return tuple((k, v) for k, v in pairs if isinstance(v, _STORABLE) and not stays_in_place(k))


class ReplaceTokens(Bucketed):
    """Replace a token by another of its class: its entity type, or a plain tag such as NOUN."""

    rate: float = option(default=0.1, low=0, high=1, help="Expected share of tokens with a class.")

    def classed(self, batch: Batch, guards: int) -> Classed:
        return classed_tokens(batch, guards)


class ReplaceMentions(Bucketed):
    """Replace a whole mention by another of its type, with the donor's other columns."""

    rate: float = option(default=0.5, low=0, high=1, help="Expected share of mentions.")
    mentions: Mapping[Label, Sequence[str]] | None = option(
        default=None, help="Your own list of mentions for each type."
    )
    seen: bool = option(default=True, help="Draw the training rows' own mentions too.")
    unlabelled: Sequence[str] = option(
        default=(), help="In-domain texts in which a model finds more mentions."
    )
    embedder: str = option(default=EMBEDDER, help="The encoder that reads the unlabelled texts.")
    masked_lm: str | None = option(
        default=None, help="A masked language model that proposes more one-word mentions."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for label, texts in (self.mentions or {}).items():
            if not texts or not all(map(str.strip, texts)):
                raise VariataError(f"ReplaceMentions: {label!r} has no mentions, or an empty one")
        if not (self.seen or self.mentions or self._grows):
            raise VariataError(
                "ReplaceMentions: seen=False needs mentions, unlabelled or masked_lm"
            )
        if not (self.seen or self._grows) and self.donors is None:  # Lists alone need no fit.
            object.__setattr__(self, "donors", self.with_counts(Counter()).donors)

    @property
    def _grows(self) -> bool:
        return bool(self.unlabelled or self.masked_lm)

    def classed(self, batch: Batch, guards: int) -> Classed:
        return mentions(batch, guards)

    def count(self, batch: Batch, guards: int) -> Counts:
        """Growing needs whole rows: they are counted as (None, text, spans)."""
        counts = super().count(batch, guards)
        if self._grows:
            found, texts = self.classed(batch, guards), batch.strings()
            rows = batch.rows_at(found.starts)
            bounds = (np.column_stack(found[:2]) - batch.starts[rows, None]).tolist()
            spans: list[list[Any]] = [[] for _ in texts]
            for row, (start, end), label in zip(rows.tolist(), bounds, found.labels, strict=True):
                spans[row].append((start, end, label))
            counts.update((None, text, tuple(s)) for text, s in zip(texts, spans, strict=True))
        return counts

    def with_counts(self, counts: Counts) -> Self:
        own = Counter({key: count for key, count in counts.items() if key[0] is not None})
        listed = self.mentions or {}
        types = {label for label, _, _ in own}
        if own and listed and types.isdisjoint(listed):
            raise VariataError(
                f"ReplaceMentions: no class {next(iter(listed))!r} among {sorted(types, key=str)}"
            )
        new = [(label, " ".join(text.split())) for label in listed for text in listed[label]]
        if own and self._grows:
            # In an order that neither the rows' order nor their sharding decides.
            keys = sorted(counts.keys() - own, key=lambda key: (crc32(ascii(key).encode()), key[1]))
            known = {text for _, text, _ in own} | {text for _, text in new}
            grown = self._grown([Example(text, spans) for _, text, spans in keys])
            new += [(label, text) for label, text in grown if text not in known]
        unsafe = is_guarded([text for _, text in new], self.kept_guards & _BARRED) if new else ()
        donors = own if self.seen else Counter()
        # A mention that the training rows have keeps its columns from there.
        taken = {key[:2] for key in donors}
        pairs = zip(new, unsafe, strict=True)
        donors.update((*key, ()) for key, refused in pairs if not refused and key not in taken)
        return super().with_counts(donors)

    def _grown(self, rows: Sequence[Example]) -> new_mentions.Mentions:
        found = new_mentions.from_masks(rows, self.masked_lm) if self.masked_lm else []
        if self.unlabelled:
            found += new_mentions.from_text(rows, self.unlabelled, self.embedder)
        return found
