"""A level's doors. To a sound's way each is some boxes, and to a ray it is its colliders."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ...api.meshes import Door
from ...api.setting import Setting
from ..walls import LevelWalls

_LIKE_A_DOOR = re.compile("door|gate|hatch", re.IGNORECASE)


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


class ColliderDoor(Door):
    """A collider that is no door to a sound's way, as none is with no `PingPaths`. It has no row,
    so asking for it changes nothing.
    """

    def __init__(self, walls: LevelWalls, path: str) -> None:
        middle, size, share = walls.as_a_box(path)
        Setting.fill(self, position=middle.tolist(), size=size.tolist(), transmission=share)
        self._doorway: Doorway | None = Doorway([self], walls, path)

    def remove(self) -> None:
        if doorway := self._doorway:
            self._doorway = None
            doorway.remove()

    def _setting_changed(self) -> None:
        if self._doorway:
            self._doorway.follow(self)


class ColliderDoors:
    """Those of a level, each made when it is first asked for."""

    def __init__(self, walls: LevelWalls, doors: Iterable[str]) -> None:
        self._walls, self._doors = walls, set(doors)
        self._made: dict[str, ColliderDoor] = {}

    def paths(self) -> list[str]:
        return [path for path in self._walls.paths if path not in self._doors]

    def at(self, path: str) -> Door:
        if path not in self._made:
            self._made[path] = ColliderDoor(self._walls, path)
        return self._made[path]

    def likely(self) -> list[tuple[str, Door]]:
        """By their names, for advice."""
        return [(path, self.at(path)) for path in self.paths() if _LIKE_A_DOOR.search(path)]


class Doorway:
    """Keeps a door's other boxes, and its colliders, as the first box is."""

    def __init__(self, boxes: Sequence[Door], walls: LevelWalls, path: str) -> None:
        self._boxes, self._walls, self._path = boxes, walls, path
        self._positions = [box.position for box in boxes]
        self._size, self._transmission = boxes[0].size, boxes[0].transmission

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
