"""A sound with no tiles: through colliders, or round by rooms, under a budget of rays."""

import math

import pytest

from pings_py import BoxOccluder, Sound, World
from pings_py.testing import Spy
from tests.core.senses.paths.test_tiles import LEFT, RIGHT, ROUND, explained, grid, heard

SOURCE, EAR = (-2, 0, 0), (2, 0, 0)
BY_DOOR = 2 * math.hypot(2, 3)


def house(wall):
    """Two rooms, with a post in the left one."""
    walls = BoxOccluder()
    walls.add((-0.1, -2, -5), (0.1, 2, 5), wall, name="Wall")
    walls.add((-3, -2, -0.05), (-2.9, 2, 0.05), 0)
    world = World(occluder=walls)
    left, right = (world.add_room((x, 0, 0), (10, 4, 10)) for x in (-5, 5))
    return world, world.add_portal((0, 0, 3), left, right)


def test_with_no_map_it_only_goes_through():
    walls = BoxOccluder()
    walls.add((-0.1, -2, -1), (0.1, 2, 1), 0.5, name="Wall")
    walls.add((3, -2, -1), (3.1, 2, 1), 0, name="Post")
    world = World(occluder=walls)
    assert heard(world, SOURCE, EAR).attenuation == pytest.approx(0.4)
    assert "It came through Wall at" in explained(world, SOURCE, EAR).text
    text = explained(world, SOURCE, (4, 0, 0)).text
    assert "It was Post at" in text
    assert "No tiles, navigation mesh or rooms" in text


def test_rooms_are_a_way_round():
    world, door = house(wall=0.5)
    locality = heard(world, SOURCE, EAR)
    assert (locality.distance, locality.origin) == (pytest.approx(BY_DOOR), (0, 0, 3))
    door.openness = 0.9
    assert "through portals, the last at (0.00, 0.00, 3.00)" in explained(world, SOURCE, EAR).text
    door.openness = 0.2
    locality = heard(world, SOURCE, EAR)
    assert (locality.attenuation, locality.origin) == (pytest.approx(0.4), SOURCE)


def test_a_post_in_a_room_does_not_silence_it():
    assert heard(house(wall=0)[0], SOURCE, (-4, 0, 0)).attenuation == pytest.approx(0.9)


def test_with_through_portals_only_those_lead_to_another_room():
    world, door = house(wall=1)
    assert heard(world, SOURCE, EAR).distance == 4
    assert heard(world, SOURCE, EAR, through_portals=True).distance == pytest.approx(BY_DOOR)
    door.openness = 0
    assert not heard(world, SOURCE, EAR, through_portals=True)


def test_beside_tiles_a_portal_is_one_more_way():
    world = World()
    world.add_tiles(grid("####### #..#..# #..#..# #.....# #######"))
    left, right = (world.add_room((x, 0, 2.5), (3.5, 4, 5)) for x in (1.75, 5.25))
    tube = world.add_portal((3.5, 0, 1.5), left, right)
    assert heard(world, LEFT, RIGHT).origin == (3.5, 0, 1.5)
    tube.openness = 0
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)


def test_a_room_opens_no_wall_of_the_tiles_in_it():
    world = World()
    world.add_tiles(grid("####### #..#..# #######"))
    world.add_room((3, 0, 2), (20, 4, 20))
    assert not heard(world, LEFT, RIGHT)


def test_under_a_budget_each_gets_it_once_and_only_those_wait_who_need_a_ray():
    world, _ = house(wall=0)
    world.set_ray_budget(1)
    spies = [Spy(world.add_listener(place)) for place in ((-4, 0, 0), EAR, (3, 0, 0))]
    world.emit(Sound(position=SOURCE, radius=20))
    counts = []
    for _ in range(3):
        world.step(0.1)
        counts.append([spy.count for spy in spies])
    assert counts == [[1, 1, 0], [1, 1, 1], [1, 1, 1]]
    assert spies[2].localities[0].origin == (0, 0, 3)


def test_one_who_waits_and_comes_into_the_open_still_gets_it():
    world, _ = house(wall=0)
    world.set_ray_budget(0)
    spy = Spy(guard := world.add_listener(EAR))
    ping = world.emit(Sound(position=SOURCE, radius=20))
    world.step(0.1)
    assert world.explain(ping, guard).reason == "ray_budget"
    guard.position = (-4, 0, 0)
    world.set_ray_budget(1)
    world.step(0.1)
    assert [each.distance for each in spy.localities] == [2]


def test_a_broadcast_and_a_global_listener_take_no_notice_of_walls():
    world, _ = house(wall=0)
    spies = Spy(world.add_listener((30, 0, 0))), Spy(world.add_listener(EAR, math.inf))
    world.broadcast(Sound())
    world.emit(Sound(position=SOURCE))
    world.step(0.1)
    assert [spy.count for spy in spies] == [1, 2]
