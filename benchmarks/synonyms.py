"""The published methods beside nlpaug and textaugment: one thread, a list in and a list out.

The peers need NLTK's data (wordnet, omw-1.4, stopwords and the tagger), installed beforehand.
Methods differ in how many words they can change, so the table gives that share beside the time.
Steps over all senses remember words, so theirs is the time of a later epoch, not of the first.
"""

import sys
from collections import Counter

from common import arguments, best_seconds, print_header, print_row, texts

import variata as va

ROWS, SLOW_ROWS = 10_000, 200
TENTH = {"rate": 1, "min_edits": 1, "max_rate": 0.1}


def our_steps():
    return {
        "ReplaceSynonyms": va.ReplaceSynonyms(**TENTH),
        "ReplaceSynonyms, all senses": va.ReplaceSynonyms(senses="all", **TENTH),
        "InsertSynonyms": va.InsertSynonyms(**TENTH),
        "Aeda": va.Aeda(),
        "Eda": va.Eda(),
        "Eda, published": va.Eda(published=True),
        "StopSym": va.StopSym(),
        "InsertStopwords": va.InsertStopwords(),
        "InsertLowTfidf": va.InsertLowTfidf(),
        "ReplaceWords": va.ReplaceWords({"film": "movie", "the": "this", "a lot": "much"}),
        "ShuffleSegments": va.ShuffleSegments(),
    }


def peer_steps():
    """For each of our steps, the peers' functions of one text."""
    import nltk

    nltk.download = lambda *_, **__: False  # Both peers would go to the network on every start.
    import nlpaug.augmenter.word as naw
    import textaugment

    eda, wordnet = textaugment.EDA(), naw.SynonymAug(aug_p=0.1)

    def tenth(operation):
        return lambda text: operation(text, n=max(1, len(text.split()) // 10))

    return {
        "ReplaceSynonyms": {
            "nlpaug": lambda text: wordnet.augment(text)[0],
            "textaugment": tenth(eda.synonym_replacement),
        },
        "InsertSynonyms": {"textaugment": tenth(eda.random_insertion)},
        "Aeda": {"textaugment": textaugment.AEDA().punct_insertion},
    }


def measure(method, library, rows, one, many):
    jobs = {"list": lambda: many(rows), "one": lambda: [one(text) for text in rows[:SLOW_ROWS]]}
    seconds = best_seconds(jobs, rounds=2)
    pairs = [(old.split(), new.split()) for old, new in zip(rows, many(rows), strict=True)]
    new_words = sum((Counter(new) - Counter(old)).total() for old, new in pairs)
    share = 100 * new_words / sum(len(old) for old, _ in pairs)
    print_row(
        method, library, 1e6 * seconds["list"] / len(rows), 1e6 * seconds["one"] / SLOW_ROWS, share
    )


def main():
    rows = texts(arguments(__doc__).parse_args().data, "English", ROWS)
    try:
        peers = peer_steps()
    except (ImportError, LookupError) as error:
        print(f"The peers are left out: {error}", file=sys.stderr)
        peers = {}
    # textaugment fails on a row made only of stopwords.
    slow_rows = [row for row in rows if len(row.split()) > 5][:SLOW_ROWS]
    print_header("Method", "Library", "µs a row, list", "µs a row, one string", "New words, %")
    for method, step in our_steps().items():
        step = step.fit(rows)
        measure(method, "variata", rows, step, lambda rows, s=step: s(rows, seed=0, threads=1))
        for library, one in peers.get(method, {}).items():
            measure(method, library, slow_rows, one, lambda rows, f=one: list(map(f, rows)))


if __name__ == "__main__":
    main()
