"""Makes a heat map on a copy of a world, at one moment of its patrols or the worst of many."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...api.anchor import anchor_entry
from ...api.ping import Ping
from ...api.sight import Sight, Visible
from ...api.tables.anchors import AnchorEntry
from ...api.tables.listeners import ListenerEntry
from ...api.world import World, host_of
from ...protocol import checks
from ..patrols import lights_on, patrols_of
from ..progress import Progress, reporting
from ..worlds.copying import copy_world, twin
from .asking import heat_at, places_in
from .heat_map import NOBODY, HeatMap

# Between two calls of `progress`.
_SLICE = 8192
_MOST_MOMENTS = 10_000
_USUAL_INTERVAL = 0.1


class Subject(NamedTuple):
    """What a map needs of a level."""

    world: World
    thief: Visible | None
    is_2d: bool
    mask: int
    """The physics layers that he collides with."""
    path_of: Callable[[AnchorEntry], str]


@dataclass(frozen=True)
class Mapper:
    """It has the arguments that `Level.noise_map` and `sight_map` share."""

    level: Subject
    at: float
    worst: bool
    every: float
    cell: float | None
    progress: Progress | None

    def of_noise(self, noise: Ping) -> HeatMap:
        if not isinstance(noise, Ping) or isinstance(noise, Sight):
            raise checks.wrong_type("noise", "a ping other than a sight, such as Footstep()", noise)
        return self._make(noise, "", f"How well {type(noise).__name__} is heard")

    def of_sight(self, stage: str | None) -> HeatMap:
        stage = "" if stage is None else checks.name("stage", stage)
        sight = self.level.thief.sight if self.level.thief else Sight(interval=_USUAL_INTERVAL)
        until = f"a guard is {stage}" if stage else "noticed"
        return self._make(sight, stage, f"Seconds until {until}")

    def _make(self, ping: Ping, stage: str, caption: str) -> HeatMap:
        moments, is_sight = self._moments(), isinstance(ping, Sight)
        world = copy_world(self.level.world, moments[0])
        thief = twin(world, self.level.thief) if self.level.thief else None
        for part in anchor_entry(thief).subtree() if thief else ():
            for torch in lights_on(part):
                torch.owner.enabled = False
        with reporting(self.progress, f"{caption}:") as progress:
            places = places_in(
                world, thief, self.cell, is_2d=self.level.is_2d, mask=self.level.mask
            )
            count = len(places.position)
            strengths, seconds = np.zeros(count), np.full(count, math.inf)
            listeners, times = np.full(count, NOBODY, np.int32), np.full(count, moments[0])
            for number, moment in enumerate(moments):
                patrols_of(world).pose(moment)
                for first in range(0, count, _SLICE):
                    progress(number * count + first, len(moments) * count)
                    part = slice(first, first + _SLICE)
                    heat = heat_at(
                        world, ping, thief, places.position[part], stage, self.level.is_2d
                    )
                    is_worse = (
                        heat.seconds < seconds[part]
                        if is_sight
                        else (heat.strength > strengths[part]) | (listeners[part] == NOBODY)
                    ) & (heat.listener != NOBODY)
                    listeners[part][is_worse], times[part][is_worse] = (
                        heat.listener[is_worse],
                        moment,
                    )
                    np.maximum(strengths[part], heat.strength, out=strengths[part])
                    np.minimum(seconds[part], heat.seconds, out=seconds[part])
            progress(len(moments) * count, len(moments) * count)
        named = np.unique(listeners[listeners != NOBODY])
        entries = host_of(self.level.world).registry(ListenerEntry)
        return HeatMap(
            kind="sight" if is_sight else "noise",
            caption=caption + self._when(),
            positions=places.position,
            values=seconds if is_sight else strengths,
            who=np.where(listeners == NOBODY, NOBODY, named.searchsorted(listeners)).astype(
                np.int32
            ),
            names=[
                self.level.path_of(anchor_entry(entries.named_by(x).owner)) for x in named.tolist()
            ],
            strengths=strengths,
            times=times,
            storeys=places.storey,
            cell=places.cell,
            lift=places.lift,
            is_2d=self.level.is_2d,
        )

    def _moments(self) -> list[float]:
        start, every = checks.seconds("at", self.at), checks.seconds("every", self.every)
        span = patrols_of(self.level.world).longest if checks.flag("worst", self.worst) else 0.0
        if not every or span / every > _MOST_MOMENTS:
            least = f"at least {1.05 * span / _MOST_MOMENTS:.2g}" if span else "above 0"
            raise ValueError(f"every must be {least} seconds for this level's patrols, not {every}")
        return [start + every * number for number in range(math.ceil(span / every) + 1)]

    def _when(self) -> str:
        if not patrols_of(self.level.world).walks:
            return ""
        return ", at the patrols' worst" if self.worst else f", {self.at:g} s into the patrols"
