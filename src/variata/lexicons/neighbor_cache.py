"""Searched neighbours on disk: one JSON file for each set of vectors and settings."""

import glob
import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock

from variata.atomic import atomic_path
from variata.errors import VariataError

WordLists = dict[str, list[str]]
Stamp = tuple[int, ...]
_ADVICE = "it was left as it is; mend or delete it"


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (RecursionError, ValueError) as error:
        raise VariataError(f"{path} is damaged ({error}); {_ADVICE}") from None


def word_lists(content: Any, path: Path) -> WordLists:
    """The content of a file, if it maps words to lists of words."""
    if not (
        isinstance(content, dict)
        and set(map(type, content.values())) <= {list}
        and set(map(type, chain.from_iterable(content.values()))) <= {str}
    ):
        raise VariataError(f"{path} is damaged (it holds no lists of words); {_ADVICE}")
    return content


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """`atomic_path` under a lock, so that reading and rewriting loses nobody's entries."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")), atomic_path(path) as scratch:
        yield scratch


def stamp(path: Path) -> Stamp:
    """A value that changes with the file, for remembering what was read from it."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(16)
def _content_digest(path: Path, stamp: Stamp) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def locate(folder: Path, vectors: Path, key: Mapping[str, Any]) -> Path | None:
    """The cache file for these vectors. If they are gone, the one that was made from them."""
    settings = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:16]
    stem = f"{vectors.name[-60:]}.{settings}"
    if vectors.is_file():
        return folder / f"{stem}.{_content_digest(vectors, stamp(vectors))}.json"
    found = sorted(folder.glob(f"{glob.escape(stem)}.*.json"))
    if len(found) > 1:
        raise VariataError(
            f"{vectors} is missing, and {folder} has neighbours from {len(found)} versions of it: "
            f"keep one of {', '.join(path.name for path in found)}"
        )
    return found[0] if found else None


def read(path: Path) -> WordLists:
    if not path.exists():
        return {}
    content = read_json(path)
    return word_lists(content.get("neighbors") if isinstance(content, dict) else None, path)


def extend(path: Path, key: Mapping[str, Any], found: WordLists) -> None:
    with replacing(path) as scratch:
        content = {"settings": key, "neighbors": read(path) | found}
        scratch.write_text(json.dumps(content), encoding="ascii")
