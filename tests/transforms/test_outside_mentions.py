from pathlib import Path

import pytest

import variata as va
from variata.cli.steps import parse_step
from variata.models import MASKED_LM

TRAVEL = va.read_examples(Path(__file__).parents[2] / "examples" / "travel.conll")
ROW = va.Example(tokens=["to", "Oslo"], tags=["O", "B-LOC"])


def places(step):
    return {text for label, text, _, _ in step.donors if label == "LOC"}


def test_lists_alone_need_no_fit():
    step = va.ReplaceMentions(mentions={"LOC": ["New  York"]}, seen=False, rate=1)
    assert step(ROW) == va.Example(tokens=["to", "New", "York"], tags=["O", "B-LOC", "I-LOC"])
    assert step(va.Example("to Oslo", [(3, 7, "LOC")])).spans == [(3, 11, "LOC")]


def test_lists_join_the_training_mentions_under_the_guards(tmp_path):
    step = parse_step("replace-mentions:mentions=LOC>Lima|LOC>not here|LOC>[MASK]").fit([ROW])
    assert places(step) == {"Oslo", "Lima"}
    step.save(tmp_path / "policy.json")
    assert va.load(tmp_path / "policy.json")([ROW] * 9, seed=0) == step([ROW] * 9, seed=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mentions": {"City": ["Lima"]}}, "no class 'City'"),
        ({"mentions": {"LOC": [" "]}}, "empty"),
        ({"mentions": {"LOC": "Lima"}}, "mapping"),
        ({"seen": False}, "needs mentions"),
    ],
)
def test_bad_lists_are_named(options, message):
    with pytest.raises(va.VariataError, match=message):
        va.ReplaceMentions(**options).fit([ROW])


def test_buckets_grow_from_unlabelled_text_however_the_rows_are_sharded():
    pytest.importorskip("transformers")
    cities = ["Madrid", "Nairobi", "Dublin", "Havana", "Warsaw", "Sydney"]
    step = va.ReplaceMentions(unlabelled=[f"Book a flight to {city}." for city in cities])
    grown = places(step.fit(TRAVEL)) - places(va.ReplaceMentions().fit(TRAVEL))
    assert grown
    assert grown <= set(cities)
    assert step.with_counts(step.counts(TRAVEL[9:]) + step.counts(TRAVEL[:9])) == step.fit(TRAVEL)


def test_buckets_grow_from_a_masked_model():
    pytest.importorskip("transformers")
    row = va.Example("We flew from Paris to Berlin today.", [(13, 18, "LOC"), (22, 28, "LOC")])
    grown = places(va.ReplaceMentions(masked_lm=MASKED_LM, seen=False).fit([row]))
    assert grown & {"London", "Munich", "Vienna", "Hamburg", "Frankfurt", "Brussels"}
    assert not grown & {"Paris", "Berlin"}
