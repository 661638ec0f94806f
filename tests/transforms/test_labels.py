"""Spans, tags, columns and heads follow their text."""

from collections import Counter

import pytest

import variata as va
from variata import Example, Span


def tagged(text, tags, **more):
    return Example(tokens=text.split(), tags=tags.split(), **more)


def test_nested_spans_both_resize():
    aug = va.ReplaceMentions(rate=1).fit([Example("San Remo", [Span(0, 8, "LOC")])])
    result = aug(Example("fly to Oslo", [Span(0, 11, "TRIP"), Span(7, 11, "LOC")]))
    assert result == Example("fly to San Remo", [Span(0, 15, "TRIP"), Span(7, 15, "LOC")])


def test_inserted_words_stay_outside_spans_unless_allowed():
    row = Example("to New York", [Span(3, 11, "LOC")])
    assert va.InsertWords(["x"], rate=1)(row) == Example("x to x New York", [Span(7, 15, "LOC")])
    inside = va.InsertWords(["x"], rate=1, allow=["spans"])(row)
    assert inside == Example("x to x New x York", [Span(7, 17, "LOC")])


def test_a_span_is_never_deleted_whole_or_swapped_away():
    row = Example("to New York now", [Span(3, 11, "LOC")])
    for step in (va.DeleteWords, va.SwapWords):
        for result in step(rate=0.9, allow=["spans"])([row] * 100, seed=0):
            covered = result.text[result.spans[0].start : result.spans[0].end]
            assert covered.split()
            assert set(covered.split(" ")) <= {"New", "York"}


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("O B-LOC", "O B-LOC I-LOC I-LOC"),
        ("O I-LOC", "O I-LOC I-LOC I-LOC"),
        ("O S-LOC", "O B-LOC I-LOC E-LOC"),
        ("O U-LOC", "O B-LOC I-LOC L-LOC"),
        ("O LOC", "O LOC LOC LOC"),
    ],
)
def test_a_row_keeps_its_scheme(tags, expected):
    aug = va.ReplaceMentions(rate=1).fit([tagged("Rio de Janeiro", "B-LOC I-LOC I-LOC")])
    assert aug(tagged("to Oslo", tags)) == tagged("to Rio de Janeiro", expected)


def test_entities_that_come_to_touch_stay_two():
    delete = va.DeleteWords(rate=1)
    assert delete(tagged("Lyon or Rome", "I-LOC O I-LOC")).tags == ["I-LOC", "B-LOC"]
    assert delete(tagged("Lyon or Rome", "LOC O LOC")).tags == ["LOC", "O", "LOC"]
    parted = va.InsertWords(["x"], rate=1)(tagged("Lyon Rome", "I-LOC B-LOC"))
    assert parted.tags == ["O", "I-LOC", "O", "I-LOC"]


def test_a_donor_brings_its_columns():
    columns = {"pos": ["NNP", "NNPS"], "chunk": ["B-NP", "I-NP"]}
    aug = va.ReplaceMentions(rate=1).fit([tagged("Los Alamos", "I-LOC I-LOC", columns=columns)])
    columns = {"pos": ["IN", "NN"], "chunk": ["B-PP", "B-NP"], "_id": [0, 1]}
    assert aug(tagged("in Lyon", "O I-LOC", columns=columns)).columns == {
        "pos": ["IN", "NNP", "NNPS"], "chunk": ["B-PP", "B-NP", "I-NP"], "_id": [0, 1, 1],
    }  # fmt: skip


def test_nested_tag_columns_resize_and_chunks_are_mended():
    aug = va.ReplaceMentions(rate=1).fit([tagged("San Remo", "B-LOC I-LOC")])
    row = tagged("Oslo Bank", "B-LOC O", columns={"outer": ["B-ORG", "I-ORG"]})
    assert aug(row).columns == {"outer": ["B-ORG", "I-ORG", "I-ORG"]}
    row = tagged("the Bo", "O B-PER", columns={"chunk": ["B-NP", "I-NP"]})
    assert va.DeleteWords(rate=1)(row).columns == {"chunk": ["B-NP"]}


def test_heads_follow_their_tokens():
    row = tagged("dogs bark", "NOUN VERB", heads=[2, 0], columns={"deprel": ["nsubj", "root"]})
    swapped = tagged("bark dogs", "VERB NOUN", heads=[0, 1], columns={"deprel": ["root", "nsubj"]})
    assert va.SwapWords(rate=1)(row) == swapped
    assert va.DeleteWords(rate=1)(row).tokens == ["bark"]
    inserted = va.InsertWords(["so"], rate=1)(row)
    assert (inserted.heads, inserted.tags) == ([4, 4, 4, 0], ["X", "NOUN", "X", "VERB"])
    assert inserted.columns["deprel"] == ["dep", "nsubj", "dep", "root"]


def test_given_tokens_are_not_retokenised():
    row = Example("What's up, New York", tokens=["What", "'s", "up", ",", "New York"])
    inserted = va.InsertWords(["oh so"], rate=1)(row)
    assert inserted.text == "oh so What's oh so up, oh so New York"
    assert [token for token in inserted.tokens if token not in ("oh", "so")] == row.tokens
    assert all(len(new.tokens) == 5 for new in va.DeleteChars(rate=1)([row] * 50, seed=0))


NAMES = [tagged(name, "B-PER") for name in ["John"] * 3 + ["Kevin"] * 2 + ["Adam", "Peter"]]


@pytest.mark.parametrize(
    ("sampling", "weights"),
    [("uniform", (1, 1, 1)), ("frequency", (3, 2, 1)), ("inverse_frequency", (1 / 3, 1 / 2, 1))],
)
@pytest.mark.parametrize("source", ["Peter", "Zoe"])
def test_sampling(sampling, weights, source):
    aug = va.ReplaceTokens(sampling=sampling, rate=1).fit(
        NAMES if source == "Peter" else NAMES[:-1]
    )
    seen = Counter(row.text for row in aug([tagged(source, "B-PER")] * 4000, seed=0))
    shares = [seen[name] / 4000 for name in ("John", "Kevin", "Adam")]
    assert shares == pytest.approx([weight / sum(weights) for weight in weights], abs=0.03)
    assert seen[source] == 0


def test_plain_tags_are_classes_and_keep_their_guards():
    rows = [
        tagged("dogs never bark 3", "NOUN ADV VERB NUM"),
        tagged("cats often purr 4", "NOUN ADV VERB NUM"),
    ]
    results = va.ReplaceTokens(rate=1).fit(rows)(rows)
    assert [row.text for row in results] == ["cats never purr 3", "dogs often bark 4"]


def test_words_stand_in_for_tokens_in_character_spans():
    aug = va.ReplaceTokens(rate=1).fit([Example("see Bo", [Span(4, 6, "PER")])])
    assert aug(Example("Ana Lee, hi", [Span(0, 7, "PER")])) == Example("Bo Bo, hi", [(0, 5, "PER")])


def test_the_original_scheme_makes_copies_for_each_class():
    rows = [tagged("Ana in Oslo", "B-PER O B-LOC"), tagged("Bo", "B-PER"), tagged("Rome", "B-LOC")]
    made = va.ReplaceTokens().per_class(rows, copies=2, seed=0)
    assert [[row.text for row in new] for new in made] == [
        ["Ana in Rome"] * 2 + ["Bo in Oslo"] * 2, ["Ana"] * 2, ["Oslo"] * 2,
    ]  # fmt: skip


def test_fitting_in_shards_equals_fitting_at_once():
    aug = va.Compose([va.StopSym(), va.ReplaceMentions()])
    assert aug.with_counts(aug.counts(NAMES[4:]) + aug.counts(NAMES[:4])) == aug.fit(NAMES)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"tokens": ["a"], "tags": []}, "1 tokens, but 0"),
        ({"tokens": ["a"], "tags": [1]}, "must be strings"),
        ({"tokens": [""]}, "is empty"),
        ({"text": "a", "spans": [(0, 2, "X")]}, "outside its text"),
        ({"text": "a", "tokens": ["b"]}, "not in the text"),
        ({"tokens": ["a"], "heads": [2]}, "heads must be"),
        ({}, "needs text or tokens"),
    ],
)
def test_bad_examples_are_refused(fields, message):
    with pytest.raises(va.VariataError, match=message):
        Example(**fields)


def test_a_donor_with_two_blanks_makes_no_empty_token():
    aug = va.ReplaceMentions(rate=1).fit([Example("in  a", [Span(0, 5, "LOC")])])
    assert aug(tagged("to Oslo", "O B-LOC")).tokens == ["to", "in", "a"]


@pytest.mark.parametrize(
    ("field", "value"),
    [("spans", [Span(0, 99)]), ("tags", ["O"]), ("heads", [0, 9]), ("columns", {"pos": []})],
)
def test_an_example_that_was_altered_to_be_wrong_is_refused(field, value):
    row = tagged("to Oslo", "O B-LOC")
    setattr(row, field, value)
    with pytest.raises(va.VariataError, match=f"row 1: .* its {field} no longer fit"):
        va.SwapWords()(["fine", row])


@pytest.mark.parametrize("donor", [("LOC", "Oslo", 0, ()), ("LOC", "Oslo", 1, [(0, 99, ())])])
def test_damaged_donors_are_refused(donor):
    with pytest.raises(va.VariataError, match="wrong count or wrong token offsets"):
        va.ReplaceMentions(donors=[donor])
