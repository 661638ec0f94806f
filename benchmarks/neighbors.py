"""Pseudo-synonyms for 5,000 words among 200,000 vectors, against gensim's most_similar."""

import time

import numpy as np
from common import arguments, print_header, print_row
from gensim.models import KeyedVectors

from variata.lexicons.neighbors import pseudo_synonyms
from variata.lexicons.vectors import load_vectors, nearest

VECTORS, WORDS, LOOPED, NEIGHBORS, LEAST = 200_000, 5_000, 400, 100, 0.65


def padded(path):
    """Real vectors, scattered among random ones, so that the filters have real work to do."""
    real, rng = KeyedVectors.load_word2vec_format(path), np.random.default_rng(0)
    matrix = rng.standard_normal((VECTORS, real.vector_size), np.float32)
    names = np.array([f"filler{row}" for row in range(VECTORS)], object)
    rows = rng.choice(VECTORS, len(real), replace=False)
    matrix[rows], names[rows] = real.vectors, real.index_to_key
    keyed = KeyedVectors(real.vector_size)
    keyed.add_vectors(names.tolist(), matrix)
    return keyed, [word for word in real.index_to_key if word.isalpha()][:WORDS]


def timed(job):
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def main():
    keyed, words = padded(arguments(__doc__).parse_args().data / "vectors" / "de_fasttext_6k.vec")
    keyed.most_similar(words[0])
    pseudo_synonyms(["gut"], {"gut": [1, 0], "fein": [1, 0]})  # Loads the kernel and WordNet.
    looped, loop = timed(lambda: [keyed.most_similar(w, topn=NEIGHBORS) for w in words[:LOOPED]])
    loop *= WORDS / LOOPED
    found, search = timed(lambda: nearest(load_vectors(keyed), words, NEIGHBORS, LEAST))
    _, whole = timed(lambda: pseudo_synonyms(words, keyed, max_neighbors=NEIGHBORS))
    same = sum(
        set(found[word]) == {other for other, score in scores if score >= LEAST}
        for word, scores in zip(words, looped, strict=False)
    )
    print_header(f"{WORDS:,} words, {VECTORS:,} vectors", "Seconds", "Times as fast")
    print_row(f"gensim, word by word (scaled up from {LOOPED} words)", loop, 1.0)
    print_row("variata, search", search, loop / search)
    print_row("variata, search and all filters", whole, loop / whole)
    print(f"\nThe same neighbours as gensim for {same} of {LOOPED} words.")


if __name__ == "__main__":
    main()
