"""Finds the corners that a way could go to next, by casting the shadows of tiles from its end.

Only the middle line of each row of cells casts a shadow, which holds for hexagons as for squares.
So a few hidden corners are found too, and the search follows the line to each before it counts.
"""

from .....protocol.tiles import OfKind
from .....protocol.typed import Bool, Int, floor, native, sqrt
from ...tiles.doors import FlatDoor
from ...tiles.grid import CLEARANCE, Grid
from .bends import Bend, Stop

_WAY: Int = OfKind.WAY
_CLEARANCE: float = CLEARANCE
_THIRD: float = 1 / 3
# Widens a shadow, so that one which runs along a wall has any width at all.
_SLOPE_SLACK: float = 1e-6


@native
class Corners:
    found: list[Bend]
    _from: Bend
    _reach: float
    _stop: Stop
    _grid: Grid
    _grid_number: Int
    _is_turned: Bool
    """Whether rows are those of one u. Cells along a row are its columns, either way."""

    def __init__(self) -> None:
        self._stop = Stop()

    @native
    def begin(self, bend: Bend, reach: float) -> None:
        self.found, self._from, self._reach = [], bend, reach

    @native
    def of_door(self, door: FlatDoor, number: Int, clearance: float) -> None:
        long = 1 + clearance / sqrt(door.long_x * door.long_x + door.long_y * door.long_y)
        short = 1 + clearance / sqrt(door.short_x * door.short_x + door.short_y * door.short_y)
        for corner in range(4):
            end, face = 1.0 if corner & 1 else -1.0, 1.0 if corner & 2 else -1.0
            long_x, long_y = end * door.long_x, end * door.long_y
            short_x, short_y = face * door.short_x, face * door.short_y
            self._stop.place(
                door.x + long_x + short_x,
                door.y + long_y + short_y,
                door.x + long_x * long + short_x * short,
                door.y + long_y * long + short_y * short,
            )
            self._add(-2 - 4 * number - corner, -long_x, -long_y, -short_x, -short_y)

    @native
    def of_grid(self, grid: Grid, number: Int, opaque: float) -> None:
        """A tile casts a shadow if it lets no more than `opaque` pass, unless the way is in it."""
        self._grid, self._grid_number = grid, number
        own = grid.share_at(self._from.foot_x, self._from.foot_y, _WAY)
        for quarter in range(4):
            self._is_turned = quarter >= 2
            self._cast(1 if quarter & 1 else -1, opaque, own)

    @native
    def _cast(self, step: Int, opaque: float, own: float) -> None:
        """Over a quarter of the plane, where a direction is the columns passed for each row."""
        grid, bend = self._grid, self._from
        row, column = grid.v_at(bend.foot_x, bend.foot_y), grid.u_at(bend.foot_x, bend.foot_y)
        ahead_x, ahead_y, side_x, side_y = grid.down_x, grid.down_y, grid.across_x, grid.across_y
        low_row, high_row, low_column, high_column = (
            grid.low_v,
            grid.high_v,
            grid.low_u,
            grid.high_u,
        )
        if self._is_turned:
            row, column = column, row
            ahead_x, ahead_y, side_x, side_y = side_x, side_y, ahead_x, ahead_y
            low_row, high_row, low_column, high_column = low_column, high_column, low_row, high_row
        low: float
        high: float
        low, high = _directions(bend, step * ahead_x, step * ahead_y, side_x, side_y)
        rows = self._reach * sqrt(side_x * side_x + side_y * side_y) / grid.cell_area
        last = min(rows, high_row + 1 - row if step > 0 else row - low_row + 1)
        if low > high or last <= 0:
            return
        # The first row ahead, unless the tiles begin further on.
        near = min(max(row, low_row - 1.0), high_row + 1.0)
        beams = [(floor(near) + 1 if step > 0 else -floor(-near) - 1, low, high)]
        at: Int
        while beams:
            at, low, high = beams.pop()
            while low <= high and (depth := step * (at - row)) < last + 1:
                before = max(depth - 1, 0.0)
                left = max(column + min(low * before, low * depth), low_column - 1.0)
                right = min(column + max(high * before, high * depth), high_column + 0.9)
                if left <= right:
                    self._scan(min(at, at - step), floor(left), floor(right))
                left = min(max(column + low * depth + 0.5, low_column + 0.0), high_column + 1.0)
                right = max(min(column + high * depth + 0.5, high_column + 0.5), low_column - 1.0)
                for cell in range(floor(left), floor(right) + 1):
                    share = self._share(cell, at)
                    if share <= opaque and share != own:
                        if (shadow := (cell - 0.5 - column) / depth) > low + _SLOPE_SLACK / 10:
                            beams.append((at + step, low, shadow))
                        low = (cell + 0.5 - column) / depth
                at += step

    @native
    def _share(self, column: Int, row: Int) -> float:
        if self._is_turned:
            return self._grid.number(row, column, _WAY)
        return self._grid.number(column, row, _WAY)

    @native
    def _scan(self, row: Int, first: Int, last: Int) -> None:
        """The corners among each four cells, of this row and the next."""
        self._grid.work += last - first + 1
        near, far = self._share(first, row), self._share(first, row + 1)
        for column in range(first, last + 1):
            next_near, next_far = self._share(column + 1, row), self._share(column + 1, row + 1)
            is_straight = (near == next_near and far == next_far) or (
                near == far and next_near == next_far
            )
            if not is_straight or (self._grid.hex and near != next_far):
                if self._is_turned:
                    self._among(row, column, near, far, next_near, next_far)
                else:
                    self._among(column, row, near, next_near, far, next_far)
            near, far = next_near, next_far

    @native
    def _among(self, u: Int, v: Int, own: float, across: float, down: float, both: float) -> None:
        """From the shares of a cell, and of those one step on in u, in v and in both."""
        if not self._grid.hex:
            for cell in range(4):
                if _is_detour(own, across, both, down):
                    # As the shares go round the corner, so does the offset of the first.
                    off_u, off_v = 0.5 if 0 < cell < 3 else -0.5, 0.5 if cell > 1 else -0.5
                    self._of_cell(u, v, cell, 0.5, off_u, off_v, -off_v, off_u)
                own, across, both, down = across, both, down, own
            return
        for cell in range(6):
            if cell == 3:
                own, across, down = both, down, across
            if _is_detour(own, across, across, down):
                sign = -_THIRD if cell < 3 else _THIRD
                off_u, off_v = (
                    -2 * sign if cell % 3 == 1 else sign,
                    -2 * sign if cell % 3 == 2 else sign,
                )
                self._of_cell(u, v, cell, 0.5 + sign / 2, off_u, off_v, -off_u - off_v, off_u)
            own, across, down = across, down, own

    @native
    def _of_cell(
        self,
        u: Int,
        v: Int,
        cell: Int,
        within: float,
        off_u: float,
        off_v: float,
        next_u: float,
        next_v: float,
    ) -> None:
        """A corner, with the offsets from it to its cell's centre and to that of the next."""
        grid = self._grid
        # A little askew, since straight away from a hexagon is along the edge of two others.
        foot_u = u + within - (2 * off_u + grid.hex * next_u) * _CLEARANCE
        foot_v = v + within - (2 * off_v + grid.hex * next_v) * _CLEARANCE
        x, y = grid.x_at(u + within, v + within), grid.y_at(u + within, v + within)
        self._stop.place(x, y, grid.x_at(foot_u, foot_v), grid.y_at(foot_u, foot_v))
        left_u, left_v = off_u + next_u, off_v + next_v
        right_u, right_v = (1 - grid.hex) * off_u - next_u, (1 - grid.hex) * off_v - next_v
        self._add(
            self._grid_number << 43 | (v & 0xFFFFF) << 23 | (u & 0xFFFFF) << 3 | cell,
            left_u * grid.across_x + left_v * grid.down_x,
            left_u * grid.across_y + left_v * grid.down_y,
            right_u * grid.across_x + right_v * grid.down_x,
            right_u * grid.across_y + right_v * grid.down_y,
        )

    @native
    def _add(
        self, corner: Int, left_x: float, left_y: float, right_x: float, right_y: float
    ) -> None:
        stop = self._stop
        if corner != self._from.corner and self._from.distance_to(stop.x, stop.y) <= self._reach:
            bend: Bend | None = self._from.go_on(stop, left_x, left_y, right_x, right_y)
            if bend is not None:
                bend.corner = corner
                self.found.append(bend)


@native
def _directions(
    bend: Bend, ahead_x: float, ahead_y: float, side_x: float, side_y: float
) -> tuple[float, float]:
    """Of those from -1 to 1, the least and the greatest in which a way may go on."""
    low: float = -1.0
    high: float = 1.0
    for edge in range(2 if bend.turn else 0):
        x = -bend.turn * bend.last_x if edge else bend.turn * bend.first_x
        y = -bend.turn * bend.last_y if edge else bend.turn * bend.first_y
        inside, gain = x * ahead_y - y * ahead_x, x * side_y - y * side_x
        if gain > 0:
            low = max(low, -inside / gain - _SLOPE_SLACK)
        elif gain < 0:
            high = min(high, -inside / gain + _SLOPE_SLACK)
        elif inside < 0:
            high = -2.0
    return low, high


@native
def _is_detour(own: float, before: float, opposite: float, after: float) -> Bool:
    """Whether a way loses less in going round a cell's corner than in cutting across it."""
    across = (1.0 if own == before else own) * (1.0 if after == own else after)
    around = (1.0 if opposite == before else opposite) * (1.0 if after == opposite else after)
    return before > 0 and around > across
