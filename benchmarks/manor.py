"""A level for heat maps: rooms with doorways and pillars, lamps, and guards with minds.

In its workload, the listeners are the guards, and the pings the rooms along a side.
"""

from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from benchmarks.dungeon_mesh import mesh_of, rectangles_of
from benchmarks.workload import Workload
from pings_py import Mind, Sense, Sight, Sound, Stage, World
from pings_py.formats.colliders.rows import Bodies, Colliders, Pieces, Shapes
from pings_py.lab import Level
from pings_py.lab.walls import LevelWalls

Floor = Literal["mesh", "tiles"]

_ROOM = 10
"""In metres, with one wall."""
_WALL_HEIGHT = 3.0
# As Godot bakes a mesh.
_HOVER, _AGENT_RADIUS = 0.5, 0.5


class Footstep(Sound):
    radius: float = 12


def manor(workload: Workload, floor: Floor) -> Level:
    """Its walls are colliders round a navigation mesh, or else tiles of a square metre."""
    is_open, random = _open_cells(workload.pings), np.random.default_rng(1)
    world = World(history=False, occluder=_walls(is_open) if floor == "mesh" else None)
    if floor == "mesh":
        vertices, polygons = mesh_of(_clear_of_walls(is_open))
        world.add_navmesh(vertices * _AGENT_RADIUS + (0, _HOVER, 0), polygons, margin=2, hover=0.75)
    else:
        world.add_tiles(is_open)
    world.ambient_light = 0.1
    rows, columns = _clear_of_walls(is_open).nonzero()
    places = (np.stack([columns, -0.5 + 0 * rows, rows], 1) + 0.5) * _AGENT_RADIUS
    for x, _, z in random.choice(places, workload.pings**2 // 2):
        world.add_light((x, 2.5, z), range=8, energy=2)
    guards = min(workload.listeners, workload.pings**2 // 3)  # The tests shrink the level most.
    for number, place in enumerate(random.choice(places, guards)):
        _add_guard(world, f"Guard{number}", place, random.uniform(0, 2 * np.pi))
    world.add_visible(places[0], [(0, 0.4, 0), (0, 1.1, 0), (0, 1.6, 0)], name="Thief")
    return Level(world, name="manor")


def _add_guard(world: World, name: str, place: NDArray[np.float64], turn: float) -> None:
    guard, head = world.add_anchor(place.tolist(), name=name), np.add(place, (0, 1.7, 0)).tolist()
    senses = [Sense(Sight, rate=1), Sense(Sound, gain=0.3, cap=0.6)]
    mind = Mind(senses, [Stage("suspicious", 0.25, 4), Stage("alerted", 1, 30)])
    world.add_eyes(head, (np.cos(turn), 0, np.sin(turn)), parent=guard, name="Eyes").attach(mind)
    world.add_listener(head, parent=guard, name="Ears").attach(mind)


def _open_cells(rooms: int) -> NDArray[np.bool_]:
    """By row and column. A third of the walls are left out, and each other one has a doorway."""
    is_open, random = np.ones((rooms * _ROOM + 1,) * 2, bool), np.random.default_rng(2)
    is_open[::_ROOM] = is_open[:, ::_ROOM] = False
    for across, along, cells in product(range(1, rooms), range(rooms), (is_open, is_open.T)):
        wall = cells[across * _ROOM, along * _ROOM + 1 : (along + 1) * _ROOM]
        first = random.integers(len(wall) - 1)
        wall[slice(None) if random.random() < 1 / 3 else slice(first, first + 2)] = True
    for row, column in product(range(rooms), repeat=2):
        is_open[tuple(random.integers(3, _ROOM - 2, 2) + np.multiply((row, column), _ROOM))] = False
    return is_open


def _clear_of_walls(is_open: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """In squares of the agent's radius."""
    fine = np.pad(is_open.repeat(2, 0).repeat(2, 1), 1)
    return np.asarray(np.lib.stride_tricks.sliding_window_view(fine, (3, 3)).all(axis=(2, 3)))


def _walls(is_open: NDArray[np.bool_]) -> LevelWalls:
    boxes = [((x0, 0, z0), (x1, _WALL_HEIGHT, z1)) for x0, z0, x1, z1 in rectangles_of(~is_open)]
    lows, highs = np.array([*boxes, ((0, -1, 0), (len(is_open), 0, len(is_open)))]).swapaxes(0, 1)
    own = np.arange(len(lows))
    axes = {
        f"axis_{name}": np.tile(axis, (len(own), 1))
        for name, axis in zip("xyz", np.eye(3), strict=True)
    }
    return LevelWalls(
        Colliders(
            Bodies(path=[f"Wall{each}" for each in own], wall=own),
            Shapes(kind=["box"] * len(own), numbers=list((highs - lows).astype(np.float32))),
            Pieces(body=own, shape=own, origin=(lows + highs) / 2, **axes),
        )
    )
