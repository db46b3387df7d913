"""The doors' boxes as a grid meets them: flat, and as tall as its walls."""

from ....protocol.typed import Int, native, sqrt
from ..meshes.doors import Door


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

    def __init__(self, door: Door, axis: Int, thinnest: float) -> None:
        """`axis` is the one of the world that is the plane's y. It may come out with no length."""
        self.name, self.share = door.name, door.transmission
        self.x, self.y = door.x, door.y if axis == 1 else door.z
        self.long_x = self.long_y = self.short_x = self.short_y = 0.0
        for half in door.halves:
            self._add_side(half[0], half[axis])
        # So that a knock on its face is on that side of it.
        self.short_x, self.short_y = 0.9 * self.short_x, 0.9 * self.short_y
        length = self.half_length()
        if abs(self.long_x * self.short_y - self.long_y * self.short_x) < thinnest * length:
            self.short_x = -self.long_y * thinnest / length
            self.short_y = self.long_x * thinnest / length

    @native
    def half_length(self) -> float:
        return sqrt(self.long_x * self.long_x + self.long_y * self.long_y)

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
    def _add_side(self, x: float, y: float) -> None:
        """It keeps the two longest."""
        if x * x + y * y > self.long_x * self.long_x + self.long_y * self.long_y:
            self.short_x, self.short_y, self.long_x, self.long_y = self.long_x, self.long_y, x, y
        elif x * x + y * y > self.short_x * self.short_x + self.short_y * self.short_y:
            self.short_x, self.short_y = x, y
