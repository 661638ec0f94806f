"""Fetching fastText's official vectors."""

import gzip
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any, Literal
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout

from variata.atomic import atomic_path
from variata.errors import VariataError

OFFICIAL_URL = "https://dl.fbaipublicfiles.com/fasttext"
TERMS = (
    "fastText's vectors are under the Creative Commons licence CC BY-SA 3.0 "
    "(https://creativecommons.org/licenses/by-sa/3.0/). It then applies to data that you derive "
    "from them, such as pseudo-synonyms and augmented text: if you share these, credit the "
    "vectors' authors and use the same licence."
)
CREDITS = {
    "wiki": "Bojanowski et al. 2017, Enriching Word Vectors with Subword Information",
    "crawl": "Grave et al. 2018, Learning Word Vectors for 157 Languages",
}

Corpus = Literal["wiki", "crawl"]
Progress = Callable[[int, int | None], None]  # Gets the bytes so far, and in all if known.

_CHUNK = 2**20
_TIMEOUT_SECONDS = 60
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def home_folder() -> Path:
    """Where downloads and caches go."""
    return Path(os.environ.get("VARIATA_HOME") or Path.home() / ".cache" / "variata")


def models_folder() -> Path:
    return home_folder() / "fasttext"


def checked_language(lang: str) -> str:
    if not isinstance(lang, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,19}", lang):
        raise VariataError(f"{lang!r} is no language code; write one such as de or en")
    return lang


def _names(lang: str, corpus: Corpus, subwords: bool) -> tuple[str, str]:
    """The path on the server, and the name of the model."""
    kind = "bin" if subwords else "vec"
    if corpus == "crawl":
        return f"vectors-crawl/cc.{lang}.300.{kind}.gz", f"cc.{lang}.300.{kind}"
    return f"vectors-wiki/wiki.{lang}.{'zip' if subwords else 'vec'}", f"wiki.{lang}.{kind}"


def _request(url: str, part: Path, version: Path) -> tuple[Any, int]:
    """The response, and how many bytes of `part` it continues from."""
    have = part.stat().st_size if part.exists() and version.exists() else 0
    # The last byte is asked for again, so that a complete part is no special case.
    # If-Range makes the server start afresh when its file has changed.
    start = max(have - 1, 0)
    headers = {"Range": f"bytes={start}-", "If-Range": version.read_text()} if start else {}
    response = urlopen(
        Request(url, headers={"User-Agent": "variata"} | headers), None, _TIMEOUT_SECONDS
    )
    if response.status != 206:
        return response, 0
    if not response.headers.get("Content-Range", "").startswith(f"bytes {start}-"):
        response.close()
        raise HTTPException("the server sent another part of the file")
    return response, start


def _fetch(url: str, part: Path, version: Path, progress: Progress) -> None:
    response, done = _request(url, part, version)
    with response, part.open("ab") as file:
        file.truncate(done)
        if not done:
            version.unlink(missing_ok=True)
            if tag := response.headers["ETag"] or response.headers["Last-Modified"]:
                version.write_text(tag)
        total = None if response.length is None else done + response.length
        while chunk := response.read1(_CHUNK):
            done += file.write(chunk)
            progress(done, total)
    if total is not None and done < total:
        raise HTTPException(f"the connection ended after {done:,} of {total:,} bytes")


def _unpack(part: Path, remote: str, name: str, target: Path) -> None:
    """Write the model to `target`. Reading an archive to its end tests its checksum."""
    if remote.endswith(".zip"):
        with (
            zipfile.ZipFile(part) as archive,
            archive.open(name) as member,
            target.open("wb") as file,
        ):
            shutil.copyfileobj(member, file, _CHUNK)
    elif remote.endswith(".gz"):
        with gzip.open(part) as packed, target.open("wb") as file:
            shutil.copyfileobj(packed, file, _CHUNK)
    else:
        part.replace(target)
    with target.open("rb") as model:
        first = model.readline(100)
        if name.endswith(".bin"):
            whole = first.startswith(_FASTTEXT_MAGIC)
        else:
            header = re.fullmatch(rb"(\d+) \d+\s*", first)
            whole = header is not None and sum(1 for _ in model) >= int(header[1])
    if not whole:
        raise ValueError("it is no complete fastText model")


def download_fasttext(
    lang: str,
    folder: Path | None = None,
    *,
    corpus: Corpus = "wiki",
    subwords: bool = True,
    base_url: str = OFFICIAL_URL,
    progress: Progress = lambda done, total: None,
) -> Path:
    """Fetch a model unless it is there, and return its path. A broken-off download resumes."""
    remote, name = _names(checked_language(lang).lower(), corpus, subwords)
    if not re.match(r"https?://[^/\s]", base_url):
        raise VariataError(f"the address must start with https:// or http://, not {base_url!r}")
    url, model = f"{base_url.rstrip('/')}/{remote}", (folder or models_folder()) / name
    if model.is_file():
        return model
    model.parent.mkdir(parents=True, exist_ok=True)
    part, version, lock = (model.with_name(f".{name}.{end}") for end in ("part", "version", "lock"))
    try:
        with FileLock(lock, blocking=False):
            _fetch_and_unpack(url, part, version, model, progress)
    except Timeout:
        raise VariataError(f"another process is downloading {model}") from None
    return model


def _fetch_and_unpack(url: str, part: Path, version: Path, model: Path, progress: Progress) -> None:
    try:
        _fetch(url, part, version, progress)
    except (HTTPException, OSError, ValueError) as error:
        if isinstance(error, HTTPError) and error.code in (403, 404):
            advice = "; are there vectors for this language code?"
        elif isinstance(error, HTTPError) and error.code == 416:
            version.unlink(missing_ok=True)
            advice = "; run the command again to start afresh"
        else:
            advice = "; run the command again to resume" if version.exists() else ""
        raise VariataError(f"cannot download {url}: {error}{advice}") from None
    damage = None
    try:
        with atomic_path(model) as scratch:
            _unpack(part, url, model.name, scratch)
    except (
        EOFError,
        KeyError,
        ValueError,
        gzip.BadGzipFile,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        damage = error
    part.unlink(missing_ok=True)
    version.unlink(missing_ok=True)
    if damage:
        raise VariataError(f"{url} arrived damaged and was discarded: {damage}")
