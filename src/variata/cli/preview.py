"""variata preview"""

from typing import TYPE_CHECKING, Annotated

import typer

from variata.cli.options import InputOptions, PolicyOptions, Seed
from variata.errors import VariataError
from variata.settings import seed_or_drawn

if TYPE_CHECKING:
    from variata.dataset import Corpus
    from variata.transforms.base import Transform


def preview(
    policy: PolicyOptions,
    reading: InputOptions,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="The rows; - is standard input.")
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A text to try, in place of a file.")
    ] = None,
    rows: Annotated[int, typer.Option("--rows", "-n", min=1, help="Rows to show.")] = 10,
    copies: Annotated[int, typer.Option(min=1, max=1000, help="Copies of each.")] = 1,
    seed: Seed = None,
) -> None:
    """Show the edits that the steps make to the first rows."""
    from variata.dataset import Columns, container_of
    from variata.formats import open_reader

    if (file is None) == (not text):
        raise VariataError("give either a file or --text")
    transform = policy.build()
    seed = seed_or_drawn(seed)
    if file is None:
        _show(container_of(text).corpus(Columns()), transform, rows, copies, seed)
        return
    with open_reader(file, reading.columns(), reading.read_options()) as reader:
        _show(reader.corpus(), transform, rows, copies, seed)


def _show(corpus: "Corpus", transform: "Transform", rows: int, copies: int, seed: int) -> None:
    import numpy as np
    from rich.text import Text

    from variata.cli.display import Screen, edits, labels, visible
    from variata.dataset.corpus import text_of
    from variata.dataset.tables import to_list

    transform = corpus.fit(transform)
    screen = Screen()

    def line(margin: str, body: Text, note: str) -> None:
        note = f"  ({note})" if note else ""
        screen.print(Text.assemble((f"{margin:>4} ", "dim"), body, (note, "cyan")), soft_wrap=True)

    for batch in corpus:
        shown = np.arange(min(len(batch), rows - batch.first))
        source, copy = np.repeat(shown, copies), np.tile(np.arange(copies), len(shown))
        ids = source + batch.first
        outcomes = list(batch.outcomes(transform, source, ids, copy, seed=seed, log=True))
        news = [to_list(outcome.rows) for outcome in outcomes]
        for index, row, label in zip(range(len(shown)), batch.rows(), batch.labels(), strict=False):
            for original, outcome, new in zip(row, outcomes, news, strict=True):
                if original is None:
                    continue
                note = labels(original) or ("" if label is None else visible(str(label)))
                line(str(batch.first + index + 1), Text(visible(text_of(original) or "")), note)
                for at in range(index * copies, (index + 1) * copies):
                    note = labels(new[at]) if outcome.changed[at] else "unchanged"
                    line("->", edits(outcome.pieces(at), screen), note)
        if batch.first + len(batch) >= rows:
            break
    screen.print(f"Seed {seed}.", style="dim")
