"""The base of steps that let a model rewrite whole passages, and the checks on its replies."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np

from variata.engine.batch import Batch
from variata.engine.guards import ANTONYMS
from variata.engine.jit import Array
from variata.engine.keys import derive
from variata.lexicons.antonyms import are_opposed
from variata.lexicons.content_words import stopword_set, usual_class
from variata.models import EMBEDDER
from variata.models.meaning import drift
from variata.transforms.aligning import (
    Alignment,
    Passage,
    align,
    passages,
    plan_of,
    rows_bound_to_tokens,
)
from variata.transforms.base import kebab
from variata.transforms.blocked import guarded_marks, is_guarded
from variata.transforms.inventing import Inventing
from variata.transforms.options import option

MAX_PASSAGE_CHARACTERS = 4000
REWRITTEN = "rewritten"

_WORD = re.compile(r"\w+")
_log = logging.getLogger("variata")


class Rewriter(Inventing, abstract=True):
    """Subclasses implement `rewrite`. A passage with no usable reply stays as it is."""

    temperature: float = option(default=0.7, low=0, high=2, help="0 always gives the same text.")
    tries: int = option(default=2, low=1, high=20, help="Most replies to ask for a passage.")
    min_similarity: float = option(
        default=0.85, low=-1, high=1, help="Least cosine of the old and the new passage."
    )
    max_shift: float = option(default=0.15, low=0, help="Largest change of tone; good to bad is 1.")
    embedder: str | None = option(
        default=EMBEDDER, help="The sentence embeddings for those two checks; empty skips them."
    )

    by_sentence: ClassVar[bool] = True
    thread_safe: ClassVar[bool] = False

    def rewrite(self, asked: Sequence[Passage], seeds: Sequence[int]) -> list[str | None]:
        """A new text for each passage, or None."""
        raise NotImplementedError

    @cached_property
    def verdicts(self) -> Counter[str]:
        """How many passages this object has rewritten, and why it left the others."""
        return Counter()

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        marks, bound = guarded_marks(batch, guards), rows_bound_to_tokens(batch)
        every = passages(batch, marks, np.flatnonzero(keys).tolist(), self.by_sentence)
        found = [passage for passage in every if _words(_old_gaps(passage))]
        results: list[Alignment | str] = [_obstacle(passage, bound) for passage in found]
        waiting = [n for n, obstacle in enumerate(results) if not obstacle]
        places = np.array([p.start - batch.starts[p.row] for p in found], np.int64)
        seeds = keys[[passage.row for passage in found]] + 2 * places
        closed = self.closed_rows(batch)
        for attempt in range(self.tries if self.temperature else 1):
            if asked := [found[n] for n in waiting]:
                replies = self.rewrite(asked, derive(seeds[waiting], attempt).tolist())
                judged = self._judge(asked, replies, closed, guards)
                for n, result in zip(waiting, judged, strict=True):
                    results[n] = result
            waiting = [n for n in waiting if isinstance(results[n], str)]
        rewrites = [(p, r) for p, r in zip(found, results, strict=True) if not isinstance(r, str)]
        verdicts = Counter(result if isinstance(result, str) else REWRITTEN for result in results)
        self._count(batch, found, rewrites, verdicts)
        batch.splice(plan_of(batch, rewrites), marks, kebab(type(self).__name__))

    def _judge(
        self, asked: Sequence[Passage], replies: Sequence[str | None], closed: Array, guards: int
    ) -> list[Alignment | str]:
        """For each reply its alignment, or the reason for dropping it."""
        results = [_examine(*pair, guards) for pair in zip(asked, replies, strict=True)]
        for n, (passage, result) in enumerate(zip(asked, results, strict=True)):
            if not isinstance(result, str) and self._risks_mention(passage, result, closed):
                results[n] = "added a word that may be a mention"
        passed = {n: result for n, result in enumerate(results) if not isinstance(result, str)}
        guarded = is_guarded([" | ".join(result.gaps) for result in passed.values()], guards)
        for n in np.array(list(passed))[guarded].tolist():
            results[n] = "added guarded text"
            del passed[n]
        if self.embedder and passed:
            olds, news = [asked[n].text for n in passed], [replies[n] or "" for n in passed]
            for n, similarity, shift in zip(passed, *drift(olds, news, self.embedder), strict=True):
                if similarity < self.min_similarity:
                    results[n] = "strayed in meaning"
                elif guards & ANTONYMS and shift > self.max_shift:
                    results[n] = "changed in tone"
        return results

    def _risks_mention(self, passage: Passage, alignment: Alignment, closed: Array) -> bool:
        was, now = set(_words(_old_gaps(passage))), set(_words(alignment.gaps))
        gains = len(now - stopword_set("en")) > len(was - stopword_set("en"))
        return bool(closed[passage.row] and gains) or not all(map(self.is_outside, now - was))

    def _count(
        self,
        batch: Batch,
        found: Sequence[Passage],
        rewrites: Sequence[tuple[Passage, Alignment]],
        verdicts: Counter[str],
    ) -> None:
        batch.eligible += sum(len(_words(_old_gaps(passage))) for passage in found)
        for passage, alignment in rewrites:
            lost = Counter(_words(_old_gaps(passage))) - Counter(_words(alignment.gaps))
            batch.edited += max(lost.total(), 1)
        self.verdicts.update(verdicts)
        del verdicts[REWRITTEN]
        if verdicts and batch.tally:  # A bare call, as in a training loop, stays silent.
            name, counts = kebab(type(self).__name__), (verdicts.total(), len(found))
            _log.warning("%s left %d of %d passages as they were: %s", name, *counts, why(verdicts))


def why(verdicts: Counter[str]) -> str:
    return ", ".join(f"{reason} ({count:,})" for reason, count in verdicts.most_common())


def _obstacle(passage: Passage, bound: set[int]) -> str:
    if passage.row in bound:
        return "its tokens have columns or spacing of their own"
    return "too long" if len(passage.text) > MAX_PASSAGE_CHARACTERS else ""


def _old_gaps(passage: Passage) -> list[str]:
    return [passage.text[start:end] for start, end in passage.gaps]


def _words(texts: Sequence[str]) -> list[str]:
    return _WORD.findall(" ".join(texts).lower())


def _examine(passage: Passage, reply: str | None, guards: int) -> Alignment | str:
    old, new = passage.text, (reply or "").strip()
    if new[:1] + new[-1:] in ('""', "“”") and old[0] != new[0]:
        new = new[1:-1].strip()
    if not new:
        return "no complete reply"
    if _words([new]) == _words([old]):
        return "came back the same"
    if not _has_form_of(old, new):
        return "not a rewrite"
    if (alignment := align(passage, new)) is None:
        return "lost text that must stay"
    was, now = set(_words(_old_gaps(passage))), set(_words(alignment.gaps))
    if guards & ANTONYMS and any(are_opposed(*pair) for pair in product(was - now, now - was)):
        return "brought in an opposite"
    is_labelled = passage.tokenised or any(labels != "[]" for labels in passage.labels)
    if is_labelled and _adds_name(alignment.gaps, was):
        return "added a name without a label"
    # Or a learner could tell the copies of a lower-case corpus by their capitals.
    return (
        alignment._replace(gaps=list(map(str.lower, alignment.gaps)))
        if old.islower()
        else alignment
    )


def _has_form_of(old: str, new: str) -> bool:
    """False for summaries, essays, answers to a question, and openings such as "Here it is:"."""
    brought = set(new) - set(old)
    odd = any(char in ":*#`\ufffd" or not char.isprintable() for char in brought)
    answered = "?" in old and "?" not in new
    return 0.6 * len(old) <= len(new) <= 1.6 * len(old) + 20 and not odd and not answered


def _adds_name(gaps: Sequence[str], known: set[str]) -> bool:
    for number, gap in enumerate(gaps):
        for match in _WORD.finditer(gap):
            word, opens = match[0].lower(), number == match.start() == 0
            is_new = word != match[0] and word not in known and word not in stopword_set("en")
            if is_new and not (opens and usual_class(word)):
                return True
    return False
