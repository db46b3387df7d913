"""The portals that let something through, by the zones that they join."""

import math

from ....protocol.columns import Ints
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import Int, Int64s, float32s, float64s, int64s, native
from ...tables.entities import Portals, Rooms
from .boxes import Boxes
from .ways import Door, Point
from .zones import outside_of

_INDEX_MASK: Int = INDEX_MASK


class Doors:
    """It follows the rows that change."""

    def __init__(self) -> None:
        self.of_zone: dict[int, dict[int, Door]] = {}
        """By index."""
        self._sides: dict[int, tuple[int, int]] = {}
        """By index: the two zones whose door it is."""
        self._boxes: dict[int, dict[float, Boxes]] = {}
        """For the zones that `near` was asked of, by radius: a box of that size round each door."""

    def update(self, portals: Portals, rooms: Rooms, changed: Ints) -> None:
        for gone in changed.tolist():
            self._remove(gone)
        rows = portals.take(portals.used_among(changed))
        ids, space, room_ids = int64s(rows.id), int64s(rows.space), int64s(rooms.id)
        room_a, room_b = int64s(rows.room_a), int64s(rows.room_b)
        open_loss, shut_loss = float64s(rows.open_loss), float64s(rows.shut_loss)
        openness, at = float64s(rows.openness), float32s(rows.position)
        for row in range(len(ids)):
            loss = open_loss[row] * openness[row] + shut_loss[row] * (1 - openness[row])
            one = _zone_of(room_a[row], room_ids, space[row])
            other = _zone_of(room_b[row], room_ids, space[row])
            if 1 - loss > 0 and one != other:
                # With a gain, which only a damaged file can hold, a way would go round for ever.
                share, index = min(1 - loss, 1.0), ids[row] & _INDEX_MASK
                position = (at[3 * row], at[3 * row + 1], at[3 * row + 2])
                self._sides[index] = one, other
                self._add(one, index, Door(ids[row], position, share, other))
                self._add(other, index, Door(ids[row], position, share, one))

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
        return [doors[index] for index in by_radius[radius].round(*centre)]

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
        for zone in self._sides.pop(index, ()):
            del self.of_zone[zone][index]
            for boxes in self._boxes.get(zone, {}).values():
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
