"""Which room a point is in.

A zone is a room, by its id, or the outside of a space, by the complement of the space's id without
its sign.
"""

import numpy as np

from ....protocol.columns import Columns, Floats, Ints, column
from ....protocol.constants import SKIN, SKIN_2D
from ...tables.entities import Rooms
from .boxes import Boxes

_WITHOUT_SIGN = (1 << 63) - 1
# Points are tested in blocks, which bounds the memory where many rooms overlap.
_BLOCK = 1024
# Room for the skin and for rounding round a box in the index.
_MARGIN = 1.03
# A point within the skin of a room is in it, unless it is inside another.
# The skin is at most this share of the room.
_SKIN_SHARE = 0.02


class Apart(Columns):
    """Pairs whose ends lie in different zones. `row` is the pair's."""

    row: Ints = column(np.int64)
    pulse: Ints = column(np.int64)
    reach: Floats = column(np.float64)
    from_zone: Ints = column(np.int64)
    to_zone: Ints = column(np.int64)
    place: Floats = column(np.float32, width=3)


def outside_of(spaces: Ints) -> Ints:
    return ~(spaces & _WITHOUT_SIGN)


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
        zones = outside_of(spaces)
        for start in range(0, len(points), _BLOCK):
            keys, counts = self._boxes.round(points[start : start + _BLOCK].tolist())
            index = np.array(keys, np.int64)
            point = np.arange(start, start + len(counts)).repeat(counts)
            halves = _halves(rooms, index)
            squares = _dot(halves, halves)
            offset = np.subtract(points.take(point, 0), rooms.centre.take(index, 0), dtype=float)
            # Like `squares` and `skins`, these are lengths along each side, times that side's.
            along = _dot(halves, offset[:, None])
            skins = _skins(squares) * has_skin
            inside = (np.abs(along) <= squares + skins).all(axis=1)
            rows = (inside & (rooms.space[index] == spaces[point])).nonzero()[0]
            claims = _claims(*(each[rows] for each in (point, halves, along, squares, skins)))
            # A 2D room has no third side.
            volumes = np.sqrt(np.where(squares > 0, squares, 1)[rows]).prod(axis=1)
            point, ids = point[rows], rooms.id[index[rows]]
            order = np.lexsort((ids, volumes, -claims * has_skin, point))
            smallest = order[run_starts(point)]
            zones[point[smallest]] = ids[smallest]
        return zones


def _skins(squares: Floats) -> Floats:
    sides = np.sqrt(squares)
    skin = np.where(sides[:, 2:] > 0, SKIN, SKIN_2D)
    skins: Floats = np.minimum(skin, _SKIN_SHARE * sides) * sides
    return skins


def _claims(point: Ints, halves: Floats, along: Floats, squares: Floats, skins: Floats) -> Ints:
    """1 for a room that has its point inside or on its floor, and 0 for one that is only near."""
    upwards = np.sign(halves[:, 1, 1]) * np.where(squares[:, 2] > 0, 1, -1)  # In 2D, y runs down.
    height, top = along[:, 1] * upwards, squares[:, 1] - skins[:, 1]
    within = np.abs(along) <= squares
    on_floor, on_ceiling = height < -top, height > top
    within[:, 1] |= on_floor
    if on_ceiling.any():
        within[:, 1] &= ~(on_ceiling & np.isin(point, point[on_floor]))
    return np.where(within.all(axis=1), 1, 0)


def _halves(rooms: Rooms, indices: Ints) -> Floats:
    """(rooms, sides, 3)"""
    sides = [half.take(indices, 0) for half in (rooms.half_x, rooms.half_y, rooms.half_z)]
    return np.array(sides, np.float64).swapaxes(0, 1)


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    is_first = np.empty(len(values), bool)
    is_first[:1] = True
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first.nonzero()[0]
