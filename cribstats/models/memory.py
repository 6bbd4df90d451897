"""Keeps whatever is worked out from a model with that model, so that it cannot go stale."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Memory(dict[object, Callable[..., Any]]):
    """The caches of one model. A deep copy of the model, or a pickled one, starts with none."""

    def __reduce__(self) -> tuple[type["_Memory"], tuple[()]]:
        return _Memory, ()


def kept_with_model(most: int | None = None) -> Callable[[Function], Function]:
    """Returns a decorator like `lru_cache(most)`, whose cache is stored on the function's first
    argument, a model. Cached results then go when the model does, and cannot be stale."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def remembering(model: Any, *arguments: Any) -> Any:
            try:
                remembered = model.__dict__["memory"][function]
            except KeyError:
                remembered = lru_cache(most)(partial(function, model))
                model.__dict__.setdefault("memory", _Memory())[function] = remembered
            return remembered(*arguments)

        return cast(Function, remembering)

    return decorate
