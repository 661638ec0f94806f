"""All transforms by their command-line names."""

import importlib
import pkgutil
from functools import cache

import variata.transforms
from variata.errors import VariataError
from variata.transforms.base import DEFINED, Transform
from variata.transforms.options import suggestion


@cache
def _import_families() -> None:
    for module in pkgutil.walk_packages(variata.transforms.__path__, "variata.transforms."):
        importlib.import_module(module.name)


def registry() -> dict[str, type[Transform]]:
    """The bundled transforms, and those that the running program has defined."""
    _import_families()
    return dict(DEFINED)


def find(name: str) -> type[Transform]:
    known = registry()
    if name not in known:
        raise VariataError(f"unknown transform {name!r}{suggestion(name, known)}")
    return known[name]
