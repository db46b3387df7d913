"""A spatial index of boxes, in which moving one costs the same however many there are."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, TypeAlias

from ....protocol.typed import native

Point: TypeAlias = Sequence[float]

# An endless side counts as this long, which takes in every float32.
_LONGEST = 2.0**130
# A cell's three numbers make one key. Cells that are very far apart may share it.
_ROW: float = 2.0**17


def _cell_side(half: float) -> float:
    """A power of 4 that is longer than the box, which so lies in at most two cells."""
    return 4.0 ** ((math.frexp(2 * half)[1] + 1) // 2)


@native
class _Grid:
    cells: dict[float, dict[int, Any]]
    sides: tuple[float, ...]
    _x: float
    _y: float
    _z: float

    def __init__(self, sides: tuple[float, ...]) -> None:
        self.cells, self.sides = {}, sides
        self._x, self._y, self._z = sides

    @native
    def cell_at(self, x: float, y: float, z: float) -> float:
        return x // self._x + _ROW * (y // self._y + _ROW * (z // self._z))


@native
class Boxes:
    """Things in axis-aligned boxes, by key. Boxes of like proportions share a grid that fits."""

    _grids: dict[tuple[float, ...], _Grid]
    _places: dict[int, tuple[_Grid, set[float]]]

    def __init__(self) -> None:
        self._grids, self._places = {}, {}

    def put(self, key: int, thing: object, centre: Point, halves: Point) -> None:
        """Under a key that isn't in use. `halves` are half its sides, which may be infinite."""
        halves = [min(_LONGEST, half) for half in halves]
        if (sides := tuple(map(_cell_side, halves))) not in self._grids:
            self._grids[sides] = _Grid(sides)
        grid: _Grid = self._grids[sides]
        ends = [(at - half, at + half) for at, half in zip(centre, halves, strict=True)]
        cells = {grid.cell_at(x, y, z) for x, y, z in product(*ends)}
        self._places[key] = grid, cells
        for cell in cells:
            grid.cells.setdefault(cell, {})[key] = thing

    def remove(self, key: int) -> None:
        grid, cells = self._places.pop(key)
        for cell in cells:
            del grid.cells[cell][key]
            if not grid.cells[cell]:
                del grid.cells[cell]
        if not grid.cells:
            del self._grids[grid.sides]

    @native
    def round(self, x: float, y: float, z: float) -> list[Any]:
        """The things whose boxes may hold a point, in no order."""
        things = []
        grid: _Grid
        for grid in self._grids.values():
            if (cell := grid.cells.get(grid.cell_at(x, y, z))) is not None:
                for thing in cell.values():
                    things.append(thing)  # noqa: PERF402 - compiled, this makes no call
        return things
