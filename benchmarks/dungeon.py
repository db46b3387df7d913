"""A dungeon of rooms and corridors, and the deliveries of sounds that go round its walls.

Cell (column, row) is the square metre from there along x and z.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from benchmarks.referee import Pairs, Tally, pairs_in_range, tally_pairs
from benchmarks.workload import FRAMES, Floats, Scene, Workload, scene_of

RADIUS = 20.0
_BLOCK = 16
"""The side of the square that each room lies in."""
# Walls are this much larger to the referee, so that no line slips between two.
_SWELL = 1e-7


def blocks_for(pings: int, area: int = 1) -> int:
    """Along a side: 256 cells for 20 sounds a step, and fewer for the tests' small runs."""
    return round(max(pings * 4 // 5, 2) * math.sqrt(area))


def _room(x: int, z: int) -> tuple[range, range]:
    random = np.random.default_rng([x, z])
    sides = random.integers(6, _BLOCK - 2, 2)
    left, top = np.array([x, z]) * _BLOCK + random.integers(1, _BLOCK - sides)
    return range(left, left + sides[0]), range(top, top + sides[1])


@cache
def open_cells(blocks: int) -> NDArray[np.bool_]:
    """By row and column. A larger dungeon has the smaller one in its corner."""
    is_open = np.zeros((blocks * _BLOCK, blocks * _BLOCK), bool)
    rooms = {place: _room(*place) for place in product(range(blocks), repeat=2)}
    for (x, z), (columns, rows) in rooms.items():
        is_open[np.ix_(rows, columns)] = True
        random = np.random.default_rng([x, z, 1])
        # Every room leads west or north, so all are joined, and half of them lead both ways.
        before = [rooms[each] for each in ((x - 1, z), (x, z - 1)) if each in rooms]
        for other in random.permutation(len(before))[: random.integers(1, 3)]:
            start_x, start_z, end_x, end_z = map(random.choice, (columns, rows, *before[other]))
            is_open[start_z, min(start_x, end_x) : max(start_x, end_x) + 1] = True
            is_open[min(start_z, end_z) : max(start_z, end_z) + 1, end_x] = True
    for columns, rows in rooms.values():
        if len(columns) > 8 and len(rows) > 8:  # A hall has pillars.
            is_open[np.ix_(rows[2:-2:4], columns[2:-2:4])] = False
    return is_open


def in_dungeon(scene: Scene, area: int = 1) -> None:
    """Spreads everything over the open cells. A listener keeps to its own."""
    cells = np.argwhere(open_cells(blocks_for(scene.pings.shape[1], area)))[:, ::-1]
    random = np.random.default_rng(2)
    for places, shape in ((scene.listeners, 1), (scene.pings, FRAMES)):
        chosen = cells[random.integers(len(cells), size=(shape, places.shape[1]))]
        places[..., ::2] = chosen + random.uniform(0.2, 0.8, (*places.shape[:2], 2))
    scene.listener_radii[:], scene.ping_radii[:] = 0, RADIUS


@cache
def doors_of(workload: Workload) -> list[tuple[int, int]]:
    """For each frame, the column and row of the corridor's cell that is nearest the first sound."""
    scene, is_open = scene_of(workload), open_cells(blocks_for(workload.pings))
    along_x, along_z = (np.roll(is_open, 1, axis) | np.roll(is_open, -1, axis) for axis in (1, 0))
    is_free = is_open & (along_x != along_z)
    for places in (scene.listeners, scene.pings):
        taken = places.astype(np.int64).clip(max=len(is_open) - 1)  # Some lie in a larger one.
        is_free[taken[..., 2], taken[..., 0]] = False
    cells = np.argwhere(is_free)[:, ::-1]
    nearest = [np.abs(cells - first[::2]).sum(1).argmin() for first in scene.pings[:, 0]]
    return [(column, row) for column, row in cells[nearest].tolist()]


def for_godot(workload: Workload, area: int) -> dict[str, object]:
    """`tiles` is a TileMapLayer's data, whose walls have the atlas x of 1."""
    is_open = open_cells(blocks_for(workload.pings, area))
    cells = np.zeros((*is_open.shape, 6), np.uint16)
    cells[..., 1], cells[..., 0] = np.indices(is_open.shape)
    cells[..., 3] = ~is_open
    frames = [pairs_in_range(workload, frame) for frame in range(FRAMES)]
    return {
        "tiles": bytes(2) + cells.tobytes(),
        "doors": doors_of(workload),
        "pairs": [np.stack([each.ping, each.listener], 1).ravel() for each in frames],
    }


def round_the_walls(workload: Workload, step: int, area: int = 1, door: bool = False) -> Tally:
    return _tally(workload, step % FRAMES, area, door)


def a_path_for_each(workload: Workload, step: int) -> Tally:
    """For a rival that only finds a path for each pair in range."""
    pairs = pairs_in_range(workload, step % FRAMES)
    return tally_pairs(pairs._replace(attenuation=np.zeros(len(pairs.ping))))


@cache
def _tally(workload: Workload, frame: int, area: int, door: bool) -> Tally:
    scene, pairs = scene_of(workload), pairs_in_range(workload, frame)
    is_open = open_cells(blocks_for(workload.pings, area)).copy()
    is_open[doors_of(workload)[frame][::-1]] = not door
    lengths = np.zeros(len(pairs.ping))
    for ping in np.unique(pairs.ping):
        own = pairs.ping == ping
        ears = scene.listeners[frame, pairs.listener[own], ::2]
        lengths[own] = _shortest(is_open, scene.pings[frame, ping, ::2], ears)
    hears = lengths <= RADIUS
    return tally_pairs(Pairs(pairs.ping[hears], pairs.listener[hears], 1 - lengths[hears] / RADIUS))


def _shortest(is_open: NDArray[np.bool_], source: Floats, ears: Floats) -> Floats:
    """Over the graph of all the lines between the walls' corners within reach."""
    low = np.maximum(source - RADIUS - 1, 0).astype(np.int64)
    near = is_open[low[1] :, low[0] :][: int(2 * RADIUS) + 4, : int(2 * RADIUS) + 4]
    corners = np.array([*_corners(near)]).reshape(-1, 2) + low
    points = np.vstack([source, ears, corners[np.hypot(*(corners - source).T) <= RADIUS]])
    row, column = np.nonzero(np.diff(np.pad(near, ((0, 0), (1, 1)), constant_values=True)))
    lows = np.stack([column[::2], row[::2]], 1) + low - _SWELL
    highs = np.stack([column[1::2], row[::2] + 1], 1) + low + _SWELL

    lengths, is_done = np.full(len(points), np.inf), np.zeros(len(points), bool)
    lengths[0] = 0
    while (left := np.where(is_done, np.inf, lengths)).min() <= RADIUS:
        is_done[at := left.argmin()] = True
        along = points - points[at]
        with np.errstate(divide="ignore"):
            # By axis, then by line, then by wall: numpy is slow over a short last axis.
            times = [(each - points[at]).T[:, None] / along.T[..., None] for each in (lows, highs)]
        enters = np.maximum(*np.minimum(*times)).clip(min=0)
        leaves = np.minimum(*np.maximum(*times)).clip(max=1)
        legs = np.where((enters < leaves).any(1), np.inf, np.hypot(*along.T))
        lengths = np.minimum(lengths, lengths[at] + legs)
    return lengths[1 : len(ears) + 1]


def _corners(is_open: NDArray[np.bool_]) -> Iterator[Floats]:
    """A little off each corner that has one solid cell of its four."""
    cells = np.lib.stride_tricks.sliding_window_view(~is_open, (2, 2))
    for row, column, below, beside in np.argwhere(cells & (cells.sum((2, 3), keepdims=True) == 1)):
        yield np.array([column + 1, row + 1]) + 4 * _SWELL * (0.5 - np.array([beside, below]))
