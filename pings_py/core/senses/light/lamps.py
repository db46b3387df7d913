"""All the light of a game, and which lamps are near a point."""

from ....protocol.constants import LAMP_SLACK
from ....protocol.typed import Int, int64s, native
from ...tables.lights import Glows, Lights
from ..rooms.boxes import Boxes
from .lamp import Lamp

_NEAR: float = 1 + LAMP_SLACK


@native
class Lamps:
    """It follows the rows that change."""

    ambient: float
    lights: Lights
    glows: Glows
    by_index: list[Lamp | None]
    count: Int
    moves: Int
    """Changes whenever `near` may give other indices."""
    _version: Int
    _boxes: dict[int, Boxes]
    """By space: the indices of its lamps."""

    def __init__(self) -> None:
        self.ambient, self.lights, self.glows = 1.0, Lights.empty(), Glows.empty()
        self.by_index, self.count, self.moves, self._version, self._boxes = [], 0, 0, -1, {}

    @native
    def catch_up(self) -> None:
        lights = self.lights
        if lights.version == self._version:
            return
        changed = lights.changed_since(self._version)
        self._version = lights.version
        indices, ids = int64s(changed), int64s(lights.id)
        for row in range(len(indices)):
            index = indices[row]
            self._replace(index, Lamp(lights, self.glows, index) if ids[index] else None)

    @native
    def near(self, space: Int, x: float, y: float, z: float) -> list[int]:
        """In order, the indices of those that would reach it if they moved by their slack."""
        boxes: Boxes | None = self._boxes.get(space)
        if boxes is None:
            return []
        indices = []
        for index in boxes.round(x, y, z):
            lamp: Lamp = self.at(index)
            reach = lamp.reach * _NEAR
            if lamp.squared_distance(x, y, z) <= reach * reach:
                indices.append(index)
        indices.sort()
        return indices

    @native
    def at(self, index: Int) -> Lamp:
        lamp = self.by_index[index]
        assert lamp is not None
        return lamp

    @native
    def _replace(self, index: Int, lamp: Lamp | None) -> None:
        self.by_index += [None] * (index + 1 - len(self.by_index))
        before: Lamp | None = self.by_index[index]
        self.by_index[index] = lamp
        if before is not None and lamp is not None and _is_in_same_box(lamp, before):
            return
        self.moves += 1
        self.count += (lamp is not None) - (before is not None)
        if before is not None:
            self._boxes[before.space].remove(index)
        if lamp is not None:
            if lamp.space not in self._boxes:
                self._boxes[lamp.space] = Boxes()
            centre = lamp.x, lamp.y, lamp.z
            self._boxes[lamp.space].put(index, index, centre, [lamp.reach * _NEAR] * 3)


@native
def _is_in_same_box(lamp: Lamp, other: Lamp) -> bool:
    has_moved = lamp.squared_distance(other.x, other.y, other.z) != 0
    return not has_moved and lamp.space == other.space and lamp.reach == other.reach
