"""Replacing words by synonyms, and pseudo-synonyms from fastText."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice
from numbers import Integral
from os import PathLike
from pathlib import Path

from variata.augtxt._draws import below
from variata.errors import VariataError
from variata.lexicons import downloads, neighbor_cache
from variata.lexicons.neighbors import Search, find_neighbors

FASTTEXT_BUFFER = str(Path.home() / "augtxt_data" / "pseudo_synonyms" / "fasttext")
FASTTEXT_MODELS = str(Path.home() / "augtxt_data" / "fasttext")


def _subsets(places: Sequence[int], fewest: int, most: int) -> Iterator[tuple[int, ...]]:
    while True:
        for size in range(fewest, most + 1):
            yield from combinations(places, size)


def _count(bound: float, length: int) -> int:
    is_count = type(bound) is not float and isinstance(bound, int | Integral)
    return int(bound if is_count else bound * length)


def synonym_replacement(
    original_seqs: Iterable[Sequence[str]],
    synonyms: Mapping[str, Sequence[str]],
    num_augm: int,
    min_repl: float = 1,
    max_repl: float = 1.0,
    keep_case: bool = False,
) -> list[list[list[str]]]:
    """For each token list, `num_augm` copies that work through the subsets of replaceable tokens.

    An int bound is a number of tokens, and a float a share of the list.
    """
    results = []
    for tokens in original_seqs:
        if isinstance(tokens, str):
            raise VariataError(f"each sequence must be a list of tokens, not {tokens!r:.60}")
        places = [place for place, token in enumerate(tokens) if token.lower() in synonyms]
        fewest = max(1, min(_count(min_repl, len(tokens)), len(places)))
        most = max(fewest, min(_count(max_repl, len(tokens)), len(places)))
        variants = []
        for subset in islice(_subsets(places, fewest, most), max(num_augm, 0) if places else 0):
            variant = list(tokens)
            for place in subset:
                if count := len(choices := synonyms[tokens[place].lower()]):
                    new = choices[below(count)]
                    raised = keep_case and tokens[place][:1].isupper()
                    variant[place] = new[:1].upper() + new[1:] if raised else new
            variants.append(variant)
        results.append(variants)
    return results


def _buffer_path(lang: str, folder: str | PathLike[str]) -> Path:
    return Path(folder, f"{downloads.checked_language(lang)}.json")


def _read_buffer(path: Path) -> dict[str, list[str]]:
    return neighbor_cache.word_lists(neighbor_cache.read_json(path), path)


@lru_cache(1)
def _last_buffer(path: Path, stamp: neighbor_cache.Stamp) -> dict[str, list[str]]:
    return _read_buffer(path)


def lookup_buffer_fasttext(
    words: Iterable[str], lang: str, path_buffer: str | PathLike[str] = FASTTEXT_BUFFER
) -> dict[str, list[str]]:
    """The buffered pseudo-synonyms of those words that have any."""
    path = _buffer_path(lang, path_buffer)
    buffer = _last_buffer(path, neighbor_cache.stamp(path))
    return {word: buffer[word].copy() for word in map(str.lower, words) if word in buffer}


def pseudo_synonyms_fasttext(
    words: Iterable[str],
    lang: str,
    max_neighbors: int = 100,
    min_vector_score: float = 0.65,
    max_shingle_score: float = 0.35,
    kmax: int = 8,
    n_max_wildcards: int | None = None,
    path_buffer: str | PathLike[str] = FASTTEXT_BUFFER,
    path_fasttext: str | PathLike[str] = FASTTEXT_MODELS,
) -> dict[str, list[str]]:
    """Each lower-cased word's neighbours in wiki.<lang>.bin, which also go into the buffer.

    As in augtxt, antonyms and hashtags stay; `variata.pseudo_synonyms` leaves them out.
    """
    path, wanted = _buffer_path(lang, path_buffer), [word.lower() for word in words]
    buffer = _read_buffer(path) if path.exists() else {}
    model = Path(path_fasttext, f"wiki.{lang}.bin")
    if not model.exists() and path_fasttext == FASTTEXT_MODELS:
        model = downloads.models_folder() / model.name
    # The buffer records no settings, so a cache that does stands beside it.
    cache = path.with_suffix(".searches")
    inherited = bool(buffer) and not cache.exists()
    if inherited and not model.exists() and buffer.keys() >= set(wanted):
        return {word: buffer[word] for word in wanted}
    search = Search(
        max_neighbors, min_vector_score, max_shingle_score, kmax, n_max_wildcards or 0, raw=True
    )
    found = find_neighbors(wanted, model, search, cache)
    if inherited:  # It may have been edited by hand.
        shutil.copyfile(path, path.with_suffix(".json.bak"))
    with neighbor_cache.replacing(path) as scratch:
        buffer = _read_buffer(path) if path.exists() else {}
        searched = set(wanted)
        kept = {word: entry for word, entry in buffer.items() if word not in searched}
        scratch.write_text(json.dumps(kept | found), encoding="ascii")
    return found
