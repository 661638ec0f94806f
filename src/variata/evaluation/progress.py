"""A progress bar on standard error, or a line now and then where that is not a terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def counting(name: str, total: int, shown: bool) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each finished run."""
    console = Console(stderr=True)
    has_bar = shown and (console.is_terminal or console.is_jupyter)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not has_bar)
    task, last_line = bar.add_task(name, total=total), time.monotonic()

    def advance() -> None:
        nonlocal last_line
        bar.advance(task)
        if shown and not has_bar and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            console.print(f"{name}: {bar.tasks[0].completed:.0f} of {total} runs", highlight=False)
            last_line = time.monotonic()

    bar.start()
    try:
        yield advance
    finally:
        if has_bar:
            bar.stop()
