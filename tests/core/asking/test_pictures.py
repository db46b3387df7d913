"""The shapes that the gizmos and the overlay are given."""

import math

import numpy as np
import pytest

from pings_py import Scent, Sound, World
from pings_py.protocol import pictures
from pings_py.protocol.commands import Emit
from tests.core.minds.hunts import KINDS, Hunt

HOUSE = "####### #..#..# #..#..# #.....# #######"
SHUT = "####### #..#..# #..#..# #..D..# #######"


def ask(world, question):
    return world._host.tell(question)


def area_of(hunt, cell, most=1000, **fields):
    fields = {"radius": 10.0, "goes_round": True, "occluded": True} | fields
    rows = {name: [value] for name, value in fields.items()}
    hunt.world.step(0.1)
    return ask(hunt.world, pictures.AskArea(Emit(position=[hunt.point(*cell)], **rows), most))


def level_at(patch, point, is_2d):
    """As a graphics card would shade it."""
    axes = [0, 1 if is_2d else 2]
    for triangle in patch.triangles.reshape(-1, 3):
        corners = np.vstack([patch.points[triangle][:, axes].T, np.ones(3)])
        if abs(np.linalg.det(corners)) > 1e-9:
            weights = np.linalg.solve(corners, [*np.array(point)[axes], 1])
            if (weights > -1e-6).all():
                level, spare = weights @ patch.shades.reshape(-1, 2)[triangle]
                return max(level, 0.0) if spare > 0 else 0.0
    return 0.0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("corner_loss", [0.0, 0.4])
def test_the_area_is_as_loud_as_an_ear_there_gets_the_sound(kind, corner_loss):
    hunt = Hunt("######### #..#....# #..D....# #..#.##.# #....#..# #########", kind)
    hunt.doors[0].transmission = 0.6
    hunt.world.add_noise(hunt.point(7, 1), radius=3, level=0.3)
    hunt.world.add_noise(hunt.point(1, 4), radius=3, level=0.3).enabled = False
    cells = [(1, 4), (4, 4), (4, 2), (5, 1), (7, 1), (7, 3), (6, 4), (3, 1)]
    heard = dict.fromkeys(cells[:-1], 0.0)
    for cell in heard:
        ears = hunt.world.add_listener(hunt.point(*cell), radius=0)
        ears.on(Sound, lambda _, locality, cell=cell: heard.update({cell: locality.attenuation}))
    hunt.world.emit(Sound(position=hunt.point(1, 1), radius=8, corner_loss=corner_loss))
    patch = area_of(hunt, (1, 1), radius=8.0, corner_loss=corner_loss)
    shown = [level_at(patch, hunt.point(*cell), hunt.is_2d) for cell in cells]
    assert shown == pytest.approx([*heard.values(), 0], abs=0.035)
    assert min(shown[:4]) > 0.1
    assert not patch.is_cut


@pytest.mark.parametrize("kind", KINDS)
def test_the_area_ends_at_a_shut_door_and_at_the_radius(kind):
    hunt = Hunt(SHUT, kind)
    patch = area_of(hunt, (1, 1), radius=2.1, falloff=3)
    levels = [level_at(patch, hunt.point(1, y), hunt.is_2d) for y in (2.9, 3.3)]
    assert levels == pytest.approx([1, 0])
    assert level_at(area_of(hunt, (1, 1)), hunt.point(4, 3), hunt.is_2d) == 0


@pytest.mark.parametrize("kind", ["tiles", "mesh"])
def test_an_endless_sound_is_cut_at_its_nearest_places(kind):
    patch = area_of(Hunt(" ".join(["." * 30] * 30), kind), (15, 15), most=50, radius=math.inf)
    assert patch.is_cut
    assert len(patch.points) == 4 * 50
    assert set(patch.shades.tolist()) == {1}


def test_only_a_sound_on_a_map_has_an_area():
    assert area_of(Hunt(HOUSE), (1, 1), goes_round=False) is None
    assert area_of(Hunt(HOUSE), (1, 1), radius=0.0) is None
    assert area_of(Hunt(HOUSE), (100, 1)) is None
    assert area_of(Hunt(HOUSE, "mesh"), (100, 1)) is None


@pytest.mark.parametrize("kind", KINDS)
def test_the_ways_have_their_corners_with_no_history(kind):
    hunt = Hunt(HOUSE, kind, world=World(history=False))
    for cell in [(5, 1), (2, 1)]:
        hunt.world.add_listener(hunt.point(*cell)).on(Sound, lambda *_: None)
    hunt.world.emit(Sound(position=hunt.point(1, 1), radius=20, duration=1))
    hunt.world.step(0.1)
    ping = int(hunt.world._host.engine.state.pings.id.max())
    ways = ask(hunt.world, pictures.AskWays(ping, 10))
    plans = {key: way[:, [0, 1 if hunt.is_2d else 2]].tolist() for key, way in ways.items()}
    assert plans == {0: [[1.5, 1.5], [3, 3], [4, 3], [5.5, 1.5]], 1: [[1.5, 1.5], [2.5, 1.5]]}
    assert list(ask(hunt.world, pictures.AskWays(ping, 1))) == [1]
    assert ask(hunt.world, pictures.AskWays(ping + 1, 10)) == {}


def test_a_trail_fades_and_goes_with_its_scent():
    world = World()
    thief = world.add_anchor()
    assert ask(world, pictures.AskTrails(0, 100)) is None
    scent = world.emit(Scent(lasts=4, interval=1), thief)
    for x in range(6):
        thief.position = (x, 0, 0)
        world.step(1)
    patch = ask(world, pictures.AskTrails(0, 100))
    levels = [level_at(patch, (x, 0, 0), False) for x in range(6)]
    assert levels == pytest.approx([0, 0, 0.25, 0.5, 0.75, 1])
    assert len(ask(world, pictures.AskTrails(0, 2)).points) == 2 * 4
    assert ask(world, pictures.AskTrails(7, 100)) is None
    scent.cancel()
    world.step(1)
    assert ask(world, pictures.AskTrails(0, 100)) is None


@pytest.mark.parametrize("kind", KINDS)
def test_a_search_shows_only_where_he_can_be_and_showing_it_changes_nothing(kind):
    def play(shows):
        hunt = Hunt(f"{'#' * 22} #{'.' * 12}D{'.' * 7}# {'#' * 22}", kind, search_speed=2)
        guard, points, patches = hunt.guard(), [], []
        hunt.lose(3, 1, (1, 0))
        assert ask(hunt.world, pictures.AskSearches(0, 4)) is None
        for _ in range(3):
            hunt.wait(2)
            points.append(hunt.ask(guard, 3))
            patches += [ask(hunt.world, pictures.AskSearches(0, 4))] if shows else []
        assert ask(hunt.world, pictures.AskSearches(7, 4)) is None
        hunt.lose(5, 1)
        assert ask(hunt.world, pictures.AskSearches(0, 4)) is None
        return hunt, points, patches

    hunt, points, patches = play(True)
    assert points == play(False)[1]
    assert level_at(patches[-1], hunt.point(*points[-1][0]), hunt.is_2d) > 0.3
    assert level_at(patches[-1], hunt.point(15, 1), hunt.is_2d) == 0
    assert level_at(patches[0], hunt.point(12, 1), hunt.is_2d) == 0
    assert level_at(patches[-1], hunt.point(12, 1), hunt.is_2d) > 0
