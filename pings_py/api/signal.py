"""Python's counterpart of a Godot signal."""

from collections.abc import Callable, Iterator
from typing import Any

from ..protocol import checks


class Signal:
    """Calls what is connected to it, in the order connected."""

    def __init__(self, *arguments: str) -> None:
        self._arguments = arguments
        self._callbacks: list[Callable[..., Any]] = []

    def connect(self, callback: Callable[..., Any]) -> None:
        """Have `callback` called with the signal's arguments each time that it fires."""
        self._callbacks.append(checks.callback("callback", callback, *self._arguments))

    def disconnect(self, callback: Callable[..., Any]) -> None:
        """Undo a `connect`. Raises ValueError if there was none."""
        if callback not in self._callbacks:
            raise ValueError(f"callback {checks.name_of(callback)} is not connected")
        self._callbacks.remove(callback)

    def __iter__(self) -> Iterator[Callable[..., Any]]:
        return iter(self._callbacks.copy())
