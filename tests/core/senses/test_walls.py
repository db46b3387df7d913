"""Walls, and the budget of the rays that find them."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from pings_py import BoxOccluder, Relation, Response, World
from tests.core.support import Blast, Noise, Yard, at


class Shout(Noise):
    occluded: bool = True


class WalledYard(Yard):
    """Its walls stand across the x axis. `rays` has the x of each ray's end, a list a call."""

    def __init__(self, budget=-1, **settings):
        self.boxes, self.rays = BoxOccluder(), []
        super().__init__(occluder=self.cast, **settings)
        self.set_ray_budget(budget)

    def cast(self, starts, ends):
        self.rays.append(ends[:, 0].tolist())
        return self.boxes(starts, ends)

    def wall(self, x, transmission=0.0):
        self.boxes.add((x - 0.1, -9, -9), (x + 0.1, 9, 9), transmission)

    def line_up(self, names, **responder):
        return [self.guard(name, x, **responder) for x, name in enumerate(names, 1)]


def test_transmissions_multiply_into_the_attenuation_and_0_is_not_delivered():
    yard = WalledYard()
    yard.line_up("abcd")
    for x, transmission in ((1.5, 0.5), (2.5, 0.2), (3.5, 0)):
        yard.wall(x, transmission)
    yard.emit(Shout())
    assert yard.run() == ["a", "b", "c"]
    attenuations = [each.attenuation for each in yard.localities]
    assert attenuations == pytest.approx([0.9, 0.8 * 0.5, 0.7 * 0.5 * 0.2])


def test_a_threshold_applies_to_what_the_wall_lets_through():
    yard = WalledYard()
    yard.wall(0.5, 0.5)
    yard.guard("keen", 2, min_attenuation=0.4)
    yard.guard("dull", 2, min_attenuation=0.5)
    yard.emit(Shout())
    assert yard.run() == ["keen"]


def test_walls_stop_no_plain_ping_broadcast_send_or_global_listener():
    yard = WalledYard(budget=0)
    yard.wall(0.5)
    guard = yard.guard("guard", 1)
    yard.guard("journal", 1, math.inf)
    yard.emit(Noise())
    yard.broadcast(Shout())
    assert yard.run() == ["guard", "journal"] * 2
    yard.send(Shout(), guard)
    assert yard.heard[-1] == "guard"
    assert yard.get_stats().waiting_rays == 0
    yard.emit(Shout())
    assert yard.run(3) == ["journal"]
    assert yard.rays == []


def test_with_no_occluder_nothing_is_in_the_way(yard):
    yard.guard("guard", 5)
    yard.emit(Shout())
    assert yard.run() == ["guard"]


def test_rays_are_cast_only_for_pairs_that_passed_every_other_gate():
    yard = WalledYard()
    player = yard.add_anchor()
    yard.guard("listening", 1)
    yard.guard("done", 2, answer=Response.ACKNOWLEDGE)
    yard.guard("far", 11)
    yard.guard("other type", 3, kind=Blast)
    yard.guard("disabled", 4).enabled = False
    yard.guard("dull", 5, min_attenuation=0.9)
    yard.guard("own", 6, parent=player, ignore_own=True)
    yard.guard("loyal", 7, relations=Relation.ENEMIES)
    yard.guard("unlucky", 7.5, by_chance=True, sensitivity=0)
    yard.sensor("masked", at(8), mask=2)
    yard.sensor("turned away", at(9), cone_angle=90, facing=at(1))
    yard.emit(Shout(duration=0.2), player)
    yard.run(3)
    assert yard.rays == [[1, 2], [1]]


def test_pairs_wait_oldest_first_and_their_ping_lives_until_they_are_served():
    yard = WalledYard(budget=2)
    yard.line_up("abc")
    first, ends = yard.emit(Shout()), []
    first.ended.connect(lambda: ends.append(len(yard.heard)))
    assert yard.run() == ["a", "b"]
    assert first.is_live
    second = yard.emit(Shout(priority=9))
    assert sorted(yard.run()) == ["a", "c"]
    assert not first.is_live
    assert yard.run(3) == ["b", "c"]
    assert yard.rays == [[1, 2], [3, 1], [2, 3]]
    assert Counter(yard.pings) == {first: 3, second: 3}
    assert len(ends) == 1
    assert yard.get_live() == []


def test_at_most_one_pair_waits_for_each_ping_and_listener():
    yard = WalledYard(budget=0)
    yard.line_up("ab")
    yard.emit(Shout(duration=1))
    assert yard.run(30) == []
    assert yard.get_stats().waiting_rays == 2
    yard.set_ray_budget(-1)
    assert yard.run(3) == ["a", "b"]
    assert yard.get_live() == []


@pytest.mark.parametrize("duration", [0, math.inf])
def test_200_guards_share_50_rays_a_step(duration):
    yard = WalledYard(budget=50)
    for index in range(200):
        yard.guard(f"guard {index}", index / 25)
    yard.emit(Shout(duration=duration))
    steps = [yard.run() for _ in range(12)]
    assert {len(rays) for rays in yard.rays} == {50}
    for start in range(9 if duration else 1):
        assert len({name for step in steps[start : start + 4] for name in step}) == 200
    assert len(yard.heard) == (600 if duration else 200)


def test_a_waiting_pair_is_judged_as_things_stand_when_its_turn_comes():
    yard = WalledYard(budget=1)
    _, leaves, removed, steps_closer = yard.line_up(["first", "leaves", "removed", "closer"])
    latecomer = yard.guard("latecomer", 50)
    yard.emit(Shout())
    assert yard.run() == ["first"]
    leaves.position, steps_closer.position, latecomer.position = at(50), at(2), at(1)
    removed.remove()
    assert yard.run() == ["closer"]
    assert yard.localities[-1].distance == 2
    assert (yard.get_live(), yard.get_stats().waiting_rays) == ([], 0)


@pytest.mark.parametrize("how", ["cancel", "claim"])
def test_a_ping_that_ends_takes_its_pairs_along(how):
    yard = WalledYard(budget=1)
    yard.line_up("abc", answer=Response.CLAIM if how == "claim" else None)
    shout = yard.emit(Shout())
    assert yard.run() == ["a"]
    if how == "cancel":
        shout.cancel()
    assert yard.get_stats().waiting_rays == 0
    assert yard.run(3) == []


@pytest.mark.parametrize("budget", [1, 2, -1])
def test_with_forwarding_nobody_gets_a_pulse_twice(budget):
    yard = WalledYard(budget)
    a, b, c = yard.line_up("abc")
    radio = yard.guard("radio", 90)
    for forwarder, target in ((b, a), (a, c), (c, a), (a, radio), (b, radio)):
        forwarder.forward_to(target)
    yard.emit(Shout())
    assert sorted(yard.run(5)) == ["a", "b", "c", "radio"]
    assert yard.get_live() == []


def test_a_guard_behind_a_wall_gets_what_is_forwarded_to_him():
    yard = WalledYard()
    outside, inside = yard.line_up(["outside", "inside"])
    yard.wall(1.5)
    outside.forward_to(inside)
    yard.emit(Shout())
    assert yard.run() == ["outside", "inside"]
    assert yard.localities[1].forwarded_by is outside


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda _: 1 / 0, "division"),
        (lambda _: [1], "occluder must return 2 transmissions"),
        (lambda _: None, "occluder must return 2 transmissions"),
        (lambda _: ["open", "shut"], "occluder's result must be numbers"),
        (lambda _: [1, math.nan], "from 0 to 1"),
        (lambda _: [1, 2], "from 0 to 1"),
        (lambda yard: yard.step(0.1), "inside its occluder"),
    ],
)
def test_a_failing_occluder_loses_nothing(fault, message):
    faults = [fault]
    yard = Yard(occluder=lambda starts, _: faults.pop()(yard) if faults else np.ones(len(starts)))
    yard.guard("a", 1)
    yard.guard("b", 2)
    shout, blast = yard.emit(Shout()), yard.emit(Blast())
    with pytest.RaisesGroup(pytest.RaisesExc(match=message)):
        yard.step(0.1)
    assert yard.pings == [blast, blast]
    yard.run(2)
    assert yard.pings == [blast, blast, shout, shout]


def enters(start, end, low, high):
    """Clips the segment to the box, an axis at a time, in exact fractions."""
    first, last = -math.inf, math.inf
    for a, b, lowest, highest in zip(start, end, low, high, strict=True):
        if a != b:
            near, far = sorted(Fraction(face - a, b - a) for face in (lowest, highest))
            first, last = max(first, near), min(last, far)
        elif not lowest <= a <= highest:
            return False
    return first <= 1 and last >= 0 and first <= last


def test_boxes_agree_with_plain_clipping():
    dice = random.Random(5)

    def points(count):  # Small whole numbers, so that many segments graze a face or an edge.
        return [[dice.randint(-3, 3) for _ in range(3)] for _ in range(count)]

    occluder, boxes = BoxOccluder(), []
    for transmission in (0.5, 0.3, 0.7, 0.11, 0):
        corners = points(2)
        occluder.add(*corners, transmission)
        boxes.append((list(map(min, *corners)), list(map(max, *corners)), transmission))
    # Ends on a surface have tests of their own.
    ends = [[x + Fraction(1, 2) for x in point] for point in points(3000)]
    rays = [(start, end) for start, end in pairwise(ends) if start != end]
    expected = [
        math.prod(share for low, high, share in boxes if enters(start, end, low, high))
        for start, end in rays
    ]
    starts, ends = np.array(rays, float).transpose(1, 0, 2)
    assert occluder(starts, ends).tolist() == pytest.approx(expected)
    assert occluder(ends, starts).tolist() == pytest.approx(expected)
    assert len(set(expected)) > 8


def boxes_of(*corners):
    occluder = BoxOccluder()
    for box in corners:
        occluder.add(*box)
    return occluder


FLOOR = [((-9, -1, -9), (0, 0, 9)), ((0, -1, -9), (9, 0, 9))]
WALL = ((4, 0, -9), (5, 3, 9))


@pytest.mark.parametrize(
    ("start", "end", "share"),
    [
        ((-3, 0, 0), (3, 0, 0), 1),  # along the floor, over its seam
        ((0, 0, 0), (0, 2, 1), 1),
        ((0, 0, 0), (0, -2, 0), 0),  # down the seam
        ((0, -0.005, 0), (3, 0.1, 0), 1),
        ((0, 0, 0), (8, 0, 0), 0),  # not under the wall
        ((4, 0, 0), (0, 0, 0), 1),  # from the corner
        ((4, 1, 0), (4, 2, 5), 1),
        ((4, 1, 0), (8, 1, 0), 0),
        ((4.5, 1, 0), (0, 1, 0), 0),
        ((4.5, 1, 0), (4.5, 2, 0), 0),
    ],
)
def test_a_point_on_a_box_belongs_to_the_open_side_in_both_directions(start, end, share):
    ends = np.array([start, end], float)
    assert boxes_of(*FLOOR, WALL)(ends, ends[::-1]).tolist() == [share, share]


def test_explain_names_the_boxes_and_where_they_were_hit():
    walls = BoxOccluder()
    walls.add((3, -1, -1), (3.5, 1, 1), name="the vault")
    walls.add((1, -1, -1), (1.5, 1, 1), 0.5)
    world = World(occluder=walls)
    near, deaf, far = (world.add_listener((x, 0, 0), name="Ann") for x in (2, 2, 4))
    for ears in (near, deaf, far):
        ears.on(Shout, lambda *_: None, min_attenuation=0.6 if ears is deaf else 0)
    shout = world.emit(Shout())
    world.step(0.1)
    muffled = "It came through box 2 at (1.00, 0.00, 0.00), which lets 0.50 pass."
    assert world.explain(shout, near).text.endswith(muffled)
    assert world.explain(shout, deaf).text.endswith(muffled)
    assert world.explain(shout, far).text == (
        "A wall blocked Shout on its way to Ann. It was the vault at (3.00, 0.00, 0.00)."
    )


def test_a_portals_loss_stands_for_the_box_that_it_is_in():
    world = World(occluder=boxes_of(((3.9, -1, -1), (4.1, 1, 1)), ((-2, -1, -1), (-1, 1, 1))))
    world.add_portal((4, 0, 0), world.add_room((0, 0, 0), (8, 8, 8)), openness=0, shut_loss=0.75)
    for x in (0, -3):
        world.add_listener((x, 0, 0)).on(Shout, lambda *_: None)
    heard = world.preview(Shout(position=(5, 0, 0), through_portals=True))
    assert [locality.attenuation for _, locality in heard] == [0.5 * 0.25]


def test_a_subclass_of_the_box_occluder_has_the_last_word():
    class Fog(BoxOccluder):
        def __call__(self, starts, ends):
            return super().__call__(starts, ends) / 4

    world = World(occluder=Fog())
    world.add_listener().on(Shout, lambda *_: None)
    assert [at.attenuation for _, at in world.preview(Shout())] == [0.25]


def test_the_floor_does_not_deafen_whoever_stands_on_it():
    yard = WalledYard()
    yard.boxes.add((-9, 0, -9), (9, 0.7, 9))
    yard.sensor("guard", (3, 0.7, 0))
    yard.sensor("cellar", (3, -1, 0))
    for height in (0.7, 2):
        yard.emit(Shout(position=(0, height, 0)))
        assert yard.run() == ["guard"]
