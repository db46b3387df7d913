"""A spatial index of boxes, in which moving one costs the same however many there are."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeAlias

Point: TypeAlias = Sequence[float]
_Triple: TypeAlias = tuple[float, ...]

# An endless side counts as this long, which takes in every float32.
_LONGEST = 2.0**130


def _cell_side(half: float) -> float:
    """A power of 4 that is longer than the box, which so lies in at most two cells."""
    return 4.0 ** ((math.frexp(2 * half)[1] + 1) // 2)


class Boxes:
    """Axis-aligned boxes, by key. Those of like proportions share a grid whose cells fit them."""

    def __init__(self) -> None:
        self._grids: dict[_Triple, dict[_Triple, set[int]]] = {}
        self._places: dict[int, tuple[_Triple, tuple[_Triple, ...]]] = {}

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

    def round(self, points: Iterable[Point]) -> tuple[list[int], list[int]]:
        """The keys of the boxes that may hold each point, in no order, and how many each has."""
        keys: list[int] = []
        counts = []
        for x, y, z in points:
            before = len(keys)
            for (side_x, side_y, side_z), grid in self._grids.items():
                keys += grid.get((x // side_x, y // side_y, z // side_z), ())
            counts.append(len(keys) - before)
        return keys, counts
