"""Shuffling and dropping sentences, and cropping rows."""

from typing import ClassVar, Literal

from variata.engine.plans import Tables
from variata.engine.plans.crop import crop_tables, plan_crop
from variata.engine.plans.sentences import (
    plan_delete_sentences,
    plan_shuffle_sentences,
    sentence_tables,
)
from variata.engine.sites import GAP, LETTERS
from variata.lexicons.abbreviations import abbreviations
from variata.transforms.options import option
from variata.transforms.sitewise import SelfDrawn


class SentenceTransform(SelfDrawn, abstract=True):
    """Draws among the sentences of rows that have several."""

    unit = LETTERS
    demo_rows: ClassVar = ("The parcel came late. The box was wet. Everything inside still works.",)

    def tables(self, guards: int) -> Tables:
        return sentence_tables(self.drawn_amount, abbreviations())


class DeleteSentences(SentenceTransform):
    """Delete sentences, never all of a row's, nor one with a span or with guarded text."""

    rate: float = option(default=0.2, low=0, high=1, help="Expected share of eligible sentences.")

    planner = plan_delete_sentences
    drops_words = True


class ShuffleSentences(SentenceTransform):
    """Let sentences change places, with their labels."""

    rate: float = option(default=1.0, low=0, high=1, help="Expected share of sentences to draw.")

    planner = plan_shuffle_sentences


class Crop(SelfDrawn):
    """Cut words from the ends of a row, short of spans, guarded text and negated sentences."""

    side: Literal["both", "start", "end"] = option(default="both", help="Where to cut.")

    planner = plan_crop
    drops_words = True
    unit = GAP

    def tables(self, guards: int) -> Tables:
        from_start = {"start": 1, "both": 0.5, "end": 0}[self.side]
        return crop_tables(self.drawn_amount, from_start, abbreviations())
