"""Build the table of English synonyms that read well, from WordNet and the package lemminflect.

WordNet offers every sense of every part of speech. A synonym is kept only if it is likely to fit
the word wherever it stands, and if a reader is likely to take it in that same sense.
"""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import lemminflect
from build_wordnet import FILES, SOURCE

from variata.lexicons import wordnet
from variata.lexicons.bundled import DATA, read_lines, read_words
from variata.lexicons.stopwords import stopwords
from variata.lexicons.wordlists import negations, vulgar

MIN_FORM = 0.87  # chance that the word has the synonym's part of speech and inflection
MIN_FIT = 0.6  # chance that it also has a sense that the synonym shares
MIN_RECOGNITION = 0.38  # share of the synonym's own uses that have such a sense
MIN_GLOSS_COUNT = 5  # a word that WordNet's own definitions hardly use is obscure

UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
# Rough shares of a lemma's uses by Penn tag: WordNet counts lemmas, not forms.
FORM_SHARES = {
    "n": {"NN": 0.7, "NNS": 0.3},
    "v": {"VB": 0.35, "VBZ": 0.1, "VBD": 0.2, "VBN": 0.2, "VBG": 0.15},
    "a": {"JJ": 0.9, "JJR": 0.05, "JJS": 0.05},
    "r": {"RB": 1.0},
}
# How the word before changes a tag's odds: after no cue, then for each of english._CUES.
CUE_ODDS = [
    {},
    {"VB": 0.01, "VBZ": 0.01, "VBD": 0.01, "VBN": 0.3, "VBG": 0.5, "RB": 0.3},
    {"NN": 0.03, "NNS": 0.03, "JJ": 0.03, "JJR": 0.03, "JJS": 0.03, "VBN": 0.02, "VBG": 0.05},
    {"NN": 0.2, "NNS": 0.2, "VB": 0.01, "VBZ": 0.01, "VBD": 0.01},
]
QUANTITY = 23  # WordNet's topic of numbers and units
HARMLESS_USAGE = {"intensifier", "plural"}

STOPWORDS = frozenset(stopwords())
AVOIDED = read_words("synonyms-avoided.txt") | vulgar() | negations() | STOPWORDS
POOR = {frozenset(entry.split(":")) for entry in read_words("synonyms-poor.txt")}
GLOSS_COUNTS = Counter(
    word
    for name in FILES.values()
    for line in (SOURCE / f"data.{name}").read_text(encoding="utf-8").splitlines()
    for word in re.findall("[A-Za-z]+", line.partition("|")[2])
)


class Reading(NamedTuple):
    lemma: str
    pos: str
    tag: str


@cache
def forms(lemma: str, pos: str) -> dict[str, tuple[str, ...]]:
    known = dict(lemminflect.getAllInflections(lemma, UNIVERSAL[pos]))
    if "VBD" in known:
        known.setdefault("VBN", known["VBD"])
    if pos in "ar":
        known.setdefault("JJ" if pos == "a" else "RB", (lemma,))
    return {tag: known[tag] for tag in FORM_SHARES[pos] if tag in known}


@cache
def weighted_senses(lemma: str, pos: str) -> list[tuple[wordnet.Sense, float]]:
    """Tag counts, smoothed so that untagged senses still count, the earlier the more."""
    senses = wordnet.senses(lemma, pos)
    return [(sense, sense.tag_count + rank**-0.4) for rank, sense in enumerate(senses, 1)]


def total_weight(lemma: str, pos: str) -> float:
    return sum(weight for _, weight in weighted_senses(lemma, pos))


def recognition(lemma: str, pos: str, shared: set[int]) -> float:
    weights = weighted_senses(lemma, pos)
    meant = sum(weight for sense, weight in weights if sense.synset.number in shared)
    # Uses as another part of speech mislead less, since the sentence rules them out.
    others = sum(total_weight(lemma, part) for part in UNIVERSAL if part != pos)
    return meant / (total_weight(lemma, pos) + 0.4 * others)


def is_ordinary(lemma: wordnet.Lemma) -> bool:
    return (
        re.fullmatch("[a-z]{3,}", lemma.name) is not None
        and lemma.name not in AVOIDED
        and lemma.usage <= HARMLESS_USAGE
        and not lemma.regions
    )


def is_mass_noun(lemma: str) -> bool:
    return forms(lemma, "n").get("NNS", ("",))[0] == lemma


def can_stand_for(word: wordnet.Lemma, other: wordnet.Lemma, pos: str) -> bool:
    if not is_ordinary(other) or other.name == word.name:
        return False
    if any(
        frozenset(names) in POOR for names in [[word.name], [other.name], [word.name, other.name]]
    ):
        return False
    if other.name in wordnet.antonyms(word.name):
        return False
    used = sum(GLOSS_COUNTS[form] for form in {f[0] for f in forms(other.name, pos).values()})
    if used < MIN_GLOSS_COUNT:
        return False
    if pos == "n":
        return is_mass_noun(word.name) == is_mass_noun(other.name)
    if pos == "v":
        return word.frames <= other.frames
    return other.position in ("", word.position)


@cache
def common_synonyms() -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for pos, *entries in map(str.split, read_lines("synonyms-common.txt")):
        for entry in entries:
            words, _, others = entry.partition(">")
            for word in words.split("="):
                found[word, pos] += re.split("[=,]", others or words)
    return dict(found)


@cache
def lemma_synonyms(lemma: str, pos: str) -> dict[str, float]:
    """Each synonym with the weight of the senses of `lemma` that it shares."""
    if written := common_synonyms().get((lemma, pos)):
        return dict.fromkeys(written, total_weight(lemma, pos))
    shared: dict[str, dict[int, float]] = defaultdict(dict)
    for sense, weight in weighted_senses(lemma, pos):
        meaning, word = sense.synset, sense.synset.lemma(lemma)
        if is_ordinary(word) and not meaning.instance and meaning.topic != QUANTITY:
            for other in meaning.lemmas:
                if can_stand_for(word, other, pos):
                    shared[other.name][meaning.number] = weight
    return {
        name: sum(weights.values())
        for name, weights in shared.items()
        if recognition(name, pos, set(weights)) >= MIN_RECOGNITION
    }


def choices(word: str, readings: list[Reading], odds: dict[str, float]) -> list[str]:
    """The likeliest part of speech of a word, then its synonyms; empty if it has none."""
    fits: Counter[str] = Counter()
    agreement: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    for lemma, pos, tag in readings:
        share = FORM_SHARES[pos][tag] * odds.get(tag, 1.0)
        parts[pos] += share * total_weight(lemma, pos)
        for name, weight in lemma_synonyms(lemma, pos).items():
            for form in forms(name, pos).get(tag, ())[:1]:
                fits[form] += share * weight
                agreement[form] += share * total_weight(lemma, pos)
    kept = [
        form
        for form in fits
        if fits[form] >= MIN_FIT * parts.total()
        and agreement[form] >= MIN_FORM * parts.total()
        and form not in AVOIDED
        and form != word
    ]
    kept.sort(key=lambda form: (-round(fits[form], 6), -GLOSS_COUNTS[form], form))
    return [parts.most_common(1)[0][0], *kept] if kept else []


def fixed_phrases() -> Iterator[tuple[str, str]]:
    """Neighbouring words of WordNet's phrases, such as "big deal", with their inflections."""
    for phrase, pos in wordnet.lemma_names():
        words = re.split("[ -]", phrase)
        head = 0 if pos == "v" else len(words) - 1
        if len(words) > 1 and all(word.isalpha() for word in words):
            inflected = forms(words[head], pos).values() if pos in "nv" else []
            for form in {words[head], *(spellings[0] for spellings in inflected)}:
                pairs = pairwise([*words[:head], form, *words[head + 1 :]])
                # "the movies" or "of value" in a longer phrase says nothing about other uses.
                yield from (p for p in pairs if len(words) == 2 or STOPWORDS.isdisjoint(p))


def build() -> dict[str, object]:
    readings: dict[str, list[Reading]] = defaultdict(list)
    for lemma, pos in wordnet.lemma_names():
        if re.fullmatch("[a-z]{3,}", lemma):
            own_form = {next(iter(FORM_SHARES[pos])): (lemma,)}
            for tag, spellings in (own_form | forms(lemma, pos)).items():
                for form in spellings:
                    if form.isalpha() and (form != lemma or tag != "NNS"):
                        readings[form].append(Reading(lemma, pos, tag))
    words = {}
    for word in sorted(set(readings) - AVOIDED):
        by_cue = [" ".join(choices(word, readings[word], odds)) for odds in CUE_ODDS]
        if any(by_cue):
            words[word] = by_cue
    phrases = {" ".join(pair) for pair in fixed_phrases() if pair[0] in words or pair[1] in words}
    return {"words": words, "phrases": sorted(phrases)}


if __name__ == "__main__":
    (DATA / "synonyms-en.json.xz").write_bytes(lzma.compress(json.dumps(build()).encode()))
