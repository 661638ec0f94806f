"""The commands, and the one-line message for each way that they can fail."""

import errno
import functools
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer

from variata.cli import (
    augment,
    download,
    evaluate,
    filtering,
    generate,
    listing,
    preview,
    split,
    study,
    tune,
)
from variata.cli.groups import with_groups
from variata.collector import rare_collections
from variata.errors import VariataError

COMMANDS: dict[str, Callable[..., None]] = {
    "augment": augment.augment,
    "preview": preview.preview,
    "list": listing.list_transforms,
    "split": split.split,
    "generate": generate.generate,
    "filter": filtering.filter_file,
    "evaluate": evaluate.evaluate,
    "tune": tune.tune,
    "study": study.study,
    "download": download.download,
}


def _fail(message: str, status: int = 1) -> NoReturn:
    print(f"variata: {' '.join(message.splitlines())}", file=sys.stderr)
    raise typer.Exit(status)


def _show_warning(message: object, *_: Any, **__: Any) -> None:
    line = " ".join(str(message).splitlines())
    print(f"Warning: {line}{'' if line.endswith(('.', '?')) else '.'}", file=sys.stderr)


def _reporting(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                command(**arguments)
            sys.stdout.flush()
        except VariataError as error:
            _fail(str(error))
        except KeyboardInterrupt:
            _fail("interrupted; no unfinished file was kept", 130)
        except MemoryError:
            _fail("out of memory")
        except OSError as error:
            if error.errno in (errno.EPIPE, errno.ENOSPC) and sys.stdout is sys.__stdout__:
                # Or Python would fail once more when it flushes standard output on exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if error.errno == errno.EPIPE:
                _fail("the output pipe was closed before the end", 141)
            name = f"{error.filename}: " if error.filename else ""
            _fail(f"{name}{error.strerror or error}")

    return run


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"variata {version('variata')}")
        raise typer.Exit


app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Text data augmentation that keeps labels right."""


for _name, _command in COMMANDS.items():
    app.command(_name)(_reporting(with_groups(_command)))


def main() -> None:
    # As Ctrl-C does, so that unfinished files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For terminals without Unicode.
    try:
        with rare_collections():  # Imports, too, make many objects and no garbage.
            app(prog_name="variata")
    finally:
        gc.freeze()  # Or Python would walk through all of them once more before it exits.
