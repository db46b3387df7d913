"""One squad's search, from one last known position."""

import math
from typing import Any

import numpy as np

from ....protocol.checks import Point
from ....protocol.clock import to_seconds
from ....protocol.columns import Floats, Ints, as_int64s
from ....protocol.saved import SavedLooks, SavedSearches
from ...senses.casting import AsksHost
from ...senses.paths.area import Area, Spread
from ...senses.paths.maps import area_of
from ...tables.scene import Scene
from .chances import HOPS, Chances
from .looks import MEMORY, TICK
from .terrain import Terrain
from .viewing import IN_VIEW, Target, survival_of

_SECONDS = to_seconds(TICK)
_ANY_DOOR = 1 - 1e-6
# By then the chances have settled, so one that was left for longer leaps to that many ticks ago.
_MOST_TICKS = 2 * MEMORY // TICK
# Of more, one call takes an even share, so that its rays have a bound.
_MOST_LOOKS = 128
_LOOK_LASTS = 2 * TICK
_ENDLESS = 1 << 100


class Search:
    """Its fields are those of `SavedSearches`."""

    def __init__(self, row: dict[str, Any]) -> None:
        self.id: int = row["id"]
        self.since: int = row["since"]
        self.ticks: int = row["ticks"]
        self.start: Point = tuple(row["start"])
        self.velocity: Point = tuple(row["velocity"])
        # Within these bounds their squares are neither 0 nor endless.
        self.speed: float = min(max(row["speed"], 1e-9), 1e18)
        self.radius: float = min(max(row["radius"], 1e-9), 1e18)
        places = np.array(row["places"], np.float64).reshape(-1, 5)
        self.chances = Chances(places[:, :3].astype(np.float32), *places[:, 3:].T.copy())
        self._terrains: dict[float, Terrain | None] = {}
        self._keys: dict[Terrain, set[int]] = {}
        self._made_of: tuple[int, ...] = ()

    def row(self) -> dict[str, Any]:
        chances = self.chances
        places = np.column_stack([chances.position, chances.running, chances.lurking])
        row = {name: getattr(self, name, None) for name in SavedSearches.declared}
        return row | {"places": places[places[:, 3:].any(axis=1)].reshape(-1).tolist()}

    def front(self, ticks: int) -> float:
        """How far a runner has got by then."""
        return min(ticks * _SECONDS * self.speed, self.radius)

    def terrain(self, scene: Scene, space: int, ticks: int) -> Terrain | None:
        """It reaches well past the front. None if the start is on no map."""
        entities = scene.entities
        maps = (entities.tiles, entities.meshes, entities.links, entities.doors)
        if self._made_of != (made_of := (space, *(table.version for table in maps))):
            self._made_of, self._terrains, self._keys = made_of, {}, {}
        needed = self.front(ticks) + self.radius / 8
        length = next((self.radius / n for n in (4, 2) if needed <= self.radius / n), self.radius)
        if length not in self._terrains:
            self._terrains[length] = None
            if area := _area(scene, space, self.start, length):
                hop = self.speed * _SECONDS / HOPS
                terrain = self._terrains[length] = Terrain(area, self._heading(), self.radius, hop)
                self._keys[terrain] = set(area.places.key.tolist())
        return self._terrains[length]

    def is_shut_to(self, scene: Scene, space: int, terrain: Terrain, point: Point) -> bool:
        """Whether no open way leads here from a point nearby. A far one isn't worth finding out."""
        if math.dist(point, self.start) > self.radius:
            return False
        for length in (0.0, self.radius / 2, self.radius):
            if length == self.radius:
                terrain = self.terrain(scene, space, _ENDLESS) or terrain
            area = _area(scene, space, point, length)
            if not (area and self._keys[terrain].isdisjoint(area.places.key.tolist())):
                return False
        return True

    def catch_up(
        self, scene: Scene, target: Target, terrain: Terrain, looks: SavedLooks, ticks: int
    ) -> AsksHost[Floats]:
        """Go on to that tick, past the squad's looks. Returns the places that they saw plainly."""
        chances = self.chances.on(terrain)
        due = np.arange(max(self.ticks, ticks - _MOST_TICKS), ticks, dtype=np.int64) + 1
        reached = np.array([self._reached(terrain, tick) for tick in due.tolist()], np.int64)
        looks, of_look, of_tick = _match(looks, self.since + due * TICK - TICK // 2)
        counts = np.zeros(len(due) + 1, np.int64)
        counts[of_tick] = reached
        survival = yield from survival_of(
            scene, target, looks, terrain.position, counts[of_look], of_look
        )
        for count, group in zip(reached.tolist(), of_tick.tolist(), strict=True):
            chances.spread(terrain, count, survival[group])
        self.chances, self.ticks = chances, max(ticks, self.ticks)
        seen: Floats = terrain.position[(survival <= IN_VIEW).any(axis=0)]
        return seen

    def foresee(self, terrain: Terrain, ticks: int) -> Floats:
        """The chance in each place by then, if nobody looked any more."""
        chances = self.chances.on(terrain)
        if ticks > self.ticks:
            chances.spread(terrain, self._reached(terrain, ticks), np.ones(len(terrain.length)))
        return chances.running + chances.lurking

    def _reached(self, terrain: Terrain, ticks: int) -> int:
        front = self.front(ticks)
        return int(terrain.length.searchsorted(front if front < self.radius else math.inf, "right"))

    def _heading(self) -> Point:
        x, y, z = self.velocity
        # A shuffle says less of where he went than a run does.
        scale = max(math.sqrt(x * x + y * y + z * z), self.speed / 4)
        return x / scale, y / scale, z / scale


def _area(scene: Scene, space: int, start: Point, length: float) -> Area | None:
    area = area_of(scene, Spread(space, start, length, _ANY_DOOR, keeps_to_grids=True))
    return area if area and len(area.places.key) else None


def _match(looks: SavedLooks, times: Ints) -> tuple[SavedLooks, Ints, Ints]:
    """The looks that count at some times, with the group of each and of each time.

    A group is the looks of one moment, and a time takes the nearest. Group 0 has none.
    """
    moments = np.unique(looks.time)
    if not (len(moments) and len(times)):
        return SavedLooks(), looks.time[:0], np.zeros(len(times), np.int64)
    apart = abs(times[:, None] - moments)
    nearest, is_near = as_int64s(apart.argmin(axis=1)), apart.min(axis=1) <= _LOOK_LASTS
    wanted = np.unique(nearest[is_near])
    stride = max(math.ceil(np.count_nonzero(np.isin(looks.time, moments[wanted])) / _MOST_LOOKS), 1)
    taken = moments[wanted[::-stride][::-1]]
    looks = looks.keep(np.isin(looks.time, taken))
    of_time = np.where(is_near, as_int64s(taken.searchsorted(moments[nearest])) + 1, 0)
    return looks, as_int64s(taken.searchsorted(looks.time)) + 1, of_time
