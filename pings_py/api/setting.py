"""Attributes that are checked when assigned, and are columns of the same name in the core."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Generic, Protocol, Self, TypeVar, overload

_Value = TypeVar("_Value")


class _Owner(Protocol):
    def _setting_changed(self) -> None: ...


class Setting(Generic[_Value]):
    def __init__(self, check: Callable[[str, Any], _Value]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    @overload
    def __get__(self, owner: _Owner, kind: type) -> _Value: ...
    def __get__(self, owner: Any, kind: type) -> Any:
        return self if owner is None else owner._settings[self._name]

    def __set__(self, owner: Any, value: object) -> None:
        checked = self._check(self._name, value)
        if checked != owner._settings[self._name]:
            owner._settings[self._name] = checked
            owner._setting_changed()

    @staticmethod
    def fill(owner: Any, values: Mapping[str, object]) -> None:
        """Give a new object all its settings, before anything else is done for it."""
        kind = type(owner)
        owner._settings = {name: getattr(kind, name)._check(name, values[name]) for name in values}

    @staticmethod
    def values(owner: Any) -> dict[str, object]:
        return dict(owner._settings)
