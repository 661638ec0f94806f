"""Alignment and the checks on replies, with scripted replies."""

import logging
import random
from collections.abc import Callable

import pytest

import variata as va
from variata.testing import check_transform
from variata.transforms.rewriting import Rewriter


class Scripted(Rewriter, abstract=True):
    script: Callable = va.option(kw_only=False, help="From a passage and a seed to a reply.")

    def rewrite(self, asked, seeds):
        return list(map(self.script, asked, seeds))


def replying(reply, **options):
    return Scripted(lambda passage, seed: reply, **{"embedder": None, **options})


def rotated(passage, seed):
    words = passage.text.split(" ")
    cut = random.Random(seed).randrange(len(words))
    return " ".join(["well", *words[cut:], *words[:cut]])


def mentions(row):
    return [(row.text[span.start : span.end], span.label) for span in row.spans]


def test_the_contract_holds_when_replies_move_everything():
    step = Scripted(rotated, embedder=None)
    check_transform(step)
    assert step.verdicts["rewritten"] > 500
    assert step.verdicts["lost text that must stay"] > 10


def test_nested_spans_follow_their_text_into_another_order():
    row = va.Example(
        "Ana took the train to New York", [(0, 3, "PER"), (13, 30, "TRIP"), (22, 30, "LOC")]
    )
    result = replying("The train to new york was taken by ANA")(row)
    assert result.text == "The train to New York was taken by Ana"
    assert mentions(result) == mentions(row)


def test_tagged_tokens_are_rewritten_around_their_entities():
    row = va.Example(
        tokens=["Ana", "Lee", "flew", "to", "Oslo", "."],
        tags=["B-PER", "I-PER", "O", "O", "B-LOC", "O"],
    )
    result = replying("To Oslo, then, went Ana Lee.")(row)
    assert result.tokens == ["To", "Oslo", ",", "then", ",", "went", "Ana", "Lee", "."]
    assert result.tags == ["O", "B-LOC", "O", "O", "O", "O", "B-PER", "I-PER", "O"]


def test_rows_with_a_value_for_each_token_stay_and_are_counted(caplog):
    row = va.Example(tokens=["big", "dogs", "bark"], tags=["ADJ", "NOUN", "VERB"])
    step = replying("large dogs howl")
    with caplog.at_level(logging.WARNING):
        assert step.run([row]).rows == [row]
    assert "left 1 of 1 passages as they were: its tokens have columns" in caplog.text


SOURCE = "Ana did not pay 3.50 for the good soup at Acme."


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("At Acme, Ana did not spend 3.50 on the good soup.", "rewritten"),
        ('"At Acme, Ana did not spend 3.50 on the good soup."', "rewritten"),
        (None, "no complete reply"),
        ("ana did not pay 3.50, for the good soup at Acme", "came back the same"),
        ("Sure: Ana did not spend 3.50 on good soup at Acme.", "not a rewrite"),
        ("Ana did not spend 3.50 on good soup at Acme.\nMore?", "not a rewrite"),
        ("Ana not 3.50 Acme", "not a rewrite"),
        ("Ana did spend 3.50 on the good soup at Acme.", "lost text that must stay"),
        ("Ana did not spend 13.50 on the good soup at Acme.", "lost text that must stay"),
        ("Ana did not spend 3.50 on the good soup at Acmes.", "lost text that must stay"),
        ("Ana did not buy Ana a good soup for 3.50 at Acme.", "lost text that must stay"),
        ("Ana did not spend 3.50 on 2 good soups at Acme.", "added guarded text"),
        ("Ana did not ever never pay 3.50 for soup at Acme.", "added guarded text"),
        ("Ana did not pay 3.50 for the fucking soup at Acme.", "added guarded text"),
        ("Ana did not spend 3.50 on the bad soup at Acme.", "brought in an opposite"),
        ("Ana did not pay Tom 3.50 for the good soup at Acme.", "added a name without a label"),
    ],
)
def test_replies_are_judged(reply, verdict):
    row, step = va.Example(SOURCE, [(0, 3, "PER")]), replying(reply, protect=["Acme"])
    result = step(row)
    assert step.verdicts == {verdict: 1}
    assert (result == row) == (verdict != "rewritten")
    assert mentions(result) == [("Ana", "PER")]
    assert '"' not in result.text


@pytest.mark.parametrize("spans", [[(0, 5, "PER"), (14, 19, "LOC")], [(0, 5, "PER")]])
def test_equal_words_that_are_labelled_differently_are_never_guessed_at(spans):
    row = va.Example("Paris went to Paris", spans)
    assert replying("To Paris travelled Paris")(row) == row


def test_a_question_is_not_answered():
    row = "How do I cancel my card?"
    assert replying("Open the app to cancel it.")(row) == row


def test_sentences_are_rewritten_apart_and_the_layout_stays():
    asked = []

    def script(passage, seed):
        asked.append(passage.text)
        return passage.text.replace("left", "went").replace("走了", "离开")

    text = "  Dr. Lee left.\tHe waved!\r\n\nshe left \n他走了。好。"
    result = Scripted(script, embedder=None, tries=1)(text)
    assert asked == ["Dr. Lee left.", "He waved!", "she left", "他走了。", "好。"]
    assert result == "  Dr. Lee went.\tHe waved!\r\n\nshe went \n他离开。好。"


def test_a_dropped_reply_is_asked_for_again_with_another_seed():
    seeds = []

    def script(passage, seed):
        seeds.append(seed)
        return "a large home" if len(seeds) == 2 else None

    assert Scripted(script, embedder=None, tries=3)("a big house") == "a large home"
    assert len(set(seeds)) == len(seeds) == 2


def test_a_long_passage_is_not_sent():
    step = Scripted(lambda *_: 1 / 0, embedder=None)
    assert step("word " * 1000) == "word " * 1000
    assert step.verdicts == {"too long": 1}


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("The movie is a delight from start to finish.", "rewritten"),
        ("The film is a chore from start to finish.", "changed in tone"),
        ("The station is a short walk from the hotel.", "strayed in meaning"),
    ],
)
def test_embeddings_catch_what_word_lists_miss(hub, reply, verdict):
    step = Scripted(lambda *_: reply, min_similarity=0.6)
    step("The film is a delight from start to finish.")
    assert step.verdicts == {verdict: 1}


def restaurants(text, tags):
    return va.Example(tokens=text.split(), tags=tags.split())


ASKED = restaurants("find a place downtown", "O O O B-Location")
KNOWN = [ASKED, restaurants("a cheap spot", "O B-Price O")]


@pytest.mark.parametrize(
    ("reply", "unfitted", "fitted"),
    [
        ("find a cheap place downtown", False, False),
        ("find a cosy place downtown", False, False),
        ("find a diner downtown", True, False),
        ("find a spot downtown", True, True),
        ("find a place downtown spot", False, True),
    ],
)
def test_a_word_that_may_be_a_mention_is_not_brought_in(reply, unfitted, fitted):
    step = replying(reply)
    assert (step(ASKED).text == reply) == unfitted
    assert (va.augment(KNOWN, va.Compose([step]), originals=False)[0].text == reply) == fitted


def test_a_row_without_spans_is_held_to_its_data_sets_mentions():
    rows = [va.Example("find a place"), va.Example("a cheap place", [(2, 7, "Price")])]
    step = replying("find a cheap place")
    assert step.fit(rows)(rows[0]) == rows[0]
    assert step.fit(rows[:1])(rows[0]).text == "find a cheap place"
