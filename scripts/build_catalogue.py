"""Write docs/catalogue.md from the transforms' own options and seeded examples."""

import difflib
import sys
from pathlib import Path

from variata.annotations.example import Example
from variata.transforms.base import Transform
from variata.transforms.options import options_of
from variata.transforms.registry import registry
from variata.transforms.sitewise import Rated

PAGE = Path(__file__).parent.parent / "docs" / "catalogue.md"
INTRODUCTION = """# Catalogue

<!-- Written by scripts/build_catalogue.py. -->

Each heading is a class of `variata`, and the name below it is its step on the command line.
Every transform takes `p`, `protect` and `allow`, and those with a `rate` also take `min_edits` and
`max_rate`; see [Augmenting text](augmenting.md).
"""
SHARED = {option.name: option for option in options_of(Rated) if option.name != "rate"}


def shown(row):
    if isinstance(row, Example) and row.tags:
        pairs = zip(row.tokens, row.tags, strict=True)
        return " ".join(token if tag == "O" else f"{token}/{tag}" for token, tag in pairs)
    text = row.text if isinstance(row, Example) else row
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def entry(name, cls):
    fits = cls(**cls.demo_options).needs_fit
    lines = [f"### {cls.__name__}", "", f"`{name}`: {cls.summary()}" + " Needs `fit`." * fits, ""]
    _, before, after = cls.demo()
    lines += ["```text", shown(before), shown(after), "```", ""]
    options = [option for option in options_of(cls) if SHARED.get(option.name) != option]
    if options:
        lines += ["| Option | Default | Meaning |", "|---|---|---|"]
    for option in options:
        default = (
            f"{option.default:.3g}" if isinstance(option.default, float) else repr(option.default)
        )
        cells = (f"`{option.name}`", "required" if option.required else f"`{default}`", option.help)
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines).rstrip() + "\n"


def catalogue():
    families: dict[str, list[tuple[str, type[Transform]]]] = {}
    for name, cls in registry().items():
        families.setdefault(cls.__module__, []).append((name, cls))
    parts = [INTRODUCTION]
    for module in sorted(families):
        parts.append(f"## {module.rpartition('.')[2].replace('_', ' ').capitalize()}\n")
        parts += [entry(name, cls) for name, cls in families[module]]
    return "\n".join(parts)


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(catalogue(), encoding="utf-8")
    else:
        old, new = PAGE.read_text(encoding="utf-8"), catalogue()
        print("\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), n=1)))
        sys.exit(old != new)
