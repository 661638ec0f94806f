"""Small inputs that augmenters tend to get wrong."""

import re
from collections import Counter

import numpy as np
import pytest

import variata as va


def outputs(transform, row, count=200):
    return transform([row] * count, seed=0)


@pytest.mark.parametrize(
    "text",
    [
        "ready , steady  !",
        "north\tgate\nsouth gate",
        "l'hiver arrive\u00a0!",
        "“ok” e\u0301te\u0301",
    ],
)
def test_typos_keep_everything_between_words(text):
    results = set(outputs(va.SwapChars(rate=1), text))
    assert results != {text}
    assert {re.sub(r"[\w\u0301]", "", result) for result in results} == {
        re.sub(r"[\w\u0301]", "", text)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one two three", {"one two", "two three", "one three", "one", "two", "three"}),
        ("big dog, cat", {"dog, cat", "big, cat", "big dog,", "big,", "dog,", ", cat"}),
        ("(big dog)", {"(big)", "(dog)"}),
        ("up here\ndown", {"up\ndown", "here\ndown", "up here", "up", "here", "down"}),
        ("Thanks", set()),
        ("1 b,2", set()),
    ],
)
def test_a_deleted_word_takes_one_gap(text, expected):
    assert set(outputs(va.DeleteWords(rate=0.5), text)) - {text} == expected


def test_swapping_keeps_case_and_never_crosses_a_negation():
    assert va.SwapWords(rate=1)("NASA eBay", seed=0) == "eBay NASA"
    assert set(outputs(va.SwapWords(rate=1), "good not bad")) == {"good not bad"}
    assert "c b a" in outputs(va.SwapWords(rate=0.6, anywhere=True), "a b c")


@pytest.mark.parametrize(
    "text",
    [
        "4.12.7 $3.50 1930s covid-19",
        "<city> ([MASK]) {{ first name }} %s user_name &amp;",
        "www.example.org (https://a.org/wiki/Köln). @ana #tag ana@example.org",
        "not No NEVER don't can’t wouldn't n'est not-so-good nicht не",
        "不没",
    ],
)
def test_guarded_text_is_left_alone(text):
    assert set(outputs(va.Compose([va.DoubleChars(rate=1), va.DeleteWords(rate=1)]), text)) == {
        text
    }


@pytest.mark.parametrize(
    ("guard", "text"),
    [
        ("negations", "never"),
        ("numbers", "1930"),
        ("urls", "example.org"),
        ("emails", "ana@example.org"),
        ("placeholders", "[MASK]"),
    ],
)
def test_each_guard_has_a_switch_that_pipelines_hand_down(guard, text):
    assert va.DoubleChars(rate=1)(text) == text
    assert va.DoubleChars(rate=1, allow=guard)(text) != text
    assert va.Compose([va.DoubleChars(rate=1)], allow=[guard])([text]) != [text]


def test_typos_spell_no_negation_and_nothing_vulgar():
    assert set(outputs(va.DeleteChars(rate=1), "now")) == {"ow", "nw"}
    assert "shit" not in outputs(va.DeleteChars(rate=1), "shirt")
    assert "no" in outputs(va.DeleteChars(rate=1, allow=["negations"]), "now")


def test_negations_are_not_inserted():
    assert set(outputs(va.InsertWords(["not", "so"], rate=1), "good")) == {"so good"}
    with pytest.raises(va.VariataError, match="no word to insert"):
        va.InsertWords(["not"])("good")


@pytest.mark.parametrize(
    ("protect", "text", "kept"),
    [
        ("refund", "I want a Refund!", "Refund!"),
        ("ice cream", "some ice  cream now", "ice  cream"),
        ("C++", "write C++ daily", "C++"),
        ("北京", "我爱北京天安门", "北京"),
        (re.compile(r"(?<=order )\w+"), "order abcdef today", "abcdef"),
    ],
)
def test_protected_text_survives_every_step(protect, text, kept):
    steps = [va.SwapChars(rate=1), va.InsertWords(["so"], rate=1), va.DeleteChars(rate=1)]
    results = outputs(va.Compose(steps, protect=[protect]), text)
    assert all(kept in result and result != text for result in results)


def test_protection_covers_whole_words_and_only_its_own_step():
    assert va.DoubleChars(rate=1, protect=["fun"])("refund") != "refund"
    first = va.DoubleChars(rate=1, protect=["ab"])
    assert va.Compose([first, va.SwapChars(rate=1)])("ab") == "ba"


def test_seeds():
    aug, text = va.KeyboardTypo(rate=0.8), "open the side door"
    copies = [aug(text, seed=0, copy=copy) for copy in range(3)]
    assert len(set(copies)) == 3
    assert copies == aug([text] * 3, seed=0, ids=[0, 0, 0], copy=range(3))
    assert aug(text, seed=0, epoch=1) != copies[0]
    assert aug([text] * 20) != aug([text] * 20)
    assert aug(text, seed=-(2**70) - 1) == aug([text], seed=-(2**70) - 1)[0]


def test_threads_and_chunks_change_nothing():
    aug, rows = va.Compose([va.SwapWords(), va.KeyboardTypo()]), ["a quick brown fox"] * 30_000
    assert aug(rows, seed=1, threads=3) == aug(rows, seed=1, threads=1)
    assert aug(rows, seed=1)[29_000:] == aug(rows[29_000:], seed=1, ids=range(29_000, 30_000))


def test_any_sequence_works_and_missing_values_stay():
    pd = pytest.importorskip("pandas")
    aug, rows = va.SwapChars(rate=1), ["red kite", "blue boat"]
    for given in (np.array(rows), tuple(rows), pd.Series(rows), iter(rows)):
        assert aug(given, seed=0) == aug(rows, seed=0)
    assert aug(["ab", None, pd.NA], seed=0) == ["ba", None, pd.NA]
    assert aug(None) is None


@pytest.mark.parametrize("kind", ["string", "large_string", "string_view"])
def test_arrow_stays_arrow(kind):
    pa = pytest.importorskip("pyarrow")
    aug, rows = va.SwapChars(rate=0.5), ["x", "Straße 😀 北京 дом", None, "", "plain text"] * 9000
    result = aug(pa.array(rows, kind)[1:], seed=0)
    assert result.type == kind
    assert result.to_pylist() == aug(rows[1:], seed=0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda aug: aug(["a", 3]), "row 1: expected text"),
        (lambda aug: aug({"text": "a"}), "variata.augment"),
        (lambda aug: aug(["a", "b"], ids=[1]), "2 rows, but 1"),
        (lambda aug: aug("a", seed=1.5), "seed must be a whole number"),
        (lambda aug: aug("a" * 10_000_001), "longer than the limit"),
        (lambda aug: aug.replace(rate=2), "between 0 and 1"),
        (lambda aug: aug.replace(rate=float("nan")), "must be a number"),
        (lambda aug: va.InsertWords("well"), "must be a list"),
        (lambda aug: va.StopSym()("a"), "must be fitted"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(va.VariataError, match=message):
        call(va.SwapChars())


@pytest.mark.parametrize("cls", [va.DeleteChars, va.KeyboardTypo, va.SwapWords])
@pytest.mark.parametrize("rate", [0, 0.05, 0.5])
def test_short_rows_get_the_rate_without_bias(cls, rate):
    words = [word for row in outputs(cls(rate=rate), "red hat", 10_000) for word in row.split()]
    changed = sum(new != old for new, old in zip(words, ["red", "hat"] * 10_000, strict=True))
    assert changed / 20_000 == pytest.approx(rate, rel=0.15)


def test_p_is_the_share_of_rows_and_the_outcome_counts():
    outcome = va.SwapChars(rate=1, p=0.3).run(["not red hat"] * 5000, seed=0)
    assert outcome.changed.mean() == pytest.approx(0.3, abs=0.02)
    assert outcome.edited == outcome.eligible == 2 * outcome.changed.sum()


def test_min_edits_and_max_rate_count_only_words_that_can_change():
    assert set(outputs(va.SwapChars(rate=0, min_edits=1), "I a oo ab")) == {"I a oo ba"}
    capped = outputs(va.SwapChars(rate=1, max_rate=0.25), "ab " * 8)
    assert {row.count("ba") for row in capped} == {2}


def test_one_of_follows_its_weights_and_some_of_its_count():
    steps = [va.InsertWords([word], min_edits=1, rate=0) for word in "abc"]
    seen = Counter(outputs(va.OneOf(steps, weights=[3, 1, 0]), "x", 4000))
    assert set(seen) == {"a x", "b x"}
    assert seen["a x"] / 4000 == pytest.approx(0.75, abs=0.03)
    pairs = {"".join(sorted(row.split())) for row in outputs(va.SomeOf(steps, 2), "x")}
    assert pairs == {"abx", "acx", "bcx"}


def test_the_log_shows_edits_across_steps():
    aug = va.Compose([va.InsertWords(["so"], rate=1), va.SwapChars(rate=1, protect=["so"])])
    outcome = aug.run("ab 12", seed=0, log=True)
    assert outcome.rows == ["so ba so 12"]
    assert outcome.log[0][-1] == ("swap-chars", 3, 5, "ab", "ba")
    assert outcome.pieces(0) == [
        ("ab", "removed"), ("so ba", "added"), (" ", "kept"), ("so ", "added"), ("12", "kept"),
    ]  # fmt: skip


def test_one_string_equals_a_batch_through_nested_pipelines():
    inner = va.OneOf([va.SwapChars(p=0.7), va.Compose([va.DeleteWords()], p=0.5)], weights=[1, 2])
    aug = va.Compose([inner, va.DoubleChars(), inner], p=0.9, allow=["negations"])
    text = "we will never walk down that long road again"
    assert [aug(text, seed=3, ids=i) for i in range(300)] == aug([text] * 300, seed=3)


def test_a_negation_between_latin_words_in_unspaced_text_freezes_only_itself():
    assert va.DoubleChars(rate=1, position=0)(["iPhone不是iPad"]) != ["iPhone不是iPad"]
    assert all(row.count("不") == 1 for row in outputs(va.DeleteChars(rate=1), "iPhone不是iPad"))
