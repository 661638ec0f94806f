"""Mentions that the training rows lack, from unlabelled text or a masked language model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from variata.annotations.example import Example
from variata.lexicons.stopwords import stopwords
from variata.models import fill_masks
from variata.transforms.buckets import Label
from variata.transforms.tagger import Tagger

MOST_SENTENCES = 5000  # Unlabelled ones that are read.
_MOST_BLANKS = 2000
_FILLERS = 5

Mentions = list[tuple[Label, str]]


def from_text(rows: Sequence[Example], unlabelled: Sequence[str], model: str) -> Mentions:
    """What a tagger of `rows` finds in the third of the texts that it is surest of."""
    texts = list(dict.fromkeys(unlabelled))[:MOST_SENTENCES]
    tagged = [row for row in Tagger(model).tag(rows, list(map(Example, texts))) if row.found]
    tagged = sorted(tagged, key=lambda row: -row.confidence)[: -(-len(tagged) // 3)]
    return _undisputed((kind, row.text[a:b]) for row in tagged for a, b, kind in row.spans)


def from_masks(rows: Sequence[Example], model: str) -> Mentions:
    """Words that the model puts in a mention's place and that resemble it."""
    blanks = [(row.text, span) for row in rows for span in row.spans][:_MOST_BLANKS]
    hints = [text[span.start : span.end] for text, span in blanks]
    around = [(text[: span.start], text[span.end :]) for text, span in blanks]
    plain = {word for row in rows for word in _outside(row).lower().split()} | {*stopwords("en")}
    parts = {word for hint in hints for word in hint.lower().split()}
    filled = zip(blanks, hints, fill_masks(around, model, _FILLERS, hints), strict=True)
    return _undisputed(
        (
            span.label,
            word.upper() if hint.isupper() else word.title() if hint[0].isupper() else word,
        )
        for (_, span), hint, candidates in filled
        for word, _ in candidates
        # A model's one word does not stand for a phrase: it is mostly a part of it.
        if hint.isalpha() and len(word) > 1 and word.lower() not in plain | parts
    )


def _outside(row: Example) -> str:
    edges = [0, *(edge for span in row.spans for edge in span[:2]), len(row.text)]
    return " ".join(row.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _undisputed(found: Iterable[tuple[Any, str]]) -> Mentions:
    """Each finding of a text, if more than two thirds of them agree on its type."""
    votes: defaultdict[str, Counter[Label]] = defaultdict(Counter)
    for label, text in found:
        votes[" ".join(text.split())][label] += 1
    return [
        (label, text)
        for text, labels in votes.items()
        for label, count in labels.items()
        if 3 * count > 2 * labels.total()
        for _ in range(count)
    ]
