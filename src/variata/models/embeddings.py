"""Sentence embeddings."""

import json
from collections.abc import Iterable

import numpy as np

from variata.engine.jit import Array
from variata.models.batching import by_length, token_ids
from variata.models.loading import Loaded, load

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


def embed(texts: Iterable[str], model: str = EMBEDDER) -> Array:
    """A float32 row of length 1 for each text, so that a dot product is a cosine.

    Text past the model's limit is not read.
    """
    loaded = load(model, "encoder")
    distinct: dict[str, int] = {}
    places = [distinct.setdefault(text, len(distinct)) for text in texts]
    vectors = np.empty((len(distinct), loaded.network.config.hidden_size), np.float32)
    first_only = _pools_first_token(loaded)
    with loaded.running() as torch:
        rows = token_ids(loaded, list(distinct), truncation=True, max_length=loaded.most_tokens)
        for group, inputs in by_length(loaded, rows):
            states = loaded.network(**inputs).last_hidden_state.float()
            summed = (states * inputs["attention_mask"][..., None]).sum(1)
            pooled = states[:, 0] if first_only else summed
            vectors[group] = torch.nn.functional.normalize(pooled).cpu().numpy()
    return vectors[places]


def _pools_first_token(model: Loaded) -> bool:
    path = model.folder / "1_Pooling" / "config.json"
    settings = json.loads(path.read_bytes()) if path.exists() else {}
    return bool(settings.get("pooling_mode_cls_token") or settings.get("pooling_mode") == "cls")
