"""The tree of anchors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...protocol.checks import ORIGIN, Point
from ...protocol.commands import PutAnchors, PutMembers
from ...protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from .host import Entry, Host


class MemberEntry(Entry[str]):
    put = PutMembers


class AnchorEntry(Entry[Any]):
    put = PutAnchors

    def __init__(self, host: Host, owner: object, name: str | None, *, placed: bool) -> None:
        super().__init__(host, owner)
        self.name = name or f"{type(owner).__name__}{self.id >> INDEX_BITS}"
        self.key: str | None = None
        """What a save calls it."""
        self.placed = placed
        self.position = self.facing = ORIGIN
        self.parent: AnchorEntry | None = None
        self.children: dict[AnchorEntry, None] = {}
        self.role: Entry[Any] | None = None
        """Its second entry, if it is a listener, an activator or an observer."""
        self.attachments: dict[Entry[Any], None] = {}
        self.membership: MemberEntry | None = None

    def row(self) -> dict[str, object]:
        return {
            "name": self.name,
            "parent": self.parent.id if self.parent else NO_ID,
            "position": self.position,
            "facing": self.facing,
            "placed": self.placed,
        }

    def check_alive(self) -> None:
        if not self.id:
            raise ValueError(f"{self.name} has been removed")

    def move(self, position: Point) -> None:
        self.position = position
        if not self.placed:
            self.placed = True
            self.changed()
        elif self.id:
            self.host.moves[self.id & INDEX_MASK] = position

    assign = move
    """What a user's assignment does. The lab has a level's nodes take along what is below them."""

    def turn(self, facing: Point) -> None:
        self.facing = facing
        if self.id:
            self.host.turns[self.id & INDEX_MASK] = facing

    def join(self, team: str) -> None:
        if self.membership:
            self.membership.remove()
        self.membership = MemberEntry(self.host, team, anchor=self.id, team=team) if team else None

    def set_parent(self, parent: AnchorEntry | None) -> None:
        if self.parent:
            del self.parent.children[self]
        self.parent = parent
        if parent:
            parent.children[self] = None
        self.changed()
        if self.role:
            self.role.changed()  # A listener's object is its parent.

    def lineage(self) -> Iterator[AnchorEntry]:
        """Itself, then its ancestors."""
        anchor: AnchorEntry | None = self
        while anchor:
            yield anchor
            anchor = anchor.parent

    def subtree(self) -> Iterator[AnchorEntry]:
        """Itself, then all that lies below it."""
        waiting = [self]
        while waiting:
            anchor = waiting.pop()
            waiting += anchor.children
            yield anchor

    def remove(self) -> None:
        """This one alone. It still knows its parent, which forgets it."""
        if not self.id:
            return
        if self.parent:
            self.parent.children.pop(self, None)
        if self.role:
            self.role.remove()
        self.join("")
        for attachment in list(self.attachments):
            attachment.remove()
        self.host.moves.pop(self.id & INDEX_MASK, None)
        self.host.turns.pop(self.id & INDEX_MASK, None)
        super().remove()


def shown_source(source: object) -> Any:
    """Inside, a source that is an anchor is its entry. Users see the anchor, until it goes."""
    if isinstance(source, AnchorEntry):
        return source.owner if source.id else None
    return source
