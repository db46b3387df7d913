"""A Python object's place on a Godot node."""

from __future__ import annotations

from typing import Any, TypeAlias

from ...api.component import Component
from ...api.ping import Ping
from ...api.remote import remote_methods
from ...api.responder import handlers_of
from ...protocol import checks
from ...protocol.commands import UPDATE_SLOTS
from ...protocol.enums import PrePhysics
from ...protocol.replies import ACTIVE_FLAG, AI_ACTIVE_FLAG, PRE_PHYSICS_FLAG
from .remote_pings import RemotePings
from .values import GodotObject, to_godot

# The objects that have moved since Godot last heard: the key of who moved each, and where to.
Moves: TypeAlias = dict[GodotObject | None, tuple[int, checks.Point]]


class NodeHome:
    def __init__(self, key: int, thing: object, pings: RemotePings, moves: Moves) -> None:
        self.key, self._pings, self._moves = key, pings, moves
        self.thing = thing
        self.component = thing if isinstance(thing, Component) else None
        self.handlers = handlers_of(thing)
        self.body: GodotObject | None = None
        self.reported_position: checks.Point = checks.ORIGIN

    def __str__(self) -> str:
        return f"{type(self.thing).__name__} on {self.body.name if self.body else 'its node'}"

    def settle_in(self, inspector_rules: dict[str, Any]) -> None:
        """Ask for the handlers, and add the rules that Python has set to the inspector's."""
        first_of_method: dict[int, int] = {}
        for index, (method, wish) in enumerate(self.handlers):
            filters = {name: value for name, value in wish.options.items() if name != "threaded"}
            threaded = bool(wish.options.get("threaded"))
            kind = self._pings.types.declare(wish.kind)
            first = first_of_method.setdefault(id(method), index)
            self._pings.effects.append(["handler", self.key, index, first, kind, filters, threaded])
        if component := self.component:
            for slot in range(UPDATE_SLOTS):
                if not component._conditions >> 8 * slot & 0xFF:
                    component._conditions |= inspector_rules["conditions"] & 0xFF << 8 * slot
                    component._ignores_ai |= inspector_rules["ignores_ai"] & 1 << slot
            component._pre_physics = component._pre_physics or PrePhysics(
                inspector_rules["pre_physics"]
            )
            for name, callers in remote_methods(type(component)).items():
                self._pings.effects.append(["remote", self.key, name, int(callers)])
            component._home = self
            self.rules_changed()

    def calls(self, flags: int, wanted: int, dt: float) -> list[tuple[Any, ...]]:
        """Take the node's flags, and list the callbacks that are due, with their arguments."""
        if not (component := self.component):
            return []
        changed, component._flags = component._flags ^ flags, flags
        calls: list[tuple[Any, ...]] = []
        if changed & ACTIVE_FLAG:
            calls.append((component.activation_changed, component.active))
        if changed & AI_ACTIVE_FLAG:
            calls.append((component.ai_changed, component.ai_active))
        if due := flags & wanted:
            calls += [
                (component.update, slot, dt) for slot in range(UPDATE_SLOTS) if due >> slot & 1
            ]
            if due & PRE_PHYSICS_FLAG:
                calls.append((component.pre_physics, dt))
        return calls

    @property
    def time(self) -> float:
        return self._pings.time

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
        if life := self._pings.in_hand:
            life.send_edits()
        if self.body in self._moves:
            self._pings.effects.append(["move", self.key, to_godot("position", self.position)])
        self._pings.effects.append(["signal", self.key, name, converted])

    def call_twin(self, to: int, method: str, arguments: tuple[object, ...]) -> None:
        converted = to_godot(f"an argument of {method}", list(arguments))
        self._pings.effects.append(["call", self.key, to, method, converted])

    def rules_changed(self) -> None:
        assert self.component
        self._pings.effects.append(["rules", self.key, *self.component._rules().values()])
