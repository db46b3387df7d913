"""Searches for a route, plays it, and searches again if the play shows what the search missed."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...api.errors import PingWarning
from ...api.meshes import Door
from ...core.asking.heat.places.walker import CURTAIN
from ...core.asking.heat.staging import USUAL_BODY
from ...protocol import checks
from ...protocol.checks import Point
from ...protocol.columns import Floats
from ..heat.asking import places_in
from ..heat.moments import Subject
from ..heat.nearest import nearest_place
from ..names import listed
from ..patrols import carry, patrols_of
from ..progress import Progress, reporting
from ..worlds.copying import copy_world, twin
from .exposure import Exposure, beat_of
from .heist import SHORTEST_TICK, Heist, give_noises, watchers_in
from .playing import Play
from .route import Route, word_place
from .search import Search
from .walks import Floor, Walk

_MOST_PLAYS = 6
_MOST_BEATS = 10_000
_SPARE_SECONDS = 120.0
# The search foresaw a slip if it expected to be noticed within this many seconds of it.
_ABOUT_THEN = 0.5
_NOT_SENSED = "No guard has a sense for the noise {}, so it can give nobody away. They take {}."
_NOT_KNOWN = (
    "The route takes {:.1f} s, but the export found no loop in the patrol of {}, who stands still "
    "after {:.1f} s. So the verdict may be wrong: export with a longer watch, or call set_patrol."
)


class _Usual(NamedTuple):
    speed: float
    stride: float
    radius: float
    furthest_end: float
    """From the floor. A goal is often a thing that stands on it, such as a chest."""
    unit: str


_IN_METRES, _IN_PIXELS = _Usual(2, 1.4, 0.4, 2, "m"), _Usual(64, 48, 12, 64, "px")


class Stop(NamedTuple):
    name: str
    """Such as "the goal 'Vault'"."""
    point: Point


@dataclass(frozen=True)
class RouteFinder:
    """It has the arguments of `Level.safest_route`."""

    level: Subject
    doors: Sequence[tuple[str, Door]]
    """With their paths."""
    noise: object
    speed: float | None
    stride: float | None
    radius: float | None
    stage: str | None
    within: float | None
    cell: float | None
    progress: Progress | None

    def find(self, stops: Sequence[Stop]) -> Route:
        route = self._best_played(stops)
        for walker, walk in patrols_of(self.level.world).walks.items():
            if walk.known_until < route.duration:
                text = _NOT_KNOWN.format(
                    route.duration, self.level.path_of(walker), walk.known_until
                )
                warnings.warn(text, PingWarning, stacklevel=3)
        return route

    def _best_played(self, stops: Sequence[Stop]) -> Route:
        with reporting(self.progress, "Searching for a route:") as progress:
            heist = self._heist()
            walk = self._walk(heist, stops)
            within = self._within(walk, heist.speed)
            carry(heist.thief, walk.floor.positions[walk.stops[0]].tolist())
            exposure = Exposure(heist, walk.floor, within)
            plays: list[Play] = []
            while len(plays) < _MOST_PLAYS:
                plan = Search(walk, exposure, heist.speed, within).run(progress)
                times, points = _corners(
                    plan.times, walk.floor.positions[plan.places], plan.arrivals
                )
                plays.append(play := Play(heist, times, points, plan.arrivals))
                if play.route.noticed is None:
                    return play.route
                if (np.abs(plan.risky_times[:, None] - play.slips) <= _ABOUT_THEN).any():
                    break
                slips = np.array([play.route.position_at(time) for time in play.slips])
                exposure.learn(play.route.noticed.guard, play.slips, slips)
        return min(plays, key=lambda play: play.exposure).route

    @property
    def _usual(self) -> _Usual:
        return _IN_PIXELS if self.level.is_2d else _IN_METRES

    def _heist(self) -> Heist:
        level, usual = self.level, self._usual
        speed = _above_zero("speed", usual.speed if self.speed is None else self.speed)
        stride = _above_zero("stride", usual.stride if self.stride is None else self.stride)
        if stride < speed * SHORTEST_TICK:
            least = f"{speed * SHORTEST_TICK:.2g} {usual.unit}"
            raise ValueError(f"stride must be at least {least} at that speed, not {stride:g}")
        radius = checks.finite_amount(
            "radius", usual.radius if self.radius is None else self.radius
        )
        world = copy_world(level.world)
        if level.thief:
            thief = twin(world, level.thief)
        else:
            thief = world.add_visible(points=() if level.is_2d else USUAL_BODY, name="Thief")
        steps = give_noises(world, thief, self.noise)
        watchers = watchers_in(world, thief, steps, self.stage, level.path_of)
        sensed = tuple(kind for watcher in watchers for kind in watcher.senses)
        for step in steps if watchers else ():
            if not isinstance(step, sensed):
                text = _NOT_SENSED.format(type(step).__name__, listed({x.__name__ for x in sensed}))
                warnings.warn(text, PingWarning, stacklevel=5)
        return Heist(world, thief, steps, watchers, speed, stride, radius, level.is_2d)

    def _walk(self, heist: Heist, stops: Sequence[Stop]) -> Walk:
        is_2d = heist.is_2d
        places = places_in(
            heist.world,
            heist.thief if self.level.thief else None,
            self.cell,
            is_2d=is_2d,
            mask=self.level.mask,
            seeds=[stop.point for stop in stops],
            radius=heist.radius,
        )
        floor = Floor(places.position, places.neighbours.astype(np.int64), places.cell, is_2d)
        walk = Walk(floor, [self._place_of(stop, floor, places.lift) for stop in stops])
        for leg, length in enumerate(walk.legs):
            if length == math.inf:
                raise ValueError(
                    f"no route at all leads from {self._word(stops[leg])} to "
                    f"{self._word(stops[leg + 1])}, seen or unseen. "
                    f"{self._word_doors(floor, walk.stops[leg : leg + 2])}"
                    f"For a narrow gap, lower radius ({heist.radius:g}) or cell ({floor.cell:g})"
                )
        return walk

    def _word_doors(self, floor: Floor, ends: list[int]) -> str:
        """The shut ones, from the nearest to the floors of both ends."""
        sides = [floor.positions[floor.distances_to(end) < math.inf] for end in ends]
        gaps = {
            path: sum(np.linalg.norm(side - door.position, axis=1).min() for side in sides)
            for path, door in self.doors
            if path and door.transmission <= CURTAIN
        }
        if not (shut := sorted(gaps, key=gaps.__getitem__)):
            return ""
        others = f", or another of {listed(shut[1:])}" if shut[1:] else ""
        return f"Open the door with level.door({shut[0]!r}).transmission = 1{others}. "

    def _place_of(self, stop: Stop, floor: Floor, lift: float) -> int:
        reach = max(self._usual.furthest_end, floor.cell)
        nearest, distance, is_near = nearest_place(
            floor.positions, stop.point, reach, lift=lift, is_2d=self.level.is_2d
        )
        if not is_near:
            where = word_place(tuple(floor.positions[nearest]), is_2d=self.level.is_2d)
            raise ValueError(
                f"{self._word(stop)} is off the floor: the nearest place to walk on is "
                f"{distance:.1f} {self._usual.unit} away, at {where}"
            )
        return nearest

    def _within(self, walk: Walk, speed: float) -> float:
        shortest, beat = sum(walk.legs) / speed, beat_of(walk.floor, speed)
        pace = f"the shortest way takes {shortest:,.1f} s at {speed:g} {self._usual.unit}/s"
        if self.within is None:
            within = shortest + max(shortest, _SPARE_SECONDS)
        elif (within := _above_zero("within", self.within)) < shortest:
            raise ValueError(f"no route at all arrives within {within:g} s: {pace}")
        if within > _MOST_BEATS * beat:
            raise ValueError(
                f"{within:,.0f} s are too long to search, and {pace}. Check the speed, set within "
                f"to {math.floor(_MOST_BEATS * beat):,} or less, or take a larger cell"
            )
        return within

    def _word(self, stop: Stop) -> str:
        return f"{stop.name} at {word_place(stop.point, is_2d=self.level.is_2d)}"


def _above_zero(field: str, value: object) -> float:
    if not (number := checks.finite_amount(field, value)):
        raise ValueError(f"{field} must be above 0")
    return number


def _corners(times: Floats, points: Floats, arrivals: Sequence[float]) -> list[NDArray[np.float64]]:
    """Only the ends of the legs, and where his velocity changes."""
    velocities = np.diff(points, axis=0) / np.diff(times)[:, None]
    changes = np.linalg.norm(np.diff(velocities, axis=0), axis=1)
    is_kept = np.ones(len(times), bool)
    is_kept[1:-1] = changes > 1e-3 * np.linalg.norm(velocities[1:], axis=1)
    is_kept |= np.isin(times, arrivals)
    return [each[is_kept].astype(np.float64) for each in (times, points)]
