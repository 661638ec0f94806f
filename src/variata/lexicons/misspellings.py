"""Statistics of real typing errors: which edit happens between which letters."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from variata.engine.plans.clusters import split_clusters
from variata.engine.plans.human import (
    APPEND,
    DELETE,
    DOUBLE,
    EDGE,
    PREPEND,
    SUBSTITUTE,
    SWAP,
    Statistics,
    contexts,
)
from variata.lexicons.bundled import read_packed

LONGEST_WORD = 40
_MOST_EDITS = 2
_Window = tuple[str, str, str]  # A letter between its neighbours.
_Edits = tuple[tuple[int, str], ...]


@cache
def english() -> Statistics:
    statistics: Statistics = json.loads(read_packed("typos-en.json.xz"))
    return statistics


def _explanations(word: Sequence[str], typo: Sequence[str], at: int, left: int) -> Iterator[_Edits]:
    """Every way to turn `word[at:]` into `typo` with exactly `left` edits."""
    if left == 0:
        if word[at:] == typo:
            yield ()
        return
    for done, place in enumerate(range(at, len(word))):
        letter, rest = word[place], typo[done:]
        tries = [(DELETE, 1, 0)]
        if rest and rest[0] != letter:
            tries.append((SUBSTITUTE + rest[0], 1, 1))
            if rest[1::-1] == word[place : place + 2] and len(rest) > 1:
                tries.append((SWAP, 2, 2))
            if place == 0 and rest[1:2] == [letter]:
                tries.append((PREPEND + rest[0], 1, 2))
        elif len(rest) > 1:
            tries.append((DOUBLE if rest[1] == letter else APPEND + rest[1], 1, 2))
        for edit, read, written in tries:
            for later in _explanations(word, rest[written:], place + read, left - 1):
                yield ((place, edit), *later)
        if rest[:1] != [letter]:
            return


def _fewest_edits(word: Sequence[str], typo: Sequence[str]) -> list[_Edits]:
    for number in range(1, _MOST_EDITS + 1):
        if found := list(_explanations(word, typo, 0, number)):
            # An extra copy of a letter is a doubling, not an insertion after the letter before.
            doubled = [way for way in found if any(edit == DOUBLE for _, edit in way)]
            return doubled or found
    return []


def word_pairs(pairs: Iterable[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """The lower-case (typo, intended) words of pairs of words, or of sentences of equal length."""
    found: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        typed, meant = (side.lower().split() for side in pair)
        if len(typed) == len(meant):
            found.update(words for words in zip(typed, meant, strict=True) if words[0] != words[1])
    return found


def learn(pairs: Mapping[tuple[str, str], float]) -> Statistics:
    """Statistics of weighted (typo, intended) words. Pairs over two edits apart are passed over."""
    exposures: defaultdict[_Window, float] = defaultdict(float)
    seen: defaultdict[tuple[_Window, str], float] = defaultdict(float)
    for (typed, meant), weight in sorted(pairs.items()):
        if max(len(typed), len(meant)) > LONGEST_WORD:
            continue
        word = split_clusters(meant)
        ways = _fewest_edits(word, split_clusters(typed))
        ways = [way for way in ways if all(len(e) == 1 or e[1].isalpha() for _, e in way)]
        windows = list(zip([EDGE, *word], word, [*word[1:], EDGE], strict=False))
        for window in windows if ways else ():
            exposures[window] += weight / len(word)
        for way in ways:
            for place, edit in way:
                seen[windows[place], edit] += weight / len(ways) / len(way)
    totals: defaultdict[str, float] = defaultdict(float)
    edits: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for window, weight in exposures.items():
        for context in contexts(*window):
            totals[context] += weight
    for (window, edit), weight in seen.items():
        # With no context, only edits that bring no letter count, so other scripts get none of ours.
        for context in contexts(*window)[: None if len(edit) == 1 else -1]:
            edits[context][edit] += weight
    return {
        context: (round(total, 3), {e: round(n, 3) for e, n in sorted(edits[context].items())})
        for context, total in sorted(totals.items())
    }
