"""Lamps, shadows and walls for each sense, in a World."""

import json
import math
import random

import numpy as np
import pytest

from pings_py import BoxOccluder, Ping, Sight, ViewZone, World
from pings_py.testing import Recording


def night(occluder=None):
    world = World(occluder=occluder)
    world.ambient_light = 0
    return world


def even_lamp(world, position):
    return world.add_light(position, energy=0.5, decay=0)


def test_without_a_lower_ambient_light_all_is_lit_and_no_ray_is_cast():
    world = World(occluder=lambda starts, ends: pytest.fail("a ray was cast"))
    world.add_light((0, 0, 0), 10)
    assert world.light_at((1, 0, 0)) == world.light_at((50, 0, 0)) == world.ambient_light == 1


def test_a_point_light_follows_godots_curve():
    world = night()
    lamp = world.add_light((0, 2, 0), 8, energy=0.5)
    assert world.light_at((0, -2, 0)) == 0.5 * (15 / 16) ** 2 / 4
    lamp.decay = 1.5
    assert world.light_at((4, 2, 0)) == 0.5 * (15 / 16) ** 2 / 8
    assert [world.light_at((x, 2, 0)) for x in (0, 8, 9)] == [1, 0, 0]


def test_a_spot_fades_to_its_rim_and_a_sun_is_shaded_by_a_roof():
    walls = BoxOccluder()
    walls.add((95, 30, -5), (105, 31, 5))
    world = night(walls)
    spot = world.add_light((0, 0, 0), decay=0, facing=(0, 0, -3), angle=120)
    assert world.light_at((2, 0, -2)) == pytest.approx(1 - (1 - math.sqrt(0.5)) / 0.5)
    assert world.light_at((2, 0, -1)) == world.light_at((0, 0, 2)) == 0
    spot.remove()
    sun = world.add_light(facing=(0, -1, 0), energy=0.25)
    assert [world.light_at((x, 0, 0)) for x in (0, 100)] == [0.25, 0]
    sun.range = 20
    assert world.light_at((100, 0, 0)) == 0.25


def test_many_lamps_that_change_give_what_a_plain_loop_does():
    dice, world = random.Random(1), night()
    world.ambient_light = 0.25

    def place():
        return tuple(float(np.float32(dice.uniform(-30, 30) * side)) for side in (1, 0.1, 1))

    lamps = [world.add_light(place(), dice.uniform(0, 20), dice.uniform(-1, 1)) for _ in range(60)]
    for _ in range(50):
        lamps.pop(0).remove()
        lamps.append(world.add_light(place(), dice.choice([3, 12, math.inf]), 0.5))
        dice.choice(lamps).position = place()
        dice.choice(lamps).range = dice.uniform(0, 40)
        dice.choice(lamps).enabled = dice.random() < 0.5
        point, expected = place(), 0.25
        for lamp in lamps:
            if lamp.enabled and (far := math.dist(point, lamp.position)) < lamp.range:
                expected += lamp.energy * (1 - (far / lamp.range) ** 4) ** 2 / far
        assert world.light_at(point) == pytest.approx(min(max(expected, 0), 1))


def test_glass_stops_sound_and_not_light_and_smoke_the_reverse():
    walls = BoxOccluder()
    walls.add((1, -5, -5), (1.1, 5, 5), 0, sight_transmission=1)
    walls.add((-3, -5, -5), (-1, 5, 5), 1, sight_transmission=0.25)
    walls.add((-1, 1, -1), (1, 2, 1), 0.5, scent_transmission=0)
    world = night(walls)
    lamp, places = even_lamp(world, (0, 0, 0)), [(4, 0, 0), (-4, 0, 0), (0, 4, 0)]
    assert [world.light_at(place) for place in places] == [0.5, 0.125, 0.25]
    assert walls(np.zeros((3, 3)), np.array(places, float)).tolist() == [0, 1, 0.5]
    lamp.shadows = False
    assert [world.light_at(place) for place in places] == [0.5] * 3


def test_eyes_see_a_body_as_well_as_it_is_lit_and_explain_names_the_lamps():
    walls = BoxOccluder()
    walls.add((2, -5, -9), (3, 5, -1))
    world, seen = night(walls), []
    body = world.add_visible((0, 0, -5), points=[(0, 0, 0)])
    eyes = world.add_eyes((0, 0, 0), zones=[ViewZone(angle=60, range=10)])
    eyes.on(Sight, lambda ping, locality: seen.append(locality.attenuation))
    torch = world.add_light((-2, 0, -5), name="Torch")
    world.add_light((5, 0, -5), name="Fire")
    world.step(0.1)
    [sight] = world.get_live(source=body)
    assert (
        "light 0.50 (ambient 0.00, Torch 0.50, Fire in shadow)" in world.explain(sight, eyes).text
    )
    torch.enabled = False
    world.step(0.2)
    assert (seen, world.explain(sight, eyes).reason) == ([0.25], "dark")
    torch.enabled, torch.energy = True, 4
    world.step(0.1)
    assert "light 1.00 (ambient 0.00, Torch 2.00," in world.explain(sight, eyes).text


def test_a_users_own_occluder_casts_shadows():
    world = night(lambda starts, ends: np.where(starts[:, 0] * ends[:, 0] < 0, 0.5, 1.0))
    even_lamp(world, (1, 0, 0))
    assert [world.light_at((x, 0, 0)) for x in (3, -3)] == [0.5, 0.25]


@pytest.mark.parametrize(
    ("low", "high", "height", "below_and_above"),
    [
        ((-0.2, 0, -0.2), (0.2, 0.4, 0.2), 0.35, [0.5, 0.5]),  # A lantern.
        ((-5, 0, -5), (5, 0.5, 5), 0, [0.5, 0]),
        ((-5, 0, -5), (5, 0.5, 5), 0.1, [0.5, 0]),
        ((-5, 0, -5), (5, 0.5, 5), 0.25, [0.5, 0.5]),
        ((-5, 0, -5), (5, 0.5, 5), 0.4, [0, 0.5]),
        ((-5, 0, -5), (5, 4, 5), 1.5, [0, 0]),
    ],
)
def test_a_lamp_inside_a_box(low, high, height, below_and_above):
    walls = BoxOccluder()
    walls.add(low, high)
    world = night(walls)
    even_lamp(world, (0, height, 0))
    assert [world.light_at((1, y, 0)) for y in (-5, 5)] == below_and_above


def test_the_ambient_light_is_saved_and_lamps_are_the_scenes():
    world = night()
    world.ambient_light = 0.25
    save = json.loads(json.dumps(world.save_state()))
    world.ambient_light = 1
    even_lamp(world, (0, 0, 0))
    world.load_state(save)
    assert (world.ambient_light, world.light_at((1, 0, 0))) == (0.25, 0.75)


def test_a_light_gem_leaves_a_recording_as_it_would_be(tmp_path):
    world = night(BoxOccluder())
    lamp = even_lamp(world, (0, 0, 0))
    world.add_listener((1, 0, 0)).on(Ping, lambda ping, locality: None)
    world.start_recording(tmp_path / "night.pings")
    for x in range(3):
        lamp.position = (x, 1, 0)
        assert world.light_at((0, 0, 0)) == 0.5
        world.emit(Ping(radius=5, occluded=True))
        world.step(0.1)
    world.stop_recording()
    assert Recording(tmp_path / "night.pings").replay().matches


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda world: world.add_light(), "needs a position, or a facing"),
        (lambda world: world.add_light((0, 0, 0), angle=40), "angle needs a facing"),
        (lambda world: world.add_light((0, 0, 0), -1), "range must be 0 or more"),
        (lambda world: world.add_light((0, 0, 0), 5, math.inf), "energy must be finite"),
        (lambda world: world.add_light((0, 0, 0), 5, math.nan), "energy must be finite"),
        (lambda world: world.add_light(facing=(0, 0, 0)), "facing must not be zero"),
        (lambda world: world.light_at((0, math.nan, 0)), "point must be finite"),
        (lambda world: setattr(world, "ambient_light", 2), "ambient_light must be from 0 to 1"),
        (lambda _: BoxOccluder().add((0, 0, 0), (1, 1, 1), sight_transmission=2), "sight_trans"),
    ],
)
def test_mistakes_are_named_and_change_nothing(mistake, message):
    world = night()
    with pytest.raises(ValueError, match=message):
        mistake(world)
    assert world.light_at((1, 0, 0)) == 0


def test_a_lamp_keeps_its_place_if_it_cant_become_a_sun():
    world = night()
    lamp = even_lamp(world, (0, 0, 0))
    with pytest.raises(ValueError, match="needs a position"):
        lamp.position = None
    assert (lamp.position, world.light_at((1, 0, 0))) == ((0, 0, 0), 0.5)
