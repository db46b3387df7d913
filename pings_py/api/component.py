"""The base class of components, which run the same in a `World` and on a Godot node."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol, TypeAlias, TypeVar

from ..protocol import checks
from ..protocol.constants import TO_CLIENTS, TO_SERVER, UPDATE_SLOTS
from ..protocol.enums import Condition, PrePhysics
from ..protocol.replies import ACTIVE_FLAG, AI_ACTIVE_FLAG, PRE_PHYSICS_FLAG
from .ping import Ping
from .remote import remote_methods
from .responder import Handlers, handlers_of
from .signal import Signal

_Ping = TypeVar("_Ping", bound=Ping)
# Each is what the call is for, which may be gone by its turn, then a callback and its arguments.
Calls: TypeAlias = list[tuple[Any, ...]]
_CALLBACKS = {
    "ready": (),
    "update": ("slot", "dt"),
    "pre_physics": ("dt",),
    "activation_changed": ("active",),
    "ai_changed": ("active",),
}


class Component:
    """A part of a game object. Override the callbacks, and mark handlers with `@responds_to`."""

    remote_caller = 0
    """While a remote call runs, the peer that made it."""

    # Class attributes, so that a subclass's __init__ needn't call this one's.
    _pings_attachment: Attachment | None = None
    _conditions = 0
    _ignores_ai = 0
    _pre_physics = PrePhysics.NEVER

    def __init_subclass__(cls, **options: Any) -> None:
        """A callback with the wrong arguments fails here, once, and not on every step."""
        super().__init_subclass__(**options)
        for name, arguments in _CALLBACKS.items():
            if inspect.isfunction(method := vars(cls).get(name)):
                checks.callback(name, method, "self", *arguments)
                if inspect.iscoroutinefunction(method):
                    raise TypeError(f"{name} of {cls.__name__} can't be async")

    def ready(self) -> None:
        """Called once it is attached."""

    def update(self, slot: int, dt: float) -> None:
        """Called at the end of each step, for each slot that votes."""

    def pre_physics(self, dt: float) -> None:
        """Called before the physics step, as `set_pre_physics` says."""

    def activation_changed(self, active: bool) -> None:
        """Called when its object wakes or falls asleep, whatever the AI mode."""

    def ai_changed(self, active: bool) -> None:
        """Called when its object's AI is activated or deactivated."""

    def set_update(self, slot: int, condition: Condition, needs_ai: bool = True) -> None:
        """Give one of the four update slots its rule. It counts from the next step on."""
        slot = checks.whole("slot", slot, 0, UPDATE_SLOTS - 1)
        condition = checks.member_of(Condition)("condition", condition)
        ignores_ai = not checks.flag("needs_ai", needs_ai)
        self._conditions = self._conditions & ~(0xFF << 8 * slot) | condition << 8 * slot
        self._ignores_ai = self._ignores_ai & ~(1 << slot) | ignores_ai << slot
        if self._pings_attachment:
            self._pings_attachment.rules_changed()

    def set_pre_physics(self, rule: PrePhysics) -> None:
        """Say when `pre_physics` is called. This is no vote."""
        self._pre_physics = checks.member_of(PrePhysics)("rule", rule)
        if self._pings_attachment:
            self._pings_attachment.rules_changed()

    @property
    def active(self) -> bool:
        """Whether its object is awake. One with no activator always is."""
        return bool(self._pings_attachment and self._pings_attachment.flags & ACTIVE_FLAG)

    @property
    def ai_active(self) -> bool:
        """Whether its object's AI is active, as of the last step."""
        return bool(self._pings_attachment and self._pings_attachment.flags & AI_ACTIVE_FLAG)

    @property
    def time(self) -> float:
        """The sum of all steps, in seconds."""
        return self._pings_attached().time

    @property
    def body(self) -> object:
        """Its object, as the `source` of that object's pings shows it."""
        return self._pings_attached().body

    @property
    def position(self) -> checks.Point:
        """Its object's. Assigning it moves the object with everything below it."""
        return self._pings_attached().position

    @position.setter
    def position(self, value: Sequence[float]) -> None:
        self._pings_attached().move(checks.point("position", value))

    def emit(self, ping: _Ping) -> _Ping:
        """Emit a ping with its object as the source."""
        self._pings_attached().emit(ping, placed=True)
        return ping

    def broadcast(self, ping: _Ping) -> _Ping:
        """Emit a ping with no place, with its object as the source."""
        self._pings_attached().emit(ping, placed=False)
        return ping

    def signal(self, name: str, *arguments: object) -> None:
        """Tell its node: fires `signalled`, here and in Godot."""
        name = checks.name("name", name)
        self._pings_attached().signal(name, arguments)
        for callback in self.signalled:
            callback(name, arguments)

    def call_server(self, method: str, *arguments: object) -> None:
        """Call a `@remote()` method of its twin on the server. With no network that is itself."""
        self._call_twin(TO_SERVER, method, arguments)

    def call_client(self, peer_id: int, method: str, *arguments: object) -> None:
        """On the server, call a `@remote()` method of its twin on one client."""
        self._call_twin(checks.whole("peer_id", peer_id, 1, 2**31 - 1), method, arguments)

    def call_clients(self, method: str, *arguments: object) -> None:
        """On the server, call a `@remote()` method of its twin on every client."""
        self._call_twin(TO_CLIENTS, method, arguments)

    @cached_property
    def signalled(self) -> Signal:
        """Fires with the name and the tuple of arguments of each `signal` call."""
        return Signal("name", "arguments")

    def _call_twin(self, to: int, method: str, arguments: tuple[object, ...]) -> None:
        kind: type = type(self)
        if checks.name("method", method) not in remote_methods(kind):
            raise ValueError(f"{kind.__name__} has no method {method} marked with @remote()")
        self._pings_attached().call_twin(to, method, arguments)

    def _pings_attached(self) -> Attachment:
        if self._pings_attachment is None:
            raise RuntimeError(f"{type(self).__name__} isn't attached; wait for its ready()")
        return self._pings_attachment

    def _pings_handlers(self) -> Handlers:
        return handlers_of(self)

    def _pings_detached(self) -> None:
        """For the library's own components, which hold more than an attachment."""


class Attachment(Protocol):
    """A component's place in a host. A `World` and a Godot node each fill in the empty methods."""

    component: Component
    flags: int = 0
    """From `Votes`."""

    @property
    def time(self) -> float: ...
    @property
    def body(self) -> object: ...
    @property
    def position(self) -> checks.Point: ...
    def move(self, position: checks.Point) -> None: ...
    def emit(self, ping: Ping, *, placed: bool) -> None: ...
    def signal(self, name: str, arguments: tuple[object, ...]) -> None: ...
    def rules_changed(self) -> None: ...
    def call_twin(self, to: int, method: str, arguments: tuple[object, ...]) -> None: ...

    def attach(self) -> None:
        self.component._pings_attachment = self

    def detach(self) -> None:
        self.component._pings_attachment = None
        self.component._pings_detached()

    def rules(self) -> dict[str, object]:
        """The component's columns of `PutComponents`."""
        own = self.component
        return {
            "conditions": own._conditions,
            "ignores_ai": own._ignores_ai,
            "pre_physics": own._pre_physics,
        }

    def add_rules(self, rules: Mapping[str, int]) -> None:
        """Give the component those of these columns' rules for which it has none of its own."""
        own = self.component
        for slot in range(UPDATE_SLOTS):
            if not own._conditions >> 8 * slot & 0xFF:
                own._conditions |= rules["conditions"] & 0xFF << 8 * slot
                own._ignores_ai |= rules["ignores_ai"] & 1 << slot
        own._pre_physics = own._pre_physics or PrePhysics(rules["pre_physics"])

    def take_flags(self, flags: int) -> Calls:
        """Returns the callbacks that tell of the change."""
        changed, self.flags = self.flags ^ flags, flags
        calls: Calls = []
        if changed & ACTIVE_FLAG:
            calls.append((self, self.component.activation_changed, bool(flags & ACTIVE_FLAG)))
        if changed & AI_ACTIVE_FLAG:
            calls.append((self, self.component.ai_changed, bool(flags & AI_ACTIVE_FLAG)))
        return calls

    def due_updates(self, wanted: int, dt: float) -> Calls:
        """`wanted` is the flag of `pre_physics`, those of the slots, or none."""
        own, due = self.component, self.flags & wanted
        if due == PRE_PHYSICS_FLAG:
            return [(self, own.pre_physics, dt)]
        return [(self, own.update, slot, dt) for slot in range(UPDATE_SLOTS) if due >> slot & 1]

    def answer(self, method: str, arguments: Sequence[object], caller: int) -> None:
        """Run a `@remote()` method for a peer."""
        own = self.component
        outer, own.remote_caller = own.remote_caller, caller
        try:
            getattr(own, method)(*arguments)
        finally:
            own.remote_caller = outer


def attachment_of(component: Component) -> Attachment | None:
    return component._pings_attachment


def component_handlers(component: Component) -> Handlers:
    return component._pings_handlers()
