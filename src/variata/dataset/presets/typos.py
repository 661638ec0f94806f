"""The preset for robustness to typing errors."""

from collections.abc import Sequence
from typing import Any

from variata.annotations.example import Example
from variata.dataset.augmenting import augment
from variata.dataset.presets.base import Preset
from variata.settings import whole_number
from variata.transforms.base import Transform
from variata.transforms.human import HumanTypos


class Typos(Preset):
    """Copies with typos as people make them."""

    name = "typos"

    def __init__(self, copies: int = 4) -> None:
        self.copies = whole_number("copies", copies)
        self.transform: Transform = HumanTypos(rate=0.1)

    def __call__(self, rows: Sequence[Example], seed: int | None = None) -> list[Example]:
        return list(augment(list(rows), self.transform, self.copies, seed, originals=False))

    def augment(self, data: Any, **options: Any) -> Any:
        """The options are those of `variata.augment`."""
        return augment(data, self.transform, **{"copies": self.copies, **options})
