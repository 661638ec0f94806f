"""Text from a local generative model, with each row's draws keyed to its own seed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from variata.models.batching import by_length, token_ids
from variata.models.loading import Loaded, load

SEQ2SEQ = "google/flan-t5-base"

_TOP_TOKENS = 10


def convert(
    prompts: Sequence[str], seeds: Sequence[int], model: str, temperature: float
) -> list[str | None]:
    """A sequence-to-sequence model's outputs; None where it could not read or finish one."""
    loaded = load(model, "sequence-to-sequence")
    with loaded.running():
        rows = token_ids(loaded, prompts)
        return sample(loaded, rows, seeds, temperature, [2 * len(row) + 8 for row in rows])


def sample(
    model: Loaded,
    rows: Sequence[list[int]],
    seeds: Sequence[int],
    temperature: float,
    limits: Sequence[int],
) -> list[str | None]:
    """What follows each row of tokens, or None if it does not end within its limit."""
    network, tokenizer = model.network, model.tokenizer
    continues = not network.config.is_encoder_decoder
    stops = np.ravel(network.generation_config.eos_token_id or tokenizer.eos_token_id).tolist()
    # Text with characters that the model cannot spell would lose them.
    unknown = None if continues else tokenizer.unk_token_id
    distinct: dict[Any, int] = {}
    firsts = [
        distinct.setdefault((*row, limits[n], temperature and seeds[n]), n)
        for n, row in enumerate(rows)
    ]
    usable = [
        n
        for n in distinct.values()
        if unknown not in rows[n] and len(rows[n]) + continues * limits[n] <= model.most_tokens
    ]
    texts: list[str | None] = [None] * len(rows)
    for group, inputs in by_length(model, [rows[n] for n in usable], left=continues, scale=2):
        members = [usable[n] for n in group]
        settings = type(network.generation_config)(**network.generation_config.to_diff_dict())
        # One more, as some models force an end there, which would hide that the text was cut off.
        settings.update(**_GREEDY, max_new_tokens=1 + max(limits[n] for n in members))
        settings.update(eos_token_id=stops, pad_token_id=tokenizer.pad_token_id or stops[0])
        noise = [_noise([seeds[n] for n in members], temperature)] if temperature else []
        written = network.generate(**inputs, generation_config=settings, logits_processor=noise)
        skipped = inputs["input_ids"].shape[1] if continues else 1
        for member, tokens in zip(members, written[:, skipped:].tolist(), strict=True):
            ends = [at for at, token in enumerate(tokens[: limits[member]]) if token in stops]
            if ends and unknown not in tokens[: ends[0]]:
                texts[member] = tokenizer.decode(tokens[: ends[0]], skip_special_tokens=True)
    return [texts[first] for first in firsts]


_GREEDY = {
    "do_sample": False,
    "num_beams": 1,
    "num_return_sequences": 1,
    "max_length": None,
}


def _noise(seeds: Sequence[int], temperature: float) -> Callable[[Any, Any], Any]:
    """Gumbel noise turns greedy search into sampling, without PyTorch's global generator."""
    generators = [np.random.default_rng(seed % 2**64) for seed in seeds]

    def perturb(tokens: Any, scores: Any) -> Any:
        best = scores.topk(_TOP_TOKENS)
        noise = scores.new_tensor(np.array([g.gumbel(size=_TOP_TOKENS) for g in generators]))
        return (scores - np.inf).scatter(1, best.indices, best.values + temperature * noise)

    return perturb
