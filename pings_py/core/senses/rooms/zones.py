"""Which room a point is in.

A zone is a room, by its id, or the outside of a space, by the complement of the space's id without
its sign.
"""

import numpy as np

from ....protocol.columns import Columns, Floats, Ints, column
from ....protocol.constants import SKIN, SKIN_2D
from ....protocol.typed import (
    Bool,
    Float32s,
    Int,
    float32s,
    int64s,
    native,
    new_int64s,
    sqrt,
)
from ...tables.entities import Rooms
from .boxes import Boxes

_WITHOUT_SIGN: Int = 0x7FFF_FFFF_FFFF_FFFF
# Room for the skin and for rounding round a box in the index.
_MARGIN = 1.03
# A point within the skin of a room is in it, unless it is inside another.
# The skin is at most this share of the room.
_SKIN_SHARE: float = 0.02
_SKIN: float = SKIN
_SKIN_2D: float = SKIN_2D


class Apart(Columns):
    """Pairs whose ends lie in different zones. `row` is the pair's."""

    row: Ints = column(np.int64)
    pulse: Ints = column(np.int64)
    reach: Floats = column(np.float64)
    from_zone: Ints = column(np.int64)
    to_zone: Ints = column(np.int64)
    place: Floats = column(np.float32, width=3)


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
        self._boxes = Boxes()
        self.ids: dict[int, int] = {}
        """Of the rooms, by index."""

    def update(self, rooms: Rooms, changed: Ints) -> list[int]:
        """Read the indices again. Returns the ids of the rooms that have come or gone."""
        before = set()
        for index in self.ids.keys() & changed.tolist():
            before.add(self.ids.pop(index))
            self._boxes.remove(index)
        indices = rooms.used_among(changed)
        self.ids.update(zip(indices.tolist(), rooms.id[indices].tolist(), strict=True))
        extents = _extents(_halves(rooms, indices)).tolist()
        for box in zip(indices.tolist(), rooms.centre[indices].tolist(), extents, strict=True):
            self._boxes.put(*box)
        return list(before ^ set(rooms.id[indices].tolist()))

    def of(self, rooms: Rooms, points: Floats, spaces: Ints, *, has_skin: bool) -> Ints:
        """The smallest room round each point, of two alike the older, or else the outside.

        A point on a floor is in that room, and not in the one whose ceiling this is.
        """
        keys, counts = self._boxes.round(points.tolist())
        fit, zones = _Fit(rooms, has_skin), new_int64s(len(counts))
        point, space, zone = float32s(points), int64s(spaces), int64s(zones)
        ids, own_space = int64s(rooms.id), int64s(rooms.space)
        end = 0
        index: Int
        for each in range(len(zone)):
            start, end = end, end + counts[each]
            holders, is_on_a_floor = [], False
            for index in keys[start:end]:
                if own_space[index] == space[each] and fit.holds(index, point, 3 * each):
                    holders.append((fit.is_only_near, fit.volume, ids[index], fit.is_on_ceiling))
                    is_on_a_floor |= fit.is_on_floor
            if is_on_a_floor:
                holders = [(near or top, volume, room, top) for near, volume, room, top in holders]
            zone[each] = min(holders)[2] if holders else outside_of(space[each])
        return zones


@native
class _Fit:
    """How a point lies in a room. The attributes are of the last one that `holds` it."""

    is_only_near: Bool
    """In the skin, and not on the floor."""
    is_on_floor: Bool
    is_on_ceiling: Bool
    volume: float
    _has_skin: Bool
    _centre: Float32s
    _x: Float32s
    _y: Float32s
    _z: Float32s

    def __init__(self, rooms: Rooms, has_skin: Bool) -> None:
        self._has_skin, self._centre = has_skin, float32s(rooms.centre)
        self._x, self._y = float32s(rooms.half_x), float32s(rooms.half_y)
        self._z = float32s(rooms.half_z)

    @native
    def holds(self, room: Int, points: Float32s, point: Int) -> Bool:
        at, centre = 3 * room, self._centre
        x, y = points[point] - centre[at], points[point + 1] - centre[at + 1]
        z = points[point + 2] - centre[at + 2]
        is_3d: Bool = _along(self._z, at, self._z[at], self._z[at + 1], self._z[at + 2]) > 0
        self.is_only_near, self.volume = False, 1.0
        for side in range(3):
            half: Float32s = self._x if side == 0 else self._y if side == 1 else self._z
            # These three are lengths along the side, times that side's.
            square = _along(half, at, half[at], half[at + 1], half[at + 2])
            along, skin = _along(half, at, x, y, z), 0.0
            if self._has_skin:
                skin = min(_SKIN if is_3d else _SKIN_2D, _SKIN_SHARE * sqrt(square)) * sqrt(square)
            if not abs(along) <= square + skin:
                return False
            if side == 1:
                upwards = half[at + 1] if is_3d else -half[at + 1]  # In 2D, y runs down.
                height = along if upwards > 0 else -along if upwards < 0 else 0.0
                self.is_on_floor, self.is_on_ceiling = (
                    height < skin - square,
                    height > square - skin,
                )
            self.is_only_near |= abs(along) > square and not (side == 1 and self.is_on_floor)
            self.volume *= sqrt(square) if square > 0 else 1.0  # A 2D room has no third side.
        return True


@native
def _along(half: Float32s, at: Int, x: float, y: float, z: float) -> float:
    return half[at] * x + half[at + 1] * y + half[at + 2] * z


def _halves(rooms: Rooms, indices: Ints) -> Floats:
    """(rooms, sides, 3)"""
    sides = [half.take(indices, 0) for half in (rooms.half_x, rooms.half_y, rooms.half_z)]
    return np.array(sides, np.float64).swapaxes(0, 1)
