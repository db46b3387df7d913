"""One emission in Godot, as Python's copy of the ping sees it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from ...api.ping import Acknowledgement, Ping, defaults_of
from ...protocol.clock import to_seconds, to_ticks
from ...protocol.variant import WireError, decode
from .remote_types import RemoteTypes
from .values import Effects, from_godot, with_bytes

_EDITABLE = (list, dict, bytearray, np.ndarray)
_ALWAYS_FITS = (float, bool, type(None))


class Exchange:
    """The state of the calls from Godot, which all emissions share."""

    def __init__(self, effects: Effects, guarded: Callable[..., Any]) -> None:
        self.effects, self.guarded = effects, guarded
        self.types = RemoteTypes(effects)
        self.time = 0.0
        self.caller = 0
        """The node whose Python is running."""
        self.editable: dict[RemoteEmission, None] = {}
        """The live emissions with a field that can be changed in place."""

    def send_all_edits(self) -> None:
        for emission in list(self.editable):
            emission.send_edits()


class RemoteEmission:
    def __init__(self, exchange: Exchange, key: int, ping: Ping) -> None:
        self._exchange = exchange
        self.key, self.ping = key, ping
        self.source: object = None
        self.is_live = True
        self.placed = True
        self.start_time = to_seconds(to_ticks(exchange.time) + to_ticks(ping.delay))
        self.log: dict[int, Acknowledgement] = {}
        self.unsent: dict[str, object] = {}
        """The fields of its emit, while the call that made it runs."""
        # The fields that can change without an assignment, each as Godot last had it.
        self._editable: dict[str, bytes | None] = {}
        self._watchers: set[int] = set()
        self._views: dict[type[Ping], Ping] = {}

    @property
    def age(self) -> float:
        return to_seconds(max(to_ticks(self._exchange.time) - to_ticks(self.start_time), 0))

    @property
    def _godots_fields(self) -> set[str]:
        return self._exchange.types.godots_fields[type(self.ping)]

    def acknowledgements(self) -> list[Acknowledgement]:
        return list(self.log.values())

    def changed(self, field: str) -> None:
        is_shared = field in self.ping.__dataclass_fields__ or field in self._godots_fields
        if is_shared and (field in self.unsent or not _is_private(field)):
            self._send(field, self.share(field))

    def watched(self, node: int = 0) -> None:
        """Have Godot tell of the end at once, and of where the watching component is by then."""
        node = node or self._exchange.caller
        if self.is_live and node not in self._watchers:
            self._watchers.add(node)
            self._exchange.effects.append(["watch", self.key, node])

    def cancel(self) -> None:
        if self.is_live:
            self._exchange.effects.append(["cancel", self.key])
            self.end()

    def end(self) -> None:
        if self.is_live:
            self.end_in_silence()
            for callback in vars(self.ping).get("ended", ()):
                self._exchange.guarded(callback)

    def end_in_silence(self) -> None:
        self.is_live = False
        self._exchange.editable.pop(self, None)

    def let_go(self) -> None:
        """Break the cycle, so that the ping and those in its log needn't wait for the collector."""
        del self.ping
        self._views.clear()

    def seen_as(self, kind: type[Ping]) -> Ping:
        """Several classes can stand for one GDScript type, and each handler gets its own."""
        if isinstance(self.ping, kind):
            return self.ping
        if kind not in self._views:
            view = self._views[kind] = object.__new__(kind)
            for name, default in defaults_of(kind).items():
                vars(self.ping).setdefault(name, default)
            object.__setattr__(view, "__dict__", vars(self.ping))
        return self._views[kind]

    def share_all(self) -> dict[str, object]:
        """Its own fields, with those that only its GDScript type declares."""
        names = self._exchange.types.own_names[type(self.ping)]
        if undeclared := self._godots_fields.difference(names):
            names += tuple(sorted(undeclared & vars(self.ping).keys()))
        return {name: self.share(name) for name in names}

    def share(self, field: str) -> Any:
        """A field's value for Godot, which from here on counts as having it."""
        value = getattr(self.ping, field, None)
        if type(value) in _ALWAYS_FITS:
            self._editable.pop(field, None)
            return value
        converted, encoded = with_bytes(f"{type(self.ping).__name__}.{field}", value)
        is_nested = type(value) is tuple and type(converted) is list
        if (isinstance(value, _EDITABLE) or is_nested) and not _is_private(field):
            self._editable[field] = encoded
            if self.is_live:
                self._exchange.editable[self] = None
        else:
            self._editable.pop(field, None)
        return converted

    def take(self, field: str, encoded: bytes) -> None:
        """One of its own fields, as Godot has set it."""
        try:
            value = decode(encoded)
        except WireError as error:
            name = type(self.ping).__name__
            raise TypeError(f"{name}.{field} can't come to Python: {error}") from None
        self._godots_fields.add(field)
        vars(self.ping)[field] = from_godot(value, vars(self.ping).get(field))
        if isinstance(value, _EDITABLE) or field in self._editable:
            self.share(field)

    def send_edits(self) -> None:
        """Give Godot the lists and dictionaries that were changed in place."""
        for field, before in list(self._editable.items()):
            if before is None:  # It can't go, and that has been said.
                with contextlib.suppress(TypeError):
                    self.changed(field)
                continue
            self._editable[field] = None
            value = self._exchange.guarded(self.share, field)
            if self._editable.get(field) not in (before, None):
                self._send(field, value)

    def _send(self, field: str, value: object) -> None:
        if field in self.unsent:
            self.unsent[field] = value
        self._exchange.effects.append(["change", self.key, {field: value}])


def _is_private(field: str) -> bool:
    """Godot gets such a field with the emit, and never sends it back."""
    return field.startswith("_")
