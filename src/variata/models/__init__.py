"""Pretrained models: loading, batching and back ends. PyTorch is imported on first use."""

from variata.models.embeddings import EMBEDDER, embed
from variata.models.masked import MASKED_LM, Candidate, fill_masks

__all__ = ["EMBEDDER", "MASKED_LM", "Candidate", "embed", "fill_masks"]
