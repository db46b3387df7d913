"""A real level, played for a minute: rooms, doors, guards and intruders. It never repeats.

The scenes in game/fort have the same sizes.
"""

import math
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.model import WARM_UP
from benchmarks.referee import Ints
from benchmarks.workload import Floats, Workload

STEPS_A_SECOND = 60
TIMED_STEPS = 60 * STEPS_A_SECOND
# The steps from one look to the next.
CYCLE = 6
# By then the doors are in the physics world.
FIRST_LOOK = 2
ROOM = 12.0
ROOMS_ACROSS = (5, 4)
PILLAR = 1.5

_STEPS = WARM_UP + TIMED_STEPS
_NOISES_A_CYCLE = 2
_LOUD_SHARE = 0.2
_OPEN_SHARE = 1 / 3
_DOOR_SECONDS = 0.4
# A door opens for whoever is this near.
_DOOR_REACH = 2.0
_WALL_GAP = 1.0


class Gait(NamedTuple):
    speed: float
    leaving: float
    """The chance of going on to another room."""


_PATROL, _SNEAK = Gait(1.5, 0.15), Gait(2.5, 0.6)


class Fort(NamedTuple):
    """Places are (x, z), and a wall's is its middle. A pose is (x, z, turn about y)."""

    walls: Floats
    doors: Floats
    pillars: Floats
    guards: Floats
    """Their poses, by step. So are the intruders'."""
    intruders: Floats
    walking: int
    """The first guards walk, and the rest keep their posts."""
    openness: Floats
    """By step and door."""
    noises: Ints
    """Rows of step, intruder and whether it is loud, in order of step."""


def room_at(place: Floats) -> tuple[int, int]:
    return int(place[0] // ROOM), int(place[1] // ROOM)


def across(wall: Floats) -> Floats:
    """The unit vector through a wall or a door."""
    return np.where(wall % ROOM == 0, 1.0, 0.0)


def crosses(start: Floats, end: Floats, middles: Floats, sizes: Floats | float) -> bool:
    """Whether a line meets any of these rectangles."""
    with np.errstate(divide="ignore"):
        low, high = ((middles + side * sizes / 2 - start) / (end - start) for side in (-1, 1))
    enters, leaves = np.minimum(low, high).max(1), np.maximum(low, high).min(1)
    return bool((np.maximum(enters, 0) <= np.minimum(leaves, 1)).any())


@cache
def fort_of(workload: Workload) -> Fort:
    """With a guard for each of the workload's listeners, and an intruder for each ping."""
    random = np.random.default_rng(1)
    walls, doors = _walls_and_doors()
    corners = np.array(list(product(*map(range, ROOMS_ACROSS)))) * ROOM
    pillars = corners + random.choice([ROOM / 3, ROOM * 2 / 3], corners.shape)
    ground = _Ground(random, doors, pillars)

    walking = workload.listeners // 3
    homes = [corners[guard % len(corners)] for guard in range(workload.listeners)]
    tracks = [ground.walk(home, _PATROL) for home in homes[:walking]]
    tracks += [ground.stand(home) for home in homes[walking:]]
    tracks += [ground.walk(random.choice(corners), _SNEAK) for _ in range(workload.pings)]
    poses = np.stack(tracks, 1).astype(np.float32).astype(np.float64)
    guards, intruders = np.split(poses, [workload.listeners], 1)

    walkers = np.concatenate([guards[:, :walking], intruders], 1)[..., :2]
    openness = _openness(doors, walkers, random.random(len(doors)) < _OPEN_SHARE)
    noises = _noises(random, workload.pings)
    return Fort(walls, doors, pillars, guards, intruders, walking, openness, noises)


def for_godot(fort: Fort) -> dict[str, object]:
    """What game/fort/stage.gd reads."""

    def on_ground(places: Floats) -> Floats:
        return np.insert(places, 1, 0, axis=1)

    return {
        "walls": on_ground(fort.walls),
        "doors": on_ground(fort.doors),
        "pillars": on_ground(fort.pillars),
        "posts": fort.guards[0],
        "intruders": fort.intruders.shape[1],
        "walks": list(np.concatenate([fort.intruders, fort.guards[:, : fort.walking]], 1)),
        "openness": list(fort.openness),
        "noises": fort.noises.tolist(),
    }


def _walls_and_doors() -> tuple[Floats, Floats]:
    """Each wall between two rooms has a door, but one."""
    halves = np.array(list(product(*(range(2 * count + 1) for count in ROOMS_ACROSS))))
    sides = halves[halves.sum(1) % 2 == 1]
    has_door = (sides % (2 * np.array(ROOMS_ACROSS)) > 0).all(1)
    has_door[has_door.argmax()] = False
    return sides[~has_door] * ROOM / 2, sides[has_door] * ROOM / 2


class _Ground:
    """Makes tracks that keep off the walls and pillars: a pose for each step."""

    def __init__(self, random: np.random.Generator, doors: Floats, pillars: Floats) -> None:
        self._random, self._doors, self._pillars = random, doors, pillars

    def stand(self, corner: Floats) -> Floats:
        return np.tile([*self._spot(corner), self._random.uniform(-math.pi, math.pi)], (_STEPS, 1))

    def walk(self, corner: Floats, gait: Gait) -> Floats:
        gone = np.arange(_STEPS) * gait.speed / STEPS_A_SECOND
        stops, lengths = [self._spot(corner)], [0.0]
        while lengths[-1] <= gone[-1]:
            corner = stops[-1] // ROOM * ROOM
            is_leaving = self._random.random() < gait.leaving
            ahead = self._way_out(corner) if is_leaving else [self._spot(corner)]
            if self._is_clear(stops[-1], ahead[0]):
                for stop in ahead:
                    lengths.append(lengths[-1] + math.dist(stops[-1], stop))
                    stops.append(stop)
        x, z = (np.interp(gone, lengths, axis) for axis in np.transpose(stops))
        way = np.diff(stops, axis=0)[np.searchsorted(lengths, gone, "right") - 1]
        return np.stack([x, z, np.arctan2(-way[:, 0], -way[:, 1])], 1)

    def _spot(self, corner: Floats) -> Floats:
        while True:
            spot = corner + self._random.uniform(_WALL_GAP, ROOM - _WALL_GAP, 2)
            if self._is_clear(spot, spot):
                return spot

    def _way_out(self, corner: Floats) -> list[Floats]:
        """A spot before one of the room's doors, and one behind it."""
        middle = corner + ROOM / 2
        door = self._random.choice(self._doors[np.abs(self._doors - middle).sum(1) == ROOM / 2])
        outward = np.sign(door - middle)
        beside = door + outward[::-1] * self._random.uniform(-0.3, 0.3)
        return [beside + side * outward * self._random.uniform(_WALL_GAP, 2) for side in (-1, 1)]

    def _is_clear(self, start: Floats, end: Floats) -> bool:
        return not crosses(start, end, self._pillars, PILLAR + _WALL_GAP)


def _openness(doors: Floats, walkers: Floats, stands_open: NDArray[np.bool_]) -> Floats:
    slide = 1 / (_DOOR_SECONDS * STEPS_A_SECOND)
    openness = [stands_open.astype(np.float64)]
    for places in walkers[1:]:
        is_wanted = np.linalg.norm(doors[:, None] - places, axis=2).min(1) < _DOOR_REACH
        change = np.where(is_wanted | stands_open, slide, -slide)
        openness.append(np.clip(openness[-1] + change, 0, 1))
    return np.array(openness)


def _noises(random: np.random.Generator, intruders: int) -> Ints:
    cycles = np.arange(FIRST_LOOK, _STEPS, CYCLE).repeat(_NOISES_A_CYCLE)
    steps = np.sort(cycles + random.integers(CYCLE, size=len(cycles)))
    is_loud = random.random(len(steps)) < _LOUD_SHARE
    return np.stack([steps, np.arange(len(steps)) % intruders, is_loud], 1)
