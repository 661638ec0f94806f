"""The one place that calls Numba's compiler."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from variata.collector import rare_collections

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_NOTE = "variata: compiling for this machine; later runs start at once"
# A number that Numba types as int64, and that mypy takes for an int.
as_int: Callable[[Any], int] = cast(Any, np.int64)

_numba: Any = numba
_unliteral = _numba.types.unliteral


def _jit(function: Callable[..., Any], **options: Any) -> Any:
    """Numba would compile a function anew for each literal that another one passes to it."""
    compiled = _numba.jit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda types, named: template_for([*map(_unliteral, types)], named)
    return compiled


class _Compiling(event.Listener):
    """Explains the one-off wait to someone at a terminal, and shortens it."""

    def __init__(self) -> None:
        self.shown = False
        self.nested: list[ExitStack] = []  # Numba compiles under one lock.

    def on_start(self, started: Any) -> None:
        self.nested.append(ExitStack())
        if started.data["dispatcher"].py_func.__module__.startswith("variata."):
            self.nested[-1].enter_context(rare_collections())
            if not self.shown and sys.stderr and sys.stderr.isatty():
                self.shown = True
                print(_NOTE, file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        if self.nested:
            self.nested.pop().close()


event.register("numba:compile", _Compiling())  # type: ignore[no-untyped-call]


@cache
def _digest(folder: Path) -> str:
    sources = sorted(folder.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def kernel(function: Function, *, calls: Any = None, nogil: bool = True) -> Function:
    """Compile on first use and cache on disk.

    Numba checks only a kernel's own file, so the cached name carries a digest of the engine, of
    the function's folder, and of the folder of a kernel that it `calls`.
    """
    folders = [Path(__file__).parent]
    folders += [Path(f.__code__.co_filename).parent for f in (function, calls) if f]
    stamp = "".join(map(_digest, folders)) + os.environ.get("NUMBA_BOUNDSCHECK", "")
    function.__qualname__ += "_" + hashlib.sha256(stamp.encode()).hexdigest()[:8]
    try:
        return cast(Function, _jit(function, cache=True, nogil=nogil))
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, _jit(function, nogil=nogil))


def gil_kernel(function: Function, *, calls: Any = None) -> Function:
    """A kernel that handles Python objects, and so keeps the GIL."""
    return kernel(function, calls=calls, nogil=False)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Leaving out reference counts makes a call with array arguments as cheap as any other.
    """
    return cast(Function, _jit(function, _nrt=False, no_cpython_wrapper=True))


def inlined(function: Function) -> Function:
    """A short helper for hot loops, always compiled into its caller."""
    return cast(Function, _jit(function, _nrt=False, no_cpython_wrapper=True, forceinline=True))
