"""Anchors for sources that are plain objects, kept for as long as their pings live."""

from __future__ import annotations

from ..protocol.ids import NO_ID
from .anchor import Anchor
from .host import Host


class _StandIn(Anchor):
    """It counts as below the listener that its object is attached to, but outlasts that."""

    def __init__(self, host: Host, source: object) -> None:
        super().__init__(host, None, None, type(source).__name__, placed=False)
        self._parent = host.attached_to.get(id(source))
        self._key = None
        self.pings = 0


class Sources:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._stand_ins: dict[int, _StandIn] = {}

    def hold(self, source: object) -> int:
        """The id of the source's anchor. Each hold needs a `let_go`."""
        if source is None:
            return NO_ID
        if isinstance(source, Anchor):
            return source._id
        if id(source) not in self._stand_ins:
            self._stand_ins[id(source)] = _StandIn(self._host, source)
        stand_in = self._stand_ins[id(source)]
        stand_in.pings += 1
        return stand_in._id

    def let_go(self, source: object) -> None:
        if stand_in := self._stand_ins.get(id(source)):
            stand_in.pings -= 1
            if not stand_in.pings:
                self._stand_ins.pop(id(source)).remove()
