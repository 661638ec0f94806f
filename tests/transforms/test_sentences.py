"""Sentences and crops."""

import pytest

import variata as va
from variata.engine.batch import Batch
from variata.engine.chars import char_table
from variata.engine.sentences import sentences_in
from variata.lexicons.abbreviations import abbreviations
from variata.transforms.sentences import Crop, DeleteSentences, ShuffleSentences


def made(step, row, count=200):
    return {getattr(result, "text", result) for result in step([row] * count, seed=0)}


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee came.| J. Kim left at 3 p.m. Monday.| Why?| OK",
        'He said "Stop. Now."| Then (see fig. 2. Or so) he left.',
        "good film .| i liked it .",
        "Am 3. Mai kam er.| „Gut.“| Ja.",
        "他来了。|“你好。”|真的吗？",
        "「行く。」と言った。|はい。",
        "Title|\r\nA line that\nwraps.|\n\nnext",
        "It costs 3.50 at a.org today... and more.",
    ],
)
def test_sentence_ends(marked):
    text = marked.replace("|", "")
    batch = Batch.of([text])
    found = sentences_in(char_table(), batch.text, 1, len(text) + 1, batch.marks(), abbreviations())
    for end in reversed(found[1:-1:2] - 1):
        text = f"{text[:end]}|{text[end:]}"
    assert text == marked


def test_shuffling_keeps_gaps_and_an_unfinished_sentence():
    assert made(ShuffleSentences(), "One.  Two!\nThree") == {"Two!  One.\nThree"}
    assert len(made(ShuffleSentences(), "One. Two. Three.")) == 5


def test_labels_travel_with_their_sentence():
    spanned = ShuffleSentences()(va.Example("Ana left. We saw Oslo.", [(0, 3, "P"), (17, 21, "L")]))
    assert spanned == va.Example("We saw Oslo. Ana left.", [(13, 16, "P"), (7, 11, "L")])
    tagged = va.Example(
        tokens=["Ana", "left", ".", "Oslo", "!"], tags=["B-P", "O", "O", "B-L", "O"]
    )
    assert ShuffleSentences()(tagged).tags == ["B-L", "O", "B-P", "O", "O"]


def test_a_span_or_phrase_joins_its_sentences():
    assert made(ShuffleSentences(), va.Example("Go. Now. Ok.", [(0, 7, "X")])) == {"Ok. Go. Now."}
    assert made(ShuffleSentences(protect="Yahoo! Mail"), "Yahoo! Mail is.") == {"Yahoo! Mail is."}


def test_one_sentence_always_stays():
    assert made(DeleteSentences(rate=1), "One. Two. Three.") == {"One.", "Two.", "Three."}
    assert made(DeleteSentences(rate=1), "One. :)") == {"One. :)"}


def test_sentences_with_something_to_keep_stay():
    row = va.Example("Hi. Ana came. It is not good. Pay 20 now. Use Acme. Bye.", [(4, 7, "PER")])
    expected = "Ana came. It is not good. Pay 20 now. Use Acme."
    assert made(DeleteSentences(rate=1, protect="acme"), row) == {expected}


def test_a_crop_is_a_run_of_the_row_at_the_rate():
    text = " ".join(letter * 2 for letter in "abcdefghij")
    results = Crop(rate=0.2)([text] * 2000, seed=0)
    assert all(result in text and result == result.strip() for result in results)
    assert sum(len(result.split()) for result in results) / 2000 == pytest.approx(8, abs=0.1)
    assert all(map(text.startswith, made(Crop(rate=0.5, side="end"), text)))
    outcome = Crop(rate=0.2).run([text] * 2000, seed=0)
    assert outcome.edited / outcome.eligible == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (va.Example("we flew to San Remo last week", [(11, 19, "LOC")]), {"San Remo"}),
        ("Hi all. It was not cheap, warm or good. Bye now.", {"It was not cheap, warm or good."}),
        ("please ask Acme Corp for 20 more boxes", {"Acme Corp for 20"}),
        ("- only -", {"only"}),
    ],
)  # fmt: skip
def test_a_crop_stops_short(row, expected):
    results = made(Crop(rate=1, protect="Acme Corp"), row)
    assert min(results, key=len) in expected
    assert all(kept in result for kept in expected for result in results)
