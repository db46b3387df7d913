"""Listeners and the forwards between them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar, Unpack

from ..core.ids import NO_ID
from . import checks
from .anchor import Anchor, member
from .locality import Locality
from .ping import Ping, ping_type
from .responder import Options, Responder, Wish, handlers_of

if TYPE_CHECKING:
    from .host import Host

_Ping = TypeVar("_Ping", bound=Ping)


class ListenerEntry:
    """A listener's row in the core, which has an id apart from its anchor's."""

    def __init__(self, listener: Listener) -> None:
        self._id = NO_ID
        self.listener = listener

    def _row(self) -> dict[str, object]:
        listener = self.listener
        return {
            "name": listener.name,
            "anchor": listener._id,
            "body": (listener.parent or listener)._id,
            "radius": listener.radius,
            "enabled": listener.enabled,
            "categories": listener.categories,
        }


class Listener(Anchor):
    """A sphere that hears pulses and hands them to responders. Made by `World.add_listener`."""

    def __init__(
        self,
        host: Host,
        position: Sequence[float] | None,
        parent: Anchor | None,
        name: str | None,
        *,
        radius: float,
        enabled: bool,
        categories: Iterable[str],
    ) -> None:
        self._radius = checks.radius("radius", radius)
        self._enabled = checks.flag("enabled", enabled)
        self._categories = checks.list_of("categories", categories, checks.name)
        placed = position is not None or parent is not None or self._radius < math.inf
        super().__init__(host, position, parent, name, placed=placed)
        self._responders: dict[int, Responder] = {}
        self._forwards: dict[Forward, None] = {}
        self._entry = ListenerEntry(self)
        host.listeners.register(self._entry)

    @property
    def radius(self) -> float:
        """With `math.inf` it is global, and hears every pulse after the others."""
        return self._radius

    @radius.setter
    def radius(self, value: float) -> None:
        self._radius = checks.radius("radius", value)
        self._placed |= self._radius < math.inf
        self._changed()

    @property
    def enabled(self) -> bool:
        return self._enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        if checks.flag("enabled", value) != self._enabled:
            self._enabled = bool(value)
            self._host.listeners.changed(self._entry)

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories that it keeps to. With none it hears all."""
        return self._categories

    @categories.setter
    def categories(self, value: Iterable[str]) -> None:
        self._categories = checks.list_of("categories", value, checks.name)
        self._host.listeners.changed(self._entry)

    def on(
        self,
        type: type[_Ping],  # noqa: A002
        callable: Callable[[_Ping, Locality], object],  # noqa: A002
        **options: Unpack[Options],
    ) -> Responder:
        """Call `callable(ping, locality)` for each pulse of this type or a subtype."""
        self._check_alive()
        wish = Wish.checked(type, options)
        return Responder(self, [(checks.callback("callable", callable, "ping", "locality"), wish)])

    def attach(self, object: object) -> Responder:  # noqa: A002
        """Make an object one responder, with its `@responds_to` methods as the handlers."""
        self._check_alive()
        if isinstance(object, type):
            raise TypeError(f"object must be an instance, not the class {object.__name__}")
        if id(object) in self._responders:
            raise ValueError(f"object {object!r:.60} is already attached to {self.name}")
        if not (handlers := handlers_of(object)):
            raise TypeError(f"object {object!r:.60} has no method marked with @responds_to")
        return Responder(self, handlers, object)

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
        return self._enabled and self._id != NO_ID

    def _changed(self) -> None:
        super()._changed()
        self._host.listeners.changed(self._entry)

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
