"""variata study"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from variata.errors import VariataError
from variata.limits import MAX_RUNS


def study(
    data: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Holds classification/, tagging/ and lexical/.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="For runs, tables and plots.")
    ] = Path("study-runs"),
    part: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Run only this part, such as grid or bert. Repeatable."),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=MAX_RUNS, help="Runs for each cell.")] = 5,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="An encoder for the paper's grid and ablations."),
    ] = None,
    train: Annotated[
        bool, typer.Option(help="With --no-train, only summarise the finished runs.")
    ] = True,
) -> None:
    """Run the STOP-SYM paper's experiments with a repetition control. Run it again to resume."""
    from variata.evaluation import Encoder
    from variata.evaluation.study import run_study, write_results
    from variata.evaluation.study.cells import parts
    from variata.evaluation.study.running import Study

    known = parts(Encoder(model) if model else None)
    if unknown := [name for name in part or () if name not in known]:
        raise VariataError(f"there is no part {unknown[0]!r}; there are {', '.join(known)}")
    chosen = {name: known[name] for name in part or known}
    runs = Study(data, output / "runs")
    if train:
        run_study(runs, chosen, seeds)
    write_results(runs, chosen, seeds, output)
    print(f"Wrote tables and plots to {output}.", file=sys.stderr)
