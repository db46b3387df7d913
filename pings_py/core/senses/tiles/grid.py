"""One grid of squares or hexagons: its cells, and what a straight line through them lets pass.

Points of its plane are x and y. Cells are at whole u and v, and a point is in a cell while each of
three sums of its offset from the centre is within 1 either way:

    squares    2u        2v        none
    hexagons   2u + v    u + 2v    u - v
"""

import math

import numpy as np

from ....protocol.columns import Floats
from ....protocol.tiles import OfKind
from ....protocol.typed import (
    Bool,
    Float64s,
    Int,
    float64s,
    floor,
    native,
    sqrt,
)
from ...tables.tiles import Tiles
from .window import KIND_BITS, Window

CLEARANCE = 1e-3
"""In cells: how far the ends and corners of a way keep from the edges of cells."""
_CLEARANCE: float = CLEARANCE
_KIND_MASK: Int = (1 << KIND_BITS) - 1
_NUMBERS: Int = len(OfKind)
_WAY: Int = OfKind.WAY
_AT_MOST: Int = OfKind.AT_MOST
_OUTLINE_START: Int = OfKind.OUTLINE_START
_OUTLINE_END: Int = OfKind.OUTLINE_END
_INFINITY: float = math.inf
_THIRD: float = 1 / 3


@native
class Grid:
    name: str
    space: Int
    is_upright: Bool
    hex: float
    """1 for hexagons and 0 for squares."""
    skin: float
    has_walls: Bool
    has_partial_tiles: Bool
    low_u: Int
    low_v: Int
    high_u: Int
    high_v: Int
    low_x: float
    """With the next three, a box round those bounds."""
    low_y: float
    high_x: float
    high_y: float
    across_x: float
    """The step along u, and below it that along v."""
    across_y: float
    down_x: float
    down_y: float
    cell_area: float
    inverse: float
    """Of the determinant of those steps."""
    cell_size: float
    """The width of a cell where it is narrowest."""
    window: Window
    kinds: Float64s
    corner: Float64s
    """For each corner among a cell and the next ones in u and v, four vectors in the plane: from
    that cell's centre to it, from there to its foot, and the directions of its two edges.
    """
    u: Int
    """The cell that `find_cell` found last."""
    v: Int
    work: Int
    """Counts the cells that are looked at."""
    crossings: list[tuple[float, float]] | None
    """If not None, `share_along` adds each: how far along the line, from 0 to 1, and its share."""

    _origin_x: float
    _origin_y: float
    _given_kinds: object
    _kind_table: Floats
    _corner_table: Floats
    _outlines: Floats

    def __init__(self) -> None:
        self.window, self.work, self.crossings, self._given_kinds = Window(), 0, None, None
        self._corner_table = np.empty(48, np.float64)
        self.corner = float64s(self._corner_table)

    def read(self, tiles: Tiles, index: Int) -> Bool:
        """Become a row of the table. Returns False if that has no cells, or they have no size."""
        self.name, self.space = tiles.read("name")[index], int(tiles.read("space")[index])
        self.is_upright = bool(tiles.read("is_upright")[index])
        self.hex, self.skin = float(tiles.read("is_hex")[index]), float(tiles.read("skin")[index])
        self.low_u, self.low_v = int(tiles.low_u[index]), int(tiles.low_v[index])
        self.high_u, self.high_v = int(tiles.high_u[index]), int(tiles.high_v[index])
        if self.low_u > self.high_u or not self._place(list(map(float, tiles.frame[index]))):
            return False
        if tiles.kinds[index] is not self._given_kinds:
            self._given_kinds = tiles.kinds[index]
            table = self._kind_table = np.array(self._given_kinds, np.float64).reshape(-1, _NUMBERS)
            self.kinds = float64s(table)
            self._outlines = np.array(tiles.read("outlines")[index], np.float64)
            self.has_partial_tiles = bool((table[:, _WAY] != table[:, _AT_MOST]).any())
        chunks = tiles.chunks[index]
        self.has_walls = len(chunks) > 0
        span = max(self.high_u - self.low_u, self.high_v - self.low_v)
        self.window.show(chunks, span, self.hex > 0)
        self._place_corners()
        return True

    @native
    def u_at(self, x: float, y: float) -> float:
        x, y = x - self._origin_x, y - self._origin_y
        return (x * self.down_y - y * self.down_x) * self.inverse

    @native
    def v_at(self, x: float, y: float) -> float:
        x, y = x - self._origin_x, y - self._origin_y
        return (y * self.across_x - x * self.across_y) * self.inverse

    @native
    def x_at(self, u: float, v: float) -> float:
        return self._origin_x + u * self.across_x + v * self.down_x

    @native
    def y_at(self, u: float, v: float) -> float:
        return self._origin_y + u * self.across_y + v * self.down_y

    @native
    def meets(self, low_x: float, low_y: float, high_x: float, high_y: float) -> Bool:
        is_beside: Bool = high_x < self.low_x or low_x > self.high_x
        return not (is_beside or high_y < self.low_y or low_y > self.high_y)

    @native
    def number(self, u: Int, v: Int, which: Int) -> float:
        """One of `OfKind`, of a cell."""
        at = self.window.find(u, v)
        return self.kinds[(self.window.cells[at] & _KIND_MASK) * _NUMBERS + which]

    @native
    def find_cell(self, u: float, v: float) -> None:
        self.u, self.v = floor(u + 0.5), floor(v + 0.5)
        first, second = 2 * (u - self.u) + (v - self.v), (u - self.u) + 2 * (v - self.v)
        if self.hex and max(abs(first), abs(second)) > 1:
            if abs(first) > abs(second):
                self.u += 1 if first > 0 else -1
            else:
                self.v += 1 if second > 0 else -1

    @native
    def share_at(self, x: float, y: float, which: Int) -> float:
        if not self.meets(x, y, x, y):
            return 1.0
        self.find_cell(self.u_at(x, y), self.v_at(x, y))
        return self.number(self.u, self.v, which)

    @native
    def inward(self, u: float, v: float) -> float:
        """The factor that brings an offset from a cell's centre clear of that cell's edges."""
        h = self.hex
        extent = max(abs(2 * u + h * v), abs(h * u + 2 * v), h * abs(u - v))
        return 1.0 if extent <= 1 - 2 * _CLEARANCE else (1 - 2 * _CLEARANCE) / extent

    @native
    def exits(
        self, x: float, y: float, which: Int, goes_deep: Bool
    ) -> list[tuple[float, float, float]]:
        """How far a point is from each clearer cell beside its own, and that cell's nearest point.

        They lie within the skin or, with `goes_deep`, at any depth in a solid or a partial tile.
        """
        u, v, h = self.u_at(x, y), self.v_at(x, y), self.hex
        self.find_cell(u, v)
        own_u, own_v = self.u, self.v
        own = self.number(own_u, own_v, which)
        is_partial: Bool = self.number(own_u, own_v, _WAY) != self.number(own_u, own_v, _AT_MOST)
        is_partial &= goes_deep
        deepest = _INFINITY if is_partial or (goes_deep and own == 0) else self.skin
        found = []
        for each in range(9):
            step_u: Int = each % 3 - 1
            step_v: Int = each // 3 - 1
            cell_u, cell_v = own_u + step_u, own_v + step_v
            if self.number(cell_u, cell_v, which) > own and not (h and step_u == step_v):
                off_u, off_v = u - cell_u, v - cell_v
                off_u -= _excess(2 * off_u + h * off_v)
                off_v -= _excess(h * off_u + 2 * off_v)
                third = _excess(h * (off_u - off_v))
                off_u, off_v = off_u - third, off_v + third
                gap_x = self.x_at(cell_u + off_u, cell_v + off_v) - x
                gap_y = self.y_at(cell_u + off_u, cell_v + off_v) - y
                if (depth := sqrt(gap_x * gap_x + gap_y * gap_y)) <= deepest:
                    factor = self.inward(off_u, off_v)
                    off_u, off_v = cell_u + off_u * factor, cell_v + off_v * factor
                    if not self._meets_collider(own_u, own_v, u, v, off_u, off_v):
                        found.append((depth, self.x_at(off_u, off_v), self.y_at(off_u, off_v)))
        return found

    @native
    def _meets_collider(
        self, cell_u: Int, cell_v: Int, u: float, v: float, end_u: float, end_v: float
    ) -> Bool:
        """Whether a line runs into that of a partial tile, from outside it or from its skin."""
        along_u, along_v, points = end_u - u, end_v - v, float64s(self._outlines)
        skin = self.skin / self.cell_size / max(abs(along_u), abs(along_v), _CLEARANCE)
        first = floor(self.number(cell_u, cell_v, _OUTLINE_START))
        for at in range(first, floor(self.number(cell_u, cell_v, _OUTLINE_END)) - 1):
            off_u, off_v = cell_u + points[2 * at] - u, cell_v + points[2 * at + 1] - v
            edge_u = points[2 * at + 2] - points[2 * at]
            edge_v = points[2 * at + 3] - points[2 * at + 1]
            inwards = edge_u * along_v - edge_v * along_u
            if (
                inwards > 0
                and -skin <= (edge_u * off_v - edge_v * off_u) / inwards <= 1
                and 0 <= (along_u * off_v - along_v * off_u) / inwards <= 1
            ):
                return True
        return False

    @native
    def share_along(
        self, x: float, y: float, end_x: float, end_y: float, which: Int, is_inside: Bool
    ) -> float:
        """Each run of like cells counts once, but not the first if the line `is_inside` it."""
        u, v, h = self.u_at(x, y), self.v_at(x, y), self.hex
        along_u, along_v = self.u_at(end_x, end_y) - u, self.v_at(end_x, end_y) - v
        start = max(
            0.0,
            _entry(u, along_u, self.low_u - 2, self.high_u + 2),
            _entry(v, along_v, self.low_v - 2, self.high_v + 2),
        )
        end = min(
            1.0,
            -_entry(u, -along_u, self.low_u - 2, self.high_u + 2),
            -_entry(v, -along_v, self.low_v - 2, self.high_v + 2),
        )
        if not start <= end:
            return 1.0
        # From where it enters the bounds, so that a start far away costs no precision below.
        u = min(max(u + start * along_u, self.low_u - 2.0), self.high_u + 2.0)
        v = min(max(v + start * along_v, self.low_v - 2.0), self.high_v + 2.0)
        self.find_cell(u, v)
        cell_u, cell_v = self.u, self.v
        # For each of the three sums: which way the line runs, and how long it takes to gain 1.
        first, second = 2 * along_u + h * along_v, h * along_u + 2 * along_v
        sign_1, sign_2, sign_3 = _sign(first), _sign(second), _sign(h * (along_u - along_v))
        pace_1, pace_2, pace_3 = _pace(first), _pace(second), _pace(h * (along_u - along_v))
        before: float = self.number(cell_u, cell_v, which) if is_inside else 1.0
        share: float = 1.0
        time: float = 0.0
        for _ in range(2 * (self.high_u - self.low_u + self.high_v - self.low_v) + 32):
            self.work += 1
            here = self.number(cell_u, cell_v, which)
            if here != before:
                share, before = share * here, here
                if self.crossings is not None and here < 1:
                    self.crossings.append((start + time, here))
            off_u, off_v = cell_u - u, cell_v - v
            time_1 = (1 + sign_1 * (2 * off_u + h * off_v)) * pace_1
            time_2 = (1 + sign_2 * (h * off_u + 2 * off_v)) * pace_2
            time_3 = (1 + sign_3 * (off_u - off_v)) * pace_3
            time = min(time_1, time_2, time_3)
            if share == 0 or time >= end - start:
                break
            # Always across an edge, so that nothing slips between cells that touch at a corner.
            if time == time_1:
                cell_u += sign_1
            elif time == time_2:
                cell_v += sign_2
            else:
                cell_u, cell_v = cell_u + sign_3, cell_v - sign_3
        return share

    @native
    def _place(self, frame: list[float]) -> Bool:
        self._origin_x, self._origin_y = frame[0], frame[1]
        self.across_x, self.across_y, self.down_x, self.down_y = frame[2:]
        determinant = self.across_x * self.down_y - self.across_y * self.down_x
        self.cell_area = abs(determinant)
        if not (1e-30 < self.cell_area < 1e60 and abs(self._origin_x + self._origin_y) < _INFINITY):
            return False
        self.inverse = 1 / determinant
        across = self.across_x * self.across_x + self.across_y * self.across_y
        down = self.down_x * self.down_x + self.down_y * self.down_y
        self.cell_size = self.cell_area / sqrt(max(across, down))
        u, v = (self.low_u + self.high_u) / 2.0, (self.low_v + self.high_v) / 2.0
        half_u, half_v = self.high_u - u + 1, self.high_v - v + 1
        half_x = half_u * abs(self.across_x) + half_v * abs(self.down_x)
        half_y = half_u * abs(self.across_y) + half_v * abs(self.down_y)
        self.low_x, self.high_x = self.x_at(u, v) - half_x, self.x_at(u, v) + half_x
        self.low_y, self.high_y = self.y_at(u, v) - half_y, self.y_at(u, v) + half_y
        return True

    @native
    def _place_corners(self) -> None:
        h = self.hex
        for corner in range(6 if h else 4):
            # From the corner to the centre of its cell, and to that of the next cell round it.
            if h:
                third = -_THIRD if corner < 3 else _THIRD
                own_u = -2 * third if corner % 3 == 1 else third
                own_v = -2 * third if corner % 3 == 2 else third
                within, next_u = 0.5 + third / 2, -own_u - own_v
            else:
                own_u, own_v = 0.5 if 0 < corner < 3 else -0.5, 0.5 if corner > 1 else -0.5
                within, next_u = 0.5, -own_v
            next_v, at = own_u, 8 * corner
            self._put_offset(at, within, within, False)
            # A little askew, since straight away from a hexagon is along the edge of two others.
            away_u, away_v = -2 * own_u - h * next_u, -2 * own_v - h * next_v
            self._put_offset(at + 2, away_u * _CLEARANCE, away_v * _CLEARANCE, False)
            self._put_offset(at + 4, own_u + next_u, own_v + next_v, True)
            self._put_offset(at + 6, (1 - h) * own_u - next_u, (1 - h) * own_v - next_v, True)

    @native
    def _put_offset(self, at: Int, u: float, v: float, is_direction: Bool) -> None:
        x, y = u * self.across_x + v * self.down_x, u * self.across_y + v * self.down_y
        size = sqrt(x * x + y * y) if is_direction else 1.0
        self.corner[at], self.corner[at + 1] = x / size, y / size


@native
def _entry(start: float, along: float, low: float, high: float) -> float:
    """When a line enters the strip between two values."""
    if along == 0:
        return -_INFINITY if low <= start <= high else _INFINITY
    return ((low if along > 0 else high) - start) / along


@native
def _excess(total: float) -> float:
    """The step towards a cell's centre that brings one of its three sums within 1."""
    return (total - min(max(total, -1.0), 1.0)) / 2


@native
def _sign(value: float) -> Int:
    return 0 if value == 0 else 1 if value > 0 else -1


@native
def _pace(speed: float) -> float:
    return _INFINITY if speed == 0 else 1 / abs(speed)
