"""variata split"""

import sys
from typing import Annotated

import typer

from variata.cli.options import InputFile, InputOptions, Seed


def split(
    file: InputFile,
    reading: InputOptions,
    train: Annotated[str, typer.Option(metavar="FILE", help="Where the training rows go.")],
    valid: Annotated[str, typer.Option(metavar="FILE", help="Where the validation rows go.")],
    group_column: Annotated[
        str,
        typer.Option(metavar="NAME", help="Rows that agree here stay together: --source-column."),
    ],
    validation: Annotated[float, typer.Option(help="The share of groups to hold out.")] = 0.1,
    copy_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep only originals for validation.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Split a file so that a row and its copies are never on different sides."""
    from variata.formats import split_file

    counts = split_file(
        file,
        train,
        valid,
        group_column=group_column,
        validation=validation,
        seed=seed,
        copy_column=copy_column,
        columns=reading.columns(),
        read=reading.read_options(),
    )
    print(f"Wrote {counts[0]:,} rows to {train} and {counts[1]:,} to {valid}.", file=sys.stderr)
