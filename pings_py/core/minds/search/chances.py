"""The chance that a target is in each place, as it spreads from one tick to the next.

He either runs, straight away from where he was lost, or has stopped and lurks, creeping about. Mere
creeping would keep him far too near, and mere running would never bring him back to a cleared room.
"""

import numpy as np

from ....protocol.columns import Floats
from ....protocol.typed import Float64s, Int, float64s, int64s, native
from .terrain import Terrain

HOPS = 4
"""Those of lurkers in a tick."""
_HOPS: Int = HOPS
_NEXT_TO_NOTHING = 1e-200


@native
class Chances:
    position: Floats
    running: Floats
    """On the way to a place that the front has yet to reach."""
    lurking: Floats

    def __init__(self, position: Floats, running: Floats, lurking: Floats) -> None:
        self.position, self.running, self.lurking = position, running, lurking

    def on(self, terrain: Terrain) -> "Chances":
        """A copy with a terrain's places. What is now shut away is dropped."""
        if self.position is terrain.position:
            return Chances(self.position, self.running.copy(), self.lurking.copy())
        size = len(terrain.length)
        running, lurking = np.zeros(size, np.float64), np.zeros(size, np.float64)
        row_of = {tuple(point): row for row, point in enumerate(terrain.position.tolist())}
        for old, point in enumerate(self.position.tolist()):
            if (row := row_of.get(tuple(point))) is not None:
                running[row], lurking[row] = self.running[old], self.lurking[old]
        if max(running.max(), lurking.max()) < _NEXT_TO_NOTHING:
            running[0] = 1.0
        return Chances(terrain.position, running, lurking)

    @native
    def spread(self, terrain: Terrain, reached: Int, survival: Floats) -> None:
        """For a tick, among the first places. Each keeps its `survival` of what passes through."""
        running, lurking, kept = float64s(self.running), float64s(self.lurking), float64s(survival)
        first, to, onward = int64s(terrain.first), int64s(terrain.to), float64s(terrain.onward)
        for place in range(reached):
            if running[place]:
                arrived = staying = running[place] * kept[place]
                for step in range(first[place], first[place + 1]):
                    running[to[step]] += arrived * onward[step]
                    staying -= arrived * onward[step]
                running[place] = 0.0
                lurking[place] += max(staying, 0.0)
        for _ in range(_HOPS):
            self._creep(terrain, reached, kept)
        total = 0.0
        for place in range(len(running)):
            total += running[place] + lurking[place]
        # He is somewhere, so what a look takes from one place goes to all the others.
        for place in range(len(running)):
            running[place] /= total
            lurking[place] /= total

    @native
    def _creep(self, terrain: Terrain, reached: Int, kept: Float64s) -> None:
        earlier = self.lurking.copy()
        before, lurking = float64s(earlier), float64s(self.lurking)
        first, to, mixing = int64s(terrain.first), int64s(terrain.to), float64s(terrain.mixing)
        for place in range(reached):
            for step in range(first[place], first[place + 1]):
                if to[step] < reached:
                    flow = (before[place] - before[to[step]]) * mixing[step]
                    lurking[place] -= flow
                    lurking[to[step]] += flow
            lurking[place] *= kept[place]
