"""Prints the table of docs/routes.md: what a route across the manor costs, corner to corner."""

import sys
import time
from typing import cast

import numpy as np

from benchmarks.manor import Footstep, manor
from benchmarks.workload import Workload
from pings_py import Eyes, ViewZone
from pings_py.lab import Level

_ROOM = 10


def patrolled(rooms: int, guards: int) -> Level:
    """Each guard walks round the inside of a room, and none round the first or the last."""
    level = manor(Workload(guards, rooms), "mesh")
    chosen = np.random.default_rng(3).permutation(rooms * rooms - 2)[:guards] + 1
    for number, room in enumerate(chosen.tolist()):
        left, top = (_ROOM * each for each in divmod(room, rooms))
        corners = [(left + x, 0, top + z) for x, z in ((2, 2), (9, 2), (9, 9), (2, 9))]
        level.set_patrol(f"Guard{number}", corners, speed=1 + number % 5 / 8)
    return level


def row(title: str, level: Level, rooms: int) -> str:
    far = _ROOM * rooms - 1
    began = time.process_time()
    route = level.safest_route((2, 0, 2), (far, 0, far), noise=Footstep(radius=5))
    seconds, verdict = time.process_time() - began, "unseen" if route.is_unseen else "noticed"
    way = f"{route.length:.0f} m in {route.duration:.0f} s"
    return f"| {title} | {way}, {verdict} | {seconds:.0f} s |"


def main(rooms: int = 10, guards: int = 30) -> None:
    level = patrolled(rooms, guards)
    print(row(f"{_ROOM * rooms} x {_ROOM * rooms} m, {guards} guards", level, rooms))
    far = _ROOM * rooms - 1
    level.world().ambient_light = 1
    level.set_patrol("Guard0", [(far - 2, 0, far - 2)])
    cast("Eyes", level.listener("Guard0/Eyes")).zones = [ViewZone(angle=360, range=10)]
    print(row("The same by day, with one who watches the goal", level, rooms))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
