"""The calls of addons/pings/net, which carries the messages and knows the scene."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ...protocol.variant import WireError
from . import messages
from .inbox import Arrival, Inbox
from .messages import Call, Entry, Hello, Part
from .outbox import Outbox
from .packing import Buffers, Joiner
from .schema import Replicated, fingerprint, what_resumes

if TYPE_CHECKING:
    from ..session import Session


class Exchange:
    """One machine's side of a game. `server` is the server's peer id, or 0 on the server.

    A PingNetwork that is part of a level comes and goes while the connection stays. So each hello
    begins its sender's pings afresh, and one that is no answer asks the same of the other side.
    """

    def __init__(self, settings: dict[str, Any], acquaintances: Iterable[int] = ()) -> None:
        types = [Replicated(**each) for each in settings["types"]]
        self._is_server, self._client_bytes = not settings["server"], settings["client_bytes"]
        self._fingerprint = fingerprint(types)
        self.buffers = Buffers(**settings["buffers"])
        self._inbox = Inbox(types, settings["client_rate"] if self._is_server else None)
        self._joiner = Joiner(self._client_bytes if self._is_server else math.inf)
        most_bytes = math.inf if self._is_server else self._client_bytes
        self.outbox = Outbox(types, most_bytes, self.buffers.message_bytes, settings["peers"])
        # A client that never had a PingNetwork may have no node for a hello to reach.
        self._asked = set(acquaintances if self._is_server else [settings["server"]])
        self._asked -= self.outbox.peers
        for peer in self._asked:
            self.outbox.add(peer, Hello(self._fingerprint, is_answer=False))

    @property
    def acquaintances(self) -> set[int]:
        return self.outbox.peers | self._asked

    def forget(self, peer: int) -> None:
        self._asked.discard(peer)
        for part in (self.outbox, self._inbox, self._joiner):
            part.forget(peer)

    def receive(self, data: bytes, arrival: Arrival) -> dict[str, Any]:
        admitted, refusals = [], []
        self._inbox.note(arrival)
        try:
            if self._is_server and len(data) > self._client_bytes:
                raise WireError(f"it takes more than the client_bytes of {self._client_bytes}")
            entries = messages.read(data)
        except WireError as error:
            entries, refusals = [], [f"a message can't be read: {error}"]
        for entry in entries:
            try:
                if taken := self._take(entry, arrival):
                    admitted.append(taken)
            except (ValueError, TypeError) as error:
                refusals.append(f"{error!s:.200}")
        return {"entries": admitted, "refusals": refusals}

    def _take(self, entry: Entry, arrival: Arrival) -> dict[str, Any] | None:
        if isinstance(entry, Hello):
            self._greet(entry, arrival)
            return {"kind": "Hello"}
        if arrival.peer in self._asked:
            return None  # It was meant for the PingNetwork before this one.
        if arrival.peer not in self.outbox.peers:
            raise ValueError("it hasn't said hello")
        if isinstance(entry, Part):
            whole = self._joiner.join(arrival.peer, entry)
            return self._take(whole, arrival) if whole else None
        return self._inbox.admit(entry, arrival)

    def _greet(self, hello: Hello, arrival: Arrival) -> None:
        peer = arrival.peer
        self._inbox.greet(arrival)
        if hello.fingerprint != self._fingerprint:
            self.outbox.forget(peer)
            if self._is_server:
                self.outbox.add(peer, Hello(self._fingerprint, is_answer=False))
            raise ValueError(
                "its PingNetwork lists other types or fields, or it has another version of Pings; "
                "run the same version of the game"
            )
        self._asked.discard(peer)
        if not hello.is_answer:
            self.outbox.add(peer, Hello(self._fingerprint, is_answer=True))
        if not (hello.is_answer and peer in self.outbox.peers):
            self.outbox.welcome(peer)


class Service:
    def __init__(self, _session: Session) -> None:
        self._exchange: Exchange | None = None

    def handle(self, call: str, fields: dict[str, Any]) -> dict[str, Any]:
        reply: dict[str, Any] = {}
        if call == "open":
            known = self._exchange.acquaintances if self._exchange else set()
            self._exchange = Exchange(fields, known.intersection(fields["connected"]))
            reply = {"pace": self._exchange.buffers.pace()}
        if not (exchange := self._exchange):
            return {}  # The process was restarted, and Godot will open it again.
        outbox = exchange.outbox
        if call == "receive":
            reply = exchange.receive(bytes(fields["data"]), Arrival(**fields["arrival"]))
        elif call == "step":
            outbox.step(fields)
        elif call == "call":
            for peers, *parts in fields["calls"]:
                outbox.call(Call(*parts), peers)
        elif call == "resume":
            reply = {"timings": [what_resumes(*each) for each in fields["pings"]]}
        elif call == "forget":
            exchange.forget(fields["peer"])
        errors, outbox.errors = outbox.errors, []
        return reply | {"messages": outbox.take(), "errors": errors, "peers": sorted(outbox.peers)}
