"""The convex pieces of floor that a mesh is made of, and how a line cuts one."""

from __future__ import annotations

from typing import Any, TypeAlias

from ....protocol.typed import Bool, Int, native, sqrt
from .doors import Door

Outline: TypeAlias = list[tuple[float, float]]
"""The x and z of a convex polygon's corners, with the inside to the left of each edge."""

STEP = 0.6
"""Floors that differ by no more than this in height are one floor."""
_STEP: float = STEP


@native
class Side:
    """A stretch of a cell's outline, with the inside to its left."""

    x0: float
    z0: float
    x1: float
    z1: float
    dx: float
    """With `dz`, its direction, of length 1."""
    dz: float
    length: float
    beyond: Cell | None
    """None for a wall."""
    doors: list[Door] | None
    """Those that a way enters here."""
    share: float
    """What passes."""

    @native
    def inwards(self, x: float, z: float) -> float:
        """How far to its left a point lies."""
        return self.dx * (z - self.z0) - self.dz * (x - self.x0)

    @native
    def along(self, x: float, z: float) -> float:
        return self.dx * (x - self.x0) + self.dz * (z - self.z0)

    @native
    def squared_distance(self, x: float, z: float) -> float:
        along, inwards = self.along(x, z), self.inwards(x, z)
        past = max(-along, along - self.length, 0.0)
        return past * past + inwards * inwards


@native
def wall_between(x0: float, z0: float, x1: float, z1: float) -> Side:
    side: Side = Side.__new__(Side)
    side.x0, side.z0, side.x1, side.z1 = x0, z0, x1, z1
    side.length = sqrt((x1 - x0) * (x1 - x0) + (z1 - z0) * (z1 - z0))
    side.dx, side.dz = (x1 - x0) / side.length, (z1 - z0) / side.length
    side.beyond, side.doors, side.share = None, None, 0.0
    return side


@native
class Corner:
    """A point at which a way may turn."""

    x: float
    y: float
    z: float
    turn: float
    """1 if ways turn left round the wall that ends here, -1 if right, and 0 if they go any way."""
    wall_x: float
    """With `wall_z`, the direction of that wall from here."""
    wall_z: float
    cell: Cell
    leads_to: tuple[float, float, float] | None
    """The other end, if a link begins here."""

    # What the search of this number knows of it.
    search: Int
    queued_length: float
    queued_share: float
    share_to_beat: float

    def __init__(self, cell: Cell, x: float, z: float) -> None:
        self.cell, self.x, self.y, self.z = cell, x, cell.height(x, z), z
        self.turn = self.wall_x = self.wall_z = 0.0
        self.leads_to, self.search = None, 0


@native
class Floor:
    """What all the cells of one mesh share."""

    id: Int
    margin: float
    hover: float
    gap: float
    stops_rays: Bool
    skin: float
    """Points this near each other are one. It grows with the rounding of large coordinates."""


@native
class Cell:
    floor: Floor
    key: Int
    outline: Outline
    edges: list[Side]
    slope_x: float
    slope_z: float
    level: float
    doors: list[Door]
    """Those that it lies in."""
    area: float
    x0: float
    z0: float
    x1: float
    z1: float

    # Worked out when a search first comes here, and forgotten when something near changes.
    sides: list[Side] | None
    """The edges, split by what lies beyond them."""
    corners: list[Corner]

    # What searches, walks and floods note here, each under a number that is never used again.
    visit: Int
    visit_share: float
    search: Int
    ears: list[Any]
    beam: Int

    def __init__(
        self, floor: Floor, outline: Outline, slope_x: float, slope_z: float, level: float
    ) -> None:
        self.floor, self.outline, self.edges, self.doors, self.sides = floor, outline, [], [], None
        self.slope_x, self.slope_z, self.level = slope_x, slope_z, level
        self.key = self.visit = self.search = self.beam = 0
        self.area = area_of(outline)
        x: float
        z: float
        self.x0, self.z0 = self.x1, self.z1 = outline[0]
        for at in range(len(outline)):
            x, z = outline[at]
            next_x, next_z = outline[(at + 1) % len(outline)]
            if x != next_x or z != next_z:
                self.edges.append(wall_between(x, z, next_x, next_z))
            self.x0, self.z0 = min(self.x0, x), min(self.z0, z)
            self.x1, self.z1 = max(self.x1, x), max(self.z1, z)

    @native
    def height(self, x: float, z: float) -> float:
        return self.level + self.slope_x * x + self.slope_z * z

    @native
    def holds(self, x: float, z: float) -> Bool:
        """In plan, and with its edges."""
        skin = self.floor.skin
        if x < self.x0 - skin or x > self.x1 + skin or z < self.z0 - skin or z > self.z1 + skin:
            return False
        edge: Side
        is_inside: Bool = True
        for edge in self.edges:
            inwards = edge.inwards(x, z)
            if inwards < -skin:
                return False
            if edge.squared_distance(x, z) <= skin * skin:
                return True
            is_inside = is_inside and inwards >= 0
        return is_inside

    @native
    def is_level_with(self, other: Cell, x: float, z: float) -> Bool:
        return abs(self.height(x, z) - other.height(x, z)) <= _STEP

    @native
    def piece(self, outline: Outline) -> Cell:
        piece: Cell = Cell(self.floor, outline, self.slope_x, self.slope_z, self.level)
        piece.doors = self.doors
        return piece


@native
def area_of(outline: Outline) -> float:
    """Below 0 if the inside is to the right."""
    x: float
    z: float
    first_x: float = outline[0][0]
    first_z: float = outline[0][1]
    twice = last_x = last_z = 0.0
    for x, z in outline:
        twice += last_x * (z - first_z) - last_z * (x - first_x)
        last_x, last_z = x - first_x, z - first_z
    return twice / 2


@native
def split(outline: Outline, a: float, b: float, c: float, skin: float) -> tuple[Outline, Outline]:
    """The parts in which `a * x + b * z + c` is below 0 and above. It cuts off no sliver."""
    below: Outline = []
    above: Outline = []
    x: float
    z: float
    last_x: float = outline[len(outline) - 1][0]
    last_z: float = outline[len(outline) - 1][1]
    last, near = a * last_x + b * last_z + c, skin * sqrt(a * a + b * b)
    least = most = last
    for x, z in outline:
        value = a * x + b * z + c
        if (last < -near and value > near) or (last > near and value < -near):
            share = last / (last - value)
            crossing = last_x + share * (x - last_x), last_z + share * (z - last_z)
            below.append(crossing)
            above.append(crossing)
        if value <= near:
            below.append((x, z))
        if value >= -near:
            above.append((x, z))
        last_x, last_z, last, least, most = x, z, value, min(least, value), max(most, value)
    if most <= near:
        return outline, []
    return ([], outline) if least >= -near else (below, above)
