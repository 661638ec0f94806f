"""Which words a model may swap or bring in: no names, numbers or function words."""

from functools import lru_cache

from variata.lexicons import wordnet
from variata.lexicons.stopwords import language_code, stopwords

_QUANTITIES, _TIMES = 23, 28  # WordNet's topics.
# They count, date or point, or weaken what they stand before. Model-written.
_LOADED = """
    almost nearly less least little slightly somewhat supposedly seemingly allegedly overly vaguely
    first second third fourth fifth half twice double single formerly previously yet last next
    yesterday today tonight tomorrow aboard across ahead along around aside away back behind beyond
    forward inside near outside past regardless though however
"""
_LOADED_WORDS = frozenset(_LOADED.split())


@lru_cache(maxsize=32)
def stopword_set(lang: str) -> frozenset[str]:
    return frozenset(stopwords(lang))


@lru_cache(maxsize=2**16)
def usual_class(word: str) -> str | None:
    """An English word's commonest part of speech; None for names, amounts, times."""
    readings = [
        (form, sense)
        for pos in wordnet.PARTS_OF_SPEECH
        for form in wordnet.base_forms(word, pos)
        for sense in wordnet.senses(form, pos)[:1]
    ]
    if not readings or any(s.synset.topic == _QUANTITIES and f == word for f, s in readings):
        return None
    form, sense = max(readings, key=lambda reading: reading[1].tag_count)
    is_name = not sense.synset.lemma(form).name.islower()
    return None if is_name or sense.synset.topic == _TIMES else sense.pos


def is_plain(word: str, lang: str) -> bool:
    """Whether this is a content word in lower case."""
    if len(word) < 3 or not word.isalpha() or word != word.lower() or word in stopword_set(lang):
        return False
    return language_code(lang) != "en" or (
        word not in _LOADED_WORDS and usual_class(word) is not None
    )


@lru_cache(maxsize=2**16)
def lemmas(word: str) -> frozenset[str]:
    """The word and all that it could be an English form of."""
    forms = (form for pos in wordnet.PARTS_OF_SPEECH for form in wordnet.base_forms(word, pos))
    return frozenset([word, *forms])
