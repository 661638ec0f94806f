"""spaCy Docs as rows for a transform, and back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from variata.annotations.example import Example, Span
from variata.annotations.schemes import OUTSIDE, entities
from variata.extras import require

spacy_tokens = require("spacy.tokens", "spacy")

# The engine moves these two columns with their tokens. A token taken from another row brings its
# own WORD but keeps the SOURCE of the place that it fills.
WORD, SOURCE = "spacy", "_source"
_SEPARATOR = "\x1f"
# spaCy's usual name for a dependency of no known kind.
_UNKNOWN_RELATION = "dep"


class _Word(NamedTuple):
    """What is known of a word wherever it stands. An empty value is missing, and not learned."""

    tag: str = ""
    pos: str = ""
    morph: str = ""
    lemma: str = ""
    kb_id: str = ""
    ent_id: str = ""
    text: str = ""


def _packed(token: Any) -> str:
    morph = (str(token.morph) or "_") if token.has_morph() else ""
    links = (token.ent_kb_id_, token.ent_id_)
    return _SEPARATOR.join((token.tag_, token.pos_, morph, token.lemma_, *links, token.text))


def _unpacked(packed: Any, text: str) -> _Word:
    values = packed.split(_SEPARATOR, len(_Word._fields) - 1) if isinstance(packed, str) else []
    word = _Word(*values) if len(values) == len(_Word._fields) else _Word()
    # An edited word may be another word, whose lemma is unknown.
    return word if word.text == text else word._replace(lemma="")


@dataclass(slots=True)
class _Token:
    """`source` is its number in the old Doc. `head` and `host` count from the token itself.

    The host of a new token is the old one before it in its row, or else the first old one.
    """

    text: str
    space: bool
    word: _Word
    tag: str
    source: int | None
    head: int
    host: int


class DocRows:
    """A Doc as one row for each sentence, so that no word can move to another.

    Sentences that share a span or a dependency stay in one row.
    """

    def __init__(self, doc: Any) -> None:
        self.doc, self.tokens = doc, list(doc)
        self.spans = [(name, span) for name, group in doc.spans.items() for span in group]
        self.is_parsed = doc.has_annotation("DEP")
        self.has_entities = doc.has_annotation("ENT_IOB")
        self.starts = [token.is_sent_start for token in self.tokens]
        self.sentences = list(accumulate(map(bool, self.starts)))
        self.bounds = list(pairwise([*self._cuts(), len(doc)]))
        firsts = [first for first, _ in self.bounds]
        self.row_spans: list[list[int]] = [[] for _ in firsts]
        for number, (_, span) in enumerate(self.spans):
            if len(span):
                self.row_spans[bisect_right(firsts, span.start) - 1].append(number)
        self.rows = list(map(self._row, self.bounds, self.row_spans))

    def _cuts(self) -> Iterator[int]:
        reach = list(range(len(self.tokens)))
        ties = [(s.start, s.end - 1) for s in (*self.doc.ents, *(s for _, s in self.spans)) if s]
        ties += [(t.i, t.head.i) for t in self.tokens if self.is_parsed]
        for first, last in map(sorted, ties):
            reach[first] = max(reach[first], last)
        tied = [-1, *accumulate(reach, max)]
        return (i for i, start in enumerate(self.starts) if not i or (start and tied[i] < i))

    def _row(self, bounds: tuple[int, int], numbers: Sequence[int]) -> Example:
        first, tokens = bounds[0], self.tokens[slice(*bounds)]
        offset, tags, heads = tokens[0].idx, None, None
        spans = [self.spans[number][1] for number in numbers]
        if self.has_entities:
            tags = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type and t.ent_iob else OUTSIDE
                    for t in tokens]  # fmt: skip
        if self.is_parsed:
            heads = [0 if t.head.i == t.i else t.head.i - first + 1 for t in tokens]
        return Example(
            "".join(token.text_with_ws for token in tokens[:-1]) + tokens[-1].text,
            [Span(s.start_char - offset, s.end_char - offset, s.label_ or None) for s in spans],
            [token.text for token in tokens],
            tags,
            columns={WORD: map(_packed, tokens), SOURCE: range(*bounds)},
            heads=heads,
        )

    def _keeps_sentences(self, new: Example, old: Example) -> bool:
        found = [self.sentences[i] for i in new.columns[SOURCE] if i is not None]
        return found == sorted(found) and set(found) == {
            self.sentences[i] for i in old.columns[SOURCE]
        }

    def rebuilt(self, rows: Sequence[Example]) -> Any:
        """A new Doc from the rows as a transform returned them."""
        tokens: list[_Token] = []
        places: dict[int, tuple[int, int, bool]] = {}
        for row, old, numbers in zip(rows, self.rows, self.row_spans, strict=True):
            row = row if self._keeps_sentences(row, old) else old
            offsets = row.token_offsets()
            starts, ends = zip(*offsets, strict=True)
            for number, span, before in zip(numbers, row.spans, old.spans, strict=True):
                first, stop = bisect_right(ends, span.start), bisect_left(starts, span.end)
                is_same = row.text[span.start : span.end] == old.text[before.start : before.end]
                places[number] = (len(tokens) + first, len(tokens) + max(first, stop), is_same)
            new = list(self._tokens(row, offsets))
            new[-1].space = bool(self.tokens[old.columns[SOURCE][-1]].whitespace_)
            if tokens and (tokens[-1].source, new[0].source) != _around(old):
                # Sentences may touch, but a word that has come between them needs its blank.
                tokens[-1].space |= not (tokens[-1].text.isspace() or new[0].text.isspace())
            tokens += new
        doc = self._doc(tokens)
        for name, group in self.doc.spans.items():
            doc.spans[name] = spacy_tokens.SpanGroup(doc, name=name, attrs=deepcopy(group.attrs))
        for number, (name, span) in enumerate(self.spans):
            if number in places:
                first, stop, is_same = places[number]
                links = {"kb_id": span.kb_id, "span_id": span.id} if is_same else {}
                doc.spans[name].append(spacy_tokens.Span(doc, first, stop, span.label, **links))
        doc.cats = dict(self.doc.cats)
        # Extensions of tokens and spans are keyed by offsets that no longer hold.
        data = self.doc.user_data.items()
        doc.user_data.update({key: value for key, value in data if not _is_placed(key)})
        return doc

    def _tokens(self, row: Example, offsets: Sequence[tuple[int, int]]) -> Iterator[_Token]:
        following = [start for start, _ in offsets[1:]] + [0]
        sources = row.columns[SOURCE]
        host = next(place for place, source in enumerate(sources) if source is not None)
        for place, (start, end) in enumerate(offsets):
            text = row.text[start:end]
            host = host if sources[place] is None else place
            yield _Token(
                text,
                end < following[place],
                _unpacked(row.columns[WORD][place], text),
                row.tags[place] if row.tags else OUTSIDE,
                sources[place],
                row.heads[place] - 1 - place if row.heads and row.heads[place] else 0,
                host - place,
            )

    def _doc(self, tokens: Sequence[_Token]) -> Any:
        words = _Word(*zip(*(token.word for token in tokens), strict=True))  # type: ignore[arg-type]
        hosts = [place + token.host for place, token in enumerate(tokens)]
        old = [self.tokens[tokens[host].source or 0] for host in hosts]
        structure = self._tree(tokens, hosts) if self.is_parsed else self._sentence_starts(old)
        doc = spacy_tokens.Doc(
            self.doc.vocab,
            [token.text for token in tokens],
            [token.space for token in tokens],
            tags=list(words.tag),
            pos=list(words.pos),
            lemmas=list(words.lemma),
            **structure,
        )
        for token, morph in zip(doc, words.morph, strict=True):
            if morph:
                token.set_morph(morph)
        if self.has_entities:
            self._set_entities(doc, tokens, old)
        return doc

    def _tree(self, tokens: Sequence[_Token], hosts: Sequence[int]) -> dict[str, Any]:
        heads, relations, seen = [], [], set()
        for place, (token, host) in enumerate(zip(tokens, hosts, strict=True)):
            if token.source is None or token.source in seen:
                # A new word hangs on its neighbour, where its arc crosses no other.
                heads.append(host if token.source is None else place + token.head)
                relations.append(_UNKNOWN_RELATION)
            else:
                heads.append(place + token.head)
                relations.append(self.tokens[token.source].dep_)
                seen.add(token.source)
        return {"heads": heads, "deps": relations}

    def _sentence_starts(self, old: Sequence[Any]) -> dict[str, Any]:
        within = False if False in self.starts else None
        starts = [
            True if before is None or self.sentences[before.i] != self.sentences[token.i]
            else within if self.starts[token.i] else self.starts[token.i]
            for before, token in pairwise([None, *old])
        ]  # fmt: skip
        return {"sent_starts": starts}

    def _set_entities(self, doc: Any, tokens: Sequence[_Token], old: Sequence[Any]) -> None:
        found = []
        for first, stop, label in entities([token.tag for token in tokens]):
            word = tokens[first].word
            found.append(
                spacy_tokens.Span(doc, first, stop, label, kb_id=word.kb_id, span_id=word.ent_id)
            )
        outside = [(n, old[n]) for n, token in enumerate(tokens) if token.tag == OUTSIDE]
        doc.set_ents(
            found,
            missing=[doc[n : n + 1] for n, token in outside if not token.ent_iob],
            blocked=[doc[n : n + 1] for n, t in outside if t.ent_iob_ == "B" and not t.ent_type],
            default="outside",
        )


def _around(row: Example) -> tuple[int, int]:
    """The old numbers of the tokens on both sides of a row's start."""
    first: int = row.columns[SOURCE][0]
    return first - 1, first


def _is_placed(key: Any) -> bool:
    return isinstance(key, tuple) and len(key) == 4 and key[0] == "._." and key[2] is not None
