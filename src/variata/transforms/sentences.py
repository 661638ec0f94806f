"""Shuffling and dropping sentences, and cropping rows."""

from itertools import groupby, pairwise
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from variata.engine.amounts import END, KEY, ROW, START, WORDS, sites_at
from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.chars import ALNUM, char_table
from variata.engine.edits import Plan
from variata.engine.guards import NEGATIONS
from variata.engine.jit import Array
from variata.engine.keys import uniforms
from variata.engine.marks import ANCHORED, FROZEN, INNER, LABELLED, SAME_TOKEN, any_marked
from variata.engine.screen import Edit, screen
from variata.engine.sites import GAP
from variata.lexicons.sentences import has_ending, sentence_breaks
from variata.transforms.blocked import guarded_marks, select
from variata.transforms.options import option
from variata.transforms.sitewise import Rated

_HELD = FROZEN | LABELLED | ANCHORED  # Text that is never removed.
_DEMO = ("The parcel came late. The box was wet. Everything inside still works.",)


class _Sentences(NamedTuple):
    starts: Array
    ends: Array
    rows: Array


def _sentences(batch: Batch, marks: Array, wanted: Array) -> _Sentences:
    """The sentences of the wanted rows. None ends inside a span, a token or frozen text."""
    found, whole = [], (marks & (INNER | SAME_TOKEN)).tobytes()
    rows = zip(batch.strings(), batch.starts.tolist(), wanted.tolist(), strict=False)
    for row, (text, at, is_wanted) in enumerate(rows):
        start, last = at + len(text) - len(text.lstrip()), at + len(text.rstrip())
        if is_wanted and start < last:
            for end, after in sentence_breaks(text):
                if not any(whole[at + end : at + after + 1]):
                    found.append((start, at + end, row))
                    start = at + after
            found.append((start, last, row))
    return _Sentences(*np.array(found, np.int64).reshape(-1, 3).T.copy())


def _has_letters(batch: Batch, starts: Array, ends: Array) -> Array:
    return any_marked(char_table()[batch.text], starts, ends, ALNUM)


def _by_row(sites: Array) -> list[list[int]]:
    rows = sites[:, ROW].tolist()
    return [list(own) for _, own in groupby(range(len(rows)), rows.__getitem__)]


class SentenceTransform(Rated, abstract=True):
    """Its sites are the sentences of rows that have several. WORDS counts those sentences."""

    demo_rows: ClassVar = _DEMO
    needs_words = False
    may_decline = False

    def eligible(self, batch: Batch, marks: Array, starts: Array, ends: Array) -> Array:
        raise NotImplementedError

    def sites(
        self, batch: Batch, keys: Array, marks: Array, guards: int, rate: float
    ) -> tuple[Array, Array]:
        marks |= guarded_marks(batch, guards)
        starts, ends, rows = _sentences(batch, marks, keys)
        worded = _has_letters(batch, starts, ends)
        numbers = np.bincount(rows[worded], minlength=len(batch))
        kept = worded & (numbers[rows] > 1) & self.eligible(batch, marks, starts, ends)
        sites, counts = sites_at(starts[kept], ends[kept], rows[kept], rows[kept], keys, rate)
        counts[:, WORDS] = numbers
        return sites, counts


class DeleteSentences(SentenceTransform):
    """Delete sentences, never all of a row's, nor one with a span or with guarded text."""

    rate: float = option(default=0.2, low=0, high=1, help="Expected share of eligible sentences.")

    def eligible(self, batch: Batch, marks: Array, starts: Array, ends: Array) -> Array:
        return ~any_marked(marks, starts, ends, _HELD)

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        ranges, lots = sites[:, [START, END]].tolist(), uniforms(sites[:, KEY], 0).tolist()
        edits = []
        for own in _by_row(sites):
            if len(own) == counts[sites[own[0], ROW], WORDS]:
                own.remove(min(own, key=lots.__getitem__))
            edits += [(site, Edit(*ranges[site])) for site in own]
        return screen(batch, marks, edits, guards)


class ShuffleSentences(SentenceTransform):
    """Let sentences change places, with their labels."""

    rate: float = option(default=1.0, low=0, high=1, help="Expected share of sentences to draw.")

    def eligible(self, batch: Batch, marks: Array, starts: Array, ends: Array) -> Array:
        # A sentence with no final mark would run into its new successor.
        return np.array(list(map(has_ending, batch.slices(starts, ends))), np.bool_)

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        ranges = [(start, end) for start, end in sites[:, [START, END]].tolist()]
        lots, edits = uniforms(sites[:, KEY], 0).tolist(), []
        for own in _by_row(sites):
            order = sorted(own, key=lots.__getitem__)
            if order == own:
                order = [*own[1:], own[0]]
            edits += [
                (site, Edit(*ranges[site], source=ranges[other]))
                for site, other in zip(own, order, strict=True)
                if site != other
            ]
        return screen(batch, marks, edits, guards)


class Crop(Rated):
    """Cut words from the ends of a row, short of spans, guarded text and negated sentences."""

    side: Literal["both", "start", "end"] = option(default="both", help="Where to cut.")

    unit = GAP
    may_decline = False

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        """A row's sites only say how many words go, and from which end."""
        from_start = uniforms(sites[:, KEY], 0) < {"start": 1, "both": 0.5, "end": 0}[self.side]
        wanted = np.bincount(sites[:, ROW], minlength=len(batch))
        fronts = np.bincount(sites[from_start, ROW], minlength=len(batch))
        marks |= guarded_marks(batch, guards)
        gaps = select(batch, wanted, marks, GAP, guards)[0][:, START].copy()
        bounds, text = gaps.searchsorted(batch.starts).tolist(), decode(batch.text)
        held = np.flatnonzero(_held(batch, marks, wanted, guards))
        letters = np.flatnonzero(char_table()[batch.text] & ALNUM)
        helds, lettered = (list(pairwise(a.searchsorted(batch.starts))) for a in (held, letters))
        edits = []
        for row in np.flatnonzero(wanted).tolist():
            own = gaps[bounds[row] : bounds[row + 1]]
            kept, words = held[slice(*helds[row])], letters[slice(*lettered[row])]
            if len(own) < 2 or not len(words):
                continue
            # The words `own[first:stop]` stay: all that is held, and at least one with a letter.
            latest = own.searchsorted(min(kept[:1].tolist() + words[-1:].tolist()), "right") - 1
            first = max(0, min(fronts[row], latest))
            letter = words[words.searchsorted(own[first])] if latest >= 0 else words[0]
            earliest = own.searchsorted(max([letter, *kept[-1:]]), "right")
            stop = max(len(own) - (wanted[row] - fronts[row]), earliest, 1)
            cuts = [(own[0], own[first])] if first else []
            cuts += [(own[stop], batch.starts[row + 1] - 1)] if stop < len(own) else []
            for start, end in cuts:
                edits.append(Edit(start, start + len(text[start:end].rstrip())))
            batch.edited += int(first + len(own) - stop) - len(cuts)  # A cut counts as one edit.
        return screen(batch, marks, list(enumerate(edits)), guards)


def _held(batch: Batch, marks: Array, wanted: Array, guards: int) -> Array:
    """What a crop must keep. A negation's scope is taken to be its whole sentence."""
    held: Array = marks & _HELD
    negations = guarded_marks(Batch(batch.text, batch.starts), guards & NEGATIONS)
    negated = any_marked(negations, batch.starts[:-1], batch.starts[1:], FROZEN)
    starts, ends, _ = _sentences(batch, marks, wanted * negated)
    negating = any_marked(negations, starts, ends, FROZEN)
    held[starts[negating]] = held[ends[negating] - 1] = FROZEN
    return held
