"""Who is in range, and how strongly they hear."""

import math

import pytest

from pings_py import Falloff, Ping, Response, responds_to
from tests.core.support import Blast, Footstep, Noise, at


def test_the_spheres_must_touch(yard):
    yard.guard("touching", 12, radius=2)
    yard.guard("beyond", 12.001, radius=2)
    yard.emit(Noise())
    assert yard.run() == ["touching"]


def test_positions_and_radii_are_rounded_to_float32(yard):
    yard.guard("guard", 10 + 1e-9)
    yard.emit(Noise(radius=10 - 1e-9))
    assert yard.run() == ["guard"]


def test_a_listener_added_or_moved_after_the_emit_counts(yard):
    comes, goes = yard.guard("comes", 50), yard.guard("goes", 1)
    yard.run()
    yard.emit(Noise())
    comes.position, goes.position = at(2), at(50)
    yard.guard("new", 3)
    assert yard.run(3) == ["comes", "new"]


@pytest.mark.parametrize(
    ("falloff", "strengths"),
    [
        (Falloff.LINEAR, [1, 0.8, 0.5, 0]),
        (Falloff.SMOOTH, [1, 0.896, 0.5, 0]),
        (Falloff.INVERSE_SQUARE, [1, 0.48, 0.75 / 7.25, 0]),
        (Falloff.CONSTANT, [1, 1, 1, 1]),
    ],
)
def test_attenuation_falls_over_the_sum_of_the_radii(yard, falloff, strengths):
    distances = [0, 2, 5, 10]
    for x in distances:
        yard.guard("guard", x, radius=2)
    ping = yard.emit(Noise(radius=8, falloff=falloff))
    assert [ping.attenuation_at(at(x), 2) for x in distances] == pytest.approx(strengths)
    assert ping.attenuation_at(at(9)) == 0
    yard.run()
    assert [each.attenuation for each in yard.localities] == pytest.approx(strengths)
    assert [each.distance for each in yard.localities] == distances
    assert [each.distance_squared for each in yard.localities] == [0, 4, 25, 100]


@pytest.mark.parametrize("falloff", Falloff)
@pytest.mark.parametrize(("x", "ears", "noise"), [(0, 0, 0), (7, math.inf, 1), (7, 1, math.inf)])
def test_attenuation_is_1_where_the_reach_is_0_or_infinite(yard, falloff, x, ears, noise):
    yard.guard("guard", x, radius=ears)
    yard.emit(Noise(radius=noise, falloff=falloff))
    yard.run()
    assert [(each.distance, each.attenuation) for each in yard.localities] == [(x, 1)]


def test_a_broadcast_reaches_everyone_at_distance_0(yard):
    yard.guard("far", 1e6)
    yard.guard("near", 1)
    yard.guard("deaf", kind=Blast)
    yard.broadcast(Noise(), yard.add_anchor(at(5)))
    assert yard.run() == ["far", "near"]
    assert [(each.distance, each.attenuation) for each in yard.localities] == [(0, 1)] * 2


def test_a_global_listener_with_no_place_hears_at_distance_0(yard):
    yard.responder(yard.add_listener(radius=math.inf), "hud")
    yard.emit(Noise(position=at(500)))
    assert yard.run() == ["hud"]
    assert yard.localities[0].distance == 0


def test_a_handler_gets_subtypes_but_not_base_types(yard):
    for kind in (Ping, Noise, Footstep, Blast):
        yard.guard(kind.__name__, kind=kind)
    yard.emit(Noise())
    assert yard.run() == ["Ping", "Noise"]
    yard.emit(Footstep())
    assert yard.run() == ["Ping", "Noise", "Footstep"]


def test_a_handler_that_matches_in_two_ways_runs_once_a_pulse(yard):
    class Stomp(Footstep, Blast):
        pass

    class Guard:
        calls = 0

        @responds_to(Noise, Footstep, Blast)
        def hear(self, ping, locality):
            self.calls += 1
            return Response.SOFT_ACKNOWLEDGE

    guard = Guard()
    yard.add_listener().attach(guard)
    for total, kind in enumerate((Footstep, Blast, Stomp), 1):
        yard.emit(kind())
        yard.run()
        assert guard.calls == total, kind


def test_a_handler_added_while_a_ping_lives_gets_its_later_pulses(yard):
    yard.emit(Noise(duration=0.4))
    yard.run(2)
    yard.guard("late")
    assert yard.run(5) == ["late"] * 2


def test_one_matching_listener_among_3000_and_then_5000_matching(yard):
    for index in range(3000):
        yard.guard("other", index / 1000, kind=Blast)
    yard.guard("the one", 9, kind=Noise)
    yard.emit(Noise())
    assert yard.run() == ["the one"]
    for index in range(5000):
        yard.guard(str(index), index / 1000, kind=Noise)
    yard.emit(Noise())
    assert yard.run() == [*map(str, range(5000)), "the one"]


def test_a_live_ping_can_be_moved_and_resized(yard):
    yard.guard("guard", 20)
    ping = yard.emit(Noise(duration=9))
    assert yard.run() == []
    ping.radius = 20
    assert yard.run() == ["guard"]
    ping.position = at(-1)
    assert yard.run() == []
