"""A sound finds its way over navigation meshes."""

import math

import numpy as np
import pytest

from pings_py import BoxOccluder, Ping, Sound, World
from pings_py.core.senses.meshes.grounds import Grounds
from pings_py.core.senses.paths.area import Spread
from pings_py.core.senses.paths.maps import area_of
from pings_py.testing import Recording, Spy
from tests.core.senses.paths.test_tiles import explained, heard
from tests.core.support import refused

# Two rooms with a wall between them from x = 5 to 6, and a doorway in that from z = 6 to 8.
WEST, DOORWAY, EAST = (0, 0, 5, 10), (5, 6, 6, 8), (6, 0, 11, 10)
HOUSE = WEST, DOORWAY, EAST
LEFT, RIGHT = (2, 0, 2), (9, 0, 2)
ROUND = 5 + 1 + 5


def floor(*rectangles):
    """Each is x0, z0, x1, z1 and, if it isn't on the ground, its heights at z0 and at z1."""
    vertices = []
    for x0, z0, x1, z1, *heights in rectangles:
        near, far = (heights * 2 or [0, 0])[:2]
        vertices += [(x0, near, z0), (x1, near, z0), (x1, far, z1), (x0, far, z1)]
    return vertices, [list(range(at, at + 4)) for at in range(0, len(vertices), 4)]


def level(*rectangles, occluder=None, **lengths):
    world = World(occluder=occluder)
    world.add_navmesh(*floor(*rectangles), **lengths)
    return world


def boxes(*corners):
    occluder = BoxOccluder()
    for each in corners:
        occluder.add(each[:3], each[3:])
    return occluder


def test_it_goes_round_the_wall_and_comes_from_the_last_corner():
    locality = heard(level(*HOUSE), LEFT, RIGHT)
    assert locality.distance == pytest.approx(ROUND)
    assert locality.attenuation == pytest.approx(1 - ROUND / 20)
    assert locality.origin == (6, 0, 6)
    assert heard(level(*HOUSE), LEFT, RIGHT, radius=10.9) is None


@pytest.mark.parametrize("ear", [(10, 0, 6), (10, 1.7, 7), (5, 0, 0), (-0.4, 0.5, -0.4)])
def test_in_the_open_it_is_exact(ear):
    locality = heard(level(*HOUSE), (1, 0, 6), ear)
    assert locality.distance == pytest.approx(math.dist((1, 0, 6), ear))
    assert locality.origin == (1, 0, 6)


def test_a_way_climbs_evenly_to_a_head():
    locality = heard(level(*HOUSE), LEFT, (9, 1.7, 2))
    assert locality.distance == pytest.approx(math.hypot(ROUND, 1.7))
    assert locality.origin == pytest.approx((6, 1.7 * 6 / ROUND, 6))


def test_each_turn_takes_its_share():
    locality = heard(level(*HOUSE), LEFT, RIGHT, corner_loss=0.5)
    left = 1 - 0.5 * math.sqrt(1 - 0.6)
    assert locality.attenuation == pytest.approx((1 - ROUND / 20) * left**2)


def test_a_2d_mesh_lies_along_x_and_y():
    world, (vertices, polygons) = World(), floor(*HOUSE)
    world.add_navmesh([(32 * x, 32 * z) for x, _, z in vertices], polygons, margin=16)
    world.add_door((176, 224, 0), (8, 64, 8), 0.5)
    locality = heard(world, (64, 64, 0), (288, 64, 0), radius=640)
    assert locality.attenuation == pytest.approx(0.5 * (1 - ROUND / 20))
    assert locality.origin == (192, 192, 0)


def test_nothing_leaks_between_floors_that_touch_at_a_corner():
    assert heard(level((0, 0, 5, 5), (5, 5, 10, 10)), (4, 0, 4), (6, 0, 6)) is None


def test_with_no_occluder_its_edges_stop_rays():
    assert heard(level(*HOUSE), LEFT, RIGHT, Ping, occluded=True) is None
    assert heard(level(*HOUSE), (2, 1.7, 7), (9, 0, 7), Ping, occluded=True)
    assert heard(level(*HOUSE), LEFT, (-5, 0, 2), Ping, occluded=True) is None
    assert heard(level(*HOUSE), (-5, 0, 9), (-5, 0, 2), Ping, occluded=True)
    assert heard(level(*HOUSE, occluder=boxes()), LEFT, RIGHT, Ping, occluded=True)


@pytest.mark.parametrize(("share", "distance"), [(0.6, ROUND), (0.8, 7)])
def test_the_louder_of_through_and_round_wins(share, distance):
    wall = BoxOccluder()
    wall.add((5, -1, 0), (6, 3, 6), share)
    assert heard(level(*HOUSE, occluder=wall), LEFT, RIGHT).distance == pytest.approx(distance)


class TestFloors:
    # A stair leads up and away from the hall to a landing, and a gallery leads back over the hall.
    TOWER = (
        (0, 0, 10, 10),
        (0, 10, 2, 14, 0, 3),
        (0, 14, 10, 16, 3),
        (8, 10, 10, 14, 3),
        (0, 0, 10, 10, 3),
    )

    def test_it_takes_the_stairs(self):
        locality = heard(level(*self.TOWER), (2, 0, 2), (8, 3, 2), radius=40)
        assert locality.distance == pytest.approx(math.hypot(12, 3) + 6 + 12)
        assert locality.origin == pytest.approx((8, 3, 14))

    @pytest.mark.parametrize("below", [0, 1.7, 2.9])
    @pytest.mark.parametrize("above", [(5, 3, 5), (5, 4.7, 5), (-0.5, 3, 5), (-0.5, 4.7, -0.5)])
    def test_nothing_passes_the_ceiling(self, below, above):
        world = level((-5, -5, 15, 15), (0, 0, 10, 10, 3))
        assert heard(world, (4, below, 4), above) is None
        assert heard(world, above, (4, below, 4)) is None
        assert heard(world, (4, below, 4), (9, 0, 9))
        assert heard(world, above, (9, 3, 9))

    def test_a_baked_mesh_hovers_over_the_feet(self):
        world = level((0, 0, 10, 10, 0.5), (0, 0, 10, 10, 3.5), hover=0.5)
        assert heard(world, (4, 3, 4), (9, 4.7, 9))
        assert heard(world, (4, 3, 4), (9, 1.7, 9)) is None

    def test_rays_tell_feet_upstairs_from_a_bottle_under_the_ceiling(self):
        upstairs = [(*each, 3.5) for each in HOUSE]
        walls = boxes((-1, 2.9, -1, 12, 3, 11), (5.1, 0, -1, 5.9, 6, 5.9))
        world = level(*HOUSE, *upstairs, occluder=walls, hover=0.75)
        for height, hears, misses in (2.85, 1.7, 4.7), (3, 4.7, 1.7):
            assert heard(world, (2, height, 2), (9, hears, 2))
            assert heard(world, (2, height, 2), (9, misses, 2)) is None

    def test_a_link_leads_both_ways_until_it_goes(self):
        world = level((0, 0, 10, 10), (0, 0, 10, 10, 3))
        ends = (1, 0, 1), (1, 3, 2)
        assert heard(world, *ends) is None
        ladder = world.add_navlink((5, 0, 1), (5, 3, 1))
        assert heard(world, *ends).distance == pytest.approx(4 + 3 + math.hypot(4, 1))
        assert heard(world, *ends).origin == (5, 3, 1)
        assert heard(world, *ends[::-1]).origin == (5, 0, 1)
        ladder.end = (9, 3, 1)
        assert heard(world, *ends).origin == (9, 3, 1)
        ladder.remove()
        assert heard(world, *ends) is None


def test_a_link_whose_floor_has_gone_does_not_reach_for_another():
    world = level(WEST, EAST, margin=2)
    link = world.add_navlink(LEFT, (11.9, 0, 2))
    assert heard(world, LEFT, RIGHT)
    link.end = (12.5, 0, 2)
    assert heard(world, LEFT, RIGHT) is None


class TestOffTheMesh:
    # A wall of 10 cm lies at x = 5, and baking has kept half a metre from it.
    ROOM, HALL = (0.5, 0.5, 4.5, 4.5), (5.6, -5, 10, 10)

    @pytest.mark.parametrize("point", [(4.95, 0, 2), (4.98, 1.7, 4.98), (4.98, 0, 0.02)])
    def test_the_margin_belongs_to_its_own_room_even_in_a_corner(self, point):
        world = level(self.ROOM, self.HALL)
        assert heard(world, point, (2, 0, 2))
        assert heard(world, point, (8, 0, 2)) is None
        assert heard(world, (8, 0, 2), point) is None

    def test_a_bottle_on_a_desk_by_the_wall_is_in_its_room_though_the_hall_is_nearer(self):
        walls = boxes((5, 0, -5, 5.1, 3, 10), (4, 0, 1, 5, 0.8, 3), (3.6, 0, 4, 5, 3, 4.2))
        world = level((0.5, -5, 3.5, 2.5), (2.5, 2.5, 3.5, 9), self.HALL, occluder=walls, margin=2)
        assert heard(world, (4.9, 0.8, 2), (8, 0, 2)) is None
        assert heard(world, (8, 0, 2), (4.9, 0.8, 2)) is None
        assert heard(world, (4.9, 0.8, 2), (3, 0, 8))

    def test_a_sound_falls_from_the_patch_of_mesh_on_a_table(self):
        world = level((0, 3, 5, 10), DOORWAY, EAST, (1, 1, 3, 2.5, 0.8))
        assert heard(world, (2, 0.8, 2.2), RIGHT).origin[::2] == (6, 6)

    def test_its_rays_keep_to_the_budget_and_the_pair_waits_for_all(self):
        cast = []

        def walls(starts, ends):
            cast.append(len(starts))
            return boxes((5.1, 0, 0, 5.9, 3, 5.9))(starts, ends)

        world = level(*HOUSE, occluder=walls)
        spies = [Spy(world.add_listener((11.4, 0, z))) for z in (1, 2, 3)]
        world.set_ray_budget(2)
        world.emit(Sound(position=LEFT, radius=20))
        for _ in range(3):
            world.step(0.1)
        assert cast == [2, 2, 2]
        assert [len(spy.pings) for spy in spies] == [1, 1, 1]


class TestRegions:
    def test_they_join_where_they_touch_as_they_come_move_and_go(self):
        world = level(WEST, EAST)
        assert heard(world, LEFT, RIGHT) is None
        doorway = world.add_navmesh(*floor(DOORWAY))
        assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)
        doorway.position = (0, 0, -5)
        assert heard(world, LEFT, RIGHT).distance == 7
        doorway.remove()
        assert heard(world, LEFT, RIGHT) is None

    def test_they_join_where_they_overlap(self):
        world = level(WEST, EAST)
        world.add_navmesh(*floor((4, 6, 7, 8, 0.25)))
        assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND, rel=0.01)

    @pytest.mark.parametrize(("gap", "is_joined"), [(0.25, True), (0.1, False)])
    def test_a_small_gap_is_crossed_at_any_slant(self, gap, is_joined):
        world = World(occluder=lambda starts, _: np.zeros(len(starts)))
        for x in (0, 5.2):
            world.add_navmesh(*floor(*((x, z, x + 5, z + 1) for z in range(12))), gap=gap)
        for step in range(40):
            ear = (5.5, 0, 0.3 * step)
            locality = heard(world, (3, 0, 0.5), ear)
            assert bool(locality) == is_joined
            assert not locality or locality.distance <= 1.01 * math.dist((3, 0, 0.5), ear)


class TestDoors:
    def test_a_shut_door_muffles_and_an_open_one_does_not(self):
        world = level(*HOUSE)
        door = world.add_door((5.5, 1, 7), (0.1, 2, 2), 0.3)
        assert heard(world, LEFT, RIGHT).attenuation == pytest.approx(0.3 * (1 - ROUND / 20))
        assert heard(world, (2, 1, 7), (9, 1, 7)).attenuation == pytest.approx(0.3 * (1 - 7 / 20))
        door.transmission = 0
        assert heard(world, LEFT, RIGHT) is None
        assert heard(world, (2, 1, 7), (9, 1, 7), Ping, occluded=True) is None
        door.position = (5.5, 3, 7)
        assert heard(world, LEFT, RIGHT).attenuation == pytest.approx(1 - ROUND / 20)

    def test_it_goes_round_a_door_that_is_ajar(self):
        world = level(*HOUSE)
        world.add_door((5.5, 1, 6), (0.1, 2, 2))
        assert heard(world, LEFT, RIGHT).distance == pytest.approx(2 * math.hypot(3.5, 5), rel=0.01)

    def test_two_leaves_leave_no_crack_and_count_once(self):
        world = level(*HOUSE)
        for z in (6.495, 7.505):
            world.add_door((5.5, 1, z), (0.1, 2, 0.99), 0.3)
        assert heard(world, LEFT, RIGHT).attenuation == pytest.approx(0.3 * (1 - ROUND / 20))

    def test_its_creak_is_heard_on_both_sides_and_a_knock_on_one(self):
        world = level(*HOUSE)
        world.add_door((5.5, 1, 7), (0.1, 2, 2))
        assert all(heard(world, (5.5, 1, 7), ear) for ear in (LEFT, RIGHT))
        assert [bool(heard(world, (5.45, 1, 7), ear)) for ear in (LEFT, RIGHT)] == [True, False]

    def test_a_link_pays_for_the_door_that_it_passes(self):
        world = level(WEST, EAST)
        world.add_navlink((5, 0, 6), (6, 0, 6))
        world.add_door((5.5, 1, 6), (0.1, 2, 2), 0.3)
        assert heard(world, LEFT, RIGHT).attenuation == pytest.approx(0.3 * (1 - ROUND / 20))

    def test_a_hatch_shuts_the_stairs(self):
        world = level(*TestFloors.TOWER)
        world.add_door((1, 2.9, 12), (2, 0.1, 4))
        assert heard(world, (2, 0, 2), (8, 3, 2), radius=40) is None

    def test_each_of_many_is_found_wherever_it_has_moved(self):
        world = level(*HOUSE)
        doors = [world.add_door((50 + x, 1, 7), (0.1, 2, 2), 0.5) for x in range(40)]
        for door in doors:
            door.position = (5.5, 1, 7)
            assert heard(world, LEFT, RIGHT).attenuation == pytest.approx(0.5 * (1 - ROUND / 20))
            door.position = (5.5, 1, 30)


def test_explain_gives_the_way_as_it_was():
    world = level(*HOUSE)
    door = world.add_door((5.5, 1, 7), (0.1, 2, 2), 0.3, name="the vault door")
    Spy(guard := world.add_listener(RIGHT))
    ping = world.emit(Sound(position=LEFT, radius=20))
    world.step(0.1)
    door.transmission = 0
    assert "No open way led round it" in explained(world, LEFT, RIGHT).text
    assert (
        "It was the vault door at (5.45, 1.00, 7.00)" in explained(world, (2, 1, 7), (9, 1, 7)).text
    )
    text = world.explain(ping, guard).text
    assert "round (5.00, 0.00, 6.00) and (6.00, 0.00, 6.00): 11.0 m instead of 7.0 m" in text
    assert "the vault door at (5.50, 1.00, 7.00), which lets 0.30 pass" in text


def test_a_recording_replays_with_its_meshes(tmp_path):
    world = level(WEST, EAST, occluder=boxes((5.1, 0, 0, 5.9, 3, 5.9)))
    spy = Spy(world.add_listener((11.4, 0, 2)))
    door = world.add_door((5.5, 1, 7), (0.1, 2, 2), 0.3)
    world.start_recording(tmp_path / "game.pings")
    world.emit(Sound(position=LEFT, radius=20, duration=9))
    for change in (lambda: world.add_navmesh(*floor(DOORWAY)), door.remove, lambda: None):
        world.step(0.1)
        change()
    world.stop_recording()
    assert len(spy.pings) == 2
    assert Recording(tmp_path / "game.pings").replay().matches


def test_work_follows_the_radius_and_a_change_costs_what_is_near():
    def cells_made(side):
        world = level(
            *((x, z, x + 1, z + 1) for x, z in np.ndindex(side, side) if x != 5 or z == 6)
        )
        door, counts = world.add_door((5.5, 1, 6.5), (0.1, 2, 1), 0.5), []
        for share in (0.5, 0.4):
            door.transmission = share
            assert heard(world, (4, 0, 4), (7, 0, 4), radius=8)
            counts.append(world._host.engine.state.scene.kept(Grounds).by_space[0].cells_made)
        return counts[0], counts[1] - counts[0]

    assert cells_made(20) == cells_made(80)
    assert cells_made(20)[1] < 10


def test_history_counts_the_meshes_that_it_keeps_alive():
    world, (vertices, polygons) = World(), floor(*HOUSE)
    for _ in range(8):  # 12 MB each
        mesh = world.add_navmesh(np.resize(vertices, (10**6, 3)), polygons)
        world.emit(Ping(position=LEFT))
        world.step(0.1)
        mesh.remove()
    history = world._host.engine.state.history
    assert len(history.events) < history.event_count


class TestArea:
    def area(self, world, length, least_share=0.0):
        world.step(0.1)
        return area_of(world._host.engine.state.scene, Spread(0, LEFT, length, least_share))

    def test_it_spreads_round_walls_in_places_of_a_few_metres(self):
        area = self.area(level(*HOUSE), 100)
        assert area.places.area.sum() == pytest.approx(102)
        assert area.places.area.max() == 4
        assert area.places.end[-1] == len(area.outlines)
        [far] = (area.places.position == (9, 0, 1)).all(axis=1).nonzero()[0]
        assert area.places.length[far] == pytest.approx(5 + 1 + math.hypot(3, 5))
        ends = area.places.position[area.neighbours]
        assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).max() == 2
        assert sorted(area.places.length) == area.places.length.tolist()
        assert len(set(area.places.key.tolist())) == area.places.size

    def test_it_ends_at_its_length_and_at_a_shut_door(self):
        world = level(*HOUSE)
        assert self.area(world, 0.1).places.position.size
        assert self.area(world, 5).places.position[:, 0].max() < 5
        world.add_door((5.5, 1, 7), (0.1, 2, 2), 0.3)
        assert self.area(world, 100, 0.99).places.position[:, 0].max() < 5.5
        assert self.area(world, 100).places.transmission.min() == 0.3


SQUARE = [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)]


@pytest.mark.parametrize(
    ("vertices", "polygons", "error"),
    [
        ([], [], "vertices is empty.*bake"),
        (SQUARE, [], "polygons is empty.*bake"),
        ([(0, 0, 0), (1, 0)], [[0, 1, 0]], "vertices must be rows of three numbers"),
        ([0, 1, 2], [[0, 1, 2]], "vertices must be rows of three numbers"),
        ([*SQUARE, (0, math.nan, 0)], [[0, 1, 2]], r"vertices\[4\] must be finite"),
        (SQUARE, [0, 1, 2], "polygons must be lists of indices"),
        (SQUARE, [[0, 1, 2], [2, 3]], r"polygons\[1\] needs 3 corners"),
        (SQUARE, [[0, 1, 2], [0, 2, 4]], r"polygons\[1\] must be from 0 to 3, not 4"),
        (SQUARE, [[0, 1, -1]], r"polygons\[0\] must be from 0 to 3, not -1"),
        (SQUARE, [[0, 1, 2.5]], r"polygons\[0\] must be a whole number"),
        (SQUARE, [[0, 1, 3, 2]], r"polygons\[0\] must be convex"),
        (SQUARE, range(2**20 + 1), "at most 1,048,576"),
        ([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [[0, 1, 2]], "no area from above"),
        ([(0, 0), (1, 0), (0, 1)], [[0, 1, 2]], "must have 3 numbers each"),
    ],
)
def test_a_bad_mesh_is_refused_and_changes_nothing(vertices, polygons, error):
    world = level(*HOUSE)
    with refused(error):
        world.add_navmesh(vertices, polygons)
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)


def test_bad_settings_are_refused():
    with refused("margin must be 0 or more"):
        level(*HOUSE, margin=-1)
    with refused("size must be more than 0"):
        World().add_door((0, 0, 0), (1, 2, 0))
    with refused("transmission must be from 0 to 1"):
        World().add_door((0, 0, 0), (1, 2, 1), 2)
    with refused("end must be three numbers"):
        World().add_navlink((0, 0, 0), (1, 2))
