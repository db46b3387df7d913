"""The portals that let something through, by the zones that they join."""

import math
from typing import TypeAlias

from ....protocol.columns import Ints
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import Int, Int64s, float32s, float64s, int64s, native, sqrt
from ...tables.entities import Portals, Rooms
from .boxes import Boxes
from .zones import outside_of

_INDEX_MASK: Int = INDEX_MASK

Point: TypeAlias = tuple[float, float, float]


@native
class Place:
    """A point in a zone."""

    zone: int
    x: float
    y: float
    z: float

    @native
    def point(self) -> Point:
        return self.x, self.y, self.z

    @native
    def distance_to(self, other: "Place") -> float:
        """Not by math.hypot, whose rounding isn't that of every Python."""
        x, y, z = other.x - self.x, other.y - self.y, other.z - self.z
        return sqrt(x * x + y * y + z * z)


@native
class Door(Place):
    """A portal, as seen from one of its sides. Its zone is the one beyond."""

    id: int
    passing: float

    def __init__(
        self, portal: int, passing: float, zone: int, x: float, y: float, z: float
    ) -> None:
        self.id, self.passing, self.zone = portal, passing, zone
        self.x, self.y, self.z = x, y, z


@native
class Doors:
    """It follows the rows that change."""

    of_zone: dict[int, dict[int, Door]]
    """By index."""
    _sides: dict[int, tuple[int, int]]
    """By index: the two zones whose door it is."""
    _boxes: dict[int, dict[float, Boxes]]
    """For the zones that `near` was asked of, by radius: a box of that size round each door."""

    def __init__(self) -> None:
        self.of_zone, self._sides, self._boxes = {}, {}, {}

    @native
    def update(self, portals: Portals, rooms: Rooms, changed: Ints) -> None:
        ids, space, room_ids = int64s(portals.id), int64s(portals.space), int64s(rooms.id)
        room_a, room_b = int64s(portals.room_a), int64s(portals.room_b)
        open_loss, shut_loss = float64s(portals.open_loss), float64s(portals.shut_loss)
        openness, at = float64s(portals.openness), float32s(portals.position)
        indices = int64s(changed)
        for row in range(len(indices)):
            index = indices[row]
            self._remove(index)
            if index >= len(ids) or not ids[index]:
                continue
            loss = open_loss[index] * openness[index] + shut_loss[index] * (1 - openness[index])
            one = _zone_of(room_a[index], room_ids, space[index])
            other = _zone_of(room_b[index], room_ids, space[index])
            if 1 - loss > 0 and one != other:
                # With a gain, which only a damaged file can hold, a way would go round for ever.
                share = min(1 - loss, 1.0)
                x, y, z = at[3 * index], at[3 * index + 1], at[3 * index + 2]
                self._sides[index] = one, other
                self._add(one, index, Door(ids[index], share, other, x, y, z))
                self._add(other, index, Door(ids[index], share, one, x, y, z))

    @native
    def near(self, zone: int, centre: Place, reach: float) -> list[Door]:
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
                by_radius[radius].put(index, door, door.point(), [radius] * 3)
        return by_radius[radius].round(centre.x, centre.y, centre.z)

    def are_joined(self, start: int, goal: int) -> bool:
        """Whether any way leads from one zone to another."""
        seen, waiting = {start}, [start]
        while waiting and goal not in seen:
            found = {door.zone for door in self.of_zone.get(waiting.pop(), {}).values()} - seen
            seen |= found
            waiting += found
        return goal in seen

    @native
    def _add(self, zone: int, index: int, door: Door) -> None:
        self.of_zone.setdefault(zone, {})[index] = door
        if zone in self._boxes:
            for radius, boxes in self._boxes[zone].items():
                boxes.put(index, door, door.point(), [radius] * 3)

    @native
    def _remove(self, index: int) -> None:
        for zone in self._sides.pop(index, ()):
            del self.of_zone[zone][index]
            if zone in self._boxes:
                for boxes in self._boxes[zone].values():
                    boxes.remove(index)
            if not self.of_zone[zone]:
                del self.of_zone[zone]
                self._boxes.pop(zone, None)


@native
def _zone_of(room: Int, room_ids: Int64s, space: Int) -> Int:
    """A room that is gone is outside now."""
    index = room & _INDEX_MASK
    if room and index < len(room_ids) and room_ids[index] == room:
        return room
    return outside_of(space)
