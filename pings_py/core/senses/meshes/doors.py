"""The doors that every map of open space obeys, kept so that the near ones are quick to find."""

import math
from collections.abc import Sequence
from typing import Any

from ....protocol.checks import Point
from ....protocol.typed import Bool, Int, native
from ...tables.meshes import Doors as DoorTable
from ...tables.scene import Scene
from .box_tree import Shelf

# A leaf is a little thinner than its box, so that a knock on its face is on that side of it, and
# a little wider, so that no crack is left between two leaves.
_THINNER = 0.9
_WIDER = 0.04
_THINNEST_HALF = 0.005
_COLUMNS = ("id", "name", "space", "transmission", "stops_rays", "centre")


@native
class Slab:
    """The space between two opposite faces: within `half` of `middle`, along a unit normal."""

    x: float
    y: float
    z: float
    middle: float
    half: float

    def __init__(self, centre: Point, towards_face: Point, length: float, half: float) -> None:
        self.x, self.y, self.z = (each / length for each in towards_face)
        self.middle = self.x * centre[0] + self.y * centre[1] + self.z * centre[2]
        self.half = half

    @native
    def offset(self, x: float, y: float, z: float) -> float:
        return self.x * x + self.y * y + self.z * z - self.middle


@native
class Door:
    id: Int
    name: str
    space: Int
    transmission: float
    stops_rays: Bool
    x: float
    y: float
    z: float
    halves: tuple[Point, ...]
    """From its centre to three faces. In 2D the last is zero."""
    slabs: list[Slab]
    """Empty if it has no size."""
    low: Sequence[float]
    high: Sequence[float]

    def __init__(self, row: Sequence[Any]) -> None:
        self.id, self.name, self.space, self.transmission, self.stops_rays, centre = row[:6]
        self.x, self.y, self.z = centre
        self.halves = tuple(map(tuple, row[6:]))
        halves = self.halves if any(self.halves[2]) else self.halves[:2]
        lengths = [math.sqrt(x * x + y * y + z * z) for x, y, z in halves]
        self.slabs, thinnest = [], min(lengths)
        if thinnest > 0 and math.isfinite(sum(lengths) + sum(centre)):
            for axis, length in enumerate(lengths):
                is_thinnest = 2 * length < sorted(lengths)[1]
                half = length * _THINNER if is_thinnest else length + min(length * _WIDER, thinnest)
                self.slabs.append(Slab(centre, halves[axis], length, max(half, _THINNEST_HALF)))
        reach = [
            (abs(a) + abs(b) + abs(c)) * (1 + _WIDER) + _THINNEST_HALF
            for a, b, c in zip(*self.halves, strict=True)
        ]
        self.low = [at - each for at, each in zip(centre, reach, strict=True)]
        self.high = [at + each for at, each in zip(centre, reach, strict=True)]

    @native
    def holds(self, x: float, y: float, z: float) -> Bool:
        slab: Slab
        for slab in self.slabs:  # noqa: SIM110 - compiled, a generator is slow
            if abs(slab.offset(x, y, z)) > slab.half:
                return False
        return True

    @native
    def entry(self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float) -> float:
        """The share of a segment after which it enters. At most 0 if it doesn't, or starts in."""
        enters, leaves = 0.0, 1.0
        slab: Slab
        for slab in self.slabs:
            start, end = slab.offset(x0, y0, z0), slab.offset(x1, y1, z1)
            if min(start, end) > slab.half or max(start, end) < -slab.half:
                return -1.0
            if start != end:
                one, other = (
                    (slab.half - start) / (end - start),
                    (slab.half + start) / (start - end),
                )
                enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
        return enters if enters <= leaves else -1.0

    @native
    def is_entered(self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float) -> Bool:
        return self.entry(x0, y0, z0, x1, y1, z1) > 0


@native
class Doors:
    """Kept in `Scene.lasting`. One that lets everything pass is left out."""

    by_index: dict[int, Door]
    watchers: list[Any]
    """Each is called with every door that comes or goes. One that changes does both."""
    _shelves: dict[int, Shelf]
    _seen: Int

    def __init__(self) -> None:
        self.by_index, self.watchers, self._shelves, self._seen = {}, [], {}, -1

    @native
    def catch_up(self, scene: Scene) -> None:
        table = scene.entities.doors
        if self._seen != table.version:
            self._read(table)
            self._seen = table.version

    @native
    def near(self, space: Int, x: float, y: float, z: float, radius: float) -> list[Door]:
        return self.overlapping(
            space, x - radius, y - radius, z - radius, x + radius, y + radius, z + radius
        )

    @native
    def overlapping(
        self, space: Int, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float
    ) -> list[Door]:
        """The box between any two corners."""
        shelf: Shelf | None = self._shelves.get(space)
        if shelf is None:
            return []
        return shelf.overlapping(
            min(x0, x1), min(y0, y1), min(z0, z1), max(x0, x1), max(y0, y1), max(z0, z1)
        )

    @native
    def entered(
        self, space: Int, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float
    ) -> list[Door]:
        """By a segment."""
        found = []
        door: Door
        for door in self.overlapping(space, x0, y0, z0, x1, y1, z1):
            if door.is_entered(x0, y0, z0, x1, y1, z1):
                found.append(door)  # noqa: PERF401 - compiled, this makes no call
        return found

    def _read(self, table: DoorTable) -> None:
        changed = table.changed_since(self._seen)
        used = table.used_among(changed)
        names = (*_COLUMNS, "half_x", "half_y", "half_z")
        rows = zip(*(table.peek(name).take(used, 0).tolist() for name in names), strict=True)
        come = dict(zip(used.tolist(), map(Door, rows), strict=True))
        for index in changed.tolist():
            old, new = self.by_index.pop(index, None), come.get(index)
            if new and not (new.slabs and 0 <= new.transmission < 1):
                new = None
            if old and not (new and (new.id, new.space) == (old.id, old.space)):
                self._shelves[old.space].remove(old.id)
            if new:
                self.by_index[index] = new
                self._shelves.setdefault(new.space, Shelf()).put(new.id, new, new.low, new.high)
            for watcher in self.watchers:
                for door in filter(None, (old, new)):
                    watcher(door)
