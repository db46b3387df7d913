"""One navigation mesh in its place, whose polygons become cells only once a search comes near."""

from typing import Any

import numpy as np

from ....protocol.columns import Floats, Ints
from ....protocol.typed import Bool, Float64s, Int, Int64s, float64s, int64s, native
from .box_tree import BoxTree
from .cells import Cell, Floor, Side, area_of

_SKIN = 1e-3
# A few times the rounding of a float32.
_ROUNDING = 4e-7
# A polygon that is further from flat than this is taken as a fan of triangles.
_WARP: float = 0.05


@native
class Mesh:
    floor: Floor
    space: Int
    is_2d: Bool
    tree: BoxTree
    boxes: Floats
    """For each polygon, its low corner and its high one."""
    cells: list[list[Cell] | None]
    """For each polygon, once they have been asked for."""
    _arrays: tuple[Floats, Ints]
    _points: Float64s
    """Of all polygons' corners, one polygon after another."""
    _starts: Int64s

    def __init__(self, row: dict[str, Any], vertices: Any, corners: Any, counts: Any) -> None:
        """Raises `ValueError` or `IndexError` for what no host would send."""
        self.space, self.is_2d = row["space"], row["is_2d"]
        local = np.asarray(vertices, np.float64).reshape(-1, 3)[np.asarray(corners, np.int64)]
        # Not a matrix product, whose rounding differs between machines.
        points = local[:, :1] * row["axis_x"] + local[:, 1:2] * row["axis_y"]
        points += local[:, 2:] * row["axis_z"] + row["origin"]
        if self.is_2d:
            points[:, 2], points[:, 1] = points[:, 1], 0.0
        starts = np.cumsum([0, *np.asarray(counts, np.int64).tolist()], dtype=np.int64)
        if starts[-1] != len(points) or np.diff(starts).min() < 3 or not np.isfinite(points).all():
            raise ValueError("not a mesh")
        self._arrays = points, starts
        self._points = float64s(points)
        self._starts = int64s(starts)
        self.boxes = self._find_boxes(len(starts) - 1)
        self.tree, self.cells = BoxTree(self.boxes), [None] * len(self.boxes)
        floor = self.floor = Floor()
        floor.id, floor.stops_rays = row["id"], row["stops_rays"]
        floor.margin, floor.hover, floor.gap = row["margin"], row["hover"], row["gap"]
        floor.skin = _SKIN + _ROUNDING * float(np.abs(points).max())

    @native
    def whole_cells(self, polygon: Int) -> list[Cell]:
        """Usually one. None if it has no width in plan."""
        first, end = self._starts[polygon], self._starts[polygon + 1]
        corners = list(range(first, end))
        cell: Cell | None = self._cell(corners)
        if end - first == 3 or (cell is not None and self._is_flat_and_convex(cell, corners)):
            return [] if cell is None else [cell]
        cells = []
        for at in range(first + 1, end - 1):
            if (cell := self._cell([first, at, at + 1])) is not None:
                cells.append(cell)  # noqa: PERF401
        return cells

    @native
    def _cell(self, corners: list[int]) -> Cell | None:
        points, outline = self._points, []
        first: Int = 3 * corners[0]
        at: Int
        # Newell's normal, from the first corner.
        normal_x = normal_z = last_x = last_y = last_z = widest = 0.0
        for corner in corners:
            at = 3 * corner
            outline.append((points[at], points[at + 2]))
            x, y = points[at] - points[first], points[at + 1] - points[first + 1]
            z = points[at + 2] - points[first + 2]
            normal_x += last_y * z - last_z * y
            normal_z += last_x * y - last_y * x
            last_x, last_y, last_z, widest = x, y, z, max(widest, abs(x), abs(z))
        twice = 2 * area_of(outline)
        if abs(twice) <= widest * self.floor.skin / 2:
            return None
        if twice < 0:
            outline.reverse()
        slope_x, slope_z = normal_x / twice, normal_z / twice
        level = points[first + 1] - slope_x * points[first] - slope_z * points[first + 2]
        return Cell(self.floor, outline, slope_x, slope_z, level)

    @native
    def _is_flat_and_convex(self, cell: Cell, corners: list[int]) -> Bool:
        edge: Side
        at: Int
        for corner in corners:
            at = 3 * corner
            x, y, z = self._points[at], self._points[at + 1], self._points[at + 2]
            if abs(cell.height(x, z) - y) > _WARP:
                return False
            for edge in cell.edges:
                if edge.inwards(x, z) < -self.floor.skin:
                    return False
        return True

    @native
    def _find_boxes(self, count: Int) -> Floats:
        boxes = np.empty((count, 6), np.float64)
        box = float64s(boxes)
        for polygon in range(count):
            for axis in range(3):
                low = high = self._points[3 * self._starts[polygon] + axis]
                for corner in range(self._starts[polygon], self._starts[polygon + 1]):
                    low = min(low, self._points[3 * corner + axis])
                    high = max(high, self._points[3 * corner + axis])
                box[6 * polygon + axis], box[6 * polygon + 3 + axis] = low, high
        return boxes
