"""variata augment"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from variata.cli.options import InputFile, InputOptions, PolicyOptions, Seed
from variata.cli.presets import PresetOptions, write_added
from variata.errors import VariataError
from variata.settings import seed_or_drawn

if TYPE_CHECKING:
    from variata.formats import FileReport
    from variata.transforms.base import Transform

_rows = partial(typer.Option, rich_help_panel="Rows to write", show_default=False)


@dataclass
class RowOptions:
    copies: Annotated[
        int | None, _rows(min=0, help="New rows for each original: 1, or 0 when balancing.")
    ] = None
    no_originals: Annotated[bool, _rows("--no-originals", help="Write the new rows alone.")] = False
    balance: Annotated[
        bool, _rows("--balance", help="Top up each class or entity type to the largest.")
    ] = False
    balance_to: Annotated[int | None, _rows(min=1, help="Top them up to this size.")] = None
    distinct: Annotated[bool, _rows("--distinct", help="No copy repeats another row.")] = False
    drop_conflicts: Annotated[
        bool, _rows("--drop-conflicts", help="No copy repeats a row with another label.")
    ] = False
    exclude: Annotated[
        list[Path] | None, _rows(metavar="FILE", help="No copy repeats a row of this test set.")
    ] = None
    retries: Annotated[int, _rows(help="New draws for a refused copy.", show_default=True)] = 10
    source_column: Annotated[
        str | None, _rows(metavar="NAME", help="Add each row's source row, counted from 0.")
    ] = None
    copy_column: Annotated[
        str | None, _rows(metavar="NAME", help="Add each row's copy number; 0 is the original.")
    ] = None

    def keywords(self) -> dict[str, Any]:
        keywords = dict(vars(self), exclude=self.exclude or ())
        keywords["originals"] = not keywords.pop("no_originals")
        keywords["balance"] = keywords.pop("balance_to") or self.balance
        return keywords


def augment(
    file: InputFile,
    policy: PolicyOptions,
    preset: PresetOptions,
    rows: RowOptions,
    reading: InputOptions,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", help="Its extension sets the format."),
    ] = "-",
    output_format: Annotated[
        str | None, typer.Option(metavar="NAME", help="If not the extension's or the input's.")
    ] = None,
    seed: Seed = None,
    epoch: Annotated[int, typer.Option(min=0, help="Other noise from the same seed.")] = 0,
    save_policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the fitted steps for --policy.")
    ] = None,
    flag_column: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Is 1 in the rows that a preset's model labelled; '' adds no such column.",
            rich_help_panel="Presets",
        ),
    ] = "model_labelled",
    threads: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No progress or summary.")] = False,
) -> None:
    """Write each row of a file, followed by its new copies."""
    from variata.dataset.presets import Adding, Typos
    from variata.formats import augment_file
    from variata.formats.streams import refuse_overwrite

    if output == "-" and sys.stdout.isatty():
        raise VariataError("name the output file with -o; 'variata preview' shows a few rows")
    refuse_overwrite([output], [policy.policy, preset.unlabelled, preset.descriptions])
    output_format = output_format and output_format.lower()
    chosen = preset.build(policy, reading, rows.copies or None, file)
    if isinstance(chosen, Adding):
        refuse_overwrite([output], [file, *(rows.exclude or ())])
        options = rows.keywords()
        for name in ("copies", "balance", "distinct", "drop_conflicts", "retries"):
            if options.pop(name) != getattr(RowOptions, name):
                raise VariataError(
                    f"{chosen.name} makes no copies: drop --{name.replace('_', '-')}"
                )
        if save_policy:
            raise VariataError(f"{chosen.name} has no steps to save: drop --save-policy")
        done = write_added(
            chosen, file, output, output_format, reading, flag_column=flag_column, **options
        )
        if not quiet:
            print(done, file=sys.stderr)
        return
    if isinstance(chosen, Typos) and rows.copies is None:
        rows.copies = chosen.copies
    transform = chosen.transform if isinstance(chosen, Typos) else policy.build()
    with (
        _seeded(seed, transform) as seed,
        _progress(shown=not quiet and sys.stderr.isatty()) as on_progress,
    ):
        report = augment_file(
            file,
            output,
            transform,
            columns=reading.columns(),
            read=reading.read_options(),
            output_format=output_format,
            save_policy=save_policy,
            on_progress=on_progress,
            seed=seed,
            epoch=epoch,
            threads=threads,
            **rows.keywords(),
        )
    summary = [] if quiet else _summary(report, output)
    for line in (*summary, *_warnings(report)):
        print(line, file=sys.stderr)


@contextmanager
def _seeded(seed: int | None, transform: "Transform") -> Iterator[int]:
    """A model's cached replies are found by the seed, so a run that fails names a drawn one."""
    drawn = seed_or_drawn(seed)
    try:
        yield drawn
    except BaseException:
        if seed is None and _asks_a_model(transform):
            print(f"Pass --seed {drawn} to repeat this run.", file=sys.stderr)
        raise


def _asks_a_model(transform: "Transform") -> bool:
    from variata.transforms.llm import LlmRewrite

    steps = getattr(transform, "steps", ())
    return isinstance(transform, LlmRewrite) or any(map(_asks_a_model, steps))


@contextmanager
def _progress(shown: bool) -> Iterator[Callable[[float, int], None] | None]:
    if not shown:
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)

        def show(share: float, written: int) -> None:
            doing = f"{written:,} rows written" if written else "Reading"
            bar.update(task, total=1.001, completed=share, description=doing)

        yield show


def _summary(report: "FileReport", output: str) -> list[str]:
    counts = report.summary
    where = "standard output" if output == "-" else output
    return [
        f"Wrote {counts.rows_out:,} rows to {where}: {counts.rows_out - counts.copies:,} originals "
        f"and {counts.copies:,} copies (seed {counts.seed}).",
        f"{counts.changed_share:.1%} of the copies changed; realised rate {counts.rate:.3f} "
        f"({counts.edited:,} edits for {counts.eligible:,} eligible words).",
    ]


def _warnings(report: "FileReport") -> Iterator[str]:
    """Said even with --quiet."""
    counts = report.summary
    yield from report.notes
    if counts.shortfall:
        yield f"Shortfall: {counts.shortfall:,} copies collided with other rows and were dropped."
    if counts.copies and not counts.changed:
        yield "No copy differs from its original: check the steps and --text-column."
