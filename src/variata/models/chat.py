"""What steps ask of a language model, and the back end that runs one locally."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from variata.errors import VariataError
from variata.models.batching import token_ids
from variata.models.loading import Loaded, load
from variata.models.sampling import sample

# The user's and the model's turns alternate. The first and the last are the user's.
Turns = Sequence[str]


class Weights(NamedTuple):
    """A share for each answer, summing to 1. If not `soft`, the model only named its choice."""

    shares: list[float]
    soft: bool = True


def messages(turns: Turns) -> list[dict[str, str]]:
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(turns)]


def bare(text: str) -> str:
    """What counts when a model's answer is compared: letters and digits, in any case."""
    return "".join(filter(str.isalnum, text.casefold()))


class LanguageModel(ABC):
    """A chat model. A result of None is a reply that cannot be used."""

    @abstractmethod
    def write(
        self,
        chats: Sequence[Turns],
        seeds: Sequence[int],
        temperature: float,
        limits: Sequence[int],
    ) -> list[str | None]:
        """The reply to each chat, if it ends within its limit of tokens."""

    @abstractmethod
    def weigh(
        self, chats: Sequence[Turns], answers: Sequence[Sequence[str]]
    ) -> list[Weights | None]:
        """How likely the model is to give each of a chat's answers, from its tokens' chances."""


@dataclass(frozen=True)
class LocalModel(LanguageModel):
    """An instruction-tuned model that Transformers runs in this process."""

    model: str

    def write(
        self,
        chats: Sequence[Turns],
        seeds: Sequence[int],
        temperature: float,
        limits: Sequence[int],
    ) -> list[str | None]:
        loaded = load(self.model, "causal")
        with loaded.running():
            return sample(loaded, self._prompts(loaded, chats), seeds, temperature, limits)

    def weigh(
        self, chats: Sequence[Turns], answers: Sequence[Sequence[str]]
    ) -> list[Weights | None]:
        loaded = load(self.model, "causal")
        with loaded.running():
            pairs = zip(self._prompts(loaded, chats), answers, strict=True)
            return [_weigh(loaded, prompt, own) for prompt, own in pairs]

    def _prompts(self, loaded: Loaded, chats: Sequence[Turns]) -> list[list[int]]:
        if not loaded.tokenizer.chat_template:
            raise VariataError(f"{self.model!r} is not a chat model: it has no chat template")
        texts = [
            loaded.tokenizer.apply_chat_template(
                messages(chat), add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
            for chat in chats
        ]
        return token_ids(loaded, texts, add_special_tokens=False)


def _weigh(model: Loaded, prompt: list[int], answers: Sequence[str]) -> Weights | None:
    import torch

    network, device = model.network, model.network.device
    spelled = token_ids(model, answers, add_special_tokens=False)
    # An answer that another begins with is told from it by the end of the turn.
    spelled = [
        ids + [model.tokenizer.eos_token_id] * any(o != ids == o[: len(ids)] for o in spelled)
        for ids in spelled
    ]
    width = max(map(len, spelled))
    if len(prompt) + width > model.most_tokens:
        return None
    padded = [[*prompt, *ids, *[0] * (width - len(ids))] for ids in spelled]
    tokens: Any = torch.tensor(padded, device=device)
    # Answers of one token all need the same pass.
    distinct, places = tokens[:, :-1].unique(dim=0, return_inverse=True)
    logits = network(distinct, use_cache=False, logits_to_keep=width).logits[places, -width:]
    logs = logits.float().log_softmax(-1).gather(2, tokens[:, -width:, None])[..., 0]
    totals = torch.stack([logs[line, : len(ids)].sum() for line, ids in enumerate(spelled)])
    return Weights(totals.double().softmax(0).tolist())
