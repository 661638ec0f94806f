"""Build the English statistics of HumanTypos from codespell's dictionary and the Twitter corpus.

Needs `pip install codespell`. Usage: python scripts/build_typos.py typo-corpus-r1.txt
"""

import json
import lzma
import re
import sys
import zlib
from importlib.resources import files
from pathlib import Path

from variata.lexicons.bundled import DATA
from variata.lexicons.misspellings import learn, word_pairs

TEST, VALIDATION = 0, 1
TWITTER_WEIGHT = 3  # It has a fifth as many pairs as codespell, and all the short words.


def part(word):
    """Which fifth an intended word belongs to. No bundled count comes from the TEST fifth."""
    return zlib.crc32(word.lower().encode()) % 5


def _plain_words(pairs):
    return [pair for pair in word_pairs(pairs) if re.fullmatch("[a-z]+ [a-z]+", " ".join(pair))]


def codespell_pairs():
    lines = files("codespell_lib").joinpath("data/dictionary.txt").read_text("utf-8").splitlines()
    return _plain_words(line.split("->") for line in lines if "," not in line)


def twitter_pairs(path):
    return _plain_words(line.split("\t")[:2] for line in Path(path).read_text("utf-8").splitlines())


def main():
    weights = dict.fromkeys(codespell_pairs(), 1)
    weights |= dict.fromkeys(twitter_pairs(sys.argv[1]), TWITTER_WEIGHT)
    statistics = learn({pair: n for pair, n in weights.items() if part(pair[1]) != TEST})
    packed = json.dumps(statistics, separators=(",", ":")).encode()
    (DATA / "typos-en.json.xz").write_bytes(lzma.compress(packed))


if __name__ == "__main__":
    main()
