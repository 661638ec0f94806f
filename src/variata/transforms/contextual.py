"""Words from a masked language model, which reads the text around them."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from random import Random
from typing import ClassVar

import numpy as np

from variata.engine.amounts import ELIGIBLE, END, KEY, ROW, START
from variata.engine.batch import Batch
from variata.engine.buffers import decode
from variata.engine.edits import Plan
from variata.engine.guards import ANTONYMS
from variata.engine.jit import Array
from variata.engine.keys import uniforms
from variata.engine.marks import LABELLED
from variata.engine.screen import Edit
from variata.engine.sites import GAP
from variata.lexicons.antonyms import are_opposed
from variata.lexicons.content_words import is_plain, lemmas, stopword_set, usual_class
from variata.lexicons.english import takes_an
from variata.lexicons.stopwords import language_code
from variata.models import EMBEDDER, MASKED_LM, Candidate, embed, fill_masks
from variata.models.meaning import tone_axis
from variata.transforms.blocked import safe_to_add
from variata.transforms.custom import checked_plan
from variata.transforms.inventing import Inventing
from variata.transforms.options import option
from variata.transforms.sitewise import Rated

_ARTICLE = re.compile(r"\b(an?) +$", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(\0|[.!?]\s)[\s\"“(]*$")
_NEARBY = 40  # Characters that are searched around a site.
_REMEMBERED_WORDS = 50_000


class Contextual(Rated, Inventing, abstract=True):
    """Draws a word for each site from the model's candidates that pass the guards."""

    model: str = option(default=MASKED_LM, help="A masked language model: hub name or folder.")
    top: int = option(default=15, low=1, high=1000, help="Candidates to consider at a site.")
    lang: str = option(default="en", help="The text's language, for its function words.")
    embedder: str = option(default=EMBEDDER, help="The sentence embeddings that judge candidates.")

    avoid = LABELLED  # The model does not know what a span's label demands.
    thread_safe: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        stopword_set(self.lang)

    def is_site(self, text: str, start: int, end: int) -> bool:
        raise NotImplementedError

    def fits(self, candidate: Candidate, old: str, nearby: str, guards: int) -> bool:
        """Whether a lower-case word may stand for `old`, as far as word lists can tell."""
        raise NotImplementedError

    def keeps_meaning(self, old: Array, new: Array, guards: int) -> bool:
        """The same, by the embeddings of the two words."""
        raise NotImplementedError

    def sites(
        self, batch: Batch, keys: Array, marks: Array, guards: int, rate: float
    ) -> tuple[Array, Array]:
        sites, counts = super().sites(batch, keys, marks, guards, 1.0)
        text = decode(batch.text)
        wanted = [self.is_site(text, *bounds) for bounds in sites[:, [START, END]].tolist()]
        sites = sites[np.array(wanted, bool)]
        counts[:, ELIGIBLE] = np.bincount(sites[:, ROW], minlength=len(counts))
        return sites[uniforms(sites[:, KEY], 0) < rate], counts

    def plan(self, batch: Batch, marks: Array, sites: Array, counts: Array, guards: int) -> Plan:
        text, bounds = decode(batch.text), sites[:, [START, END]].tolist()
        olds = [text[start:end] for start, end in bounds]
        pieces = _around(text, batch.starts.tolist(), sites)
        offers = fill_masks(pieces, self.model, self.top, olds) if pieces else []
        safe = set(safe_to_add(list({c.word.lower() for own in offers for c in own}), guards))
        safe = set(filter(self.is_outside, safe))
        queues = [
            self._queue([c for c in own if c.word.lower() in safe], text, start, end, key, guards)
            for own, (start, end), key in zip(offers, bounds, sites[:, KEY].tolist(), strict=True)
        ]
        edits = []
        for site, word in sorted(self._first_faithful(olds, queues, guards).items()):
            cased = word.capitalize() if olds[site].istitle() else word
            edits.append((site, Edit(*bounds[site], cased)))  # type: ignore[call-arg]
        return checked_plan(batch, marks, edits, guards)

    def _queue(
        self, offered: list[Candidate], text: str, start: int, end: int, key: int, guards: int
    ) -> list[str]:
        """The site's fitting words in the order of a weighted draw, the first drawn last."""
        before, old = text[max(start - _NEARBY, 0) : start].rpartition("\0")[2], text[start:end]
        nearby = f"{before} {text[end : end + _NEARBY].partition(chr(0))[0]}".lower()
        article = self._english and _ARTICLE.search(before)
        lots = {}
        for word, chance in offered:
            word = word.lower() if old.istitle() else word
            agrees = not article or (len(article[1]) == 2) == takes_an(word)
            candidate = Candidate(word, chance)
            if (
                agrees
                and is_plain(word, self.lang)
                and self.fits(candidate, old.lower(), nearby, guards)
            ):
                # The root evens out a model that is nearly sure, so that copies differ.
                lots[word] = chance**0.5 / Random(f"{key} {word}").expovariate(1)
        return sorted(lots, key=lots.__getitem__)

    def _first_faithful(
        self, olds: Sequence[str], queues: Sequence[list[str]], guards: int
    ) -> dict[int, str]:
        """In rounds, so that only the words that come up are embedded."""
        chosen, vectors = {}, self._vectors
        waiting = [site for site, queue in enumerate(queues) if queue]
        if len(vectors) > _REMEMBERED_WORDS:
            vectors = self.__dict__["_vectors"] = {}
        while waiting:
            pairs = [(olds[site].lower(), queues[site].pop()) for site in waiting]
            if unseen := sorted({word for pair in pairs for word in pair if word not in vectors}):
                vectors.update(zip(unseen, embed(unseen, self.embedder), strict=True))
            for site, (old, new) in zip(waiting, pairs, strict=True):
                if self.keeps_meaning(vectors[old], vectors[new], guards):
                    chosen[site] = new
            waiting = [site for site in waiting if queues[site] and site not in chosen]
        return chosen

    def _shift(self, old: Array, new: Array, guards: int) -> float:
        return abs(float((new - old) @ tone_axis(self.embedder))) if guards & ANTONYMS else 0.0

    @cached_property
    def _vectors(self) -> dict[str, Array]:
        return {}

    @cached_property
    def _english(self) -> bool:
        return language_code(self.lang) == "en"


def _around(text: str, starts: list[int], sites: Array) -> list[list[str]]:
    """For each row with sites, the pieces of text around them."""
    rows = []
    for row, own in groupby(sites[:, [START, END, ROW]].tolist(), key=lambda site: site[2]):
        cuts = [starts[row], *(at for site in own for at in site[:2]), starts[row + 1] - 1]
        pieces = [text[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=True)]
        # A word that is put into a gap brings its own space.
        rows.append([pieces[0], *(f" {p}" if p[:1].isalpha() else p for p in pieces[1:])])
    return rows


class ReplaceInContext(Contextual):
    """Replace content words by similar ones that a masked language model finds fitting."""

    rate: float = option(default=0.3, low=0, high=1, help="Expected share of content words tried.")
    min_similarity: float = option(
        default=0.5, low=-1, high=1, help="Least cosine of the old and the new word."
    )
    max_shift: float = option(default=0.3, low=0, help="Largest change of tone; good to bad is 1.")

    demo_options: ClassVar = {"rate": 0.5}
    recorded_demo = "The package came late and the box was damp."

    def is_site(self, text: str, start: int, end: int) -> bool:
        word = text[start:end]
        if word.istitle() and self._english:
            opens = _SENTENCE_START.search(text, max(start - _NEARBY, 0), start)
            word = word.lower() if opens and not text[end + 1 : end + 2].isupper() else word
        return is_plain(word, self.lang)

    def fits(self, candidate: Candidate, old: str, nearby: str, guards: int) -> bool:
        new = candidate.word
        if new.startswith(old) or old.startswith(new) or lemmas(new) & lemmas(old):
            return False  # Another form of the same word only breaks the grammar.
        if self._english and usual_class(new) != usual_class(old):
            return False
        return new not in nearby.split() and not (guards & ANTONYMS and are_opposed(old, new))

    def keeps_meaning(self, old: Array, new: Array, guards: int) -> bool:
        similar = float(old @ new) >= self.min_similarity
        return similar and self._shift(old, new, guards) <= self.max_shift


class InsertInContext(Contextual):
    """Insert neutral adjectives and adverbs that a masked language model finds fitting."""

    rate: float = option(default=0.15, low=0, high=1, help="Expected share of gaps tried.")
    min_probability: float = option(
        default=0.01, low=0, high=1, help="Least chance that the model gives the word."
    )
    max_shift: float = option(default=0.15, low=0, help="Most tone in a word; good has about 0.5.")

    unit = GAP
    demo_options: ClassVar = {"rate": 0.5}
    recorded_demo = "The original parcel finally arrived late and the box was still wet."

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        super().edit(batch, np.where(self.closed_rows(batch), 0, keys), guards)

    def is_site(self, text: str, start: int, end: int) -> bool:
        # Not into a name, nor before punctuation, nor into "how do" or "does n't".
        word = text[start].isalpha() and not text[start].isupper()
        asks = text[max(start - 4, 0) : start].lower() == "how "
        return word and not asks and text[start : start + 3] not in ("n't", "n’t")

    def fits(self, candidate: Candidate, old: str, nearby: str, guards: int) -> bool:
        modifies = not self._english or usual_class(candidate.word) in ("a", "r")
        likely = candidate.probability >= self.min_probability
        return modifies and likely and candidate.word not in nearby

    def keeps_meaning(self, old: Array, new: Array, guards: int) -> bool:
        return self._shift(old, new, guards) <= self.max_shift
