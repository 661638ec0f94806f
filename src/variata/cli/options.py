"""Options that commands share. A parameter annotated with one of the dataclasses gets them all."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from variata.errors import VariataError

if TYPE_CHECKING:
    from variata.annotations.example import Example
    from variata.dataset import Columns
    from variata.formats import ReadOptions
    from variata.transforms.base import Transform

InputFile = Annotated[str, typer.Argument(metavar="FILE", help="The rows; - is standard input.")]
Seed = Annotated[int | None, typer.Option(min=0, help="The same seed gives the same rows.")]

_step = partial(typer.Option, rich_help_panel="Steps", show_default=False)
_input = partial(typer.Option, rich_help_panel="Reading the file", show_default=False)


@dataclass
class PolicyOptions:
    steps: Annotated[
        list[str] | None,
        _step(
            "--transform",
            "-t",
            metavar="STEP",
            help="A step, as name or name:key=value,key=value. Repeat it for a pipeline.",
        ),
    ] = None
    policy: Annotated[Path | None, _step(metavar="FILE", help="Saved steps, in place of -t.")] = (
        None
    )
    protect: Annotated[
        list[str] | None,
        _step(metavar="PHRASE", help="Leave this phrase alone; @FILE has one on each line."),
    ] = None
    protect_regex: Annotated[
        list[str] | None, _step(metavar="PATTERN", help="Leave this pattern's matches alone.")
    ] = None
    allow: Annotated[
        list[str] | None,
        _step(metavar="KIND", help="Also edit what is spared by default, such as numbers."),
    ] = None
    segment: Annotated[
        str | None,
        _step(metavar="LANG", help="Find words in unspaced text: zh, ja, th or characters."),
    ] = None

    def build(self) -> "Transform":
        """The whole pipeline, not yet fitted unless it was saved so."""
        import variata
        from variata.cli.steps import parse_step

        if self.steps and self.policy:
            raise VariataError("give either -t or --policy, not both")
        if self.policy:
            steps = [variata.load(self.policy)]
        elif self.steps:
            steps = list(map(parse_step, self.steps))
        else:
            raise VariataError("give a step with -t, or a --policy; 'variata list' shows the steps")
        return self.combine(steps)

    def combine(self, steps: "list[Transform]") -> "Transform":
        """These steps in a row, under the protection and segmenting options."""
        import variata

        protect: list[Any] = [*self._phrases(), *map(_pattern, self.protect_regex or ())]
        allow: list[Any] = [kind for kinds in self.allow or () for kind in re.split("[,|]", kinds)]
        if self.segment:
            segmenter: Any = self.segment.lower()
            return variata.Segmented(steps=steps, segmenter=segmenter, protect=protect, allow=allow)
        # A lone step stays bare, so that it gives the rows that it gives in Python.
        if len(steps) == 1 and not protect and not allow:
            return steps[0]
        return variata.Compose(steps=steps, protect=protect, allow=allow)

    def _phrases(self) -> list[str]:
        from variata.formats import ReadOptions, read_examples

        phrases: list[str] = []
        for value in self.protect or ():
            # "@acme" is a handle to protect. A name with a dot or a slash is a file.
            name = value[1:]
            if value.startswith("@") and (Path(name).is_file() or re.search(r"[./\\]", name)):
                lines = read_examples(name, options=ReadOptions("lines"))
                phrases += filter(None, (line.text.strip() for line in lines))
            else:
                phrases.append(value)
        return phrases


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise VariataError(
            f"--protect-regex {text!r} is not a regular expression: {error}"
        ) from None


@dataclass
class InputOptions:
    text_column: Annotated[
        list[str] | None,
        _input(metavar="NAME", help="The text or tokens. Repeat it for pairs. In CoNLL, a number."),
    ] = None
    label_column: Annotated[str | None, _input(metavar="NAME", help="The row's class.")] = None
    tags_column: Annotated[
        str | None, _input(metavar="NAME", help="The tokens' tags. In CoNLL, a number.")
    ] = None
    token_column: Annotated[
        list[str] | None, _input(metavar="NAME", help="Another column with a value for each token.")
    ] = None
    tag_names: Annotated[
        list[str] | None,
        _input(metavar="NAMES", help="Names of integer tags: O,B-LOC,... or COLUMN=O,B-LOC,..."),
    ] = None
    role: Annotated[
        list[str] | None, _input(metavar="NAME", help="Chat turns to edit; user by default.")
    ] = None
    format: Annotated[
        str | None,
        _input(
            metavar="NAME",
            help="csv, tsv, xlsx, json, jsonl, parquet, conll, conllu, lines, eda or fasttext.",
        ),
    ] = None
    encoding: Annotated[str | None, _input(metavar="NAME", help="Such as cp1252.")] = None
    delimiter: Annotated[str | None, _input(metavar="CHAR", help="Between cells.")] = None
    quotes: Annotated[
        bool | None, _input("--quotes/--no-quotes", help="Whether quotation marks enclose cells.")
    ] = None
    no_header: Annotated[
        bool, _input("--no-header", help="The first row is data; columns are numbered from 1.")
    ] = False
    sheet: Annotated[str | None, _input(metavar="NAME", help="The workbook's sheet.")] = None

    def columns(self) -> "Columns":
        from variata.dataset import Columns

        return Columns(
            self.text_column or None,
            self.label_column,
            self.tags_column,
            self._tag_names(),
            self.token_column or None,
            self.role or ("user",),
        )

    def _tag_names(self) -> list[str] | dict[str, list[str]] | None:
        parts = (value.rpartition("=") for value in self.tag_names or ())
        names = {column: [n.strip() for n in listed.split(",")] for column, _, listed in parts}
        if "" in names and len(names) > 1:
            raise VariataError("with several --tag-names, start each with COLUMN=")
        return names.get("") or names or None

    def read_options(self) -> "ReadOptions":
        from variata.formats import ReadOptions

        format = self.format and self.format.lower()
        return ReadOptions(
            format, self.encoding, self.delimiter, self.quotes, not self.no_header, self.sheet
        )

    def read_examples(self, path: str | Path) -> "list[Example]":
        """The whole file, each row with its label, spans or tags."""
        from variata.formats import read_examples

        return read_examples(path, self.columns(), self.read_options())
