"""Makes a heat map at one moment of the patrols, or of each place's worst."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...api.ping import Ping
from ...api.sight import Sight
from ...core.asking.heat.heat import Heat
from ...protocol import checks
from ..patrols import patrols_of
from ..progress import Progress, reporting
from .heat_map import NOBODY, HeatMap
from .moments import Moments, Subject, caption_of

_MOST_MOMENTS = 10_000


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
        return self._make(noise, "")

    def of_sight(self, stage: str | None) -> HeatMap:
        return self._make(None, "" if stage is None else checks.name("stage", stage))

    def _make(self, noise: Ping | None, stage: str) -> HeatMap:
        seconds = self._seconds()
        with reporting(self.progress, f"{caption_of(noise, stage)}:") as progress:
            moments, done = Moments(self.level, self.cell), 0
            count = len(moments.places.position)
            worst, times, total = (
                Heat.of(count, {}),
                np.full(count, seconds[0], np.float64),
                count * len(seconds),
            )
            for each in seconds:
                heat = moments.heat(noise, each, stage, lambda more: progress(done + more, total))  # noqa: B023
                is_worse = heat.strength > worst.strength if noise else heat.seconds < worst.seconds
                is_worse |= (worst.listener == NOBODY) & (heat.listener != NOBODY)
                worst.listener[is_worse], times[is_worse] = heat.listener[is_worse], each
                worst.strength = np.maximum(worst.strength, heat.strength)
                worst.seconds, done = np.minimum(worst.seconds, heat.seconds), done + count
            progress(total, total)
        found = moments.map_of(noise, stage, worst, times)
        return replace(found, caption=found.caption + self._when())

    def _seconds(self) -> list[float]:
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
