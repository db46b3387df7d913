"""Decides which peer is told what, so that each gets a ping once."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ...protocol.godot_types import Vector3
from ...protocol.variant import WireError
from . import messages
from .messages import Call, Emit, Entry, Move, Repath, Stop
from .packing import Packer
from .replicated_types import ReplicatedType, what_remains

_MOST_HELD_CALLS = 1000


@dataclass
class _Outgoing(Emit):
    """A live ping of a replicated type."""

    fields: dict[str, Any]
    space: int
    start: float
    is_old: bool
    holders: set[int] = field(default_factory=set)
    stale: set[int] = field(default_factory=set)
    """The holders that have yet to hear of its latest place."""


class Outbox:
    """`resumed` are the peers of an outbox that was lost with the engine's process."""

    def __init__(
        self,
        types: list[ReplicatedType],
        most_bytes: float,
        message_bytes: float,
        resumed: list[int],
    ) -> None:
        self.peers = set(resumed)
        """Those that have said hello."""
        self.errors: list[str] = []
        self._types, self._most_bytes, self._resumed = types, most_bytes, set(resumed)
        self._live: dict[int, _Outgoing] = {}
        # The live pings that some peer has yet to be told of, in order.
        self._unsettled: dict[int, _Outgoing] = {}
        self._packer = Packer(int(min(message_bytes, most_bytes)))
        self._held_calls: dict[int, list[Call]] = defaultdict(list)

    def welcome(self, peer: int) -> None:
        """The peer holds none of the live pings, whatever it was told before."""
        calls = self._held_calls.pop(peer, ())
        self.forget(peer)
        self.peers.add(peer)
        self._unsettled = dict(self._live)
        for call in calls:
            self.call(call, [peer])

    def forget(self, peer: int) -> None:
        self.peers.discard(peer)
        self._resumed.discard(peer)
        self._held_calls.pop(peer, None)
        for ping in self._live.values():
            ping.holders.discard(peer)
            ping.stale.discard(peer)

    def call(self, call: Call, peers: list[int]) -> None:
        """A peer that has only just connected gets it once it has said hello."""
        for peer in peers:
            if peer in self.peers:
                self.add(peer, call, f"the call of {call.method}")
            elif len(self._held_calls[peer]) < _MOST_HELD_CALLS:
                self._held_calls[peer].append(call)
            else:
                self.errors.append(
                    f"the call of {call.method} can't be sent: {_MOST_HELD_CALLS} calls wait "
                    f"already for the PingNetwork of peer {peer}"
                )

    def step(self, news: dict[str, Any]) -> None:
        """`news` has what has happened to the pings, and each peer's observers."""
        fresh = {row["number"] for row in news["emitted"] if not row["is_old"]}
        for row in news["emitted"]:
            ping = _Outgoing(**row, changes={})
            self._live[ping.number] = self._unsettled[ping.number] = ping
        for number, position, radius in news["moved"]:
            self._move(number, position, radius)
        ending = []
        for number, how, is_endless, has_pulsed in news["ended"]:
            # An endless ping that finishes has lost its source, which may live on elsewhere.
            was_cut_short = how != "finished" or is_endless
            # Peers too get the pulse that a new ping has had here, unless a load has undone it.
            if number in fresh and (not was_cut_short or (has_pulsed and how != "replaced")):
                ending.append((number, was_cut_short))
            else:
                self._end(number, was_cut_short=was_cut_short)
        for number, ping in list(self._unsettled.items()):
            self._offer(ping, news["observers"], None if number in fresh else news["time"])
        for number, source in news["repathed"]:
            self._repath(number, source)
        for number, was_cut_short in ending:
            self._end(number, was_cut_short=was_cut_short)

    def add(self, peer: int, entry: Entry, what: str = "", *, reliable: bool = True) -> None:
        try:
            data = messages.write(entry)
            if len(data) > self._most_bytes:
                raise WireError(f"it takes {len(data)} bytes, over the network's client_bytes")
        except WireError as error:
            self.errors.append(f"{what} can't be sent: {error}")
        else:
            self._packer.add(peer, data, reliable=reliable)

    def take(self) -> list[tuple[int, bool, bytes]]:
        """Each message, with its peer and whether it must arrive."""
        return self._packer.take()

    def _move(self, number: int, position: Vector3, radius: float) -> None:
        if ping := self._live.get(number):
            moves_by_itself = ping.fields["follows_source"] and ping.source
            if radius != ping.radius or not moves_by_itself:
                ping.stale = set(ping.holders)
                self._unsettled[number] = ping
            ping.position, ping.radius = position, radius

    def _repath(self, number: int, source: str) -> None:
        if ping := self._live.get(number):
            ping.source = source
            for peer in ping.holders:
                self.add(peer, Repath(number, source), "the path of a ping's source")

    def _offer(self, ping: _Outgoing, observers: dict[int, Any], late_at: float | None) -> None:
        due = self.peers - ping.holders - {ping.origin} | ping.stale
        near = [peer for peer in due if self._is_near(ping, observers.get(peer, ()))]
        for peer in near:
            self._tell(peer, ping, late_at)
        if len(near) == len(due):
            del self._unsettled[ping.number]

    def _is_near(self, ping: _Outgoing, observers: list[Any]) -> bool:
        if not (ping.placed and self._types[ping.type].near_only and self._most_bytes == math.inf):
            return True
        return any(
            space == ping.space and math.dist(position, ping.position) <= radius + ping.radius
            for space, position, radius in observers
        )

    def _tell(self, peer: int, ping: _Outgoing, late_at: float | None) -> None:
        kind = self._types[ping.type]
        if peer in ping.holders:
            ping.stale.discard(peer)
            self.add(peer, Move(ping.number, ping.position, ping.radius))
            return
        ping.holders.add(peer)
        fields = ping.fields if late_at is None else what_remains(ping.fields, late_at - ping.start)
        ping.changes = kind.changes_in(fields)
        # A ping that lasts is always reliable, or its stop could overtake it.
        lasts = bool(ping.fields["duration"] or ping.fields["delay"])
        self.add(peer, ping, kind.name, reliable=kind.reliable or lasts)

    def _end(self, number: int, *, was_cut_short: bool) -> None:
        ping = self._live.pop(number, None)
        self._unsettled.pop(number, None)
        if was_cut_short:
            holders = ping.holders if ping else set()
            may_hold = self._resumed if not ping or ping.is_old else set()
            for peer in holders | may_hold:
                self.add(peer, Stop(number))
