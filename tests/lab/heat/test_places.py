import numpy as np
import pytest

from pings_py import BoxOccluder, World
from pings_py.core.asking.heat.places.graphs import islands
from pings_py.formats.colliders.rows import Bodies, Colliders, Pieces, Shapes
from pings_py.lab import Level
from pings_py.lab.heat.asking import places_in
from pings_py.lab.walls import LevelWalls
from tests.lab.heat.support import BODY, Step, add_floor, boxes, tiles_of

GROUND = (-1, -1, -1), (11, 0, 5)


def cells_of(places):
    return {(int(x // 1), int(z // 1)) for x, _, z in places.position.tolist()}


def cells_in(plan, letters):
    rows = enumerate(plan.split())
    return {(x, z) for z, row in rows for x, cell in enumerate(row) if cell in letters}


def can_walk(places, start, end):
    one, other = (np.linalg.norm(places.position - x, axis=1).argmin() for x in (start, end))
    island = islands(len(places.position), places.neighbours.astype(np.int64))
    return island[one] == island[other]


def ends_of(places):
    return places.position[places.neighbours].swapaxes(0, 1).astype(np.float64)


def on_tiles(plan, occluder=None, **shares):
    world = World(occluder=occluder)
    world.add_tiles(tiles_of(plan, **shares))
    [(x, z)] = cells_in(plan, "T")
    return world, world.add_visible((x + 0.5, 0, z + 0.5))


def test_islands_are_those_that_a_plain_flood_finds():
    pairs = np.random.default_rng(1).integers(300, size=(220, 2))
    groups = [{each} for each in range(300)]
    for one, other in pairs:
        for each in (joined := groups[one] | groups[other]):
            groups[each] = joined
    assert islands(300, pairs).tolist() == list(map(min, groups))


def test_tiles_have_the_floor_that_he_can_reach_and_not_the_void():
    plan = """
        ____________
        _##########_
        _#T..#__#.#_
        _#...####.#_
        _#........#_
        _##########_
        ____________"""
    places = places_in(*on_tiles(plan))
    assert cells_of(places) == cells_in(plan, "T.")
    assert len(places.position) == 4 * len(cells_in(plan, "T."))


def test_a_room_behind_a_door_tile_has_places_but_the_void_behind_a_thin_wall_has_none():
    plan = """
        _____________
        _#ww########_
        _#T.D..D.c.#_
        _###########_"""
    places = places_in(*on_tiles(plan, D=0.3, w=0.3, c=0.8), radius=0)
    assert cells_of(places) == cells_in(plan, "T.c")
    assert not can_walk(places, (3, 0, 2.5), (5, 0, 2.5))
    assert can_walk(places, (8, 0, 2.5), (10.5, 0, 2.5))


def test_a_door_on_tiles_stops_a_walker_even_with_a_crack_beside_it_until_it_opens():
    world, thief = on_tiles("######## #T..#..# #......# ########")
    door = world.add_door((4.5, 9, 2.5), (0.1, 0.1, 0.7), 0.3)
    places = places_in(world, thief, 0.1, radius=0)
    assert (6, 1) in cells_of(places)
    assert not can_walk(places, thief.position, (6, 0, 2))
    door.transmission = 1
    assert can_walk(places_in(world, thief, radius=0), thief.position, (6, 0, 2))


def test_no_step_cuts_a_corner_or_slips_between_two_tiles():
    plan = "###### #T.#_# #..#_# #.#__# ######"
    places = places_in(*on_tiles(plan), cell=1, radius=0)
    assert cells_of(places) == cells_in(plan, "T.")
    assert len(places.neighbours) == 7  # The square with its diagonals, and one step down.


def test_a_coarse_cell_loses_no_room_behind_a_narrow_corridor():
    world, thief = on_tiles("######### #T......# #####.### #####.### #.......# #########")
    assert cells_of(places_in(world, thief, 3)) == {(x, z) for x in (1, 4, 7) for z in (1, 4)}


def test_a_wide_walker_keeps_to_the_middle_of_a_corridor():
    world, thief = on_tiles("###### #T...# ######")
    assert set(places_in(world, thief, radius=0.4).position[:, 2].tolist()) == {1.5}


def test_water_that_only_collides_is_no_floor_to_one_whose_mask_has_it():
    lake = Pieces(
        origin=[(4, 0, 2)], axis_x=[(1, 0, 0)], axis_y=[(0, 1, 0)], axis_z=[(0, 0, 1)], body=[0]
    )
    shapes = Shapes(kind=["box"], numbers=[np.array([2, 4, 2], np.float32)])
    walls = LevelWalls(Colliders(Bodies(path=["Lake"], layers=[2]), shapes, lake))
    plan = "####### #T.~~.# #..~~.# #.....# #######"
    assert cells_of(places_in(*on_tiles(plan, walls), mask=3)) == cells_in(plan, "T.")
    assert cells_of(places_in(*on_tiles(plan, walls), mask=1)) == cells_in(plan, "T.~")


def test_a_2d_level_has_places_in_pixels():
    world = World()
    world.add_tiles(tiles_of("#### #..# ####"), 32, (-32, 100), plane="xy")
    world.add_listener((10, 140, 0))
    found = sorted(map(tuple, places_in(world, None, is_2d=True).position.tolist()))
    assert found == [(x, y, 0) for x in (8, 24, 40, 56) for y in (140, 156)]
    with pytest.raises(ValueError, match="lies along x and y, so is_2d must be True"):
        Level(world).sight_map()


@pytest.mark.parametrize(
    ("steps", "is_hex"), [((32, 16, -32, 16), False), ((32, 0, 16, 32), True)], ids=["iso", "hex"]
)
def test_isometric_and_hexagonal_tiles_are_covered_too(steps, is_hex):
    world = World()
    tiles = world.add_tiles(tiles_of("_______ _#####_ _#...#_ _#...#_ _#####_"), plane="xy")
    tiles._entry.fixed |= {"frame": (0, 0, *steps), "is_hex": is_hex}
    world.add_listener((*(np.reshape(steps, (2, 2)).sum(axis=0) * 2.0).tolist(), 0))
    places = places_in(world, None, 2, is_2d=True)
    assert 4 * len(places.position) == pytest.approx(6 * 1024, rel=0.03)


def test_a_2d_mesh_and_2d_colliders_have_places_too():
    world = World()
    world.add_navmesh([(0, 0), (64, 0), (64, 32), (0, 32)], [[0, 1, 2, 3]])
    sides = [((-9, -9), (73, 0)), ((-9, 32), (73, 41)), ((-9, 0), (0, 32)), ((64, 0), (73, 32))]
    walled = World(occluder=boxes(*(((*low, -1), (*high, 1)) for low, high in sides)))
    walled.add_listener((20, 20, 0))
    for each in (world, walled):
        found = sorted(map(tuple, places_in(each, None, is_2d=True).position.tolist()))
        assert found == [(x, y, 0) for x in (8, 24, 40, 56) for y in (8, 24)]


@pytest.mark.parametrize("is_plain_function", [False, True])
def test_places_are_on_the_floor_that_a_mesh_hovers_over(is_plain_function):
    walls = boxes(GROUND, ((2, 0, 0), (4, 0.2, 4)))
    world = World(occluder=walls.__call__ if is_plain_function else walls)
    add_floor(world, (0, 0, 4, 4), height=0.5, hover=0.75)
    x, y, _ = places_in(world, None).position.T
    assert len(y) == 64
    assert y == pytest.approx(0.2 * (x > 2) + 0.02, abs=0.02)


def test_a_thief_whose_origin_is_in_his_middle_stands_on_the_floor():
    world = World(occluder=boxes(GROUND))
    add_floor(world, (0, 0, 4, 4), height=0.5, hover=0.75)
    places = places_in(world, world.add_visible((1, 0.9, 1), [(0, -0.5, 0), (0, 0.7, 0)]))
    assert places.position[:, 1] == pytest.approx(0.9, abs=1e-6)
    assert places.lift == pytest.approx(0.9, abs=0.04)


def test_the_top_of_a_crate_has_no_places_unless_someone_is_on_it():
    world = World()
    add_floor(world, (0, 0, 4, 4))
    add_floor(world, (6, 0, 8, 2), height=1)
    thief = world.add_visible((1, 0, 1))
    assert len(places_in(world, thief).position) == 64
    world.add_listener((7, 2.6, 1))
    assert len(places_in(world, thief).position) == 64 + 16


def two_storeys():
    world = World()
    add_floor(world, (0, 0, 6, 4), (6, 0, 12, 2))
    add_floor(world, (0, 0, 6, 4), height=3)
    return world, world.add_visible((1, 0, 1))


def test_stairs_join_two_storeys():
    world, thief = two_storeys()
    add_floor(world, (10, 2, 12, 4))
    world.add_navmesh([(10, 0, 2.5), (10, 0, 4), (6, 3, 4), (6, 3, 2.5)], [[0, 1, 2, 3]])
    places = places_in(world, thief, radius=0)
    x, y, _ = places.position.T
    assert (places.storey[x < 6] == (y[x < 6] > 0)).all()
    assert np.bincount(places.storey[x < 6]).tolist() == [96, 96]
    assert can_walk(places, (1, 0, 1), (1, 3, 1))
    starts, ends = ends_of(places)
    assert np.abs(starts - ends)[:, 1].max() < 0.5


def test_a_link_joins_them_too_by_short_steps():
    world, thief = two_storeys()
    assert not places_in(world, thief).storey.any()
    world.add_navlink((7, 0, 1), (5.9, 3, 1))
    places = places_in(world, thief, radius=0)
    assert can_walk(places, (1, 0, 1), (1, 3, 1))
    assert np.linalg.norm(np.subtract(*ends_of(places)), axis=1).max() <= 0.75 + 1e-6


def test_a_doorway_narrower_than_a_cell_is_walked_but_not_the_thin_wall_or_a_shut_door():
    world = World()
    add_floor(world, (0, 0, 2.9, 4), (3.1, 0, 6, 4), (2.9, 1.9, 3.1, 2.1))
    thief = world.add_visible((1, 0, 1))
    places = places_in(world, thief, radius=0)
    assert can_walk(places, (1, 0, 1), (5, 0, 1))
    assert not (
        boxes(*(((2.91, -1, z), (3.09, 1, z + 1.88)) for z in (0, 2.12)))(*ends_of(places)) < 1
    ).any()
    door = world.add_door((3, 1, 2), (0.05, 2, 1), 0.3)
    assert not can_walk(places_in(world, thief, radius=0), (1, 0, 1), (5, 0, 1))
    door.transmission = 0.8
    assert can_walk(places_in(world, thief, radius=0), (1, 0, 1), (5, 0, 1))


def test_a_long_sliver_is_walked_from_end_to_end():
    world = World()
    world.add_navmesh([(0, 0, 0), (0.1, 0, 0), (9.1, 0, 7), (9, 0, 7)], [[0, 1, 2, 3]])
    assert can_walk(places_in(world, None, radius=0), (0, 0, 0), (9, 0, 7))


def test_with_no_map_he_walks_the_colliders_floors_up_steps_but_not_onto_a_crate():
    steps = [((4 + each / 2, 0, 0), (10, 0.4 * each + 0.4, 1)) for each in range(5)]
    balcony, crate = ((7, 1.9, 1), (10, 2, 4)), ((1, 0, 2), (2, 1, 3))
    walls = boxes(((0, -1, 0), (10, 0, 4)), *steps, balcony, crate)
    world = World(occluder=walls)
    places = places_in(world, world.add_visible((0.5, 0, 0.5), BODY), radius=0)
    x, y, z = places.position.T
    assert len(x) == 20 * 8 - 4 + 6 * 6
    assert (1, 2) not in cells_of(places)
    assert np.bincount(places.storey[(x > 7) & (z > 1)]).tolist() == [36, 36]
    assert y.max() == pytest.approx(2.02)
    assert can_walk(places, (9, 0, 3), (9, 2, 3))
    starts, ends = ends_of(places) + (0, 0.6, 0)  # noqa: RUF005
    assert (walls(starts, ends) == 1).all()


@pytest.mark.parametrize("is_2d", [False, True])
@pytest.mark.parametrize("middle", [2, 2.1, 2.25, 2.43])
@pytest.mark.parametrize(("width", "fits"), [(0.75, False), (0.9, True), (1.2, True)])
def test_with_no_map_he_passes_a_doorway_that_takes_him_wherever_it_lies(
    is_2d, middle, width, fits
):
    def point(x, y, z):
        return (32 * x, 32 * z, y) if is_2d else (x, y, z)

    plan = [(3, 0, 3.3, middle - width / 2), (3, middle + width / 2, 3.3, 4)]
    plan += [(-1, -1, 7, 0), (-1, 4, 7, 5), (-1, 0, 0, 4), (6, 0, 7, 4)]
    walls = [(point(x0, -1, z0), point(x1, 3, z1)) for x0, z0, x1, z1 in plan]
    world = World(occluder=boxes(*walls, *[GROUND] * (not is_2d)))
    thief, metre = world.add_visible(point(1, 0, 1)), point(1, 0, 0)[0]
    places = places_in(world, thief, is_2d=is_2d, radius=0.4 * metre)
    x, z = places.position[:, (0, 1 if is_2d else 2)].T / metre
    assert (x.max() > 3.3) == fits
    assert 0.4 <= z.min() < z.max() <= 3.6  # Along other walls he keeps his distance.


def test_an_endless_floor_ends_25_m_from_the_thief():
    world = World(occluder=boxes(((-1e4, -1, -1e4), (1e4, 0, 1e4))))
    places = places_in(world, world.add_visible(), 2.5)
    assert (len(places.position), places.position.max()) == (400, 23.75)


@pytest.mark.parametrize("occluder", [None, BoxOccluder()])
def test_a_level_with_no_floor_says_what_to_add(occluder):
    world = World(occluder=occluder)
    for _ in range(2):
        with pytest.raises(ValueError, match=r"no floor to walk on\. Add a PingPaths"):
            Level(world).noise_map(Step())
        world.add_visible()


@pytest.mark.parametrize("floor", ["mesh", "tiles", "colliders"])
def test_an_absurd_cell_is_refused_before_any_ray(floor):
    rays = []
    walls = boxes(GROUND)
    world = World(occluder=lambda starts, ends: rays.append(1) or walls(starts, ends))
    world.add_visible((1, 0, 1))
    if floor != "colliders":
        add_floor(world, (0, 0, 4, 4)) if floor == "mesh" else world.add_tiles([[1] * 4] * 4)
    for cell, words in [
        (1e-4, "too small.*make it at least 0.0"),
        (1e-300, "too small"),
        (1e30, "at most 1,000,000"),
        (0, "above 0"),
        (-1, "cell"),
        (np.nan, "cell"),
        (np.inf, "cell"),
    ]:
        with pytest.raises(ValueError, match=words):
            Level(world).sight_map(cell=cell)
    assert not rays
    with pytest.raises(ValueError, match="no place is left with a cell of 1000"):
        Level(world).sight_map(cell=1000)


def test_a_level_that_no_cell_would_help_says_so():
    world = World()
    world.add_listener((0, 0, 0))
    world.add_listener((5000, 0, 5000))
    with pytest.raises(ValueError, match="the level is too large"):
        places_in(world, None, 50)
