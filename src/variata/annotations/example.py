"""A row of text with its labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from variata.errors import VariataError


class Span(NamedTuple):
    """A labelled range of code points, as in a Python slice."""

    start: int
    end: int
    label: Any = None


@dataclass(slots=True, init=False, repr=False)
class Example:
    """Text with character spans, tokens with tags, or both.

    Without `text`, the tokens are joined by single spaces. `columns` holds further values per
    token; `heads` are dependency heads counted from 1, with 0 for the root. `label` is any value
    and passes through untouched.
    """

    text: str
    spans: list[Span]
    tokens: list[str] | None
    tags: list[str] | None
    label: Any
    columns: dict[str, list[Any]]
    heads: list[int] | None

    def __init__(
        self,
        text: str | None = None,
        spans: Iterable[Span | Sequence[Any]] = (),
        tokens: Iterable[str] | None = None,
        tags: Iterable[str] | None = None,
        label: Any = None,
        columns: Mapping[str, Iterable[Any]] | None = None,
        heads: Iterable[int] | None = None,
    ) -> None:
        if isinstance(tokens, str):
            raise VariataError("tokens must be a list of strings, not one string")
        self.tokens = None if tokens is None else list(tokens)
        self.tags = None if tags is None else list(tags)
        self.columns = {name: list(values) for name, values in columns.items()} if columns else {}
        self.heads = None if heads is None else list(heads)
        self.label = label
        joined = self._checked_tokens()
        if text is None and self.tokens is not None:
            text = joined
        if not isinstance(text, str):
            raise VariataError(f"an Example needs text or tokens; its text is {text!r}")
        self.text = text
        if self.tokens is not None and text != joined:
            self.token_offsets()
        self.spans = [_checked_span(span, len(text)) for span in spans]

    def _checked_tokens(self) -> str:
        count = len(self.tokens or ())
        if self.columns or self.heads is not None or len(self.tags or ()) != count:
            self._check_lengths(count)
        try:
            "".join(self.tags or ())
            joined = " ".join(self.tokens or ())
        except TypeError:
            raise VariataError("tokens and tags must be strings; map ids to their names") from None
        if self.tokens and not all(self.tokens):
            raise VariataError(f"token {self.tokens.index('')} is empty")
        return joined

    def _check_lengths(self, count: int) -> None:
        for name, values in (("tags", self.tags), ("heads", self.heads), *self.columns.items()):
            if values is not None and len(values) != count:
                raise VariataError(f"{count} tokens, but {len(values)} values in {name!r}")
        if self.heads and not 0 <= min(self.heads) <= max(self.heads) <= count:
            raise VariataError(f"heads must be 0 for the root or a token number from 1 to {count}")

    def token_offsets(self) -> list[tuple[int, int]]:
        """The start and end of each token in `text`."""
        tokens = self.tokens or []
        if self.text == " ".join(tokens):
            ends = accumulate(len(token) + 1 for token in tokens)
            return [(end - 1 - len(t), end - 1) for t, end in zip(tokens, ends, strict=True)]
        offsets, end = [], 0
        for token in tokens:
            start = self.text.find(token, end)
            if start < 0:
                raise VariataError(f"token {token!r} is not in the text after position {end}")
            end = start + len(token)
            offsets.append((start, end))
        return offsets

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in self.__slots__)
        shown = (f"{name}={value!r}" for name, value in values if value not in (None, [], {}))
        return f"Example({', '.join(shown)})"


def _checked_span(given: Span | Sequence[Any], length: int) -> Span:
    try:
        span = Span(given[0].__index__(), given[1].__index__(), *given[2:])
    except (AttributeError, LookupError, TypeError):
        raise VariataError(f"a span is (start, end, label), not {given!r}") from None
    if not 0 <= span.start < span.end <= length:
        raise VariataError(f"{span} is empty or outside its text of {length} characters")
    return span
