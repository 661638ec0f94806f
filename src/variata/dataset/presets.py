"""Named recipes, each chosen by measuring: few-shot classification, NER and typo robustness."""

import warnings
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy as shallow_copy
from inspect import signature
from numbers import Integral
from typing import Any, ClassVar, Self
from zlib import crc32

import numpy as np

from variata.annotations.columns import in_scheme_of
from variata.annotations.example import Example
from variata.annotations.schemes import OUTSIDE, entities, is_entity_tags
from variata.dataset.appending import Added, appended, check_shape
from variata.dataset.augmenting import ShortfallWarning, augment
from variata.dataset.columns import Columns
from variata.dataset.containers import container_of
from variata.dataset.copies import FORMULA_STARTS, Piece
from variata.dataset.corpus import Corpus
from variata.dataset.filters import loose_hash
from variata.dataset.generating import class_of
from variata.dataset.mining import label_words, surest
from variata.engine.jit import Array
from variata.errors import VariataError
from variata.models import EMBEDDER, embed
from variata.transforms.base import Transform
from variata.transforms.human import HumanTypos
from variata.transforms.options import suggestion
from variata.transforms.tagger import Tagged, Tagger

FLAG_COLUMN = "model_labelled"
MOST_TEXTS = 100_000  # Unlabelled ones that are embedded.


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


class Typos(Preset):
    """Copies with typos as people make them."""

    name = "typos"

    def __init__(self, copies: int = 4) -> None:
        self.copies = _positive("copies", copies)
        self.transform: Transform = HumanTypos(rate=0.1)

    def __call__(self, rows: Sequence[Example], seed: int | None = None) -> list[Example]:
        return list(augment(list(rows), self.transform, self.copies, seed, originals=False))

    def augment(self, data: Any, **options: Any) -> Any:
        """The options are those of `variata.augment`."""
        return augment(data, self.transform, **{"copies": self.copies, **options})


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
            recorded = batch.shape.label and batch.table.class_names(batch.shape.label)
            names |= {str(number): name for number, name in enumerate(recorded or ())}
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


class FewShot(Adding):
    """Each label's name and descriptions as rows, and the surest of the unlabelled texts."""

    name = "few-shot"

    def __init__(
        self,
        unlabelled: Any = None,
        descriptions: Mapping[Any, str | Sequence[str]] | None = None,
        label_names: bool = True,
        per_class: int | None = None,
        embedder: str = EMBEDDER,
    ) -> None:
        super().__init__(unlabelled, embedder)
        self.descriptions = _by_class({} if descriptions is None else descriptions)
        self.label_names = label_names
        self.per_class = None if per_class is None else _positive("per_class", per_class)
        self._vectors: dict[str, Array] = {}

    def added(self, rows: Sequence[Example], names: Mapping[str, str]) -> list[Added]:
        members = _members(rows)
        about = self._about(members, names)
        mined: dict[str, list[str]] = defaultdict(list)
        if fresh := [row.text for row in self._fresh(rows, MOST_TEXTS)]:
            known = {c: [*(rows[n].text for n in members[c]), *about[c]] for c in members}
            half = max(len(fresh) // (2 * len(members)), 1)
            mined = surest(known, fresh, self.per_class or half, self._embed)
        elif not self.unlabelled and not any(about.values()):
            raise VariataError(
                "the labels' names say nothing: give descriptions or unlabelled text"
            )
        return [
            Added(Example(text, label=rows[source].label), source, number >= len(about[label]))
            for label, own in members.items()
            for number, text in enumerate([*about[label], *mined[label]])
            for source in [own[number % len(own)]]
        ]

    def _about(self, classes: Iterable[str], names: Mapping[str, str]) -> dict[str, list[str]]:
        """The texts that tell what each class is."""
        about, used = {}, set()
        for label in classes:
            name = names.get(label, label)
            used |= {label, name}
            texts = [label_words(name)] if self.label_names else []
            texts += self.descriptions.get(label) or self.descriptions.get(name, [])
            about[label] = list(dict.fromkeys(filter(None, texts)))
        if unused := [label for label in self.descriptions if label not in used]:
            problem = f"no row has the described label {unused[0]!r}{suggestion(unused[0], used)}"
            if len(unused) == len(self.descriptions):
                raise VariataError(problem)
            warnings.warn(problem, ShortfallWarning, stacklevel=2)  # A sample may lack a class.
        return about

    def _embed(self, texts: Sequence[str]) -> Array:
        if new := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(new, embed(new, self.embedder), strict=True))
        return np.array([self._vectors[text] for text in texts])


class Ner(Adding):
    """Unlabelled sentences, tagged by a model that learns from the given rows alone."""

    name = "ner"

    def __init__(
        self, unlabelled: Any = None, sentences: int = 3000, embedder: str = EMBEDDER
    ) -> None:
        if unlabelled is None:
            raise VariataError("the preset ner needs unlabelled text (--unlabelled FILE)")
        super().__init__(unlabelled, embedder)
        self.sentences = _positive("sentences", sentences)
        self._tagger = Tagger(embedder)

    def added(self, rows: Sequence[Example], names: Mapping[str, str]) -> list[Added]:
        tags = [tag for row in rows for tag in (*(row.tags or ()), OUTSIDE)]
        sources = [n for n, row in enumerate(rows) if _has_entity(row)]
        if not sources or not is_entity_tags(tags):
            raise VariataError("the preset ner needs rows with entity tags or labelled spans")
        # A row of tokens without tags is unlabelled, not free of entities.
        known = [row for row in rows if row.tags or not rows[sources[0]].tags]
        tagged = self._tagger.tag(known, self._fresh(rows, self.sentences))
        # The row with the most different tags shows the tag scheme best.
        scheme = max((row.tags or [] for row in rows), key=lambda own: len(set(own)))
        return [
            Added(_annotated(row, rows[source], scheme), source, True)
            for number, row in enumerate(tagged)
            for source in [sources[number % len(sources)]]
        ]


PRESETS: dict[str, type[Preset]] = {cls.name: cls for cls in (FewShot, Ner, Typos)}


def preset(name: str, **options: Any) -> Preset:
    """The named recipe. `.augment(data)` applies it, and `evaluate` takes it as a policy.

    few-shot: `descriptions` maps labels to a text or several; `label_names=False` leaves out the
        names; of the `unlabelled` texts a class gets at most `per_class`, by default half of an
        even share.
    ner: at most `sentences` of the `unlabelled` texts are tagged.
    typos: `copies` for each row.

    `unlabelled` is any container that `augment` takes; labels in it are not read. `embedder`
    names the model that reads it.
    """
    if name not in PRESETS:
        raise VariataError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    known = signature(PRESETS[name]).parameters
    if unknown := [option for option in options if option not in known]:
        raise VariataError(f"the preset {name} takes {', '.join(known)}; not {unknown[0]}")
    return PRESETS[name](**options)


def _positive(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise VariataError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


def _bare(data: Any, text_column: str | int | None = None) -> list[Example]:
    """The texts and tokens of a data set, with no label of any kind."""
    container = container_of(data)
    text_column = text_column if text_column in container.tables[0].names else None
    texts = container.corpus(Columns(text_column)).texts()
    rows = (Example(t) if isinstance(t, str) else Example(t.text, tokens=t.tokens) for t in texts)
    return [row for row in rows if row.text.strip()]


def _by_class(descriptions: Any) -> dict[str, list[str]]:
    if not isinstance(descriptions, Mapping):
        raise VariataError("descriptions must map each label to a text or a list of texts")
    found = {}
    for label, given in descriptions.items():
        texts = given if isinstance(given, list | tuple) else [given]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            raise VariataError(f"the description of {label!r} must be text, not {given!r:.60}")
        found[class_of(label, 0) or ""] = list(texts)
    return found


def _members(rows: Sequence[Example]) -> dict[str, list[int]]:
    members = defaultdict(list)
    for position, row in enumerate(rows):
        if row.spans or row.tokens is not None:
            raise VariataError("the preset few-shot is for plain texts; for tags or spans, try ner")
        given = row.label[0] if isinstance(row.label, list) and len(row.label) == 1 else row.label
        if (label := class_of(given, position)) is not None and row.text.strip():
            members[label].append(position)
    if len(members) < 2:
        raise VariataError("the preset few-shot needs two labels or more; see --label-column")
    return members


def _has_entity(row: Example) -> bool:
    labelled = bool(row.spans) and isinstance(row.spans[0].label, str | int)
    return labelled or bool(entities(row.tags or ()))


def _annotated(row: Tagged, like: Example, scheme: Sequence[str]) -> Example:
    """With tags or with spans, as `like` has them."""
    tokens = [row.text[start:end] for start, end in row.offsets] if like.tokens else None
    if not like.tags:
        return Example(row.text, row.spans, tokens)
    tags = [OUTSIDE] * len(row.offsets)
    for first, stop, kind in row.found:
        tags[first:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - first - 1)
    return Example(row.text, (), tokens, in_scheme_of(scheme, tags))
