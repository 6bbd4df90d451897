"""Fields that a named tuple has by name alone, as `os.stat_result` does.

Programs unpack released tuples by position, so those tuples may never grow.
"""

from copy import copy
from typing import Any, Self


class NamedExtras:
    """Goes before the named tuple among the bases. The extras are the annotated attributes."""

    def with_extras(self, **extras: Any) -> Self:
        changed = copy(self)
        vars(changed).update(extras)
        return changed

    def _extras(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).__annotations__}

    def _asdict(self) -> dict[str, Any]:
        items: dict[str, Any] = super()._asdict()  # type: ignore[misc]
        return items | self._extras()

    def _replace(self, **changes: Any) -> Self:
        extras = {name: changes.pop(name, value) for name, value in self._extras().items()}
        changed: Self = super()._replace(**changes)  # type: ignore[misc]
        return changed.with_extras(**extras)
