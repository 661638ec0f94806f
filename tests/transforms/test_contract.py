"""Every bundled transform, held to the promises."""

import pickle
import random
import re
from functools import cache

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import variata as va
from variata.engine.guards import ALL_GUARDS
from variata.testing import SAMPLES, check_rows, check_transform
from variata.transforms.registry import registry

# Steps that need a model meet the contract in tests/models.
NAMES = sorted(
    name
    for name, cls in registry().items()
    if cls.__module__.startswith("variata.") and cls.recorded_demo is None
)

PIECES = [
    *("the", "big", "car", "dog", "ran", "a", "an", "I", "Oslo", "NASA", "well-known", "don't"),
    *("not", "3.50", "<city>", "a@b.org", "(", ")", ",", ".", "!", '"', "'s", "-", "Straße"),
    *("зелене", "καλημέρα", "北京", "ありがとう", "น้ำ", "क्षि", "e\u0301t\u00e9", "👩\u200d🔬"),
    *("🇩🇪", "❤\ufe0f", "\u1112\u1161\u11ab"),
]
GAPS = ["", " ", " ", " ", "  ", "\t", "\n", "\r\n", "\u00a0"]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), max_size=12).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


@st.composite
def with_spans(draw):
    text = draw(texts)
    cuts = [match.start() for match in regex.finditer(r"\X|$", text)]
    pairs = draw(st.lists(st.tuples(st.sampled_from(cuts), st.sampled_from(cuts)), max_size=3))
    labels = st.sampled_from(["LOC", "PER"])
    return va.Example(text, [(min(p), max(p), draw(labels)) for p in pairs if p[0] != p[1]])


@st.composite
def with_tags(draw):
    tokens = draw(st.lists(st.sampled_from([*PIECES, "New York"]), min_size=1, max_size=10))
    tags = [draw(st.sampled_from(["O", "O", "B-LOC", "I-LOC", "B-PER"])) for _ in tokens]
    text = "".join(token + draw(st.sampled_from(GAPS)) for token in tokens)
    text = text if draw(st.booleans()) else None
    return va.Example(text, tokens=tokens, tags=tags, columns={"_at": range(len(tokens))})


@cache
def eager(name):
    cls = registry()[name]
    transform = cls(**cls.demo_options).fit([*cls.demo_rows, *SAMPLES])
    return transform.replace(rate=0.6) if hasattr(transform, "rate") else transform


@pytest.mark.parametrize("name", NAMES)
def test_contract(name):
    check_transform(eager(name))


@pytest.mark.parametrize("name", NAMES)
def test_demo_shows_a_change_and_pickles(name):
    transform, before, after = registry()[name].demo()
    assert after != before
    assert transform.summary()
    assert pickle.loads(pickle.dumps(transform))(before, seed=1) == transform(before, seed=1)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25)
@given(rows=st.lists(texts | st.text() | with_spans() | with_tags(), min_size=4, max_size=8))
def test_generated_rows(name, rows):
    transform = eager(name)
    check_rows(transform, rows * 3)
    assert transform(rows, seed=5) == [transform(row, seed=5, ids=i) for i, row in enumerate(rows)]


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25)
@given(text=texts)
def test_edits_start_and_end_between_clusters(name, text):
    cuts = {match.start() for match in regex.finditer(r"\X|$", text)}
    for changes in eager(name).run([text] * 8, seed=0, log=True).log:
        first_step = [change for change in changes if change.step == changes[0].step]
        assert all({change.start, change.end} <= cuts for change in first_step)


PIPELINES = [
    va.Compose(
        [va.ShuffleSentences(), va.KeyboardTypo(rate=0.5, protect="dog"), va.DeleteWords(rate=0.5)],
        protect=["big car", re.compile("Os|an?")],
    ),
    va.SomeOf([va.SwapWords(rate=0.5, protect="the"), va.Aeda(p=0.5), va.Crop(rate=0.3)], p=0.8),
    va.OneOf([va.SwapChars(min_edits=2, max_rate=0.3), va.Eda(protect="ran")], weights=[3, 1]),
]


@pytest.mark.parametrize("pipeline", PIPELINES, ids=lambda pipeline: type(pipeline).__name__)
@given(rows=st.lists(texts, min_size=4, max_size=8))
def test_one_string_takes_the_compiled_way_to_the_batch_result(pipeline, rows):
    assert pipeline.applied_shortcuts(ALL_GUARDS, ())
    assert pipeline(rows, seed=5) == [pipeline(row, seed=5, ids=i) for i, row in enumerate(rows)]


def test_the_check_catches_a_global_generator():
    class Unseeded(va.WordTransform, abstract=True):
        def edit_word(self, word, rng):
            return word + random.choice("xyz")

    with pytest.raises(AssertionError, match="does not depend on its batch"):
        check_transform(Unseeded(rate=1))


def test_the_check_catches_a_step_that_ignores_guards():
    class Reckless(va.DeleteWords, abstract=True):
        def edit(self, batch, keys, guards):
            super().edit(batch, keys, 128)

    with pytest.raises(AssertionError, match="is left alone"):
        check_transform(Reckless(rate=0.5))
