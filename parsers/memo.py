"""A cache for the loops that run once a roll."""

from collections.abc import Callable, Hashable
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_MOST = 1 << 17


class Memo(dict[_Key, _Value]):
    """A function's results by its argument. `lru_cache` would reorder itself on every roll."""

    def __init__(self, function: Callable[[_Key], _Value]) -> None:
        self._function = function

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= _MOST:
            self.clear()
        value = self[key] = self._function(key)
        return value
