"""English synonyms, and the little grammar that it takes to put them in a sentence."""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import islice

from variata.engine.plans.substitute_tables import Substitutes
from variata.lexicons import wordnet
from variata.lexicons.bundled import read_packed
from variata.lexicons.stopwords import stopwords

# Words that hint at the next one's part of speech: a noun phrase, a finite verb, a complement.
_CUES = (
    "a an the my your his its our their every each another some any no of with for from in on at "
    "by into about without",
    "i you we they he she to will would can could should may might must please don't doesn't "
    "didn't can't cannot won't n't i'll i'd",
    "is are was were am be been being very so too quite really pretty extremely it's i'm",
)
# Verbs and adjectives each govern their own particles: "need to" is not "require to".
_PARTICLES = (
    "to up out off down on over for at with about into through away back that of like as n't not"
)
_FEELINGS = (12, 37)  # WordNet's topics noun.feeling and verb.emotion.
_TAKES_AN = re.compile(
    r"(?i:(?!eu|ewe|onc?e\b|one-|u[bcfklmrstv][aeiou]|ukr|uni(?![mn]|de)|unanim)[aeiouàâäéèê]"
    r"|hour|hon(est|ou?r)|heir|8|1[18]\b)|[AEFHILMNORSX][A-Z]{0,2}\b"
)


def takes_an(word: str) -> bool:
    """Whether a word begins with a vowel sound, by its spelling."""
    spelt_out = word.startswith("U") and len(word) <= 3 and word.isupper()
    return not spelt_out and _TAKES_AN.match(word) is not None


def is_english(words: Iterable[str]) -> bool:
    """Whether most of the first words are known to WordNet or English stopwords."""
    common = set(stopwords("en"))
    sample = list(islice((part for word in words for part in word.lower().split()), 200))
    known = sum(word in common or bool(wordnet.synsets(word)) for word in sample)
    return 2 * known > len(sample)


def may_judge(word: str) -> bool:
    """Whether a word can carry an opinion: WordNet has it in use as a modifier or a feeling."""
    return any(
        sense.tag_count and (pos in "ar" or sense.synset.topic in _FEELINGS)
        for pos in wordnet.PARTS_OF_SPEECH
        for form in wordnet.base_forms(word, pos)
        for sense in wordnet.senses(form, pos)
    )


@cache
def common_synonyms() -> Substitutes:
    """Inflected synonyms in the usual sense of each word; see scripts/build_synonyms.py."""
    stored = json.loads(read_packed("synonyms-en.json.xz"))
    contexts: list[dict[str, list[str]]] = [{} for _ in range(1 + len(_CUES))]
    governing = set()
    for word, lines in stored["words"].items():
        for context, line in zip(contexts, lines, strict=True):
            if line:
                pos, *context[word] = line.split()
                if pos in "va":
                    governing.add(word)
    cued = list(zip(map(str.split, _CUES), contexts[1:], strict=True))
    return Substitutes(
        contexts[0], {}, cued, stored["phrases"], governing, _PARTICLES.split(), takes_an
    )
