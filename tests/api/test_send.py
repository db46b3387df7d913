"""`send`, the direct line."""

import math

import pytest

from pings_py import Response
from tests.core.support import Blast, Noise


def test_send_runs_one_chain_now_whatever_the_range_and_budget(yard):
    yard.set_budget(0)
    yard.guard("bystander")
    far = yard.guard("far", 500)
    far.forward_to(yard.guard("friend", 900))
    ping = Noise(delay=5, duration=9)
    assert yard.send(ping, far) is False
    assert yard.heard == ["far", "friend"]
    assert [(each.distance, each.attenuation) for each in yard.localities] == [(0, 1)] * 2
    assert (ping.is_live, yard.time) == (False, 0)
    yard.set_budget(-1)
    assert yard.run(3, 5) == []


def test_broadcast_now_reaches_whom_a_broadcast_does_with_no_step_or_budget(yard):
    yard.guard("hud", radius=math.inf)
    far = yard.guard("far", 500)
    far.forward_to(yard.guard("passenger", 900), shields=True)
    deaf = yard.sensor("on another layer", mask=2)
    yard.broadcast(Noise())
    assert yard.run() == ["far", "passenger", "hud"]

    yard.set_budget(0)
    ping = Noise(delay=5, duration=9, occluded=True)
    assert yard.broadcast_now(ping) is False
    assert yard.heard == ["far", "passenger", "hud"] * 2
    assert not ping.is_live
    assert [yard.explain(ping, ears).reason for ears in (far, deaf)] == ["delivered", "layers"]
    yard.guard("taker", answer=Response.CLAIM)
    assert yard.broadcast_now(Noise()) is True


def test_with_no_listener_every_global_one_gets_it(yard):
    yard.guard("hud", radius=math.inf, answer=Response.CONSUME)
    yard.guard("local")
    yard.guard("journal", radius=math.inf)
    assert yard.send(Noise()) is True
    assert yard.heard == ["hud", "journal"]


@pytest.mark.parametrize("answer", Response)
def test_send_says_whether_the_ping_was_consumed(yard, answer):
    consumed = yard.send(Noise(), yard.guard("guard", answer=answer))
    assert consumed is (answer in (Response.CONSUME, Response.CLAIM))


def test_send_passes_shields_but_not_types_filters_categories_or_disabling(yard):
    passenger, asleep = yard.guard("passenger"), yard.guard("asleep")
    yard.guard("truck").forward_to(passenger, shields=True)
    asleep.enabled = False
    for ears in (
        passenger,
        asleep,
        yard.guard("other type", kind=Blast),
        yard.guard("other category", categories=["quest"]),
        yard.guard("filtered", ancestors_only=True),
    ):
        yard.send(Noise(), ears)
    assert yard.heard == ["passenger"]


def test_a_send_from_a_responder_runs_before_the_rest_of_the_pulse(yard):
    radio = yard.guard("radio", 500, answer=Response.CONSUME)
    yard.responder(yard.guard("scout", 1, then=lambda _: yard.send(Blast(), radio)), "scout's dog")
    yard.guard("guard", 2)
    yard.emit(Noise())
    assert yard.run() == ["scout", "radio", "scout's dog", "guard"]


def test_sends_may_nest_32_deep(yard):
    ears = yard.guard("relay", then=lambda _: len(yard.heard) < 32 and yard.send(Noise(), ears))
    yard.send(Noise(), ears)
    assert len(yard.heard) == 32


@pytest.mark.parametrize("sends", [1, 2])
@pytest.mark.parametrize("responders", [1, 2])
def test_a_loop_of_sends_is_stopped_with_one_error(yard, sends, responders):
    ears = yard.add_listener()
    for _ in range(responders):
        yard.responder(
            ears, "relay", then=lambda _: [yard.send(Noise(), ears) for _ in range(sends)]
        )
    with pytest.RaisesGroup(pytest.RaisesExc(RecursionError, match="Noise.*32")):
        yard.send(Noise(), ears)
    assert len(yard.heard) == 32 * responders
    assert yard.get_live() == []
    assert yard.send(Blast(), yard.guard("calm", answer=Response.CONSUME)) is True
