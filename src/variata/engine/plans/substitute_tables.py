"""What words and phrases may become, and the tables that tell the planners."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from variata.engine.buffers import encode, lengths_of
from variata.engine.index import build_index
from variata.engine.jit import Array
from variata.engine.plans import Tables

Choices = Mapping[str, Sequence[str]]


class Substitutes(NamedTuple):
    """What words and phrases may become. Keys match in any case; no two differ only in case."""

    plain: Choices
    capitalised: Choices  # For a capital inside a sentence, as of a name or a German noun.
    # Groups of words, each with the choices that hold instead of `plain` after one of them.
    cued: Sequence[tuple[Collection[str], Choices]] = ()
    fixed: Collection[str] = ()  # Pairs of words, such as "big deal", that stay as they are.
    governing: Collection[str] = ()  # Words that stay when one of `particles` follows.
    particles: Collection[str] = ()
    takes_an: Callable[[str], bool] | None = None  # If given, English articles are mended.


# The table: the amount, the number of contexts, where each of three parts begins, and the index.
CONTEXTS, GROUPS, CHOICES, SPELLINGS, INDEX = 4, 5, 6, 7, 8
# A value of the index: flags, then the context that the word opens, then its entry plus one.
OPENS_PHRASE, FIXED, GOVERNS, PARTICLE, ACRONYM = 1, 2, 4, 8, 16
CUE_SHIFT, ENTRY_SHIFT = 5, 10
PLAIN, CAPITALISED = 0, 1  # Contexts; those of cues follow.
AS_WRITTEN, TITLE, CAPITALS, CASES = 0, 1, 2, 3
# A choice is the number of its spelling times four, plus one of these.
NO_ARTICLE, A, AN = 0, 1, 2


def substitution_tables(substitutes: Substitutes, wanted: Array) -> Tables:
    contexts = [substitutes.plain, substitutes.capitalised, *(c for _, c in substitutes.cued)]
    entries = list(dict.fromkeys(chain.from_iterable(contexts)))
    groups = [context.get(key, ()) for key in entries for context in contexts]
    chosen = list(chain.from_iterable(groups))
    spellings = list(dict.fromkeys(["a", "an", *chosen]))
    takes_an = substitutes.takes_an
    codes = {
        word: 4 * number + (A + takes_an(word) if takes_an else NO_ARTICLE)
        for number, word in enumerate(spellings)
    }
    cased = [form for w in spellings for form in (w, w[0].title() + w[1:], w.upper())]
    parts = [
        _index_of(substitutes, entries),
        np.cumsum([0, *map(len, groups)]),
        np.fromiter(map(codes.__getitem__, chosen), np.int64, len(chosen)),
        np.append(0, lengths_of(cased).cumsum()),
    ]
    begins = INDEX + np.cumsum([len(part) for part in parts[:-1]])
    table = np.concatenate((wanted.view(np.int64), [len(contexts)], begins, *parts))
    return Tables(table, encode("".join(cased)))


def _index_of(substitutes: Substitutes, entries: Sequence[str]) -> Array:
    values: dict[str, int] = {}

    def enter(keys: Collection[str], value: int) -> None:
        for key in keys:
            folded = key.lower() if len(key.lower()) == len(key) else key
            values[folded] = values.get(folded, 0) | value

    for number, key in enumerate(entries, 1):
        enter([key], number << ENTRY_SHIFT | ACRONYM * key.isupper())
        if " " in key:
            enter([key[:at] for at in range(len(key)) if key[at] == " "], OPENS_PHRASE)
    for context, (cues, _) in enumerate(substitutes.cued, CAPITALISED + 1):
        enter(cues, context << CUE_SHIFT)
    enter(substitutes.fixed, FIXED)
    enter(substitutes.governing, GOVERNS)
    enter(substitutes.particles, PARTICLE)
    return build_index(values)
