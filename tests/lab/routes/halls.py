"""Small levels of tiles, a metre each, for the tests of routes."""

import numpy as np

from pings_py import Falloff, Mind, Scent, Sense, Sight, Sound, Stage, ViewZone, World
from pings_py.lab import Level

CORRIDOR = """
#############
#...........#
#############
"""
# Whoever stands at the foot of the passage and looks north sees one metre of the corridor.
JUNCTION = """
#############
#...........#
######.######
######.######
######.######
#############
"""
# Each of its two long sides has a niche.
RING = """
######.######
#...........#
#.#########.#
#.#########.#
#...........#
######.######
"""
WEST, EAST = (1.5, 0, 1.5), (11.5, 0, 1.5)
NORTH, SOUTH = (0, 0, -1), (0, 0, 1)


class Footstep(Sound):
    radius: float = 3


def hall(plan):
    world = World()
    world.add_tiles([[cell == "." for cell in row] for row in plan.split()])
    return Level(world, name="hall")


def add_guard(level, x, z, facing=NORTH, *, name="Guard", sees=1.0, hears=0.0, smells=0.0, **zone):
    """All that is in his view is seen at full strength, so he gains `sees` a second."""
    world = level.world()
    guard = world.add_anchor((x, 0, z), name=name)
    senses = [
        Sense(Sight, rate=sees or 1, cap=1 if sees else 0),
        Sense(Sound, gain=hears or 1, cap=0.6 if hears else 0),
        Sense(Scent, rate=smells or 1, cap=1 if smells else 0),
    ]
    mind = Mind(senses, [Stage("suspicious", 0.25, 1), Stage("alerted", 1, 5)], decay=0.2)
    view = ViewZone(**{"angle": 60, "height": 180, "range": 8, "falloff": Falloff.CONSTANT} | zone)
    world.add_eyes((x, 1, z), facing, [view], guard, name="Eyes").attach(mind)
    world.add_listener((x, 0, z), parent=guard, name="Ears").attach(mind)
    return guard


def every_tenth(route):
    return np.array([route.position_at(time) for time in np.arange(0, route.duration, 0.1)])
