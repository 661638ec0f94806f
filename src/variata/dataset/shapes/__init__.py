"""The shapes that rows come in, and how a table's shape is recognised."""

from variata.dataset.columns import CHAT_NAMES, TOKEN_NAMES, Columns, find
from variata.dataset.shapes.answers import AnswerShape
from variata.dataset.shapes.base import Shape, first_item
from variata.dataset.shapes.chat import ChatShape
from variata.dataset.shapes.spaced import SpacedShape, tag_columns
from variata.dataset.shapes.text import TextShape
from variata.dataset.shapes.tokens import TokenShape
from variata.dataset.tables import Table
from variata.errors import VariataError

__all__ = ["Shape", "shape_of"]


def shape_of(table: Table, columns: Columns) -> Shape:
    """Recognise the shape of a data set from its first rows."""
    names = table.names
    answers = find(names, ("qas", "answers"))
    if "context" in names and answers and table.is_nested(answers):
        cell = next((cell for cell in table.values(answers) if isinstance(cell, dict)), None)
        if isinstance(cell or first_item(table, answers), dict):
            return AnswerShape(table, columns)
    chosen = find(names, columns.texts)
    # Editing a text alone would leave the tokens beside it stale.
    open_choice = chosen is None or find([chosen], ("text", "sentence"))
    if columns.texts and chosen is None:
        return TextShape(table, columns)
    for name in (chosen, find(names, TOKEN_NAMES) if open_choice else None):
        if name and isinstance(first_item(table, name), str):
            return TokenShape(table, columns, name)
    messages = chosen or find(names, CHAT_NAMES)
    if messages and isinstance(first_item(table, messages), dict):
        return ChatShape(table, columns, messages)
    shape = TextShape(table, columns)
    if tags := tag_columns(table, columns, shape.texts[0]):
        if shape.texts[1:] or shape.spans:
            raise VariataError(f"the tags in {tags[0]!r} need a single text column without spans")
        return SpacedShape(table, columns, shape.texts[0], tags)
    return shape
