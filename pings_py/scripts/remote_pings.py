"""Python's copies of the pings that are live in Godot. Types are matched by name."""

from __future__ import annotations

import dataclasses
import itertools
from collections import deque
from typing import Any, TypeAlias

from ..api.ping import BUILT_IN_FIELDS, Acknowledgement, Ping, default_of, own_fields
from ..bridge.variant import encode
from ..core.enums import Falloff
from .values import GodotObject, from_godot, to_godot

# What Godot is to do: the name of one of its `_on_` methods, then that method's arguments.
Effects: TypeAlias = deque[list[Any]]


class RemoteLife:
    """The log of acknowledgements stays in Godot."""

    def __init__(self, pings: RemotePings, key: int, ping: Ping, source: object) -> None:
        self._pings, self._ping = pings, ping
        self.key = key
        self.source = source
        self.is_live = True
        self.placed = True
        self.start_time = pings.time + ping.delay

    @property
    def age(self) -> float:
        return max(self._pings.time - self.start_time, 0.0)

    def acknowledgements(self) -> list[Acknowledgement]:
        return []

    def reshaped(self) -> None:
        shape = {"position": tuple(self._ping.position), "radius": self._ping.radius}
        self._pings.effects.append(["change", self.key, to_godot("position", shape)])

    def cancel(self) -> None:
        if self.is_live:
            self.is_live = False
            self._pings.effects.append(["cancel", self.key])


class RemotePings:
    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self.time = 0.0
        self._classes: dict[str, type[Ping]] = {"Ping": Ping}
        self._stand_ins: dict[tuple[str, type[Ping]], type[Ping]] = {}
        self._live: dict[int, tuple[Ping, RemoteLife]] = {}
        self._unsent: deque[tuple[Ping, dict[str, object]]] = deque()
        self._own_keys = itertools.count(-1, -1)

    def declare(self, kind: type[Ping]) -> str:
        """Have Godot know a type, and return its name."""
        if kind.__name__ not in self._classes:
            base = self.declare(next(each for each in kind.__mro__[1:] if issubclass(each, Ping)))
            defaults = {each.name: default_of(each) for each in dataclasses.fields(kind)}
            defaults = {
                name: value
                for name, value in defaults.items()
                if name not in BUILT_IN_FIELDS or value != getattr(Ping, name)
            }
            self.effects.append(["type", kind.__name__, base, to_godot(kind.__name__, defaults)])
            self._classes[kind.__name__] = kind
        return kind.__name__

    def receive(self, message: dict[str, Any]) -> Ping:
        """The one copy of an emission, brought up to date."""
        key, (source, start_time, placed) = message["ping"], message["emission"]
        if key not in self._live:
            kind = self._class_of(message["lineage"])
            ping = object.__new__(kind)
            vars(ping).update({each.name: default_of(each) for each in dataclasses.fields(kind)})
            self._hold(key, ping, None)
        ping, life = self._live[key]
        vars(ping).update(message["built_in"], **from_godot(message["own"]))
        vars(ping)["falloff"] = Falloff(ping.falloff)
        life.source, life.start_time, life.placed = (
            GodotObject.described(source),
            start_time,
            placed,
        )
        return ping

    def write_back(self, ping: Ping, message: dict[str, Any]) -> None:
        """Give Godot the fields that a handler has changed, for the responders after it."""
        now = {name: to_godot(name, getattr(ping, name, None)) for name in message["own"]}
        changed = {
            name: now[name] for name in now if encode(now[name]) != encode(message["own"][name])
        }
        if changed:
            self.effects.appendleft(["change", message["ping"], changed])

    def emit(
        self, emitter: int, ping: Ping, source: object, place: object, *, placed: bool
    ) -> None:
        if not isinstance(ping, Ping):
            raise TypeError(f"ping must be an instance of Ping, not {type(ping).__name__}")
        if ping.is_live:
            raise ValueError(f"ping {type(ping).__name__} is still live; emit a new one")
        if placed and not ping._has_own_position:
            vars(ping)["position"] = place
        # A field that Python leaves at Ping's default takes the default of the GDScript type.
        fields = {name: getattr(ping, name) for name in BUILT_IN_FIELDS}
        fields = {name: value for name, value in fields.items() if value is not getattr(Ping, name)}
        fields = to_godot(type(ping).__name__, fields | own_fields(ping))
        name, key = self.declare(type(ping)), next(self._own_keys)
        self._hold(key, ping, source).placed = placed
        self.effects.append(["emit", emitter, key, name, fields, placed])
        self._unsent.append((ping, fields))

    def finish_emits(self) -> None:
        """A ping's own fields may still be set after the emit, until the callback returns."""
        while self._unsent:
            ping, fields = self._unsent.popleft()
            fields.update(to_godot(type(ping).__name__, own_fields(ping)))

    def end(self, key: int) -> Ping | None:
        if key not in self._live:
            return None
        ping, life = self._live.pop(key)
        life.is_live = False
        return ping

    def _hold(self, key: int, ping: Ping, source: object) -> RemoteLife:
        life = ping._life = RemoteLife(self, key, ping, source)
        self._live[key] = ping, life
        return life

    def _class_of(self, lineage: list[str]) -> type[Ping]:
        """The class with the type's name. If Python has none, one is made below the nearest."""
        name = lineage[0]
        if name in self._classes:
            return self._classes[name]
        base = self._class_of(lineage[1:])
        if (name, base) not in self._stand_ins:
            self._stand_ins[name, base] = type(name, (base,), {})
        return self._stand_ins[name, base]
