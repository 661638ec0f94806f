import pytest

import variata as va
from variata import Edit, Example, Span
from variata.testing import check_transform


class Shout(va.WordTransform):
    mark: str = va.option(default="", help="Follows each word.")

    def edit_word(self, word, rng):
        return word.upper() + self.mark


class Stutter(va.RowTransform):
    def plan_row(self, row):
        if row.words:
            word = row.rng.choice(row.words)
            yield Edit(word.start, word.start, source=(word.start, word.end))


def planned(row, *edits, **options):
    class Fixed(va.RowTransform, abstract=True):
        def plan_row(self, row):
            return edits

    return Fixed(**options)(row)


@pytest.mark.parametrize(
    "transform", [Shout(rate=0.5), Stutter(), va.MapWords(lambda word, rng: "", rate=0.9)]
)
def test_plain_python_keeps_the_promises(transform):
    check_transform(transform)


def test_a_word_function_sees_only_eligible_words():
    assert Shout(rate=1, protect=["up"], mark="!")("do not go up 2") == "DO! not GO! up 2"


def test_a_copied_token_keeps_its_tag():
    assert Stutter()(Example(tokens=["dogs"], tags=["NOUN"])).tags == ["NOUN", "NOUN"]


@pytest.mark.parametrize(
    "edit",
    [
        Edit(0, 6, "x"),
        Edit(3, 11),
        Edit(7, 7, "x"),
        Edit(12, 14, "x"),
        Edit(0, 2, "not"),
        Edit(15, 16, "x"),
    ],
)
def test_edits_that_break_a_promise_are_dropped(edit):
    row = Example("to New York 12 e\u0301", [Span(3, 11, "LOC")])
    assert planned(row, edit) == row


def test_a_row_is_not_emptied():
    assert planned("a b", Edit(0, 1), Edit(2, 3)) == "b"


def test_moves_carry_their_labels():
    row = Example("See Oslo. Go 2 km.", [Span(4, 8, "LOC")])
    moved = planned(row, Edit(0, 9, source=(10, 18)), Edit(10, 18, source=(0, 9)))
    assert moved == Example("Go 2 km. See Oslo.", [Span(13, 17, "LOC")])


@pytest.mark.parametrize("edits", [[Edit(0, 9, "x")], [Edit(0, 2), Edit(1, 3)], ["text"]])
def test_impossible_edits_are_errors(edits):
    with pytest.raises(va.VariataError, match="row 0: Fixed gave"):
        planned("a b", *edits)
