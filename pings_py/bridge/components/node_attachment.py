"""A Python object's place on a Godot node."""

from typing import Any, TypeAlias

from ...api.component import Attachment, Component, component_handlers
from ...api.ping import Ping, check_emittable, has_own_position
from ...api.remote import remote_methods
from ...api.responder import handlers_of
from ...protocol import checks
from ...protocol.clock import to_seconds
from .remote_pings import RemotePings
from .values import GodotObject, to_godot

# The objects that have moved since Godot last heard: the key of who moved each, and where to.
Moves: TypeAlias = dict[GodotObject | None, tuple[int, checks.Point]]


class NodeAttachment(Attachment):
    body: GodotObject | None = None
    reported_position = checks.ORIGIN

    def __init__(self, key: int, thing: object, pings: RemotePings, moves: Moves) -> None:
        self.key, self.thing = key, thing
        self._pings, self._effects, self._moves = pings, pings.effects, moves
        if isinstance(thing, Component):
            self.component, self.handlers = thing, component_handlers(thing)
        else:  # It only has handlers, so the callbacks are those of a component that does nothing.
            self.component, self.handlers = Component(), handlers_of(thing)

    def __str__(self) -> str:
        return f"{type(self.thing).__name__} on {self.body.name if self.body else 'its node'}"

    def start(self, inspector_rules: dict[str, Any]) -> None:
        """Ask for the handlers, add Python's rules to the inspector's, and call `ready`."""
        first_of_method: dict[int, int] = {}
        for index, (method, spec) in enumerate(self.handlers):
            kind = self._pings.types.declare(spec.kind)
            first = first_of_method.setdefault(id(method), index)
            self._effects.append(["handler", self.key, index, first, kind, spec.options])
        own_class: type = type(self.component)
        for name, callers in remote_methods(own_class).items():
            self._effects.append(["remote", self.key, name, int(callers)])
        self.add_rules(inspector_rules)
        self.rules_changed()
        self.attach()
        self.component.ready()

    @property
    def time(self) -> float:
        return to_seconds(self._pings.now)

    @property
    def position(self) -> checks.Point:
        return self._moves[self.body][1] if self.body in self._moves else self.reported_position

    def move(self, position: checks.Point) -> None:
        self.reported_position = position
        self._moves[self.body] = self.key, position

    def emit(self, ping: Ping, *, placed: bool) -> None:
        check_emittable(ping)
        kind = self._pings.types.declare(type(ping))
        emission = self._pings.start(ping, self.body, self.position, placed)
        # Unless this call has moved the object, Godot knows best where it is.
        at_source = placed and not (self.body in self._moves or has_own_position(ping))
        effect = ["emit", self.key, emission.key, kind, emission.unsent, placed, at_source]
        self._effects.append(effect)
        if "ended" in vars(ping):
            emission.watched(self.key)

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
        self._effects.append(["rules", self.key, *self.rules().values()])
