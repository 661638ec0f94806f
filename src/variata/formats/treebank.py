"""Sentences of a CoNLL-U treebank as Examples, and back with every token number made true."""

from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from variata.annotations.example import Example
from variata.dataset import Shape, Table
from variata.dataset.shapes.base import CopyIds, each_row
from variata.dataset.tables import Indices, Rows, pick
from variata.errors import VariataError

WORD_COLUMNS = ("tokens", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
# Lines for multiword tokens and empty nodes, as the file has them.
EXTRA_LINES = "extra_lines"
_CARRIED = ("lemma", "xpos", "feats", "deprel", "misc")
_NO_SPACE = "SpaceAfter=No"
_ID, _FORM, _DEPS, _MISC = 0, 1, 8, 9

Sentence = dict[str, Any]


def extra_lines(sentence: Sentence) -> list[list[str]]:
    text = sentence.get(EXTRA_LINES)
    return [line.split("\t") for line in text.split("\n")] if text else []


def _words_of(cells: list[str]) -> range:
    """The places, from 0, of the words in a multiword token."""
    first, last = map(int, cells[_ID].split("-"))
    return range(first - 1, last)


def _spaces_after(sentence: Sentence) -> list[bool]:
    """The words of a multiword token touch, so that nothing is inserted between them."""
    spaced = [_NO_SPACE not in misc for misc in sentence["misc"]]
    for cells in extra_lines(sentence):
        if "-" in cells[_ID]:
            words = _words_of(cells)
            if not words or words.start < 0 or words.stop > len(spaced):
                raise VariataError(f"the multiword token {cells[_ID]} is outside its sentence")
            last = _NO_SPACE not in cells[_MISC]
            spaced[words.start : words.stop] = [False] * (len(words) - 1) + [last]
    return spaced


def _joined(forms: list[str], spaced: list[bool]) -> str:
    return "".join([f + " " if s else f for f, s in zip(forms, spaced, strict=True)]).rstrip(" ")


def _example(sentence: Sentence) -> Example:
    forms = sentence["tokens"]
    columns = {name: sentence[name] for name in _CARRIED} | {"_index": range(len(forms))}
    text = _joined(forms, _spaces_after(sentence))
    heads = None if None in sentence["head"] else sentence["head"]
    return Example(text, (), forms, sentence["upos"], None, columns, heads)


def _misc(misc: str, spaced: bool, renumbered: bool) -> str:
    if misc in ("_", _NO_SPACE):
        return "_" if spaced else _NO_SPACE
    # These describe the old spacing or hold old token numbers.
    stale = ("SpaceAfter=", "SpacesAfter=", *(("CxnElt=", "CopyOf=") if renumbered else ()))
    items = [item for item in misc.split("|") if not item.startswith(stale)]
    return "|".join(items + [_NO_SPACE] * (not spaced)) or "_"


def _node_order(node: str) -> list[int]:
    return list(map(int, node.split(".")))


class _Rewrite:
    """One edited sentence."""

    def __init__(self, old: Sentence, row: Example) -> None:
        self.old, self.row = old, row
        self.forms = row.tokens or []
        self.origins: list[int | None] = row.columns["_index"]
        self.heads: list[Any] = row.heads or [None] * len(self.forms)
        self.renumbered = self.origins != list(range(len(old["tokens"])))
        gaps = pairwise(row.token_offsets())
        self.spaced = [end < start for (_, end), (start, _) in gaps] + _spaces_after(old)[-1:]
        self.place: dict[int, int] = {}
        for place, origin in enumerate(self.origins):
            if origin is not None:
                self.place.setdefault(origin, place)
        self.nodes = {"0": "0"} | {str(o + 1): str(p + 1) for o, p in self.place.items()}

    def sentence(self) -> Sentence:
        lines = extra_lines(self.old)
        multiword = [
            new for cells in lines if "-" in cells[_ID] and (new := self._multiword(cells))
        ]
        empty = self._empty_nodes([cells for cells in lines if "." in cells[_ID]])
        surface, spaced, marked = list(self.forms), list(self.spaced), list(self.spaced)
        for cells in multiword:
            for place in _words_of(cells):
                surface[place], marked[place] = "", True
            surface[_words_of(cells)[-1]] = cells[_FORM]
        columns = self.row.columns
        return {name: columns[name] for name in _CARRIED} | {
            "text": _joined(surface, spaced) if "text" in self.old else None,
            "tokens": self.forms,
            "lemma": list(map(self._lemma, self.forms, columns["lemma"], self.origins)),
            "upos": self.row.tags,
            "head": self.heads,
            "deps": self._deps(),
            "misc": [
                _misc(m, s, self.renumbered) for m, s in zip(columns["misc"], marked, strict=True)
            ],
            EXTRA_LINES: "\n".join(map("\t".join, multiword + empty)) if lines else None,
        }

    def _lemma(self, form: str, lemma: str, origin: int | None) -> str:
        """A typing error keeps its word's lemma; the lemma of a different word is unknown."""
        if origin is None or lemma != self.old["lemma"][origin]:
            return lemma
        before = self.old["tokens"][origin].lower()
        if form.lower() in (before, lemma.lower()):
            return lemma
        return lemma if SequenceMatcher(None, before, form.lower()).ratio() >= 0.5 else "_"

    def _multiword(self, cells: list[str]) -> list[str] | None:
        """The token's new line, or None if its words no longer make one token."""
        words = _words_of(cells)
        start = self.place.get(words.start, len(self.forms))
        stop = start + len(words)
        before, after = self.old["tokens"][words.start : words.stop], self.forms[start:stop]
        is_whole = self.origins[start:stop] == list(words) and not any(
            self.spaced[start : stop - 1]
        )
        # "didn't" is spelled by its words, whatever they become. "zum" for "zu dem" is not.
        if is_whole and (after == before or "".join(before) == cells[_FORM]):
            form = cells[_FORM] if after == before else "".join(after)
            misc = _misc(cells[_MISC], self.spaced[stop - 1], self.renumbered)
            return [f"{start + 1}-{stop}", form, *cells[2:_MISC], misc]
        for place, pair in enumerate(pairwise(self.origins)):
            if all(origin in words for origin in pair):
                self.spaced[place] = True
        return None

    def _empty_nodes(self, lines: list[list[str]]) -> list[list[str]]:
        """Each stays behind its word, or behind the nearest earlier word that is left."""
        counts: dict[str, int] = {}
        for cells in lines:
            earlier = map(str, range(_node_order(cells[_ID])[0], -1, -1))
            word = next(self.nodes[node] for node in earlier if node in self.nodes)
            counts[word] = counts.get(word, 0) + 1
            self.nodes[cells[_ID]] = f"{word}.{counts[word]}"
        root = f"{self.heads.index(0) + 1}:dep" if 0 in self.heads else "_"
        return [
            [
                self.nodes[cells[_ID]],
                *cells[1:_DEPS],
                self._edges(cells[_DEPS]) or root,
                _misc(cells[_MISC], True, self.renumbered),
            ]
            for cells in lines
        ]

    def _edges(self, deps: str) -> str:
        edges = (edge.partition(":") for edge in deps.split("|"))
        kept = [(self.nodes[node], relation) for node, _, relation in edges if node in self.nodes]
        return "|".join(map(":".join, sorted(kept, key=lambda edge: _node_order(edge[0]))))

    def _deps(self) -> list[str]:
        """Enhanced dependencies. A word that has none left takes its basic one."""
        old: list[str] = self.old["deps"]
        if set(old) == {"_"}:
            return ["_"] * len(self.forms)
        if not self.renumbered:
            return old
        deps = []
        for place, (origin, head) in enumerate(zip(self.origins, self.heads, strict=True)):
            is_kept = origin is not None and self.place[origin] == place
            if is_kept and head is not None:
                is_kept = self.nodes.get(str(self.old["head"][origin])) == str(head)
            basic = "_" if head is None else f"{head}:{self.row.columns['deprel'][place]}"
            deps.append((self._edges(old[origin or 0]) if is_kept else "") or basic)
        return deps


class TreebankShape(Shape):
    def __init__(self) -> None:
        self.ids = CopyIds()

    def read(self, table: Table) -> list[Rows]:
        self.ids.avoid(table.values("sent_id"))
        return [each_row(_example, table.records())]

    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        olds = pick(table.records(), source)
        rows = [
            {} if _is_unchanged(old, row) else _Rewrite(old, row).sentence()
            for old, row in zip(olds, fields[0], strict=True)
        ]
        changes = {n: [row.get(n) for row in rows] for n in ("text", *WORD_COLUMNS, EXTRA_LINES)}
        ids = list(map(self.ids, [old.get("sent_id") for old in olds], copy.tolist()))
        return changes | {"sent_id": ids}


def _is_unchanged(old: Sentence, row: Example) -> bool:
    same_words = row.tokens == old["tokens"] and row.tags == old["upos"]
    return same_words and row.columns["_index"] == list(range(len(old["tokens"])))
