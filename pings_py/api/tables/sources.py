"""Anchors for sources that are plain objects, kept for as long as their pings live."""

from __future__ import annotations

from ...protocol.ids import NO_ID
from .anchors import AnchorRecord
from .host import Host


class _PlainAnchor(AnchorRecord):
    """It counts as below the listener that its object is attached to, but outlasts that."""

    def __init__(self, host: Host, source: object) -> None:
        super().__init__(host, source, type(source).__name__, placed=False)
        self._listener = host.attached_to.get(id(source))
        self.pings = 0

    def row(self) -> dict[str, object]:
        return super().row() | {"parent": self._listener.id if self._listener else NO_ID}


class PlainSources:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._anchors: dict[int, _PlainAnchor] = {}

    def hold(self, source: object) -> int:
        """The id of the source's anchor. Each hold needs a `let_go`."""
        if id(source) not in self._anchors:
            self._anchors[id(source)] = _PlainAnchor(self._host, source)
        anchor = self._anchors[id(source)]
        anchor.pings += 1
        return anchor.id

    def let_go(self, source: object) -> None:
        anchor = self._anchors[id(source)]
        anchor.pings -= 1
        if not anchor.pings:
            self._anchors.pop(id(source)).remove()
