"""variata list"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from variata.transforms.base import Transform

# Written by scripts/build_catalogue.py, as running every step would first compile them all.
EXAMPLES_FILE = Path(__file__).with_name("examples.json")


def list_transforms(
    name: Annotated[
        str | None, typer.Argument(metavar="[STEP]", help="Show this step's options.")
    ] = None,
) -> None:
    """Show each step with an example, or one step with its options."""
    from variata.cli.display import Screen
    from variata.cli.steps import transform_class
    from variata.transforms.registry import registry

    screen = Screen()
    chosen = transform_class(name) if name else None
    known = registry()
    for kebab, rows in json.loads(EXAMPLES_FILE.read_bytes()).items():
        if chosen in (None, known[kebab]):
            _show_example(screen, kebab, known[kebab], rows)
    if chosen:
        _show_options(screen, chosen)
    else:
        screen.print("'variata list STEP' shows a step's options.", style="dim")


def _show_example(
    screen: "Console", name: str, cls: "type[Transform]", rows: list[list[str]]
) -> None:
    from rich.text import Text

    from variata.cli.display import visible

    screen.print(Text.assemble((name, "bold"), "  ", cls.summary()), soft_wrap=True)
    for margin, (text, labels), style in zip(("   ", " ->"), rows, ("", "green"), strict=True):
        note = f"  ({labels})" if labels else ""
        body = Text.assemble(margin, " ", (visible(text), style), (note, "cyan"))
        screen.print(body, soft_wrap=True)
    screen.print()


def _show_options(screen: "Console", cls: "type[Transform]") -> None:
    from rich.table import Table

    from variata.transforms.options import options_of

    table = Table("Option", "Default", "Meaning", box=None, pad_edge=False)
    for option in options_of(cls):
        default = "required" if option.required else option.default
        if isinstance(default, list | tuple):
            default = "|".join(map(str, default))
        table.add_row(option.name, "" if default is None else str(default), option.help)
    screen.print(table)
    screen.print("\nWrite options as STEP:key=value,key=value and lists as a|b|c or @FILE.")
