"""The preset for taggers with few sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from variata.annotations.columns import in_scheme_of
from variata.annotations.example import Example
from variata.annotations.schemes import OUTSIDE, entities, is_entity_tags
from variata.dataset.presets.appending import Added
from variata.dataset.presets.base import Adding
from variata.errors import VariataError
from variata.models import EMBEDDER
from variata.settings import whole_number
from variata.transforms.tagger import Tagged, Tagger


class Ner(Adding):
    """Unlabelled sentences, tagged by a model that learns from the given rows alone."""

    name = "ner"

    def __init__(
        self, unlabelled: Any = None, sentences: int = 3000, embedder: str = EMBEDDER
    ) -> None:
        if unlabelled is None:
            raise VariataError("the preset ner needs unlabelled text (--unlabelled FILE)")
        super().__init__(unlabelled, embedder)
        self.sentences = whole_number("sentences", sentences)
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
