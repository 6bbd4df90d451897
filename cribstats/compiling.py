"""numba, set up in the few ways that it is used, and with types kept."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable

from cribstats.errors import note_once

Function = TypeVar("Function", bound=Callable[..., Any])

# For code that never allocates: counting references to arrays would cost more than the sums.
_LEAN = {"error_model": "numpy", "_nrt": False}


def compiled(function: Function) -> Function:
    return cast(Function, njit(nogil=True)(function))


def lean(function: Function) -> Function:
    return cast(Function, njit(nogil=True, fastmath=True, **_LEAN)(function))


def inlined(function: Function) -> Function:
    """Lean, and without a call, which would copy every array's description."""
    return cast(Function, njit(nogil=True, fastmath=True, forceinline=True, **_LEAN)(function))


def stored(function: Function, **settings: Any) -> Function:
    """For the analysis, which cannot wait to compile it in every run. Only Python may call it.

    numba names its stored files after the function, and would notice a change only in that
    function's own file. So the name gains a digest of everything that may go into the code.
    """
    name, settings = function.__name__, settings | {"nogil": True, "error_model": "numpy"}
    function.__qualname__ = f"{name}_{_digest()}"
    try:
        dispatcher = njit(cache=True, **settings)(function)
    except RuntimeError:  # there is no folder that can be written to
        return cast(Function, njit(**settings)(function))
    files = list(Path(dispatcher.stats.cache_path).glob(f"*.{name}[-_]*.nb[ci]"))
    _delete(path for path in files if _digest() not in path.name)

    def call(*arguments: Any) -> Any:
        try:
            return dispatcher(*arguments)
        except Exception:  # the files may be damaged in any way, or the disk full
            _delete(files)
            result = dispatcher(*arguments)
            note_once("The store of compiled code could not be used, so it is compiled afresh.")
            return result

    return cast(Function, call)


def stored_lean(function: Function) -> Function:
    return stored(function, **_LEAN)


def let_compiled_code_call(*functions: Callable[..., Any]) -> None:
    for function in functions:
        register_jitable(**_LEAN)(function)


@cache
def _digest() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return sha256(b"".join([np.__version__.encode(), *map(Path.read_bytes, sources)])).hexdigest()[
        :12
    ]


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
