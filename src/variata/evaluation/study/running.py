"""Running the study's cells on a data folder, and reading back those that have finished."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from variata.annotations.example import Example
from variata.evaluation.evaluating import TYPING_NOISE, noised
from variata.evaluation.sampling import Size, folds, without
from variata.evaluation.scoring import Scores, score
from variata.evaluation.store import Store
from variata.evaluation.study.cells import ARMS, BROWN, CONTROL, ORIGINAL, TAGGED_SETS, Cell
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
        self._tests = cache(self._tested)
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

    def _tested(self, data: str, on_validation: bool) -> list[list[Example]]:
        _, test, _ = self._sides(data, on_validation)
        is_typed = on_validation and task_of(data) is Task.CLASSIFICATION
        return [test, noised(test, TYPING_NOISE, test)] if is_typed else [test]

    def _name(self, cell: Cell) -> str:
        learner = re.sub(r"[^\w.]+", "-", repr(cell.learner)).strip("-")[-200:]
        side = "validation" if cell.on_validation else "test"
        digest = self._sides(cell.data, cell.on_validation)[2]
        run = f"{cell.size:g}-{cell.arm}-x{cell.copies}-seed{cell.seed}"
        return f"{learner}/{cell.data}-{side}-{digest}/{run}"

    @cached_property
    def _brown_words(self) -> list[str]:
        lines = (self.data / "lexical/brown_word_counts.tsv").read_text("utf-8").splitlines()
        words = (line.partition("\t")[0].lower() for line in lines[1:])
        return sorted({word for word in words if word.isalpha()})

    def _grow(self, cell: Cell) -> Grow:
        if cell.arm in (ORIGINAL, CONTROL):
            return Repeats(cell.copies)
        name, options = ARMS[cell.arm]
        if cell.arm == BROWN:
            options = {**options, "sample_from": self._brown_words, "sample_seed": cell.seed}
        return Copies(find(name)(**options), cell.copies)

    def has_run(self, cell: Cell) -> bool:
        return self.store.get(self._name(cell)) is not None

    def training(self, cell: Cell) -> Training:
        task, (train, _, _) = task_of(cell.data), self._sides(cell.data, cell.on_validation)
        size = Size(rows=int(cell.size)) if task is Task.ENTITIES else Size(cell.size / 100)
        return Training(task, size.take(train, task, cell.seed), self._grow(cell), cell.seed)

    def run(self, cell: Cell) -> None:
        def compute() -> list[list[Answer]]:
            predict = cell.learner.fit(self.training(cell))
            return list(map(predict, self._tests(cell.data, cell.on_validation)))

        self.store.fetch(self._name(cell), compute)

    def _scores(self, cell: Cell) -> Sequence[Scores]:
        """On each of the cell's test sets; empty if it has not run."""
        if (predictions := self.store.get(self._name(cell))) is None:
            return []
        task = task_of(cell.data)
        gold = list(map(task.answer, self._tests(cell.data, cell.on_validation)[0]))
        return [score(task, gold, predicted) for predicted in predictions]
