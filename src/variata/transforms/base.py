"""The base of all transforms: options, calling, fitting and protection."""

import dataclasses
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, dataclass_transform, overload

import numpy as np

from variata.annotations.example import Example
from variata.engine.batch import Batch
from variata.engine.fused import Route
from variata.engine.guards import ALL_GUARDS, GUARDS
from variata.engine.jit import Array
from variata.engine.keys import GATE, as_int64, resolve_seed, uniforms
from variata.engine.protection import Matcher
from variata.errors import VariataError
from variata.transforms import running
from variata.transforms.containers import is_missing
from variata.transforms.options import option, validate
from variata.transforms.outcome import Outcome
from variata.transforms.shortcuts import Shortcut, take_shortcuts
from variata.transforms.unspaced import UNSPACED_PHRASE

Guard = Literal[
    "negations", "vulgar", "numbers", "urls", "emails", "placeholders", "antonyms", "spans"
]
Counts = Counter[Any]
DEFINED: dict[str, type["Transform"]] = {}


def kebab(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", name).lower()


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(option,))
class _Fields:
    """Makes every subclass a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, repr=False)(cls)


class Transform(_Fields):
    """A step that edits rows. Subclasses implement `edit`."""

    p: float = option(default=1.0, low=0, high=1, help="Chance that a row gets this step.")
    protect: Sequence[str | re.Pattern[str]] = option(
        default=(), help="Phrases and patterns that no edit may touch."
    )
    allow: Sequence[Guard] = option(default=(), help="Default guards to switch off.")

    # Settings and a row for `demo`.
    demo_options: ClassVar[Mapping[str, Any]] = {}
    demo_rows: ClassVar[Sequence[str | Example]] = ("The parcel arrived late and the box was wet.",)
    # A step that needs a model records one real result, so that listing it downloads nothing.
    recorded_demo: ClassVar[str | Example | None] = None
    thread_safe: ClassVar[bool] = True
    lifts: ClassVar[Sequence[Guard]] = ()  # Guards that the step's stated purpose overrides.

    def __init_subclass__(cls, abstract: bool = False) -> None:
        super().__init_subclass__()
        if not abstract:
            DEFINED[kebab(cls.__name__)] = cls

    def __post_init__(self) -> None:
        for name in ("protect", "allow"):
            if isinstance(getattr(self, name), str | re.Pattern):
                object.__setattr__(self, name, [getattr(self, name)])
        validate(self)

    # What subclasses define

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        """Edit the rows whose key is not 0, drawing only from their keys."""
        raise NotImplementedError

    @property
    def needs_fit(self) -> bool:
        """Whether `fit` must come before a call."""
        return any(
            field.metadata.get("fitted") and getattr(self, field.name) is None
            for field in dataclasses.fields(self)
        )

    @property
    def wants_fit(self) -> bool:
        """Whether whoever has the training rows should call `fit`, which some can do without."""
        return self.needs_fit

    def count(self, batch: Batch, guards: int) -> Counts:
        """What `fit` learns from one batch. Counts of parts add up to those of the whole."""
        return Counter()

    def with_counts(self, counts: Counts) -> Self:
        """This transform, fitted on data with these counts."""
        return self

    def shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        """Compiled calls that do `edit`, under `p`, on one plain string, if there are such."""
        return None

    # What users call

    @overload
    def __call__(self, rows: str, **settings: Any) -> str: ...
    @overload
    def __call__(self, rows: Example, **settings: Any) -> Example: ...
    @overload
    def __call__(self, rows: Any, **settings: Any) -> Any: ...
    def __call__(  # type: ignore[misc]
        self,
        rows: Any,
        *,
        seed: int | None = None,
        ids: Any = None,
        epoch: int = 0,
        copy: Any = 0,
        threads: int | None = None,
    ) -> Any:
        """Augment a string, an Example, a sequence of them, or an Arrow array of strings."""
        if type(rows) is str and (steps := self._shortcuts) is not None:
            row_id = 0 if ids is None else ids
            if len(rows) < 2**16 and type(row_id) is type(copy) is type(epoch) is int:
                if type(seed) is not int or (seed | epoch | row_id | copy) >> 63:
                    seed, epoch = resolve_seed(seed), as_int64(epoch, "epoch")
                    row_id, copy = as_int64(row_id, "ids"), as_int64(copy, "copy")
                box = [rows]
                unspaced = take_shortcuts(steps, box, seed, epoch, row_id, copy)
                if not (unspaced and UNSPACED_PHRASE.search(rows)):  # A batch would warn of it.
                    return box[0]
        if is_missing(rows):
            return rows
        outcome = self._run(rows, seed, ids, epoch, copy, threads, log=False, tally=False)
        return outcome.rows[0] if isinstance(rows, str | Example) else outcome.rows

    def run(
        self,
        rows: Any,
        *,
        seed: int | None = None,
        ids: Any = None,
        epoch: int = 0,
        copy: Any = 0,
        threads: int | None = None,
        log: bool = False,
    ) -> Outcome:
        """Like a call, with counts and, on request, every edit. One row counts as a list of one."""
        return self._run(rows, seed, ids, epoch, copy, threads, log=log, tally=True)

    def _run(
        self, rows: Any, seed: int | None, ids: Any, epoch: int, copy: Any, threads: int | None,
        *, log: bool, tally: bool,
    ) -> Outcome:  # fmt: skip
        if self._unfitted:
            raise VariataError(f"{self!r} must be fitted first: aug = aug.fit(training_rows)")
        return running.run(
            self.apply,
            [rows] if isinstance(rows, str | Example) else rows,
            seed=seed,
            ids=ids,
            epoch=epoch,
            copy=copy,
            threads=threads if self.uses_threads else 1,
            log=log,
            tally=tally,
        )

    def fit(self, rows: Iterable[str | Example | None]) -> Self:
        """A copy of this transform that has learned from the rows, read once."""
        return self.with_counts(self.counts(rows))

    def counts(self, rows: Iterable[str | Example | None]) -> Counts:
        """The first half of `fit`: add the counts of shards, then call `with_counts`."""
        total: Counts = Counter()
        for batch in running.batches(rows):
            total.update(self.count(batch, self.kept_guards))
        return total

    def replace(self, **changes: Any) -> Self:
        """A copy with other options."""
        return dataclasses.replace(self, **changes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the options and fitted state as a policy file, which `variata.load` reads."""
        from variata.transforms.policy import save

        save(self, path)

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").strip().partition("\n")[0]

    @classmethod
    def demo(cls) -> tuple[Self, Any, Any]:
        """A transform of this class, a row, and the first different row that it makes."""
        if cls.recorded_demo is not None:
            return cls(**cls.demo_options), cls.demo_rows[0], cls.recorded_demo
        transform, before = cls(**cls.demo_options).fit(cls.demo_rows), cls.demo_rows[0]
        tries = transform([before] * 100, seed=0)
        return transform, before, next((row for row in tries if row != before), before)

    # Machinery

    def apply(self, batch: Batch, keys: Array, guards: int = ALL_GUARDS) -> None:
        """`edit`, under this step's `p`, `protect` and `allow`."""
        if self.p < 1:
            keys = np.where(uniforms(keys, GATE) < self.p, keys, 0)
        outer = len(batch.spans)
        if self.protect:
            batch.spans = np.concatenate((batch.spans, self._matcher.find(batch)))
        self.edit(batch, keys, guards & self.kept_guards)
        batch.spans = batch.spans[:outer]

    def applied_shortcuts(self, guards: int, route: Route) -> list[Shortcut] | None:
        """`shortcuts`, under this step's `protect` and `allow`."""
        steps = self.shortcuts(guards & self.kept_guards, route)
        return [(None, (self._matcher, steps))] if steps and self.protect else steps

    @cached_property
    def kept_guards(self) -> int:
        return ALL_GUARDS - sum({GUARDS[name] for name in (*self.allow, *self.lifts)})

    @property
    def uses_threads(self) -> bool:
        return self.thread_safe

    @cached_property
    def _unfitted(self) -> bool:
        return self.needs_fit

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.protect)

    @cached_property
    def _shortcuts(self) -> list[Shortcut] | None:
        return None if self.needs_fit else self.applied_shortcuts(ALL_GUARDS, ())

    def __getstate__(self) -> dict[str, Any]:
        # Without cached tables, a pickle is small and the same before and after a call.
        return {f.name: getattr(self, f.name) for f in dataclasses.fields(self)}

    def __repr__(self) -> str:
        shown = []
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            is_default = type(value) is type(field.default) and value == field.default
            if not is_default and not field.metadata.get("fitted"):
                text = repr(list(value) if isinstance(value, tuple) else value)
                long = len(text) > 80 and field.name != "steps"
                shown.append(f"{field.name}={text[:76] + '...' if long else text}")
        return f"{type(self).__name__}({', '.join(reversed(shown))})"


def checked(transform: Any) -> Transform:
    if not isinstance(transform, Transform):
        raise VariataError(f"expected a transform, such as StopSym(), not {transform!r:.60}")
    return transform
