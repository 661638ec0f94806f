"""Writing words twice."""

from variata.engine.marks import ANCHORED, LABELLED
from variata.engine.plans.repetition import plan_drop_and_repeat, plan_repeat
from variata.transforms.sitewise import Compiled, Rated


class RepeatWords(Rated, Compiled):
    """Write a word twice."""

    planner = plan_repeat
    avoid = LABELLED


class DropAndRepeat(Rated, Compiled):
    """Leave out a word and write the next one twice."""

    planner = plan_drop_and_repeat
    avoid = LABELLED | ANCHORED
