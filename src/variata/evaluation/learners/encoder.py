"""Fine-tuning a Hugging Face encoder, for classes or for tags."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.annotations.schemes import OUTSIDE
from variata.errors import VariataError
from variata.evaluation.learners.base import Learner, Predict
from variata.evaluation.tasks import Answer, Task, tokens_of
from variata.evaluation.training import Training
from variata.extras import require
from variata.models.loading import quiet
from variata.settings import whole_number

_IGNORED = -100
_CPU_PART = 8  # A batch runs as parts of similar length: the same gradient, with less padding.


@dataclass(frozen=True)
class Encoder(Learner):
    """AdamW with a tenth of the steps as warm-up, then linear decay. Equal rows, equal steps."""

    model: str
    epochs: int = 3
    learning_rate: float = 5e-5
    batch_size: int = 16
    max_length: int = 128

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "max_length"):
            whole_number(name, getattr(self, name))
        if not 0 < self.learning_rate < 1:
            raise VariataError(f"learning_rate must be between 0 and 1, not {self.learning_rate}")

    def fit(self, training: Training) -> Predict:
        torch = require("torch", "transformers")
        with torch.random.fork_rng(range(torch.cuda.device_count())):
            torch.manual_seed(training.seed)
            network = _Network(self, training)
            network.train(training)
        return network.predict


class _Network:
    def __init__(self, settings: Encoder, training: Training) -> None:
        self.torch = torch = require("torch", "transformers")
        self.library = library = require("transformers", "transformers")
        self.settings = settings
        self.is_tagger = training.task is not Task.CLASSIFICATION
        answers = training.answers
        self.classes = sorted(
            {t for tags in answers for t in tags} if self.is_tagger else {*answers}
        )
        head = f"AutoModelFor{'Token' if self.is_tagger else 'Sequence'}Classification"
        spacing = {"add_prefix_space": True} if self.is_tagger else {}
        try:
            with quiet(library.logging):
                self.tokenizer = library.AutoTokenizer.from_pretrained(settings.model, **spacing)
                self.model = getattr(library, head).from_pretrained(
                    settings.model,
                    num_labels=len(self.classes),
                    ignore_mismatched_sizes=True,
                    dtype=torch.float32,
                )
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise VariataError(f"cannot load the encoder {settings.model!r}: {reason}") from error
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model.to(self.device)
        if self.device == "cuda":
            self.has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            self.has_bfloat16 = torch.cpu._is_avx512_bf16_supported()

    def _encode(self, rows: Sequence[Example]) -> tuple[list[list[int]], list[dict[int, int]]]:
        """Each row's pieces, and where each of its tokens starts among them."""
        encoded = self.tokenizer(
            [(tokens_of(row) or [""]) if self.is_tagger else row.text for row in rows],
            is_split_into_words=self.is_tagger,
            truncation=True,
            max_length=self.settings.max_length,
        )
        starts = [
            {w: at for at, w in reversed(list(enumerate(encoded.word_ids(n)))) if w is not None}
            for n in range(len(rows) if self.is_tagger else 0)
        ]
        return encoded["input_ids"], starts

    def _logits(self, pieces: list[list[int]]) -> Any:
        batch = self.tokenizer.pad({"input_ids": pieces}, padding_side="right", return_tensors="pt")
        with self.torch.autocast(self.device, self.torch.bfloat16, enabled=self.has_bfloat16):
            return self.model(**batch.to(self.device)).logits.float()

    def _targets(
        self, answers: list[Answer], pieces: list[list[int]], starts: list[dict[int, int]]
    ) -> list[Any]:
        number = {name: n for n, name in enumerate(self.classes)}
        if not self.is_tagger:
            return [self.torch.tensor([number[answer]]) for answer in answers]
        targets = [self.torch.full((len(row),), _IGNORED) for row in pieces]
        for target, tags, places in zip(targets, answers, starts, strict=True):
            for token, at in places.items():
                target[at] = number[tags[token]]
        return targets

    def train(self, training: Training) -> None:
        torch, size = self.torch, self.settings.batch_size
        pieces, starts = self._encode(training.rows)
        targets = self._targets(training.answers, pieces, starts)
        steps = self.settings.epochs * math.ceil(len(pieces) / size)
        optimiser = torch.optim.AdamW(
            self.model.parameters(), self.settings.learning_rate, fused=True
        )
        schedule = self.library.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
        random = np.random.default_rng(training.seed)
        part_size = _CPU_PART if self.device == "cpu" else size
        self.model.train()
        for _ in range(self.settings.epochs):
            for batch in _chunks(random.permutation(len(pieces)).tolist(), size):
                count = max(1, sum(int((targets[n] != _IGNORED).sum()) for n in batch))
                for part in _chunks(sorted(batch, key=lambda n: len(pieces[n])), part_size):
                    logits = self._logits([pieces[n] for n in part]).flatten(0, -2)
                    wanted = torch.nn.utils.rnn.pad_sequence(
                        [targets[n] for n in part], batch_first=True, padding_value=_IGNORED
                    )
                    loss = torch.nn.functional.cross_entropy(
                        logits, wanted.flatten().to(self.device), reduction="sum"
                    )
                    (loss / count).backward()
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
        self.model.eval()

    def predict(self, rows: Sequence[Example]) -> list[Answer]:
        pieces, starts = self._encode(rows)
        best: dict[int, Any] = {}
        with self.torch.inference_mode():
            for part in _chunks(sorted(range(len(rows)), key=lambda n: len(pieces[n])), 32):
                found = self._logits([pieces[n] for n in part]).argmax(-1).tolist()
                best.update(zip(part, found, strict=True))
        if not self.is_tagger:
            return [self.classes[best[n]] for n in range(len(rows))]
        return [
            [
                self.classes[best[n][starts[n][token]]] if token in starts[n] else OUTSIDE
                for token in range(len(tokens_of(row)))
            ]
            for n, row in enumerate(rows)
        ]


def _chunks(numbers: list[int], size: int) -> list[list[int]]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
