"""The cells that can be reached from a point, by Dijkstra's search."""

import math

import numpy as np

from .....protocol.tiles import OfKind
from .....protocol.typed import Bool, Int, native, sqrt
from ...tiles.grid import Grid
from ...tiles.level import Level
from ..area import Area, Places, Spread
from ..heap import Heap

_WAY: Int = OfKind.WAY
# Cells are numbered from this far before the first, so that none is negative.
_MIDDLE: Int = 1 << 20
# With the knight's moves, a length over squares is within 3% in the open.
_STEPS = [(u, v) for u in range(-2, 3) for v in range(-2, 3) if math.gcd(u, v) == 1]
_SIDES = ((1, 0), (0, 1), (1, -1))
_SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)], np.float64) / 2
_HEXAGON = np.array([(1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1)], np.float64) / 3


def cells_within(level: Level, axis: Int, spread: Spread) -> Area:
    """The level is in focus. Its finest grid gives the places, and all give the walls."""
    grid: Grid = level.near[0]
    for other in level.near:
        grid = other if other.cell_area < grid.cell_area * 0.99 else grid
    flood: _Flood = _Flood(level, grid, spread, axis)
    for each in range(level.find_feet(spread.start[0], spread.start[axis], _WAY, True)):
        flood.start(level.feet[2 * each], level.feet[2 * each + 1])
    flood.run()
    keys = np.array(list(flood.row_of), np.int64)
    cells = np.stack([keys % (2 * _MIDDLE), keys // (2 * _MIDDLE)], 1) - _MIDDLE
    shape = _HEXAGON if grid.hex else _SQUARE
    places = Places(
        key=keys,
        position=_in_world(grid, cells, axis, spread),
        area=np.full(len(keys), grid.cell_area, np.float64),
        length=flood.lengths,
        transmission=flood.shares,
        end=np.arange(1, len(keys) + 1, dtype=np.int32) * len(shape),
    )
    outlines = _in_world(grid, (cells[:, None] + shape).reshape(-1, 2), axis, spread)
    neighbours = np.array(flood.neighbours(), np.int64).reshape(-1, 2)
    return Area(places, neighbours, outlines, len(keys) >= spread.most_places)


def _in_world(grid: Grid, cells: np.ndarray, axis: int, spread: Spread) -> np.ndarray:
    points = np.full((len(cells), 3), spread.start, np.float32)
    u, v = cells.T
    points[:, 0] = grid.x_at(0, 0) + u * grid.across_x + v * grid.down_x
    points[:, axis] = grid.y_at(0, 0) + u * grid.across_y + v * grid.down_y
    return points


@native
class _Flood:
    row_of: dict[int, int]
    """By key, in the order in which the cells are reached, as in the next two."""
    lengths: list[float]
    shares: list[float]
    _level: Level
    _grid: Grid
    _longest: float
    _least_share: float
    _most: Int
    _is_confined: Bool
    _best: dict[int, tuple[float, float]]
    _heap: Heap

    def __init__(self, level: Level, grid: Grid, spread: Spread, axis: Int) -> None:
        self._level, self._grid, self._most = level, grid, spread.most_places
        self._longest, self._least_share = spread.length, spread.least_share
        self.row_of, self.lengths, self.shares, self._best, self._heap = {}, [], [], {}, Heap()
        self._is_confined = spread.keeps_to_grids and self._is_on_a_grid(
            spread.start[0], spread.start[axis]
        )

    def start(self, x: float, y: float) -> None:
        if (share := self._level.share_at(x, y, _WAY)) > 0:
            grid = self._grid
            grid.find_cell(grid.u_at(x, y), grid.v_at(x, y))
            u, v = grid.u, grid.v
            # Its own cell is always a place, but a door may stand between it and the centre.
            self._settle(_key(u, v), 0.0, share)
            self._step_from(x, y, u, v, 0.0, share)

    def run(self) -> None:
        grid = self._grid
        while self._heap.size and len(self.lengths) < self._most:
            key: Int = self._heap.pop()
            if key not in self.row_of:
                length, share = self._best[key]
                self._settle(key, length, share)
                u, v = key % (2 * _MIDDLE) - _MIDDLE, key // (2 * _MIDDLE) - _MIDDLE
                self._step_from(grid.x_at(u, v), grid.y_at(u, v), u, v, length, share)

    def neighbours(self) -> list[tuple[int, int]]:
        grid, pairs = self._grid, []
        key: Int
        for key, row in self.row_of.items():
            u, v = key % (2 * _MIDDLE) - _MIDDLE, key // (2 * _MIDDLE) - _MIDDLE
            for step_u, step_v in _SIDES if grid.hex else _SIDES[:2]:
                other = self.row_of.get(_key(u + step_u, v + step_v))
                x, y = grid.x_at(u, v), grid.y_at(u, v)
                if other is not None and self._share_to(x, y, u + step_u, v + step_v):
                    pairs.append((row, other))
        return pairs

    @native
    def _settle(self, key: Int, length: float, share: float) -> None:
        if key not in self.row_of:
            self.row_of[key] = len(self.lengths)
            self.lengths.append(length)
            self.shares.append(share)

    @native
    def _step_from(self, x: float, y: float, u: Int, v: Int, length: float, share: float) -> None:
        grid = self._grid
        step_u: Int
        step_v: Int
        for step_u, step_v in _STEPS:
            to_u, to_v = u + step_u, v + step_v
            off_x, off_y = grid.x_at(to_u, to_v) - x, grid.y_at(to_u, to_v) - y
            further, key = length + sqrt(off_x * off_x + off_y * off_y), _key(to_u, to_v)
            best = self._best.get(key)
            is_shorter = further <= self._longest and (best is None or further < best[0])
            if is_shorter and (passing := self._share_to(x, y, to_u, to_v)):
                self._best[key] = further, share * passing
                self._heap.push(further, key)

    @native
    def _share_to(self, x: float, y: float, u: Int, v: Int) -> float:
        """0 if it is too little to cross."""
        grid = self._grid
        to_x, to_y = grid.x_at(u, v), grid.y_at(u, v)
        if self._is_confined and not self._is_on_a_grid(to_x, to_y):
            return 0.0
        share = self._level.straight_share(x, y, to_x, to_y, _WAY, True)
        return share if share > self._least_share else 0.0

    @native
    def _is_on_a_grid(self, x: float, y: float) -> Bool:
        grid: Grid
        for grid in self._level.near:
            grid.find_cell(grid.u_at(x, y), grid.v_at(x, y))
            if grid.low_u <= grid.u <= grid.high_u and grid.low_v <= grid.v <= grid.high_v:
                return True
        return False


@native
def _key(u: Int, v: Int) -> Int:
    return (v + _MIDDLE) * 2 * _MIDDLE + u + _MIDDLE
