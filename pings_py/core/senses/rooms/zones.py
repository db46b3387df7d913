"""Which room a point is in.

A zone is a room, by its id, or the outside of a space, by the complement of the space's id without
its sign.
"""

import numpy as np

from ....protocol.columns import Floats, Ints
from ....protocol.constants import SKIN, SKIN_2D
from ....protocol.typed import Bool, Float32s, Int, Int64s, float32s, int64s, native, sqrt
from ...tables.entities import Rooms
from .boxes import Boxes, Point

_WITHOUT_SIGN: Int = (1 << 63) - 1
# Room for the skin and for rounding round a box in the index.
_MARGIN = 1.03
# A point within the skin of a room is in it, unless it is inside another.
_SKIN: float = SKIN
_SKIN_2D: float = SKIN_2D
# The skin is at most this share of the room.
_SKIN_SHARE: float = 0.02


@native
def outside_of(space: Int) -> Int:
    return ~(space & _WITHOUT_SIGN)


def _dot(first: Floats, second: Floats) -> Floats:
    """Along the last axis, summed in one fixed order so that every machine agrees."""
    terms = first * second
    total: Floats = terms[..., 0] + terms[..., 1] + terms[..., 2]
    return total


def _extents(halves: Floats) -> Floats:
    """How far each room goes from its centre along the world's axes: (rooms, 3).

    Along a side of no length it goes on for ever.
    """
    sides = np.sqrt(_dot(halves, halves))
    normals = np.nan_to_num(halves / np.where(sides > 0, sides, 1)[..., None])
    inverse = np.linalg.pinv(normals)
    is_bounded = np.abs(np.eye(3) - inverse @ normals).sum(axis=2) < 1e-12
    return np.where(is_bounded, _dot(np.abs(inverse), sides[:, None]) * _MARGIN, np.inf)


class Zones:
    """An index of the rooms, which follows the rows that change."""

    def __init__(self) -> None:
        self.boxes = Boxes()
        self.ids: dict[int, int] = {}
        """Of the rooms, by index."""

    def update(self, rooms: Rooms, changed: Ints) -> list[int]:
        """Read the indices again. Returns the ids of the rooms that have come or gone."""
        before = set()
        for index in self.ids.keys() & changed.tolist():
            before.add(self.ids.pop(index))
            self.boxes.remove(index)
        indices = rooms.used_among(changed)
        self.ids.update(zip(indices.tolist(), rooms.id[indices].tolist(), strict=True))
        extents = _extents(_halves(rooms, indices)).tolist()
        for box in zip(indices.tolist(), rooms.centre[indices].tolist(), extents, strict=True):
            self.boxes.put(*box)
        return list(before ^ set(rooms.id[indices].tolist()))


@native
class _Side:
    """One of each room's three sides, and how a point lies along it in the room last measured.

    The lengths are times that of the side, which may be 0.
    """

    _halves: Float32s
    along: float
    square: float

    def __init__(self, halves: Floats) -> None:
        self._halves = float32s(halves)

    @native
    def measure(self, index: Int, x: float, y: float, z: float) -> None:
        half_x, half_y = self._halves[3 * index], self._halves[3 * index + 1]
        half_z = self._halves[3 * index + 2]
        self.along = half_x * x + half_y * y + half_z * z
        self.square = half_x * half_x + half_y * half_y + half_z * half_z

    @native
    def rise(self, index: Int) -> float:
        return self._halves[3 * index + 1]

    @native
    def skin(self, thickest: float) -> float:
        return min(thickest, _SKIN_SHARE * sqrt(self.square)) * sqrt(self.square)

    @native
    def holds(self, skin: float) -> Bool:
        return abs(self.along) <= self.square + self.skin(skin)

    @native
    def length(self) -> float:
        """For a volume: a 2D room has no third side."""
        return sqrt(self.square) if self.square > 0 else 1.0


@native
class Finder:
    """Finds the zones of points, while the rooms stay as they are."""

    _boxes: Boxes
    _has_skin: Bool
    _id: Int64s
    _space: Int64s
    _centre: Float32s
    _x: _Side
    _y: _Side
    _z: _Side

    def __init__(self, zones: Zones, rooms: Rooms, has_skin: Bool) -> None:
        self._boxes, self._has_skin = zones.boxes, has_skin
        self._id, self._space = int64s(rooms.id), int64s(rooms.space)
        self._centre = float32s(rooms.centre)
        self._x, self._y, self._z = _Side(rooms.half_x), _Side(rooms.half_y), _Side(rooms.half_z)

    def zone_at(self, point: Point, space: Int) -> Int:
        """The smallest room round the point, of two alike the older, or else the outside.

        A point on a floor is in that room, and not in the one whose ceiling this is.
        """
        x, y, z = float(point[0]), float(point[1]), float(point[2])
        holders = []
        is_on_a_floor = False
        index: Int
        for index in self._boxes.round(x, y, z):
            if self._space[index] == space and self._holds(index, x, y, z):
                holders.append(index)
                is_on_a_floor = is_on_a_floor or self._level(index) < 0
        best = None
        for index in holders:
            self._holds(index, x, y, z)
            volume = self._x.length() * self._y.length() * self._z.length()
            rank = (self._is_only_near(index, is_on_a_floor), volume, self._id[index])
            best = min(best, rank) if best else rank
        return best[2] if best else outside_of(space)

    @native
    def _holds(self, index: Int, x: float, y: float, z: float) -> Bool:
        """Also measures the sides, for the methods below."""
        x -= self._centre[3 * index]
        y -= self._centre[3 * index + 1]
        z -= self._centre[3 * index + 2]
        self._x.measure(index, x, y, z)
        self._y.measure(index, x, y, z)
        self._z.measure(index, x, y, z)
        skin = self._skin()
        return self._x.holds(skin) and self._y.holds(skin) and self._z.holds(skin)

    @native
    def _skin(self) -> float:
        if not self._has_skin:
            return 0.0
        return _SKIN if self._z.square > 0 else _SKIN_2D

    @native
    def _level(self, index: Int) -> Int:
        """-1 on the floor, 1 on the ceiling, and 0 between."""
        rise = self._y.rise(index) * (1 if self._z.square > 0 else -1)  # In 2D, y runs down.
        if rise == 0 or abs(self._y.along) <= self._y.square - self._y.skin(self._skin()):
            return 0
        return 1 if (self._y.along > 0) == (rise > 0) else -1

    @native
    def _is_only_near(self, index: Int, is_on_a_floor: Bool) -> Bool:
        """Whether the point is neither inside the room nor on its floor."""
        level = self._level(index)
        if level > 0 and is_on_a_floor and self._has_skin:
            return True
        return not (self._x.holds(0) and self._z.holds(0) and (level < 0 or self._y.holds(0)))


def _halves(rooms: Rooms, indices: Ints) -> Floats:
    """(rooms, sides, 3)"""
    sides = [half.take(indices, 0) for half in (rooms.half_x, rooms.half_y, rooms.half_z)]
    return np.array(sides, np.float64).swapaxes(0, 1)
