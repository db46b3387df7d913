"""The rules that Godot applies in the middle of an emit or a call, so it gets them as tables."""

from itertools import product
from typing import Any

from ...protocol.enums import Callers


def tables(*, is_server: bool) -> dict[str, Any]:
    """The cases in which a ping of a replicated type is sent, and in which a peer's call runs."""
    pings = [
        (from_clients, owns_source, is_replica)
        for from_clients, owns_source, is_replica in product((False, True), repeat=3)
        if is_server or (from_clients and owns_source and not is_replica)
    ]
    calls = [
        (callers.value, is_owner)
        for callers, is_owner in product(Callers, (False, True))
        # On a client, the caller is the server.
        if not is_server or callers == Callers.ANYONE or (callers == Callers.OWNER and is_owner)
    ]
    return {"sent_pings": pings, "allowed_calls": calls}
