"""The places of a flat level: among its tiles or, in 2D, among its colliders.

Tiles don't say which of them are floor. So a place is whatever can be walked to from a seed.
"""

import math
from itertools import product, repeat

import numpy as np

from .....protocol.columns import Bools, Floats, Ints, indices_where
from .....protocol.tiles import OfKind
from ....senses.casting import AsksHost
from ....senses.meshes.doors import Doors
from ....senses.tiles.level import Level
from .graphs import islands
from .lattice import NO_PLACE, SQUARE, Lattice, check_count, odd_parts
from .walker import CURTAIN, Walker


def among_tiles(walker: Walker, seeds: Floats, cell: float, height: float) -> AsksHost[Lattice]:
    """All of the level's grids are in focus."""
    level, ask = walker.scene.kept(Level), walker.ask
    grids, finest = level.near, min(level.near, key=lambda grid: grid.cell_size)
    low = np.min([(grid.low_x, grid.low_y) for grid in grids], axis=0)
    high = np.max([(grid.high_x, grid.high_y) for grid in grids], axis=0)
    check_count(float(np.prod(high - low)), cell, level.cell_size)
    parts, corner = (
        odd_parts(cell, level.cell_size),
        (finest.x_at(-0.5, -0.5), finest.y_at(-0.5, -0.5)),
    )
    cell /= parts
    if ask.with_neighbours:
        # A wide walker may fit only through the middle of a tile.
        parts, cell = 1, level.cell_size / math.ceil(level.cell_size / cell - 1e-6)
        corner = finest.x_at(0, 0) - cell / 2, finest.y_at(0, 0) - cell / 2
    plane = _Plane(walker, (low, high), np.array(corner, np.float64), cell, height)
    plane.take_tiles(level)
    return (yield from plane.reached_from(seeds)).coarser(parts)


def among_colliders(
    walker: Walker, seeds: Floats, cell: float, bounds: tuple[Floats, Floats]
) -> AsksHost[Lattice]:
    return _Plane(walker, bounds, np.zeros(2, np.float64), cell, 0.0).reached_from(seeds)


class _Plane:
    """Its arrays have an item for each point, row by row. All round lies a rim that isn't free."""

    def __init__(
        self,
        walker: Walker,
        bounds: tuple[Floats, Floats],
        corner: Floats,
        cell: float,
        height: float,
    ) -> None:
        self._walker, self._corner, self._cell = walker, corner, cell
        self._leeway = cell
        """For `can_step`. Among tiles it is 0, since the points are in their middles."""
        self._first = self._column_at(bounds[0]) - 1
        width, depth = self._column_at(bounds[1]) + 3 - self._first
        self._strides = np.array([1, width], np.int64)
        self._columns = np.indices((depth, width), np.int64)[::-1].reshape(2, -1).T + self._first
        self._points = np.full((len(self._columns), 3), height, np.float64)
        self._points[:, (0, walker.axis)] = corner + (self._columns + 0.5) * cell
        self._is_inside = np.pad(np.ones((depth - 2, width - 2), bool), 1).ravel()
        self._is_free = self._is_inside.copy()
        self._is_in_a_doorway = np.zeros(len(self._points), bool)
        self._is_shut = np.zeros((len(self._points), 2), bool)
        """By point and axis: whether a door is in the way of the step from there."""

    def take_tiles(self, level: Level) -> None:
        x, y = self._points[:, 0], self._points[:, self._walker.axis]
        is_on_a_grid, self._leeway = np.zeros(len(x), bool), 0.0
        for grid in level.near:
            off_x, off_y = x - grid.x_at(0, 0), y - grid.y_at(0, 0)
            u = (off_x * grid.down_y - off_y * grid.down_x) * grid.inverse + 0.5
            v = (off_y * grid.across_x - off_x * grid.across_y) * grid.inverse + 0.5
            is_in_u = (grid.low_u <= u) & (u < grid.high_u + 1)
            is_on_a_grid |= is_in_u & (grid.low_v <= v) & (v < grid.high_v + 1)
        # A collider that fills only a part of its tile is left to the rays.
        found = map(level.share_at, x.tolist(), y.tolist(), repeat(int(OfKind.AT_MOST)))
        shares = np.fromiter(found, np.float64, len(x))
        self._is_inside &= is_on_a_grid
        self._is_free = self._is_inside & (shares > CURTAIN)
        self._is_in_a_doorway = self._is_inside & (shares > 0) & (shares <= CURTAIN)
        self._take_doors(level)

    def reached_from(self, seeds: Floats) -> AsksHost[Lattice]:
        is_clear = (yield from self._clear_steps()) & ~self._is_shut
        own = np.arange(len(is_clear), dtype=np.int64)
        onwards = np.where(is_clear, own[:, None] + self._strides, NO_PLACE)
        starts, axes = np.divmod(indices_where(is_clear.ravel()), 2)
        steps = np.stack([starts, onwards[starts, axes]], 1)
        is_place = np.zeros(len(own), bool)
        is_place[steps] = True
        island, seeded = islands(len(own), steps), (yield from self._points_by(seeds))
        if len(seeded := island[seeded[is_place[seeded]]]):
            is_place &= self._with_rooms_behind_doors(island, seeded)[island]
        return Lattice(self._cell, self._points, self._columns, onwards).keep(
            indices_where(is_place)
        )

    def _column_at(self, point: Floats) -> Ints:
        """The last one before it."""
        column: Ints = np.floor((point - self._corner) / self._cell - 0.5).astype(np.int64)
        return column

    def _take_doors(self, level: Level) -> None:
        doors, cell = self._walker.scene.kept(Doors), self._cell
        doors.catch_up(self._walker.scene)
        level.add_doors(doors, self._walker.ask.space, 0.0, 0.0, math.inf)
        for door in level.doors:
            half = np.abs([(door.long_x, door.long_y), (door.short_x, door.short_y)]).sum(axis=0)
            low, high = (self._column_at((door.x, door.y) + side * half) for side in (-1, 1))
            low, high = np.maximum(low, self._first), np.minimum(high + 1, self._columns[-1])
            near = product(*map(range, low - self._first, high + 1 - self._first))
            for u, v in near if door.share <= CURTAIN else ():
                at = u + v * self._strides.item(1)
                x, y = self._points.item(at, 0), self._points.item(at, self._walker.axis)
                self._is_in_a_doorway[at] |= self._is_free[at]
                for axis, end in enumerate([(x + cell, y), (x, y + cell)]):
                    self._is_shut[at, axis] |= (
                        max(door.entry(x, y, *end), door.entry(*end, x, y)) >= 0
                    )

    def _clear_steps(self) -> AsksHost[Bools]:
        """By point and axis. A ray tries a whole run of free points, and if stopped each half."""
        width, radius, found = self._strides.item(1), self._walker.ask.radius, []
        by_rows = np.arange(len(self._points), dtype=np.int64)
        for order in (by_rows, by_rows.reshape(-1, width).T.ravel()):
            first, last = indices_where(np.diff(self._is_free[order])).reshape(-1, 2).T
            first, changes = first + 1, np.zeros(len(order), np.int8)
            while len(first := first[(is_long := first < last)]):
                last = last[is_long]
                ends = self._points[order[first]], self._points[order[last]]
                is_clear = yield from self._walker.can_step(*ends, radius, self._leeway)
                changes[first[is_clear]] += 1
                changes[last[is_clear]] -= 1
                splits = ~is_clear & (last - first > 1)
                middle = (first[splits] + last[splits]) // 2
                first, last = np.append(first[splits], middle), np.append(middle, last[splits])
            found.append(np.empty(len(order), bool))
            found[-1][order] = np.cumsum(changes, dtype=np.int8)
        return np.stack(found, 1)

    def _points_by(self, seeds: Floats) -> AsksHost[Ints]:
        """Those of the four round each seed that it is open to."""
        flat = seeds[:, (0, self._walker.axis)].repeat(len(SQUARE), axis=0)
        columns = self._column_at(flat) + np.tile(SQUARE, (len(seeds), 1))
        is_here = ((self._first <= columns) & (columns <= self._columns[-1])).all(axis=1)
        near = ((columns[is_here] - self._first) * self._strides).sum(axis=1, dtype=np.int64)
        starts = self._points[near]
        starts[:, (0, self._walker.axis)] = flat[is_here]
        opened: Ints = near[(yield from self._walker.can_step(starts, self._points[near], 0.0))]
        return opened

    def _with_rooms_behind_doors(self, island: Ints, seeded: Ints) -> Bools:
        """By island. What comes to the level's edge is the void behind a thin wall, and no room."""
        is_kept = np.zeros(len(island), bool)
        is_kept[seeded] = True
        if not len(doorways := indices_where(self._is_in_a_doorway)):
            return is_kept
        round_it = np.append(self._strides, -self._strides)
        is_passable, free = self._is_free | self._is_in_a_doorway, indices_where(self._is_free)
        is_void = np.zeros(len(island), bool)
        is_void[island[free[~self._is_inside[free[:, None] + round_it].all(axis=1)]]] = True
        pairs = np.stack([doorways.repeat(4), (doorways[:, None] + round_it).ravel()], 1)
        pairs = island[pairs[is_passable[pairs[:, 1]]]]
        whole = islands(len(island), pairs[(is_kept | ~is_void)[pairs].all(axis=1)])
        is_kept[whole[seeded]] = True
        return is_kept[whole]
