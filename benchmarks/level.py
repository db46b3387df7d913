"""Rooms over a workload's square, and the deliveries that go through their doors."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.referee import Pairs, Tally, pairs_in_range, tally_pairs
from benchmarks.workload import FRAMES, Floats, Workload, scene_of

ROOM_SIZE = (10.0, 4.0, 10.0)
_SIDE = ROOM_SIZE[0]
# Off the workload's lattice, so that nobody stands in a wall.
_CORNER = -1 / 128


class Level(NamedTuple):
    """A square of rooms, with a door in the middle of every inner wall."""

    rooms: Floats
    doors: Floats
    sides: list[tuple[int, int]]
    """The rooms of each door."""
    shut: list[int]
    """For each frame, a door of the first ping's room."""


def _room_of(place: Floats, across: int) -> int:
    x, _, z = (place - _CORNER) // _SIDE
    return int(x * across + z)


@cache
def level_of(workload: Workload) -> Level:
    scene = scene_of(workload)
    across = int((max(scene.listeners.max(), scene.pings.max()) - _CORNER) // _SIDE) + 1
    middles = _CORNER + _SIDE * (np.arange(across) + 0.5)
    rooms = np.array([(x, 0, z) for x in middles for z in middles])
    sides = [(room - across, room) for room in range(across, len(rooms))]
    sides += [(room - 1, room) for room in range(len(rooms)) if room % across]
    first_rooms = [_room_of(places[0], across) for places in scene.pings]
    shut = [next(at for at, ends in enumerate(sides) if room in ends) for room in first_rooms]
    return Level(rooms, rooms[np.array(sides)].mean(axis=1), sides, shut)


def through_open_doors(workload: Workload, step: int) -> Tally:
    return _tally(workload, step % FRAMES, None)


def round_a_shut_door(workload: Workload, step: int) -> Tally:
    return _tally(workload, step % FRAMES, level_of(workload).shut[step % FRAMES])


@cache
def _tally(workload: Workload, frame: int, shut: int | None) -> Tally:
    """Tries every way. No open door takes anything, so the shortest is the loudest."""
    scene, level = scene_of(workload), level_of(workload)
    across = math.isqrt(len(level.rooms))
    exits = defaultdict(list)
    for door, (one, other) in enumerate(level.sides):
        if door != shut:
            exits[one].append((level.doors[door], other))
            exits[other].append((level.doors[door], one))

    def lengths(here: Floats, room: int, end: Floats, left: float) -> Iterator[float]:
        if room == _room_of(end, across):
            yield math.dist(here, end)
            return
        for door, beyond in exits[room]:
            if 0 < (leg := math.dist(here, door)) <= left:
                yield from (leg + rest for rest in lengths(door, beyond, end, left - leg))

    ping, listener, _ = pairs_in_range(workload, frame)
    reaches = scene.ping_radii[ping] + scene.listener_radii[listener]
    ends = zip(scene.pings[frame, ping], scene.listeners[frame, listener], reaches, strict=True)
    shortest = [
        min(lengths(start, _room_of(start, across), end, reach), default=math.inf)
        for start, end, reach in ends
    ]
    attenuation = 1 - np.array(shortest) / reaches
    heard = attenuation >= 0
    return tally_pairs(Pairs(ping[heard], listener[heard], attenuation[heard]))
