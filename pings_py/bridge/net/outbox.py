"""Decides which peer is told what, so that each gets a ping once."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ...protocol.godot_types import Vector3
from ...protocol.variant import WireError
from . import messages
from .messages import Call, Emit, Entry, Move, Repath, Stop
from .packing import Packer
from .schema import Replicated, what_remains

_MOST_HELD_CALLS = 1000


@dataclass
class _Shared:
    """A live ping of a replicated type."""

    entry: Emit
    fields: dict[str, Any]
    space: int
    start: float
    is_old: bool
    holders: set[int] = field(default_factory=set)
    stale: set[int] = field(default_factory=set)
    """The holders that have yet to hear of its latest place."""

    @property
    def lasts(self) -> bool:
        return bool(self.fields["duration"] or self.fields["delay"])


class Outbox:
    """`resumed` are the peers of an outbox that was lost with the engine's process."""

    def __init__(
        self, types: list[Replicated], most_bytes: float, message_bytes: int, resumed: list[int]
    ) -> None:
        self.peers = set(resumed)
        """Those that have said hello."""
        self.errors: list[str] = []
        self._types, self._most_bytes, self._resumed = types, most_bytes, set(resumed)
        self._live: dict[int, _Shared] = {}
        # The live pings that some peer has yet to be told of, in order.
        self._unsettled: dict[int, _Shared] = {}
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
        for shared in self._live.values():
            shared.holders.discard(peer)
            shared.stale.discard(peer)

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
        fresh = {ping["number"] for ping in news["emitted"] if not ping["is_old"]}
        for ping in news["emitted"]:
            entry = Emit(**{name: ping[name] for name in Emit._fields[:-1]}, changes={})
            shared = _Shared(entry, ping["fields"], ping["space"], ping["start"], ping["is_old"])
            self._live[entry.number] = self._unsettled[entry.number] = shared
        for number, position, radius in news["moved"]:
            self._move(number, position, radius)
        ending = []
        for number, was_cut_short, has_pulsed in news["ended"]:
            if number in fresh and (has_pulsed or not was_cut_short):
                ending.append((number, was_cut_short))
            else:
                self._end(number, was_cut_short=was_cut_short)
        for number, shared in list(self._unsettled.items()):
            self._offer(shared, news["observers"], None if number in fresh else news["time"])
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
        if shared := self._live.get(number):
            moves_by_itself = shared.fields["follows_source"] and shared.entry.source
            if radius != shared.entry.radius or not moves_by_itself:
                shared.stale = set(shared.holders)
                self._unsettled[number] = shared
            shared.entry = shared.entry._replace(position=position, radius=radius)

    def _repath(self, number: int, source: str) -> None:
        if shared := self._live.get(number):
            shared.entry = shared.entry._replace(source=source)
            for peer in shared.holders:
                self.add(peer, Repath(number, source), "the path of a ping's source")

    def _offer(self, shared: _Shared, observers: dict[int, Any], late_at: float | None) -> None:
        due = self.peers - shared.holders - {shared.entry.origin} | shared.stale
        near = [peer for peer in due if self._is_near(shared, observers.get(peer, ()))]
        for peer in near:
            self._tell(peer, shared, late_at)
        if len(near) == len(due):
            del self._unsettled[shared.entry.number]

    def _is_near(self, shared: _Shared, observers: list[Any]) -> bool:
        ping = shared.entry
        if not (ping.placed and self._types[ping.type].near_only and self._most_bytes == math.inf):
            return True
        return any(
            space == shared.space and math.dist(position, ping.position) <= radius + ping.radius
            for space, position, radius in observers
        )

    def _tell(self, peer: int, shared: _Shared, late_at: float | None) -> None:
        ping, kind = shared.entry, self._types[shared.entry.type]
        if peer in shared.holders:
            shared.stale.discard(peer)
            self.add(peer, Move(ping.number, ping.position, ping.radius))
            return
        shared.holders.add(peer)
        fields = shared.fields
        if late_at is not None:
            fields = what_remains(fields, late_at - shared.start)
        # A ping that lasts is always reliable, or its stop could overtake it.
        entry = ping._replace(changes=kind.changes_in(fields))
        self.add(peer, entry, kind.name, reliable=kind.reliable or shared.lasts)

    def _end(self, number: int, *, was_cut_short: bool) -> None:
        shared = self._live.pop(number, None)
        self._unsettled.pop(number, None)
        if was_cut_short:
            holders = shared.holders if shared else set()
            may_hold = self._resumed if not shared or shared.is_old else set()
            for peer in holders | may_hold:
                self.add(peer, Stop(number))
