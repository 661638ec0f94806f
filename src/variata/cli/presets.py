"""--preset, and the extra input that presets take."""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from variata.cli.generate import given
from variata.cli.options import InputOptions, PolicyOptions
from variata.errors import VariataError

if TYPE_CHECKING:
    from variata.annotations.example import Example
    from variata.dataset.presets import Adding, Preset

_preset = partial(typer.Option, rich_help_panel="Presets", show_default=False)


@dataclass
class PresetOptions:
    preset: Annotated[
        str | None, _preset(metavar="NAME", help="few-shot, ner or typos, in place of -t.")
    ] = None
    unlabelled: Annotated[
        Path | None, _preset(metavar="FILE", help="In-domain texts for a model to label.")
    ] = None
    descriptions: Annotated[
        Path | None, _preset(metavar="FILE", help="For few-shot: a table of label and text.")
    ] = None
    no_label_names: Annotated[
        bool, _preset("--no-label-names", help="For few-shot: the labels' names are no rows.")
    ] = False
    per_class: Annotated[
        int | None, _preset(min=1, help="For few-shot: most unlabelled texts for a class.")
    ] = None
    sentences: Annotated[
        int | None, _preset(min=1, help="For ner: most unlabelled sentences to tag.")
    ] = None
    embedder: Annotated[
        str | None, _preset(metavar="NAME", help="The model that reads the unlabelled texts.")
    ] = None

    def build(
        self, policy: PolicyOptions, reading: InputOptions, copies: int | None, file: str
    ) -> "Preset | None":
        """None without --preset. `file` is the labelled one, which `reading` describes."""
        from variata.dataset.presets import Typos, preset

        options = given(**vars(self))
        if options.pop("no_label_names"):
            options["label_names"] = False
        if options.pop("preset", None) is None:
            if options:
                raise VariataError(f"--{next(iter(options)).replace('_', '-')} needs --preset")
            return None
        if policy.steps or policy.policy:
            raise VariataError("give either --preset or steps (-t, --policy), not both")
        if self.unlabelled:
            options["unlabelled"] = read_texts(self.unlabelled, reading, file)
        if self.descriptions:
            options["descriptions"] = _read_descriptions(self.descriptions)
        chosen = preset(str(self.preset).lower(), **options, **given(copies=copies))
        if isinstance(chosen, Typos):
            chosen.transform = policy.combine([chosen.transform])
        return chosen


def read_texts(path: Path, reading: InputOptions, like: str) -> "list[Example]":
    """A file of the labelled file's kind is read as that is, less its labels."""
    from variata.formats import catalogue, read_examples

    bare = replace(reading, label_column=None, tags_column=None, token_column=None)
    if catalogue.extension(path) == catalogue.extension(like):
        return bare.read_examples(path)
    return read_examples(path)


def _read_descriptions(path: Path) -> dict[Any, list[str]]:
    from variata.dataset import Columns, Corpus
    from variata.dataset.columns import find
    from variata.dataset.labels import class_of
    from variata.formats import open_reader

    found = defaultdict(list)
    with open_reader(path) as reader:
        text = find(next(reader.tables()).names, ["description"])
        corpus = Corpus(reader.tables, Columns(text)) if text else reader.corpus()
        for position, row in enumerate(corpus.examples()):
            if (label := class_of(row.label, position)) is None:
                raise VariataError("each row needs a label and a text, in columns of those names")
            found[label].append(row.text)
    return found


def write_added(
    chosen: "Adding", file: str, output: str, format: str | None, reading: InputOptions, **rows: Any
) -> str:
    """Write the file and the preset's rows, and return a summary."""
    from variata.formats.files import open_reader, open_writer

    for path in rows.pop("exclude"):
        chosen = chosen.without(read_texts(path, reading, file))
    written = new = 0
    with (
        open_reader(file, reading.columns(), reading.read_options()) as reader,
        open_writer(output, reader, format) as writer,
    ):
        for piece in chosen.pieces(reader.corpus(), writer.runs_formulas, **rows):
            writer.write(piece)
            written += len(piece.table)
            new += int((piece.copy > 0).sum())
    for note in reader.notes.values():
        print(note, file=sys.stderr)
    where = "standard output" if output == "-" else output
    return f"Wrote {written:,} rows to {where}: {written - new:,} originals and {new:,} new rows."
