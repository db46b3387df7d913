"""An object's identity in a world."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, cast

from ..protocol import checks
from .attachment import WorldAttachment, attach_component
from .component import Component
from .responder import Responder
from .tables.anchors import AnchorEntry
from .tables.host import Host


class AnchorSpec(NamedTuple):
    """The arguments that every kind of anchor takes, as the user gave them."""

    position: Sequence[float] | None
    parent: Anchor | None
    name: str | None
    key: str | None


class Anchor:
    """Something with a position and perhaps a parent. Made by `World.add_anchor`."""

    def __init__(self, host: Host, spec: AnchorSpec, *, placed: bool = True) -> None:
        key = checks.key(spec.key)
        parent = None if spec.parent is None else member(host, "parent", spec.parent)
        if spec.position is None:
            position = parent.position if parent else checks.ORIGIN
        else:
            position = checks.point("position", spec.position)
        name = key if spec.name is None else checks.name("name", spec.name)
        self._anchor = anchor = AnchorEntry(host, self, name, placed=placed)
        anchor.key, anchor.position = key or anchor.name, position
        if parent:
            anchor.set_parent(parent)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}{'' if self._anchor.id else ', removed'}>"

    @property
    def name(self) -> str:
        """What messages call it."""
        return self._anchor.name

    @property
    def position(self) -> checks.Point:
        """In world space. Moving a parent doesn't move its children, but for a level's nodes."""
        return self._anchor.position

    @position.setter
    def position(self, value: Sequence[float]) -> None:
        self._anchor.assign(checks.point("position", value))

    @property
    def parent(self) -> Anchor | None:
        """The anchor that it lies below, and is removed with."""
        return cast("Anchor | None", self._anchor.parent and self._anchor.parent.owner)

    @parent.setter
    def parent(self, value: Anchor | None) -> None:
        self._anchor.check_alive()
        parent = None if value is None else member(self._anchor.host, "parent", value)
        if parent and self._anchor in parent.lineage():
            raise ValueError(f"parent of {self.name} can't be itself or lie below it")
        self._anchor.set_parent(parent)

    @property
    def team(self) -> str:
        """The side of its pings and of those from below it, and of listeners there with none."""
        return self._anchor.membership.owner if self._anchor.membership else ""

    @team.setter
    def team(self, value: str) -> None:
        self._anchor.check_alive()
        self._anchor.join(checks.text("team", value))

    def attach(
        self, component: Component, *, key: str | None = None
    ) -> Responder | WorldAttachment:
        """Add a component, which answers pings through the nearest listener from here upwards."""
        return attach_component(self._anchor, component, checks.key(key))

    def remove(self) -> None:
        """Free it and everything below it, at once. Doing so twice is harmless."""
        for anchor in self._anchor.subtree():
            anchor.remove()

    def _setting_changed(self) -> None:
        assert self._anchor.role
        self._anchor.role.changed()


def anchor_entry(anchor: Anchor) -> AnchorEntry:
    return anchor._anchor


def inner_source(source: object) -> object:
    """A source as the tables know it: an anchor's entry, or any other object itself."""
    return source._anchor if isinstance(source, Anchor) else source


def member(host: Host, field: str, value: object, kind: type[Anchor] = Anchor) -> AnchorEntry:
    """Check that a value is one of this world's anchors, and still there."""
    if not isinstance(value, kind):
        raise checks.wrong_type(field, f"a world's {kind.__name__}", value)
    anchor = value._anchor
    if anchor.host is not host:
        raise ValueError(f"{field} {anchor.name} belongs to another world")
    if not anchor.id:
        raise ValueError(f"{field} {anchor.name} has been removed")
    return anchor
