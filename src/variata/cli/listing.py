"""variata list"""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from variata.transforms.base import Transform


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
    for kebab, cls in registry().items():
        if chosen in (None, cls):
            _show_example(screen, kebab, cls)
    if chosen:
        _show_options(screen, chosen)
    else:
        screen.print("'variata list STEP' shows a step's options.", style="dim")


def _show_example(screen: "Console", name: str, cls: "type[Transform]") -> None:
    from rich.text import Text

    from variata.cli.display import labels, visible
    from variata.dataset.corpus import text_of

    screen.print(Text.assemble((name, "bold"), "  ", cls.summary()), soft_wrap=True)
    _, before, after = cls.demo()
    for margin, row, style in (("   ", before, ""), (" ->", after, "green")):
        note = f"  ({labels(row)})" if labels(row) else ""
        body = Text.assemble(margin, " ", (visible(text_of(row) or ""), style), (note, "cyan"))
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
