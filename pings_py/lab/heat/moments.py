"""Heat maps of single moments, on one copy of a world and one set of places."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...api.anchor import anchor_entry
from ...api.ping import Ping
from ...api.sight import Sight, Visible
from ...api.tables.anchors import AnchorEntry
from ...api.tables.listeners import ListenerEntry
from ...api.world import World, host_of
from ...core.asking.heat.heat import Heat
from ..patrols import patrols_of
from ..worlds.copying import copy_world, twin
from .asking import heat_at, places_in
from .heat_map import NOBODY, HeatMap
from .lanterns import stand_in_for_lanterns

# The places between two reports of progress.
_SLICE = 8192
_USUAL_INTERVAL = 0.1


class Subject(NamedTuple):
    """What a map needs of a level."""

    world: World
    thief: Visible | None
    is_2d: bool
    mask: int
    """The physics layers that he collides with."""
    path_of: Callable[[AnchorEntry], str]


class Moments:
    """A `noise` of None stands for the thief's sight, which is spotted at `stage`."""

    def __init__(self, level: Subject, cell: float | None) -> None:
        self._level, self._world = level, copy_world(level.world)
        self._thief = twin(self._world, level.thief) if level.thief else None
        if self._thief:
            stand_in_for_lanterns(self._world, self._thief)
        self.places = places_in(self._world, self._thief, cell, is_2d=level.is_2d, mask=level.mask)

    def at(self, noise: Ping | None, seconds: float, stage: str = "") -> HeatMap:
        times = np.full(len(self.places.position), seconds, np.float64)
        return self.map_of(noise, stage, self.heat(noise, seconds, stage), times)

    def heat(
        self,
        noise: Ping | None,
        seconds: float,
        stage: str,
        on_slice: Callable[[int], object] = lambda _: None,
    ) -> Heat:
        """`on_slice` is told how many places are done."""
        world, thief, points, parts = self._world, self._thief, self.places.position, []
        ping = noise or (thief.sight if thief else Sight(interval=_USUAL_INTERVAL))
        patrols_of(world).pose(seconds)
        for first in range(0, len(points), _SLICE):
            on_slice(first)
            part = points[first : first + _SLICE]
            parts.append(heat_at(world, ping, thief, part, stage, self._level.is_2d))
        return Heat.join(parts)

    def map_of(
        self, noise: Ping | None, stage: str, heat: Heat, times: NDArray[np.float64]
    ) -> HeatMap:
        is_sensed = heat.listener != NOBODY
        named, entries = (
            np.unique(heat.listener[is_sensed]),
            host_of(self._world).registry(ListenerEntry),
        )
        anchors = (anchor_entry(entries.named_by(index).owner) for index in named.tolist())
        return HeatMap(
            kind="noise" if noise else "sight",
            caption=caption_of(noise, stage),
            positions=self.places.position,
            values=np.asarray(heat.strength if noise else heat.seconds, np.float64),
            who=np.where(is_sensed, named.searchsorted(heat.listener).astype(np.int32), NOBODY),
            names=list(map(self._level.path_of, anchors)),
            strengths=np.asarray(heat.strength, np.float64),
            times=times,
            storeys=self.places.storey,
            cell=self.places.cell,
            lift=self.places.lift,
            is_2d=self._level.is_2d,
        )


def caption_of(noise: Ping | None, stage: str) -> str:
    if noise:
        return f"How well {type(noise).__name__} is heard"
    return f"Seconds until a guard is {stage}" if stage else "Seconds until noticed"
