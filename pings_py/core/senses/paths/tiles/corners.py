"""Finds the corners that a way could go to next, by casting the shadows of tiles from its end.

Only the middle line of each row of cells casts a shadow, which holds for hexagons as for squares.
So a few hidden corners are found too, and the search follows the line to each before it counts.
A tile that lets some sound pass only dims a beam. Dim beams wait until the search needs them.
"""

import numpy as np

from .....protocol.columns import Floats
from .....protocol.tiles import OfKind
from .....protocol.typed import Bool, Float64s, Int, float64s, floor, native, sqrt
from ....tables.tiles import CHUNK_BITS
from ...tiles.doors import FlatDoor
from ...tiles.grid import Grid
from ...tiles.window import KIND_BITS, Window
from .bends import Bend
from .frontier import Frontier

_WAY: Int = OfKind.WAY
_NUMBERS: Int = len(OfKind)
_SIDE: Int = 1 << CHUNK_BITS
_KIND_BITS: Int = KIND_BITS
_KIND_MASK: Int = (1 << KIND_BITS) - 1
# Widens a shadow, so that one which runs along a wall has any width at all.
_SLOPE_SLACK: float = 1e-6
_BEAM: Int = 5


@native
class Corners:
    """It casts over a quarter of the plane at a time, in which a direction is a slope: the columns
    passed for each row. If the quarter `_is_turned`, its rows are those of one u.
    """

    put_off: float
    """The most that was left of any beam that was too dim to follow, since this was set to 0."""
    _frontier: Frontier
    _from: Bend
    _grid: Grid
    _window: Window
    _number: Int
    _dimmest: float
    _own: float
    _is_turned: Bool
    _step: Int
    _column: float
    _low: float
    """With the next three, the beam that is being cast: its least and most slope, what is left of
    it at most, and the share of the tile that it is in.
    """
    _high: float
    _left: float
    _medium: float
    _waiting: Int
    """How many numbers `_beam` holds: for each beam its next row, and those four."""
    _beams: Floats
    _beam: Float64s

    def __init__(self, frontier: Frontier) -> None:
        self._frontier, self._waiting = frontier, 0
        self._beams = np.empty(32 * _BEAM, np.float64)
        self._beam = float64s(self._beams)

    @native
    def of_door(self, bend: Bend, door: FlatDoor, number: Int, clearance: float) -> None:
        long = door.half_length()
        short = sqrt(door.short_x * door.short_x + door.short_y * door.short_y)
        for corner in range(4):
            end, face = 1.0 if corner & 1 else -1.0, 1.0 if corner & 2 else -1.0
            long_x, long_y = end * door.long_x / long, end * door.long_y / long
            short_x, short_y = face * door.short_x / short, face * door.short_y / short
            self._frontier.offer_corner(
                bend,
                1.0,
                -2 - 4 * number - corner,
                door.x + end * door.long_x + face * door.short_x,
                door.y + end * door.long_y + face * door.short_y,
                (long_x + short_x) * clearance,
                (long_y + short_y) * clearance,
                -long_x,
                -long_y,
                -short_x,
                -short_y,
            )

    @native
    def of_grid(self, bend: Bend, grid: Grid, number: Int, dimmest: float) -> None:
        """Offers those in the beams that have more than `dimmest` left, and at most its `hope`."""
        self._from, self._grid, self._window = bend, grid, grid.window
        self._number, self._dimmest = number, dimmest
        self._own = grid.share_at(bend.foot_x, bend.foot_y, _WAY) or 1.0
        u, v = grid.u_at(bend.foot_x, bend.foot_y), grid.v_at(bend.foot_x, bend.foot_y)
        low_u = max(u - self._extent(-grid.down_y, grid.down_x), grid.low_u - 0.9)
        high_u = min(u + self._extent(grid.down_y, -grid.down_x), grid.high_u + 0.9)
        low_v = max(v - self._extent(grid.across_y, -grid.across_x), grid.low_v - 0.9)
        high_v = min(v + self._extent(-grid.across_y, grid.across_x), grid.high_v + 0.9)
        for quarter in range(4 if low_u <= high_u and low_v <= high_v else 0):
            self._is_turned, self._step = quarter >= 2, 1 if quarter & 1 else -1
            if self._is_turned:
                self._column = v
                self._aim(grid.across_x, grid.across_y, grid.down_x, grid.down_y)
                self._cast(u, low_u, high_u, low_v, high_v)
            else:
                self._column = u
                self._aim(grid.down_x, grid.down_y, grid.across_x, grid.across_y)
                self._cast(v, low_v, high_v, low_u, high_u)

    @native
    def _extent(self, x: float, y: float) -> float:
        return self._frontier.extent(self._from, x * self._grid.inverse, y * self._grid.inverse)

    @native
    def _aim(self, ahead_x: float, ahead_y: float, side_x: float, side_y: float) -> None:
        """Adds the quarter's first beam: the slopes from -1 to 1 in which the way may go on."""
        low: float = -1.0
        high: float = 1.0
        turn = self._from.turn
        for edge in range(2 if turn else 0):
            x = -turn * self._from.last_x if edge else turn * self._from.first_x
            y = -turn * self._from.last_y if edge else turn * self._from.first_y
            inside, gain = self._step * (x * ahead_y - y * ahead_x), x * side_y - y * side_x
            if gain > 0:
                low = max(low, -inside / gain - _SLOPE_SLACK)
            elif gain < 0:
                high = min(high, -inside / gain + _SLOPE_SLACK)
            elif inside < 0:
                return
        if low <= high:
            self._add_beam(0, low, high, 1.0, self._own)

    @native
    def _add_beam(self, row: float, low: float, high: float, left: float, medium: float) -> None:
        at = self._waiting
        if at == len(self._beam):
            self._beams = np.resize(self._beams, 2 * at)
            self._beam = float64s(self._beams)
        self._beam[at], self._beam[at + 1], self._beam[at + 2] = row, low, high
        self._beam[at + 3], self._beam[at + 4] = left, medium
        self._waiting += _BEAM

    @native
    def _cast(self, row: float, low_row: float, high_row: float, first: float, last: float) -> None:
        """Only corners between those rows, and between the columns `first` and `last`, count."""
        if not self._waiting:
            return
        step, column = self._step, self._column
        deepest = 1 + (high_row - row if step > 0 else row - low_row)
        near = min(max(row, low_row), high_row)
        self._beam[0] = floor(near) + 1 if step > 0 else -floor(-near) - 1
        while self._waiting:
            self._waiting -= _BEAM
            at = floor(self._beam[self._waiting])
            self._low, self._high = self._beam[self._waiting + 1], self._beam[self._waiting + 2]
            self._left, self._medium = self._beam[self._waiting + 3], self._beam[self._waiting + 4]
            depth = step * (at - row)
            while self._low <= self._high and 0 < depth < deepest:
                before, low, high = max(depth - 1, 0.0), self._low, self._high
                left = max(column + min(low * before, low * depth), first)
                right = min(column + max(high * before, high * depth), last)
                if left <= right:
                    self._sweep(at, floor(left), floor(right), depth)
                at += step
                depth = step * (at - row)

    @native
    def _sweep(self, row: Int, first: Int, last: Int, depth: float) -> None:
        """Offers the corners on the near side of a row, and parts the beam where the row's share
        changes. It goes on as its last part.
        """
        is_new: Bool = self._left <= self._from.hope
        run: float = self._medium
        stride: Int = _SIDE if self._is_turned else 1
        behind: Int = 1 if self._step > 0 else 0
        # The four cells round a corner are named by the one with the least u and v.
        mark: Int = 1 << _KIND_BITS + (behind if self._is_turned else 2 * behind)
        at: Int = 0
        self._grid.work += last - first + 2
        for column in range(first, last + 2):
            at += stride
            if column == first or not column & _SIDE - 1:
                at = (
                    self._window.find(row, column)
                    if self._is_turned
                    else self._window.find(column, row)
                )
            cell = self._window.cells[at]
            if cell & mark and column <= last and is_new:
                if self._is_turned:
                    self._among(row - behind, column)
                else:
                    self._among(column, row - behind)
            share = self._grid.kinds[(cell & _KIND_MASK) * _NUMBERS + _WAY]
            if share != run and (start := column - 0.5 - self._column) <= self._high * depth:
                self._part(row, start / depth, run)
                run = share
        # Beyond the columns that count, it is taken to meet nothing.
        if run != self._medium and (end := (last + 1.5 - self._column) / depth) < self._high:
            self._part(row, end, run)
        elif run != self._medium:
            self._left, self._medium = self._left_in(run), run
            if self._left == 0:
                self._low = self._high + 1

    @native
    def _part(self, row: Int, slope: float, share: float) -> None:
        """Splits off the beam up to a slope, where it meets tiles with this share."""
        if slope > self._low + _SLOPE_SLACK / 10 and (left := self._left_in(share)) > 0:
            self._add_beam(row + self._step, self._low, slope, left, share)
        self._low = max(self._low, slope)

    @native
    def _left_in(self, share: float) -> float:
        """Of the beam, in a tile with this share; 0 if it is too dim to follow for now."""
        left = self._left if share == self._medium else self._left * share
        if left > self._dimmest:
            return left
        self.put_off = max(self.put_off, left)
        return 0.0

    @native
    def _among(self, u: Int, v: Int) -> None:
        """Offers the corners among a cell, and those one step on in u, in v and in both."""
        grid = self._grid
        own, across = grid.number(u, v, _WAY), grid.number(u + 1, v, _WAY)
        down, both = grid.number(u, v + 1, _WAY), grid.number(u + 1, v + 1, _WAY)
        if (own == 0) + (across == 0) + (down == 0) + (both == 0) > 1 + grid.hex:
            return
        # The shares go round each point in the order of `Grid.corner`.
        for corner in range(6 if grid.hex else 4):
            if grid.hex and corner == 3:
                own, across, down = both, down, across
            if _is_detour(own, across, across if grid.hex else both, down):
                at = 8 * corner
                self._frontier.offer_corner(
                    self._from,
                    self._left,
                    self._number << 43 | (v & 0xFFFFF) << 23 | (u & 0xFFFFF) << 3 | corner,
                    grid.x_at(u, v) + grid.corner[at],
                    grid.y_at(u, v) + grid.corner[at + 1],
                    grid.corner[at + 2],
                    grid.corner[at + 3],
                    grid.corner[at + 4],
                    grid.corner[at + 5],
                    grid.corner[at + 6],
                    grid.corner[at + 7],
                )
            if grid.hex:
                own, across, down = across, down, own
            else:
                own, across, both, down = across, both, down, own


@native
def _is_detour(own: float, before: float, opposite: float, after: float) -> Bool:
    """Whether a way loses less in going round a cell's corner than in cutting across it."""
    across = (1.0 if own == before else own) * (1.0 if after == own else after)
    around = (1.0 if opposite == before else opposite) * (1.0 if after == opposite else after)
    return before > 0 and around > across
