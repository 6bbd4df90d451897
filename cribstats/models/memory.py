"""Keeps whatever is worked out from a model with that model, so that it cannot go stale."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Memory(dict[object, Callable[..., Any]]):
    """A copy of a model, or a pickled one, starts with nothing remembered."""

    def __reduce__(self) -> tuple[type["_Memory"], tuple[()]]:
        return _Memory, ()


def kept_with_model(most: int | None = None) -> Callable[[Function], Function]:
    """Like `lru_cache(most)`, but the cache lives on the model that is the first argument."""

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
