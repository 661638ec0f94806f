"""Users' text on a terminal."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from variata.annotations.example import Example
from variata.annotations.schemes import entities, is_entity_tags

# Shown as escapes, or a row could move the cursor, retitle the window or reverse the line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {"kept": "", "removed": "red strike", "added": "bold green"}
_BRACKETS = {"kept": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


class Screen(Console):
    def __init__(self) -> None:
        super().__init__(markup=False, emoji=False, highlight=False)

    def on_broken_pipe(self) -> None:
        raise  # Rich would exit without a word.


def visible(text: str) -> str:
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)


def edits(pieces: Iterable[tuple[str, str]], console: Console) -> Text:
    """Coloured, or marked as in `git diff --word-diff` where there is no colour."""
    if console.color_system is None or console.no_color:
        return Text("".join(_BRACKETS[kind].format(visible(text)) for text, kind in pieces))
    return Text.assemble(*((visible(text), _STYLES[kind]) for text, kind in pieces))


def labels(row: str | Example) -> str:
    """A row's entities, spans or plain tags in one line."""
    if isinstance(row, str):
        return ""
    found = [(row.text[start:end], label) for start, end, label in row.spans]
    if row.tokens and row.tags and not is_entity_tags(row.tags):
        return visible(" ".join(row.tags))
    if row.tokens and row.tags:
        found += [(" ".join(row.tokens[a:b]), kind) for a, b, kind in entities(row.tags)]
    return visible(", ".join(text if kind is None else f"{text}: {kind}" for text, kind in found))
