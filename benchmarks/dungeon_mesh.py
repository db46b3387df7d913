"""The dungeon of dungeon.py in 3D: a navigation mesh, boxes for its walls, and doors."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks import dungeon
from benchmarks.workload import Workload

# Quads of this many rows are two triangles, which brings 256 x 256 cells to 4,913 polygons.
_SPLIT_FROM = 4

_Rectangle = tuple[int, int, int, int]
"""Its first column and row, and those after its last."""


def for_godot(workload: Workload, area: int) -> dict[str, object]:
    """A door is its cell, and whether its corridor runs along x. Those of the frames come first."""
    is_open = dungeon.open_cells(dungeon.blocks_for(workload.pings, area))
    vertices, polygons = mesh_of(is_open)
    along_x, along_z = (np.roll(is_open, 1, axis) | np.roll(is_open, -1, axis) for axis in (1, 0))
    corridors = np.argwhere(is_open & (along_x != along_z))[:, ::-1].tolist()
    # The others, about one for each room, stand open.
    doors = [*dungeon.doors_of(workload), *corridors[::12]]
    return dungeon.for_godot(workload, area) | {
        "tiles": None,
        "vertices": vertices,
        "polygons": polygons,
        "walls": [*rectangles_of(~is_open)],
        "doors": [(column, row, bool(along_x[row, column])) for column, row in doors],
    }


def mesh_of(is_open: NDArray[np.bool_]) -> tuple[NDArray[np.float32], list[list[int]]]:
    """Its vertices and polygons."""
    index_of: dict[tuple[int, int], int] = {}
    polygons = [
        [index_of.setdefault(corner, len(index_of)) for corner in corners]
        for corners in _polygons([*rectangles_of(is_open)])
    ]
    return np.array([(x, 0, z) for x, z in index_of], np.float32), polygons


def rectangles_of(cells: NDArray[np.bool_]) -> Iterator[_Rectangle]:
    """Each is the runs of some rows that begin and end alike."""
    began: dict[tuple[int, int], int] = {}
    for row, line in enumerate(np.pad(cells, ((0, 1), (1, 1)))):
        ends = np.diff(line).nonzero()[0].tolist()
        runs = set(zip(ends[::2], ends[1::2], strict=True))
        for left, right in sorted(began.keys() - runs):
            yield left, began.pop((left, right)), right, row
        began |= dict.fromkeys(runs - began.keys(), row)


def _polygons(rectangles: list[_Rectangle]) -> Iterator[list[tuple[int, int]]]:
    """Quads and triangles. They share whole edges, as Godot demands."""
    columns_on: dict[int, set[int]] = defaultdict(set)
    for left, top, right, bottom in rectangles:
        columns_on[top] |= {left, right}
        columns_on[bottom] |= {left, right}
    for left, top, right, bottom in rectangles:
        upper, lower = (
            [(x, z) for x in sorted(columns_on[z]) if left <= x <= right] for z in (top, bottom)
        )
        for at in range(max(len(upper), len(lower)) - 1):
            corners = (upper[at : at + 2] or upper[-1:]) + (lower[at : at + 2] or lower[-1:])[::-1]
            if len(corners) == 4 and bottom - top >= _SPLIT_FROM:
                yield corners[:3]
                del corners[1]
            yield corners
