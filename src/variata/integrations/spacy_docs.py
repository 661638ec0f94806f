"""spaCy Docs as rows for a transform, and back. Both ways use arrays, as Tokens are slow."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from variata.annotations.example import Example, Span
from variata.annotations.schemes import OUTSIDE, entities
from variata.extras import require

spacy_tokens = require("spacy.tokens", "spacy")

# The engine moves these two columns with their tokens. A token taken from another row brings its
# own WORD but keeps the SOURCE of the place that it fills.
WORD, SOURCE = "spacy", "_source"
# What belongs to a word wherever it stands, and what belongs to its place. 0 is missing.
_OF_WORD = ["TAG", "POS", "MORPH", "ENT_KB_ID", "ENT_ID", "LEMMA"]
_OF_PLACE = ["SPACY", "IDX", "HEAD", "SENT_START", "ENT_IOB"]
_SEPARATOR = "\x1f"
_IOB_INSIDE, _IOB_OUTSIDE, _IOB_BEGIN = 1, 2, 3
# spaCy's usual name for a dependency of no known kind.
_UNKNOWN_RELATION = "dep"


@lru_cache(maxsize=2**16)
def _packed(strings: Any, hashes: tuple[int, ...]) -> tuple[str, str]:
    """A token's text, and its WORD: as strings, which a fitted policy can take elsewhere."""
    values = [strings[value] for value in hashes]
    return values[-1], _SEPARATOR.join(values)


@lru_cache(maxsize=2**16)
def _unpacked(strings: Any, packed: str | None, text: str) -> tuple[int, ...]:
    *values, old_text = (packed or "").split(_SEPARATOR, len(_OF_WORD))
    if len(values) != len(_OF_WORD):
        return (0,) * len(_OF_WORD)
    # An edited word may be another word, whose lemma is unknown.
    return tuple(map(strings.add, values if old_text == text else [*values[:-1], ""]))


@dataclass
class _Tokens:
    """The new Doc's tokens. `sources` are their numbers in the old one, None for a new token.

    A new token's host is the old one before it in its row, or else the first old one.
    """

    texts: list[str] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    words: list[str | None] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    sources: list[int | None] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    hosts: list[int] = field(default_factory=list)

    def add(self, row: Example, offsets: Sequence[tuple[int, int]], last_space: bool) -> None:
        first, sources = len(self.texts), row.columns[SOURCE]
        self.texts += row.tokens or ()
        self.spaces += [end < start for (_, end), (start, _) in pairwise(offsets)] + [last_space]
        self.words += row.columns[WORD]
        self.tags += row.tags or ()
        self.sources += sources
        self.heads += [first + h - 1 if h else n for n, h in enumerate(row.heads or (), first)]
        host = next(n for n, source in enumerate(sources, first) if source is not None)
        for place, source in enumerate(sources, first):
            self.hosts.append(host := host if source is None else place)


class DocRows:
    """A Doc as one row for each sentence, so that no word can move to another.

    Sentences that share a span or a dependency stay in one row.
    """

    def __init__(self, doc: Any) -> None:
        self.doc, self.strings = doc, doc.vocab.strings
        places = doc.to_array(_OF_PLACE).view(np.int64).T.tolist()
        self.spaces, self.offsets, self.heads, self.starts, self.iobs = places
        self.relations, self.types = doc.to_array(["DEP", "ENT_TYPE"]).T.tolist()
        hashes = doc.to_array([*_OF_WORD, "ORTH"]).tolist()
        self.texts, self.words = zip(
            *[_packed(self.strings, tuple(h)) for h in hashes], strict=True
        )
        self.text = "".join([t + " " * s for t, s in zip(self.texts, self.spaces, strict=True)])
        self.is_parsed, self.has_entities = any(self.relations), any(self.iobs)
        self.sentences = list(accumulate(start == 1 for start in self.starts))
        self.spans = [(name, span) for name, group in doc.spans.items() for span in group if span]
        firsts = list(self._cuts())
        self.row_spans: list[list[int]] = [[] for _ in firsts]
        for number, (_, span) in enumerate(self.spans):
            self.row_spans[bisect_right(firsts, span.start) - 1].append(number)
        self.rows = list(map(self._row, firsts, [*firsts[1:], len(doc)], self.row_spans))

    def _cuts(self) -> Iterator[int]:
        yield 0
        if 1 not in self.starts[1:]:
            return
        reach = [n + max(head, 0) for n, head in enumerate(self.heads)]
        ties = [(span.start, span.end - 1) for _, span in self.spans]
        ties += [(n + head, n) for n, head in enumerate(self.heads) if head < 0]
        for first, last in ties:
            reach[first] = max(reach[first], last)
        for n, tied in enumerate(accumulate(reach[:-1], max), 1):
            if tied < n and self.starts[n] == 1 and self.iobs[n] != _IOB_INSIDE:
                yield n

    def _row(self, first: int, stop: int, numbers: Sequence[int]) -> Example:
        own, offset, tags, heads = slice(first, stop), self.offsets[first], None, None
        spans = [self.spans[number][1] for number in numbers]
        if self.has_entities:
            tags = [
                f"{'B' if iob == _IOB_BEGIN else 'I'}-{self.strings[kind]}" if iob and kind
                else OUTSIDE
                for iob, kind in zip(self.iobs[own], self.types[own], strict=True)
            ]  # fmt: skip
        if self.is_parsed:
            heads = [head and n + head for n, head in enumerate(self.heads[own], 1)]
        return Example(
            self.text[offset : self.offsets[stop - 1] + len(self.texts[stop - 1])],
            [Span(s.start_char - offset, s.end_char - offset, s.label_ or None) for s in spans],
            self.texts[own],
            tags,
            columns={WORD: self.words[own], SOURCE: range(first, stop)},
            heads=heads,
        )

    def _is_usable(self, new: Example, old: Example) -> bool:
        """Whether the sentences of a row are all there and in order, and no token is empty."""
        found = [self.sentences[n] for n in new.columns[SOURCE] if n is not None]
        first, last = (self.sentences[old.columns[SOURCE][end]] for end in (0, -1))
        is_whole = found == sorted(found) and len(set(found)) == last - first + 1
        return is_whole and all(new.tokens or ())

    def rebuilt(self, rows: Sequence[Example]) -> Any:
        """A new Doc from the rows as a transform returned them."""
        tokens, places = _Tokens(), {}
        for row, old, numbers in zip(rows, self.rows, self.row_spans, strict=True):
            row = row if self._is_usable(row, old) else old
            offsets, at, sources = _offsets(row), len(tokens.texts), old.columns[SOURCE]
            for number, span, before in zip(numbers, row.spans, old.spans, strict=True):
                first = bisect_right(offsets, span.start, key=lambda offset: offset[1])
                stop = bisect_left(offsets, span.end, key=lambda offset: offset[0])
                is_same = row.text[span.start : span.end] == old.text[before.start : before.end]
                places[number] = (at + first, at + max(first, stop), is_same)
            tokens.add(row, offsets, bool(self.spaces[sources[-1]]))
            if at and tokens.sources[at - 1 : at + 1] != [sources[0] - 1, sources[0]]:
                # Sentences may touch, but a word that has come between them needs its blank.
                tokens.spaces[at - 1] |= not any(map(str.isspace, tokens.texts[at - 1 : at + 1]))
        doc = self._doc(tokens)
        for name, group in self.doc.spans.items():
            doc.spans[name] = spacy_tokens.SpanGroup(doc, name=name, attrs=deepcopy(group.attrs))
        for number, (name, span) in enumerate(self.spans):
            first, stop, is_same = places[number]
            links = {"kb_id": span.kb_id, "span_id": span.id} if is_same else {}
            doc.spans[name].append(spacy_tokens.Span(doc, first, stop, span.label, **links))
        doc.cats = dict(self.doc.cats)
        # Extensions of tokens and spans are keyed by offsets that no longer hold.
        data = self.doc.user_data.items()
        doc.user_data.update({key: value for key, value in data if not _is_placed(key)})
        return doc

    def _doc(self, tokens: _Tokens) -> Any:
        nearest = [tokens.sources[host] or 0 for host in tokens.hosts]
        columns = self._tree(tokens) if self.is_parsed else self._sentence_starts(nearest)
        if self.has_entities:
            columns |= self._entities(tokens, nearest)
        pairs = zip(tokens.words, tokens.texts, strict=True)
        words = np.array([_unpacked(self.strings, word, text) for word, text in pairs], np.uint64)
        # spaCy stores negative numbers, too, as unsigned ones.
        others = np.array([[v % 2**64 for v in values] for values in columns.values()], np.uint64)
        doc = spacy_tokens.Doc(self.doc.vocab, tokens.texts, tokens.spaces)
        return doc.from_array([*_OF_WORD, *columns], np.hstack((words, others.T)))

    def _tree(self, tokens: _Tokens) -> dict[str, list[int]]:
        heads, relations, seen = [], [], set()
        for place, source in enumerate(tokens.sources):
            # A new word hangs on its neighbour, where its arc crosses no other.
            heads.append((tokens.hosts if source is None else tokens.heads)[place] - place)
            if source is None or source in seen:
                relations.append(self.strings.add(_UNKNOWN_RELATION))
            else:
                relations.append(self.relations[source])
                seen.add(source)
        return {"HEAD": heads, "DEP": relations}

    def _sentence_starts(self, nearest: Sequence[int]) -> dict[str, list[int]]:
        """1 for a start, -1 for none and 0 for unknown."""
        within, starts = min(*self.starts, 0), [1]
        for before, old in pairwise(nearest):
            kept = within if self.starts[old] == 1 else self.starts[old]
            starts.append(kept if self.sentences[before] == self.sentences[old] else 1)
        return {"SENT_START": starts}

    def _entities(self, tokens: _Tokens, nearest: Sequence[int]) -> dict[str, list[int]]:
        # A token outside entities may be unannotated or blocked. A new one shares only the first.
        iobs = [
            _IOB_OUTSIDE
            if self.iobs[old] and (source is None or self.types[old])
            else self.iobs[old]
            for source, old in zip(tokens.sources, nearest, strict=True)
        ]
        types = [0] * len(iobs)
        for first, stop, label in entities(tokens.tags):
            iobs[first:stop] = [_IOB_BEGIN] + [_IOB_INSIDE] * (stop - first - 1)
            types[first:stop] = [self.strings.add(label)] * (stop - first)
        return {"ENT_IOB": iobs, "ENT_TYPE": types}


def _offsets(row: Example) -> list[tuple[int, int]]:
    """As spaCy has them: of several blanks, the first belongs to the word before."""
    offsets = row.token_offsets()
    if "  " in row.text:
        limits = [start for start, _ in offsets[2:]] + [len(row.text)]
        for place, ((_, last), (start, end)) in enumerate(pairwise(offsets.copy())):
            if start == last and end < limits[place] and not row.text[start : end + 1].strip(" "):
                offsets[place + 1] = (start + 1, end + 1)
    return offsets


def _is_placed(key: Any) -> bool:
    return isinstance(key, tuple) and len(key) == 4 and key[0] == "._." and key[2] is not None
