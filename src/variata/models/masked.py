"""The words that a masked language model puts in the blanks of a text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any, NamedTuple

from variata.models.batching import by_length, token_ids
from variata.models.loading import Loaded, load

MASKED_LM = "distilbert/distilbert-base-uncased"

_WINDOW, _MARGIN = 126, 24  # Tokens that are read at once, and the context at either end.
_HINT_SHARE = 0.65  # Below a half the hint is hardly heard; near 1 the context is not.


class Candidate(NamedTuple):
    word: str
    probability: float


class _Window(NamedTuple):
    ids: list[int]
    blanks: list[tuple[int, int]]  # Each blank's number in the whole call, and its place in `ids`.


def fill_masks(
    texts: Sequence[Sequence[str]],
    model: str = MASKED_LM,
    top: int = 20,
    hints: Sequence[str] | None = None,
) -> list[list[Candidate]]:
    """The `top` likeliest words for each blank of all texts, in order.

    A text is given as the pieces around its blanks: `("fly to ", " today")` has one. All blanks
    of a text are filled in one pass. Only whole words that are one token of letters come back,
    in lower case if the model is uncased. `hints` has a word for each blank that its candidates
    should resemble, or "".
    """
    loaded = load(model, "masked")
    with loaded.running() as torch:
        vocabulary, words = _whole_words(model)
        windows = list(_windows(loaded, texts))
        found: list[list[Candidate]] = [[] for window in windows for _ in window.blanks]
        hinted = token_ids(loaded, [f" {hint}".rstrip() for hint in hints or ()], **_AS_TEXT)
        table = loaded.network.get_input_embeddings()
        for group, inputs in by_length(loaded, [window.ids for window in windows]):
            blanks = [(n, line, at) for line, w in enumerate(group) for n, at in windows[w].blanks]
            numbers, lines, places = map(list, zip(*blanks, strict=True))
            vectors = table(inputs["input_ids"])
            for number, line, at in blanks:
                if hinted and hinted[number]:
                    hint = table.weight[hinted[number]].mean(0)
                    vectors[line, at] = torch.lerp(vectors[line, at], hint, _HINT_SHARE)
            logits = _logits_at(loaded, vectors, inputs["attention_mask"], lines, places)
            best = logits.float().softmax(-1)[:, vocabulary].topk(min(top, len(words)))
            ranked = zip(numbers, best.indices.tolist(), best.values.tolist(), strict=True)
            for number, indices, chances in ranked:
                found[number] = list(map(Candidate, map(words.__getitem__, indices), chances))
    return found


# A "[MASK]" in the user's text is text.
_AS_TEXT = {"add_special_tokens": False, "split_special_tokens": True}


def _windows(model: Loaded, texts: Sequence[Sequence[str]]) -> Iterator[_Window]:
    tokenizer = model.tokenizer
    pieces = iter(token_ids(model, [p.rstrip() for text in texts for p in text], **_AS_TEXT))
    wrapped = token_ids(model, [tokenizer.mask_token])[0]
    head = wrapped.index(tokenizer.mask_token_id)
    first = 0
    for text in texts:
        parts = [[*piece, tokenizer.mask_token_id] for piece in islice(pieces, len(text))]
        ids = [token for part in parts for token in part][:-1]
        places = [end - 1 for end in accumulate(map(len, parts))][:-1]
        blank = 0
        while blank < len(places):
            start = max(min(places[blank] - _MARGIN, len(ids) - _WINDOW), 0)
            stop = start + _WINDOW
            blanks = []
            while blank < len(places) and (stop >= len(ids) or places[blank] < stop - _MARGIN):
                blanks.append((first + blank, head + places[blank] - start))
                blank += 1
            yield _Window([*wrapped[:head], *ids[start:stop], *wrapped[head + 1 :]], blanks)
        first += len(places)


def _logits_at(model: Loaded, vectors: Any, seen: Any, lines: list[int], places: list[int]) -> Any:
    """Scores the vocabulary at the blanks alone; at every token it is a third of the work."""

    def keep_blanks(module: Any, inputs: Any, output: Any) -> None:
        output["last_hidden_state"] = output["last_hidden_state"][lines, places][None]

    with model.network.base_model.register_forward_hook(keep_blanks):
        return model.network(inputs_embeds=vectors, attention_mask=seen).logits[0]


@lru_cache(maxsize=8)
def _whole_words(name: str) -> tuple[Any, list[str]]:
    """The tokens that spell a word when they follow another, with those words."""
    import torch

    tokenizer = load(name, "masked").tokenizer
    before = tokenizer("a", add_special_tokens=False)["input_ids"]
    pairs = [[*before, token] for token in range(len(tokenizer))]
    spelled = [text[1:] for text in tokenizer.backend_tokenizer.decode_batch(pairs)]
    tokens = [t for t, text in enumerate(spelled) if text[:1] == " " and text[1:].isalpha()]
    return torch.tensor(tokens), [spelled[token][1:] for token in tokens]
