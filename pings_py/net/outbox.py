"""Decides which peer is told what, so that each gets a ping once."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from ..bridge.variant import WireError
from . import messages
from .messages import Call, Emit, Entry, Move, Stop
from .schema import Replicated, what_remains

# Under the usual MTU, since losing one fragment would lose a whole unreliable message.
_UNRELIABLE_BYTES = 1200
_MOST_HELD_CALLS = 1000


@dataclass
class _Shared:
    """A live ping of a replicated type."""

    entry: Emit
    fields: dict[str, Any]
    space: int
    start: float
    holders: set[int] = field(default_factory=set)
    stale: set[int] = field(default_factory=set)
    """The holders that have yet to hear of its latest place."""

    @property
    def lasts(self) -> bool:
        return bool(self.fields["duration"] or self.fields["delay"])


class Outbox:
    def __init__(self, types: list[Replicated], most_bytes: float) -> None:
        self.peers: set[int] = set()
        """Those that have said hello."""
        self.errors: list[str] = []
        self._types, self._most_bytes = types, most_bytes
        self._live: dict[int, _Shared] = {}
        self._entries: dict[tuple[int, bool], list[bytes]] = defaultdict(list)
        self._held_calls: dict[int, list[Call]] = defaultdict(list)

    def welcome(self, peer: int) -> None:
        self.peers.add(peer)
        for call in self._held_calls.pop(peer, ()):
            self.call(call, [peer])

    def forget(self, peer: int) -> None:
        self.peers.discard(peer)
        self._held_calls.pop(peer, None)
        for shared in self._live.values():
            shared.holders.discard(peer)

    def call(self, call: Call, peers: list[int]) -> None:
        """A peer that has only just connected gets it once it has said hello."""
        for peer in peers:
            if peer in self.peers:
                self.add(peer, call, f"the call of {call.method}")
            elif len(self._held_calls[peer]) < _MOST_HELD_CALLS:
                self._held_calls[peer].append(call)

    def step(self, news: dict[str, Any]) -> None:
        """`news` has the pings that were emitted, moved and ended, and each peer's observers."""
        fresh = {ping["number"] for ping in news["emitted"] if not ping["is_old"]}
        for ping in news["emitted"]:
            entry = Emit(**{name: ping[name] for name in Emit._fields[:-1]}, changes={})
            self._live[entry.number] = _Shared(entry, ping["fields"], ping["space"], ping["start"])
        for number, position, radius in news["moved"]:
            if shared := self._live.get(number):
                if radius != shared.entry.radius or not shared.fields["follows_source"]:
                    shared.stale = set(shared.holders)
                shared.entry = shared.entry._replace(position=position, radius=radius)
        for number, was_cut_short, has_pulsed in news["ended"]:
            if number not in fresh or (was_cut_short and not has_pulsed):
                self._end(number, was_cut_short=was_cut_short)
        for number, shared in self._live.items():
            for peer in self.peers - {shared.entry.origin}:
                is_due = peer not in shared.holders or peer in shared.stale
                if is_due and self._is_near(shared, news["observers"].get(peer, ())):
                    self._tell(peer, shared, None if number in fresh else news["time"])
        for number, was_cut_short, _ in news["ended"]:
            self._end(number, was_cut_short=was_cut_short)

    def add(self, peer: int, entry: Entry, what: str = "", *, reliable: bool = True) -> None:
        try:
            data = messages.write(entry)
            if len(data) > self._most_bytes:
                raise WireError(f"it takes {len(data)} bytes, over the network's client_bytes")
        except WireError as error:
            self.errors.append(f"{what} can't be sent: {error}")
            return
        limit = min(self._most_bytes, math.inf if reliable else _UNRELIABLE_BYTES)
        batches = self._entries[peer, reliable]
        if batches and len(batches[-1]) + len(data) <= limit:
            batches[-1] += data
        else:
            batches.append(data)

    def take(self) -> list[tuple[int, bool, bytes]]:
        """Each message, with its peer and whether it must arrive."""
        entries, self._entries = self._entries, defaultdict(list)
        return [(*key, batch) for key, batches in entries.items() for batch in batches]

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
        if shared and was_cut_short:
            for peer in shared.holders:
                self.add(peer, Stop(number))
