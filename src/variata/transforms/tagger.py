"""A tagger for a few dozen sentences: a linear model on a pretrained encoder's word vectors."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from variata.annotations.example import Example, Span
from variata.annotations.schemes import entities
from variata.engine.jit import Array
from variata.errors import VariataError
from variata.extras import require
from variata.models.batching import by_length, readable
from variata.models.loading import load

PUNCTUATION = r"!-/:-@\[-`{-~¡«»¿\u2010-\u2027\u3001-\u3011\uff01-\uff0f\uff1a-\uff1f"
# A word keeps its inner punctuation, as in "10:30" and "joe's".
_WORD = re.compile(rf"[^\s{PUNCTUATION}]+(?:[-'\u2019.:/@_&][^\s{PUNCTUATION}]+)*|\S")
_WINDOW = 100  # Words that the encoder reads at once.
_MOST_WORDS = 20_000  # Labelled words that are learned from.

# Chosen on validation rows: the weight of the words on either side, the inverse penalty, and in
# log odds the least bonus for no entity and the bonus for going on in the same type.
_NEIGHBOURS, _COST, _OUTSIDE_BONUS, _STAY_BONUS = 0.5, 30, 0.5, 1.0


class Tagged(NamedTuple):
    """`confidence` is the mean log probability of the words' types."""

    text: str
    offsets: list[tuple[int, int]]
    found: list[tuple[int, int, Any]]  # First word, the word after the last, type.
    confidence: float

    @property
    def spans(self) -> list[Span]:
        return [Span(self.offsets[a][0], self.offsets[b - 1][1], kind) for a, b, kind in self.found]


def word_offsets(row: Example) -> list[tuple[int, int]]:
    return row.token_offsets() if row.tokens else [m.span() for m in _WORD.finditer(row.text)]


def _types(row: Example) -> list[Any]:
    """Each word's entity type, or None. Of overlapping spans the longest wins."""
    offsets = word_offsets(row)
    spans = [span for span in row.spans if isinstance(span.label, str | int)]
    spans += [Span(offsets[a][0], offsets[b - 1][1], k) for a, b, k in entities(row.tags or ())]
    spans.sort(key=lambda span: span.start - span.end)
    return [next((s.label for s in spans if a < s.end and b > s.start), None) for a, b in offsets]


class Tagger:
    """Remembers each sentence's vectors, so that tagging it from other labels is quick."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._known: dict[tuple[str, ...], Array] = {}

    def tag(self, labelled: Sequence[Example], unlabelled: Sequence[Example]) -> list[Tagged]:
        """The entities of each unlabelled row that is not blank."""
        labelled = [row for row in labelled if row.text.strip()]
        types = list(map(_types, labelled))
        count = 1 + int(np.searchsorted(np.cumsum(list(map(len, types))), _MOST_WORDS))
        flat = [kind for row in types[:count] for kind in row]
        kinds = list(dict.fromkeys([None, *flat]))
        if len(kinds) < 2 or None not in flat:
            raise VariataError("tagging new text needs rows with words in and outside entities")
        unlabelled = [row for row in unlabelled if row.text.strip()]
        if not unlabelled:
            return []
        known, asked = self._vectors(labelled[:count]), self._vectors(unlabelled)
        centre = sum(v.sum(0, np.float32) for v in known + asked) / sum(map(len, known + asked))
        learner = require("sklearn.linear_model", "transformers").LogisticRegression(
            C=_COST, class_weight="balanced", max_iter=1000
        )
        learner.fit(np.vstack([_features(v, centre) for v in known]), list(map(kinds.index, flat)))
        weights, biases = learner.coef_.astype(np.float32), learner.intercept_
        if len(kinds) == 2:  # One score, for the second class.
            weights, biases = np.vstack((0 * weights, weights)), np.append(0, biases)
        scores = [_features(vectors, centre) @ weights.T + biases for vectors in asked]
        # Balanced training finds too many entities where they are rare: keep the labelled share.
        stacked = np.vstack(scores)
        leads = stacked[:, 1:].max(1) - stacked[:, 0]
        bonus = max(_OUTSIDE_BONUS, float(np.quantile(leads, flat.count(None) / len(flat))))
        tagged = []
        for row, own in zip(unlabelled, scores, strict=True):
            own[:, 0] += bonus
            path, confidence = _best_path(own)
            edges = [0, *accumulate(len(list(run)) for _, run in groupby(path))]
            found = [(a, b, kinds[path[a]]) for a, b in pairwise(edges) if path[a]]
            tagged.append(Tagged(row.text, word_offsets(row), found, confidence))
        return tagged

    def _vectors(self, rows: Sequence[Example]) -> list[Array]:
        words = [tuple(row.text[a:b] for a, b in word_offsets(row)) for row in rows]
        windows = [[w[at : at + _WINDOW] for at in range(0, len(w), _WINDOW)] for w in words]
        if new := list(dict.fromkeys(w for row in windows for w in row if w not in self._known)):
            self._known.update(zip(new, _word_vectors(new, self.model), strict=True))
        return [np.concatenate([self._known[window] for window in row]) for row in windows]


def _word_vectors(sentences: Sequence[Sequence[str]], model: str) -> list[Array]:
    """For each word, its states a third and two thirds up; the top layer tells types less well."""
    loaded = load(model, "encoder")
    found: dict[int, Array] = {}
    with loaded.running() as torch:
        pieces = loaded.tokenizer(
            [readable(" ".join(words)) for words in sentences],
            return_offsets_mapping=True,
            truncation=True,
            max_length=loaded.most_tokens,
        )
        for group, inputs in by_length(loaded, pieces["input_ids"]):
            layers = loaded.network(**inputs, output_hidden_states=True).hidden_states
            chosen = [layers[third * (len(layers) - 1) // 3] for third in (1, 2)]
            for states, row in zip(
                torch.stack(chosen, 2).float().cpu().numpy(), group, strict=True
            ):
                ends = np.cumsum([len(word) + 1 for word in sentences[row]])
                starts, stops = np.array(pieces["offset_mapping"][row]).T
                owned = (ends.searchsorted(stops) == np.arange(len(ends))[:, None]) & (
                    stops > starts
                )
                shares = owned / np.maximum(owned.sum(1, keepdims=True), 1)
                found[row] = np.tensordot(shares, states[: len(stops)], 1).astype(np.float16)
    return [found[row] for row in range(len(sentences))]


def _features(vectors: Array, centre: Any) -> Array:
    own = vectors - centre
    own /= np.maximum(np.linalg.norm(own, axis=2, keepdims=True), 1e-6)
    beside = np.zeros((len(own) + 2, own.shape[2]), np.float32)
    beside[1:-1] = _NEIGHBOURS * own[:, 0]
    return np.hstack((own.reshape(len(own), -1) * 0.5**0.5, beside[:-2], beside[2:]))


def _best_path(scores: Array) -> tuple[list[int], float]:
    """Viterbi's path through the words' scores, and its mean log probability."""
    scores = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    moves = np.eye(scores.shape[1]) * _STAY_BONUS
    moves[0, 0] /= 2
    best, origins = scores[0], []
    for word in scores[1:]:
        totals = best[:, None] + moves
        origins.append(totals.argmax(0))
        best = totals.max(0) + word
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    path.reverse()
    return path, float(scores[np.arange(len(path)), path].mean())
