import variata as va
from variata.transforms.repetition import DropAndRepeat, RepeatWords


def test_repeat_keeps_punctuation_and_guarded_words():
    assert RepeatWords(rate=1)("(Bo) is not 3, ok?") == "(Bo Bo) is is not 3, ok ok?"


def test_a_repeated_token_brings_its_tag():
    result = RepeatWords(rate=1)(va.Example(tokens=["dogs", "bark"], tags=["NOUN", "VERB"]))
    assert result.tags == ["NOUN", "NOUN", "VERB", "VERB"]


def test_no_copy_of_an_entity_lands_outside_it():
    row = va.Example(
        tokens=["to", "New", "York", "or", "Oslo"], tags=["O", "B-LOC", "I-LOC", "O", "B-LOC"]
    )
    assert RepeatWords(rate=1)(row).text == "to to New York or or Oslo"
    assert DropAndRepeat(rate=1)(row) == row
    result = RepeatWords(rate=1, allow="spans")(row)
    assert result.text == "to to New New York York or or Oslo"
    assert result.tags == ["O", "O", "B-LOC", "I-LOC", "I-LOC", "I-LOC", "O", "O", "B-LOC"]


def test_drop_and_repeat_needs_two_free_neighbours():
    rows = DropAndRepeat(rate=0, min_edits=1)(["This is it, we do not eat 3 [MASK]"] * 100, seed=0)
    assert {row.removesuffix(" not eat 3 [MASK]") for row in rows} == {
        "is is it, we do",
        "This it it, we do",
        "This is it, do do",
    }
