"""A Python object's place on a Godot node."""

from __future__ import annotations

from typing import Any, TypeAlias

from ...api.component import Component, add_rules, component_handlers, rules_of, set_attachment
from ...api.ping import Ping
from ...api.remote import remote_methods
from ...api.responder import handlers_of
from ...protocol import checks
from .remote_pings import RemotePings
from .values import GodotObject, to_godot

# The objects that have moved since Godot last heard: the key of who moved each, and where to.
Moves: TypeAlias = dict[GodotObject | None, tuple[int, checks.Point]]


class NodeAttachment:
    def __init__(self, key: int, thing: object, pings: RemotePings, moves: Moves) -> None:
        self.key, self._pings, self._moves = key, pings, moves
        self._effects = pings.exchange.effects
        self.thing = thing
        self.component = thing if isinstance(thing, Component) else None
        self.handlers = component_handlers(self.component) if self.component else handlers_of(thing)
        self.body: GodotObject | None = None
        self.reported_position: checks.Point = checks.ORIGIN

    def __str__(self) -> str:
        return f"{type(self.thing).__name__} on {self.body.name if self.body else 'its node'}"

    def attach(self, inspector_rules: dict[str, Any]) -> None:
        """Ask for the handlers, and add the rules that Python has set to the inspector's."""
        first_of_method: dict[int, int] = {}
        for index, (method, spec) in enumerate(self.handlers):
            filters = {name: value for name, value in spec.options.items() if name != "threaded"}
            threaded = bool(spec.options.get("threaded"))
            kind = self._pings.exchange.types.declare(spec.kind)
            first = first_of_method.setdefault(id(method), index)
            self._effects.append(["handler", self.key, index, first, kind, filters, threaded])
        if component := self.component:
            add_rules(component, inspector_rules)
            for name, callers in remote_methods(type(component)).items():
                self._effects.append(["remote", self.key, name, int(callers)])
            set_attachment(component, self)
            self.rules_changed()

    @property
    def time(self) -> float:
        return self._pings.exchange.time

    @property
    def position(self) -> checks.Point:
        return self._moves[self.body][1] if self.body in self._moves else self.reported_position

    def move(self, position: checks.Point) -> None:
        self.reported_position = position
        self._moves[self.body] = self.key, position

    def emit(self, ping: Ping, *, placed: bool) -> None:
        # Unless this call has moved the object, Godot knows best where it is.
        has_moved = self.body in self._moves
        self._pings.emit(
            self.key, ping, self.body, self.position, placed=placed, is_sure_of_place=has_moved
        )

    def signal(self, name: str, arguments: tuple[object, ...]) -> None:
        converted = to_godot(f"an argument of signal {name}", list(arguments))
        # Whoever gets the signal must find the ping in hand changed, and the object moved.
        if emission := self._pings.in_hand:
            emission.send_edits()
        if self.body in self._moves:
            self._effects.append(["move", self.key, to_godot("position", self.position)])
        self._effects.append(["signal", self.key, name, converted])

    def call_twin(self, to: int, method: str, arguments: tuple[object, ...]) -> None:
        converted = to_godot(f"an argument of {method}", list(arguments))
        self._effects.append(["call", self.key, to, method, converted])

    def rules_changed(self) -> None:
        assert self.component
        self._effects.append(["rules", self.key, *rules_of(self.component).values()])
