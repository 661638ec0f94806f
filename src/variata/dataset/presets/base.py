"""What a preset is, and the base of those that add rows which are no copies."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from copy import copy as shallow_copy
from typing import Any, ClassVar, Self
from zlib import crc32

from variata.annotations.example import Example
from variata.dataset.augmenting import ShortfallWarning
from variata.dataset.columns import Columns
from variata.dataset.containers import container_of
from variata.dataset.copies import FORMULA_STARTS, Piece
from variata.dataset.corpus import Corpus
from variata.dataset.filters import loose_hash
from variata.dataset.presets.appending import Added, appended, check_shape
from variata.errors import VariataError

FLAG_COLUMN = "model_labelled"


class Preset(ABC):
    """Called on training Examples, it returns the new ones, so `evaluate` takes it as a policy."""

    name: ClassVar[str]

    @abstractmethod
    def __call__(self, rows: Sequence[Example], seed: int | None = None) -> list[Example]: ...

    @abstractmethod
    def augment(self, data: Any, **options: Any) -> Any:
        """Return `data` with the new rows, in the same kind of container."""

    def without(self, scored: Any) -> Self:
        """This preset, never to add a text of `scored`, such as a test set."""
        return self

    def __repr__(self) -> str:
        return f"preset({self.name!r})"


class Adding(Preset):
    """Adds rows that are no copies. Nothing is drawn at random, so a seed changes nothing."""

    def __init__(self, unlabelled: Any, embedder: str) -> None:
        self.unlabelled = [] if unlabelled is None else _bare(unlabelled)
        self.embedder = embedder
        self._barred: set[int] = set()
        if unlabelled is not None and not self.unlabelled:
            raise VariataError("there is no text among the unlabelled rows")

    @abstractmethod
    def added(self, rows: Sequence[Example], names: Mapping[str, str]) -> list[Added]:
        """`names` has the words for labels that are numbers."""

    def __call__(self, rows: Sequence[Example], seed: int | None = None) -> list[Example]:
        examples = list(container_of(rows).corpus(Columns()).examples())
        return [row.example for row in self._checked(examples, {})]

    def without(self, scored: Any) -> Self:
        other = shallow_copy(self)  # It shares the vectors.
        other._barred = self._barred | {loose_hash([row]) for row in _bare(scored)}
        return other

    def augment(  # type: ignore[override]
        self,
        data: Any,
        *,
        text_column: str | int | None = None,
        label_column: str | int | None = None,
        tags_column: str | None = None,
        tag_names: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
        exclude: Any = None,
        originals: bool = True,
        flag_column: str | None = FLAG_COLUMN,
        source_column: str | None = None,
        copy_column: str | None = None,
        seed: int | None = None,
    ) -> Any:
        """Return `data` followed by the new rows, in the same kind of container.

        `flag_column` is 1 where a model chose the label; a bare list of Examples has no columns.
        The other options are as in `variata.augment`.
        """
        container = container_of(data)
        if container.is_bare and (source_column or copy_column):
            raise VariataError("a list of Examples has no columns to add to; pass dictionaries")
        pieces = (self if exclude is None else self.without(_bare(exclude, text_column))).pieces(
            container.corpus(Columns(text_column, label_column, tags_column, tag_names)),
            originals=originals,
            flag_column=None if container.is_bare else flag_column,
            source_column=source_column,
            copy_column=copy_column,
        )
        return container.restore([piece.table for piece in pieces])

    def pieces(self, corpus: Corpus, no_formulas: bool = False, **options: Any) -> Iterator[Piece]:
        """With `no_formulas`, no text is added that a spreadsheet would run."""
        check_shape(corpus)
        names: dict[str, str] = {}
        for batch in corpus:
            names |= batch.label_names()
        added = self._checked(list(corpus.examples()), names)
        if no_formulas:
            added = [row for row in added if row.example.text.lstrip()[0] not in FORMULA_STARTS]
        return appended(corpus, added, **options)

    def _checked(self, rows: Sequence[Example], names: Mapping[str, str]) -> list[Added]:
        added = [a for a in self.added(rows, names) if loose_hash([a.example]) not in self._barred]
        if self.unlabelled and not any(row.is_model_labelled for row in added):
            message = "no unlabelled text was added: each repeats a given row or fits no class"
            warnings.warn(message, ShortfallWarning, stacklevel=3)
        return added

    def _fresh(self, rows: Sequence[Example], most: int) -> list[Example]:
        """Distinct unlabelled rows that `rows` lack; a fixed sample if there are too many."""
        taken = self._barred | {loose_hash([row]) for row in rows}
        distinct = {loose_hash([row]): row for row in reversed(self.unlabelled)}
        fresh = [row for key, row in distinct.items() if key not in taken]
        return sorted(fresh, key=lambda row: crc32(row.text.encode(errors="replace")))[:most]


def _bare(data: Any, text_column: str | int | None = None) -> list[Example]:
    """The texts and tokens of a data set, with no label of any kind."""
    container = container_of(data)
    text_column = text_column if text_column in container.tables[0].names else None
    texts = container.corpus(Columns(text_column)).texts()
    rows = (Example(t) if isinstance(t, str) else Example(t.text, tokens=t.tokens) for t in texts)
    return [row for row in rows if row.text.strip()]
