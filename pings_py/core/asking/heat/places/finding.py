"""Lays out a level's places, by the best map that it has."""

import math
from typing import Any

import numpy as np

from .....protocol.columns import Floats, Ints, as_int64s
from .....protocol.pictures import AskPlaces
from .....protocol.replies import Locate
from ....senses.casting import AsksHost
from ....senses.meshes.ground import Ground
from ....senses.meshes.grounds import Grounds
from ....senses.tiles.level import Level
from ....tables.scene import Scene
from .lattice import Lattice, check_count, keys_of, odd_parts
from .on_a_plane import among_colliders, among_tiles
from .on_colliders import on_colliders
from .on_meshes import MeshFloor
from .walker import UP, Walker
from .walkways import Walkways

# In metres.
_USUAL_CELL = _STRIDE = 0.5
_REACH_WITH_NO_MAP = 25.0
_LOWEST_STOREY = 1.8
_LOWEST_LIFT, _HIGHEST_LIFT = 0.1, 2.0
_WIDEST_CELL = 1_000_000
# Places come in squares of 32 x 32 cells, so that any slice of them concerns few listeners.
_BLOCK_BITS = 5
_NO_FLOOR = (
    "the level has no floor to walk on. Add a PingPaths under its navigation region or its tiles "
    "(add_navmesh or add_tiles in Python), or give it a floor that collides, and stand the thief "
    "or a guard on that"
)


def find_places(scene: Scene, ask: AskPlaces) -> AsksHost[dict[str, Any]]:
    """The answer has the fields that `AskPlaces` names."""
    if not 0 <= ask.cell <= _WIDEST_CELL:
        raise ValueError(f"cell must be above 0 and at most {_WIDEST_CELL:,}, not {ask.cell:g}")
    seeds, thief = yield from _seeds(scene, ask)
    walker, (ground, tiles) = Walker(scene, ask), _maps(scene, ask)
    cell, ways = ask.cell or _USUAL_CELL * walker.metre, None
    if ground:
        floor = MeshFloor(ground, seeds, cell)
        lattice = floor.lattice
        ways = Walkways(floor) if ask.with_neighbours and len(lattice.points) else None
        points = yield from floor.in_the_game(walker, (ways or lattice).points)
    elif tiles:
        height = thief.item(0, 3 - walker.axis) if len(thief) else 0.0
        lattice = yield from among_tiles(walker, seeds, ask.cell or min(cell, tiles), height)
        points = lattice.points
    else:
        lattice = yield from _with_no_map(walker, seeds, cell)
        points = lattice.points
    if not len(points):
        raise ValueError(f"no place is left with a cell of {cell:g}: make it smaller")

    order, neighbours = _in_blocks(lattice, len(points)), np.empty((0, 2), np.int64)
    if ask.with_neighbours:
        neighbours = as_int64s(order.argsort())[ways.neighbours if ways else lattice.steps()]
    is_flat = ask.is_2d or (tiles and not ground)
    lift = (yield from _lift(walker, thief, points)) if len(thief) and not is_flat else 0.0
    return {
        "position": (points[order] + lift * UP).astype(np.float32),
        "storey": _storeys(lattice, points)[order].astype(np.int32),
        "neighbours": neighbours.astype(np.int32).ravel(),
        "cell": lattice.cell,
        "lift": lift,
    }


def _maps(scene: Scene, ask: AskPlaces) -> tuple[Ground | None, float]:
    """The space's meshes, and the size of its finest tiles or 0. All its grids come into focus."""
    grounds, level, tiles = scene.kept(Grounds), scene.kept(Level), scene.entities.tiles
    ground = grounds.by_space.get(ask.space) if grounds.catch_up(scene) else None
    axis = level.axis_in(ask.space) if tiles.has("frame") and level.catch_up(tiles) else 0
    if (ground or axis) and ask.is_2d != (ground.is_2d if ground else axis == 1):
        lies = "x and z" if ask.is_2d else "x and y"
        raise ValueError(f"the level's map lies along {lies}, so is_2d must be {not ask.is_2d}")
    has_tiles = axis and level.focus(ask.space, -math.inf, -math.inf, math.inf, math.inf)
    return ground, level.cell_size if has_tiles else 0.0


def _with_no_map(walker: Walker, seeds: Floats, cell: float) -> AsksHost[Lattice]:
    """The walker goes only so far beyond the outermost seeds, since a floor may be endless."""
    if not len(seeds):
        raise ValueError(_NO_FLOOR)
    flat, reach = seeds[:, (0, walker.axis)], _REACH_WITH_NO_MAP * walker.metre
    low, high, stride = flat.min(axis=0) - reach, flat.max(axis=0) + reach, _STRIDE * walker.metre
    check_count(float(np.prod(high - low)), cell, stride)
    find, parts = among_colliders if walker.is_2d else on_colliders, odd_parts(cell, stride)
    lattice = yield from find(walker, seeds, cell / parts, (low, high))
    if not len(lattice.points):
        raise ValueError(_NO_FLOOR)
    return lattice.coarser(1 if walker.ask.with_neighbours else parts)


def _seeds(scene: Scene, ask: AskPlaces) -> AsksHost[tuple[Floats, Floats]]:
    """Where the thief and the listeners are, with the given points; and the thief alone, if any."""
    anchors, listeners = scene.entities.anchors, scene.entities.listeners
    local = listeners.used_indices()
    local = local[np.isfinite(listeners.read("radius")[local])]
    own = anchors.indices_of(np.append(ask.thief, listeners.read("anchor")[local]))
    own = own[anchors.read("placed")[own] & (anchors.read("space")[own] == ask.space)]
    if question := Locate.of(own[anchors.read("polled")[own]], own[:0]):
        yield question
    own = own[np.isfinite(anchors.position[own]).all(axis=1)]
    thief = own[anchors.id[own] == ask.thief][:1]
    given = np.reshape(() if ask.seeds is None else ask.seeds, (-1, 3))
    places = anchors.position.astype(np.float64)
    return np.vstack([places[own], given]), places[thief]


def _lift(walker: Walker, thief: Floats, points: Floats) -> AsksHost[float]:
    """How far the thief's origin is above his feet, as in the middle of a capsule."""
    [floor] = yield from walker.floors_under(thief + _LOWEST_LIFT * UP, _HIGHEST_LIFT)
    if math.isnan(floor):
        floor = points[((points - thief) ** 2).sum(axis=1).argmin(), 1]
    lift = float(thief.item(0, 1) - floor)
    return lift if _LOWEST_LIFT <= lift <= _HIGHEST_LIFT else 0.0


def _in_blocks(lattice: Lattice, count: int) -> Ints:
    """An order for that many places. Those that aren't on the lattice stay last."""
    order = as_int64s(keys_of(lattice.columns >> _BLOCK_BITS).argsort(kind="stable"))
    return np.append(order, np.arange(len(order), count, dtype=np.int64))


def _storeys(lattice: Lattice, points: Floats) -> Ints:
    """From 0 up. A storey is a common height among the places that have another above or below."""
    heights, keys = points[:, 1], keys_of(lattice.columns)
    order = as_int64s(keys.argsort(kind="stable"))
    is_stacked = np.diff(keys[order]) == 0
    left = heights[np.append(order[:-1][is_stacked], order[1:][is_stacked])]
    floors = []
    while len(left):
        values = np.unique(left.round(1))
        counts = as_int64s(np.unique(left.round(1), return_counts=True)[1])
        floors.append(values[counts.argmax()])
        left = left[np.abs(left - floors[-1]) >= _LOWEST_STOREY]
    floors.sort()
    return as_int64s(np.searchsorted(np.add(floors[1:], floors[:-1]) / 2, heights))
