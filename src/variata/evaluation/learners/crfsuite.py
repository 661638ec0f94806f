"""Features for python-crfsuite, and training with it.

It holds the GIL, so long runs start this file as a process. It imports nothing of variata's, to
start at once.
"""

import os
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

Rows = Sequence[Sequence[str]]  # Of tokens, or of tags.


@lru_cache(maxsize=1 << 16)
def _traits(token: str) -> tuple[list[str], ...]:
    """What a token tells about the tokens from two after it to two before it."""
    token = token.encode(errors="replace").decode().replace("\0", "?")
    word = token.lower()
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in token
    )
    shape = re.sub(r"(.)\1+", r"\1", "".join(kinds))
    own = ["bias", f"w={word}", f"shape={shape}"]
    own += [f"start={word[:n]}" for n in (2, 3, 4)] + [f"end={word[-n:]}" for n in (1, 2, 3, 4)]
    before, after = ([f"{side}w={word}", f"{side}shape={shape}"] for side in "-+")
    return [f"--w={word}"], before, own, after, [f"++w={word}"]


def _features(tokens: Sequence[str]) -> list[list[str]]:
    traits = list(map(_traits, ["", "", *tokens, "", ""]))
    windows = zip(*(traits[shift:] for shift in range(5)), strict=False)
    return [a[0] + b[1] + c[2] + d[3] + e[4] for a, b, c, d, e in windows]


def trainer_of(rows: Rows, answers: Rows) -> Any:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(verbose=False)
    for tokens, tags in zip(rows, answers, strict=True):
        if tags:
            trainer.append(_features(tokens), tags)
    return trainer


def trained(
    trainer: Any, penalty: float, iterations: int
) -> Callable[[Iterable[Sequence[str]]], list[list[str]]]:
    import pycrfsuite

    trainer.set_params(
        {"c2": penalty, "max_iterations": iterations, "feature.possible_transitions": True}
    )
    tagger = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder, "model")))
        tagger.open(path)  # Reads the whole file.
    return lambda rows: [tagger.tag(_features(tokens)) for tokens in rows]


def tag_in_a_process(
    rows: Rows, answers: Rows, penalty: float, iterations: int, tests: Sequence[Rows]
) -> list[list[list[str]]]:
    """Train on the rows, and return the tags of each test set."""
    done = subprocess.run(
        [sys.executable, "-P", __file__],
        input=pickle.dumps((rows, answers, penalty, iterations, tests)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ChildProcessError(f"training the CRF ended with status {done.returncode} {reason}")
    predictions: list[list[list[str]]] = pickle.loads(done.stdout)
    return predictions


def _main() -> None:
    rows, answers, penalty, iterations, tests = pickle.load(sys.stdin.buffer)
    tag = trained(trainer_of(rows, answers), penalty, iterations)
    sys.stdout.buffer.write(pickle.dumps(list(map(tag, tests))))


if __name__ == "__main__":
    _main()
