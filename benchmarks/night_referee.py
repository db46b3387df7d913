"""The stages that the night's guards must go through, worked out a step at a time."""

from functools import cache

import numpy as np

from benchmarks.fort import CYCLE, FIRST_LOOK, STEPS_A_SECOND
from benchmarks.night import LOOKS, night_of
from benchmarks.referee import Ints, Tally
from benchmarks.workload import Workload

_RATE, _DECAY = 4.0, 0.25
# By rank, from that of no stage. No hold is a whole number of steps, so no step is a tie.
_AT = np.array([0, 0.2, 0.55, 1, np.inf])
_HOLD = np.array([0, 1.01, 2.01, 3.01])
_STEP = 1 / STEPS_A_SECOND


def stages_at_night(workload: Workload, step: int) -> Tally:
    """The sums of `take_tally` in game/night/stage.gd."""
    minds = _minds(workload)
    while len(minds.tallies) <= step:
        minds.play()
    return minds.tallies[step]


class _Minds:
    """Each array has an item for each guard and intruder."""

    def __init__(self, workload: Workload) -> None:
        self._night, size = night_of(workload), workload.listeners * workload.pings
        self._intruders = workload.pings
        self._level, self._rise, self._held_until, self._x = np.zeros((4, size))
        self._rank = np.zeros(size, np.int64)
        self.tallies: list[Tally] = []

    def play(self) -> None:
        step = len(self.tallies)
        now, before = step * _STEP, self._rank.copy()
        self._pass_time(now, (self._level + self._rise > 0).nonzero()[0])
        if step >= FIRST_LOOK and (step - FIRST_LOOK) % CYCLE == 0:
            self._look(now, (step - FIRST_LOOK) // CYCLE % LOOKS)
        changed = (self._rank != before).nonzero()[0]
        who = ((changed + 1) * (self._rank[changed] + 1)).sum()
        what = ((changed + 1) * self._x[changed]).sum()
        self.tallies.append(Tally(len(changed), int(who), float(what)))

    def _pass_time(self, now: float, pairs: Ints) -> None:
        level, rise, rank = self._level[pairs], self._rise[pairs], self._rank[pairs]
        falling = np.where(rise > 0, 0, (now - self._held_until[pairs]).clip(0, _STEP))
        level = np.minimum(level + rise * _STEP, 1) - _DECAY * falling
        rank += (rise > 0) & (level >= _AT[rank + 1])
        # Awareness that falls out of a stage holds at its edge, if there is a stage below.
        drops = (level < _AT[rank]) & (rank > 0)
        dropped_at = now - (_AT[rank] - level) / _DECAY
        self._held_until[pairs[drops]] = (dropped_at + _HOLD[rank - 1])[drops]
        self._level[pairs] = np.maximum(level, np.where(rank > 1, _AT[rank], 0))
        rises = rank > self._rank[pairs]
        self._held_until[pairs[rises]] += (_HOLD[rank] - _HOLD[rank - 1])[rises]
        self._rank[pairs] = rank - drops

    def _look(self, now: float, look: int) -> None:
        pairs, strengths = self._night.sightings[look]
        strength = np.where(self._rise[pairs] > 0, strengths[1], strengths[0])
        seen = pairs[strength > 0]
        self._rise[:] = 0
        self._rise[pairs] = _RATE * strength
        self._held_until[seen] = now + _HOLD[self._rank[seen]]
        self._x[seen] = self._night.intruders[look, seen % self._intruders, 0]


@cache
def _minds(workload: Workload) -> _Minds:
    return _Minds(workload)
