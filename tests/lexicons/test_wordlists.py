import unicodedata

import pytest

from variata.errors import VariataError
from variata.lexicons.stopwords import stopword_languages, stopwords
from variata.lexicons.wordlists import negations, vulgar


def test_negations_cover_many_languages_and_spare_common_words():
    assert {"not", "cannot", "without", "dont", "kein", "pas", "не", "नहीं", "不"} <= negations()
    assert negations().isdisjoint({"sin", "mai", "plus", "can", "won", "den", "die", "man"})


def test_vulgar_words_come_with_their_inflections():
    assert {"shit", "shits", "shitty", "arschloch", "merde", "mierda", "сука"} <= vulgar()
    assert vulgar().isdisjoint({"shirt", "class", "as", "duck", "hell", "con"})


def test_entries_are_lower_case_composed_words():
    for word in negations() | vulgar():
        assert word == unicodedata.normalize("NFC", word.lower())
        assert all(unicodedata.category(character)[0] in "LM" for character in word)


def test_english_stopwords_are_the_179(shared_data):
    reference = (shared_data / "lexical/stopwords_nltk/english").read_text().split()
    assert stopwords() == tuple(sorted(reference))


def test_stopwords_by_language():
    assert len(stopwords()) == 179
    assert "und" in stopwords("de-CH")
    assert len(stopword_languages()) > 50
    with pytest.raises(VariataError, match=r"'xx'.*de, el"):
        stopwords("xx")
