"""A world that is made of another's rows is the same world."""

import math

import numpy as np
import pytest

from pings_py import BoxOccluder, Mind, Ping, Scent, Sense, Sight, Sound, Stage, World
from pings_py.api.world import host_of
from pings_py.lab.worlds.copying import copy_world, minds_of, twin
from pings_py.protocol import commands as c
from pings_py.protocol.lights import PutLights
from tests.scenarios import runner
from tests.scenarios.random_games import FEATURES
from tests.scenarios.random_minds import random_minds
from tests.scenarios.random_senses import SENSES, random_senses


def hearers(world, ping, source=None):
    return [
        (who.name, how.attenuation, how.distance, how.forwarded_by and how.forwarded_by.name)
        for who, how in world.preview(ping, source)
    ]


def test_copies_of_random_games_hear_as_those_do():
    games = [random_senses(seed, {*FEATURES, *SENSES}, steps=10) for seed in range(8)]
    dice, heard = np.random.default_rng(0), 0
    for game in [*games, *(random_minds(seed, steps=10) for seed in range(3))]:
        played = runner.Runner(game)
        played.play()
        world, copy = played.world, copy_world(played.world)
        copy.step(0)  # Nobody sleeps before the first step.
        for kind in [runner.Footstep, runner.Blast, runner.Noise] * 4:
            how = {"occluded": dice.random() < 0.5, "through_portals": dice.random() < 0.5}
            ping = kind(position=dice.uniform(-6, 6, 3), radius=12, **how)
            assert hearers(copy, ping) == hearers(world, ping), game["name"]
            heard += len(hearers(world, ping))
    assert heard > 200


class Corpse(Sight):
    of_whom: str


def fort():
    """It has some of everything."""
    walls = BoxOccluder()
    walls.add((2, 0, -6), (2.2, 3, -3), 0.5)
    world = World(occluder=walls, seed=7)
    world.ambient_light = 0.2
    guard = world.add_activator((0, 0, 0), name="Guard")
    guard.team, guard.visible = "guards", True
    mind = Mind(
        [
            Sense(Sight, rate=1, min_attenuation=0.01),
            Sense(Sound, gain=0.3),
            Sense(Scent, rate=0.1),
        ],
        [Stage("suspicious", 0.3, hold=2), Stage("alerted", 1, report_radius=5)],
        decay=0.2,
    )
    world.add_eyes((0, 1.5, 0), parent=guard, name="Eyes").attach(mind)
    ears = world.add_listener((0, 1.5, 0), 2, guard, name="Ears")
    ears.attach(mind)
    thief = world.add_visible((1, 0, -5), [(0, 1, 0), (3, 1, 0)], visibility=0.75, name="Thief")
    world.add_visible((-1, 0, -7), name="Corpse", ping=Corpse(of_whom="the cook"), interval=0.5)
    world.emit(Scent(radius=8), thief)
    world.add_light((0, 2, 0), 10, facing=(0, 0, -1), angle=60)
    world.add_light(facing=(0, -1, 0), energy=0.125)
    tiles = np.ones((40, 70))
    tiles[35, 20:50], tiles[35, 33] = 0, 0.25
    world.add_tiles(tiles, origin=(-35, -32))
    world.add_navmesh([(50, 0, 0), (60, 0, 0), (60, 0, 9)], [[0, 1, 2]])
    world.add_navlink((51, 0, 0), (59, 0, 1))
    world.add_door((0, 1, -2), (0.5, 2, 0.125), 0.5)
    world.add_portal((1, 1, 1), world.add_room((0, 0, 0), (3, 3, 3)), openness=0.5)
    world.add_noise((4, 0, 0), level=0.125)
    world.add_observer((0, 0, 0))
    return world, mind, thief, ears


def rows_of(world, put):
    host = host_of(world)
    host.flush()
    tables = (vars(host.engine.state.scene.entities) | vars(host.engine.state.tables)).values()
    [table] = (each for each in tables if isinstance(each, put))
    return repr(list(table.take(table.indices_by_age()).to_rows()))


@pytest.mark.parametrize("put", c.REMOVED_BY, ids=lambda put: put.__name__)
def test_a_copy_has_the_same_rows(put):
    world, *_ = fort()
    assert rows_of(copy_world(world), put) == rows_of(world, put)


def test_a_copy_plays_alike_and_apart():
    world, mind, thief, ears = fort()
    calls = []
    ears.on(Ping, lambda ping, _: calls.append(ping))
    copy = copy_world(world)
    assert minds_of(copy) == [twin(copy, mind)] != [mind]
    for each, source in ((copy, twin(copy, thief)), (world, thief)):
        assert (calls, mind.awareness, world.time) == ([], 0, 0)
        each.emit(Sound(position=(-1.5, 0, 6), radius=15), source)
        for _ in range(10):
            each.step(0.1)
    assert set(mind.get_trace(thief).raised_by) == {"Sight", "Sound", "Scent"}
    assert twin(copy, mind).why() == mind.why()
    assert copy.get_live(Corpse)[0].of_whom == "the cook"


def test_a_copy_starts_calm_and_has_only_endless_pings():
    world, mind, thief, _ = fort()
    mind.raise_awareness(thief, 0.5)
    world.emit(Sound(duration=60))
    world.step(1)
    copy = copy_world(world)
    assert (copy.time, twin(copy, mind).awareness) == (0, 0)
    assert [ping.duration for ping in copy.get_live()] == [math.inf] * 3


def test_what_is_added_to_a_copy_takes_no_id_that_is_in_use():
    world = World()
    first, second, _ = (world.add_light((x, 0, 0), 2, 0.5, 0) for x in (0, 10, 20))
    first.remove()
    second.remove()
    world.step(0.1)
    world.add_light((30, 0, 0), 2, 0.5, 0)
    copy = copy_world(world)
    copy.ambient_light = 0
    copy.add_light((40, 0, 0), 2, 0.5, 0)
    assert [copy.light_at((x, 0, 0)) for x in range(0, 50, 10)] == [0, 0, 0.5, 0.5, 0.5]
    assert len({each.id for each in host_of(copy).entries(PutLights)}) == 3
