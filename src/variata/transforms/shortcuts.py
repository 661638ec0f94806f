"""One plain string through compiled steps, without the cost of making a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from variata.engine.fused import Step
from variata.engine.jit import Array

# A step from `engine.fused` and its own arguments; or None, a Matcher and the steps that it holds.
Shortcut = tuple[Step | None, tuple[Any, ...]]


def take_shortcuts(
    steps: Sequence[Shortcut],
    box: list[str],
    seed: int,
    epoch: int,
    row_id: int,
    copy: int,
    protected: Array | None = None,
) -> bool:
    """Edit the one string in `box`, and keep the `protected` spans in step with it.

    Returns whether a step has met a script without spaces.
    """
    unspaced = False
    for step, arguments in steps:
        if step is not None:
            unspaced |= step(id(box), seed, epoch, row_id, copy, protected, *arguments)
            continue
        matcher, held = arguments
        spans = matcher.find_in(box[0])
        spans = spans if protected is None else np.concatenate((protected, spans))
        found = spans if len(spans) else None
        unspaced |= take_shortcuts(held, box, seed, epoch, row_id, copy, found)
        if protected is not None:
            protected[:] = spans[: len(protected)]
    return unspaced
