"""Finds what lies beyond each stretch of a cell's edges, from the shapes alone.

So one rule joins the polygons of a mesh, the pieces round a door, and separate meshes that touch,
overlap or leave a small gap, whether or not their corners meet.
"""

from ....protocol.typed import Bool, Int, native
from .cells import STEP, Cell, Corner, Side, wall_between
from .doors import Door
from .ground import Ground

_STEP: float = STEP
# Edges that face each other across a gap may part by this much for each unit of their length.
_ASKEW: float = 0.3
# In the order in which they count.
_TOUCHES: Int = 0
_OVERLAPS: Int = 1
_ACROSS_A_GAP: Int = 2


@native
class _Opening:
    """The stretch of an edge that leads into another cell."""

    start: float
    end: float
    beyond: Cell
    kind: Int
    gap: float

    def __init__(self, start: float, end: float, beyond: Cell, kind: Int, gap: float) -> None:
        self.start, self.end, self.beyond, self.kind, self.gap = start, end, beyond, kind, gap

    def __lt__(self, other: "_Opening") -> bool:
        return self.start < other.start


@native
def join(ground: Ground, cell: Cell) -> list[Side]:
    """Gives a cell its sides, and the corners between them."""
    slack = cell.floor.gap + cell.floor.skin
    edge: Side = cell.edges[0]
    low = high = cell.height(edge.x0, edge.z0)
    for edge in cell.edges:
        y = cell.height(edge.x0, edge.z0)
        low, high = min(low, y), max(high, y)
    near = ground.cells_in(
        cell.x0 - slack,
        low - _STEP,
        cell.z0 - slack,
        cell.x1 + slack,
        high + _STEP,
        cell.z1 + slack,
    )
    sides: list[Side] = []
    cell.corners = []
    for edge in cell.edges:
        _add_sides(ground, cell, edge, _openings(cell, edge, near), sides)
    before: Side = sides[len(sides) - 1]
    side: Side
    for side in sides:
        if side.share != before.share:
            corner: Corner = Corner(cell, side.x0, side.z0)
            if side.share < before.share:
                corner.turn, corner.wall_x, corner.wall_z = 1.0, side.dx, side.dz
            else:
                corner.turn, corner.wall_x, corner.wall_z = -1.0, -before.dx, -before.dz
            cell.corners.append(corner)
        before = side
    cell.sides = sides
    return sides


@native
def _openings(cell: Cell, edge: Side, near: list[Cell]) -> list[_Opening]:
    """In order along the edge. None overlaps another."""
    found, skin = [], cell.floor.skin
    kept: list[_Opening] = []
    other: Cell
    opening: _Opening | None
    for other in near:
        if other is not cell and (opening := _opening(cell, edge, other)) is not None:
            x0, z0 = edge.x0 + opening.start * edge.dx, edge.z0 + opening.start * edge.dz
            x1, z1 = edge.x0 + opening.end * edge.dx, edge.z0 + opening.end * edge.dz
            if cell.is_level_with(other, x0, z0) and cell.is_level_with(other, x1, z1):
                found.append(opening)
    if len(found) < 2:
        return found
    for kind in range(_ACROSS_A_GAP + 1):
        for opening in found:
            if opening is not None and opening.kind == kind:
                kept += _uncovered(opening, kept, skin)
                kept.sort()
    return kept


@native
def _uncovered(opening: _Opening, kept: list[_Opening], skin: float) -> list[_Opening]:
    parts, start = [], opening.start
    other: _Opening
    for other in kept:
        end = min(other.start, opening.end)
        if end - start > skin:
            parts.append(_Opening(start, end, opening.beyond, opening.kind, opening.gap))
        start = max(start, other.end)
    if opening.end - start > skin:
        parts.append(_Opening(start, opening.end, opening.beyond, opening.kind, opening.gap))
    return parts


@native
def _opening(cell: Cell, edge: Side, other: Cell) -> _Opening | None:
    skin = max(cell.floor.skin, other.floor.skin)
    widest = 0.0 if other.floor is cell.floor else min(cell.floor.gap, other.floor.gap)
    across: _Opening | None = None
    start, end = 0.0, edge.length
    facing: Side
    for facing in other.edges:
        # The part of the edge that is inside the other cell.
        first, last = facing.inwards(edge.x0, edge.z0), facing.inwards(edge.x1, edge.z1)
        if max(first, last) <= skin:
            end = 0.0
        elif first < 0:
            start = max(start, edge.length * first / (first - last))
        elif last < 0:
            end = min(end, edge.length * first / (first - last))

        if edge.dx * facing.dx + edge.dz * facing.dz < 0:
            low = max(edge.along(facing.x1, facing.z1), 0.0)
            high = min(edge.along(facing.x0, facing.z0), edge.length)
            if high - low > skin:
                # How far the facing edge is from each end of that stretch.
                one = -first - (last - first) * low / edge.length
                two = -first - (last - first) * high / edge.length
                if max(abs(one), abs(two)) <= skin:
                    return _touching(edge, other, skin)
                is_parallel: Bool = abs(one - two) <= _ASKEW * (high - low)
                if is_parallel and max(abs(one), abs(two)) <= widest + skin and max(one, two) > 0:
                    across = _Opening(low, high, other, _ACROSS_A_GAP, max(one, two))
    if across is None and end - start > skin:
        return _Opening(start, end, other, _OVERLAPS, 0.0)
    return across


@native
def _touching(edge: Side, other: Cell, skin: float) -> _Opening:
    """The other cell may have several edges in line with this one."""
    opening: _Opening = _Opening(edge.length, 0.0, other, _TOUCHES, 0.0)
    facing: Side
    for facing in other.edges:
        low = max(edge.along(facing.x1, facing.z1), 0.0)
        high = min(edge.along(facing.x0, facing.z0), edge.length)
        one = facing.inwards(edge.x0 + low * edge.dx, edge.z0 + low * edge.dz)
        two = facing.inwards(edge.x0 + high * edge.dx, edge.z0 + high * edge.dz)
        if high > low and max(abs(one), abs(two)) <= 2 * skin:
            opening.start, opening.end = min(opening.start, low), max(opening.end, high)
    return opening


@native
def _add_sides(
    ground: Ground, cell: Cell, edge: Side, openings: list[_Opening], sides: list[Side]
) -> None:
    """Each begins exactly where the last one ended, so that no ray slips between them."""
    x, z, done, skin = edge.x0, edge.z0, 0.0, 2 * cell.floor.skin
    side: Side
    opening: _Opening
    for opening in openings:
        if opening.start - done > skin:
            side = _side_up_to(edge, x, z, opening.start)
            sides.append(side)
            x, z = side.x1, side.z1
        done = opening.end if edge.length - opening.end > skin else edge.length
        side = _side_up_to(edge, x, z, done)
        _open(ground, cell, side, opening)
        sides.append(side)
        x, z = side.x1, side.z1
        if done == edge.length:
            return
    sides.append(_side_up_to(edge, x, z, edge.length))


@native
def _side_up_to(edge: Side, x: float, z: float, along: float) -> Side:
    if along == edge.length:
        return wall_between(x, z, edge.x1, edge.z1)
    return wall_between(x, z, edge.x0 + along * edge.dx, edge.z0 + along * edge.dz)


@native
def _open(ground: Ground, cell: Cell, side: Side, opening: _Opening) -> None:
    side.beyond, side.share = opening.beyond, 1.0
    doors = opening.beyond.doors
    if opening.kind == _ACROSS_A_GAP:
        x, z = (side.x0 + side.x1) / 2, (side.z0 + side.z1) / 2
        y, gap = cell.height(x, z), opening.gap
        in_the_gap = ground.doors_entered(x, y, z, x + gap * side.dz, y, z - gap * side.dx)
        doors = list(dict.fromkeys(doors + in_the_gap))
        # A slanting ray may cross the gap and miss that cell. It then goes on from one of these.
        cell.corners += [Corner(cell, side.x0, side.z0), Corner(cell, side.x1, side.z1)]
    door: Door
    for door in doors:
        if door not in cell.doors:
            side.doors = [*(side.doors or ()), door]
            side.share *= door.transmission
