"""Keeps whatever is worked out from a model with that model, so that it cannot go stale."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def kept_with_model(most: int | None = None) -> Callable[[Function], Function]:
    """Remembers up to `most` results of a function, on the model that is its first argument."""

    def decorate(function: Function) -> Function:
        key = f"{function.__module__}.{function.__name__}"

        @wraps(function)
        def remembering(model: Any, *arguments: Any) -> Any:
            memory = vars(model)
            if key not in memory:
                memory[key] = lru_cache(most)(partial(function, model))
            return memory[key](*arguments)

        return cast(Function, remembering)

    return decorate
