"""The work of `pings lab`: what it goes by, the route, and the heat maps."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...protocol.constants import SEARCH_2D
from ..heat.heat_map import HeatMap
from ..level import Level, Place
from ..patrols import patrols_of
from ..routes.route import Route
from .picking import Pick, pick_noises, pick_place, pick_thief, usual_noise

# In m/s.
_SNEAKING = 2.0
_LOOKS_A_SECOND, _MOST_LOOKS = 2, 120


class Maps(NamedTuple):
    """Of a noise, or of the thief's body."""

    title: str
    first: HeatMap
    worst: HeatMap | None
    """None if nobody patrols."""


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
        speed: float | None,
        cell: float | None,
    ) -> None:
        self.level, self._cell = level, cell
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

    @property
    def picks(self) -> list[tuple[str, str]]:
        """What it goes by, in words."""
        picks = [("Thief", str(self.thief)), *(("Noise", str(each)) for each in self._mapped)]
        if self._start and self._goal:
            steps = ", ".join(each.name for each in self._steps) or "none"
            stops = [("Start", self._start), *(("Via", x) for x in self._via), ("Goal", self._goal)]
            picks += [(what, str(stop)) for what, stop in stops]
            picks += [("Steps", steps), ("Speed", str(self._speed))]
        return picks

    def route(self, progress: Callable[[float], object]) -> tuple[Route | None, str]:
        """With the verdict, which says why if there is none."""
        if not (self._start and self._goal):
            lacking = "Goal" if self._start else "Start"
            return None, f"No route: add a node named {lacking}, or give --{lacking.lower()}."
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
            return None, f"No route: {error}."
        return route, str(route)

    def maps(self, progress: Callable[[float], object]) -> list[Maps]:
        level, longest = self.level, patrols_of(self.level.world()).longest
        makers: list[tuple[str, Callable[..., HeatMap]]] = [("Sight", level.sight_map)]
        for noise in self._mapped:
            title = "Noise: " + noise.name.rpartition("/")[2]
            makers.append((title, partial(level.noise_map, noise.value)))
        every = max(1 / _LOOKS_A_SECOND, longest / _MOST_LOOKS)
        # The first of each pair of maps is nearly all of its work.
        found = []
        for number, (title, maker) in enumerate(makers):

            def note(done: int, total: int, number: int = number) -> None:
                progress((number + done / max(total, 1)) / len(makers))

            make = partial(maker, thief=self.thief.value, cell=self._cell)
            worst = make(worst=True, every=every, progress=note) if longest else None
            found.append(Maps(title, make(progress=_ignore if worst else note), worst))
        return found


def _ignore(done: int, total: int) -> None:
    pass
