"""Ping objects: finding, keeping, copying and emitting them again."""

import copy
import dataclasses
import math
import pickle
import weakref

import pytest

from pings_py import Locality, Ping, Response, World
from tests.core.support import Blast, Footstep, Noise, at


def test_a_ping_is_a_keyword_only_dataclass_equal_only_to_itself():
    class Loot(Ping):
        radius = 3
        items: list = dataclasses.field(default_factory=list)

    assert (Loot().radius, Loot(items=["gem"]).items) == (3, ["gem"])
    assert Loot() != Loot()
    assert len({Loot(), Loot()}) == 2
    with pytest.raises(TypeError):
        Loot(at(1))


def test_live_pings_are_found_and_cancelled_by_type_and_source(yard):
    player, rival = yard.add_anchor(), yard.add_anchor()
    step, blast = yard.emit(Footstep(), player), yard.emit(Blast(), player)
    noise, other = yard.emit(Noise(), rival), yard.broadcast(Blast())
    assert yard.get_live(Noise) == [step, noise]
    assert yard.get_live(source=player) == [step, blast]
    assert yard.get_live(Blast, player) == [blast]
    yard.cancel_from(player, Noise)
    assert yard.get_live() == [blast, noise, other]
    yard.guard("guard")
    yard.clear()
    assert (yard.get_live(), yard.run()) == ([], [])


def test_kept_pings_and_localities_stay_true(yard):
    yard.guard("guard", answer=Response.ACKNOWLEDGE)
    for x in range(5):
        yard.emit(Footstep(position=at(x), surface=f"floor {x}"))
        yard.run()
    assert [each.distance for each in yard.localities] == [0, 1, 2, 3, 4]
    assert [(ping.position, ping.surface) for ping in yard.pings] == [
        (at(x), f"floor {x}") for x in range(5)
    ]
    assert [ping.start_time for ping in yard.pings] == [0.1, 0.2, 0.3, 0.4, 0.5]


def test_an_ended_ping_cannot_touch_the_one_that_took_its_slot(yard):
    yard.guard("guard")
    old = yard.emit(Noise())
    yard.run(2)
    yard.emit(Noise())
    old.position = at(99)
    old.cancel()
    assert yard.run() == ["guard"]


def test_emitting_a_live_ping_is_an_error(yard):
    yard.guard("guard")
    ping = yard.emit(Noise())
    for again in (yard.emit, yard.broadcast, yard.send, World().emit):
        with pytest.raises(ValueError, match="live"):
            again(ping)
    assert yard.run(2) == ["guard"]


def test_an_ended_ping_starts_afresh(yard):
    yard.guard("guard", answer=Response.ACKNOWLEDGE)
    player = yard.add_anchor(at(1))
    ping = yard.emit(Noise(duration=math.inf), player)
    yard.run(3)
    ping.cancel()
    player.position = at(2)
    yard.emit(ping, player)
    assert ping.acknowledgements == []
    assert yard.run(3) == ["guard"]
    assert (ping.start_time, ping.position) == (0.4, at(2))


def test_a_ping_can_be_emitted_again_when_it_ends(yard):
    yard.guard("guard")
    ping = yard.emit(Noise())
    ping.ended.connect(lambda: yard.emit(ping))
    assert [yard.run() for _ in range(3)] == [["guard"]] * 3


def test_a_responder_can_cancel_its_ping_and_emit_it_again(yard):
    yard.guard("near", 1, then=lambda ping: (ping.cancel(), yard.emit(ping)), answer=Response.CLAIM)
    yard.guard("far", 2)
    yard.emit(Noise())
    assert [yard.run() for _ in range(3)] == [["near"]] * 3


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, dataclasses.replace])
def test_a_copy_of_a_live_ping_has_never_been_emitted(yard, duplicate):
    yard.guard("guard")
    twin = duplicate(yard.emit(Footstep(surface="mud")))
    assert (twin.is_live, twin.surface) == (False, "mud")
    yard.emit(twin)
    assert yard.run() == ["guard"] * 2


def test_an_ended_ping_is_freed_at_once(yard):
    yard.add_listener().on(Noise, lambda *_: Response.ACKNOWLEDGE)
    ping = weakref.ref(yard.emit(Noise()))
    yard.step(0.1)
    assert ping() is None


def test_a_locality_is_a_named_tuple_like_any_other(yard):
    yard.guard("guard")
    yard.emit(Noise(position=at(2), radius=4))
    yard.run()
    [locality] = yard.localities
    made = Locality(4, locality.attenuation, None, at(2))
    assert (type(locality), locality, hash(locality)) == (Locality, made, hash(made))
    assert pickle.loads(pickle.dumps(locality)) == made
