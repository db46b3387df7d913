"""A level's doors. To a sound's way each is some boxes, and to a ray it is its colliders."""

import numpy as np

from ...api.meshes import Door
from ..walls import LevelWalls


class GivenDoor(Door):
    """One box."""

    doorway: "Doorway | None" = None

    def remove(self) -> None:
        super().remove()
        if doorway := self.doorway:
            self.doorway = None
            doorway.remove()

    def _setting_changed(self) -> None:
        if self.doorway:
            self.doorway.follow(self)
        super()._setting_changed()


class Doorway:
    """Keeps a door's other boxes, and its colliders, as the first box is."""

    def __init__(self, boxes: list[GivenDoor], walls: LevelWalls, path: str) -> None:
        self._boxes, self._walls, self._path = boxes, walls, path
        self._positions = [box.position for box in boxes]
        self._size, self._transmission = boxes[0].size, boxes[0].transmission
        boxes[0].doorway = self

    def remove(self) -> None:
        for box in self._boxes:
            box.remove()
        if self._walls.has(self._path):
            self._walls.disable(self._path)

    def follow(self, door: Door) -> None:
        if door.size != self._size:
            vars(door)["size"] = self._size
            raise ValueError(
                f"the size of {self._path} is that of its collider; remove it, and add another door"
            )
        shift = np.subtract(door.position, self._positions[0])
        for box, position in zip(self._boxes[1:], self._positions[1:], strict=True):
            box.position, box.transmission = shift + position, door.transmission
        if not self._walls.has(self._path):
            return
        if door.transmission == self._transmission:
            self._walls.move(self._path, shift.tolist())
        elif door.transmission == 1:
            self._walls.disable(self._path)
        else:
            self._walls.enable(self._path)
            self._walls.muffle(self._path, door.transmission)
        self._transmission = door.transmission
