"""Named recipes, each chosen by measuring: few-shot classification, NER and typo robustness."""

from inspect import signature
from typing import Any

from variata.dataset.presets.base import Adding, Preset
from variata.dataset.presets.few_shot import FewShot
from variata.dataset.presets.ner import Ner
from variata.dataset.presets.typos import Typos
from variata.errors import VariataError

__all__ = ["Adding", "Preset", "Typos", "preset"]

PRESETS: dict[str, type[Preset]] = {cls.name: cls for cls in (FewShot, Ner, Typos)}


def preset(name: str, **options: Any) -> Preset:
    """The named recipe. `.augment(data)` applies it, and `evaluate` takes it as a policy.

    few-shot: `descriptions` maps labels to a text or several; `label_names=False` leaves out the
        names; of the `unlabelled` texts a class gets at most `per_class`, by default half of an
        even share.
    ner: at most `sentences` of the `unlabelled` texts are tagged.
    typos: `copies` for each row.

    `unlabelled` is any container that `augment` takes; labels in it are not read. `embedder`
    names the model that reads it.
    """
    if name not in PRESETS:
        raise VariataError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    known = signature(PRESETS[name]).parameters
    if unknown := [option for option in options if option not in known]:
        raise VariataError(f"the preset {name} takes {', '.join(known)}; not {unknown[0]}")
    return PRESETS[name](**options)
