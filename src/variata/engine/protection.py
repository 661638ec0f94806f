"""Finds the phrases and patterns that the user protects."""

import re
from collections.abc import Iterable

import numpy as np

from variata.engine.batch import NO_SPANS, Batch
from variata.engine.buffers import encode
from variata.engine.chars import ALNUM, EXTEND, SPACE, UNSPACED, char_table, kind_at
from variata.engine.index import ABSENT, EMPTY_HASH, build_index, extend_hash, find_hash
from variata.engine.jit import Array, inlined, kernel
from variata.engine.marks import END, FROZEN, KIND, START

_PREFIX, _PHRASE = 0, 1


@inlined
def _inside_word(chars: Array, text: Array, at: int) -> bool:
    before, after = kind_at(chars, text, at - 1), kind_at(chars, text, at)
    return bool(before & ALNUM and after & ALNUM and not (before | after) & UNSPACED)


@kernel
def _match(chars: Array, text: Array, index: Array) -> Array:
    """The longest phrase at each position, at a cost that does not grow with their number."""
    found = np.empty((len(text), 3), np.int64)
    count = 0
    for start in range(1, len(text)):
        if kind_at(chars, text, start) & SPACE or _inside_word(chars, text, start):
            continue
        hashed, at, end = EMPTY_HASH, start, start
        while text[at]:
            at += 1
            if not kind_at(chars, text, at - 1) & SPACE:
                hashed = extend_hash(hashed, chars, text[at - 1])
                value = find_hash(index, hashed)
                if value == ABSENT:
                    break
                if value == _PHRASE and not _inside_word(chars, text, at):
                    end = at
        if end > start:
            while kind_at(chars, text, end) & EXTEND:
                end += 1
            found[count, START], found[count, END], found[count, KIND] = start, end, FROZEN
            count += 1
    return found[:count]


class Matcher:
    """Phrases match whole words in any case and with any spacing; patterns match as written."""

    def __init__(self, wanted: Iterable[str | re.Pattern[str]]) -> None:
        wanted = list(wanted)
        self._patterns = [item for item in wanted if not isinstance(item, str)]
        phrases = ["".join(item.split()) for item in wanted if isinstance(item, str)]
        values = {phrase[:end]: _PREFIX for phrase in phrases for end in range(1, len(phrase))}
        for phrase in filter(None, phrases):
            values.pop(phrase, None)  # Phrases go last, to win over prefixes in another case.
            values[phrase] = _PHRASE
        self._index = build_index(values) if values else None

    def find(self, batch: Batch) -> Array:
        """The matches, as a table of frozen spans."""
        rows = zip(batch.strings(), batch.starts.tolist(), strict=False) if self._patterns else ()
        return self._find(batch.text, rows)

    def find_in(self, string: str) -> Array:
        """The matches in a batch of this one string."""
        return self._find(encode(f"\0{string}\0"), [(string, 1)])

    def _find(self, text: Array, rows: Iterable[tuple[str, int]]) -> Array:
        found = NO_SPANS if self._index is None else _match(char_table(), text, self._index)
        ranges = [
            (start + match.start(), start + match.end(), FROZEN)
            for string, start in rows
            for pattern in self._patterns
            for match in pattern.finditer(string)
            if match.end() > match.start()
        ]
        return np.concatenate((found, ranges)) if ranges else found
