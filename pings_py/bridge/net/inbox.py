"""Decides what is let in from a peer."""

import contextlib
import copy
import math
from dataclasses import dataclass

from ...protocol import checks
from ...protocol.variant import WireError
from . import messages
from .messages import Call, Emit, Entry, Move, Part, Repath, Stop
from .packing import Joiner
from .replicas import Replica, Replicas, Source, key_of

# How many seconds of a client's pings, at its full rate, may wait on a paused server.
_BACKLOG_SECONDS = 60
# Each hello is answered with every live ping.
_HELLOS_A_SECOND, _HELLOS_AT_ONCE = 1, 5


@dataclass
class Arrival:
    """The circumstances of one message."""

    now: float
    """Wall time."""
    deaf_for: float
    """How long this machine hasn't listened, as while it loads a level."""
    sources: dict[str | int, Source | None]
    """On the server, what is in the tree of the sources that `Inbox.sources_in` names."""


class _Credit:
    def __init__(self, rate: int, most: int, refusal: str) -> None:
        self._rate, self._most, self._refusal = rate, most, refusal
        self._left, self._since = float(most), 0.0

    def spend(self, arrival: Arrival) -> None:
        # What was sent at a fair rate arrives all at once when this machine listens again.
        most = max(self._most + arrival.deaf_for * self._rate, self._left)
        self._left = min(self._left + (arrival.now - self._since) * self._rate, most)
        self._since = arrival.now
        if self._left < 1:
            raise ValueError(self._refusal)
        self._left -= 1


class Inbox:
    """Of one peer. The limits hold only for a client. A refusal is a ValueError or TypeError."""

    def __init__(self, peer: int, replicas: Replicas, rate: int, most_bytes: int) -> None:
        self._peer, self._replicas, self._is_client = peer, replicas, replicas.is_server
        self._rate, self._most_bytes = rate, most_bytes if self._is_client else math.inf
        self.joiner = Joiner(self._most_bytes)
        self._credit = _Credit(rate, rate, f"it sends more than the client_rate of {rate} a second")
        self._hellos = _Credit(_HELLOS_A_SECOND, _HELLOS_AT_ONCE, "it says hello too often")
        # When its lasting pings end, in wall time: a pause here is no fault of the client's.
        self._running: dict[int, float] = {}

    def read(self, data: bytes) -> list[Entry]:
        if len(data) > self._most_bytes:
            raise WireError(f"it takes more than the client_bytes of {self._most_bytes}")
        return messages.read(data)

    def sources_in(self, data: bytes) -> list[str | int]:
        """The paths and the replicas whose sources a message will need. It changes nothing."""
        wanted: list[str | int] = []
        joiner = copy.copy(self.joiner)
        with contextlib.suppress(WireError):
            for entry in self.read(data):
                match joiner.join(entry) if isinstance(entry, Part) else entry:
                    case Emit(source=path):
                        wanted.append(path)
                    case Move(number=number):
                        wanted.append(key_of(self._peer, number))
        return wanted

    def greet(self, arrival: Arrival) -> None:
        if self._is_client:
            self._hellos.spend(arrival)
        self._running.clear()

    def take(self, entry: Emit | Move | Repath | Stop | Call, arrival: Arrival) -> Call | None:
        """Hands a call back, for Godot to run."""
        if self._is_client and not isinstance(entry, (Stop, Repath)):  # To drop them saves nothing.
            self._credit.spend(arrival)
        if isinstance(entry, Call):
            return entry
        if isinstance(entry, (Emit, Move)):
            checks.point("position", entry.position)
            checks.radius("radius", entry.radius)
        key = key_of(self._peer, entry.number)
        match entry, self._replicas.find(key):
            case Emit() as ping, None:
                source = arrival.sources.get(ping.source)
                self._replicas.emit(self._replica_of(ping, arrival), source)
                arrival.sources[key] = source  # For a move in the same message.
            case Move() as move, Replica() as replica:
                self._replicas.move(replica, move, arrival.sources.get(key))
            case Repath(source=path), Replica() as replica:
                self._replicas.repath(replica, path)
            case Stop(), Replica() as replica:
                self._replicas.stop(replica)
                self._running.pop(entry.number, None)
        return None

    def _replica_of(self, ping: Emit, arrival: Arrival) -> Replica:
        types = self._replicas.types
        kind = types[checks.whole("a type's number", ping.type, 0, len(types) - 1)]
        if self._is_client and not kind.from_clients:
            raise ValueError(f"clients may not send {kind.name}")
        replica = Replica(**vars(ping), sender=self._peer)
        replica.changes = kind.read_changes(ping.changes, is_from_client=self._is_client)
        if self._is_client or not ping.origin:
            replica.origin = self._peer
        if self._is_client:
            fields = kind.defaults | replica.changes
            self._make_room(ping.number, fields["delay"] + fields["duration"], arrival)
        return replica

    def _make_room(self, number: int, lasts_for: float, arrival: Arrival) -> None:
        live = self._replicas.sent_by(self._peer)
        if len(live) >= self._rate * _BACKLOG_SECONDS:
            raise ValueError(f"{len(live)} of its pings wait, all that client_rate allows")
        if not lasts_for:
            return
        if len(self._running) >= self._rate:
            ends = self._running.items()
            self._running = {each: end for each, end in ends if end > arrival.now and each in live}
        if len(self._running) >= self._rate:
            raise ValueError(f"it has {self._rate} lasting pings, all that client_rate allows")
        self._running[number] = arrival.now - arrival.deaf_for + lasts_for
