"""The promises that every transform keeps, as one check that anyone can run."""

import copy
import pickle
import random
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from variata.annotations.example import Example, Span
from variata.annotations.schemes import entities
from variata.transforms.base import DEFINED, Transform
from variata.transforms.composition import Compose
from variata.transforms.policy import load

_REPEATS = 20
_PLAIN = "The quick brown fox's den lies far beyond the old mill,\tnear  a small\nriver."
_GUARDED = {
    "negations": ["not", "never", "don't", "nicht"],
    "numbers": ["4.12.7", "3.50", "1930s"],
    "urls": ["https://example.org/a-b?q=red"],
    "emails": ["ana.lee@example.org"],
    "placeholders": ["[MASK]", "<home city>", "{name}"],
}
# Clusters whose marks occur nowhere else in the row.
_CLUSTERS = [
    "e\u0301",
    "\U0001f469\u200d\U0001f52c",
    "\u0915\u094d\u0937\u093f",
    "\u0e19\u0e49\u0e33",
]
_TINY = ["Thanks", "no no no", "ありがとう", "a", "?!", " x ", "a\0b", "\ud800 word"]


def _tagged(text: str, tags: str) -> Example:
    tokens = text.split()
    return Example(tokens=tokens, tags=tags.split(), columns={"_at": range(len(tokens))}, label=1)


SAMPLES: Sequence[str | Example] = (
    _PLAIN,
    Example(
        "Maria Silva took the early train to New York, then a big car.",
        [Span(0, 11, "PER"), Span(21, 44, "TRIP"), Span(36, 44, "LOC")],
        label="travel",
    ),
    _tagged("Tom drove the big car to Oslo last week .", "B-PER O O O O O B-LOC O O O"),
    _tagged("we met Ana Lee Kim in San Remo today", "O O B-PER I-PER I-PER O B-LOC I-LOC O"),
    _tagged("Lyon Paris and Rome are large cities", "I-LOC B-LOC O I-LOC O O O"),
    _tagged("the old man saw Bo in New York City", "O O O O U-PER O B-LOC I-LOC L-LOC"),
    _tagged("big dogs bark at small cats", "ADJ NOUN VERB ADP ADJ NOUN"),
)


def _require(holds: object, promise: str, source: object, result: object) -> None:
    if not holds:
        raise AssertionError(f"{promise}\n  from: {source!r}\n  got:  {result!r}")


def _text(row: str | Example) -> str:
    return row if isinstance(row, str) else row.text


def check_transform(transform: Transform, rows: Iterable[str | Example] = ()) -> None:
    """Raise AssertionError if the transform breaks a promise on built-in samples or `rows`.

    An unfitted transform is fitted on them first.
    """
    rows = [*rows, *transform.demo_rows, *SAMPLES]
    if transform.needs_fit:
        transform = transform.fit(rows)
    checks: list[Callable[[Transform, list[Any]], None]] = [
        check_rows, _check_tiny_rows, _check_protection, _check_guards, _check_clusters,
        _check_seeds, _check_storage,
    ]  # fmt: skip
    for check in checks:
        check(transform, rows * _REPEATS)


def check_rows(transform: Transform, rows: list[Any], seed: int = 0) -> None:
    """Check that only logged edits change these rows, and that their labels follow."""
    before = copy.deepcopy(rows)
    outcome = transform.run(rows, seed=seed, log=True)
    _require(rows == before, "input is never modified", before, rows)
    for source, result, changes in zip(rows, outcome.rows, outcome.log or (), strict=True):
        _require(type(result) is type(source), "a row keeps its type", source, result)
        replayed = _text(source)
        for change in changes:
            replayed = replayed[: change.start] + change.new + replayed[change.end :]
        _require(replayed == _text(result), "text outside edits is kept", source, result)
        emptied = _text(source).strip() and not _text(result).strip()
        _require(not emptied, "a row is never emptied", source, result)
        if isinstance(source, Example):
            _check_labels(source, result, [change.new for change in changes], changes)


def _check_labels(source: Example, result: Example, added: list[str], changes: Any) -> None:
    def require(holds: object, promise: str) -> None:
        _require(holds, promise, source, result)

    fields = [getattr(result, name) for name in Example.__slots__]
    require(Example(*fields) == result, "the result is a valid Example")
    require(result.label == source.label, "the label is kept")
    require([s.label for s in result.spans] == [s.label for s in source.spans], "spans are kept")
    pairs = [
        (source.text[old.start : old.end], result.text[new.start : new.end])
        for old, new in zip(source.spans, result.spans, strict=True)
    ]
    require((source.tokens is None) == (result.tokens is None), "tokens are kept")
    if source.tags and "O" in source.tags:
        old, new = (
            sorted(entities(row.tags or ()), key=lambda e: e[2]) for row in (source, result)
        )
        require([e[2] for e in old] == [e[2] for e in new], "entities are kept")
        if not any(change.old and change.new for change in changes):
            mentions = [
                sorted((row.tokens or [])[first:stop] for first, stop, _ in found)
                for row, found in ((source, old), (result, new))
            ]
            require(mentions[0] == mentions[1], "adding and deleting leaves entities alone")
    for was, now in pairs:
        touched = any(c.old and (c.old in was or c.new in now) for c in changes)
        require(was == now or touched, "a span keeps its text unless an edit lies inside it")
    if source.tokens and result.tokens:
        places = result.columns.get("_at", ())
        for token, place in zip(result.tokens, places, strict=False):
            edited = any(new.strip() and (new.strip() in token or token in new) for new in added)
            kept = place is not None and source.tokens[place] == token
            shortened = any(change.old and not change.new for change in changes)
            require(kept or edited or shortened, "columns follow their tokens")


def _check_tiny_rows(transform: Transform, rows: list[Any]) -> None:
    check_rows(transform, _TINY * _REPEATS)
    blank = [None, "", "  ", Example(""), Example(tokens=[], tags=[])]
    result = transform([*blank, float("nan")], seed=0)
    stays = result[:-1] == blank and result[-1] != result[-1]
    _require(stays, "missing and blank rows come back as they are", blank, result)
    _require(transform([], seed=0) == [], "no rows give no rows", [], None)


def _check_protection(transform: Transform, rows: list[Any]) -> None:
    pipeline = Compose([transform] * 2, protect=["old mill", "Oslo", re.compile(r"br\w+ f")])
    for source, result in zip(rows, pipeline(rows, seed=0), strict=True):
        for phrase in ("old mill", "Oslo", "brown f"):
            lost = _text(result).count(phrase) < _text(source).count(phrase)
            _require(not lost, f"protected {phrase!r} survives", source, result)


def _check_guards(transform: Transform, rows: list[Any]) -> None:
    lifted = {*transform.allow, *transform.lifts}
    guarded = [item for name, items in _GUARDED.items() if name not in lifted for item in items]
    source = " ".join(f"big house ({item}) small car {item}." for item in guarded)
    for result in transform([source] * _REPEATS, seed=0):
        for item in guarded:
            kept = len(re.findall(rf"(?<!\w){re.escape(item)}(?!\w)", result)) == 2
            _require(kept, f"{item!r} is left alone", source, result)


def _check_clusters(transform: Transform, rows: list[Any]) -> None:
    source = " ".join(f"ab{cluster}cd {cluster} {cluster}{cluster}xy" for cluster in _CLUSTERS)
    for result in transform([source] * _REPEATS * 5, seed=0):
        rest = re.sub("|".join(_CLUSTERS), "", result, flags=re.IGNORECASE)
        # The conjunct's second consonant may also be typed on its own.
        broken = any(
            mark in rest for cluster in _CLUSTERS for mark in cluster[1:] if mark != "\u0937"
        )
        _require(not broken, "grapheme clusters stay whole", source, result)


def _check_seeds(transform: Transform, rows: list[Any]) -> None:
    states = pickle.dumps((random.getstate(), np.random.get_state()))
    whole = transform(rows, seed=7, epoch=2)
    count = len(rows) // _REPEATS
    alone = [transform(rows[i], seed=7, epoch=2, ids=i) for i in range(count)]
    rest = transform(rows[count:][::-1], seed=7, epoch=2, ids=range(len(rows) - 1, count - 1, -1))
    for source, one, other in zip(rows, whole, alone + rest[::-1], strict=True):
        _require(one == other, "a row's result does not depend on its batch", source, (one, other))
    untouched = states == pickle.dumps((random.getstate(), np.random.get_state()))
    _require(untouched, "no global generator is used", transform, None)


def _check_storage(transform: Transform, rows: list[Any]) -> None:
    if type(transform) not in DEFINED.values():
        return
    with tempfile.TemporaryDirectory() as folder:
        transform.save(Path(folder, "policy.json"))
        loaded = load(Path(folder, "policy.json"))
    _require(loaded(rows, seed=3) == transform(rows, seed=3), "a policy loads", transform, loaded)
