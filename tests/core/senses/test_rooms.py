"""Sound that goes round corners."""

import math

import pytest

from pings_py import BoxOccluder, Falloff
from tests.core.support import Noise, Yard, at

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


def test_a_side_door_ajar_takes_nothing_from_the_open_one(yard):
    hall, study, _ = two_rooms(yard)
    side_door = yard.add_portal(at(4), hall, study, openness=0.1)
    yard.guard("guard", 8)
    locality = heard(yard)
    assert (locality.distance, locality.attenuation, locality.origin) == (10, 0.5, DOORWAY)
    side_door.openness = 0.9
    locality = heard(yard)
    assert (locality.distance, locality.origin) == (8, at(4))
    assert locality.attenuation == pytest.approx(0.6 * 0.9)


def test_each_listener_gets_the_way_that_is_loudest_at_its_own_reach(yard):
    hall, study, _ = two_rooms(yard)
    yard.add_portal(at(4), hall, study, open_loss=0.25)
    yard.sensor("keen", at(8), radius=8)
    yard.sensor("plain", at(8))
    yard.sensor("dull", at(8), max_range=9)
    yard.emit(Voice(radius=12))
    ways = dict(zip(yard.run(), yard.localities, strict=True))
    assert {name: (way.distance, way.attenuation) for name, way in ways.items()} == {
        "keen": (10, 0.5),
        "plain": (8, pytest.approx(0.25)),
        "dull": (8, pytest.approx(0.75 / 9)),
    }


@pytest.mark.parametrize("voice", [{"radius": math.inf}, {"falloff": Falloff.CONSTANT}])
@pytest.mark.parametrize("losses", [(0.1, 0.2, 0.4), (0.4, 0.2, 0.1)])
def test_of_ways_as_loud_the_shorter_wins_however_their_products_round(yard, voice, losses):
    passing = [1 - loss for loss in losses]
    assert math.prod(passing) != math.prod(reversed(passing))
    hall, porch = (yard.add_room(at(x), (1, 1, 1)) for x in (0, 6))
    for aside, order in ((1, losses[::-1]), (0, losses)):
        rooms = [hall, *(yard.add_room((x, 9, aside), (1, 1, 1)) for x in (2, 4)), porch]
        for index, loss in enumerate(order):
            yard.add_portal((2 * index + 1, 0, aside), *rooms[index : index + 2], open_loss=loss)
    yard.add_portal(at(7), porch)
    yard.guard("in the porch", 6)
    yard.guard("outside", 9)
    heard(yard, Voice(**voice))
    assert [each.distance for each in yard.localities] == [6, 9]


def test_a_cone_judges_only_the_loudest_way(yard):
    hall, study, _ = two_rooms(yard)
    side_door = yard.add_portal(at(4), hall, study, openness=0)
    eyes = yard.sensor("facing the door", at(8), cone_angle=20, facing=(-4, 0, 3))
    assert heard(yard)
    side_door.openness = 1
    voice = Voice()
    assert not heard(yard, voice)
    assert yard.explain(voice, eyes).reason == "cone"


def test_explain_follows_a_lift_back_and_forth_through_history(yard):
    cabin = yard.add_room(at(0), (2, 2, 2))
    door = yard.add_portal(at(0), cabin)
    guard = yard.guard("guard", 3)
    voices = []
    for height in (4, 0, 2.25, 0):
        door.position, door.openness = (0, height, 0), float(height > 0)
        voices.append(yard.emit(Voice(radius=5)))
        yard.run()
        for _ in range(20):  # The tables grow.
            yard.add_portal(at(99), yard.add_room(at(99), (1, 1, 1)))
    cabin.remove()
    assert heard(yard).distance == 3
    margins = [yard.explain(voices[index], guard).margin for index in (3, 0, 1, 2, 0, 3)]
    assert margins == [None, -4, None, -1, -4, None]


@pytest.mark.parametrize("storey", [0, 0.1, 0.3, 3.2, 9.6, 12.7])
@pytest.mark.parametrize("sunk", [0, 0.0001, 0.005])
def test_a_footstep_on_a_floor_is_in_the_room_above_it(yard, storey, sunk):
    yard.add_room((0, storey - 1, 0), (4, 2, 4))  # Smaller and older, so it would win a tie.
    yard.add_room((0, storey + 1.35, 0), (4, 2.7, 4))
    yard.sensor("upstairs", (1, storey + 1, 0))
    yard.sensor("cellar", (1, storey - 1, 0))
    yard.sensor("outside", (3, storey + 1, 0))
    for place in ((0, storey - sunk, 0), (2 + sunk, storey + 1, 0)):
        yard.emit(Noise(position=place, through_portals=True))
        assert yard.run() == ["upstairs"]
    yard.emit(Noise(position=(0, storey - 0.02, 0), through_portals=True))
    assert yard.run() == ["cellar"]


def test_a_point_just_inside_a_room_is_not_in_its_neighbour(yard):
    for x in (-2, 2):
        yard.add_room((x, 0, 0), (4, 4, 4))
        yard.guard(str(x), x)
    for x in (-0.001, 0.001):
        yard.emit(Noise(position=(x, 0, 0), through_portals=True))
    assert yard.run() == ["-2", "2"]


def test_explain_gives_the_last_portal_and_what_the_portals_let_pass(yard):
    yard.add_portal((2, 0, 0), yard.add_room((0, 0, 0), (4, 4, 4)), openness=0.25)
    ears = yard.guard("guard", 5)
    ping = yard.emit(Noise(through_portals=True))
    yard.run()
    assert yard.explain(ping, ears).text.endswith(
        "It came through portals, the last at (2.00, 0.00, 0.00), which let 0.25 pass."
    )
