"""The calls of addons/pings/net, which carries the messages and knows the scene."""

import math
from collections.abc import Iterable
from typing import Any

from ...protocol.variant import WireError
from . import rules
from .inbox import Arrival, Inbox
from .messages import Call, Entry, Hello, Part
from .outbox import Outbox
from .packing import pace_for
from .replicas import Replicas
from .replicated_types import ReplicatedType, fingerprint


class Exchange:
    """One machine's side of a game. `server` is the server's peer id, or 0 on the server.

    A PingNetwork that is part of a level comes and goes while the connection stays. So each hello
    begins its sender's pings afresh, and one that is no answer asks the same of the other side.
    """

    def __init__(self, settings: dict[str, Any], acquaintances: Iterable[int] = ()) -> None:
        types = [ReplicatedType(**each) for each in settings["types"]]
        self._server, self._fingerprint = settings["server"], fingerprint(types)
        is_server = not self._server
        self.terms = pace_for(**settings["buffers"]) | rules.tables(is_server=is_server)
        self.replicas = Replicas(types, settings["replicas"], is_server=is_server)
        self._limits = settings["client_rate"], settings["client_bytes"]
        self._inboxes: dict[int, Inbox] = {}
        most_bytes = math.inf if is_server else settings["client_bytes"]
        self.outbox = Outbox(types, most_bytes, self.terms["message_bytes"], settings["peers"])
        # A client that never had a PingNetwork may have no node for a hello to reach.
        self._asked = set(acquaintances if is_server else [self._server]) - self.outbox.peers
        for peer in self._asked:
            self.outbox.add(peer, Hello(self._fingerprint, is_answer=False))

    @property
    def acquaintances(self) -> set[int]:
        return self.outbox.peers | self._asked

    def inbox(self, peer: int) -> Inbox:
        if peer not in self._inboxes:
            self._inboxes[peer] = Inbox(peer, self.replicas, *self._limits)
        return self._inboxes[peer]

    def forget(self, peer: int) -> None:
        self._asked.discard(peer)
        self._inboxes.pop(peer, None)
        self.outbox.forget(peer)
        for replica in list(self.replicas.sent_by(peer).values()):
            self.replicas.stop(replica)

    def receive(self, peer: int, data: bytes, arrival: Arrival) -> dict[str, Any]:
        if self._server not in (0, peer):
            return {"calls": [], "refusals": ["it is not the server"]}
        calls, refusals = [], []
        try:
            entries = self.inbox(peer).read(data)
        except WireError as error:
            entries, refusals = [], [f"a message can't be read: {error}"]
        for entry in entries:
            try:
                if call := self._take(peer, entry, arrival):
                    calls.append(call._asdict())
            except (ValueError, TypeError) as error:
                refusals.append(f"{error!s:.200}")
        return {"calls": calls, "refusals": refusals}

    def _take(self, peer: int, entry: Entry, arrival: Arrival) -> Call | None:
        if isinstance(entry, Hello):
            self._greet(peer, entry, arrival)
        elif peer in self._asked:
            pass  # It was meant for the PingNetwork before this one.
        elif peer not in self.outbox.peers:
            raise ValueError("it hasn't said hello")
        elif not isinstance(entry, Part):
            return self.inbox(peer).take(entry, arrival)
        elif whole := self.inbox(peer).joiner.join(entry):
            return self._take(peer, whole, arrival)
        return None

    def _greet(self, peer: int, hello: Hello, arrival: Arrival) -> None:
        self.inbox(peer).greet(arrival)
        if hello.fingerprint != self._fingerprint:
            self.outbox.forget(peer)
            if not self._server:
                self.outbox.add(peer, Hello(self._fingerprint, is_answer=False))
            raise ValueError(
                "its PingNetwork lists other types or fields, or it has another version of Pings; "
                "run the same version of the game"
            )
        for replica in list(self.replicas.sent_by(peer).values()):
            self.replicas.cancel(replica)
        self._asked.discard(peer)
        if not hello.is_answer:
            self.outbox.add(peer, Hello(self._fingerprint, is_answer=True))
        if not (hello.is_answer and peer in self.outbox.peers):
            self.outbox.welcome(peer)


class Service:
    def __init__(self, _session: object) -> None:
        self._exchange: Exchange | None = None

    def handle(self, call: str, fields: dict[str, Any]) -> dict[str, Any]:
        """Each call brings the time, the replicas that have ended, and the types' client_radius."""
        if call == "open":
            known = self._exchange.acquaintances if self._exchange else set()
            self._exchange = Exchange(fields, known.intersection(fields["connected"]))
        if not (exchange := self._exchange):
            return {}  # The process was restarted, and Godot will open it again.
        outbox, replicas = exchange.outbox, exchange.replicas
        replicas.client_radii = fields["client_radii"]
        replicas.note_endings(fields["ended_replicas"])
        reply: dict[str, Any] = {}
        if call == "open":
            reply = {"terms": exchange.terms}
        elif call == "sources_in":
            reply = {"wanted": exchange.inbox(fields["peer"]).sources_in(bytes(fields["data"]))}
        elif call == "receive":
            arrival = Arrival(**fields["arrival"])
            reply = exchange.receive(fields["peer"], bytes(fields["data"]), arrival)
        elif call == "find_sources":
            replicas.find_sources(fields["seekers"], fields["time"])
        elif call == "step":
            outbox.step(fields)
        elif call == "call":
            for peers, *parts in fields["calls"]:
                outbox.call(Call(*parts), peers)
        elif call == "forget":
            exchange.forget(fields["peer"])
        reply["errors"], outbox.errors = outbox.errors, []
        reply["orders"], replicas.orders = replicas.orders, []
        return reply | {"messages": outbox.take(), "peers": sorted(outbox.peers)}
