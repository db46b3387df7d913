"""Heat maps of the manor, against calling `preview` at each place.

`python -m benchmarks.heat` prints that ratio for louder sounds, which are no cases of `run.py`.
"""

import time
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from benchmarks.manor import Floor, Footstep, manor
from benchmarks.model import say
from benchmarks.python_contenders import Player
from benchmarks.referee import Pairs, Tally, tally_pairs
from benchmarks.workload import Workload
from pings_py.lab.heat.asking import places_in

Sense = Literal["noise", "sight"]

MANOR = Workload(30, 10)
SAMPLE = 500
"""About so many places, evenly spread, are checked and are given to the loop."""


class WholeMap(Player):
    """It copies the world and finds the places too, as each call does."""

    def __init__(self, workload: Workload, floor: Floor, sense: Sense) -> None:
        self._level, self._sense = manor(workload, floor), sense
        self.noise = Footstep()

    def move(self, frame: int) -> None:
        pass

    def step(self) -> None:
        level = self._level
        self._map = level.noise_map(self.noise) if self._sense == "noise" else level.sight_map()

    def take_tally(self) -> Tally:
        heat = self._map
        names = [heat.names[who] if who >= 0 else "" for who in _sample(heat.who)]
        return _tally(list(zip(_sample(heat.strengths), names, strict=True)))


class PreviewLoop(Player):
    """It is given its places, and its time is scaled up from the sample to all."""

    def __init__(self, workload: Workload, floor: Floor, sense: Sense) -> None:
        self._level, self._sense = manor(workload, floor), sense
        self.noise = Footstep()
        places = places_in(self._level.world(), self._level.visible("Thief")).position
        self._places = _sample(places).tolist()
        self.scale = len(places) / len(self._places)

    def move(self, frame: int) -> None:
        pass

    def step(self) -> None:
        self._best = list(self._best_at_each())

    def take_tally(self) -> Tally:
        return _tally(self._best)

    def _best_at_each(self) -> Iterator[tuple[float, str]]:
        world, thief = self._level.world(), self._level.visible("Thief")
        ping = self.noise if self._sense == "noise" else thief.sight
        for place in self._places:
            thief.position = place
            found = world.preview(ping, thief)
            best = max(found, key=lambda each: each[1].attenuation, default=None)
            guard = best and best[0].parent
            yield (best[1].attenuation, guard.name) if best and guard else (0.0, "")


def as_previewed(workload: Workload, _: int, floor: Floor, sense: Sense) -> Tally:
    return _previewed(workload, floor, sense)


@cache
def _previewed(workload: Workload, floor: Floor, sense: Sense) -> Tally:
    loop = PreviewLoop(workload, floor, sense)
    loop.step()
    return loop.take_tally()


def _sample(values: NDArray[Any]) -> NDArray[Any]:
    # An odd stride, which no row of places keeps step with. The tests' small levels need few.
    return values[:: max(len(values) // SAMPLE, 50) | 1]


def _tally(best: list[tuple[float, str]]) -> Tally:
    """Of each place's highest attenuation, with the guard who gets that."""
    rows = [
        (place, int(name.partition("/")[0].removeprefix("Guard")), strength)
        for place, (strength, name) in enumerate(best)
        if name
    ]
    return tally_pairs(Pairs(*map(np.array, zip(*rows, strict=True))))


def main() -> None:
    floors: tuple[Floor, ...] = "mesh", "tiles"
    say("A map's time over the loop's: on a mesh and on tiles, then both with a corner_loss.")
    for radius in (12, 20, 30):
        ratios = []
        for corner_loss, floor in product((0, 0.3), floors):
            seconds = []
            for player in (each(MANOR, floor, "noise") for each in (WholeMap, PreviewLoop)):
                player.noise = Footstep(radius=radius, corner_loss=corner_loss)
                start = time.perf_counter()
                player.step()
                seconds.append((time.perf_counter() - start) * player.scale)
            ratios.append(f"{seconds[0] / seconds[1]:.2g}")
        say(f"{radius} m: {', '.join(ratios)}")


if __name__ == "__main__":
    main()
