"""A level from above, as pictures and the page draw it. Points are x and z, or in 2D x and y."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...api.anchor import anchor_entry
from ...api.boxes import walls_of
from ...api.eyes import Eyes
from ...api.lights import Light
from ...api.listener import Listener
from ...api.minds.mind import entry_of
from ...api.noise import Noise
from ...api.sight import Visible
from ...api.tables.anchors import AnchorEntry
from ...api.world import World, host_of, runner_of
from ...formats.colliders.maps import outlines_of_maps
from ...formats.colliders.rows import Outlines
from ...protocol.checks import Point
from ...protocol.columns import Columns
from ...protocol.commands import PutAnchors
from ...protocol.constants import SEARCH_2D
from ...protocol.lights import PutLights
from ..heat.heat_map import HeatMap
from ..heat.moments import Subject
from ..patrols import lights_on, patrols_of
from ..routes.route import Route
from ..worlds.copying import copy_world, minds_of

Floats = NDArray[np.float64]
T = TypeVar("T")

_PATROL_POINTS = 200
# In metres: a lamp or a head may be this far under its storey's floor.
_SUNK = 0.25
# In metres: more of each view would bury a level that has many guards under lines.
_SHOWN_RANGE = 3.0
# In metres, beyond the last wall, guard or heat.
_BARE_FLOOR = 4.0
_LEAST_WAIT = 0.5


class Parts(NamedTuple):
    """What is needed of a level."""

    name: str
    subject: Subject
    thieves: dict[str, Visible]
    """The bodies that are no part of a guard, by path."""
    places: list[str]
    """The paths of the nodes that have one."""
    presets: list[str]
    doors: Mapping[int, str]
    """Their paths, by id."""
    types: list[str]


class Floor(NamedTuple):
    """The places where one can walk, as a heat map has them."""

    positions: NDArray[np.float32]
    storeys: NDArray[np.int32]
    cell: float
    lift: float

    @classmethod
    def of(cls, heat: HeatMap) -> "Floor":
        return cls(heat.positions, heat.storeys, heat.cell, heat.lift)


@dataclass(frozen=True)
class Guard:
    """A mind's actor, or a listener that has no mind."""

    path: str
    name: str
    """The end of its path, unless another guard's ends alike."""
    heads: list[Listener]
    """His eyes, or else the first of his ears."""
    listeners: list[str]
    """The paths of them all."""
    stages: dict[str, float]
    """The awareness at which each begins."""


class Fixture(NamedTuple):
    kind: Literal["lamp", "dark lamp", "noise"]
    position: Floats
    is_carried: bool


class Door(NamedTuple):
    corners: Floats
    storey: int
    is_open: bool


class Plan:
    def __init__(
        self, level: Parts, floor: Floor, at: float, maps: Sequence[HeatMap], route: Route | None
    ) -> None:
        """With the guards as at that time."""
        world, is_2d = copy_world(level.subject.world, at), level.subject.is_2d
        named = {path for heat in maps for path in heat.names}
        named |= {route.noticed.guard} if route and route.noticed else set()
        self.floor, self.is_2d, self.unit = floor, is_2d, "px" if is_2d else "m"
        self.patrols = patrols_of(world)
        feet = floor.positions[:, 1] - floor.lift
        self.heights = [
            0.0 if is_2d else float(np.median(feet[floor.storeys == storey]))
            for storey in np.unique(floor.storeys)
        ] or [0.0]
        """Of each storey's floor."""
        self.storeys = np.unique(floor.storeys, return_inverse=True)[1]
        """Of each place, as an index of those."""
        host_of(world).flush()
        entities = host_of(world).engine.state.scene.entities
        sight = level.subject.thief.sight.wall_mask if level.subject.thief else 1
        self._sight_mask, self._walking_mask = sight, level.subject.mask
        self.walls = outlines_of_maps(entities)
        if walls := walls_of(runner_of(world).occluder):
            self.walls = Outlines.join([self.walls, walls.outlines(self.heights, is_2d=is_2d)])
        doors = entities.doors.take(entities.doors.used_indices()).to_rows()
        # To a sound, a bush or a window is a door too.
        clear = set(self.walls.name[self.walls.sight_transmission > 0])
        self.doors = [self._door(row) for row in doors if level.doors.get(row["id"]) not in clear]
        self.guards = _guards(world, level.subject.path_of, named)
        self.fixtures = list(self._fixtures(world))
        self._must_show: list[ArrayLike] = [heat.positions[heat.who >= 0] for heat in maps]
        self._must_show += [route.positions] if route else []
        self._metre = SEARCH_2D if is_2d else 1.0
        self._rounds = [
            self.patrols.track(head, np.linspace(0, seconds, _PATROL_POINTS))[0]
            for head in (guard.heads[0] for guard in self.guards)
            if (seconds := self.round_of(head))
        ]

    def flat(self, points: ArrayLike) -> Floats:
        return np.asarray(points, np.float64)[..., [0, 1 if self.is_2d else 2]]

    def storey_under(self, points: ArrayLike) -> NDArray[np.int64]:
        """Of things that may be as high as the ceiling."""
        heights = np.asarray(points, np.float64)[..., 1] + _SUNK
        return np.asarray(np.searchsorted(self.heights[1:], heights), np.int64)

    def storey_at(self, points: ArrayLike) -> NDArray[np.int64]:
        """Of the thief's places. Stairs go to the nearer floor."""
        halfway = np.add(self.heights[1:], self.heights[:-1]) / 2 + self.floor.lift
        return np.asarray(np.searchsorted(halfway, np.asarray(points)[..., 1]), np.int64)

    def storey_name(self, storey: int) -> str:
        return f"Floor at {self.heights[storey]:z.1f} m"

    def walls_on(self, storey: int) -> tuple[Floats, Floats]:
        """As (n, 2, 2) lines: those that stop sight, and those that one can see through."""
        walls = self.walls.keep(self._nearest_floor(self.walls.floor) == storey)
        lines = np.stack([walls.start, walls.end], axis=1).astype(np.float64)
        counts = walls.layers & (self._sight_mask | self._walking_mask) != 0
        is_opaque = (walls.layers & self._sight_mask != 0) & (walls.sight_transmission == 0)
        return lines[is_opaque], lines[counts & ~is_opaque]

    def patrols_on(self, storey: int) -> list[Floats]:
        ways = (
            way for way in self._rounds if np.ptp(self.flat(way), axis=0).max() > self.floor.cell
        )
        return [run for way in ways for run in self._runs(way, self.storey_under(way) == storey)]

    def route_on(self, storey: int, route: Route) -> list[Floats]:
        return self._runs(route.positions, self.storey_at(route.positions) == storey)

    def round_of(self, head: Listener) -> float:
        """The seconds in which it has gone once round its patrol, or 0 if it has none."""
        walks = self.patrols.walks
        own = (walks[each] for each in anchor_entry(head).lineage() if each in walks)
        return max((walk.lead_in + walk.period for walk in own), default=0.0)

    def view_of(self, head: Listener) -> tuple[float, float] | None:
        """The width in degrees of its first zone, and as much of its range as is drawn."""
        if not isinstance(head, Eyes):
            return None
        return head.zones[0].angle, min(head.zones[0].range, _SHOWN_RANGE * self._metre)

    def heading_of(self, facings: ArrayLike) -> Floats:
        """In radians, from the first axis towards the second."""
        return np.asarray(np.arctan2(*self.flat(facings).T[::-1]))

    def bounds(self, marks: ArrayLike = ()) -> Floats:
        """The low and the high corner of what is drawn, but for bare floor far from all else."""
        heads = [head.position for guard in self.guards for head in guard.heads]
        parts = (heads, marks, *self._rounds, *self._must_show)
        points = self.flat(np.concatenate([np.reshape(each, (-1, 3)) for each in parts]))
        things = _corners(points, self.walls.start, self.walls.end)
        if len(self.floor.positions):
            floor = _corners(self.flat(self.floor.positions))
            near = np.clip(_grown(things, _BARE_FLOOR * self._metre), *floor)
            things = _corners(points, near if len(points) or self.walls.size else floor)
        return _grown(things, max(0.02 * np.ptp(things, axis=0).max(), 2 * self._metre))

    def _runs(self, points: Floats, is_shown: NDArray[np.bool_]) -> list[Floats]:
        """Each goes one step beyond what is shown, so that none is lost between two storeys."""
        ends = np.flatnonzero(np.diff(is_shown, prepend=False, append=False)).reshape(-1, 2)
        return [self.flat(points[max(first - 1, 0) : end + 1]) for first, end in ends]

    def _nearest_floor(self, heights: ArrayLike) -> NDArray[np.int64]:
        halfway = np.add(self.heights[1:], self.heights[:-1]) / 2
        return np.asarray(np.searchsorted(halfway, heights), np.int64)

    def _door(self, row: dict[str, Any]) -> Door:
        halves = self.flat([row[name] for name in ("half_x", "half_y", "half_z")])
        a, b = halves[np.argsort(np.hypot(*halves.T))[1:]]
        corners = self.flat(row["centre"]) + np.array([a + b, a - b, -a - b, b - a])
        return Door(corners, int(self.storey_under(row["centre"])), row["transmission"] == 1)

    def _fixtures(self, world: World) -> Iterator[Fixture]:
        moving = {part for walker in self.patrols.walks for part in walker.subtree()}
        carried = {light.owner for part in moving for light in lights_on(part)}
        # A guard's own torch would only hide him.
        guards = (part for mind in minds_of(world) for part in entry_of(mind).actor().subtree())
        torches = {light.owner for part in guards for light in lights_on(part)} & carried
        for lamp in _all(world, PutLights, Light):
            if lamp.position is not None and lamp not in torches:
                is_lit = lamp.enabled and lamp.energy > 0
                place = np.array(lamp.position)
                yield Fixture("lamp" if is_lit else "dark lamp", place, lamp in carried)
        for noise in _all(world, PutAnchors, Noise):
            if noise.enabled and np.isfinite(noise.radius):
                yield Fixture("noise", np.array(noise.position), anchor_entry(noise) in moving)


def _corners(*parts: ArrayLike) -> Floats:
    points = np.vstack(parts, dtype=np.float64)
    return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else np.zeros((2, 2))


def _grown(corners: Floats, margin: float) -> Floats:
    return np.array([corners[0] - margin, corners[1] + margin])


def marks_of(route: Route) -> Iterator[tuple[str, Point, str]]:
    """The kind, the place and the words of each, the most telling first."""
    if seen := route.noticed:
        guard = seen.guard.rpartition("/")[2]
        yield "noticed", seen.position, f"Noticed by {guard}, {seen.time:.1f} s"
    yield "stop", route.position_at(0), "Start"
    for number, time in enumerate(route.arrivals, 1):
        name = "Goal" if number == len(route.arrivals) else f"Stop {number}"
        yield "stop", route.position_at(time), f"{name}, {time:.1f} s"
    for _, seconds, point in route.waits:
        if seconds >= _LEAST_WAIT:
            yield "wait", point, f"waits {seconds:.1f} s"


def _guards(
    world: World, path_of: Callable[[AnchorEntry], str], named: Collection[str]
) -> list[Guard]:
    found: list[tuple[AnchorEntry, list[Listener], dict[str, float]]] = []
    for mind in minds_of(world):
        own = [seat.responder.listener.owner for seat in entry_of(mind).seats]
        found.append((entry_of(mind).actor(), own, {each.name: each.at for each in mind.stages}))
    minded = {listener for _, own, _ in found for listener in own}
    for listener in _all(world, PutAnchors, Listener):
        # Beside guards who have minds, other ears are mostly those of doors and levers.
        counts = path_of(anchor_entry(listener)) in named or not minded
        if listener not in minded and (counts or isinstance(listener, Eyes)):
            found.append((anchor_entry(listener), [listener], {}))
    paths = [path_of(actor) for actor, _, _ in found]
    # A listener goes by its body's name and its own.
    ends = [
        "/".join(path.split("/")[-2 if isinstance(actor.owner, Listener) else -1 :])
        for path, (actor, _, _) in zip(paths, found, strict=True)
    ]
    uses, guards = Counter(ends), []
    for path, end, (_, own, stages) in zip(paths, ends, found, strict=True):
        placed = [each for each in own if anchor_entry(each).placed and each.radius < np.inf]
        eyes: list[Listener] = [each for each in placed if isinstance(each, Eyes)]
        if heads := eyes or placed[:1]:
            listeners = [path_of(anchor_entry(each)) for each in own]
            guards.append(Guard(path, end if uses[end] == 1 else path, heads, listeners, stages))
    return guards


def _all(world: World, put: type[Columns], kind: type[T]) -> list[T]:
    return [each.owner for each in host_of(world).entries(put) if isinstance(each.owner, kind)]
