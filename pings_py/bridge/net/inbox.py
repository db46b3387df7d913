"""Decides what is let in from a peer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...protocol import checks
from .messages import Emit, Entry, Move, Repath, Stop
from .schema import Replicated

# How many seconds of a client's pings, at its full rate, may wait on a paused server.
_BACKLOG_SECONDS = 60
# Each hello is answered with every live ping.
_HELLOS_A_SECOND, _HELLOS_AT_ONCE = 1, 5


@dataclass
class Arrival:
    """The circumstances of one message."""

    peer: int
    now: float
    """Wall time."""
    live: int
    """How many of the peer's pings are live here."""
    deaf_for: float = 0.0
    """How long this machine hasn't listened, as while it loads a level."""
    gone: Iterable[int] = ()
    """The numbers of the peer's pings that have ended here, or were refused, since its last."""


class _Credit:
    def __init__(self, rate: int, most: int) -> None:
        self._rate, self._most = rate, most
        self._left, self._since = float(most), 0.0

    def spend(self, arrival: Arrival) -> bool:
        # What was sent at a fair rate arrives all at once when this machine listens again.
        most = max(self._most + arrival.deaf_for * self._rate, self._left)
        self._left = min(self._left + (arrival.now - self._since) * self._rate, most)
        self._since = arrival.now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class _Client:
    """What one client may still send."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._credit = _Credit(rate, rate)
        self._hellos = _Credit(_HELLOS_A_SECOND, _HELLOS_AT_ONCE)
        # When its lasting pings end, in wall time: a pause here is no fault of the client's.
        self.running: dict[int, float] = {}

    def greet(self, arrival: Arrival) -> None:
        if not self._hellos.spend(arrival):
            raise ValueError("it says hello too often")
        self.running.clear()

    def charge(self, arrival: Arrival) -> None:
        if not self._credit.spend(arrival):
            raise ValueError(f"it sends more than the client_rate of {self._rate} a second")

    def begin(self, number: int, lasts_for: float, arrival: Arrival) -> None:
        if arrival.live >= self._rate * _BACKLOG_SECONDS:
            raise ValueError(f"{arrival.live} of its pings wait, all that client_rate allows")
        if not lasts_for:
            return
        if len(self.running) >= self._rate:
            self.running = {each: end for each, end in self.running.items() if end > arrival.now}
        if len(self.running) >= self._rate:
            raise ValueError(f"it has {self._rate} lasting pings, all that client_rate allows")
        self.running.setdefault(number, arrival.now - arrival.deaf_for + lasts_for)


class Inbox:
    """`rate` is what a client may send in a second. With None, the sender is the server."""

    def __init__(self, types: list[Replicated], rate: int | None) -> None:
        self._types, self._rate = types, rate
        self._clients: dict[int, _Client] = {}

    def forget(self, peer: int) -> None:
        self._clients.pop(peer, None)

    def note(self, arrival: Arrival) -> None:
        if client := self._clients.get(arrival.peer):
            for number in arrival.gone:
                client.running.pop(number, None)

    def greet(self, arrival: Arrival) -> None:
        """A peer begins afresh. Raises ValueError if it may not."""
        if client := self._client(arrival.peer):
            client.greet(arrival)
        arrival.live = 0

    def admit(self, entry: Entry, arrival: Arrival) -> dict[str, Any]:
        """The entry for Godot to act on. Raises ValueError or TypeError with the reason not to."""
        client = self._client(arrival.peer)
        if client and isinstance(entry, Stop):
            client.running.pop(entry.number, None)
        if client and not isinstance(entry, (Stop, Repath)):  # To drop these would save nothing.
            client.charge(arrival)
        if isinstance(entry, (Emit, Move)):
            checks.point("position", entry.position)
            checks.radius("radius", entry.radius)
        admitted = entry._asdict() | {"kind": type(entry).__name__}
        if isinstance(entry, Emit):
            admitted["changes"] = self._fields_of(entry, client, arrival)
            admitted["origin"] = arrival.peer if client or not entry.origin else entry.origin
            arrival.live += 1
        return admitted

    def _client(self, peer: int) -> _Client | None:
        if self._rate is not None and peer not in self._clients:
            self._clients[peer] = _Client(self._rate)
        return self._clients.get(peer)

    def _fields_of(self, ping: Emit, client: _Client | None, arrival: Arrival) -> dict[str, Any]:
        kind = self._types[checks.whole("a type's number", ping.type, 0, len(self._types) - 1)]
        if client and not kind.from_clients:
            raise ValueError(f"clients may not send {kind.name}")
        changes = kind.fields_of(ping.changes, is_from_client=client is not None)
        if client:
            fields = kind.defaults | changes
            client.begin(ping.number, fields["delay"] + fields["duration"], arrival)
        return changes
