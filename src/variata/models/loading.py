"""Loads a model by its hub name or folder, without running any code that comes with it."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from variata.errors import VariataError
from variata.extras import require

Kind = Literal["encoder", "masked", "sequence-to-sequence", "causal"]

_CLASSES = {
    "encoder": "AutoModel",
    "masked": "AutoModelForMaskedLM",
    "sequence-to-sequence": "AutoModelForSeq2SeqLM",
    "causal": "AutoModelForCausalLM",
}
_WANTED = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja", "model*.safetensors"]
_UNWANTED = ["onnx/*", "openvino/*", "coreml/*"]
_ASSUMED_POSITIONS = 512


@dataclass
class Loaded:
    """A network and its tokenizer, shared by all steps that name them."""

    network: Any
    tokenizer: Any
    folder: Path
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def most_tokens(self) -> int:
        positions = getattr(self.network.config, "max_position_embeddings", _ASSUMED_POSITIONS)
        return int(min(self.tokenizer.model_max_length, positions))

    @contextmanager
    def running(self) -> Iterator[Any]:
        """Yields `torch`. Tokenizers and hooks hold state, so one thread runs at a time."""
        import torch

        with self.lock, torch.inference_mode():
            yield torch


@lru_cache(maxsize=8)
def load(name: str, kind: Kind) -> Loaded:
    """The model, on the device that VARIATA_DEVICE names, else on a GPU if there is one."""
    torch, transformers = require("torch", "transformers"), require("transformers", "transformers")
    device = os.environ.get("VARIATA_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        with quiet(transformers.logging):
            folder = _folder(name)
            _check_is_data(folder)
            network, report = getattr(transformers, _CLASSES[kind]).from_pretrained(
                folder,
                trust_remote_code=False,
                use_safetensors=True,
                dtype=torch.float32 if device == "cpu" else "auto",
                output_loading_info=True,
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        # Transformers would fill the gap with random weights.
        if any("pooler" not in key for key in report["missing_keys"]):
            raise ValueError("it was trained for another task")
        return Loaded(network.to(device).eval(), tokenizer, folder)
    except Exception as error:  # The hub, the tokenizers and PyTorch share no error class.
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise VariataError(f"cannot load the {kind} model {name!r}: {reason}") from error


def _folder(name: str) -> Path:
    from huggingface_hub import snapshot_download

    if (local := Path(name).expanduser()).is_dir():
        return local
    return Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=_UNWANTED))


def _check_is_data(folder: Path) -> None:
    """Refuse the settings by which a model could still point at pickles or fetched kernels."""
    index = folder / "model.safetensors.index.json"
    files = {"model.safetensors"}
    if index.exists():
        files = set(json.loads(index.read_bytes())["weight_map"].values())
    if not all(name.endswith(".safetensors") and (folder / name).exists() for name in files):
        raise ValueError("it has no safetensors weights; other formats can run code")
    config = json.loads((folder / "config.json").read_bytes())
    if "transformers_weights" in config or (folder / "adapter_config.json").exists():
        raise ValueError("it points at other weights; save it whole with save_pretrained")
    if _names_kernel(config):
        raise ValueError("its configuration asks for code from the hub")


def _names_kernel(config: dict[str, Any]) -> bool:
    return any(
        _names_kernel(value)
        if isinstance(value, dict) and "_implementation" not in key
        else "_implementation" in key and "/" in str(value)
        for key, value in config.items()
    )


@contextmanager
def quiet(logging: Any) -> Iterator[None]:
    """Without the table of unused weights, which the caller judges, or progress bars in logs."""
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not os.isatty(2):
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
