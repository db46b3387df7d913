"""The steps between the places on meshes, and more places where the lattice misses a way.

Baking leaves only a narrow strip of a doorway, which may hold no place. But a cell is convex, so
any two points in it are joined.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from .....protocol.checks import Point
from .....protocol.columns import Floats, Ints, as_int64s, indices_where
from ....senses.meshes.cells import Cell
from ....senses.meshes.footing import Footing, sides_of
from ....senses.meshes.sightline import is_in_line
from .graphs import islands
from .lattice import keys_of
from .on_meshes import MeshFloor, links_from
from .walker import CURTAIN

_LONGEST_STEP = 1.5
"""In cells."""


class Walkways:
    """It fills the lattice's steps. The places that it adds come after the lattice's."""

    def __init__(self, floor: MeshFloor) -> None:
        self._floor, self._lattice = floor, floor.lattice
        self._numbers = {cell: number for number, cell in enumerate(floor.cells)}
        self._added: list[Point] = []
        self._pairs: list[tuple[int, int]] = []
        self._gates: dict[int, list[tuple[int, Point]]] = defaultdict(list)
        """By cell: the added places on it."""
        for axis in range(2):
            self._step_along(axis)
        steps = self._lattice.steps()
        self._join_slivers(steps)
        self._open_gates(set(map(tuple, np.unique(floor.owners[steps], axis=0).tolist())))
        self._join_gates()
        self.neighbours = np.concatenate([steps, np.array(self._pairs, np.int64).reshape(-1, 2)])
        self.points: Floats = np.vstack([self._lattice.points, np.reshape(self._added, (-1, 3))])

    def _step_along(self, axis: int) -> None:
        lattice, owners, cells = self._lattice, self._floor.owners, self._floor.cells
        keys, wanted = keys_of(lattice.columns), keys_of(lattice.columns + (1 - axis, axis))  # noqa: RUF005
        own = np.arange(len(keys), dtype=np.int64)
        other, points = as_int64s(keys.searchsorted(wanted)), lattice.points.tolist()
        # Up through the storeys of the next column.
        while len(own := own[(found := keys.take(other, mode="clip") == wanted[own])]):
            other = other[found]
            is_joined = owners[own] == owners[other]
            for row in indices_where(~is_joined).tolist():
                ends = (
                    Footing(cells[owners.item(at)], points[at][0], points[at][2], 0.0)
                    for at in (own.item(row), other.item(row))
                )
                is_joined[row] = self._can_walk(*ends)
            lattice.onwards[own[is_joined], axis] = other[is_joined]
            goes_on = ~is_joined & (other + 1 < len(keys))
            own, other = own[goes_on], other[goes_on] + 1

    def _can_walk(self, start: Footing, end: Footing) -> bool:
        ground = self._floor.ground
        return is_in_line(ground, start, end, True) or (
            is_in_line(ground, start, end, False) and self._has_no_door(start, end)
        )

    def _has_no_door(self, start: Footing, end: Footing) -> bool:
        doors = self._floor.ground.doors_entered(start.x, start.y, start.z, end.x, end.y, end.z)
        return all(door.transmission > CURTAIN for door in doors)

    def _join_slivers(self, steps: Ints) -> None:
        """The places of a long, thin cell may be no neighbours on the lattice."""
        owners, points = self._floor.owners, self._lattice.points
        island = islands(len(owners), steps[owners[steps[:, 0]] == owners[steps[:, 1]]])
        is_wide = np.array([x.x1 - x.x0 > x.z1 - x.z0 for x in self._floor.cells], bool)
        along = np.where(is_wide[owners], points[:, 0], points[:, 2])
        order = as_int64s(np.lexsort((along, owners)))
        pairs = np.stack([order[:-1], order[1:]], 1)
        pairs = pairs[(np.diff(owners[order]) == 0) & (np.diff(island[order]) != 0)]
        pairs = pairs[((points[pairs[:, 0]] - points[pairs[:, 1]]) ** 2).sum(axis=1).argsort()]
        shortest = as_int64s(np.unique(np.sort(island[pairs]), axis=0, return_index=True)[1])
        for one, other in pairs[shortest].tolist():
            self._join(one, tuple(points[one]), other, tuple(points[other]))

    def _open_gates(self, joined: set[tuple[int, int]]) -> None:
        """A place in each opening that no step crosses, and at each end of a link."""
        ground = self._floor.ground
        for cell, number in self._numbers.items():
            for beyond, x, z in self._openings(cell):
                if not {(number, beyond), (beyond, number)} & joined:
                    joined.add((number, beyond))
                    gate = self._gate(number, (x, cell.height(x, z), z))
                    self._gates[beyond].append(gate)
            for start, end in links_from(ground, cell):
                if end.cells[0] in self._numbers and self._has_no_door(start, end):
                    one = self._gate(number, (start.x, start.y, start.z))
                    other = self._gate(self._numbers[end.cells[0]], (end.x, end.y, end.z))
                    self._join(*one, *other)

    def _openings(self, cell: Cell) -> Iterator[tuple[int, float, float]]:
        """The number of the cell beyond each, and its middle."""
        for side in sides_of(self._floor.ground, cell):
            if side.beyond in self._numbers and side.share > CURTAIN:
                yield self._numbers[side.beyond], (side.x0 + side.x1) / 2, (side.z0 + side.z1) / 2

    def _join_gates(self) -> None:
        owners, points = self._floor.owners, self._lattice.points
        order = as_int64s(owners.argsort(kind="stable"))
        numbers = np.arange(len(self._numbers) + 1, dtype=np.int64)
        starts = owners[order].searchsorted(numbers).tolist()
        for number, gates in self._gates.items():
            if len(own := order[starts[number] : starts[number + 1]]):
                for gate, point in gates:
                    nearest = own.item(((points[own] - point) ** 2).sum(axis=1).argmin())
                    self._join(gate, point, nearest, tuple(points[nearest]))
            else:
                for one, other in combinations(gates, 2):
                    self._join(*one, *other)

    def _gate(self, cell: int, point: Point) -> tuple[int, Point]:
        self._gates[cell].append((self._add(point), point))
        return self._gates[cell][-1]

    def _add(self, point: Point) -> int:
        self._added.append(point)
        return len(self._lattice.points) + len(self._added) - 1

    def _join(self, one: int, start: Point, other: int, end: Point) -> None:
        """With places on the way, if it is long."""
        parts = math.ceil(math.dist(start, end) / (_LONGEST_STEP * self._lattice.cell))
        for part in range(1, parts):
            x, y, z = (a + (b - a) * part / parts for a, b in zip(start, end, strict=True))
            self._pairs.append((one, one := self._add((x, y, z))))
        self._pairs.append((one, other))
