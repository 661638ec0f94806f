"""Typing errors as people make them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, Self

from variata.engine.plans import Tables
from variata.engine.plans.human import Statistics, human_tables, plan_human
from variata.engine.sites import LETTERS
from variata.errors import VariataError
from variata.lexicons.misspellings import english, learn, word_pairs
from variata.transforms.options import fitted, option
from variata.transforms.sitewise import Compiled, Rated

# The exposure at which a context's own counts weigh as much as those of wider contexts.
SMOOTHING = 15.0


@cache
def _english_tables() -> Tables:
    return human_tables(english(), SMOOTHING)


class HumanTypos(Rated, Compiled):
    """Make the errors that people make between these letters, learned from real typos."""

    pairs: Mapping[str, str | Sequence[str]] | Sequence[tuple[str, str]] | None = option(
        default=None, help="Your own (typo, intended) pairs to learn from. Default: English."
    )
    statistics: Statistics | None = fitted()

    planner = plan_human
    unit = LETTERS

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pairs is not None:  # Only the counts are kept, so a policy holds no pair.
            object.__setattr__(self, "statistics", _learned(self.pairs))
            object.__setattr__(self, "pairs", None)
        if self.statistics is not None:
            self._tables_for(self.kept_guards)  # Damaged counts fail here, not at the first row.

    @property
    def needs_fit(self) -> bool:
        return False

    def fit(self, rows: Iterable[Any]) -> Self:
        """Learn from (typo, intended) pairs. Plain text holds none, and changes nothing."""
        if isinstance(rows, Mapping):
            return self.replace(pairs=rows)
        if hasattr(rows, "columns") or not isinstance(rows, Iterable):
            raise VariataError("HumanTypos learns from (typo, intended) pairs: zip two columns")
        first = list(islice(rest := iter(rows), 1))
        if first and isinstance(first[0], Iterable) and not isinstance(first[0], str):
            return self.replace(pairs=chain(first, rest))
        return self

    def tables(self, guards: int) -> Tables:
        if self.statistics is None:
            return _english_tables()
        return human_tables(self.statistics, SMOOTHING)


def _learned(pairs: Mapping[str, str | Sequence[str]] | Sequence[tuple[str, str]]) -> Statistics:
    if isinstance(pairs, Mapping):
        pairs = [
            (typo, word)
            for typo, meant in pairs.items()
            for word in ([meant] if isinstance(meant, str) else meant)
        ]
    statistics = learn(word_pairs(pairs))
    if not statistics:
        raise VariataError(
            "HumanTypos found nothing to learn from: it needs (typo, intended) pairs whose words "
            "are one or two edits apart"
        )
    return statistics
