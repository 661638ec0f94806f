"""A spaCy augmenter, registered as `variata.augmenter.v1` by an entry point."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from variata.errors import VariataError
from variata.extras import require
from variata.integrations.rows import text_ids
from variata.integrations.spacy_docs import DocRows
from variata.settings import seed_or_drawn
from variata.transforms.base import Transform, checked
from variata.transforms.composition import Compose
from variata.transforms.options import check_names
from variata.transforms.policy import load
from variata.transforms.registry import find

training = require("spacy.training", "spacy")

NAME = "variata.augmenter.v1"
# Texts share this many counters, so that memory is bounded on an endless corpus.
_COUNTERS = 2**22


class Augmenter:
    """A callback for `spacy.training.Corpus`. A text gets fresh noise each time it comes by.

    `fit_on` is a .spacy file or folder for a transform that needs fitting. With `gold_preproc`
    the model is given the reference's tokens, as by the corpus option of that name.
    """

    def __init__(
        self,
        transform: Transform,
        *,
        seed: int | None = None,
        fit_on: str | Path | None = None,
        originals: bool = False,
        gold_preproc: bool = False,
    ) -> None:
        self.transform = checked(transform)
        self.seed = seed_or_drawn(seed)
        self.fit_on = fit_on
        self.originals = originals
        self.gold_preproc = gold_preproc
        self._reads: Any = None

    def _prepare(self, nlp: Any) -> None:
        # Not done at construction, as spaCy builds a config's corpora whether or not it reads them.
        if self.transform.needs_fit or (self.transform.wants_fit and self.fit_on):
            if self.fit_on is None:
                raise VariataError(
                    f"{self.transform!r} needs fitting: set fit_on = ${{paths.train}}"
                )
            if not Path(self.fit_on).exists():
                raise VariataError(f"fit_on names {self.fit_on}, which does not exist")
            docs = (example.reference for example in training.Corpus(self.fit_on)(nlp))
            self.transform = self.transform.fit(row for doc in docs for row in DocRows(doc).rows)
        if NAME in str(nlp.config["corpora"]) and nlp.config["training"]["max_epochs"] != -1:
            message = (
                "spaCy reads the corpus once and repeats its noise in every epoch; for fresh "
                "noise set max_epochs = -1 and read it with variata.shuffled_corpus.v1"
            )
            warnings.warn(message, stacklevel=1)
        self._reads = np.zeros(_COUNTERS, np.uint32)

    def __call__(self, nlp: Any, example: Any) -> Iterator[Any]:
        if self._reads is None:
            self._prepare(nlp)
        if self.originals:
            yield example
        reference = self._augmented(example.reference)
        if reference is None:
            if not self.originals:
                yield example
        elif self.gold_preproc or example.reference.has_unknown_spaces:
            words, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
            yield training.Example(type(reference)(nlp.vocab, words, spaces), reference)
        else:
            yield training.Example(nlp.make_doc(reference.text), reference)

    def _augmented(self, doc: Any) -> Any:
        """A new Doc, or None if no edit was made."""
        if not len(doc):
            return None
        parts = DocRows(doc)
        key = int(text_ids([parts.text])[0])
        epoch = int(self._reads[key % _COUNTERS])
        self._reads[key % _COUNTERS] += 1
        ids = (key << 30) + np.arange(len(parts.rows))
        rows = self.transform(parts.rows, seed=self.seed, ids=ids, epoch=epoch)
        return None if rows == parts.rows else parts.rebuilt(rows)


def _step(settings: dict[str, Any]) -> Transform:
    options = dict(settings)
    if "transform" not in options:
        raise VariataError(f'a step is like {{"transform": "swap-chars"}}, not {settings!r:.60}')
    kind = find(options.pop("transform"))
    check_names(kind, options)
    return kind(**options)


def create_augmenter(
    steps: list[dict[str, Any]] | None = None,
    policy: str | None = None,
    seed: int | None = None,
    fit_on: str | None = None,
    originals: bool = False,
    gold_preproc: bool = False,
) -> Any:
    """An `Augmenter` from a config: `steps` as names with options, or a saved `policy`."""
    if (policy is None) == (not steps):
        raise VariataError(f"{NAME} needs either steps or policy")
    transform = load(policy) if policy else Compose(list(map(_step, steps or ())))
    return Augmenter(
        transform, seed=seed, fit_on=fit_on, originals=originals, gold_preproc=gold_preproc
    )


def shuffled_corpus(
    path: str | None,
    gold_preproc: bool = False,
    max_length: int = 0,
    limit: int = 0,
    augmenter: Any = None,
) -> Any:
    """`spacy.Corpus.v1` in a new order on each read, as spaCy does not shuffle a stream."""
    if path is None:
        raise VariataError("the corpus has no path; set it in the config or with --paths.train")
    options = {"gold_preproc": gold_preproc, "max_length": max_length, "limit": limit}
    return training.Corpus(path, augmenter=augmenter, shuffle=True, **options)
