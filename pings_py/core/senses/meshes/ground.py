"""All the meshes and links of one space, as cells that are made and forgotten near each change."""

import math
from collections.abc import Sequence
from typing import Any

from ....protocol.checks import Point
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import Bool, Int, native
from .box_tree import Shelf
from .cells import STEP, Cell
from .cutting import KNEE, cut_by_door, cut_by_grid
from .doors import Door, Doors
from .polygons import Mesh

_KNEE: float = KNEE
_INDEX_MASK: Int = INDEX_MASK
_PLACE_SIDE: float = 2.0


@native
class Ground:
    space: Int
    is_2d: Bool
    meshes: Shelf
    links: Shelf
    """Each is its two ends."""
    doors: Doors
    margin: float
    """With `gap`, the largest that any of its meshes has had."""
    gap: float
    cells_made: Int
    footings: dict[Point, Any]
    """Those found since the last change, by point."""
    _is_fine: Bool
    _number: Int

    def __init__(self, space: Int, is_2d: Bool, doors: Doors, is_fine: Bool) -> None:
        """If it `is_fine`, large polygons are cut into places of about one size."""
        self.space, self.is_2d, self.doors, self._is_fine = space, is_2d, doors, is_fine
        self.meshes, self.links, self.footings = Shelf(), Shelf(), {}
        self.margin = self.gap = 0.0
        self.cells_made = self._number = 0

    @native
    def new_number(self) -> Int:
        self._number += 1
        return self._number

    @native
    def swapped(self, x: float, y: float, z: float) -> Point:
        """From the game's axes to those of the plan, or back."""
        return (x, z, y) if self.is_2d else (x, y, z)

    @native
    def cells_in(
        self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float
    ) -> list[Cell]:
        """Those that may reach into a box, in an order that depends on the level alone."""
        found = []
        mesh: Mesh
        cell: Cell
        for mesh in self.meshes.overlapping(x0, y0, z0, x1, y1, z1):
            for polygon in mesh.tree.overlapping(x0, y0, z0, x1, y1, z1):
                cells = mesh.cells[polygon]
                for cell in self._make_cells(mesh, polygon) if cells is None else cells:
                    if cell.x0 <= x1 and cell.x1 >= x0 and cell.z0 <= z1 and cell.z1 >= z0:
                        found.append(cell)  # noqa: PERF401 - compiled, this makes no call
        return found

    @native
    def doors_entered(
        self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float
    ) -> list[Door]:
        """Between two points on the floor."""
        if self.is_2d:
            return self.doors.entered(self.space, x0, z0, 0.0, x1, z1, 0.0)
        return self.doors.entered(self.space, x0, y0 + _KNEE, z0, x1, y1 + _KNEE, z1)

    def add_mesh(self, mesh: Mesh) -> None:
        self.margin, self.gap = max(self.margin, mesh.floor.margin), max(self.gap, mesh.floor.gap)
        box = self._unjoin_round(mesh)
        self.meshes.put(mesh.floor.id, mesh, box[:3], box[3:])

    def remove_mesh(self, mesh: Mesh) -> None:
        self.meshes.remove(mesh.floor.id)
        self._unjoin_round(mesh)

    def add_link(self, key: int, start: Point, end: Point) -> None:
        ends = self._in_plan(start), self._in_plan(end)
        self.links.put(key, ends, list(map(min, *ends)), list(map(max, *ends)))
        self._unjoin_ends(ends)

    def remove_link(self, key: int) -> None:
        self._unjoin_ends(self.links.items[key].thing)
        self.links.remove(key)

    def door_changed(self, door: Door) -> None:
        (x0, y0, z0), (x1, y1, z1) = self._in_plan(door.low), self._in_plan(door.high)
        self._unjoin((x0, y0 - KNEE, z0, x1, y1, z1), self.gap)
        for mesh in self.meshes.overlapping(x0, y0 - KNEE, z0, x1, y1, z1):
            for polygon in mesh.tree.overlapping(x0, y0 - KNEE, z0, x1, y1, z1):
                if mesh.cells[polygon] is not None:
                    mesh.cells[polygon] = None
                    self._unjoin(mesh.boxes[polygon].tolist(), self.gap)

    def _in_plan(self, point: Sequence[float]) -> Point:
        return self.swapped(point[0], point[1], point[2])

    def _unjoin_round(self, mesh: Mesh) -> list[float]:
        """Returns its box. A link's end may now lie on it, in place of a floor beside or below."""
        box: list[float] = [*mesh.boxes[:, :3].min(0).tolist(), *mesh.boxes[:, 3:].max(0).tolist()]
        self._unjoin(box, self.gap + mesh.floor.skin)
        x0, z0, x1, z1 = box[0] - self.margin, box[2] - self.margin, box[3], box[5]
        for ends in self.links.overlapping(
            x0, -math.inf, z0, x1 + self.margin, math.inf, z1 + self.margin
        ):
            self._unjoin_ends(ends)
        return box

    def _unjoin_ends(self, ends: Sequence[Point]) -> None:
        for x, _, z in ends:
            self._unjoin((x, -math.inf, z, x, math.inf, z), self.margin)

    @native
    def _unjoin(self, box: Sequence[float], slack: float) -> None:
        """Has the cells near a box look for their neighbours again."""
        self.footings.clear()
        slack += STEP
        x0: float = box[0] - slack
        y0: float = box[1] - slack
        z0: float = box[2] - slack
        x1: float = box[3] + slack
        y1: float = box[4] + slack
        z1: float = box[5] + slack
        mesh: Mesh
        cell: Cell
        for mesh in self.meshes.overlapping(x0, y0, z0, x1, y1, z1):
            for polygon in mesh.tree.overlapping(x0, y0, z0, x1, y1, z1):
                for cell in mesh.cells[polygon] or ():
                    cell.sides = None

    @native
    def _make_cells(self, mesh: Mesh, polygon: Int) -> list[Cell]:
        cells = mesh.whole_cells(polygon)
        cell: Cell
        if self._is_fine:
            side = max(mesh.floor.margin, 1.0) if self.is_2d else _PLACE_SIDE
            whole, cells = cells, []
            for cell in whole:
                cells += cut_by_grid(cell, side)
        if self.doors.by_index:
            x0, y0, z0, x1, y1, z1 = mesh.boxes[polygon].tolist()
            if self.is_2d:
                doors = self.doors.overlapping(self.space, x0, z0, 0.0, x1, z1, 0.0)
            else:
                doors = self.doors.overlapping(self.space, x0, y0, z0, x1, y1 + _KNEE, z1)
            for door in doors:
                whole, cells = cells, []
                for cell in whole:
                    cells += cut_by_door(cell, door, self.is_2d)
        key: Int = (mesh.floor.id & _INDEX_MASK) << 36 | polygon << 12
        for cell in cells:
            cell.key = key
            key += 1
        mesh.cells[polygon] = cells
        self.cells_made += len(cells)
        return cells
