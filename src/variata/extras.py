"""Import of optional packages."""

import importlib
from typing import Any

from variata.errors import MissingExtraError


def require(module: str, extra: str) -> Any:
    """Import `module`, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs the package {error.name}: "
            f'run pip install ".[{extra}]" in your checkout of variata'
        ) from error
