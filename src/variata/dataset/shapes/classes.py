"""Integer tags and their names."""

from collections.abc import Sequence
from typing import Any

from variata.annotations.schemes import is_entity_tags
from variata.errors import VariataError

# What Hugging Face's ClassLabel takes for "no class".
UNLABELLED = -1


class Classes:
    def __init__(self, column: str, names: Sequence[str]) -> None:
        self.column = column
        self.names = dict(enumerate(names))
        self.numbers = {name: number for number, name in self.names.items()}
        self.is_entities = is_entity_tags(list(names))
        if not self.is_entities:
            self.names[UNLABELLED] = "_"

    def decode(self, numbers: list[Any]) -> list[str]:
        try:
            return [self.names[number] for number in numbers]
        except KeyError as error:
            raise VariataError(f"tag {error} in {self.column!r} has no name") from None

    def encode(self, tags: list[str]) -> list[int]:
        if not self.is_entities:
            unknown = self.numbers.get("X", UNLABELLED)
            return [self.numbers.get(tag, UNLABELLED if tag == "_" else unknown) for tag in tags]
        try:
            return [self.numbers[tag] for tag in tags]
        except KeyError as error:
            raise VariataError(
                f"a copy needs the tag {error}, which is not among the names of {self.column!r}"
            ) from None
