"""New classified rows: the labels' own names, and the surest of a user's unlabelled texts."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from variata.engine.jit import Array

_WORD_BREAK = re.compile(r"[_\s]+|(?<=[a-z])(?=[A-Z])")
_CODE = re.compile(r"(?:label|class|cat(?:egory)?|[^\W\d\u2e80-\U0003ffff])?[\W\d]*")
_STRAY_PERCENTILE = 5


def label_words(label: str) -> str:
    """ "card_not_working" and "CardNotWorking" as words; "" for a code such as "3" or "LABEL_0"."""
    words = _WORD_BREAK.sub(" ", label.removeprefix("__label__")).strip().lower()
    return "" if _CODE.fullmatch(words) else words


def surest(
    known: Mapping[str, Sequence[str]],
    unlabelled: Sequence[str],
    per_class: int,
    embed: Callable[[Sequence[str]], Array],
) -> dict[str, list[str]]:
    """For each class, the texts that are nearer to its mean than to any other by the most.

    A text must also be about as near to that mean as the known texts are to theirs, which keeps
    out those that belong to no class.
    """
    vectors = embed([*(text for texts in known.values() for text in texts), *unlabelled])
    *members, asked = np.split(vectors, np.cumsum(list(map(len, known.values()))))
    similar = asked @ _unit(np.array([own.sum(0) for own in members])).T
    second, best = np.partition(similar, -2, axis=1)[:, -2:].T
    left_out = [(own * _unit(own.sum(0) - own)).sum(1) for own in members if len(own) > 1]
    floor = np.percentile(np.concatenate(left_out), _STRAY_PERCENTILE) if left_out else 0
    order = np.argsort(second - best, kind="stable")
    order = order[best[order] >= floor]
    classes = similar.argmax(1)[order]
    return {
        label: [unlabelled[row] for row in order[classes == number][:per_class]]
        for number, label in enumerate(known)
    }


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
