"""The game sends a queued command only once, so no other's failure may cost it."""

import struct

import pytest

from pings_py.bridge.session import Session
from pings_py.protocol.variant import decode, encode

BUDGET = ["SetBudget", {"pulses": 3}]
UNDECODABLE = encode([BUDGET, None])[:-4] + struct.pack("<i", 999)


@pytest.mark.parametrize("is_replayed", [False, True])
@pytest.mark.parametrize(
    "request_bytes",
    [UNDECODABLE, encode([["Nonsense", {}], BUDGET, ["Step", {"dt": 1}]])],
    ids=["undecodable", "refused"],
)
def test_the_queued_commands_of_a_failed_request_run_but_no_step_does(request_bytes, is_replayed):
    session = Session()
    if is_replayed:
        session.handle(encode([["session.replay", {"request": request_bytes}]]))
    else:
        assert decode(session.handle(request_bytes))[0] == "Failure"
    assert (session.engine.state.schedule.hub.budget, session.engine.state.now) == (3, 0)
