"""What one lamp gives to a point, by the curves of Godot's shaders."""

import math

from ....protocol.columns import Floats
from ....protocol.typed import (
    Bool,
    Float64s,
    Int,
    flags,
    float32s,
    float64s,
    floor,
    int64s,
    native,
    sqrt,
)
from ...tables.lights import Glows, Lights

# Godot's floor under a distance, and under the way from a cone's axis to its rim.
_LEAST: float = 1e-4
# Within these no power of a distance overflows, nor its product with an energy.
_LEAST_DECAY: float = -6.0
_MOST_DECAY: float = 64.0
_MOST_ENERGY: float = 1e30
_FURTHEST_SHADE: float = 1000.0
_SINGLE_DIGITS: float = 2.0**24


@native
class Lamp:
    """A row of the lights, as it was when this was made."""

    id: Int
    name: str
    space: Int
    wall_mask: Int
    is_directional: Bool
    x: float
    y: float
    z: float
    reach: float
    """Nothing further from it is lit."""
    to_x: float
    to_y: float
    to_z: float
    """For a directional one: the way from any point to where its shadow ray ends."""
    _energy: float
    _decay: float
    _axis: tuple[float, float, float]
    _cone: float
    """1 less the cosine of half its angle, or -1 if it has no cone."""
    _rim_power: float
    _glow: "_Glow | None"

    def __init__(self, lights: Lights, glows: Glows, index: Int) -> None:
        at = float32s(lights.position)
        self.id, self.name = int64s(lights.id)[index], lights.name[index]
        self.space, self.wall_mask = int64s(lights.space)[index], int64s(lights.wall_mask)[index]
        self.is_directional = flags(lights.is_directional)[index]
        self.x, self.y, self.z = at[3 * index], at[3 * index + 1], at[3 * index + 2]
        self.reach = float64s(lights.range)[index]
        self._energy = min(max(float64s(lights.energy)[index], -_MOST_ENERGY), _MOST_ENERGY)
        self._decay = min(max(float64s(lights.decay)[index], _LEAST_DECAY), _MOST_DECAY)
        self._aim(lights, index)
        self._glow = None
        glow = int64s(lights.glow)[index]
        if glow:
            self._glow = _Glow(lights, glows.cells_of(glow), index)
        if self.is_directional:
            self.reach = math.inf

    @native
    def squared_distance(self, x: float, y: float, z: float) -> float:
        x, y, z = x - self.x, y - self.y, z - self.z
        return x * x + y * y + z * z

    @native
    def light_on(self, x: float, y: float, z: float) -> float:
        """With nothing in the way."""
        if self.is_directional or not self._energy:
            return self._energy
        glow: _Glow | None = self._glow
        if glow is not None:
            return self._energy * glow.at(x - self.x, y - self.y)
        distance = sqrt(self.squared_distance(x, y, z))
        if not distance < self.reach:
            return 0.0
        share = distance / self.reach
        share = 1 - share * share * share * share
        share *= share * _power(max(distance, _LEAST), -self._decay)
        if self._cone >= 0 and distance > 0:
            share *= self._in_cone(x - self.x, y - self.y, z - self.z, distance)
        return self._energy * share

    @native
    def _in_cone(self, x: float, y: float, z: float, distance: float) -> float:
        along: float = x * self._axis[0] + y * self._axis[1] + z * self._axis[2]
        aside = 1 - along / distance
        if not aside < self._cone:
            return 0.0
        return 1 - _power(max(aside / self._cone, _LEAST), self._rim_power)

    @native
    def _aim(self, lights: Lights, index: Int) -> None:
        facing, angle = float32s(lights.facing), float64s(lights.angle)[index]
        x: float = facing[3 * index]
        y: float = facing[3 * index + 1]
        z: float = facing[3 * index + 2]
        length = sqrt(x * x + y * y + z * z)
        if length > 0:
            x, y, z = x / length, y / length, z / length
        self._axis = x, y, z
        far = self.reach if self.reach < math.inf else _FURTHEST_SHADE
        self.to_x, self.to_y, self.to_z = -x * far, -y * far, -z * far
        self._cone = _rounded(1 - math.cos(math.radians(angle / 2))) if angle < 360 else -1.0
        angle_decay = float64s(lights.angle_decay)[index]
        self._rim_power = 1 / angle_decay if angle_decay > 0 else math.inf


@native
class _Glow:
    """A 2D light's texture, where it lies."""

    _array: Floats
    _cells: Float64s
    _side: Int
    _x: float
    _y: float
    # From an offset to the cells' columns and rows.
    _column_x: float
    _column_y: float
    _row_x: float
    _row_y: float

    def __init__(self, lights: Lights, cells: Floats, index: Int) -> None:
        self._array, self._side = cells, math.isqrt(len(cells))
        self._cells = float64s(cells)
        centre = float32s(lights.centre)
        self._x, self._y = centre[3 * index], centre[3 * index + 1]
        across, down = float32s(lights.half_x), float32s(lights.half_y)
        a: float = across[3 * index]
        b: float = across[3 * index + 1]
        c: float = down[3 * index]
        d: float = down[3 * index + 1]
        scale = 0.0
        if a * d - b * c:
            scale = self._side / (2 * (a * d - b * c))
        else:
            self._side = 0
        self._column_x, self._column_y = d * scale, -c * scale
        self._row_x, self._row_y = -b * scale, a * scale

    @native
    def at(self, x: float, y: float) -> float:
        """At an offset from the lamp. It blends the four nearest cells."""
        x, y = x - self._x, y - self._y
        column = x * self._column_x + y * self._column_y + self._side / 2
        row = x * self._row_x + y * self._row_y + self._side / 2
        if not (0 <= column < self._side and 0 <= row < self._side):
            return 0.0
        column, row = max(column - 0.5, 0.0), max(row - 0.5, 0.0)
        top: Int = int(floor(row))
        upper = self._along(top, column)
        return upper + (self._along(min(top + 1, self._side - 1), column) - upper) * (row - top)

    @native
    def _along(self, row: Int, column: float) -> float:
        left: Int = int(floor(column))
        first = self._cells[row * self._side + left]
        second = self._cells[row * self._side + min(left + 1, self._side - 1)]
        return first + (second - first) * (column - left)


@native
def _power(base: float, exponent: float) -> float:
    """Of a base above 0. The usual exponents need no library, and no rounding."""
    if exponent == -1:
        return 1 / base
    if exponent == -2:
        return 1 / (base * base)
    return base if exponent == 1 else _rounded(math.pow(base, exponent))


@native
def _rounded(number: float) -> float:
    """To 24 bits, since platforms differ in the last ones of a power or a cosine."""
    fraction, exponent = math.frexp(number)
    return math.ldexp(floor(fraction * _SINGLE_DIGITS + 0.5) / _SINGLE_DIGITS, exponent)
