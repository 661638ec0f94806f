"""Access to the files that ship with the package."""

import lzma
from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_lines(name: str) -> list[str]:
    """The lines of a bundled text file, less blank lines and comments."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def read_words(name: str) -> frozenset[str]:
    """The words of a bundled list, in which "damn/s/ed" stands for damn, damns and damned."""
    words: set[str] = set()
    for entry in " ".join(read_lines(name)).split():
        stem, *endings = entry.split("/")
        words.update(stem + ending for ending in ["", *endings])
    return frozenset(words)


def read_packed(name: str) -> str:
    """The text of a bundled xz file."""
    return lzma.decompress((DATA / name).read_bytes()).decode()
