import math

import pytest

from pings_py import Mind, Sense, Sight, Stage, ViewZone, World
from pings_py.lab import Level
from pings_py.lab.patrols import carry, patrols_of
from pings_py.lab.worlds.copying import copy_world, twin
from pings_py.testing import seconds_until

SQUARE = [(0, 0, 0), (0, 0, -4), (4, 0, -4), (4, 0, 0)]


def near(*numbers):
    return pytest.approx(numbers, abs=1e-6)


@pytest.fixture
def level():
    """The guard's eyes are half a metre ahead of him, and his torch is to his right."""
    world = World()
    guard = world.add_anchor((10, 0, 10), name="Guard")
    world.add_listener((10, 1, 10), parent=guard, name="Ears")
    world.add_eyes((10.5, 1.6, 10), (1, 0, 0), [ViewZone(angle=20)], guard, name="Eyes")
    world.add_light((10, 1, 10.25), 8, facing=(1, -1, 0), angle=40, name="Torch")
    level = Level(world)
    level.set_patrol("Guard", SQUARE, speed=2, carries=[level.light("Torch")])
    return level


def test_he_walks_as_the_world_is_stepped_with_his_eyes_and_his_torch(level):
    eyes, torch = level.listener("Guard/Eyes"), level.light("Torch")
    assert (eyes.position, eyes.facing) == (near(0, 1.6, -0.5), near(0, 0, -1))
    level.world().step(5)
    assert level.place("Guard") == near(4, 0, -2)
    assert (eyes.position, eyes.facing) == (near(4, 1.6, -1.5), near(0, 0, 1))
    assert (torch.position, torch.facing) == (near(3.75, 1, -2), near(0, -1, 1))


def test_he_is_still_on_his_round_after_many_loops(level):
    for _ in range(1000):
        level.world().step(0.803)
    assert level.place("Guard/Eyes") == near(2.5, 1.6, -4)
    assert patrols_of(level.world()).longest == 8


def test_he_spots_a_thief_on_coming_round_the_corner(level):
    mind = Mind([Sense(Sight, rate=100)], [Stage("alerted")])
    level.listener("Guard/Eyes").attach(mind)
    level.world().add_visible((6, 1.6, -4))
    assert 2 <= seconds_until(level.world(), mind, "alerted") < 2.2


def test_a_new_patrol_replaces_the_old_and_may_wait_or_stand(level):
    level.world().step(3)
    level.set_patrol("Guard", [(0, 0, 0), (-2, 0, 0)], wait=5)
    assert level.place("Guard/Eyes") == near(-2.5, 1.6, 0)
    level.world().step(5)
    assert level.place("Guard/Eyes") == near(-0.5, 1.6, 0)
    level.set_patrol("Guard", [(7, 0, 7)])
    level.world().step(1)
    assert level.place("Guard/Eyes") == near(7.5, 1.6, 7)


def test_what_is_added_below_him_later_goes_with_him(level):
    level.world().step(1)
    dog = level.world().add_listener((0, 0, -1), parent=level.node("Guard"))
    level.world().step(2)
    assert dog.position == near(1, 0, -4)


def test_his_torch_goes_when_he_is_removed(level):
    level.node("Guard").remove()
    level.world().step(1)
    with pytest.raises(ValueError, match="no light 'Torch', nor any other"):
        level.light("Torch")


def test_a_copy_walks_on_from_the_time_that_is_asked_for(level):
    level.world().step(1)
    eyes = level.listener("Guard/Eyes")
    level.world().ambient_light = 0
    copy = copy_world(level.world(), at=3)
    assert twin(copy, eyes).position == near(2.5, 1.6, -4)
    copy.step(2)
    assert twin(copy, eyes).position == near(4, 1.6, -1.5)
    assert copy.light_at((3.75, 0, -1)) > 0 == level.world().light_at((3.75, 0, -1))
    assert eyes.position == near(0, 1.6, -2.5)


def test_a_track_has_the_poses_at_many_times(level):
    level.world().step(3)
    positions, facings = patrols_of(level.world()).track(level.listener("Guard/Eyes"), [1, 13])
    assert positions.tolist() == [near(0, 1.6, -2.5), near(4, 1.6, -1.5)]
    assert facings.tolist() == [near(0, 0, -1), near(0, 0, 1)]


def test_in_2d_he_turns_in_the_plane_and_takes_pairs():
    level = Level(World(), is_2d=True)
    guard = level.world().add_anchor()
    eyes = level.world().add_eyes((8, 0, 0), (1, 0, 0), parent=guard)
    level.set_patrol(guard, [(32, 32), (32, 96)], speed=32)
    level.world().step(1)
    assert (eyes.position, eyes.facing) == (near(32, 72, 0), near(0, 1, 0))


def test_carrying_moves_all_that_is_below(level):
    carry(level.node("Guard"), (1, 2, 3))
    assert level.place("Guard/Eyes") == near(1, 3.6, 2.5)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"guard": "Gaurd"}, "did you mean 'Guard'"),
        ({"guard": World().add_anchor()}, "another world"),
        ({"points": []}, "at least one place"),
        ({"points": "Guard"}, "points must be a list"),
        ({"points": [(1, 2)]}, "three numbers"),
        ({"speed": 0}, "give one point"),
        ({"speed": math.nan}, "speed must be"),
        ({"wait": -1}, "wait must be"),
        ({"carries": [World().add_light((0, 0, 0))]}, "one of this world's lights"),
    ],
)
def test_a_bad_patrol_is_refused_and_he_keeps_his_own(level, changes, words):
    with pytest.raises((TypeError, ValueError), match=words):
        level.set_patrol(**{"guard": "Guard", "points": [(9, 9, 9)]} | changes)
    level.world().step(1)
    assert level.place("Guard") == near(0, 0, -2)
