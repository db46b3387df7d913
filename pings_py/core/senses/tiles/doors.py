"""The doors' boxes as a grid meets them: flat, and as tall as its walls."""

from ....protocol.ids import NO_ID
from ....protocol.typed import Float32s, Int, float32s, float64s, int64s, native, sqrt
from ...tables.meshes import Doors

_NO_ID: Int = NO_ID


@native
class FlatDoor:
    """A parallelogram: its centre, and the vectors from there to one end and to one face."""

    name: str
    share: float
    x: float
    y: float
    long_x: float
    long_y: float
    short_x: float
    short_y: float

    def __init__(self, name: str, share: float, x: float, y: float) -> None:
        self.name, self.share, self.x, self.y = name, share, x, y
        self.long_x = self.long_y = self.short_x = self.short_y = 0.0

    @native
    def entry(self, x: float, y: float, end_x: float, end_y: float) -> float:
        """How far along a line, from 0 to 1, it comes in from outside; or -1."""
        x, y, end_x, end_y = x - self.x, y - self.y, end_x - self.x, end_y - self.y
        area = self.long_x * self.short_y - self.long_y * self.short_x
        enters: float = -1.0
        leaves: float = 1.0
        for side in range(2):
            edge_x = self.long_x if side else self.short_x
            edge_y = self.long_y if side else self.short_y
            start = x * edge_y - y * edge_x
            along = end_x * edge_y - end_y * edge_x - start
            if along != 0:
                first, second = (-area - start) / along, (area - start) / along
                enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
            elif abs(start) > abs(area):
                return -1.0
        return enters if 0 < enters <= leaves else -1.0


@native
def doors_near(
    doors: Doors, space: Int, axis: Int, x: float, y: float, reach: float, thinnest: float
) -> list[FlatDoor]:
    """Those that take something. `axis` is the one of the world that is the plane's y."""
    found: list[FlatDoor] = []
    ids, spaces, shares = int64s(doors.id), int64s(doors.space), float64s(doors.transmission)
    centre, first = float32s(doors.centre), float32s(doors.half_x)
    second, third = float32s(doors.half_y), float32s(doors.half_z)
    for row in range(len(ids)):
        at: Int = 3 * row
        if (
            abs(centre[at] - x) <= reach + _extent(first, second, third, at)
            and abs(centre[at + axis] - y) <= reach + _extent(first, second, third, at + axis)
            and ids[row] != _NO_ID
            and spaces[row] == space
            and shares[row] < 1
        ):
            door: FlatDoor = FlatDoor(doors.name[row], shares[row], centre[at], centre[at + axis])
            _add_side(door, first[at], first[at + axis])
            _add_side(door, second[at], second[at + axis])
            _add_side(door, third[at], third[at + axis])
            length = sqrt(door.long_x * door.long_x + door.long_y * door.long_y)
            if length > 0:
                if abs(door.long_x * door.short_y - door.long_y * door.short_x) < thinnest * length:
                    door.short_x = -door.long_y * thinnest / length
                    door.short_y = door.long_x * thinnest / length
                found.append(door)
    return found


@native
def _extent(first: Float32s, second: Float32s, third: Float32s, at: Int) -> float:
    return abs(float(first[at])) + abs(float(second[at])) + abs(float(third[at]))


@native
def _add_side(door: FlatDoor, x: float, y: float) -> None:
    """It keeps the two longest."""
    if x * x + y * y > door.long_x * door.long_x + door.long_y * door.long_y:
        door.short_x, door.short_y, door.long_x, door.long_y = door.long_x, door.long_y, x, y
    elif x * x + y * y > door.short_x * door.short_x + door.short_y * door.short_y:
        door.short_x, door.short_y = x, y
