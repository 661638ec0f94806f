"""variata download"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Resource(StrEnum):
    fasttext = "fasttext"


class Corpus(StrEnum):
    wiki = "wiki"
    crawl = "crawl"


def download(
    resource: Annotated[Resource, typer.Argument(help="What to fetch.")],
    lang: Annotated[str, typer.Option(metavar="CODE", help="The language, such as de.")],
    corpus: Annotated[
        Corpus, typer.Option(help="Vectors from Wikipedia, or from Common Crawl and Wikipedia.")
    ] = Corpus.wiki,
    subwords: Annotated[
        bool, typer.Option(help="The larger .bin model, which covers unknown words, or the .vec.")
    ] = True,
    to: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Default: fasttext in ~/.cache/variata or $VARIATA_HOME."
        ),
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server with the official folder layout.")
    ] = None,
) -> None:
    """Fetch word vectors for replace-neighbors, and print their path."""
    from rich import progress
    from rich.console import Console

    from variata.lexicons import downloads

    print(f"{downloads.TERMS}\nCite: {downloads.CREDITS[corpus]}.", file=sys.stderr)
    columns = (
        "{task.description}", progress.BarColumn(), progress.DownloadColumn(),
        progress.TransferSpeedColumn(), progress.TimeRemainingColumn(),
    )  # fmt: skip
    with progress.Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task("", total=None, visible=False)

        def show(done: int, total: int | None) -> None:
            stage = "Unpacking" if done == total else "Downloading"
            bar.update(task, description=stage, completed=done, total=total, visible=True)

        try:
            path = downloads.download_fasttext(
                lang,
                to,
                corpus=corpus.value,
                subwords=subwords,
                base_url=downloads.OFFICIAL_URL if mirror is None else mirror,
                progress=show,
            )
        except KeyboardInterrupt:
            print("variata: interrupted; run the command again to resume", file=sys.stderr)
            raise typer.Exit(130) from None
    print(path)
