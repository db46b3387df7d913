"""The portals that let something through, by the zones that they join."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ....protocol.columns import Ints
from ....protocol.ids import NO_ID
from ...tables.entities import Portals, Rooms
from .boxes import Boxes
from .zones import outside_of

Point = tuple[float, float, float]


class Door(NamedTuple):
    """A portal, as seen from one of its sides."""

    id: int
    position: Point
    passing: float
    beyond: int


class Doors:
    """It follows the rows that change."""

    def __init__(self) -> None:
        self.of_zone: dict[int, dict[int, Door]] = {}
        """By index."""
        self._sides: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {}
        """By index: the rooms that the portal names, and the zones whose door it is.

        Tuples, which the garbage collector stops following, so a large level loads sooner.
        """
        self._naming: dict[int, set[int]] = {}
        """The indices of the portals that name each room."""
        self._boxes: dict[int, dict[float, Boxes]] = {}
        """For the zones that `near` was asked of, by radius: a box of that size round each door."""

    def naming(self, room_ids: Collection[int]) -> Ints:
        return np.array([index for room in room_ids for index in self._naming.get(room, ())], int)

    def update(self, portals: Portals, rooms: Rooms, changed: Ints) -> None:
        for index in changed.tolist():
            self._remove(index)
        indices = changed[changed < portals.size]
        indices = indices[portals.id[indices] != NO_ID]
        rows = portals.take(indices)
        passing = 1 - (rows.open_loss * rows.openness + rows.shut_loss * (1 - rows.openness))
        named = np.array([rows.room_a, rows.room_b]).T
        # A room that is gone is outside now.
        zones = np.where(rooms.holds(named), named, outside_of(rows.space)[:, None])
        # With a gain, which only a damaged file can hold, a way would go round for ever.
        columns = (indices, rows.id, *rows.position.T, np.minimum(passing, 1), *named.T, *zones.T)
        for index, portal, x, y, z, share, room_a, room_b, one, other in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            position, ends = (x, y, z), (room_a, room_b)
            is_way = share > 0 and one != other
            self._sides[index] = ends, (one, other) if is_way else ()
            for room in ends:
                self._naming.setdefault(room, set()).add(index)
            if is_way:
                self._add(one, index, Door(portal, position, share, other))
                self._add(other, index, Door(portal, position, share, one))

    def near(self, zone: int, centre: Point, reach: float) -> list[Door]:
        """A zone's doors within reach, and some others."""
        doors = self.of_zone[zone]
        if math.isinf(reach):
            return list(doors.values())
        # Rounded up to a few sizes, so that pings of different radii find the same boxes.
        radius = 0.49 * 4.0 ** ((math.frexp(reach / 0.48)[1] + 1) // 2)
        by_radius = self._boxes.setdefault(zone, {})
        if radius not in by_radius:
            by_radius[radius] = Boxes()
            for index, door in doors.items():
                by_radius[radius].put(index, door.position, [radius] * 3)
        return [doors[index] for index in by_radius[radius].round([centre])[0]]

    def are_joined(self, start: int, goal: int) -> bool:
        """Whether any way leads from one zone to another."""
        seen, waiting = {start}, [start]
        while waiting and goal not in seen:
            found = {door.beyond for door in self.of_zone.get(waiting.pop(), {}).values()} - seen
            seen |= found
            waiting += found
        return goal in seen

    def _add(self, zone: int, index: int, door: Door) -> None:
        self.of_zone.setdefault(zone, {})[index] = door
        for radius, boxes in self._boxes.get(zone, {}).items():
            boxes.put(index, door.position, [radius] * 3)

    def _remove(self, index: int) -> None:
        named, zones = self._sides.pop(index, ((), ()))
        for room in set(named):
            self._naming[room].remove(index)
            if not self._naming[room]:
                del self._naming[room]
        for zone in zones:
            del self.of_zone[zone][index]
            for boxes in self._boxes.get(zone, {}).values():
                boxes.remove(index)
            if not self.of_zone[zone]:
                del self.of_zone[zone]
                self._boxes.pop(zone, None)
