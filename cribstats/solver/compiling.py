"""Decorators that compile a function with numba, and keep its signature for the type checker."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# For code that never allocates: counting references to arrays would cost more than the sums.
_LEAN = {"error_model": "numpy", "_nrt": False}
# Fast maths, short of reordering: CFR magnifies a change in the last bit into another strategy.
_FAST = {"contract", "nnan", "ninf", "nsz"}


def compiled(function: Function) -> Function:
    """Compiles a function with numba. It releases the GIL, so threads can run it in parallel."""
    return cast(Function, njit(nogil=True)(function))


def lean(function: Function) -> Function:
    """Compiles an inner loop with numba, using fast maths and no reference counting for speed. The
    function must not allocate arrays."""
    return cast(Function, njit(nogil=True, fastmath=_FAST, **_LEAN)(function))


def inlined(function: Function) -> Function:
    """Compiles a function that allocates no arrays with numba, and inlines it in its callers. That
    speeds up inner loops, where a call would copy the shape and strides of every array passed."""
    return cast(Function, njit(nogil=True, fastmath=_FAST, forceinline=True, **_LEAN)(function))


def let_compiled_code_call(*functions: Callable[..., Any]) -> None:
    """Lets compiled code call these plain functions, which stay plain for everyone else."""
    for function in functions:
        register_jitable(**_LEAN)(function)
