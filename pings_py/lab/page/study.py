"""The work of `pings lab`: what it goes by, the route, and the heat maps."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...api.ping import Ping
from ...protocol.constants import SEARCH_2D
from ..heat.heat_map import HeatMap
from ..heat.moments import Moments
from ..level import Level, Place, doors_of, parts_of
from ..names import listed
from ..patrols import patrols_of
from ..routes.route import Route
from .picking import Pick, end_of, pick_noises, pick_place, pick_thief, usual_noise

# In m/s.
_SNEAKING = 2.0
_SIGHT_SECONDS = 0.5
# What a guard hears changes more slowly than what he sees.
_SIGHTS_A_NOISE = 4
_MOST_VALUES, _FEWEST_MOMENTS = 250_000, 4


class Series(NamedTuple):
    """Of the thief's body or of a noise, as the patrols go on."""

    title: str
    maps: list[HeatMap]


class Study:
    def __init__(
        self,
        level: Level,
        *,
        thief: str | None,
        noise: Sequence[str],
        start: Place | None,
        via: Sequence[Place],
        goal: Place | None,
        doors: Sequence[str],
        speed: float | None,
        cell: float | None,
    ) -> None:
        """It opens the `doors` in the level itself."""
        self.level, self._doors = level, doors
        for path in doors:
            level.door(path).transmission = 1
        self.thief = pick_thief(level, thief)
        own = pick_noises(level, self.thief.name, noise)
        self._mapped = own or [usual_noise(level)]
        self._steps = own if noise else own[:1]
        self._start = pick_place(level, start, "Start")
        if not self._start and (body := self.thief.value):
            self._start = Pick(body.position, self.thief.name, "where he is")
        self._via = [stop for each in via if (stop := pick_place(level, each))]
        self._goal = pick_place(level, goal, "Goal", "Exit")
        value = speed or _SNEAKING * (SEARCH_2D if level.is_2d else 1)
        unit = "px/s" if level.is_2d else "m/s"
        self._speed = Pick(value, f"{value:g} {unit}", "" if speed else "the usual")
        self.parts = parts_of(level, self.thief.value)
        self._moments = Moments(self.parts.subject, cell)

    @property
    def picks(self) -> list[tuple[str, str]]:
        """What it goes by, in words."""
        noises = Pick(None, ", ".join(each.name for each in self._mapped), self._mapped[0].why)
        picks = [("Thief", str(self.thief)), ("Noise", str(noises))]
        picks += [("Open", ", ".join(self._doors))] if self._doors else []
        if self._start and self._goal:
            steps = ", ".join(each.name for each in self._steps) or "none"
            steps += " (the quietest)" * (0 < len(self._steps) < len(self._mapped))
            stops = [("Start", self._start), *(("Via", x) for x in self._via), ("Goal", self._goal)]
            picks += [(what, str(stop)) for what, stop in stops]
            picks += [("Steps", steps), ("Speed", str(self._speed))]
        return picks

    def route(self, progress: Callable[[float], object]) -> tuple[Route | None, str]:
        """With the verdict, which says why if there is none."""
        if not (self._start and self._goal):
            lacking = "Goal" if self._start else "Start"
            return None, f"For a route, add a node named {lacking}, or give --{lacking.lower()}."
        try:
            route = self.level.safest_route(
                self._start.value,
                self._goal.value,
                via=[each.value for each in self._via],
                noise=[each.value for each in self._steps],
                speed=self._speed.value,
                thief=self.thief.value,
                progress=lambda done, total: progress(done / max(total, 1)),
            )
        except ValueError as error:  # The heat maps may show why.
            shut = {path for path, door in doors_of(self.level) if door.transmission < 1}
            hint = f" --open takes a door: {listed(shut)}." if shut and "door" in str(error) else ""
            return None, f"{str(error)[:1].upper()}{str(error)[1:]}.{hint}"
        return route, str(route)

    def seconds(self, route: Route | None) -> float:
        """For how long the page plays: the route, and each patrol at least once."""
        longest = patrols_of(self.level.world()).longest
        return math.ceil(10 * max(longest, route.played_times[-1] if route else 0.0)) / 10

    def maps(self, seconds: float, progress: Callable[[float], object]) -> list[Series]:
        """A large level gets fewer moments, so that its page stays small and is soon made."""
        seconds = seconds if patrols_of(self.level.world()).walks else 0.0
        affordable = max(_MOST_VALUES // len(self._moments.places.position), _FEWEST_MOMENTS)
        gaps = min(math.ceil(seconds / _SIGHT_SECONDS), affordable)
        orders: list[tuple[str, Ping | None, int]] = [("Sight", None, gaps)]
        orders += [
            (f"Noise: {end_of(each.name)}", each.value, math.ceil(gaps / _SIGHTS_A_NOISE))
            for each in self._mapped
        ]
        found, done, total = [], 0, sum(count + 1 for _, _, count in orders)
        for title, noise, count in orders:
            found.append(Series(title, []))
            for time in np.linspace(0, seconds, count + 1).tolist():
                progress(done / total)
                found[-1].maps.append(self._moments.at(noise, time))
                done += 1
        return found
