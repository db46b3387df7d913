"""A sound finds its way over tiles, which are also walls to rays."""

import math

import numpy as np
import pytest

from pings_py import BoxOccluder, Falloff, Ping, Sound, World
from pings_py.core.engine import Engine
from pings_py.core.senses.paths.area import Spread
from pings_py.core.senses.paths.maps import area_of
from pings_py.core.senses.tiles.level import Level
from pings_py.core.state.snapshot import Snapshot, restore, take_snapshot
from pings_py.formats.codec import codec_of
from pings_py.protocol.variant import decode, encode
from pings_py.testing import Recording, Spy

SHARES = {".": 1, "#": 0, "+": 0.3, "~": 0.8}
HOUSE = """
#######
#..#..#
#..#..#
#.....#
#######
"""
LEFT, RIGHT = (1.5, 0, 1.5), (5.5, 0, 1.5)
ROUND = 2 * math.hypot(1.5, 1.5) + 1


def grid(plan):
    return [[SHARES[cell] for cell in row] for row in plan.split()]


def level(plan=HOUSE, **settings):
    world = World(**settings)
    return world, world.add_tiles(grid(plan))


def heard(world, source, ear, kind=Sound, **fields):
    """The locality, or None."""
    listener = world.add_listener(ear)
    Spy(listener)
    found = dict(world.preview(kind(position=source, **{"radius": 20} | fields))).get(listener)
    listener.remove()
    return found


def explained(world, source, ear, kind=Sound, **fields):
    Spy(guard := world.add_listener(ear, name="Guard"))
    ping = world.emit(kind(position=source, **{"radius": 20} | fields))
    world.step(0.1)
    return world.explain(ping, guard)


def test_it_goes_round_the_wall_and_comes_from_the_last_corner():
    locality = heard(level()[0], LEFT, RIGHT)
    assert locality.distance == pytest.approx(ROUND)
    assert locality.attenuation == pytest.approx(1 - ROUND / 20)
    assert locality.origin == pytest.approx((4, 0, 3))


@pytest.mark.parametrize("ear", [(5.5, 0, 3.5), (6, 0, 3), (1, 0, 1), (3, 0, 3), (1, 2, 3)])
def test_in_the_open_it_is_exact_even_along_a_wall(ear):
    locality = heard(level()[0], (1, 0, 3), ear)
    assert locality.distance == math.dist((1, 0, 3), ear)
    assert locality.origin == (1, 0, 3)


def test_a_way_climbs_evenly():
    locality = heard(level()[0], LEFT, (5.5, 2, 1.5))
    assert locality.distance == pytest.approx(math.hypot(ROUND, 2))
    assert locality.origin == pytest.approx((4, 2 * (1 - math.hypot(1.5, 1.5) / ROUND), 3))


def test_a_grid_may_lie_anywhere_in_either_plane():
    world = World()
    world.add_tiles(grid(HOUSE), 16, (-100, 50), plane="xy")
    locality = heard(world, (-76, 74, 0), (-12, 74, 0), radius=200)
    assert locality.distance == pytest.approx(16 * ROUND)
    assert locality.origin == pytest.approx((-36, 98, 0))


def test_outside_the_grid_is_open():
    locality = heard(level()[0], (-3, 0, 1), (10, 0, 1))
    assert locality.distance == pytest.approx(2 * math.hypot(3, 1) + 7)


def test_the_way_round_must_be_within_reach():
    assert heard(level()[0], LEFT, RIGHT, radius=5) is None
    assert heard(level()[0], LEFT, RIGHT, radius=math.inf).distance == pytest.approx(ROUND)


def test_the_louder_of_through_and_round_wins():
    world, tiles = level()
    tiles.set_cell(3, 1, 0.95)
    assert heard(world, LEFT, RIGHT).attenuation == pytest.approx(0.95 * 0.8)
    tiles.set_cell(3, 1, 0.9)
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)


def test_of_two_as_loud_the_shorter_wins():
    world, _ = level("....... ...#... ...#... ...#... .......")
    locality = heard(world, LEFT, RIGHT, falloff=Falloff.CONSTANT)
    assert locality.origin == pytest.approx((4, 0, 1))


def test_a_door_shuts_and_opens():
    world, tiles = level()
    for share in (0.3, 0, 1):
        tiles.set_cell(3, 3, share)
        locality = heard(world, LEFT, RIGHT)
        assert (locality.attenuation if locality else 0) == pytest.approx(share * (1 - ROUND / 20))


@pytest.mark.parametrize(("row", "share"), [("+++", 0.3), ("+.+", 0.09), ("+~+", 0.072)])
@pytest.mark.parametrize("kind", [Sound, Ping])
def test_a_run_of_like_cells_is_one_crossing(row, share, kind):
    world, _ = level(f"####### #.{row}.# #######")
    assert heard(world, LEFT, RIGHT, kind, occluded=True).attenuation == pytest.approx(0.8 * share)


@pytest.mark.parametrize("kind", [Sound, Ping])
@pytest.mark.parametrize("ends", [((1.5, 1.5), (2.5, 2.5)), ((1, 2), (3, 2)), ((1.2, 1.9), (3, 3))])
def test_nothing_leaks_between_cells_that_touch_at_a_corner(kind, ends):
    world, _ = level("##### #.### ##..# ##..# #####")
    source, ear = ((x, 0, z) for x, z in ends)
    assert heard(world, source, ear, kind, occluded=True) is None
    assert heard(world, ear, source, kind, occluded=True) is None


def test_a_ray_may_brush_a_corner_on_either_side():
    for plan in (".# ..", ".. #."):
        assert heard(level(plan)[0], (0.5, 0, 0.5), (1.5, 0, 1.5), Ping, occluded=True)


@pytest.mark.parametrize(
    ("x", "sides"), [(3, "L"), (3.005, "L"), (3.4, "L"), (3.5, "LR"), (3.6, "R"), (4, "R")]
)
def test_an_end_in_a_wall_belongs_to_the_nearer_side(x, sides):
    world, _ = level("####### #..#..# #######")
    for side, point in (("L", LEFT), ("R", RIGHT)):
        for locality in (heard(world, (x, 0, 1.5), point), heard(world, point, (x, 0, 1.5))):
            assert bool(locality) == (side in sides)
            assert not locality or locality.distance == pytest.approx(abs(x - point[0]))


def test_an_end_in_the_corner_of_a_room_does_not_get_outside():
    world, _ = level("### #.# ###")
    assert heard(world, (2, 0, 2), (1.5, 0, 1.5))
    assert not heard(world, (2, 0, 2), (4, 0, 4))


def test_an_end_deep_in_rock_hears_nothing():
    world, _ = level("##### ##### ##### ##### #####")
    assert not heard(world, (-1, 0, 2.5), (2.5, 0, 2.5))
    assert not heard(world, (2.5, 0, 2.5), (-1, 0, 2.5))


def test_a_ray_from_a_surface_leaves_by_its_open_side_but_not_from_deeper():
    world, _ = level()
    assert heard(world, (3.005, 0, 1.5), LEFT, Ping, occluded=True)
    assert not heard(world, (3.005, 0, 1.5), RIGHT, Ping, occluded=True)
    assert not heard(world, (3.2, 0, 1.5), LEFT, Ping, occluded=True)
    assert heard(world, LEFT, RIGHT, Ping)


def test_a_ray_from_far_away_meets_the_grid():
    assert not heard(level()[0], (-1e9, 0, 1.5), LEFT, Ping, occluded=True, radius=math.inf)


def test_a_turn_costs_the_corner_loss_by_its_angle():
    world, _ = level("#### #..# ##.# ##.# ####")
    locality = heard(world, (1, 0, 2 - 1e-6), (2, 0, 3), corner_loss=0.4)
    assert locality.attenuation == pytest.approx(0.6 * 0.9, abs=1e-4)
    gentle = heard(level()[0], LEFT, RIGHT, corner_loss=0.4)
    assert gentle.attenuation == pytest.approx((1 - 0.4 * 0.5412) ** 2 * (1 - ROUND / 20), abs=1e-4)
    assert heard(world, (1, 0, 1), (3, 0, 2), corner_loss=1).distance == math.sqrt(5)


def test_grids_are_layers_of_one_level():
    world, _ = level("####### #.....# #.....# #.....# #######")
    wall = world.add_tiles([[0], [0], [0], [0]], 0.5, (3, 1))
    assert heard(world, LEFT, RIGHT).origin == pytest.approx((3.5, 0, 3))
    wall.remove()
    assert heard(world, LEFT, RIGHT).distance == 4


def test_a_post_does_not_silence_a_shot_and_no_ray_is_cast():
    asked = []
    world, _ = level(occluder=lambda starts, _ends: asked.append(1) or np.zeros(len(starts)))
    assert heard(world, LEFT, (2.5, 0, 1.5)).attenuation == pytest.approx(0.95)
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)
    assert not asked
    assert not heard(world, LEFT, (2.5, 0, 1.5), goes_round=False)
    assert heard(world, LEFT, RIGHT, occluded=False).distance == 4


def test_tiles_and_the_occluder_both_count_for_a_ray():
    walls = BoxOccluder()
    walls.add((4.5, -1, 0), (4.6, 1, 3), 0.5)
    world, _ = level("####### #..+..# #######", occluder=walls)
    assert heard(world, LEFT, RIGHT, Ping, occluded=True).attenuation == pytest.approx(0.8 * 0.15)


def test_listeners_come_in_the_order_of_their_ways():
    world, _ = level()
    ears = [world.add_listener(place) for place in ((4.5, 0, 1.5), (4.5, 0, 3.5))]
    for each in ears:
        Spy(each)
    assert [each for each, _ in world.preview(Sound(position=LEFT, radius=20))] == ears[::-1]


@pytest.mark.parametrize(("facing", "hears"), [((-1, 0, 1), True), ((-1, 0, 0), False)])
def test_a_cone_judges_the_last_corner(facing, hears):
    world, _ = level()
    spy = Spy(world.add_listener(RIGHT, cone_angle=30, facing=facing))
    world.emit(Sound(position=LEFT, radius=20))
    world.step(0.1)
    assert spy.count == hears


def test_explain_gives_the_way_and_each_loss():
    world, tiles = level()
    tiles.set_cell(3, 3, 0.3)
    assert explained(world, LEFT, RIGHT, corner_loss=0.2).text.endswith(
        "It went round (3.00, 0.00, 3.00) and (4.00, 0.00, 3.00): 5.2 m instead of 4.0 m. "
        "It came through a tile of the grid at (3.00, 0.00, 3.00), which lets 0.30 pass. "
        "Its turns let 0.80 pass."
    )


def test_explain_says_why_a_sound_did_not_arrive():
    world, tiles = level()
    blocked = "A wall blocked Sound on its way to Guard. It was a tile of the grid at (3.00, 0.00,"
    too_far = explained(world, LEFT, RIGHT, radius=5)
    assert (too_far.reason, too_far.margin) == ("wall", pytest.approx(5 - ROUND))
    assert too_far.text.startswith(blocked)
    assert too_far.text.endswith("was 5.2 m, with a reach of 5.0 m.")
    tiles.set_cell(3, 3, 0)
    assert explained(world, LEFT, RIGHT).text.endswith("No open way led round it within 80.0 m.")
    assert "It was a tile of the grid" in explained(world, LEFT, RIGHT, Ping, occluded=True).text


def test_explain_knows_the_tiles_as_they_were():
    world, tiles = level()
    Spy(guard := world.add_listener(RIGHT))
    pings = []
    for share in (0.3, 0, 0.6):
        tiles.set_cell(3, 3, share)
        pings.append(world.emit(Sound(position=LEFT, radius=20)))
        world.step(0.1)
    for index, words in ((0, "0.30 pass"), (2, "0.60 pass"), (1, "No open way"), (0, "0.30 pass")):
        assert words in world.explain(pings[index], guard).text


def test_a_change_copies_and_records_only_its_chunk(tmp_path):
    world = World()
    tiles = world.add_tiles(np.random.default_rng(0).integers(0, 2, (512, 512)))
    Spy(world.add_listener((1, 0, 1)))
    sizes = []
    for changes in (1, 41):
        world.start_recording(path := tmp_path / f"{changes}.pings")
        for change in range(changes):
            tiles.set_cell(300, 300, 1 / (change + 2))
            world.emit(Sound(position=(1, 0, 1)))
            world.step(0.1)
        world.stop_recording()
        sizes.append(path.stat().st_size)
    assert sizes[1] - sizes[0] < 40 * 1000
    past = [
        each.scene for each in world._host.engine.state.history.events if hasattr(each, "scene")
    ]
    bands = [band for scene in past for band in scene.entities.tiles.chunks[0].values()]
    assert len({id(chunk) for band in bands for chunk in band.values()}) <= 16 * 16 + 42
    assert len(tiles._entry.row()["kinds"]) <= 4 * 7


def test_a_recording_replays_the_changes(tmp_path):
    world, tiles = level()
    spy = Spy(world.add_listener(RIGHT))
    world.step(0.1)
    world.start_recording(tmp_path / "doors.pings")
    for share in (1, 0, 0.3):
        tiles.set_cell(3, 3, share)
        world.emit(Sound(position=LEFT, radius=20))
        world.step(0.1)
    world.stop_recording()
    assert spy.count == 2
    assert Recording(tmp_path / "doors.pings").replay().matches


def test_a_restored_engine_has_the_cells_and_can_change_them():
    world, tiles = level()
    world.step(0.1)
    codec = codec_of(Snapshot)
    stored = encode(codec.write(take_snapshot(world._host.engine.state)))
    world._host.engine = Engine(restore(codec.read(decode(stored))))
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)
    tiles.set_cell(3, 1, 1)
    assert heard(world, LEFT, RIGHT).distance == 4


def test_the_largest_grid_is_searched_far_from_its_origin():
    shares = np.ones((4096, 4096), bool)
    shares[-5:, -7:] = grid(HOUSE)
    world = World()
    world.add_tiles(shares, origin=(-4089, -4091))
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)


def test_the_area_follows_the_open_cells_and_stops_at_a_door():
    world, tiles = level()
    tiles.set_cell(3, 3, 0.3)
    world.step(0.1)
    scene = world._host.engine.state.scene
    near = area_of(scene, Spread(0, LEFT, 20, least_share=0.99))
    assert sorted(near.places.position[:, ::2].tolist()) == [
        [x + 0.5, z + 0.5] for x in (1, 2) for z in (1, 2, 3)
    ]
    assert len(near.neighbours) == 7
    assert sorted(near.outlines[:4, ::2].tolist()) == [[1, 1], [1, 2], [2, 1], [2, 2]]
    whole = area_of(scene, Spread(0, LEFT, 20)).places
    assert (whole.area.sum(), whole.transmission[-1]) == (13, 0.3)
    assert ROUND <= whole.length[-1] < ROUND + 2
    assert area_of(scene, Spread(0, (100, 0, 100), 5)) is None


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"transmission": [[1, 1], [1]]}, ValueError, "ragged: row 1 has 1 cells, but row 0 has 2"),
        ({"transmission": [[1, 1], [1, 2]]}, ValueError, r"\[1\]\[1\] must be from 0 to 1, not 2"),
        ({"transmission": [[math.nan]]}, ValueError, "from 0 to 1, not nan"),
        ({"transmission": [1, 0]}, TypeError, "rows of numbers"),
        ({"transmission": [[1], 0]}, TypeError, "rows of numbers"),
        ({"transmission": ["#.", ".."]}, TypeError, "rows of numbers"),
        ({"transmission": np.ones((2, 2, 2))}, TypeError, "rows of numbers"),
        ({"transmission": []}, ValueError, "from 1 to 16,777,216 cells"),
        ({"transmission": [[1] * 4097] * 4096}, ValueError, "not 4,097 x 4,096"),
        ({"transmission": np.linspace(0, 1, 90000).reshape(300, 300)}, ValueError, "round them"),
        ({"sight_transmission": [[1, 1]]}, ValueError, "sight_transmission must have the shape of"),
        ({"scent_transmission": [[-1]]}, ValueError, r"scent_transmission\[0\]\[0\]"),
        ({"cell_size": 0}, ValueError, "cell_size must be"),
        ({"origin": (0, 0, 0)}, TypeError, "origin must be two numbers"),
        ({"plane": "yz"}, ValueError, 'plane must be "xz" or "xy"'),
        ({"plane": "xy"}, ValueError, "in the other plane"),
    ],
)
def test_a_bad_grid_is_refused_and_changes_nothing(arguments, error, words):
    world, _ = level()
    with pytest.raises(error, match=words):
        world.add_tiles(**{"transmission": [[0]]} | arguments)
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)


@pytest.mark.parametrize(
    ("cell", "words"),
    [((7, 0, 1), "column must be from 0 to 6"), ((0, -1, 1), "row must be"), ((0, 0, 2), "0 to 1")],
)
def test_a_bad_cell_is_refused(cell, words):
    with pytest.raises(ValueError, match=words):
        level()[1].set_cell(*cell)


def test_a_cell_takes_a_bool_as_a_grid_does():
    world, tiles = level()
    tiles.set_cell(3, 3, False)
    assert heard(world, LEFT, RIGHT) is None
    tiles.set_cell(3, 3, np.True_)
    assert heard(world, LEFT, RIGHT).distance == pytest.approx(ROUND)


def test_walls_that_muffle_are_not_all_looked_through():
    shares = np.where(np.random.default_rng(0).random((40, 40)) > 0.25, 1, 0.3)
    shares[0, 0] = shares[-1, -1] = 1
    world = World()
    world.add_tiles(shares)
    assert heard(world, (0.5, 0, 0.5), (39.5, 0, 39.5), radius=200).attenuation > 0.6
    (grid,) = world._host.engine.state.scene.kept(Level).walls
    assert grid.work < 10 * shares.size
