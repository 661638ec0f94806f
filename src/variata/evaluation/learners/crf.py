"""The default tagger: a linear-chain CRF on words, affixes and shapes."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from variata.annotations.example import Example
from variata.evaluation.learners.base import Learner, Predict, chosen_setting
from variata.evaluation.tasks import Answer, tokens_of
from variata.evaluation.training import Training
from variata.extras import require


@lru_cache(maxsize=1 << 16)
def _traits(token: str) -> tuple[list[str], ...]:
    """What a token tells about the tokens from two after it to two before it."""
    token = token.encode(errors="replace").decode().replace("\0", "?")
    word = token.lower()
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in token
    )
    shape = re.sub(r"(.)\1+", r"\1", "".join(kinds))
    own = ["bias", f"w={word}", f"shape={shape}"]
    own += [f"start={word[:n]}" for n in (2, 3, 4)] + [f"end={word[-n:]}" for n in (1, 2, 3, 4)]
    before, after = ([f"{side}w={word}", f"{side}shape={shape}"] for side in "-+")
    return [f"--w={word}"], before, own, after, [f"++w={word}"]


def _features(row: Example) -> list[list[str]]:
    traits = list(map(_traits, ["", "", *tokens_of(row), "", ""]))
    windows = zip(*(traits[shift:] for shift in range(5)), strict=False)
    return [a[0] + b[1] + c[2] + d[3] + e[4] for a, b, c, d, e in windows]


@dataclass(frozen=True)
class Crf(Learner):
    """`penalties` are the L2 weights to choose from, against the weight of one original row."""

    penalties: tuple[float, ...] = (0.01, 0.1)
    iterations: int = 50

    ignores_repeats = True

    def fit(self, training: Training) -> Predict:
        penalty = chosen_setting(
            training, self.penalties, self._path, most_rows=150, enough_held=30
        )
        return self._tagger(self._trainer(training), penalty * training.growth)

    def _path(self, training: Training, held: Sequence[Example]) -> Iterator[list[Answer]]:
        trainer = self._trainer(training)
        return (self._tagger(trainer, each * training.growth)(held) for each in self.penalties)

    def _trainer(self, training: Training) -> Any:
        trainer = require("pycrfsuite", "eval").Trainer(verbose=False)
        for row, tags in zip(training.rows, training.answers, strict=True):
            if tags:
                trainer.append(_features(row), tags)
        return trainer

    def _tagger(self, trainer: Any, penalty: float) -> Predict:
        trainer.set_params(
            {"c2": penalty, "max_iterations": self.iterations, "feature.possible_transitions": True}
        )
        tagger = require("pycrfsuite", "eval").Tagger()
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "model")))
            tagger.open(path)  # Reads the whole file.
        return lambda rows: [tagger.tag(_features(row)) for row in rows]
