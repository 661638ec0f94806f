"""Word boundaries for scripts without spaces."""

import dataclasses
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from variata.engine.batch import Batch
from variata.engine.chars import EXTEND, SPACE, UNSPACED, char_table
from variata.engine.jit import Array
from variata.engine.marks import TOKEN, any_marked, paint_tokens
from variata.engine.plans.clusters import cluster_starts
from variata.engine.remap import NO_TOKEN
from variata.errors import RowError
from variata.lexicons.segmenters import Name, Segmenter, segmenter
from variata.transforms.base import Counts
from variata.transforms.composition import Pipeline
from variata.transforms.options import option
from variata.transforms.words import DeleteWords, SwapWords

_FIELDS = [field.name for field in dataclasses.fields(Batch)]
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # Native segmenters cannot take these.


class _SegmentedBatch(Batch):
    """A batch whose marks show the segmenter's words as tokens. Given tokens take precedence."""

    def __init__(self, batch: Batch, cut: Segmenter) -> None:
        super().__init__(**{name: getattr(batch, name) for name in _FIELDS})
        self._cut, self._known = cut, dict[str, list[int]]()

    @property
    def annotated(self) -> bool:
        return True

    def marks(self) -> Array:
        marks, kinds = super().marks(), char_table()[self.text]
        starts, ends = self.starts[:-1], self.starts[1:]
        wanted = np.bitwise_or.reduceat(kinds, starts - 1) & UNSPACED != 0
        wanted &= ~any_marked(marks, starts, ends, TOKEN)
        if not wanted.any():
            return marks
        cuts, texts = np.zeros(len(kinds), np.bool_), self.strings()
        for row in np.flatnonzero(wanted).tolist():
            cuts[starts[row] :][self._boundaries(row, texts[row])] = True
        spaces = kinds & SPACE != 0
        cuts &= cluster_starts(char_table(), self.text)
        cuts[1:] |= spaces[1:] | spaces[:-1]
        words = cuts.cumsum()
        unspaced = np.bincount(words, kinds & (UNSPACED | EXTEND | SPACE) == UNSPACED) > 0
        unspaced[words[1:][~wanted.repeat(ends - starts)]] = False
        owners = np.where(unspaced[words], words, NO_TOKEN).astype(np.int32)
        paint_tokens(marks, owners, np.zeros(0, np.bool_))
        return marks

    def _boundaries(self, row: int, text: str) -> list[int]:
        if text not in self._known:
            plain, found, end = _NOT_TEXT.sub(" ", text), [0], 0
            words: Any = self._cut(plain)
            if isinstance(words, str) or not isinstance(words, Iterable):
                raise RowError(row, f"the segmenter gave {words!r:.40}, not a list of words")
            for word in words:
                start = plain.find(word.strip(), end) if isinstance(word, str) else -1
                if start < 0:
                    raise RowError(
                        row, f"the segmenter gave {word!r:.40}, which is not in the text"
                    )
                end = start + len(word.strip())
                found += (start, end)
            self._known[text] = found
        return self._known[text]


class Segmented(Pipeline):
    """Run every step, with a segmenter's word boundaries for Chinese, Japanese or Thai."""

    segmenter: Name | Segmenter = option(
        help="zh, ja, th, characters, or a function from a text to its words."
    )

    demo_options: ClassVar = {
        "steps": [DeleteWords(rate=0.2), SwapWords(rate=0.2)],
        "segmenter": "characters",
    }
    demo_rows: ClassVar = ("包裹到得很晚，盒子也湿了。",)

    def edit(self, batch: Batch, keys: Array, guards: int) -> None:
        segmented = _SegmentedBatch(batch, self._cut)
        super().edit(segmented, keys, guards)
        for name in _FIELDS:
            setattr(batch, name, getattr(segmented, name))

    def count(self, batch: Batch, guards: int) -> Counts:
        return super().count(_SegmentedBatch(batch, self._cut), guards)

    def shortcuts(self, guards: int, route: Any) -> None:
        return None

    @cached_property
    def uses_threads(self) -> bool:
        return False  # A segmenter may keep state.

    @property
    def _cut(self) -> Segmenter:
        return segmenter(self.segmenter) if isinstance(self.segmenter, str) else self.segmenter
