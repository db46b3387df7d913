"""What each response does, and the log that a ping keeps of them."""

import asyncio
import math

import pytest

from pings_py import Acknowledgement, Response, responds_to
from tests.core.support import Footstep, Noise


def two_handlers(first, second):
    class Guard:
        calls = 0

        @responds_to(Noise)
        def hear(self, ping, locality):
            self.calls += 1
            return first

        @responds_to(Footstep)
        def track(self, ping, locality):
            self.calls += 1
            return second

    return Guard()


@pytest.mark.parametrize(
    ("answer", "calls", "logged"),
    [
        (None, 3, None),
        (Response.NONE, 3, None),
        (Response.ACKNOWLEDGE, 1, (0.1, 0.1, 1)),
        (Response.SOFT_ACKNOWLEDGE, 3, (0.1, 0.3, 3)),
    ],
)
def test_an_answer_concerns_only_its_own_responder(yard, answer, calls, logged):
    ears = yard.add_listener()
    responder = yard.responder(ears, "guard", answer=answer)
    yard.responder(ears, "other")
    ping = yard.emit(Noise(duration=0.3))
    yard.run(5)
    assert (yard.heard.count("guard"), yard.heard.count("other")) == (calls, 3)
    assert ping.acknowledgements == (
        [Acknowledgement(responder, answer, *logged)] if logged else []
    )


def test_an_acknowledgement_concerns_only_its_own_ping(yard):
    yard.guard("guard", answer=Response.ACKNOWLEDGE)
    for _ in range(3):
        ping = yard.emit(Noise(duration=9))
        assert yard.run(2) == ["guard"]
        ping.cancel()


def test_a_listener_that_is_done_with_a_ping_gets_it_again_for_a_new_responder(yard):
    ears = yard.guard("old", answer=Response.ACKNOWLEDGE)
    yard.emit(Noise(duration=9))
    assert yard.run(3) == ["old"]
    yard.responder(ears, "new", answer=Response.ACKNOWLEDGE)
    assert yard.run(3) == ["new"]


def test_a_claim_ends_the_ping_and_only_global_listeners_still_hear(yard):
    yard.guard("hud", radius=math.inf)
    yard.guard("first", 1)
    yard.responder(yard.guard("finder", 2, answer=Response.CLAIM), "finder's dog")
    yard.guard("too late", 3)
    loot = yard.emit(Noise(duration=math.inf))
    assert yard.run(3) == ["first", "finder", "hud"]
    assert not loot.is_live
    assert [entry.response for entry in loot.acknowledgements] == [Response.CLAIM]


def test_an_attached_object_is_one_responder_with_all_its_handlers(yard):
    guard = two_handlers(Response.ACKNOWLEDGE, Response.SOFT_ACKNOWLEDGE)
    yard.add_listener().attach(guard)
    ping = yard.emit(Footstep(duration=9))
    yard.run(3)
    assert guard.calls == 2
    assert ping.acknowledgements == [Acknowledgement(guard, Response.ACKNOWLEDGE, 0.1, 0.1, 1)]


def test_the_log_keeps_the_firmest_answer_of_a_responder(yard):
    yard.add_listener(radius=math.inf).attach(two_handlers(Response.CLAIM, Response.ACKNOWLEDGE))
    ping = yard.emit(Footstep())
    yard.run()
    assert [entry.response for entry in ping.acknowledgements] == [Response.CLAIM]


def test_a_soft_answer_that_turns_firm_keeps_one_entry(yard):
    answers = iter([Response.SOFT_ACKNOWLEDGE, None, Response.ACKNOWLEDGE])
    responder = yard.add_listener().on(Noise, lambda *_: next(answers))
    ping = yard.emit(Noise(duration=9))
    yard.run(5)
    assert ping.acknowledgements == [Acknowledgement(responder, Response.ACKNOWLEDGE, 0.1, 0.3, 2)]


def test_awaiting_counts_as_acknowledging(yard):
    finished = []

    async def investigate(ping, locality):
        await asyncio.sleep(0)
        finished.append(ping)

    async def game():
        yard.run(3)
        assert finished == []
        for _ in range(3):
            await asyncio.sleep(0)

    yard.add_listener().on(Noise, investigate)
    ping = yard.emit(Noise(duration=9))
    asyncio.run(game())
    assert finished == [ping]
    assert [entry.response for entry in ping.acknowledgements] == [Response.ACKNOWLEDGE]


@pytest.mark.parametrize("answer", [True, False])
def test_returning_a_bool_is_an_error_that_names_the_responder(yard, answer):
    def take_cover(ping, locality):
        return answer

    yard.add_listener().on(Noise, take_cover)
    ping = yard.emit(Noise())
    with pytest.RaisesGroup(pytest.RaisesExc(TypeError, match="take_cover.*bool")):
        yard.step(0.1)
    assert ping.acknowledgements == []
