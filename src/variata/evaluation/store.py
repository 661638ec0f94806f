"""Finished runs on disk, so that an interrupted evaluation resumes."""

import gzip
import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from variata.atomic import atomic_path
from variata.errors import VariataError


class Store:
    """One file of predictions for each run. Without a folder nothing is kept."""

    def __init__(self, folder: str | os.PathLike[str] | None) -> None:
        self.folder = None if folder is None else Path(folder)

    def get(self, name: str) -> Any:
        if self.folder is None or not (path := self.folder / f"{name}.json.gz").exists():
            return None
        try:
            return json.loads(gzip.decompress(path.read_bytes()))
        except (EOFError, ValueError, gzip.BadGzipFile, zlib.error):
            raise VariataError(f"{path} is damaged; delete it to repeat that run") from None

    def fetch(self, name: str, compute: Callable[[], Any]) -> Any:
        if (value := self.get(name)) is None:
            value = compute()
            if self.folder is not None:
                path = self.folder / f"{name}.json.gz"
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_path(path) as scratch:
                    scratch.write_bytes(gzip.compress(json.dumps(value).encode()))
        return value
