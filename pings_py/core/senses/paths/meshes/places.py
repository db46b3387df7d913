"""The places on the meshes that something can get to from a point."""

import math
from collections.abc import Iterator

import numpy as np

from .....protocol.checks import Point
from .....protocol.typed import Int
from ...meshes.cells import Cell
from ...meshes.footing import Footing, link_footing, sides_of, stand_at
from ...meshes.ground import Ground
from ..area import Area, Places, Spread
from ..ways import Ways
from .search import End, Search


def area_on(ground: Ground, spread: Spread) -> Area | None:
    """The middle of each cell that is near enough is taken as an ear."""
    start = spread.start
    if not (footings := stand_at(ground, start[0], start[1], start[2]).likely):
        return None
    beside = _cells_near(ground, footings, spread)
    cells, ears = list(beside), []
    ways: Ways = Ways(len(cells))
    row: Int
    own = {cell for footing in footings for cell in footing.cells}
    for row, cell in enumerate(cells):
        x, z = (sum(each) / len(each) for each in zip(*cell.outline, strict=True))
        ears.append(End(row, Footing(cell, x, z, 0.0), x, cell.height(x, z), z, 1.0))
        point = _on(ground, cell, x, z)
        ways.add_ear(row, point[0], point[1], point[2], spread.length)
        if cell in own:
            ways.reach[row] = math.inf
    starts = [End(-1, each, each.x, each.y, each.z, 1.0) for each in footings]
    ways.x, ways.y, ways.z = ground.swapped(starts[0].x, starts[0].y, starts[0].z)
    for end in ears[: len(own)]:
        ways.offer(end.ear, ways.straight(end.ear), 1.0, ways.x, ways.y, ways.z)
    search = Search()
    search.least_share = spread.least_share
    search.run(ground, ways, starts, ears)

    lengths, shares = [], []
    for row in range(len(cells)):
        lengths.append(ways.length[row])
        shares.append(ways.transmission[row])
    rows = sorted(
        (row for row in range(len(cells)) if lengths[row] < math.inf), key=lengths.__getitem__
    )
    place_of = {cells[row]: place for place, row in enumerate(rows)}
    places = Places(
        key=[cell.key for cell in place_of],
        position=[ground.swapped(ears[row].x, ears[row].y, ears[row].z) for row in rows],
        area=[cell.area for cell in place_of],
        length=[lengths[row] for row in rows],
        transmission=[shares[row] for row in rows],
        end=np.cumsum([len(cell.outline) for cell in place_of], dtype=np.int32),
    )
    pairs = {
        (min(place, place_of[other]), max(place, place_of[other]))
        for cell, place in place_of.items()
        for other in beside[cell]
        if other in place_of and other is not cell
    }
    outlines = [_on(ground, cell, x, z) for cell in place_of for x, z in cell.outline]
    neighbours = np.array(sorted(pairs), np.int64).reshape(-1, 2)
    return Area(
        places, neighbours, np.array(outlines, np.float32), len(cells) >= spread.most_places
    )


def _cells_near(ground: Ground, starts: list[Footing], spread: Spread) -> dict[Cell, list[Cell]]:
    """Each with its neighbours. Those that hold the start come first."""
    beside: dict[Cell, list[Cell]] = {}
    cells, x, z = [cell for start in starts for cell in start.cells], starts[0].x, starts[0].z
    own_count = len(cells)
    for cell in cells:
        if len(beside) >= max(spread.most_places, own_count):
            break
        aside, ahead = max(cell.x0 - x, x - cell.x1, 0), max(cell.z0 - z, z - cell.z1, 0)
        is_near = aside * aside + ahead * ahead <= spread.length * spread.length
        if cell not in beside and (is_near or any(cell in start.cells for start in starts)):
            beside[cell] = list(_neighbours(ground, cell, spread.least_share))
            cells += beside[cell]
    return beside


def _neighbours(ground: Ground, cell: Cell, least_share: float) -> Iterator[Cell]:
    for side in sides_of(ground, cell):
        if side.beyond is not None and side.share > least_share:
            yield side.beyond
    for corner in cell.corners:
        if (to := corner.leads_to) and (end := link_footing(ground, to[0], to[1], to[2])):
            doors = ground.doors_entered(corner.x, corner.y, corner.z, end.x, end.y, end.z)
            if all(door.transmission > least_share for door in doors):
                yield end.cells[0]


def _on(ground: Ground, cell: Cell, x: float, z: float) -> Point:
    return ground.swapped(x, cell.height(x, z), z)
