"""Where on the meshes a point stands, which may be above them, or beside them by a wall."""

import math

from ....protocol.typed import Bool, Int, native, sqrt
from .cells import Cell, Corner, Side
from .doors import Door
from .ground import Ground
from .joining import join

_INFINITY: float = math.inf
# Up to this height there is no ceiling above a walkable floor.
_HEADROOM: float = 2.0
# A point with no floor below it takes one that is up to this far above.
_SUNK: float = 1.0
# Of two floors, one that is a storey nearer in height wins, even from across its margin.
_HEIGHT_COST: float = 0.4
# A smaller patch of mesh may be the top of a table, which sound simply falls from.
_SMALLEST_ROOM: float = 12.0
_LOWEST_TABLE: float = 0.2
# No ray checks a link's end, so it reaches less far than a sound does.
_LINK_REACH: float = 1.0
_LINK_REACH_2D: float = 16.0
_MOST_FOOTINGS: Int = 5
_MOST_KEPT: Int = 4096


@native
class Footing:
    x: float
    y: float
    z: float
    cells: list[Cell]
    """All that hold it: several if it is on an edge."""
    aside: float
    """How far from the point it is, in plan."""
    cost: float

    def __init__(self, cell: Cell, x: float, z: float, aside: float) -> None:
        self.x, self.y, self.z, self.cells = x, cell.height(x, z), z, [cell]
        self.aside = self.cost = aside

    def __lt__(self, other: "Footing") -> bool:
        return self.cost < other.cost


@native
class Stand:
    """The footings that a point may have."""

    footings: list[Footing]
    """The likeliest first."""
    likely: list[Footing]
    """Those to take if no ray can tell."""
    is_in_doubt: Bool
    """Whether rays should tell: a wall or a floor of the host's may be in between."""

    def __init__(self, footings: list[Footing]) -> None:
        self.footings, self.likely, self.is_in_doubt = footings, footings[:1], False


@native
def sides_of(ground: Ground, cell: Cell) -> list[Side]:
    """After this it has its corners too."""
    if cell.sides is not None:
        return cell.sides
    sides = join(ground, cell)
    if ground.links.items:
        _add_links(ground, cell)
    return sides


@native
def stand_at(ground: Ground, x: float, y: float, z: float) -> Stand:
    """For a point in the game's axes."""
    point = (x, 0.0, y) if ground.is_2d else (x, y, z)
    stand: Stand | None = ground.footings.get(point)
    if stand is None:
        stand = _find_stand(ground, x, point[1], point[2])
        if len(ground.footings) >= _MOST_KEPT:
            ground.footings.clear()
        ground.footings[point] = stand
    return stand


@native
def link_footing(ground: Ground, x: float, y: float, z: float) -> Footing | None:
    """The nearest, above or below, as Godot joins a link."""
    best: Footing | None = None
    footing: Footing
    reach = min(ground.margin, _LINK_REACH_2D if ground.is_2d else _LINK_REACH)
    for footing in _nearest_points(ground, x, y, z, reach):
        footing.cost = footing.aside + abs(y - footing.y)
        if y - footing.y <= _HEADROOM and (best is None or footing.cost < best.cost):
            best = footing
    return best


@native
def _add_links(ground: Ground, cell: Cell) -> None:
    margin = ground.margin
    x0, z0, x1, z1 = cell.x0 - margin, cell.z0 - margin, cell.x1 + margin, cell.z1 + margin
    for ends in ground.links.overlapping(x0, -_INFINITY, z0, x1, _INFINITY, z1):
        for (x, y, z), other in (ends, ends[::-1]):
            footing: Footing | None = None
            if x0 <= x <= x1 and z0 <= z <= z1:
                footing = link_footing(ground, x, y, z)
            if footing is not None and cell in footing.cells:
                corner: Corner = Corner(cell, footing.x, footing.z)
                corner.leads_to = other
                cell.corners.append(corner)


@native
def _find_stand(ground: Ground, x: float, y: float, z: float) -> Stand:
    below = _by_cost(ground, _nearest_points(ground, x, y, z, 0.0), x, y, z)
    if below and _is_plain(ground, below, y):
        return Stand(below[:1])
    footings = _by_cost(ground, _nearest_points(ground, x, y, z, ground.margin), x, y, z)
    stand: Stand = Stand(footings[:_MOST_FOOTINGS])
    if footings:
        best: Footing = footings[0]
        cell: Cell = best.cells[0]
        stand.is_in_doubt = not cell.floor.stops_rays
        footing: Footing
        for footing in footings:
            if _LOWEST_TABLE < best.y - footing.y < _HEADROOM and not _is_roomy(ground, cell):
                stand.likely.append(footing)
                break
    return stand


@native
def _is_plain(ground: Ground, below: list[Footing], y: float) -> Bool:
    """Whether a point simply stands on the first of the floors that are straight below or above."""
    best: Footing = below[0]
    cell: Cell = best.cells[0]
    height = y - best.y
    if height < -cell.floor.skin and (len(below) > 1 or height < -cell.floor.hover):
        return False
    return ground.is_2d or (height <= _HEADROOM - cell.floor.hover and _is_roomy(ground, cell))


@native
def _nearest_points(ground: Ground, x: float, y: float, z: float, within: float) -> list[Footing]:
    """One for each separate bit of floor that is that near in plan, at any height up to `_SUNK`."""
    all_points, slack = [], within + 0.01
    cell: Cell
    for cell in ground.cells_in(x - slack, -_INFINITY, z - slack, x + slack, y + _SUNK, z + slack):
        if cell.holds(x, z):
            all_points.append(Footing(cell, x, z, 0.0))
        elif within > 0 and not (cell.doors and _is_outside_its_doors(ground, cell, x, y, z)):
            nearest: Footing = _on_outline(cell, x, z)
            if nearest.aside <= min(within, cell.floor.margin):
                all_points.append(nearest)
    all_points.sort()
    found = []
    footing: Footing
    for at in range(len(all_points)):
        footing = all_points[at]
        if footing.y <= y + _SUNK and not _belongs_to_a_nearer(footing, all_points, at):
            found.append(footing)
    return found


@native
def _is_outside_its_doors(ground: Ground, cell: Cell, x: float, y: float, z: float) -> Bool:
    door: Door = cell.doors[0]
    return not (door.holds(x, z, 0.0) if ground.is_2d else door.holds(x, y, z))


@native
def _on_outline(cell: Cell, x: float, z: float) -> Footing:
    nearest: Side = cell.edges[0]
    least = _INFINITY
    edge: Side
    for edge in cell.edges:
        squared = edge.squared_distance(x, z)
        if squared < least:
            nearest, least = edge, squared
    along = min(max(nearest.along(x, z), 0.0), nearest.length)
    x, z = nearest.x0 + along * nearest.dx, nearest.z0 + along * nearest.dz
    return Footing(cell, x, z, sqrt(least))


@native
def _belongs_to_a_nearer(footing: Footing, nearer: list[Footing], count: Int) -> Bool:
    """Whether it is on the cell of one of the first `count`. At the same point, the two merge."""
    own: Cell = footing.cells[0]
    for at in range(count):
        other: Footing = nearer[at]
        cell: Cell = other.cells[0]
        if cell.holds(footing.x, footing.z) and cell.is_level_with(own, footing.x, footing.z):
            if own.holds(other.x, other.z):
                other.cells.append(own)
            return True
    return False


@native
def _by_cost(
    ground: Ground, footings: list[Footing], x: float, y: float, z: float
) -> list[Footing]:
    """Those that hover no further above the point than they may, or else the others."""
    fitting = []
    footing: Footing
    for footing in footings:
        cell: Cell = footing.cells[0]
        footing.cost = _mitred(ground, footing, x, z) + _HEIGHT_COST * abs(y - footing.y)
        if footing.y - y <= cell.floor.hover + cell.floor.skin:
            fitting.append(footing)
    fitting = fitting or footings
    fitting.sort()
    return fitting


@native
def _mitred(ground: Ground, footing: Footing, x: float, z: float) -> float:
    """How far the mesh's edges must move out to take a point in, which is how baking moved them.

    In a room's corner, the straight distance to the mesh behind a thin wall may be the shorter.
    """
    if footing.aside == 0:
        return 0.0
    furthest = footing.aside * 0.7
    cell: Cell
    side: Side
    for cell in footing.cells:
        for side in sides_of(ground, cell):
            skin = 2 * cell.floor.skin
            if side.share < 1 and side.squared_distance(footing.x, footing.z) <= skin * skin:
                furthest = max(furthest, -side.inwards(x, z))
    return furthest


@native
def _is_roomy(ground: Ground, start: Cell) -> Bool:
    """Whether the floor goes on from a cell for more than a table does."""
    area, cells, visit = 0.0, [start], ground.new_number()
    start.visit = visit
    cell: Cell
    side: Side
    for cell in cells:
        area += cell.area
        if area >= _SMALLEST_ROOM:
            return True
        for side in sides_of(ground, cell):
            if side.beyond is not None and side.beyond.visit != visit:
                side.beyond.visit = visit
                cells.append(side.beyond)
    return False
