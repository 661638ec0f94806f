"""An endpoint's replies on disk, so that no request is paid for twice."""

import hashlib
import json
from pathlib import Path
from typing import Any

from variata.atomic import atomic_path


class Replies:
    """One file for each request, named by its hash. Processes may share the folder."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Replies repeat the user's text.
        self.folder = folder

    @staticmethod
    def name(request: Any) -> str:
        return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    def get(self, name: str) -> Any:
        """The reply, or None if it is absent or damaged."""
        try:
            return json.loads((self.folder / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, name: str, reply: Any) -> None:
        with atomic_path(self.folder / f"{name}.json") as scratch:
            scratch.write_text(json.dumps(reply))
