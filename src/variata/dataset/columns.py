"""Which columns hold the text and its labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from variata.errors import VariataError

TEXT_NAMES = (
    *("text", "sentence", "utterance", "review", "tweet", "comment", "message", "content"),
    *("body", "document", "query", "question", "prompt", "review_text", "comment_text"),
)
TEXT_PAIRS = (
    ("sentence1", "sentence2"),
    ("premise", "hypothesis"),
    ("question1", "question2"),
    ("question", "sentence"),
    ("text1", "text2"),
    ("text_a", "text_b"),
)
LABEL_NAMES = ("label", "labels", "category", "class", "intent", "sentiment", "target", "topic")
TOKEN_NAMES = ("tokens", "words")
TAG_NAMES = ("tags", "ner_tags", "ner", "labels", "label", "slots", "upos", "pos_tags", "pos")
CHAT_NAMES = ("messages", "conversations", "conversation")


@dataclass(frozen=True)
class Columns:
    """The user's choice of columns. What is left open is found by its usual name.

    `text` names one column or several; a column of token lists or of chat messages counts too.
    `tag_names` are the names behind integer tags: a list for the `tags` column, or a list for
    each column. `per_token` names the other columns that hold one value for each token.
    `roles` are the chat turns to edit.
    """

    text: str | int | Sequence[str] | None = None
    label: str | int | None = None
    tags: str | None = None
    tag_names: Sequence[str] | Mapping[str, Sequence[str]] | None = None
    per_token: Sequence[str] | None = None
    roles: Sequence[str] = ("user",)

    @property
    def texts(self) -> list[str]:
        if self.text is None:
            return []
        return [str(self.text)] if isinstance(self.text, str | int) else list(map(str, self.text))

    def is_header(self, cells: Iterable[object]) -> bool:
        """Whether a row names the text column, as a header does."""
        wanted = self.texts or (*TEXT_NAMES, *TOKEN_NAMES, *CHAT_NAMES, *sum(TEXT_PAIRS, ()))
        return find([str(cell) for cell in cells], wanted) is not None


def _folded(name: object) -> str:
    return "_".join(str(name).casefold().replace("-", " ").split())


def find(names: Sequence[str], wanted: Iterable[str]) -> str | None:
    """The first of `wanted` among `names`, whatever its case and spacing."""
    for name in wanted:
        if name in names:
            return name
        matches = [other for other in names if _folded(other) == _folded(name)]
        if len(set(matches)) > 1:
            raise VariataError(f"{name!r} could mean any of the columns {listed(matches)}")
        if matches:
            return matches[0]
    return None


def named(names: Sequence[str], name: str | int) -> str:
    """The column that the user means by `name`."""
    found = find(names, [str(name)])
    if found is None:
        raise VariataError(f"there is no column {name!r}; the columns are {listed(names)}")
    return found


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name!r:.40}" for name in names[:20]) + (", ..." if names[20:] else "")


def text_columns(names: Sequence[str], columns: Columns) -> list[str]:
    if columns.texts:
        return list(dict.fromkeys(named(names, name) for name in columns.texts))
    if text := find(names, ["text"]):
        return [text]
    for pair in TEXT_PAIRS:
        first, second = (find(names, [name]) for name in pair)
        if first and second:
            return [first, second]
    found = [name for usual in TEXT_NAMES if (name := find(names, [usual]))]
    if len(found) != 1:
        raise VariataError(
            f"which of the columns {listed(found or names)} holds the text? "
            "Name it with --text-column (text_column= in Python)"
        )
    return found


def label_column(names: Sequence[str], columns: Columns, taken: Iterable[str]) -> str | None:
    if columns.label is not None:
        return named(names, columns.label)
    others = set(taken)
    return find([name for name in names if name not in others], LABEL_NAMES)


def check_new_columns(new: Iterable[str | None], names: Iterable[str]) -> None:
    taken = set(names)
    for name in filter(None, new):
        if name in taken:
            raise VariataError(f"there is already a column {name!r}; choose another name")
        taken.add(name)
