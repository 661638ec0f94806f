"""Conversations, as lists of messages in OpenAI's or ShareGPT's form."""

from collections.abc import Iterator
from typing import Any

from variata.dataset.columns import Columns, label_column
from variata.dataset.shapes.base import Shape, as_fields, each_row, items
from variata.dataset.tables import Indices, Rows, Table, pick
from variata.errors import VariataError

_SAME_ROLE = {"human": "user", "gpt": "assistant", "model": "assistant", "bot": "assistant"}


def _role(name: Any) -> str:
    role = str(name).strip().lower()
    return _SAME_ROLE.get(role, role)


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)


class ChatShape(Shape):
    def __init__(self, table: Table, columns: Columns, messages: str) -> None:
        self.messages = messages
        roles = [columns.roles] if isinstance(columns.roles, str) else columns.roles
        self.roles = set(map(_role, roles))
        self.label = label_column(table.names, columns, [messages])

    def _content_key(self, message: Any) -> str | None:
        """Where a message keeps its content, or None if it is not one to edit."""
        if not isinstance(message, dict) or not ("role" in message or "from" in message):
            raise VariataError(f"a message needs a role: {message!r:.60}")
        if _role(message.get("role") or message.get("from")) not in self.roles:
            return None
        return next((key for key in ("content", "value", "text") if message.get(key)), None)

    def _texts(self, cell: Any) -> list[str]:
        texts = []
        for message in items(cell, self.messages):
            if key := self._content_key(message):
                content = message[key]
                parts = [{"text": content}] if isinstance(content, str) else items(content, key)
                texts += [part["text"] for part in parts if _is_text_part(part)]
        return texts

    def _rewritten(self, message: Any, texts: Iterator[str]) -> Any:
        key = self._content_key(message)
        if key is None:
            return message
        if isinstance(message[key], str):
            return {**message, key: next(texts)}
        parts = [{**p, "text": next(texts)} if _is_text_part(p) else p for p in message[key]]
        return {**message, key: parts}

    def read(self, table: Table) -> list[Rows]:
        return as_fields(each_row(self._texts, table.values(self.messages)))

    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        cells = pick(table.values(self.messages), source)
        turns = map(iter, zip(*fields, strict=True))
        return {
            self.messages: [
                [self._rewritten(message, texts) for message in items(cell, self.messages)] or None
                for cell, texts in zip(cells, turns, strict=True)
            ]
        }
