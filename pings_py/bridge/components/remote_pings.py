"""Python's copies of the pings that are live in Godot.

The other end is addons/pings/host/components/shared_pings.gd. Each side sends only what it has
changed.
"""

from __future__ import annotations

import contextlib
import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from ...api.ping import (
    DEFAULTS,
    Acknowledgement,
    Ping,
    defaults_of,
    emission_of,
    given_fields,
    set_emission,
    start_emission,
)
from ...protocol.checks import Point
from ...protocol.clock import to_ticks
from ...protocol.enums import Response
from ...protocol.variant import WireError, decode
from .remote_types import RemoteTypes
from .values import Effects, GodotObject, from_godot, to_godot, with_bytes

_EDITABLE = (list, dict, bytearray, np.ndarray)
_ALWAYS_FITS = (float, bool, type(None))


class RemoteEmission:
    """One emission in Godot, as Python's copy of the ping sees it."""

    def __init__(self, pings: RemotePings, key: int, ping: Ping, placed: bool) -> None:
        self._pings, self.key, self.ping, self.placed = pings, key, ping, placed
        self.source: object = None
        self.is_live = True
        self.start = pings.now + to_ticks(ping.delay)
        self.log: dict[int, Acknowledgement] = {}
        self.unsent: dict[str, object] = {}
        """The fields of its emit, while the call that made it runs."""
        # The fields that can change without an assignment, each as Godot last had it.
        self._editable: dict[str, bytes | None] = {}
        self._watchers: set[int] = set()
        self._views: dict[type[Ping], Ping] = {}

    @property
    def now(self) -> int:
        return self._pings.now

    @property
    def is_latest(self) -> bool:
        """False once its ping has been emitted afresh."""
        return emission_of(self.ping) is self

    @property
    def _godots_fields(self) -> set[str]:
        return self._pings.types.godots_fields[type(self.ping)]

    def changed(self, field: str) -> None:
        is_shared = field in self.ping.__dataclass_fields__ or field in self._godots_fields
        if is_shared and (field in self.unsent or not _is_private(field)):
            self._send(field, self.share(field))

    def watched(self, node: int = 0) -> None:
        """Have Godot tell of the end at once, and of where the watching component is by then."""
        node = node or self._pings.caller
        if self.is_live and node not in self._watchers:
            self._watchers.add(node)
            self._pings.effects.append(["watch", self.key, node])

    def cancel(self) -> None:
        if self.is_live:
            self._pings.effects.append(["cancel", self.key])
            self.end()

    def end(self) -> None:
        if self.is_live:
            self.end_in_silence()
            for callback in vars(self.ping).get("ended", ()):
                self._pings.guarded(callback)

    def end_in_silence(self) -> None:
        self.is_live = False
        self._pings.editable.pop(self, None)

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
        names = self._pings.types.own_names[type(self.ping)]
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
                self._pings.editable[self] = None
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
            value = self._pings.guarded(self.share, field)
            if self._editable.get(field) not in (before, None):
                self._send(field, value)

    def _send(self, field: str, value: object) -> None:
        if field in self.unsent:
            self.unsent[field] = value
        self._pings.effects.append(["change", self.key, field, value])


class RemotePings:
    def __init__(self, effects: Effects, guarded: Callable[..., Any]) -> None:
        self.effects, self.guarded = effects, guarded
        self.types = RemoteTypes(effects)
        self.now = 0
        self.caller = 0
        """The node whose Python is running."""
        self.in_hand: RemoteEmission | None = None
        """The ping that is being handled."""
        self.emissions: dict[int, RemoteEmission] = {}
        self.editable: dict[RemoteEmission, None] = {}
        """The live emissions with a field that can be changed in place."""
        self._unsent: deque[RemoteEmission] = deque()
        self._own_keys = itertools.count(-1, -1)

    def take_news(self, news: dict[str, Any], responder_of: Callable[[list[Any]], object]) -> None:
        if "lineage" in news:
            self._meet(news)
        if not (emission := self.emissions.get(news["key"])):
            return
        if "source" in news:
            emission.source = GodotObject.described(news["source"])
        if "start_time" in news:
            emission.start = to_ticks(news["start_time"])
        if "ends_in_silence" in news:
            emission.end_in_silence()
        if "whole_log" in news:
            emission.log.clear()
        for key, responder, response, *rest in news.get("log", ()):
            emission.log[key] = Acknowledgement(responder_of(responder), Response(response), *rest)
        if not emission.is_latest:
            return
        for name, value in news.get("built_in", {}).items():
            # An enum's member comes as its number, and a position as a vector.
            vars(emission.ping)[name] = type(DEFAULTS.get(name, value))(value)
        for name, encoded in news.get("own", {}).items():
            self.guarded(emission.take, name, bytes(encoded))

    def start(self, ping: Ping, source: object, place: Point, placed: bool) -> RemoteEmission:
        """Make a ping live that Python emits. Its `unsent` are the fields for Godot."""
        emission = RemoteEmission(self, next(self._own_keys), ping, placed)
        emission.source = source
        try:
            own = emission.share_all()
            # The fields that are left out take the default of the GDScript type.
            fields = {name: getattr(ping, name) for name in self.types.overridden[type(ping)]}
            start_emission(ping, emission, place)
            fields |= given_fields(ping)
            emission.unsent = to_godot(type(ping).__name__, fields) | own
        except TypeError:
            emission.end_in_silence()
            raise
        self.emissions[emission.key] = emission
        self._unsent.append(emission)
        return emission

    def send_all_edits(self) -> None:
        for emission in list(self.editable):
            emission.send_edits()

    def finish_call(self) -> None:
        """A ping's own fields may still be set after the emit, until the callback returns."""
        while self._unsent:
            emission = self._unsent.popleft()
            if emission.is_live:
                emission.send_edits()
            emission.unsent = {}
        if self.in_hand and self.in_hand.is_latest:
            self.in_hand.send_edits()
        self.in_hand, self.caller = None, 0

    def end(self, key: int) -> None:
        if emission := self.emissions.pop(key, None):
            emission.end()
            emission.let_go()

    def _meet(self, news: dict[str, Any]) -> None:
        kind = self.types.class_of(news["lineage"])
        ping = object.__new__(kind)
        vars(ping).update(defaults_of(kind) | DEFAULTS)
        emission = RemoteEmission(self, news["key"], ping, news["placed"])
        self.emissions[emission.key] = emission
        set_emission(ping, emission)


def _is_private(field: str) -> bool:
    """Godot gets such a field with the emit, and never sends it back."""
    return field.startswith("_")
