"""Which room a point is in.

A zone is a room, by its id, or the outside of a space, by the complement of the space's id without
its sign.
"""

import numpy as np

from ....protocol.columns import Floats, Ints
from ....protocol.constants import SKIN, SKIN_2D
from ....protocol.typed import Bool, Int, native, sqrt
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


def _pseudo_inverse(normals: Floats) -> Floats:
    """Of rows that are of length 1 or 0; nought if the former are not independent.

    numpy's own needs LAPACK, which is as large as all else that an exported game carries.
    """
    gram = np.eye(3) * (_dot(normals, normals) == 0)[..., None]
    gram += _dot(normals[:, :, None], normals[:, None])
    adjugate = np.cross(gram[:, [1, 2, 0]], gram[:, [2, 0, 1]])
    determinant = _dot(gram[:, 0], adjugate[:, 0])[:, None, None]
    columns = normals.transpose(0, 2, 1)[:, :, None]
    return _dot(columns, adjugate[:, None]) / np.where(determinant > 0, determinant, np.inf)


def _extents(halves: Floats) -> Floats:
    """How far each room goes from its centre along the world's axes: (rooms, 3).

    Along a side of no length it goes on for ever.
    """
    sides = np.sqrt(_dot(halves, halves))
    normals = np.nan_to_num(halves / np.where(sides > 0, sides, 1)[..., None])
    inverse = _pseudo_inverse(normals)
    is_bounded = np.abs(np.eye(3) - inverse @ normals).sum(axis=2) < 1e-12
    return np.where(is_bounded, _dot(np.abs(inverse), sides[:, None]) * _MARGIN, np.inf)


@native
class _Side:
    """One of a room's three sides. The lengths are times that of the side, which may be 0."""

    x: float
    y: float
    z: float
    square: float
    skin: float

    def __init__(self, half: Point, thickest_skin: float) -> None:
        self.x, self.y, self.z = half
        self.square = self.along(self.x, self.y, self.z)
        self.skin = min(thickest_skin, _SKIN_SHARE * sqrt(self.square)) * sqrt(self.square)

    @native
    def along(self, x: float, y: float, z: float) -> float:
        return self.x * x + self.y * y + self.z * z

    @native
    def holds(self, x: float, y: float, z: float, with_skin: Bool) -> Bool:
        return abs(self.along(x, y, z)) <= self.square + (self.skin if with_skin else 0.0)

    @native
    def length(self) -> float:
        """For a volume: a 2D room has no third side."""
        return sqrt(self.square) if self.square > 0 else 1.0


@native
class _Room:
    id: Int
    space: Int
    volume: float
    _centre_x: float
    _centre_y: float
    _centre_z: float
    _x: _Side
    _y: _Side
    _z: _Side

    def __init__(self, room: Int, space: Int, centre: Point, halves: list[Point]) -> None:
        self.id, self.space = room, space
        self._centre_x, self._centre_y, self._centre_z = centre
        skin = _SKIN if any(halves[2]) else _SKIN_2D
        self._x, self._y, self._z = [_Side(half, skin) for half in halves]
        self.volume = self._x.length() * self._y.length() * self._z.length()

    @native
    def holds(self, x: float, y: float, z: float, has_skin: Bool) -> Bool:
        x, y, z = x - self._centre_x, y - self._centre_y, z - self._centre_z
        return (
            self._x.holds(x, y, z, has_skin)
            and self._z.holds(x, y, z, has_skin)
            and self._y.holds(x, y, z, has_skin)
        )

    @native
    def level(self, x: float, y: float, z: float) -> Int:
        """-1 on the floor, 1 on the ceiling, and 0 between."""
        along = self._y.along(x - self._centre_x, y - self._centre_y, z - self._centre_z)
        rise = self._y.y * (1 if self._z.square > 0 else -1)  # In 2D, y runs down.
        if rise == 0 or abs(along) <= self._y.square - self._y.skin:
            return 0
        return 1 if (along > 0) == (rise > 0) else -1

    @native
    def is_only_near(self, x: float, y: float, z: float, is_on_a_floor: Bool) -> Bool:
        """Whether a point that it holds with its skin is neither inside it nor on its floor."""
        level = self.level(x, y, z)
        if level > 0 and is_on_a_floor:
            return True
        x, y, z = x - self._centre_x, y - self._centre_y, z - self._centre_z
        is_between_walls = self._x.holds(x, y, z, False) and self._z.holds(x, y, z, False)
        return not (is_between_walls and (level < 0 or self._y.holds(x, y, z, False)))


@native
class Zones:
    """An index of the rooms, which follows the rows that change."""

    ids: dict[int, int]
    """Of the rooms, by index."""
    _boxes: Boxes

    def __init__(self) -> None:
        self.ids, self._boxes = {}, Boxes()

    def update(self, rooms: Rooms, changed: Ints) -> list[int]:
        """Read the indices again. Returns the ids of the rooms that have come or gone."""
        before = set()
        for index in self.ids.keys() & changed.tolist():
            before.add(self.ids.pop(index))
            self._boxes.remove(index)
        indices = rooms.used_among(changed)
        rows = rooms.take(indices)
        halves = np.array([rows.half_x, rows.half_y, rows.half_z], np.float64).swapaxes(0, 1)
        columns = (indices, rows.id, rows.space, rows.centre, halves, _extents(halves))
        for index, room, space, centre, sides, extents in zip(
            *[column.tolist() for column in columns], strict=True
        ):
            self.ids[index] = room
            self._boxes.put(index, _Room(room, space, centre, sides), centre, extents)
        return list(before ^ set(rows.id.tolist()))

    @native
    def at(self, x: float, y: float, z: float, space: Int, has_skin: Bool) -> Int:
        """The smallest room round the point, of two alike the older, or else the outside.

        A point on a floor is in that room, and not in the one whose ceiling this is.
        """
        holders: list[_Room] = []
        is_on_a_floor = False
        room: _Room
        for room in self._boxes.round(x, y, z):
            if room.space == space and room.holds(x, y, z, has_skin):
                holders.append(room)
                is_on_a_floor = is_on_a_floor or room.level(x, y, z) < 0
        if len(holders) == 1:
            room = holders[0]
            return room.id
        ranks: list[tuple[bool, float, int]] = []
        for room in holders:
            is_only_near = has_skin and room.is_only_near(x, y, z, is_on_a_floor)
            ranks.append((is_only_near, room.volume, room.id))
        return min(ranks)[2] if ranks else outside_of(space)
