"""Word segmenters for scripts without spaces, by name."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Literal

from variata.extras import require

Name = Literal["zh", "ja", "th", "characters"]
Segmenter = Callable[[str], Iterable[str]]


@cache
def segmenter(name: Name) -> Segmenter:
    cut: Segmenter = list
    if name == "zh":
        cut = require("rjieba", "segment").cut
    elif name == "ja":
        cut = require("janome.tokenizer", "segment").Tokenizer(wakati=True).tokenize
    elif name == "th":
        cut = partial(require("pythainlp.tokenize", "segment").word_tokenize, engine="newmm-safe")
    return cut
