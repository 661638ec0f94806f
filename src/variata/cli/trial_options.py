"""Options that evaluate and tune share."""

import errno
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from variata.errors import VariataError

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
_size = partial(typer.Option, rich_help_panel="Training rows", show_default=False)
_learner = partial(typer.Option, rich_help_panel="Learner", show_default=False)


@dataclass
class TrialOptions:
    fraction: Annotated[float | None, _size(help="Train on this share of the rows.")] = None
    rows: Annotated[int | None, _size(help="Train on this many rows.")] = None
    shots: Annotated[int | None, _size(help="Train on this many rows of each class.")] = None
    model: Annotated[
        str | None,
        _learner(metavar="NAME", help="A Hugging Face encoder, in place of the fast learner."),
    ] = None
    epochs: Annotated[int | None, _learner(help="For --model; 3 by default.")] = None
    learning_rate: Annotated[float | None, _learner(help="For --model; 5e-5 by default.")] = None
    cache: Annotated[
        Path | None,
        _learner(
            metavar="FOLDER",
            help="Keep finished runs here, to resume. With --model, .variata-runs by default.",
        ),
    ] = None
    seed: Annotated[int, typer.Option(min=0, help="The seed of the first run.")] = 0

    def settings(self) -> dict[str, Any]:
        from variata.evaluation import Encoder

        given: dict[str, Any] = {"epochs": self.epochs, "learning_rate": self.learning_rate}
        given = {name: value for name, value in given.items() if value is not None}
        if given and not self.model:
            raise VariataError("--epochs and --learning-rate need --model")
        return {
            "fraction": self.fraction,
            "rows": self.rows,
            "shots": self.shots,
            "seed": self.seed,
            "learner": Encoder(self.model, **given) if self.model else None,
            "cache": self.cache or (".variata-runs" if self.model else None),
            "progress": True,
        }


def check_output(path: Path, *inputs: str | None) -> None:
    """Fail before the long run, not after it."""
    from variata.formats.streams import refuse_overwrite

    if path.is_dir() or not path.parent.is_dir():
        code = errno.EISDIR if path.is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), str(path))
    refuse_overwrite([path], list(inputs))
