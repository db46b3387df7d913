"""Cuts cells into smaller ones: round the doors that stand on them, or along a grid."""

from ....protocol.typed import Bool, Int, floor, native
from .cells import Cell, Outline, split
from .doors import Door, Slab

KNEE = 0.6
"""A door counts where it is in the way at this height above the mesh."""
_KNEE: float = KNEE
_MOST_STRIPS: float = 16.0


@native
def cut_by_door(cell: Cell, door: Door, is_2d: Bool) -> list[Cell]:
    """Its slice at knee height is convex, however it is turned, so a hatch cuts a stair too."""
    inside, pieces = cell.outline, []
    level: float = 0.0 if is_2d else cell.level + _KNEE
    slab: Slab
    for slab in door.slabs:
        up, onwards = (slab.z, slab.y) if is_2d else (slab.y, slab.z)
        a, b = slab.x + up * cell.slope_x, onwards + up * cell.slope_z
        c = up * level - slab.middle
        for sign in (1.0, -1.0):
            inside, outside = split(
                inside, sign * a, sign * b, sign * c - slab.half, cell.floor.skin
            )
            if not inside:
                return [cell]
            if outside:
                pieces.append(outside)
    within: Cell = cell.piece(inside)
    within.doors = [*cell.doors, door]
    cells = [within]
    for outline in pieces:
        cells.append(cell.piece(outline))  # noqa: PERF401
    return cells


@native
def cut_by_grid(cell: Cell, grain: float) -> list[Cell]:
    """Into squares of that side, or of a multiple of it if the cell is very large."""
    widest = max(cell.x1 - cell.x0, cell.z1 - cell.z0)
    grain *= floor(widest / grain / _MOST_STRIPS) + 1
    cells = []
    for strip in _strips(cell.outline, 1.0, 0.0, cell.x0, grain, cell.floor.skin):
        for outline in _strips(strip, 0.0, 1.0, cell.z0, grain, cell.floor.skin):
            cells.append(cell.piece(outline))  # noqa: PERF401
    return cells


@native
def _strips(
    rest: Outline, a: float, b: float, low: float, width: float, skin: float
) -> list[Outline]:
    strips = []
    line: Int = floor(low / width)
    while rest:
        line += 1
        strip, rest = split(rest, a, b, -line * width, skin)
        if strip:
            strips.append(strip)
    return strips
