"""The places on navigation meshes, which alone say where one can walk, but for shut doors."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from .....protocol.columns import Floats, Ints, as_int64s, expand
from ....senses.casting import AsksHost
from ....senses.meshes.cells import STEP, Cell
from ....senses.meshes.footing import Footing, link_footing, sides_of, stand_at
from ....senses.meshes.ground import Ground
from .lattice import NO_PLACE, Lattice, check_count, keys_of
from .walker import CURTAIN, UP, Walker

# A mesh that may hover by no more than this was drawn on its floor.
_ON_THE_FLOOR = 0.05


class MeshFloor:
    """Its points are in the plan's axes, and at the height of the meshes."""

    def __init__(self, ground: Ground, seeds: Floats, cell: float) -> None:
        self.ground = ground
        self.cells = [
            each
            for each in _reached(ground, seeds)
            if all(door.transmission > CURTAIN for door in each.doors)
        ]
        check_count(sum(each.area for each in self.cells), cell)
        self.owners, columns = _columns_in(self.cells, cell)
        planes = [(each.level, each.slope_x, each.slope_z) for each in self.cells]
        level, slope_x, slope_z = np.array(planes, np.float64).reshape(-1, 3).T
        x, z = ((columns + 0.5) * cell).T
        y = level[self.owners] + slope_x[self.owners] * x + slope_z[self.owners] * z
        keys = keys_of(columns)
        order = as_int64s(np.lexsort((y, keys)))
        # Meshes may overlap.
        is_new = (np.diff(keys[order], prepend=-1) != 0) | (np.diff(y[order], prepend=0) > STEP)
        order = order[is_new]
        self.owners = self.owners[order]
        """For each place, the number of its cell. They go by column, and then upwards."""
        onwards = np.full((len(order), 2), NO_PLACE, np.int64)
        self.lattice = Lattice(cell, np.stack([x, y, z], 1)[order], columns[order], onwards)

    def in_the_game(self, walker: Walker, points: Floats) -> AsksHost[Floats]:
        """In the game's axes, and on the real floor, over which a baked mesh hovers."""
        if self.ground.is_2d:
            return points[:, (0, 2, 1)]
        hover = max((each.floor.hover for each in self.cells), default=0.0)
        if hover <= _ON_THE_FLOOR:
            return points
        floors = yield from walker.floors_under(points + STEP * UP, STEP + hover + _ON_THE_FLOOR)
        points = points.copy()
        points[:, 1] = np.where(np.isnan(floors), points[:, 1], floors)
        return points


def links_from(ground: Ground, cell: Cell) -> Iterator[tuple[Footing, Footing]]:
    """Both ends of each."""
    sides_of(ground, cell)
    for corner in cell.corners:
        if corner.leads_to and (end := link_footing(ground, *corner.leads_to)):
            yield Footing(cell, corner.x, corner.z, 0.0), end


def _reached(ground: Ground, seeds: Floats) -> list[Cell]:
    """Through any door. So the tops of crates and roofs, which baking covers too, are left out."""
    stands = (stand_at(ground, *seed) for seed in seeds.tolist())
    cells = list(dict.fromkeys(each.cells[0] for stand in stands for each in stand.likely))
    if not cells:
        return ground.cells_in(-math.inf, -math.inf, -math.inf, math.inf, math.inf, math.inf)
    known, has_links = set(cells), bool(ground.links.items)
    for cell in cells:
        others = [side.beyond for side in sides_of(ground, cell)]
        if has_links:
            others += [end.cells[0] for _, end in links_from(ground, cell)]
        for other in others:
            if other is not None and other not in known:
                known.add(other)
                cells.append(other)
    return cells


def _columns_in(cells: list[Cell], size: float) -> tuple[Ints, Ints]:
    """The lattice's columns in each cell, with its number. Each row crosses an outline twice."""
    counts = np.array([len(each.outline) for each in cells], np.int64)
    corners = chain.from_iterable(chain.from_iterable(each.outline for each in cells))
    x, z = np.fromiter(corners, np.float64).reshape(-1, 2).T / size - 0.5
    following, ends = np.arange(1, len(x) + 1, dtype=np.int64), np.cumsum(counts, dtype=np.int64)
    following[ends - 1] = ends - counts
    first_row = np.ceil(z).astype(np.int64)
    crossed = np.abs(first_row[following] - first_row)
    edge = np.arange(len(x), dtype=np.int64).repeat(crossed)
    row = expand(np.minimum(first_row, first_row[following]), crossed)
    along = (row - z[edge]) / (z[following] - z)[edge]
    column = np.ceil(x[edge] + along * (x[following] - x)[edge]).astype(np.int64)
    owner = np.arange(len(cells), dtype=np.int64).repeat(counts)[edge]
    left, right = as_int64s(np.lexsort((column, row, owner))).reshape(-1, 2).T
    widths = column[right] - column[left]
    columns = np.stack([expand(column[left], widths), row[left].repeat(widths)], 1)
    return owner[left].repeat(widths), columns
