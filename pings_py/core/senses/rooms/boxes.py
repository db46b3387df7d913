"""A spatial index of boxes, in which moving one costs the same however many there are."""

import math
from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

from ....protocol.typed import native

Point: TypeAlias = Sequence[float]
_Triple: TypeAlias = tuple[float, ...]

# An endless side counts as this long, which takes in every float32.
_LONGEST = 2.0**130


def _cell_side(half: float) -> float:
    """A power of 4 that is longer than the box, which so lies in at most two cells."""
    return 4.0 ** ((math.frexp(2 * half)[1] + 1) // 2)


@native
class Boxes:
    """Axis-aligned boxes, by key. Those of like proportions share a grid whose cells fit them."""

    _grids: dict[_Triple, dict[_Triple, set[int]]]
    _places: dict[int, tuple[_Triple, tuple[_Triple, ...]]]

    def __init__(self) -> None:
        self._grids, self._places = {}, {}

    def put(self, key: int, centre: Point, halves: Point) -> None:
        """Under a key that isn't in use. `halves` are half its sides, which may be infinite."""
        sides, spans = [], []
        for middle, given in zip(centre, halves, strict=True):
            half = min(_LONGEST, given)
            sides.append(side := _cell_side(half))
            spans.append({(middle - half) // side, (middle + half) // side})
        shape, cells = self._places[key] = tuple(sides), tuple(product(*spans))
        grid = self._grids.setdefault(shape, {})
        for cell in cells:
            grid.setdefault(cell, set()).add(key)

    def remove(self, key: int) -> None:
        shape, cells = self._places.pop(key)
        grid = self._grids[shape]
        for cell in cells:
            grid[cell].remove(key)
            if not grid[cell]:
                del grid[cell]
        if not grid:
            del self._grids[shape]

    def round(self, x: float, y: float, z: float) -> list[int]:
        """The keys of the boxes that may hold a point, in no order."""
        keys: list[int] = []
        side_x: float
        side_y: float
        side_z: float
        for (side_x, side_y, side_z), grid in self._grids.items():
            keys += grid.get((x // side_x, y // side_y, z // side_z), ())
        return keys
