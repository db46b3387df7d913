"""Sound that goes round corners."""

import heapq
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pings_py import BoxOccluder
from tests.engine.support import Noise, Yard, at, seeded

DOORWAY = (4, 0, 3)


class Voice(Noise):
    radius: float = 20
    through_portals: bool = True


def two_rooms(yard, **door):
    """From the origin to a guard at x = 8 it is 5 m to the doorway, and 5 m on."""
    hall, study = yard.add_room(at(0), (8, 4, 8)), yard.add_room(at(8), (8, 4, 8))
    return hall, study, yard.add_portal(DOORWAY, hall, study, **door)


def heard(yard, ping=None):
    yard.emit(ping or Voice())
    return yard.localities[-1] if yard.run() else None


def test_the_distance_is_the_way_round_and_the_origin_is_the_doorway(yard):
    two_rooms(yard)
    yard.guard("guard", 8)
    locality = heard(yard)
    assert (locality.distance, locality.attenuation, locality.origin) == (10, 0.5, DOORWAY)
    assert heard(yard, Voice(radius=10))
    assert not heard(yard, Voice(radius=9.9))


def test_within_a_room_and_for_other_pings_the_way_is_straight(yard):
    two_rooms(yard)
    yard.guard("guard", 8)
    yard.emit(Voice(position=at(5)))
    yard.emit(Noise(position=at(1)))
    yard.broadcast(Voice())
    yard.run()
    assert [(each.distance, each.origin) for each in yard.localities] == [
        (3, at(5)),
        (7, at(1)),
        (0, at(0)),
    ]


def test_the_nearest_by_the_way_round_hears_first(yard):
    two_rooms(yard)
    yard.sensor("behind the wall", (4.5, 0, -3))
    yard.sensor("by the door", (6, 0, 3))
    yard.emit(Voice())
    assert yard.run() == ["by the door", "behind the wall"]


@pytest.mark.parametrize(("openness", "passing"), [(1, 0.9), (0.5, 0.55), (0, 0.2)])
def test_the_loss_follows_the_door(yard, openness, passing):
    *_, door = two_rooms(yard, open_loss=0.1, shut_loss=0.8)
    yard.guard("guard", 8)
    heard(yard)
    door.openness = openness
    assert heard(yard).attenuation == pytest.approx(0.5 * passing)


def test_a_shut_door_sends_the_sound_another_way_or_nowhere(yard):
    hall, study, door = two_rooms(yard)
    windows = [yard.add_portal((0, 0, -4), hall), yard.add_portal((8, 0, -4), None, study)]
    windows[0].open_loss = windows[1].open_loss = 0.5
    yard.guard("guard", 8)
    door.openness = 0
    locality = heard(yard)
    assert (locality.distance, locality.origin) == (16, (8, 0, -4))
    assert locality.attenuation == pytest.approx(0.2 * 0.25)
    windows[1].remove()
    assert not heard(yard)
    door.openness = 1
    assert heard(yard).distance == 10


def test_a_door_that_the_sound_only_passes_by_takes_nothing(yard):
    corridor = yard.add_room(at(0), (20, 2, 2))
    yard.add_portal(at(2), corridor, yard.add_room((2, 0, 9), (1, 1, 1)), open_loss=0.9)
    yard.add_portal(at(12), None, yard.add_room((12, 0, 9), (1, 1, 1)), open_loss=0.9)
    yard.add_portal(at(10), corridor)
    yard.guard("guard", 15)
    locality = heard(yard)
    assert (locality.distance, locality.attenuation, locality.origin) == (15, 0.25, at(10))


def test_a_point_belongs_to_the_smallest_room_round_it(yard):
    yard.add_room(at(0), (30, 30, 30))
    vault = yard.add_room(at(8), (2, 2, 2))
    yard.guard("guard", 8)
    assert not heard(yard)
    vault.position = at(12)
    assert heard(yard).distance == 8


def test_a_room_that_is_removed_becomes_the_outside(yard):
    hall, study, _ = two_rooms(yard)
    yard.guard("guard", 8)
    study.remove()
    assert heard(yard).distance == 10
    hall.remove()
    assert heard(yard).distance == 8


def test_a_room_with_no_height_has_every_height(yard):
    yard.add_room(at(8), (2, 0, 2))
    yard.sensor("guard", (8, 5, 0))
    assert not heard(yard)


def test_a_global_listener_hears_through_every_wall(yard):
    two_rooms(yard, openness=0)
    yard.guard("journal", 8, math.inf)
    assert heard(yard).attenuation == 1


def test_a_cone_and_a_ray_go_by_the_doorway():
    boxes = BoxOccluder()
    boxes.add((3.9, -2, -4), (4.1, 2, 2))
    boxes.add((5.9, -2, 1), (6.1, 2, 2), 0.5)
    yard = Yard(occluder=boxes)
    two_rooms(yard)
    yard.sensor("facing the door", at(8), cone_angle=20, facing=(-4, 0, 3))
    yard.sensor("facing the wall", at(8), cone_angle=20, facing=at(-1))
    yard.emit(Voice(occluded=True))
    assert yard.run() == ["facing the door"]
    assert yard.localities[0].attenuation == 0.25


def room_round(place, rooms):
    def holds(room):
        sides = zip(place, room.position, room.size, strict=True)
        return all(abs(value - centre) <= side / 2 for value, centre, side in sides)

    return min(filter(holds, rooms), key=lambda room: math.prod(room.size), default=None)


def shortest_ways(start, end, rooms, portals):
    """Dijkstra over portals and the sides on which they are left: (length, passing, origin)s."""
    goal, ways, best = room_round(end, rooms), [], {}
    if room_round(start, rooms) is goal:
        return [(math.dist(start, end), 1, start)]
    sides = [None, *rooms]
    heap = [(0, -1, sides.index(room_round(start, rooms)), start, 1, ())]
    while heap:
        length, last, side, here, passing, crossed = heapq.heappop(heap)
        if length > best.setdefault((last, side), length) + 1e-6:
            continue
        if sides[side] is goal:
            ways.append((length + math.dist(here, end), passing, here))
        for index, (portal, ends) in enumerate(portals):
            loss = portal.shut_loss + (portal.open_loss - portal.shut_loss) * portal.openness
            if sides[side] in ends and loss < 1 and index not in crossed:
                beyond = sides.index(ends[ends[0] is sides[side]])
                there, further = portal.position, length + math.dist(here, portal.position)
                onward = (there, passing * (1 - loss), (*crossed, index))
                heapq.heappush(heap, (further, index, beyond, *onward))
    return [way for way in ways if way[0] < min(ways)[0] + 1e-6]


@seeded(60)
@given(seed=st.integers(0, 2**32), depth=st.sampled_from([0, 2, 8]))
def test_portal_distances_match_a_plain_shortest_path(seed, depth):
    """With no depth everything lies in a line, and many ways are equally short."""
    dice, yard = random.Random(seed), Yard()

    def place():
        return (dice.randint(-48, 48) / 4, 0, dice.randint(-4 * depth, 4 * depth) / 4)

    rooms = [yard.add_room(place(), (dice.randint(3, 12), 2, dice.randint(6, 16))) for _ in "abcde"]
    portals = []
    for _ in range(dice.randint(3, 10)):
        ends = dice.sample([None, *rooms], 2)
        losses = {"open_loss": dice.choice([0, 0.1, 0.3]), "shut_loss": dice.choice([0.8, 1])}
        portals.append((yard.add_portal(place(), *ends, **losses), ends))
    guards = [yard.sensor(f"guard {index}", place()) for index in range(8)]
    for _ in range(2):
        for portal, _ends in portals:
            portal.openness = dice.choice([0, 0.5, 1, 1])
        voices = [yard.emit(Voice(position=place(), radius=30.1)) for _ in range(3)]
        yard.run()
        log = dict(zip(zip(yard.pings, yard.heard, strict=True), yard.localities, strict=True))
        for voice in voices:
            for guard in guards:
                ways = shortest_ways(voice.position, guard.position, rooms, portals)
                locality = log.get((voice, guard.name))
                assert bool(locality) == bool(ways and ways[0][0] <= 30.1)
                if locality:
                    assert locality.distance == pytest.approx(ways[0][0])
                    passing = pytest.approx(locality.attenuation / (1 - ways[0][0] / 30.1), 1e-4)
                    assert (passing, locality.origin) in [way[1:] for way in ways]
