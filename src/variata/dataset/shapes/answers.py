"""Extractive questions: SQuAD's paragraphs, and Hugging Face's one question to a row."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

from variata.annotations.example import Example, Span
from variata.dataset.columns import Columns
from variata.dataset.shapes.base import CopyIds, Shape, as_fields, each_row, items
from variata.dataset.tables import Indices, Rows, Table, is_missing, pick
from variata.errors import VariataError

_ANSWER_KEYS = ("answers", "plausible_answers")


def _answers(cell: Any) -> list[Any]:
    """Answers as a list of objects, also when they come as an object of lists."""
    if not isinstance(cell, dict):
        return items(cell, "answers")
    texts, starts = (items(cell.get(key), key) for key in ("text", "answer_start"))
    if len(texts) != len(starts):
        raise VariataError(f"{len(texts)} answers, but {len(starts)} values in 'answer_start'")
    return [{"text": t, "answer_start": start} for t, start in zip(texts, starts, strict=True)]


def _span(context: str, answer: Any) -> Span:
    if not isinstance(answer, dict):
        raise VariataError(f"an answer needs 'text' and 'answer_start': {answer!r:.60}")
    text, start = answer.get("text"), answer.get("answer_start")
    if not isinstance(text, str) or not isinstance(start, Integral):
        raise VariataError(f"an answer needs 'text' and 'answer_start': {answer!r:.60}")
    span = Span(int(start), int(start) + len(text))
    if context[span.start : span.end] != text:
        raise VariataError(f"the answer {text!r:.60} is not at position {start} of its context")
    return span


def _moved(cell: Any, context: str, spans: Iterator[Span]) -> Any:
    moved = [
        {**answer, "text": context[span.start : span.end], "answer_start": span.start}
        for answer, span in zip(_answers(cell), spans, strict=False)
    ]
    if isinstance(cell, dict):
        return cell | {key: [answer[key] for answer in moved] for key in ("text", "answer_start")}
    return moved or cell


class AnswerShape(Shape):
    """Edits the context unless told otherwise. A flat row is its own single question."""

    def __init__(self, table: Table, columns: Columns) -> None:
        chosen = [name.lower() for name in columns.texts] or ["context"]
        if not set(chosen) <= {"context", "question"}:
            raise VariataError("the texts of these rows are 'context' and 'question'")
        self.edits_context = "context" in chosen
        self.edits_questions = "question" in chosen
        self.is_flat = "qas" not in table.names
        self.ids = CopyIds()

    def _questions(self, table: Table) -> list[list[dict[str, Any]]]:
        if self.is_flat:
            names = [name for name in ("question", *_ANSWER_KEYS) if name in table.names]
            rows = zip(*map(table.values, names), strict=True)
            return [[dict(zip(names, row, strict=True))] for row in rows]
        return each_row(lambda cell: items(cell, "qas"), table.values("qas"))

    def _texts(self, context: Any, questions: list[dict[str, Any]]) -> list[Any]:
        if not all(isinstance(question, dict) for question in questions):
            raise VariataError("'qas' must be a list of objects")
        texts: list[Any] = [None]
        if self.edits_context and not is_missing(context):
            answers = (a for q in questions for key in _ANSWER_KEYS for a in _answers(q.get(key)))
            texts[0] = Example(context, [_span(str(context), answer) for answer in answers])
        if self.edits_questions:
            texts += [question.get("question") for question in questions]
        return texts

    def read(self, table: Table) -> list[Rows]:
        questions = self._questions(table)
        fields = as_fields(each_row(self._texts, table.values("context"), questions))
        self.ids.avoid(question.get("id") for row in questions for question in row)
        return fields

    def _rewritten(self, questions: list[Any], copy: int, context: Any, *texts: Any) -> list[Any]:
        questions = [{**question} for question in questions]
        spans = iter(context.spans if context else ())
        for number, question in enumerate(questions):
            for key in _ANSWER_KEYS:
                if context and key in question:
                    question[key] = _moved(question[key], context.text, spans)
            if self.edits_questions and texts[number] is not None:
                question["question"] = texts[number]
            if "id" in question:
                question["id"] = self.ids(question["id"], copy)
        return questions

    def write(
        self, table: Table, source: Indices, copy: Indices, fields: list[Rows]
    ) -> dict[str, Rows]:
        rows = list(
            map(self._rewritten, pick(self._questions(table), source), copy.tolist(), *fields)
        )
        changes: dict[str, Rows] = {}
        if self.edits_context:
            changes["context"] = [context and context.text for context in fields[0]]
        if not self.is_flat:
            return changes | {"qas": rows}
        names = (name for name in ("question", *_ANSWER_KEYS) if name in table.names)
        return changes | {name: [row[0][name] for row in rows] for name in names}
