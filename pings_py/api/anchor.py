"""An object's identity in a world."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from ..protocol import checks
from ..protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID

if TYPE_CHECKING:
    from .attachment import Seat
    from .component import Component
    from .host import Host
    from .responder import Responder

_Anchor = TypeVar("_Anchor", bound="Anchor")


class Anchor:
    """Something with a position and perhaps a parent. Made by `World.add_anchor`."""

    def __init__(
        self,
        host: Host,
        position: Sequence[float] | None,
        parent: Anchor | None,
        name: str | None,
        *,
        placed: bool = True,
    ) -> None:
        self._host = host
        self._id = NO_ID
        self._parent = None if parent is None else member(host, "parent", parent, Anchor)
        self._position: checks.Point
        if position is None:
            self._position = self._parent._position if self._parent else checks.ORIGIN
        else:
            self._position = checks.point("position", position)
        self._placed = placed
        self._facing: checks.Point = checks.ORIGIN
        self._seats: dict[Seat, None] = {}
        self._children: dict[Anchor, None] = {}
        self._name = name if name is None else checks.name("name", name)
        host.anchors.register(self)
        self._name = self._name or f"{type(self).__name__}{self._id >> INDEX_BITS}"
        self._key: str | None = self._name
        """What a save calls it."""
        if self._parent:
            self._parent._children[self] = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._name}{'' if self._id else ', removed'}>"

    @property
    def name(self) -> str:
        """What messages call it."""
        return str(self._name)

    @property
    def position(self) -> checks.Point:
        """In world space. Moving a parent doesn't move its children."""
        return self._position

    @position.setter
    def position(self, value: Sequence[float]) -> None:
        self._position = checks.point("position", value)
        if not self._placed:
            self._placed = True
            self._host.anchors.changed(self)
        elif self._id:
            self._host.moves[self._id & INDEX_MASK] = self._position

    @property
    def parent(self) -> Anchor | None:
        return self._parent

    @parent.setter
    def parent(self, value: Anchor | None) -> None:
        self._check_alive()
        if value is not None and self in member(self._host, "parent", value, Anchor)._lineage():
            raise ValueError(f"parent of {self.name} can't be itself or lie below it")
        self._leave_parent()
        self._parent = value
        if value:
            value._children[self] = None
        self._changed()

    def attach(self, component: Component, *, key: str | None = None) -> Responder | Seat:
        """Add a component, which answers pings through the nearest listener from here upwards."""
        from .attachment import Seat, seat_component

        key = checks.key(key)
        attached = seat_component(self, component)
        if responder := attached.responder if isinstance(attached, Seat) else attached:
            responder._key = key
        return attached

    def remove(self) -> None:
        """Free it and everything below it, at once. Doing so twice is harmless."""
        self._leave_parent()
        doomed = [self]
        while doomed:
            anchor = doomed.pop()
            doomed += anchor._children
            anchor._children = {}
            anchor._unregister()

    def _lineage(self) -> Iterator[Anchor]:
        """Itself, then its ancestors."""
        anchor: Anchor | None = self
        while anchor:
            yield anchor
            anchor = anchor._parent

    def _leave_parent(self) -> None:
        if self._parent:
            self._parent._children.pop(self, None)

    def _changed(self) -> None:
        self._host.anchors.changed(self)

    def _unregister(self) -> None:
        for seat in list(self._seats):
            seat.remove()
        if self._id:
            self._host.moves.pop(self._id & INDEX_MASK, None)
            self._host.turns.pop(self._id & INDEX_MASK, None)
            self._host.anchors.unregister(self)

    def _check_alive(self) -> None:
        if not self._id:
            raise ValueError(f"{self.name} has been removed")

    def _row(self) -> dict[str, object]:
        return {
            "name": self._name,
            "parent": self._parent._id if self._parent else NO_ID,
            "position": self._position,
            "facing": self._facing,
            "placed": self._placed,
        }


def member(host: Host, field: str, value: object, kind: type[_Anchor]) -> _Anchor:
    """Check that a value is one of this world's anchors, and still there."""
    if not isinstance(value, kind):
        raise checks.wrong_type(field, f"a world's {kind.__name__}", value)
    if value._host is not host:
        raise ValueError(f"{field} {value.name} belongs to another world")
    if not value._id:
        raise ValueError(f"{field} {value.name} has been removed")
    return value
