"""Listeners and the forwards between them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar, Unpack, cast

from ..protocol import checks
from ..protocol.ids import INDEX_MASK, NO_ID
from .anchor import Anchor, member
from .component import Component
from .locality import Locality
from .ping import Ping, ping_type
from .registry import Entry
from .responder import Options, Responder, Wish, handlers_of
from .setting import Setting

if TYPE_CHECKING:
    from .host import Host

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
        self._facing = facing
        self._responders: dict[int, Responder] = {}
        self._forwards: dict[Forward, None] = {}
        self._entry = Entry(self, self._listener_row)
        host.listeners.register(self._entry)
        self._first_id = self._entry._id
        """Still there when the listener is removed, for `explain`."""

    @property
    def facing(self) -> checks.Point:
        """The direction of its cone."""
        return self._facing

    @facing.setter
    def facing(self, value: Sequence[float]) -> None:
        self._facing = checks.direction("facing", value)
        if self._id:
            self._host.turns[self._id & INDEX_MASK] = self._facing

    def on(
        self,
        type: type[_Ping],  # noqa: A002
        callable: Callable[[_Ping, Locality], object],  # noqa: A002
        *,
        key: str | None = None,
        **options: Unpack[Options],
    ) -> Responder:
        """Call `callable(ping, locality)` for each pulse of this type or a subtype."""
        self._check_alive()
        wish = Wish.checked(type, options)
        function = checks.callback("callable", callable, "ping", "locality")
        return Responder(self, [(function, wish)], key=checks.key(key))

    def attach(self, object: object, *, key: str | None = None) -> Responder:  # noqa: A002
        """Make an object one responder, with its `@responds_to` methods as the handlers.

        A `Component` also gets its updates, and needs no handlers.
        """
        if isinstance(object, Component):
            return cast("Responder", super().attach(object, key=key))
        self._check_alive()
        if isinstance(object, type):
            raise TypeError(f"object must be an instance, not the class {object.__name__}")
        if id(object) in self._responders:
            raise ValueError(f"object {object!r:.60} is already attached to {self.name}")
        if not (handlers := handlers_of(object)):
            raise TypeError(f"object {object!r:.60} has no method marked with @responds_to")
        return Responder(self, handlers, object, checks.key(key))

    def forward_to(
        self, other: Listener, types: Iterable[type[Ping]] | None = None, shields: bool = False
    ) -> Forward:
        """Pass pulses on to another listener, after this one's responders.

        With `shields`, the other gets those types only by forwarding, while this one is enabled.
        """
        self._check_alive()
        if member(self._host, "other", other, Listener) is self:
            raise ValueError(f"other is {self.name} itself, and a listener can't forward to that")
        kinds = () if types is None else checks.list_of("types", types, ping_type)
        return Forward(self, other, kinds, checks.flag("shields", shields))

    @property
    def _listens(self) -> bool:
        return self.enabled and self._id != NO_ID

    def _changed(self) -> None:
        super()._changed()
        self._host.listeners.changed(self._entry)

    def _setting_changed(self) -> None:
        self._host.listeners.changed(self._entry)
        if not self._placed and self.radius < math.inf:
            self.position = self.position

    def _listener_row(self) -> dict[str, object]:
        body = self.parent or self
        settings = Setting.values(self) | {"max_range": self.max_range or math.inf}
        return {"name": self.name, "anchor": self._id, "body": body._id, **settings}

    def _unregister(self) -> None:
        for responder in list(self._responders.values()):
            responder.remove()
        for forward in list(self._forwards):
            forward.remove()
        self._host.listeners.unregister(self._entry)
        super()._unregister()


class Forward:
    """What `Listener.forward_to` returns."""

    def __init__(
        self, forwarder: Listener, target: Listener, kinds: Iterable[type[Ping]], shields: bool
    ) -> None:
        self._id = NO_ID
        self._ends = forwarder, target
        self._types = tuple(map(forwarder._host.type_id, kinds))
        self._shields = shields
        forwarder._host.forwards.register(self)
        for listener in self._ends:
            listener._forwards[self] = None

    def remove(self) -> None:
        """Stop forwarding, from the next step on. Doing so twice is harmless."""
        self._ends[0]._host.forwards.unregister(self)
        for listener in self._ends:
            listener._forwards.pop(self, None)

    def _row(self) -> dict[str, object]:
        forwarder, target = self._ends
        return {
            "listener": forwarder._entry._id,
            "targets": (target._entry._id,),
            "types": self._types,
            "shields": self._shields,
        }
