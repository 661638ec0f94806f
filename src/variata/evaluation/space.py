"""The candidates that `tune` tries."""

from collections.abc import Callable, Sequence
from itertools import product

from variata.errors import VariataError
from variata.evaluation.tasks import Task
from variata.evaluation.training import Copies
from variata.limits import MAX_COPIES
from variata.settings import whole_number
from variata.transforms.base import Transform
from variata.transforms.registry import find
from variata.transforms.sitewise import Rated

_USUAL = {
    Task.CLASSIFICATION: (
        "delete-words", "replace-synonyms", "mixed-typos", "stop-sym", "swap-words",
        "insert-synonyms", "aeda",
    ),
    Task.ENTITIES: (
        "replace-mentions", "replace-tokens", "mixed-typos", "replace-synonyms", "delete-words",
        "shuffle-segments",
    ),
    Task.TAGS: ("replace-tokens", "mixed-typos", "replace-synonyms"),
}  # fmt: skip
_RATE_FACTORS = (1, 2, 0.5)


def candidates(
    task: Task,
    transforms: Sequence[Transform] | None,
    copies: Sequence[int],
    wrap: Callable[[Transform], Transform] | None,
) -> list[Copies]:
    """Every transform at its own rate comes first, so that a short budget still meets them all."""
    if transforms is None:
        transforms = [find(name)() for name in _USUAL[task]]
    if isinstance(transforms, Transform):
        transforms = [transforms]
    counts = [copies] if isinstance(copies, int) else sorted(copies, key=lambda n: abs(n - 4))
    if not counts or not transforms or not all(isinstance(t, Transform) for t in transforms):
        raise VariataError("tune needs at least one transform and one number of copies")
    found: list[Copies] = []
    for count, factor, step in product(counts, _RATE_FACTORS, transforms):
        whole_number("copies", count, most=MAX_COPIES)
        varied = step.replace(rate=min(1, step.rate * factor)) if isinstance(step, Rated) else step
        if (candidate := Copies(wrap(varied) if wrap else varied, count)) not in found:
            found.append(candidate)
    return found
