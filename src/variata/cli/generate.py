"""variata generate"""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from variata.cli.options import InputFile, InputOptions
from variata.errors import VariataError

if TYPE_CHECKING:
    from variata.models.chat import LanguageModel

_server = partial(typer.Option, rich_help_panel="Endpoint", show_default=False)
_prompt = partial(typer.Option, rich_help_panel="Prompts")

Output = Annotated[
    str, typer.Option("--output", "-o", metavar="FILE", help="Its extension sets the format.")
]
Embedder = Annotated[
    str | None, typer.Option(metavar="NAME", help="Other sentence embeddings for the checks.")
]


def given(**options: Any) -> dict[str, Any]:
    """The options that were set, so that their defaults stand in the library alone."""
    return {name: value for name, value in options.items() if value is not None}


@dataclass
class ServerOptions:
    url: Annotated[
        str | None, _server(help="An OpenAI-compatible server; its key is in VARIATA_LLM_KEY.")
    ] = None
    endpoint: Annotated[bool, _server("--endpoint", help="Use VARIATA_LLM_URL.")] = False
    concurrency: Annotated[int | None, _server(help="Requests under way at once.")] = None
    retries: Annotated[int | None, _server(help="Repeats of a request that fails.")] = None
    max_requests: Annotated[int | None, _server(help="Stop after this many requests.")] = None
    cache: Annotated[Path | None, _server(metavar="FOLDER", help="Where replies are kept.")] = None

    def build(self, model: str) -> "str | LanguageModel":
        from variata.models.endpoint import Endpoint

        options = given(**vars(self))
        if options.pop("endpoint") or self.url:
            return Endpoint(model, **options)
        if options:
            raise VariataError("the endpoint's options need --url or --endpoint")
        return model


@dataclass
class PromptOptions:
    text_type: Annotated[str | None, _prompt(help="Such as 'movie review'.")] = None
    label_type: Annotated[str | None, _prompt(help="Such as 'sentiment'.")] = None
    label_name: Annotated[
        list[str] | None, _prompt(metavar="LABEL=WORDS", help="What to call a label. Repeat it.")
    ] = None
    shots: Annotated[int | None, _prompt(help="Rows in each prompt.")] = None
    temperature: Annotated[float | None, _prompt(help="Higher is more varied.")] = None

    def keywords(self) -> dict[str, Any]:
        keywords = given(**vars(self))
        pairs = [pair.split("=", 1) for pair in keywords.pop("label_name", ())]
        if any(len(pair) < 2 for pair in pairs):
            raise VariataError("write --label-name as LABEL=WORDS, such as 0=negative")
        return keywords | {"label_names": dict(pairs)}


def generate(
    file: InputFile,
    output: Output,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="A chat model: hub name, folder or the server's.")
    ],
    prompts: PromptOptions,
    server: ServerOptions,
    reading: InputOptions,
    copies: Annotated[int, typer.Option(min=0, help="Replies to ask for, for each row.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="The same seed finds cached replies.")] = 0,
    originals: Annotated[bool, typer.Option(help="Write the given rows too.")] = True,
    soft_labels: Annotated[bool, typer.Option(help="Add a column p_LABEL for each label.")] = True,
    check: Annotated[bool, typer.Option(help="A classifier must agree with each label.")] = True,
    embedder: Embedder = None,
    source_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="As in augment.")
    ] = None,
    copy_column: Annotated[str | None, typer.Option(metavar="NAME", help="As in augment.")] = None,
) -> None:
    """Have a language model write new labelled rows (GPT3Mix)."""
    from variata.dataset.generating import Generation, Recipe
    from variata.formats.files import open_reader, open_writer
    from variata.formats.streams import refuse_overwrite

    refuse_overwrite([output], [file])
    options = given(embedder=embedder if check else "", **prompts.keywords())
    if not soft_labels:
        options["soft_prefix"] = None
    recipe = Recipe(
        copies,
        seed,
        originals=originals,
        source_column=source_column,
        copy_column=copy_column,
        **options,
    )
    writer_model = server.build(model)
    with (
        open_reader(file, reading.columns(), reading.read_options()) as reader,
        open_writer(output, reader) as writer,
    ):
        generation = Generation(reader.corpus(), writer_model, recipe)
        for piece in generation.pieces():
            writer.write(piece)
    notes = (f"{note[0].upper()}{note[1:]}." for note in generation.notes)
    done = f"Wrote {len(generation.made):,} new rows to {output} (seed {seed})."
    print(done, *notes, *reader.notes.values(), sep="\n", file=sys.stderr)
