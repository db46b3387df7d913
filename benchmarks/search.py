"""Times `search_points` with 200 guards in a `World`: `python -m benchmarks.search`.

With no rival, it is no case of `run.py`. Each guard walks to his point and asks twice a second.
"""

import math
import time

import numpy as np

from benchmarks.dungeon import open_cells
from benchmarks.dungeon_mesh import mesh_of
from benchmarks.model import say
from pings_py import Mind, Sense, Sight, Stage, World

_GUARDS = 200
_SECONDS = 8
_STEPS_A_SECOND = 60
_STEPS_BETWEEN_CALLS = 30
_PACE = 1.0
"""The metres that a guard walks between two calls."""


class _Guard:
    def __init__(self, world: World, place: tuple[float, float, float]) -> None:
        self.eyes = world.add_eyes(place)
        self.mind = Mind([Sense(Sight, rate=1)], [Stage("searching", 0.5, math.inf)])
        self.eyes.attach(self.mind)

    def search(self) -> float:
        """Returns the seconds that his call took."""
        trace = self.mind.get_traces()[0]
        start = time.perf_counter()
        points = self.mind.search_points(trace)
        seconds = time.perf_counter() - start
        for point in points:
            way = np.subtract(point, self.eyes.position)
            self.eyes.facing = (way := way / np.linalg.norm(way)).tolist()
            self.eyes.position = (self.eyes.position + _PACE * way).tolist()
        return seconds


def _hunt(kind: str, squad_size: int, blocks: int = 16) -> tuple[World, list[_Guard]]:
    """Each squad has lost a thief of its own, and stands within 20 m of that place."""
    world, is_open, random = World(history=False), open_cells(blocks), np.random.default_rng(1)
    if kind == "mesh":
        world.add_navmesh(*mesh_of(is_open))
    elif kind != "no map":
        world.add_tiles(is_open | (kind == "open field"))
    rows, columns = open_cells(16).nonzero()
    places, guards = np.stack([columns + 0.5, 0 * rows, rows + 0.5], 1), []
    for lost_at in random.choice(places, _GUARDS // squad_size):
        thief = world.add_visible((-100, 0, -100))
        for place in random.choice(
            places[np.linalg.norm(places - lost_at, axis=1) < 20], squad_size
        ):
            guards.append(_Guard(world, tuple(place)))
            guards[-1].mind.raise_awareness(thief, 1, lost_at)
    return world, guards


def _play(world: World, guards: list[_Guard], seconds: int) -> tuple[list[float], list[float]]:
    """The times of the steps, and of the calls."""
    steps, calls = [], []
    for number in range(seconds * _STEPS_A_SECOND):
        start = time.perf_counter()
        world.step(1 / _STEPS_A_SECOND)
        steps.append(time.perf_counter() - start)
        turn = number % _STEPS_BETWEEN_CALLS
        calls += [guard.search() for guard in guards[turn::_STEPS_BETWEEN_CALLS]]
    return steps, calls


def main() -> None:
    say("Level, squads: a call's median, mean and longest; then a first call after 30 s. In ms.")
    for kind, squad_size, blocks in [
        ("tiles", 4, 16),
        ("tiles", 4, 51),
        ("mesh", 4, 16),
        ("open field", 4, 16),
        ("tiles", _GUARDS, 16),
    ]:
        _, calls = _play(*_hunt(kind, squad_size, blocks), _SECONDS)
        world, guards = _hunt(kind, squad_size, blocks)
        for _ in range(60):
            world.step(0.5)
        late = [guard.search() for guard in guards[::squad_size][:9]]
        figures = (np.median(calls), np.mean(calls), max(calls), np.median(late))
        title = f"{kind}, {16 * blocks} cells wide, {_GUARDS // squad_size} of {squad_size}"
        say(f"{title}: {', '.join(f'{1e3 * each:.2f}' for each in figures)}")
    for kind in ("no map", "tiles"):
        world, _ = _hunt(kind, 4)
        steps, _ = _play(world, [], _SECONDS)
        say(f"Nobody asks, {kind}: a mean step of {1e3 * np.mean(steps):.3f}")


if __name__ == "__main__":
    main()
