"""Steps on words in scripts without spaces."""

import re
import warnings

import pytest

import variata as va
from variata.testing import check_transform
from variata.transforms.segmenting import Segmented
from variata.transforms.unspaced import UnspacedTextWarning


def pairs(text):
    return re.findall("..?", text)


def made(step, segmenter, row):
    return set(Segmented([step], segmenter=segmenter)([row] * 100, seed=0))


def test_a_function_gives_the_words_of_every_kind_of_step():
    text = "我们喜欢北京"
    assert made(va.DeleteWords(rate=1), pairs, text) == {"我们", "喜欢", "北京"}
    assert made(va.SwapWords(min_edits=1), pairs, text) == {"喜欢我们北京", "我们北京喜欢"}
    assert made(va.ReplaceWords({"喜欢": "热爱"}, rate=1), pairs, text) == {"我们热爱北京"}
    assert "我们嗯喜欢北京" in made(va.InsertWords(["嗯"], rate=0.4), pairs, text)


@pytest.mark.parametrize(
    ("name", "package", "text", "word"),
    [
        ("zh", "rjieba", "我们喜欢这家餐厅的服务", "餐厅"),
        ("ja", "janome", "昨日東京で寿司を食べた", "寿司"),
        ("th", "pythainlp", "ฉันชอบอาหารร้านนี้", "อาหาร"),
    ],
)
def test_named_segmenters_work_and_are_saved(name, package, text, word, tmp_path):
    pytest.importorskip(package)
    Segmented([va.DeleteWords(rate=0.2)], segmenter=name).save(tmp_path / "policy.json")
    step = va.load(tmp_path / "policy.json")
    results = step([text] * 100, seed=0)
    assert text.replace(word, "") in results
    assert results[0] == step(text, seed=0)
    check_transform(step, [text])


def test_spans_negations_and_clusters_hold():
    step = Segmented([va.DeleteWords(rate=1)], segmenter="characters")
    assert step(va.Example("我们不去北京玩", [(4, 6, "LOC")])) == va.Example(
        "不北京", [(1, 3, "LOC")]
    )
    assert made(va.DeleteWords(rate=1), "characters", "น้ำดี") == {"น้ำ", "ดี"}


def test_given_tokens_and_spaced_text_are_as_without_it():
    step = va.DeleteWords(rate=0.5)
    rows = ["the fox's well-known den, 北京", va.Example(tokens=["我们", "喜欢", "北京"])] * 20
    segmented = Segmented([step], segmenter=lambda text: text.split() if "fox" in text else text)
    assert segmented(rows, seed=0) == va.Compose([step])(rows, seed=0)


def test_fitting_sees_the_words():
    rows = ["我们喜欢北京", "我们喜欢上海", "我们讨厌下雨"]
    fitted = Segmented([va.InsertLowTfidf(size=1, pool="paper")], segmenter=pairs).fit(rows)
    assert fitted.steps[0].candidates == ("我们",)


@pytest.mark.parametrize(
    "segmenter", [str, lambda text: ["別"], lambda text: [1], lambda text: None]
)
def test_a_segmenter_must_give_the_texts_words(segmenter):
    with pytest.raises(va.VariataError, match="the segmenter gave"):
        Segmented([va.DeleteWords()], segmenter=segmenter)(["plain", "我们喜欢北京"])


def test_steps_on_words_say_when_they_find_none():
    text = "我们喜欢这家餐厅的服务"
    for rows in (text, [text]):
        with pytest.warns(UnspacedTextWarning, match="Segmented"):
            va.DeleteWords()(rows)
    with warnings.catch_warnings(action="error"):
        va.SwapChars()([text])
        va.DeleteWords()([f"The sign on the restaurant said {text}"])
        Segmented([va.DeleteWords()], segmenter=pairs)([text])
