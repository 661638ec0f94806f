"""Back-translation and paraphrase with sequence-to-sequence models."""

from collections.abc import Sequence

from variata.errors import VariataError
from variata.models.loading import load
from variata.models.sampling import SEQ2SEQ, convert
from variata.transforms.aligning import Passage
from variata.transforms.options import option
from variata.transforms.rewriting import Rewriter

_INSTRUCTED = ("t5", "mt5", "umt5")


class BackTranslate(Rewriter):
    """Translate each sentence into another language and back."""

    model: str = option(default="google-t5/t5-small", help="T5 or Marian: a hub name or folder.")
    back_model: str = option(default=SEQ2SEQ, help="The model for the way back.")
    via: str = option(default="French", help="The other language's English name, for T5.")
    language: str = option(default="English", help="The text's language's English name, for T5.")

    demo_rows = ("How do I cancel my card payment?",)
    recorded_demo = "How can I cancel my payment by card?"

    def rewrite(self, asked: Sequence[Passage], seeds: Sequence[int]) -> list[str | None]:
        there = _instruction(self.model, self.language, self.via)
        back = _instruction(self.back_model, self.via, self.language)
        if not there and self.back_model == self.model:
            raise VariataError(f"{self.model!r} translates one way only; name another back_model")
        texts = convert([there + p.text for p in asked], seeds, self.model, self.temperature)
        done = [n for n, text in enumerate(texts) if text]
        # Chance enters on the way out alone, which keeps the final text fluent.
        prompts, unused = [f"{back}{texts[n]}" for n in done], [0] * len(done)
        for n, text in zip(done, convert(prompts, unused, self.back_model, 0), strict=True):
            texts[n] = text
        return texts


def _instruction(model: str, source: str, target: str) -> str:
    family = load(model, "sequence-to-sequence").network.config.model_type
    if family not in (*_INSTRUCTED, "marian"):
        raise VariataError(f"back-translate takes T5 and Marian models; {model!r} is {family}")
    return f"translate {source} to {target}: " if family in _INSTRUCTED else ""


class Paraphrase(Rewriter):
    """Reword each sentence with a sequence-to-sequence model."""

    model: str = option(default=SEQ2SEQ, help="A hub name or folder.")
    prompt: str = option(
        default='Write a sentence with the same meaning as "{text}"',
        help="The model's input, around {text}.",
    )

    demo_rows = ("How do I cancel my card payment?",)
    recorded_demo = "How to cancel a payment on a card?"

    def __post_init__(self) -> None:
        super().__post_init__()
        if "{text}" not in self.prompt:
            raise VariataError("Paraphrase: prompt must hold {text}, where the sentence goes")

    def rewrite(self, asked: Sequence[Passage], seeds: Sequence[int]) -> list[str | None]:
        prompts = [self.prompt.replace("{text}", passage.text) for passage in asked]
        return convert(prompts, seeds, self.model, self.temperature)
