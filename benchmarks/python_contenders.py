"""The contenders that run in Python, with no Godot."""

import gc
import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.level import ROOM_SIZE, Level
from benchmarks.model import BenchmarkError
from benchmarks.referee import Pairs, Tally, tally_ears, tally_pairs
from benchmarks.workload import Floats, Scene
from pings_py import Locality, Ping, Response, World
from pings_py.core.tables.grid import Spheres, find_near

_Point = tuple[float, float, float]


class Player(ABC):
    """Plays a scene. Only `step` is timed."""

    scale = 1.0
    """What its time is multiplied by, if it does only a sample of the work."""

    @abstractmethod
    def move(self, frame: int) -> None: ...

    @abstractmethod
    def step(self) -> None: ...

    @abstractmethod
    def take_tally(self) -> Tally: ...


class _Footstep(Ping):
    loudness: float = 1.0


@dataclass(slots=True)
class _PlainFootstep:
    position: _Point
    radius: float
    loudness: float


@dataclass(slots=True)
class _Ear:
    heard: int = 0
    level: float = 0.0

    def hear_ping(self, ping: _Footstep, locality: Locality) -> Response:
        self.heard += 1
        self.level += ping.loudness * locality.attenuation
        return Response.NONE

    def hear(self, ping: _PlainFootstep, attenuation: float) -> None:
        self.heard += 1
        self.level += ping.loudness * attenuation


class _WholeStep(Player):
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._ears = [_Ear() for _ in scene.listener_radii]
        self._places: list[_Point] = []
        self._pings: list[tuple[_Point, float]] = []

    def move(self, frame: int) -> None:
        scene = self._scene
        self._places = list(map(tuple, scene.listeners[frame].tolist()))
        centres = map(tuple, scene.pings[frame].tolist())
        self._pings = list(zip(centres, scene.ping_radii.tolist(), strict=True))

    def take_tally(self) -> Tally:
        tally = tally_ears([ear.heard for ear in self._ears], [ear.level for ear in self._ears])
        for ear in self._ears:
            ear.heard, ear.level = 0, 0.0
        return tally


class _World(_WholeStep):
    def __init__(self, scene: Scene, history: bool = False) -> None:
        super().__init__(scene)
        self._world = World(history=history)
        radii = scene.listener_radii.tolist()
        self._listeners = [self._world.add_listener(radius=radius) for radius in radii]
        for listener, ear in zip(self._listeners, self._ears, strict=True):
            listener.on(_Footstep, ear.hear_ping)

    def move(self, frame: int) -> None:
        super().move(frame)
        for listener, place in zip(self._listeners, self._places, strict=True):
            listener.position = place

    def step(self) -> None:
        for loudness, (place, radius) in enumerate(self._pings, 1):
            self._world.emit(_Footstep(position=place, radius=radius, loudness=loudness))
        self._world.step(1 / 60)


class _Rooms(_World):
    """Each step begins with a `change`: "door", "lift", "load" or "". The listeners stand still."""

    def __init__(self, scene: Scene, level: Level, change: str, history: bool = False) -> None:
        super().__init__(scene, history)
        super().move(0)
        self._level, self._change, self._frame = level, change, 0
        self._build()

    def move(self, frame: int) -> None:
        self._frame = frame
        if self._change == "load":  # The engine is rid of the last level before the next is timed.
            for part in self._doors + self._rooms:
                part.remove()
            self._step_through_doors()
            self.take_tally()
            gc.collect()  # Or the small level pays for collections that the large made due.

    def step(self) -> None:
        if self._change == "door":
            self._doors[self._level.shut[self._frame - 1]].openness = 1
            self._doors[self._level.shut[self._frame]].openness = 0
        elif self._change == "lift":
            self._rooms[-1].position = self._doors[-1].position = (0, 10 + self._frame, 0)
        elif self._change == "load":
            self._build()
        self._step_through_doors()

    def _step_through_doors(self) -> None:
        places, radii = self._scene.pings[self._frame].tolist(), self._scene.ping_radii.tolist()
        for loudness, (place, radius) in enumerate(zip(places, radii, strict=True), 1):
            self._world.emit(
                _Footstep(position=place, radius=radius, loudness=loudness, through_portals=True)
            )
        self._world.step(1 / 60)

    def _build(self) -> None:
        world, level = self._world, self._level
        rooms = self._rooms = [world.add_room(place, ROOM_SIZE) for place in level.rooms.tolist()]
        self._doors = [
            world.add_portal(place, rooms[one], rooms[other])
            for place, (one, other) in zip(level.doors.tolist(), level.sides, strict=True)
        ]
        rooms.append(world.add_room((0, 10, 0), (4, 3, 4)))
        self._doors.append(world.add_portal((0, 10, 0), rooms[-1]))


class _Loop(_WholeStep):
    def step(self) -> None:
        listeners = list(zip(self._places, self._ears, strict=True))
        distance_between = math.dist
        for loudness, (place, radius) in enumerate(self._pings, 1):
            ping = _PlainFootstep(place, radius, loudness)
            reach = radius + float(self._scene.listener_radii[0])
            for position, ear in listeners:
                if (distance := distance_between(place, position)) <= reach:
                    ear.hear(ping, 1 - distance / reach)


class _PairFinder(Player):
    """From arrays of positions to arrays of the pairs in range, with a new index on each step."""

    _found: tuple[NDArray[Any], NDArray[Any]]
    _places: Floats
    _centres: Floats

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def move(self, frame: int) -> None:
        self._places = self._scene.listeners[frame].copy()
        self._centres = self._scene.pings[frame].copy()

    def take_tally(self) -> Tally:
        ping, listener = self._found
        distance = np.linalg.norm(self._centres[ping] - self._places[listener], axis=1)
        reach = self._scene.ping_radii[ping] + self._scene.listener_radii[listener]
        return tally_pairs(Pairs(ping, listener, 1 - distance / reach))


class _Discovery(_PairFinder):
    def move(self, frame: int) -> None:
        super().move(frame)
        # As the core stores them.
        self._stored = self._places.astype(np.float32), self._centres.astype(np.float32)
        # One that had seen the last step would keep its grid.
        indices = np.arange(len(self._places))
        self._spheres = Spheres(indices, indices, self._scene.listener_radii)

    def step(self) -> None:
        places, centres = self._stored
        radii = self._scene.ping_radii
        spheres = [self._spheres] * len(radii)
        self._found = find_near(spheres, places, 0, centres, radii, 0, sys.maxsize)[:2]


class _KdTree(_PairFinder):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        try:
            from scipy.spatial import cKDTree  # type: ignore[import-untyped]
        except ImportError as error:
            raise BenchmarkError("cKDTree needs scipy: pip install -e '.[bench]'") from error
        self._tree = cKDTree
        self._reach = scene.ping_radii[0] + scene.listener_radii[0]

    def step(self) -> None:
        # Trees that are used once aren't worth balancing, and tree against tree makes no lists.
        listeners, pings = (
            self._tree(points, leafsize=16, balanced_tree=False, compact_nodes=False)
            for points in (self._places, self._centres)
        )
        pairs = pings.sparse_distance_matrix(listeners, self._reach, output_type="ndarray")
        self._found = pairs["i"], pairs["j"]


KINDS: dict[str, Callable[..., Player]] = {
    "world": _World,
    "rooms": _Rooms,
    "loop": _Loop,
    "discovery": _Discovery,
    "kd_tree": _KdTree,
}
