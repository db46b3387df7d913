"""Decides what is let in from a peer."""

from __future__ import annotations

from typing import Any

from ..api import checks
from .messages import Call, Emit, Entry, Move, Stop
from .schema import Replicated


class Inbox:
    """`rate` is what a client may send in a second. With None, the sender is the server."""

    def __init__(self, types: list[Replicated], rate: int | None) -> None:
        self._types, self._rate = types, rate
        # By peer: what it may still send, and when that was worked out.
        self._credit: dict[int, tuple[float, float]] = {}

    def forget(self, peer: int) -> None:
        self._credit.pop(peer, None)

    def admit(self, entry: Entry, peer: int, now: float, live: int) -> dict[str, Any]:
        """The entry for Godot to act on. Raises ValueError or TypeError with the reason not to.

        `live` is how many of the peer's pings are live here.
        """
        if not isinstance(entry, Stop):  # To drop a stop would only leave more to do.
            self._charge(peer, now)
        if isinstance(entry, (Emit, Move)):
            checks.point("position", entry.position)
            checks.radius("radius", entry.radius)
        admitted = entry._asdict() | {"kind": type(entry).__name__}
        if isinstance(entry, Emit):
            admitted["changes"] = self._fields_of(entry, live)
            admitted["origin"] = (
                peer if self._rate is not None or not entry.origin else entry.origin
            )
        elif not isinstance(entry, (Move, Stop, Call)):
            raise ValueError("it has said hello before")
        return admitted

    def _fields_of(self, ping: Emit, live: int) -> dict[str, Any]:
        kind = self._types[checks.whole("a type's number", ping.type, 0, len(self._types) - 1)]
        if self._rate is not None:
            if not kind.from_clients:
                raise ValueError(f"clients may not send {kind.name}")
            if live >= self._rate:
                raise ValueError(f"it has {live} live pings, which is all that client_rate allows")
        return kind.fields_of(ping.changes, is_from_client=self._rate is not None)

    def _charge(self, peer: int, now: float) -> None:
        if self._rate is None:
            return
        credit, since = self._credit.get(peer, (self._rate, now))
        credit = min(credit + (now - since) * self._rate, self._rate)
        self._credit[peer] = (credit - 1 if credit >= 1 else credit), now
        if credit < 1:
            raise ValueError(f"it sends more than the client_rate of {self._rate} a second")
