"""The preset for classification with a few rows of each class."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.dataset.augmenting import ShortfallWarning
from variata.dataset.labels import class_of, warn_of_twins
from variata.dataset.presets.appending import Added
from variata.dataset.presets.base import Adding
from variata.dataset.presets.mining import label_words, surest
from variata.engine.jit import Array
from variata.errors import VariataError
from variata.models import EMBEDDER, embed
from variata.settings import whole_number
from variata.transforms.options import suggestion

MOST_TEXTS = 100_000  # Unlabelled ones that are embedded.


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
        self.per_class = None if per_class is None else whole_number("per_class", per_class)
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
    warn_of_twins(members)
    return members
