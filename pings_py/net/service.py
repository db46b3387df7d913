"""The calls of addons/pings/net, which carries the messages and knows the scene."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from ..bridge.variant import WireError
from . import messages
from .inbox import Inbox
from .messages import Call, Emit, Hello
from .outbox import Outbox
from .schema import Replicated, fingerprint

if TYPE_CHECKING:
    from ..bridge.session import Session


class Exchange:
    """One machine's side of a game. `server` is the server's peer id, or 0 on the server."""

    def __init__(self, settings: dict[str, Any]) -> None:
        types = [Replicated(**each) for each in settings["types"]]
        self._is_server, self._client_bytes = not settings["server"], settings["client_bytes"]
        self._hello = Hello(fingerprint(types))
        self.inbox = Inbox(types, settings["client_rate"] if self._is_server else None)
        self.outbox = Outbox(types, math.inf if self._is_server else self._client_bytes)
        for peer in settings["peers"]:
            self.outbox.welcome(peer)
        if not (self._is_server or settings["peers"]):
            self.outbox.add(settings["server"], self._hello)

    def receive(self, peer: int, data: bytes, now: float, live: int) -> dict[str, Any]:
        admitted, refusals = [], []
        try:
            if self._is_server and len(data) > self._client_bytes:
                raise WireError(f"it takes more than the client_bytes of {self._client_bytes}")
            entries = messages.read(data)
        except WireError as error:
            entries, refusals = [], [f"a message can't be read: {error}"]
        for entry in entries:
            try:
                if peer in self.outbox.peers:
                    admitted.append(self.inbox.admit(entry, peer, now, live))
                    live += isinstance(entry, Emit)
                else:
                    self._greet(peer, entry)
            except (ValueError, TypeError) as error:
                refusals.append(f"{error!s:.200}")
        return {"entries": admitted, "refusals": refusals}

    def _greet(self, peer: int, entry: messages.Entry) -> None:
        if not isinstance(entry, Hello):
            raise ValueError("it hasn't said hello")
        if self._is_server:
            self.outbox.add(peer, self._hello)
        if entry != self._hello:
            raise ValueError("its PingNetwork lists other types or fields; run the same version")
        self.outbox.welcome(peer)


class Service:
    def __init__(self, _session: Session) -> None:
        self._exchange: Exchange | None = None

    def handle(self, call: str, fields: dict[str, Any]) -> dict[str, Any]:
        if call == "open":
            self._exchange = Exchange(fields)
        if not (exchange := self._exchange):
            return {}  # The process was restarted, and Godot will open it again.
        outbox, reply = exchange.outbox, {}
        if call == "receive":
            reply = exchange.receive(
                fields["peer"], bytes(fields["data"]), fields["now"], fields["live"]
            )
        elif call == "step":
            outbox.step(fields)
        elif call == "call":
            for peers, *parts in fields["calls"]:
                outbox.call(Call(*parts), peers)
        elif call == "forget":
            outbox.forget(fields["peer"])
            exchange.inbox.forget(fields["peer"])
        errors, outbox.errors = outbox.errors, []
        return reply | {"messages": outbox.take(), "errors": errors, "peers": sorted(outbox.peers)}
