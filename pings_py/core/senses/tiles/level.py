"""All the grids of a scene. Those near a sound or a ray act together, as one level's layers."""

import math
from typing import TypeAlias

from ....protocol.tiles import OfKind
from ....protocol.typed import Bool, Int, native, sqrt
from ...tables.meshes import Doors
from ...tables.tiles import Tiles
from .doors import FlatDoor, doors_near
from .grid import CLEARANCE, Grid

Crossing: TypeAlias = tuple[float, str, float]
"""How far along a line it is, from 0 to 1, what is crossed, and the share that that lets pass."""

_CLEARANCE: float = CLEARANCE
_WAY: Int = OfKind.WAY
_INFINITY: float = math.inf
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
    _by_index: dict[int, Grid]
    _by_space: dict[int, list[Grid]]
    _seen: Int

    def __init__(self) -> None:
        self.near, self.walls, self.doors, self.cell_size, self.crossings = [], [], [], 0.0, None
        self._by_index, self._by_space, self._seen = {}, {}, -1

    @native
    def catch_up(self, tiles: Tiles) -> Bool:
        """Returns whether there is any grid."""
        if self._seen != tiles.version:
            for index in tiles.changed_since(self._seen).tolist():
                grid: Grid = self._by_index.pop(index, None) or Grid()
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
        thinnest = self.cell_size * _CLEARANCE
        self.doors = doors_near(doors, space, self.axis_in(space), x, y, reach, thinnest)
        for door in self.doors:
            self._close_crack(door, 1.0)
            self._close_crack(door, -1.0)

    @native
    def share_at(self, x: float, y: float, which: Int) -> float:
        share: float = 1.0
        grid: Grid
        for grid in self.walls:
            share *= grid.share_at(x, y, which)
        return share

    @native
    def footings(
        self, x: float, y: float, which: Int, goes_deep: Bool
    ) -> list[tuple[float, float]]:
        """Where a point counts as being: on the nearest open side of a tile that it is on or, with
        `goes_deep`, in. From the very middle of a wall, that is both sides.
        """
        grid: Grid
        share = self.share_at(x, y, which)
        if share < 1:
            exits = []
            for grid in self.walls:
                if grid.share_at(x, y, which) < 1:
                    for each in grid.exits(x, y, which, goes_deep):
                        if self.share_at(each[1], each[2], which) > share:
                            exits.append(each)  # noqa: PERF401 - compiled, this makes no closure
            if exits:
                deepest = min(exits)[0] + self.cell_size * _CLEARANCE / 10
                return [each[1:] for each in sorted(exits) if each[0] <= deepest]
        for grid in self.walls:
            if grid.meets(x, y, x, y):
                u, v = grid.u_at(x, y), grid.v_at(x, y)
                grid.find_cell(u, v)
                if (factor := grid.inward(u - grid.u, v - grid.v)) < 1:
                    u, v = grid.u + (u - grid.u) * factor, grid.v + (v - grid.v) * factor
                    x, y = grid.x_at(u, v), grid.y_at(u, v)
        return [(x, y)]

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
            if (along := door.entry(x, y, end_x, end_y)) >= 0:
                share *= door.share
                if self.crossings is not None:
                    self.crossings.append((along, door.name, door.share))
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
        self, x: float, y: float, end_x: float, end_y: float, which: Int, is_inside: Bool
    ) -> float:
        """An end on a tile's surface belongs to the open side."""
        x, y = self.footings(x, y, which, False)[0]
        end_x, end_y = self.footings(end_x, end_y, which, False)[0]
        return self.straight_share(x, y, end_x, end_y, which, is_inside)

    @native
    def _close_crack(self, door: FlatDoor, end: float) -> None:
        length = sqrt(door.long_x * door.long_x + door.long_y * door.long_y)
        scale = end * self.cell_size * _WIDEST_CRACK / length
        more_x, more_y = door.long_x * scale, door.long_y * scale
        x, y = door.x + end * door.long_x + more_x, door.y + end * door.long_y + more_y
        if self.share_at(x, y, _WAY) < 1:
            door.x, door.y = door.x + more_x / 2, door.y + more_y / 2
            door.long_x, door.long_y = (
                door.long_x + end * more_x / 2,
                door.long_y + end * more_y / 2,
            )
