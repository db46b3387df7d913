"""A level's walls as a world's occluder."""

import sys

import numpy as np
import pytest

from pings_py import BoxOccluder, Falloff, Ping, World
from pings_py.formats.colliders.rows import Colliders
from pings_py.lab.walls import LevelWalls, faces, geometry
from tests.lab.walls.support import box, colliders_of

QUARTER_TURN = [(0, 0, 1), (0, 1, 0), (-1, 0, 0)]


@pytest.fixture
def walls():
    return LevelWalls(
        colliders_of(
            box("Floor", (0, -0.5, 0), (40, 1, 40)),
            box("House/Door", (2, 1, 0), (0.2, 2, 2), 0.5),
            box("House/Wall", (4, 1, 0), (0.2, 2, 2)),
            box("House2/Gate", (-2, 1, 0), (0.2, 2, 2), disabled=True),
            box("Water", (0, 1, 2), (2, 2, 0.2), layers=2),
        )
    )


def heard(walls, *places, **fields):
    world = World(occluder=walls)
    ears = [world.add_listener(place) for place in places]
    for each in ears:
        each.on(Ping, lambda *_: None)
    ping = Ping(position=(0, 0, 0), radius=50, occluded=True, falloff=Falloff.CONSTANT, **fields)
    shares = {listener: locality.attenuation for listener, locality in world.preview(ping)}
    return [shares.get(each, 0) for each in ears]


def test_a_step_on_the_floor_is_muffled_stopped_or_clear(walls):
    places = [(3, 1, 0), (5, 1, 0), (-3, 1, 0), (0, -2, 0), (0, 1, 3)]
    assert heard(walls, *places) == [0.5, 0, 1, 0, 1]
    assert heard(walls, *places, wall_mask=2) == [1, 1, 1, 1, 0]
    assert heard(walls, *places, wall_mask=4) == [1] * 5
    assert heard(LevelWalls(Colliders()), *places) == [1] * 5


def test_explain_names_the_collider_and_the_point(walls):
    world = World(occluder=walls)
    near, far = world.add_listener((3, 1, 0)), world.add_listener((5, 1, 0))
    for ears in (near, far):
        ears.on(Ping, lambda *_: None)
    ping = world.emit(Ping(position=(0, 1, 0), radius=9, occluded=True))
    world.step(0.1)
    assert "House/Door at (1.90, 1.00, 0.00), which lets 0.50" in world.explain(ping, near).text
    assert "It was House/Wall at (3.90, 1.00, 0.00)." in world.explain(ping, far).text


def test_doors_open_and_shut_in_a_copy_alone(walls):
    places = [(3, 1, 0), (5, 1, 0), (-3, 1, 0)]
    heard(walls, *places)
    other = walls.copy()
    other.enable("House2")
    other.disable("House")
    assert heard(other, *places) == [1, 1, 0]
    other.enable("House/Door")
    assert heard(other, *places) == [0.5, 0.5, 0]
    assert heard(walls, *places) == [0.5, 0, 1]
    assert set(other.outlines().name) == {"House/Door", "House2/Gate", "Water"}


def test_a_door_can_be_given_another_share(walls):
    other = walls.copy()
    other.muffle("House/Wall", 0.25)
    assert heard(other, (5, 1, 0)) == [0.125]
    assert heard(walls, (5, 1, 0)) == [0]
    outlines = other.outlines()
    assert set(outlines.sight_transmission[outlines.name == "House/Wall"]) == {0.25}


def test_colliders_go_with_a_node_that_moves_and_turns(walls):
    places = [(3, 1, 0), (5, 1, 0), (0, 1, -3), (0, 1, -5), (0, 1, -3.5)]
    walls.move("House", (0, 0, 0.5), QUARTER_TURN)
    assert heard(walls, *places) == [1, 1, 0.5, 0, 0]
    walls.move("House/Door", (0.5, 0, 0))
    walls.move("House", (0, 0, 0.55), QUARTER_TURN)
    assert heard(walls, *places) == [0.5, 0.5, 1, 0, 0]
    outlines = walls.outlines()
    assert np.unique(outlines.start[outlines.name == "House/Door", 0].round(3)) == pytest.approx(
        [2.4, 2.6]
    )
    walls.move("House", (0, 0, 0))
    assert heard(walls, *places) == [0.5, 0, 1, 1, 1]


@pytest.mark.parametrize("origin", [0, 2000])
def test_many_rays_among_random_boxes_agree_with_the_box_occluder(origin):
    dice, boxes, plain = np.random.default_rng(1), [], BoxOccluder()
    for index in range(150):
        middle, size = origin + dice.random(3) * (30, 3, 30), dice.random(3) * 3 + 0.1
        boxes.append(box(str(index), middle, size, [0, 0.5, 0.9][index % 3]))
        plain.add(middle - size / 2, middle + size / 2, boxes[-1]["share"])
    starts = origin + dice.random((2000, 3)) * (30, 3, 30)
    ends = starts + dice.normal(size=(2000, 3)) * (4, 1, 4)
    expected = plain(starts, ends)
    assert len(np.unique(expected)) > 10
    assert np.isclose(LevelWalls(colliders_of(*boxes))(starts, ends), expected).mean() > 0.995


def test_rays_of_no_length_or_to_nowhere_meet_nothing(walls):
    starts = np.array([(4, 1, 0), (0, 1, 0), (np.nan, 0, 0), (0, 1, 0)])
    ends = np.array([(4, 1, 0), (np.inf, 1, 0), (5, 1, 0), (1e30, 1, 0)])
    assert walls(starts, ends).tolist() == [1, 1, 1, 1]
    assert walls(starts[:0], ends[:0]).tolist() == []


def test_pieces_that_are_scaled_to_nothing_are_no_walls():
    walls = LevelWalls(
        colliders_of(box("Gone", (2, 0, 0), (0, 9, 9)), box("Lost", (np.nan,) * 3, (1,) * 3))
    )
    assert heard(walls, (5, 0, 0)) == [1]
    assert walls.outlines().size == 0


def test_bad_input_says_what_to_do(walls, monkeypatch):
    for change in (walls.disable, walls.enable, lambda path: walls.move(path, (0, 0, 0))):
        with pytest.raises(ValueError, match="no collider at or below 'Hous'"):
            change("Hous")
    with pytest.raises(ValueError, match="only turns"):
        walls.move("House", (0, 0, 0), np.zeros((3, 3)))
    monkeypatch.setattr(geometry, "MOST_TRIANGLES", 50)
    with pytest.raises(ValueError, match=r"have \d+ triangles, and the lab takes 50"):
        walls(np.zeros((1, 3)), np.ones((1, 3)))


def test_without_the_extra_only_rays_fail_and_say_what_to_install(walls, monkeypatch):
    faces.embree.cache_clear()
    monkeypatch.setitem(sys.modules, "embreex", None)
    assert walls.outlines().size
    with pytest.raises(ImportError, match=r'pip install "godot-pings\[lab\]"'):
        walls(np.zeros((1, 3)), np.ones((1, 3)))
