"""Attributes that are checked when assigned, and are columns of the same name in the core."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

_Value = TypeVar("_Value")


class _Owner(Protocol):
    def _setting_changed(self) -> None: ...


class Setting(Generic[_Value]):
    """With no `__get__`, Python reads the value straight from the owner's `__dict__`."""

    def __init__(self, check: Callable[[str, Any], _Value]) -> None:
        self.check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    if TYPE_CHECKING:

        def __get__(self, owner: _Owner, kind: type) -> _Value: ...

    def __set__(self, owner: _Owner, value: object) -> None:
        checked = self.check(self._name, value)
        if checked != getattr(owner, self._name):
            vars(owner)[self._name] = checked
            _notify(owner)

    @staticmethod
    def fill(owner: _Owner, /, **values: object) -> None:
        """Give a new object all its settings, before anything else is done for it."""
        for name, value in values.items():
            vars(owner)[name] = getattr(type(owner), name).check(name, value)

    @staticmethod
    def values(owner: object) -> dict[str, object]:
        kind: type = type(owner)
        return {name: getattr(owner, name) for name in _names_in(kind)}


def _notify(self: _Owner) -> None:
    self._setting_changed()


@lru_cache(maxsize=256)
def _names_in(kind: type) -> list[str]:
    return [name for name, each in inspect.getmembers_static(kind) if isinstance(each, Setting)]
