"""Attributes that are checked when assigned, and are columns of the same name in the core."""

from __future__ import annotations

from collections.abc import Callable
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
            owner._setting_changed()

    @staticmethod
    def fill(owner: _Owner, /, **values: object) -> None:
        """Give a new object all its settings, before anything else is done for it."""
        for name, value in values.items():
            vars(owner)[name] = getattr(type(owner), name).check(name, value)

    @staticmethod
    def values(owner: object) -> dict[str, object]:
        kind, members = type(owner), vars(owner)
        return {name: members[name] for name in members if type(getattr(kind, name, 0)) is Setting}
