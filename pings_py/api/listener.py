"""Listeners and the forwards between them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar, Unpack, cast

from ..protocol import checks
from .anchor import Anchor, member
from .component import Component
from .locality import Locality
from .ping import Ping, ping_type
from .responder import HandlerSpec, Options, Responder, handlers_of
from .setting import Setting
from .tables.host import Host
from .tables.listeners import ForwardRecord, ListenerRecord

_Ping = TypeVar("_Ping", bound=Ping)


class Listener(Anchor):
    """A sphere that hears pulses and hands them to responders. Made by `World.add_listener`."""

    radius = Setting(checks.radius)
    """With `math.inf` it is global, and hears every pulse after the others."""
    enabled = Setting(checks.flag)
    categories = Setting(lambda field, value: checks.list_of(field, value, checks.name))
    """The categories that it keeps to. With none it hears all."""
    mask = Setting(checks.mask)
    """It hears only pings that have one of these bits in their `layers`."""
    team = Setting(checks.text)
    """Its side, which its object's pings are on too."""
    max_range = Setting(checks.radius)
    """It hears nothing from further away, however large the ping. 0 is no such limit."""
    cone_angle = Setting(checks.angle)
    """The full width, in degrees, of the cone round `facing` in which it senses."""

    def __init__(
        self,
        host: Host,
        position: Sequence[float] | None,
        parent: Anchor | None,
        name: str | None,
        facing: Sequence[float],
        **settings: object,
    ) -> None:
        Setting.fill(self, settings)
        facing = checks.direction("facing", facing)
        placed = position is not None or parent is not None or self.radius < math.inf
        super().__init__(host, position, parent, name, placed=placed)
        self._anchor.facing = facing
        self._record = self._anchor.role = ListenerRecord(self._anchor)

    @property
    def facing(self) -> checks.Point:
        """The direction of its cone."""
        return self._anchor.facing

    @facing.setter
    def facing(self, value: Sequence[float]) -> None:
        self._anchor.turn(checks.direction("facing", value))

    def on(
        self,
        type: type[_Ping],  # noqa: A002
        callable: Callable[[_Ping, Locality], object],  # noqa: A002
        *,
        key: str | None = None,
        **options: Unpack[Options],
    ) -> Responder:
        """Call `callable(ping, locality)` for each pulse of this type or a subtype."""
        self._anchor.check_alive()
        spec = HandlerSpec.checked(type, options)
        function = checks.callback("callable", callable, "ping", "locality")
        return Responder(self._record, [(function, spec)], key=checks.key(key))

    def attach(self, object: object, *, key: str | None = None) -> Responder:  # noqa: A002
        """Make an object one responder, with its `@responds_to` methods as the handlers.

        A `Component` also gets its updates, and needs no handlers.
        """
        if isinstance(object, Component):
            return cast("Responder", super().attach(object, key=key))
        self._anchor.check_alive()
        if isinstance(object, type):
            raise TypeError(f"object must be an instance, not the class {object.__name__}")
        if id(object) in self._record.responders:
            raise ValueError(f"object {object!r:.60} is already attached to {self.name}")
        if not (handlers := handlers_of(object)):
            raise TypeError(f"object {object!r:.60} has no method marked with @responds_to")
        return Responder(self._record, handlers, object, checks.key(key))

    def forward_to(
        self, other: Listener, types: Iterable[type[Ping]] | None = None, shields: bool = False
    ) -> Forward:
        """Pass pulses on to another listener, after this one's responders.

        With `shields`, the other gets those types only by forwarding, while this one is enabled.
        """
        self._anchor.check_alive()
        if member(self._anchor.host, "other", other, Listener) is self._anchor:
            raise ValueError(f"other is {self.name} itself, and a listener can't forward to that")
        kinds = () if types is None else checks.list_of("types", types, ping_type)
        return Forward(self, other, kinds, checks.flag("shields", shields))

    def _parent_changed(self) -> None:
        self._record.changed()

    def _setting_changed(self) -> None:
        self._record.changed()
        if not self._anchor.placed and self.radius < math.inf:
            self._anchor.move(self.position)


def listener_record(self: Listener) -> ListenerRecord:
    return self._record


class Forward:
    """What `Listener.forward_to` returns."""

    def __init__(
        self, forwarder: Listener, target: Listener, kinds: Iterable[type[Ping]], shields: bool
    ) -> None:
        ends = listener_record(forwarder), listener_record(target)
        self._record = ForwardRecord(*ends, kinds, shields)

    def remove(self) -> None:
        """Stop forwarding, from the next step on. Doing so twice is harmless."""
        self._record.remove()
