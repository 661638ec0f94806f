"""variata filter"""

import sys
from typing import Annotated

import typer

from variata.cli.generate import Embedder, Output, given
from variata.cli.options import InputFile, InputOptions


def filter_file(
    file: InputFile,
    output: Output,
    source_column: Annotated[str, typer.Option(metavar="NAME", help="As given to augment.")],
    copy_column: Annotated[str, typer.Option(metavar="NAME", help="As given to augment.")],
    reading: InputOptions,
    min_similarity: Annotated[
        float | None, typer.Option(help="Least cosine of a copy and its original; -1 keeps all.")
    ] = None,
    folds: Annotated[int | None, typer.Option(help="For the label check; 0 skips it.")] = None,
    embedder: Embedder = None,
) -> None:
    """Drop the copies that stray from their original's meaning or label."""
    from variata.dataset.vetting import Vetting, originals_of
    from variata.formats.files import open_reader, open_writer
    from variata.formats.streams import refuse_overwrite
    from variata.transforms.rewriting import why

    refuse_overwrite([output], [file])
    options = given(min_similarity=min_similarity, folds=folds, embedder=embedder)
    with (
        open_reader(file, reading.columns(), reading.read_options()) as reader,
        open_writer(output, reader) as writer,
    ):
        corpus = reader.corpus()
        vetting = Vetting(corpus, originals_of(corpus, source_column, copy_column), **options)
        for piece in vetting.pieces():
            writer.write(piece)
    reasons = f": {why(vetting.dropped)}" if vetting.dropped else ""
    lines = [f"Dropped {vetting.dropped.total():,} of {vetting.copies:,} copies{reasons}."]
    if folds != 0 and not vetting.checks_labels:
        lines.append("Labels were not checked, as there are not two; see --label-column.")
    print(*lines, *reader.notes.values(), sep="\n", file=sys.stderr)
