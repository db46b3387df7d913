"""All the grids of a scene. Those near a sound or a ray act together, as one level's layers."""

import math
from typing import TypeAlias

import numpy as np

from ....protocol.columns import Floats
from ....protocol.tiles import OfKind
from ....protocol.typed import Bool, Float64s, Int, float64s, native, sqrt
from ...tables.tiles import Tiles
from ..meshes.doors import Doors
from .doors import FlatDoor
from .grid import CLEARANCE, Grid

Crossing: TypeAlias = tuple[float, str, float]
"""How far along a line it is, from 0 to 1, what is crossed, and the share that that lets pass."""

_CLEARANCE: float = CLEARANCE
_WAY: Int = OfKind.WAY
_INFINITY: float = math.inf
_FAR: float = 1e38
_MOST_FEET: Int = 8
# In cells: a door that ends this near a solid tile is taken to reach it.
_WIDEST_CRACK: float = 0.25


@native
class Level:
    """It is kept in `Scene.lasting`, and so also serves the past scenes that `explain` looks at."""

    near: list[Grid]
    """Since the last `focus`. Of those, `walls` have any cell that isn't open."""
    walls: list[Grid]
    doors: list[FlatDoor]
    cell_size: float
    """The least of those near."""
    crossings: list[Crossing] | None
    """If not None, the lines that are followed add theirs."""
    feet: Float64s
    """The x and y of each point that `find_feet` found last."""
    _feet: Floats
    _by_index: dict[int, Grid]
    _by_space: dict[int, list[Grid]]
    _seen: Int

    def __init__(self) -> None:
        self.near, self.walls, self.doors, self.cell_size, self.crossings = [], [], [], 0.0, None
        self._by_index, self._by_space, self._seen = {}, {}, -1
        self._feet = np.empty(2 * _MOST_FEET, np.float64)
        self.feet = float64s(self._feet)

    @native
    def catch_up(self, tiles: Tiles) -> Bool:
        """Returns whether there is any grid."""
        if self._seen != tiles.version:
            for index in tiles.changed_since(self._seen).tolist():
                grid: Grid = self._by_index.pop(index) if index in self._by_index else Grid()
                if index < tiles.size and tiles.id[index] and grid.read(tiles, index):
                    self._by_index[index] = grid
            self._seen, self._by_space = tiles.version, {}
            for _, grid in sorted(self._by_index.items()):
                self._by_space.setdefault(grid.space, []).append(grid)
        return len(self._by_space) > 0

    @native
    def axis_in(self, space: Int) -> Int:
        """The axis of the world that is y to its grids, or 0 if it has none."""
        grids = self._by_space.get(space)
        if grids is None:
            return 0
        grid: Grid = grids[0]
        return 1 if grid.is_upright else 2

    @native
    def focus(self, space: Int, low_x: float, low_y: float, high_x: float, high_y: float) -> Bool:
        """On a box in a space that has grids. Returns whether any of them is near."""
        self.near, self.walls, self.doors, self.cell_size = [], [], [], _INFINITY
        grid: Grid
        for grid in self._by_space[space]:
            if grid.meets(low_x, low_y, high_x, high_y):
                self.near.append(grid)
                self.cell_size = min(self.cell_size, grid.cell_size)
                if grid.has_walls:
                    self.walls.append(grid)
        return len(self.near) > 0

    @native
    def add_doors(self, doors: Doors, space: Int, x: float, y: float, reach: float) -> None:
        """Those near a point count too, until the next `focus`."""
        if not doors.by_index:
            return
        axis, reach = self.axis_in(space), min(reach, _FAR)
        up, along = reach if axis == 1 else _FAR, _FAR if axis == 1 else reach
        for each in doors.overlapping(
            space, x - reach, y - up, y - along, x + reach, y + up, y + along
        ):
            door: FlatDoor = FlatDoor(each, axis, self.cell_size * _CLEARANCE)
            if door.half_length() > 0:
                self._close_crack(door, 1.0)
                self._close_crack(door, -1.0)
                self.doors.append(door)

    @native
    def share_at(self, x: float, y: float, which: Int) -> float:
        share: float = 1.0
        grid: Grid
        for grid in self.walls:
            share *= grid.share_at(x, y, which)
        return share

    @native
    def find_feet(self, x: float, y: float, which: Int, goes_deep: Bool) -> Int:
        """Where a point counts as being: on the nearest open side of a tile that it is on or, with
        `goes_deep`, in. From the very middle of a wall, that is both sides. Returns how many.
        """
        foot_x, foot_y = x, y
        share: float = 1.0
        grid: Grid
        for grid in self.walls:
            if grid.meets(x, y, x, y):
                u, v = grid.u_at(foot_x, foot_y), grid.v_at(foot_x, foot_y)
                grid.find_cell(u, v)
                share *= grid.number(grid.u, grid.v, which)
                if (factor := grid.inward(u - grid.u, v - grid.v)) < 1:
                    u, v = grid.u + (u - grid.u) * factor, grid.v + (v - grid.v) * factor
                    foot_x, foot_y = grid.x_at(u, v), grid.y_at(u, v)
        self.feet[0], self.feet[1] = foot_x, foot_y
        return 1 if share == 1 else max(self._find_exits(x, y, which, goes_deep, share), 1)

    @native
    def _find_exits(self, x: float, y: float, which: Int, goes_deep: Bool, share: float) -> Int:
        exits = []
        grid: Grid
        for grid in self.walls:
            if grid.share_at(x, y, which) < 1:
                exits += grid.exits(x, y, which, goes_deep)
        count: Int = 0
        deepest: float = _INFINITY
        for depth, foot_x, foot_y in sorted(exits):
            if depth <= deepest and self.share_at(foot_x, foot_y, which) > share:
                self.feet[2 * count], self.feet[2 * count + 1] = foot_x, foot_y
                count += 1
                deepest = min(deepest, depth + self.cell_size * _CLEARANCE / 10)
                if count == _MOST_FEET:
                    break
        return count

    @native
    def share_along(
        self, x: float, y: float, end_x: float, end_y: float, which: Int, is_inside: Bool
    ) -> float:
        """With `is_inside`, the tile at the start has been paid for."""
        share: float = 1.0
        grid: Grid
        for grid in self.walls:
            if self.crossings is not None:
                grid.crossings = []
            share *= grid.share_along(x, y, end_x, end_y, which, is_inside)
            if self.crossings is not None:
                for along, passing in grid.crossings or ():
                    self.crossings.append((along, f"a tile of {grid.name}", passing))
                grid.crossings = None
            elif share == 0:
                return share
        door: FlatDoor
        for door in self.doors:
            entry = door.entry(x, y, end_x, end_y)
            if entry >= 0:
                share *= door.share
                if self.crossings is not None:
                    self.crossings.append((entry, door.name, door.share))
        return share

    @native
    def straight_share(
        self, x: float, y: float, end_x: float, end_y: float, which: Int, is_inside: Bool
    ) -> float:
        """A line that touches a corner, or runs along an edge, passes on the clearer side."""
        length = sqrt((end_x - x) * (end_x - x) + (end_y - y) * (end_y - y))
        scale = self.cell_size * _CLEARANCE / 10 / length if length > 0 else 0.0
        by_x, by_y = (y - end_y) * scale, (end_x - x) * scale
        crossings, self.crossings = self.crossings, None
        share = self.share_along(x + by_x, y + by_y, end_x + by_x, end_y + by_y, which, is_inside)
        if share < 1:
            other = self.share_along(
                x - by_x, y - by_y, end_x - by_x, end_y - by_y, which, is_inside
            )
            if other > share:
                share, by_x, by_y = other, -by_x, -by_y
        if crossings is not None:
            self.crossings = crossings
            self.share_along(x + by_x, y + by_y, end_x + by_x, end_y + by_y, which, is_inside)
        return share

    @native
    def ray_share(
        self,
        x: float,
        y: float,
        end_x: float,
        end_y: float,
        which: Int,
        is_inside: Bool,
        ends_at_lamp: Bool,
    ) -> float:
        """An end on a tile's surface belongs to the open side, as does a lamp anywhere in it."""
        self.find_feet(x, y, which, False)
        x, y = self.feet[0], self.feet[1]
        share: float = 0.0
        for each in range(self.find_feet(end_x, end_y, which, ends_at_lamp)):
            end_x, end_y = self.feet[2 * each], self.feet[2 * each + 1]
            share = max(share, self.straight_share(x, y, end_x, end_y, which, is_inside))
        return share

    @native
    def _close_crack(self, door: FlatDoor, end: float) -> None:
        scale = end * self.cell_size * _WIDEST_CRACK / door.half_length()
        more_x, more_y = door.long_x * scale, door.long_y * scale
        x, y = door.x + end * door.long_x + more_x, door.y + end * door.long_y + more_y
        if self.share_at(x, y, _WAY) < 1:
            door.x, door.y = door.x + more_x / 2, door.y + more_y / 2
            door.long_x, door.long_y = (
                door.long_x + end * more_x / 2,
                door.long_y + end * more_y / 2,
            )
