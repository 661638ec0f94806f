"""Write docs/catalogue.md and the examples of `variata list` by running each transform."""

import difflib
import json
import sys
from pathlib import Path

from variata.annotations.example import Example
from variata.cli.display import labels
from variata.cli.listing import EXAMPLES_FILE
from variata.dataset.corpus import text_of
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


def listed_examples():
    lines = []
    for name, cls in sorted(registry().items(), key=lambda item: item[1].__module__):
        rows = [[text_of(row), labels(row)] for row in cls.demo()[1:]]
        lines.append(f"{json.dumps(name)}: {json.dumps(rows)}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    for path, new in ((PAGE, catalogue()), (EXAMPLES_FILE, listed_examples())):
        if "--check" not in sys.argv:
            path.write_text(new, encoding="utf-8")
        elif (old := path.read_text(encoding="utf-8")) != new:
            sys.exit("\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), n=1)))
