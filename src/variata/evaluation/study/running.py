"""Running the study's cells on a data folder, and reading back those that have finished."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from variata.annotations.example import Example
from variata.evaluation.evaluating import NOISE_SEED, TYPING_NOISE
from variata.evaluation.sampling import Size, folds, without
from variata.evaluation.scoring import Scores, score
from variata.evaluation.store import Store
from variata.evaluation.study.cells import ARMS, CONTROL, ORIGINAL, TAGGED_SETS, Cell
from variata.evaluation.tasks import Answer, Task
from variata.evaluation.training import Copies, Grow, Repeats, Training
from variata.formats import ReadOptions, read_examples
from variata.transforms.registry import find

_FILES = {
    "pc": ("classification/pc/train.tsv", "classification/pc/test_no_overlap.tsv"),
    "mit_restaurant": ("tagging/mit_restaurant/train.txt", "tagging/mit_restaurant/test.txt"),
    "wnut17": ("tagging/wnut17/wnut17train.conll", "tagging/wnut17/emerging.test.annotated"),
}


def with_baselines(cells: Iterable[Cell]) -> list[Cell]:
    groups = ((cell.baseline(ORIGINAL), cell.baseline(CONTROL), cell) for cell in cells)
    return list(dict.fromkeys(run for group in groups for run in group))


def task_of(data: str) -> Task:
    return Task.ENTITIES if data in TAGGED_SETS else Task.CLASSIFICATION


class Study:
    def __init__(self, data: Path, runs: Path) -> None:
        self.data = data
        self.store = Store(runs)
        self._sides = cache(self._read)
        self.scores = cache(self._scores)

    def _read(self, data: str, on_validation: bool) -> tuple[list[Example], list[Example], str]:
        """Rows to train on, rows to score, and a digest of both."""
        task = task_of(data)
        names = _FILES.get(data) or [f"classification/{data}/{n}.tsv" for n in ("train", "test")]
        how = ReadOptions("conll") if task is Task.ENTITIES else ReadOptions("tsv", quoted=False)
        paths = [self.data / name for name in names]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:6]
        train = read_examples(paths[0], options=how)
        if not on_validation:
            return train, read_examples(paths[1], options=how), digest
        held = folds(train, task, 5, seed=0)[0]
        return without(train, held), [train[number] for number in held], digest

    def _tests(self, cell: Cell) -> list[list[Example]]:
        _, test, _ = self._sides(cell.data, cell.on_validation)
        if cell.most_tested:
            test = Size(rows=cell.most_tested).take(test, task_of(cell.data), seed=0)
        is_typed = cell.on_validation and task_of(cell.data) is Task.CLASSIFICATION
        return [test, TYPING_NOISE(test, seed=NOISE_SEED)] if is_typed else [test]

    def _name(self, cell: Cell) -> str:
        learner = re.sub(r"[^\w.]+", "-", repr(cell.learner)).strip("-")[-200:]
        side = "validation" if cell.on_validation else f"test{cell.most_tested or ''}"
        digest = self._sides(cell.data, cell.on_validation)[2]
        run = f"{cell.size:g}-{cell.arm}-x{cell.copies}-seed{cell.seed}"
        return f"{learner}/{cell.data}-{side}-{digest}/{run}"

    def _grow(self, cell: Cell) -> Grow:
        if cell.arm in (ORIGINAL, CONTROL):
            return Repeats(cell.copies)
        name, options = ARMS[cell.arm]
        return Copies(find(name)(**options), cell.copies)

    def run(self, cell: Cell) -> None:
        def compute() -> list[list[Answer]]:
            task, (train, _, _) = task_of(cell.data), self._sides(cell.data, cell.on_validation)
            size = Size(rows=int(cell.size)) if task is Task.ENTITIES else Size(cell.size / 100)
            originals = size.take(train, task, cell.seed)
            predict = cell.learner.fit(Training(task, originals, self._grow(cell), cell.seed))
            return list(map(predict, self._tests(cell)))

        self.store.fetch(self._name(cell), compute)

    def _scores(self, cell: Cell) -> Sequence[Scores]:
        """On each of the cell's test sets; empty if it has not run."""
        if (predictions := self.store.get(self._name(cell))) is None:
            return []
        task = task_of(cell.data)
        gold = list(map(task.answer, self._tests(cell)[0]))
        return [score(task, gold, predicted) for predicted in predictions]
