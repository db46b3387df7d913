"""Small levels, and what a game makes of them one place at a time."""

import numpy as np

from pings_py import BoxOccluder, Mind, Sense, Sight, Sound, Stage, World
from pings_py.lab import Level

BODY = [(0, 0.4, 0), (0, 1.1, 0), (0, 1.6, 0)]
STAGES = [Stage("suspicious", 0.25, hold=4), Stage("alerted", 1, hold=30)]


class Step(Sound):
    radius: float = 8


def tiles_of(plan, **shares):
    """`#` is solid, a letter has its share, and all else is open."""
    return [[shares.get(cell, float(cell != "#")) for cell in row] for row in plan.split()]


def add_floor(world, *rectangles, height=0.0, **options):
    """Each is its least x and z, and its most."""
    corners = [
        (x, height, z)
        for x0, z0, x1, z1 in rectangles
        for x, z in ((x0, z0), (x1, z0), (x1, z1), (x0, z1))
    ]
    return world.add_navmesh(corners, np.arange(len(corners)).reshape(-1, 4).tolist(), **options)


def boxes(*corners):
    walls = BoxOccluder()
    for low, high in corners:
        walls.add(low, high)
    return walls


def add_guard(world, place, facing=(1, 0, 0), name="Guard", sight=None, stages=STAGES, **ears):
    """Returns his mind."""
    guard, head = world.add_anchor(place, name=name), np.add(place, (0, 1.6, 0)).tolist()
    mind = Mind([Sense(Sight, **sight or {"rate": 1}), Sense(Step, gain=0.3)], stages)
    world.add_eyes(head, facing, parent=guard, name="Eyes").attach(mind)
    world.add_listener(head, parent=guard, name="Ears", facing=facing, **ears).attach(mind)
    return mind


def hall(length=12):
    """Two metres wide, with a thief at its far end."""
    world = World()
    add_floor(world, (0, -1, length, 1))
    world.add_visible((length, 0, 0), BODY, name="Thief")
    return Level(world)


def some_places(heat, count):
    """At random, half of them among those where he is sensed."""
    random, everywhere = np.random.default_rng(1), np.arange(len(heat.values))
    pools = everywhere, everywhere[heat.strengths > 0]
    return np.concatenate([random.choice(pool, count // 2) for pool in pools])
