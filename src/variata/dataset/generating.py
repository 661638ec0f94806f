"""New labelled rows from a language model: GPT3Mix (Yoo et al., 2021), for chat models."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.dataset.augmenting import ShortfallWarning
from variata.dataset.columns import Columns, check_new_columns
from variata.dataset.containers import container_of
from variata.dataset.copies import Piece
from variata.dataset.corpus import Corpus, RowBatch, text_of
from variata.dataset.labels import class_of, warn_of_twins
from variata.dataset.mixing import Made, Mixer, Prompt
from variata.dataset.tables import to_list
from variata.errors import RowError, VariataError
from variata.models import EMBEDDER, embed
from variata.models.chat import LanguageModel, LocalModel
from variata.models.classifier import class_chances
from variata.settings import whole_number
from variata.transforms.rewriting import MAX_PASSAGE_CHARACTERS, why

MAX_PROMPTS = 1_000_000


@dataclass(frozen=True)
class Recipe:
    """Which rows to generate. `variata.generate_rows` describes the fields."""

    copies: int = 1
    seed: int = 0
    shots: int = 4
    temperature: float = 0.9
    text_type: str = "text"
    label_type: str = "label"
    label_names: Mapping[Any, str] | None = None
    embedder: str | None = EMBEDDER
    originals: bool = True
    soft_prefix: str | None = "p_"
    source_column: str | None = None
    copy_column: str | None = None

    def __post_init__(self) -> None:
        for name, low, high in (("copies", 0, MAX_PROMPTS), ("shots", 2, 64), ("seed", 0, 2**64)):
            whole_number(name, getattr(self, name), low, high)
        if not 0 <= self.temperature <= 2:
            raise VariataError(f"temperature must be between 0 and 2, not {self.temperature}")


class Generation:
    """Reads the rows and has the model write new ones. `pieces` then gives the output."""

    def __init__(self, corpus: Corpus, model: str | LanguageModel, recipe: Recipe) -> None:
        if not isinstance(model, str | LanguageModel):
            raise VariataError(f"model must be a name or an Endpoint, not {model!r:.60}")
        self.corpus, self.recipe = corpus, recipe
        self.texts: list[str] = []
        self.classes: list[str | None] = []
        named = {str(label): name for label, name in (recipe.label_names or {}).items()}
        taken: set[str] = set()
        for batch in corpus:
            self._read(batch)
            taken.update(batch.table.names)
            named = batch.label_names() | named
        self.members: defaultdict[str, list[int]] = defaultdict(list)
        for row, (text, label) in enumerate(zip(self.texts, self.classes, strict=True)):
            if label is not None and text.strip() and len(text) <= MAX_PASSAGE_CHARACTERS:
                self.members[label].append(row)
        if len(self.members) < 2:
            raise VariataError("generating needs rows of at least two labels; see --label-column")
        warn_of_twins(self.members)
        self.names = {label: named.get(label, label) for label in sorted(self.members)}
        check_new_columns((*self._soft_columns(), recipe.source_column, recipe.copy_column), taken)
        writer = LocalModel(model) if isinstance(model, str) else model
        self.mixer = Mixer(writer, self.names, recipe.text_type, recipe.label_type, self.texts)
        prompts = self._prompts()
        self.asked = len(prompts)
        self.made = self._agreed(prompts)

    @property
    def dropped(self) -> Counter[str]:
        return self.mixer.dropped

    @property
    def notes(self) -> Iterator[str]:
        if self.dropped:
            count = f"{self.dropped.total():,} of {self.asked:,}"
            yield f"{count} replies were dropped: {why(self.dropped)}"
        if self.recipe.soft_prefix is not None and (hard := sum(not m.soft for m in self.made)):
            yield f"the server gave no token probabilities, so {hard:,} soft labels are all 0 and 1"

    def _read(self, batch: RowBatch) -> None:
        if len(batch.fields) > 1:
            raise VariataError("generating takes one text for each row, not pairs or chats")
        rows = zip(to_list(batch.fields[0]), batch.labels(), strict=True)
        for position, (row, label) in enumerate(rows, batch.first):
            if isinstance(row, Example) and (row.spans or row.tokens is not None):
                raise RowError(position, "new rows cannot have spans or tags; use llm-rewrite")
            self.texts.append(text_of(row) or "")
            self.classes.append(class_of(label, position))

    def _soft_columns(self) -> dict[str, str]:
        prefix = self.recipe.soft_prefix
        return {} if prefix is None else {f"{prefix}{n}": label for label, n in self.names.items()}

    def _prompts(self) -> list[Prompt]:
        """Each row with others, of as many labels as there are shots."""
        recipe, prompts = self.recipe, []
        anchors = sorted((row, label) for label, rows in self.members.items() for row in rows)
        if len(anchors) * recipe.copies > MAX_PROMPTS:
            raise VariataError(f"that is more than the limit of {MAX_PROMPTS:,} new rows")
        for row, label in anchors:
            for copy in range(recipe.copies):
                rng = Random(f"{recipe.seed} {row} {copy}")
                others = [other for other in self.names if other != label]
                labels = [label, *rng.sample(others, min(len(others), recipe.shots - 1))]
                shown = {row: label}
                for other in (labels * recipe.shots)[1 : recipe.shots]:
                    shown[rng.choice(self.members[other])] = other
                order = rng.sample(list(shown), len(shown))
                prompts.append(Prompt({n: shown[n] for n in order}, row, rng.getrandbits(63)))
        return prompts

    def _agreed(self, prompts: list[Prompt]) -> list[Made]:
        """The new rows to which a classifier of the originals gives the same label."""
        embedder, labels = self.recipe.embedder, list(self.names)
        if not embedder or not prompts:
            return self.mixer.mix(prompts, self.recipe.temperature)
        # Embedded first, so that a missing package shows before any request is paid for.
        known = embed((self.texts[row] for c in labels for row in self.members[c]), embedder)
        classes = np.repeat(np.arange(len(labels)), [len(self.members[c]) for c in labels])
        made = self.mixer.mix(prompts, self.recipe.temperature)
        chances = class_chances(
            known, classes, embed((m.text for m in made), embedder), len(labels)
        )
        guesses = zip(made, chances.argmax(1), strict=True)
        agreed = [new for new, guess in guesses if labels[guess] == self.classes[new.source]]
        self.dropped.update(["a classifier gave another label"] * (len(made) - len(agreed)))
        return agreed

    def pieces(self) -> Iterator[Piece]:
        """Each new row follows a row of its prompt with its label, and has its other columns."""
        following = defaultdict(list)
        for new in self.made:
            following[new.source].append(new)
        for batch in self.corpus:
            rows = [
                (row, number, new)
                for row in range(len(batch))
                for number, new in enumerate([None, *following[batch.first + row]])
                if new or self.recipe.originals
            ]
            source, number = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2).T
            olds, is_new = to_list(batch.fields[0]), number > 0
            field = [_like(olds[row], new.text) for row, _, new in rows if new]
            changes = batch.shape.write(batch.table, source[is_new], number[is_new] - 1, [field])
            table = batch.table.expand(source, is_new, changes)
            shares = [n.shares if n else {self.classes[batch.first + r]: 1} for r, _, n in rows]
            for name, label in self._soft_columns().items():
                column: Any = np.array([round(own.get(label, 0), 4) for own in shares], float)
                table = table.with_column(name, column)
            piece = Piece(table, source + batch.first, number)
            yield piece.traced(self.recipe.source_column, self.recipe.copy_column)


def _like(old: str | Example, text: str) -> str | Example:
    return Example(text, label=old.label) if isinstance(old, Example) else text


def generate_rows(
    data: Any,
    model: str | LanguageModel,
    *,
    text_column: str | int | None = None,
    label_column: str | int | None = None,
    **options: Any,
) -> Any:
    """Return labelled `data` with new rows that `model` wrote, in the same kind of container.

    `model` is a local chat model's hub name or folder, or an `Endpoint`. Unusable replies are
    dropped, with a warning that counts them.

    Options:
        copies: replies to ask for, for each row.
        seed: 0 by default, so that a repeated run finds an endpoint's cached replies.
        shots: rows in each prompt.
        temperature: higher is more varied.
        text_type, label_type: what the prompt calls them, such as "movie review" and "sentiment".
        label_names: a mapping from labels to words, where they are numbers or codes.
        embedder: for a classifier of the originals that must agree with each label; None skips it.
        originals: False returns the new rows alone.
        soft_prefix: starts the name of each label's column of probabilities; None adds none.
        source_column, copy_column: as in `augment`.
    """
    container = container_of(data)
    if container.is_bare:
        options.setdefault("soft_prefix", None)
    recipe = Recipe(**options)
    if container.is_bare and (recipe.soft_prefix or recipe.source_column or recipe.copy_column):
        raise VariataError("a list of Examples has no columns to add to; pass dictionaries")
    generation = Generation(container.corpus(Columns(text_column, label_column)), model, recipe)
    for note in generation.notes:
        warnings.warn(note, ShortfallWarning, stacklevel=2)
    return container.restore([piece.table for piece in generation.pieces()])
