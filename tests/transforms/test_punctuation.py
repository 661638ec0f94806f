import pytest

import variata as va
from variata.transforms.punctuation import MergeWords, RemovePunctuation, SplitWords


def outputs(transform, row, times=200):
    return transform([row] * times, seed=0)


def tagged(text, tags):
    return va.Example(tokens=text.split(), tags=tags.split())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "Die Lehrerin [MASK] einen Roman. Er war, na ja!",
            "Die Lehrerin [MASK] einen Roman Er war na ja",
        ),
        ("ready , steady  !", "ready steady"),
        ("one,two;three", "one two three"),
        ('she said:"wait..."\n\tWhy?!', 'she said "wait"\n\tWhy'),
        ("It costs $3.50, or 1,200.5 at 12:30.", "It costs $3.50 or 1,200.5 at 12:30"),
        ("rooms 1, 200 and .5 or -.5", "rooms 1, 200 and .5 or -.5"),
        ("See https://a.org/x?y=1, or a@b.org.", "See https://a.org/x?y=1 or a@b.org"),
        ("great :) or sad:( in .NET, a != b", "great :) or sad:( in .NET a != b"),
        ("No, good. It isn't, really. I will not.", "No, good It isn't, really I will not"),
        ('No, "good"', 'No, "good"'),
        ("?! ...", "?! ..."),
        ("{a: b}, c", "{a: b} c"),
    ],
)
def test_remove_punctuation(before, after):
    assert RemovePunctuation()(before) == after


def test_remove_punctuation_options():
    assert RemovePunctuation(allow=["negations", "numbers"])("No, 3.50") == "No 3 50"
    assert RemovePunctuation(marks="¿?。")("¿Qué, eh? 好。") == "Qué, eh 好"
    assert RemovePunctuation(protect=["Acme, Inc."])("Acme, Inc., yes.") == "Acme, Inc. yes"
    assert RemovePunctuation(marks="'")("don't eat Bo's") == "don't eat Bo s"
    kept = sum(row.count(",") for row in outputs(RemovePunctuation(rate=0.25), "a, b, c", 2000))
    assert kept / 4000 == pytest.approx(0.75, abs=0.03)
    assert set(outputs(RemovePunctuation(rate=0, min_edits=1), "a, b, c")) == {"a b, c", "a, b c"}


def test_removed_marks_take_their_tokens_along_and_leave_entities_whole():
    row = tagged(
        "Mr. Li , Bo , Inc. and Paris , Rome .", "O B-PER O B-ORG I-ORG I-ORG O I-LOC O I-LOC O"
    )
    result = RemovePunctuation()(row)
    assert result.tokens == ["Mr.", "Li", "Bo", ",", "Inc.", "and", "Paris", "Rome"]
    assert result.tags[-2:] in (["I-LOC", "B-LOC"], ["B-LOC", "B-LOC"])
    result = RemovePunctuation()(va.Example("Hi, Yahoo!, go.", [(4, 10, "ORG")]))
    assert (result.text, result.spans) == ("Hi Yahoo! go", [va.Span(3, 9, "ORG")])


def test_merge_closes_hyphens_and_gaps():
    text = "Die Bindestrich-Wörter sind da."
    assert MergeWords(rate=1, separators="-")(text) == "Die Bindestrichwörter sind da."
    assert set(outputs(MergeWords(rate=0, min_edits=1), text)) == {
        "Diebindestrich-Wörter sind da.",
        "Die Bindestrichwörter sind da.",
        "Die Bindestrich-Wörter sindda.",
    }
    assert MergeWords(rate=1)("big NASA\nNord–Süd") == "bigNASA\nNordsüd"


@pytest.mark.parametrize(
    "text",
    ["is not good", "do n't go", "a non-stop bus", "room 12 b", "to <city> by", "ne ver", "n-ever",
     "sh it", "a, b", "at a@b.org now", "x  y", "な い"],
)  # fmt: skip
def test_merge_neither_hides_nor_makes_guarded_text(text):
    assert MergeWords(rate=1)(text) == text


def test_a_chain_of_merges_makes_no_negation():
    assert MergeWords(rate=1)("ca nn ot") == "cann ot"
    assert MergeWords(rate=1, allow="negations")("ca nn ot") == "cannot"


def test_merge_stops_at_spans_and_given_tokens():
    result = MergeWords(rate=1)(va.Example("fly to New York now", [(7, 15, "LOC")]))
    assert (result.text, result.spans) == ("flyto Newyork now", [va.Span(6, 13, "LOC")])
    result = MergeWords(rate=1)(tagged("in Baden-Baden heute", "O B-LOC O"))
    assert (result.tokens, result.tags) == (["in", "Badenbaden", "heute"], ["O", "B-LOC", "O"])


def test_split_makes_no_negation_and_keeps_clusters():
    assert set(outputs(SplitWords(rate=1), "notice")) == {"n otice", "noti ce", "notic e"}
    assert "don't s" not in outputs(SplitWords(rate=1), "don'ts")
    assert set(outputs(SplitWords(rate=1), "the be\u0301t")) == {"the b e\u0301t", "the be\u0301 t"}
    assert SplitWords(rate=1)("nothing 12345 北京大学") == "nothing 12345 北京大学"


def test_split_resizes_spans_and_leaves_given_tokens():
    result = SplitWords(rate=1)(va.Example("to Oslo", [(3, 7, "LOC")]), seed=0)
    assert (len(result.text), result.spans) == (8, [va.Span(3, 8, "LOC")])
    row = tagged("visit Oslo", "O B-LOC")
    assert SplitWords(rate=1)(row) == row


@pytest.mark.parametrize("wrong", ["", "a", "\0"])
def test_letters_are_neither_marks_nor_separators(wrong):
    with pytest.raises(va.VariataError, match="marks must be"):
        RemovePunctuation(marks=wrong)
    with pytest.raises(va.VariataError, match="separators must be"):
        MergeWords(separators=wrong)
