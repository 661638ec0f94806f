"""The bundled WordNet 3.0. Lines stay unparsed until they are looked up, so loading is quick."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from variata.lexicons.bundled import read_packed

PARTS_OF_SPEECH = ("n", "v", "a", "r")  # noun, verb, adjective, adverb

# WordNet's rules for taking regular endings off a word.
_ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}


class Lemma(NamedTuple):
    """One word of a synset."""

    name: str  # in WordNet's case, with spaces between words
    position: str  # of an adjective: "a" before its noun only, "p" or "ip" after it, "" either
    antonyms: tuple[str, ...]
    usage: frozenset[str]  # such as "obscenity", "ethnic slur", "slang", "trade name"
    regions: frozenset[str]
    frames: frozenset[int]  # WordNet's numbers of the sentence patterns that a verb fits


class Synset(NamedTuple):
    """One meaning and the words that have it."""

    number: int
    topic: int  # WordNet's lexicographer file, such as 18 for people
    lemmas: tuple[Lemma, ...]
    instance: bool  # a particular person, place or thing
    head: int | None  # of a satellite adjective, the number of the synset that it shades

    def lemma(self, name: str) -> Lemma:
        """The member spelt `name`, in lower case for preference."""
        matches = [lemma for lemma in self.lemmas if lemma.name.lower() == name.lower()]
        return max(matches, key=lambda lemma: lemma.name.islower())


class Sense(NamedTuple):
    """A word in one meaning, with its count in WordNet's sense-tagged texts."""

    word: str
    pos: str
    tag_count: int
    synset: Synset


def senses(lemma: str, pos: str | None = None) -> list[Sense]:
    """The senses of an uninflected word, commonest first within each part of speech."""
    found = []
    for part in [pos] if pos else PARTS_OF_SPEECH:
        for entry in _entry(lemma, part):
            number, _, count = entry.partition(":")
            found.append(Sense(lemma.lower(), part, int(count or 0), synset(int(number))))
    return found


def base_forms(word: str, pos: str) -> list[str]:
    """Every lemma that `word` could be a form of by WordNet's rules, likely or not."""
    word = word.lower()
    stems = exceptions(pos).get(word) or [
        word.removesuffix(ending) + base for ending, base in _RULES[pos] if word.endswith(ending)
    ]
    return [form for form in dict.fromkeys([word, *stems]) if _entry(form, pos)]


def synsets(word: str) -> list[Synset]:
    """The synsets of every reading of a word, inflected or not."""
    return [
        sense.synset
        for pos in PARTS_OF_SPEECH
        for form in base_forms(word, pos)
        for sense in senses(form, pos)
    ]


def antonyms(word: str, *, indirect: bool = False) -> frozenset[str]:
    """The lower-case opposites of any reading of a word.

    `indirect` adds the opposites of its synonyms and of the adjective that it is a shade of.
    """
    found: set[str] = set()
    for pos in PARTS_OF_SPEECH:
        for form in base_forms(word, pos):
            for *_, meaning in senses(form, pos):
                lemmas = meaning.lemmas if indirect else (meaning.lemma(form),)
                if indirect and meaning.head is not None:
                    lemmas += synset(meaning.head).lemmas
                found.update(name.lower() for lemma in lemmas for name in lemma.antonyms)
    return frozenset(found)


def lemma_names() -> Iterator[tuple[str, str]]:
    """Every lower-case lemma with its part of speech, in alphabetical order."""
    for line in _table("index"):
        name, pos, _ = line.split(" ", 2)
        yield name.replace("_", " "), pos


@cache
def exceptions(pos: str) -> dict[str, list[str]]:
    """The irregular forms of a part of speech, each with its lemmas."""
    found: dict[str, list[str]] = {}
    for line in _table("exceptions"):
        if line[0] == pos:
            form, *lemmas = (name.replace("_", " ") for name in line.split()[1:])
            found.setdefault(form, []).extend(lemmas)
    return found


@cache
def synset(number: int) -> Synset:
    """The synset with this number."""
    topic, words, notes = _table("synsets")[number].split("\t")
    # A note is a letter for its kind, the word that it is about (0 for all), and a value.
    values: dict[str, list[str]] = {}
    for note in notes.split():
        subject, _, value = note.partition(":")
        values.setdefault(subject, []).append(value.replace("_", " "))

    def noted(kind: str, place: int) -> list[str]:
        return values.get(f"{kind}0", []) + values.get(f"{kind}{place}", [])

    lemmas = []
    for place, word in enumerate(words.split(), 1):
        name, _, position = word.replace("_", " ").removesuffix(")").partition("(")
        usage, regions = frozenset(noted("u", place)), frozenset(noted("r", place))
        frames = frozenset(map(int, noted("f", place)))
        lemmas.append(Lemma(name, position, tuple(noted("!", place)), usage, regions, frames))
    head = int(values["h0"][0]) if "h0" in values else None
    return Synset(number, int(topic), tuple(lemmas), "i0" in values, head)


def _entry(lemma: str, pos: str) -> list[str]:
    index = _table("index")
    start = f"{lemma.lower().replace(' ', '_')} {pos} "
    at = bisect_left(index, start)
    return index[at].split()[2:] if at < len(index) and index[at].startswith(start) else []


@cache
def _table(name: str) -> list[str]:
    return read_packed(f"wordnet-{name}.xz").split("\n")
