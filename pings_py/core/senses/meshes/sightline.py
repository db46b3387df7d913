"""Whether a straight line stays on the meshes."""

from ....protocol.typed import Bool, native, sqrt
from .cells import Cell, Side
from .footing import Footing, sides_of
from .ground import Ground


@native
def is_in_line(ground: Ground, start: Footing, end: Footing, minds_doors: Bool) -> Bool:
    """It spreads through the openings that the line touches, so it keeps to its own floor."""
    dx, dz = end.x - start.x, end.z - start.z
    length = sqrt(dx * dx + dz * dz)
    cells, visit = list(start.cells), ground.new_number()
    cell: Cell
    side: Side
    for cell in cells:
        if cell in end.cells:
            return True
        near = cell.floor.skin * length
        for side in sides_of(ground, cell):
            if (
                side.beyond is None
                or side.beyond.visit == visit
                or (minds_doors and side.share < 1)
            ):
                continue
            one = dx * (side.z0 - start.z) - dz * (side.x0 - start.x)
            two = dx * (side.z1 - start.z) - dz * (side.x1 - start.x)
            if min(one, two) <= near and max(one, two) >= -near and _is_between(side, start, end):
                side.beyond.visit = visit
                cells.append(side.beyond)
    return False


@native
def _is_between(side: Side, start: Footing, end: Footing) -> Bool:
    cell: Cell = start.cells[0]
    one, two = side.inwards(start.x, start.z), side.inwards(end.x, end.z)
    return min(one, two) <= cell.floor.skin and max(one, two) >= -cell.floor.skin
