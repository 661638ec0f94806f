"""The notice that a step on words has met text whose words it cannot tell apart."""

import re
import warnings

import numpy as np

from variata.engine.amounts import CLASSES
from variata.engine.batch import Batch
from variata.engine.chars import LETTER, UNSPACED, char_table
from variata.engine.jit import Array
from variata.engine.marks import TOKEN

_PHRASE = 5  # The engine takes a shorter run for one word.
# A quick test for one string: Thai to Myanmar, Khmer, kana and Han.
UNSPACED_PHRASE = re.compile(f"[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{{{_PHRASE}}}")


class UnspacedTextWarning(UserWarning):
    pass


def warn_if_unspaced(batch: Batch, marks: Array, counts: Array) -> None:
    """Warn if most letters of some row are in unspaced phrases. Python shows this once."""
    if not np.count_nonzero(counts[:, CLASSES] & UNSPACED):
        return
    kinds = char_table().take(batch.text)
    loose = (kinds & (LETTER | UNSPACED) == LETTER | UNSPACED) & (marks[: len(kinds)] & TOKEN == 0)
    runs = np.flatnonzero(np.diff(loose, prepend=False, append=False)).reshape(-1, 2)
    lengths = runs[:, 1] - runs[:, 0]
    in_phrases = np.bincount(batch.rows_at(runs[:, 0]), lengths * (lengths >= _PHRASE), len(batch))
    if (2 * in_phrases > np.add.reduceat(kinds & LETTER, batch.starts[:-1] - 1)).any():
        warnings.warn(
            "steps on words find no words in text without spaces; for Chinese, Japanese or Thai "
            "use Segmented(steps, segmenter='zh', 'ja' or 'th'), or --segment on the command line",
            UnspacedTextWarning,
            stacklevel=1,
        )
