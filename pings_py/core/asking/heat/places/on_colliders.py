"""The places of a 3D level that has no map: a walker feels his way over the colliders' floors."""

from collections import defaultdict

import numpy as np

from .....protocol.columns import Floats, Ints, indices_where
from ....senses.casting import AsksHost
from .lattice import NO_PLACE, SQUARE, Lattice
from .walker import UP, Walker

_HIGHEST_STEP = 0.55
_HEADROOM = 1.2
_HIGHEST_SEED = 5.0
_SIDES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], np.int64)


def on_colliders(
    walker: Walker, seeds: Floats, cell: float, bounds: tuple[Floats, Floats]
) -> AsksHost[Lattice]:
    flood = _Flood(walker, cell, *bounds)
    yield from flood.start(seeds)
    yield from flood.spread()
    lattice = flood.lattice()
    return lattice.keep(np.unique(lattice.steps()))


class _Flood:
    def __init__(self, walker: Walker, cell: float, low: Floats, high: Floats) -> None:
        self._walker, self._cell, self._low, self._high = walker, cell, low, high
        self._by_column: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._columns: list[tuple[int, int]] = []
        self._heights: list[float] = []
        self._steps: list[Ints] = [np.empty((0, 3), np.int64)]
        """Rows of a place, a side, and the place there."""

    def start(self, seeds: Floats) -> AsksHost[None]:
        feet = seeds + 0.1 * UP
        feet[:, 1] = yield from self._walker.floors_under(feet, _HIGHEST_SEED)
        feet = feet[~np.isnan(feet[:, 1])]
        columns = np.floor(feet[:, ::2] / self._cell - 0.5).astype(np.int64)[:, None] + SQUARE
        yield from self._step(feet.repeat(len(SQUARE), axis=0), columns.reshape(-1, 2), 0.0)

    def spread(self) -> AsksHost[None]:
        done, came_by = 0, np.empty((0, 3), np.int64)
        while done < (count := len(self._columns)):
            columns = np.array(self._columns[done:], np.int64)
            points = self._points_at(columns, np.array(self._heights[done:], np.float64))
            is_untried = np.ones((count - done, len(_SIDES)), bool)
            came_by = came_by[came_by[:, 2] >= done]
            is_untried[came_by[:, 2] - done, came_by[:, 1] ^ 2] = False
            own, side = np.divmod(indices_where(is_untried.ravel()), len(_SIDES))
            radius = self._walker.ask.radius
            found = yield from self._step(points[own], columns[own] + _SIDES[side], radius)
            came_by = np.stack([own + done, side, found], 1)[found != NO_PLACE]
            self._steps.append(came_by)
            done = count

    def lattice(self) -> Lattice:
        columns = np.array(self._columns, np.int64).reshape(-1, 2)
        onwards = np.full((len(columns), 2), NO_PLACE, np.int64)
        start, side, end = np.concatenate(self._steps).T
        onwards[np.where(side < 2, start, end), side & 1] = np.where(side < 2, end, start)
        points = self._points_at(columns, np.array(self._heights, np.float64))
        return Lattice(self._cell, points, columns, onwards)

    def _step(self, starts: Floats, columns: Ints, radius: float) -> AsksHost[Ints]:
        """The place that he gets to in each column, which may be new, or NO_PLACE."""
        ends = self._points_at(columns, starts[:, 1] + _HEADROOM)
        ends[:, 1] = yield from self._walker.floors_under(ends, _HEADROOM + _HIGHEST_STEP)
        is_near = ((self._low <= ends[:, ::2]) & (ends[:, ::2] <= self._high)).all(axis=1)
        rows = indices_where(is_near & (np.abs(ends[:, 1] - starts[:, 1]) <= _HIGHEST_STEP))
        is_clear = yield from self._walker.can_step(starts[rows], ends[rows], radius, self._cell)
        rows = rows[is_clear]
        found = np.full(len(starts), NO_PLACE, np.int64)
        found[rows] = list(map(self._place, *columns[rows].T.tolist(), ends[rows, 1].tolist()))
        return found

    def _place(self, u: int, v: int, height: float) -> int:
        for place in self._by_column[u, v]:
            if abs(self._heights[place] - height) <= _HIGHEST_STEP:
                return place
        self._by_column[u, v].append(len(self._columns))
        self._columns.append((u, v))
        self._heights.append(height)
        return len(self._columns) - 1

    def _points_at(self, columns: Ints, heights: Floats) -> Floats:
        x, z = ((columns + 0.5) * self._cell).T
        return np.stack([x, heights, z], 1)
