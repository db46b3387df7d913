"""A walled yard at night, where guards and intruders walk their rounds, and how well each is seen.

It uses no physics and none of the timed code. The scripts in game/night have the same numbers.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.referee import Ints
from benchmarks.workload import Floats, Workload

# The scene repeats after this many looks, which come ten times a second.
LOOKS = 100

_AREA_A_GUARD, _GUARDS_A_WALL, _GUARDS_A_LAMP = 25.0, 4, 4
_WALLS = np.array([(6, 3, 0.3), (0.3, 3, 6), (1.5, 1.1, 1.5)])
_GUARDS_ROUND, _INTRUDERS_ROUND, _ELBOW_ROOM = 1.5, 4.0, 0.6
_EYES = np.array([0, 1.625, 0])
_POINTS = np.array([(0, 1.65, 0), (-0.3, 1.35, 0), (0.3, 1.35, 0), (0, 1.0, 0), (0, 0.45, 0)])
_LAMP_HEIGHT, _LAMP_RANGE, _LAMP_ENERGY, _AMBIENT = 2.75, 10.0, 2.0, 0.125
# The angle, height, range and gain of each zone. The last is round.
_ZONES = np.array([(60, 60, 20, 1), (160, 120, 10, 0.4), (360, 180, 1.5, 0.3)])
_MARGIN, _NEARLY = 1.1, 0.99
# No result may hang on less than this: in metres for a wall, and as a share of a zone.
_GRAZE, _EDGE = 2e-3, 1e-4


class Night(NamedTuple):
    """A pose is (x, z, turn about y), by look. Look n has lamp n % count switched off."""

    side: float
    walls: Floats
    """The lowest and the highest corner of each."""
    lamps: Floats
    guards: Floats
    intruders: Floats
    sightings: list[tuple[Ints, Floats]]
    """By look: some pairs, as guard * intruders + intruder; their strengths; and if watched."""


@cache
def night_of(workload: Workload) -> Night:
    random, count = np.random.default_rng(1), workload.listeners
    side = math.sqrt(count * _AREA_A_GUARD)
    sizes = _WALLS[random.integers(len(_WALLS), size=count // _GUARDS_A_WALL)]
    lows = _single(random.random(sizes.shape) * (side, 0, side))
    walls = np.stack([lows, _single(lows + sizes)], 1)
    lamps = _rounds(random, walls, side, count // _GUARDS_A_LAMP, 0)[0]
    lamps = np.insert(lamps[:, :2], 1, _LAMP_HEIGHT, 1)
    guards = _rounds(random, walls, side, count, _GUARDS_ROUND)
    intruders = _rounds(random, walls, side, workload.pings, _INTRUDERS_ROUND)
    night = Night(side, walls, lamps, guards, intruders, [])
    for look in range(LOOKS):
        pairs, strengths = [], []
        for intruder, pose in enumerate(intruders[look]):
            while (seen := _sightings(night, look, pose)) is None:
                pose[:2] = _single(pose[:2] + random.uniform(-0.02, 0.02, 2))
            pairs.append(seen[0] * workload.pings + intruder)
            strengths.append(seen[1])
        night.sightings.append((np.concatenate(pairs), np.concatenate(strengths, 1)))
    return night


def for_godot(night: Night) -> dict[str, object]:
    return {
        "side": night.side,
        "lows": night.walls[:, 0],
        "highs": night.walls[:, 1],
        "lamps": night.lamps,
        "guards": list(night.guards),
        "intruders": list(night.intruders),
    }


def _single(values: Floats) -> Floats:
    return values.astype(np.float32).astype(np.float64)


def _rounds(
    random: np.random.Generator, walls: Floats, side: float, count: int, radius: float
) -> Floats:
    """Poses on circles that keep clear of the walls."""
    rounds: list[Floats] = []
    while len(rounds) < count:
        turns = math.tau * (np.arange(LOOKS) / LOOKS + random.random())
        places = random.random(2) * side + radius * np.stack([np.cos(turns), -np.sin(turns)], 1)
        low, high = walls[:, 0, ::2] - _ELBOW_ROOM, walls[:, 1, ::2] + _ELBOW_ROOM
        if not ((places[:, None] > low) & (places[:, None] < high)).all(2).any():
            rounds.append(np.column_stack([places, turns]))
    return _single(np.stack(rounds, 1))


def _sightings(night: Night, look: int, pose: Floats) -> tuple[Ints, Floats] | None:
    """The guards that could see one intruder, and how strongly. None if that is a close call."""
    x, z, turn = pose
    points = _POINTS * (math.cos(turn), 1, 0) + _POINTS[:, :1] * (0, 0, -math.sin(turn)) + (x, 0, z)
    reach = _ZONES[0, 2] * _MARGIN + 1
    guards = (np.hypot(*(night.guards[look, :, :2] - (x, z)).T) < reach).nonzero()[0]
    near = (night.walls[:, 0, ::2] < (x + reach, z + reach)).all(1)
    walls = night.walls[near & (night.walls[:, 1, ::2] > (x - reach, z - reach)).all(1)]
    poses = night.guards[look, guards]
    eyes = np.insert(poses[:, :2], 1, 0, 1) + _EYES

    ways = points - eyes[:, None]
    distance = np.linalg.norm(ways, axis=2)
    aside = np.arctan2(-ways[..., 0], -ways[..., 2]) - poses[:, 2:]
    aside = np.abs((np.degrees(aside) + 180) % 360 - 180)
    extents = np.stack(
        [2 * aside, 2 * np.abs(np.degrees(np.arcsin(ways[..., 1] / distance))), distance]
    )
    plain, wider = (_zones_holding(extents, scale) for scale in (1, _MARGIN))
    light = _light_on(night, look, walls, points)
    if plain is None or wider is None or light is None:
        return None
    watched = np.where(plain < 0, wider, plain)
    guard, point = (watched >= 0).nonzero()
    if (is_clear := _are_clear(walls, points[point], eyes[guard])) is None:
        return None
    lit = np.zeros(distance.shape)
    lit[guard, point] = is_clear * light[point]
    strengths = [
        (zone >= 0) * _ZONES[zone, 3] * (1 - np.minimum(distance / _ZONES[zone, 2], most)) * lit
        for zone, most in ((plain, 1), (watched, _NEARLY))
    ]
    return guards, np.mean(strengths, 2)


def _zones_holding(extents: Floats, scale: float) -> Ints | None:
    shares = (extents[..., None] / (_ZONES[:, :3].T[:, None, None] * scale)).transpose(1, 2, 3, 0)
    shares[..., -1, :2] = 0
    most = shares.max(3)
    if (np.abs(most - 1) < _EDGE).any():
        return None
    return np.where((most < 1).any(2), (most < 1).argmax(2), -1)


def _light_on(night: Night, look: int, walls: Floats, points: Floats) -> Floats | None:
    lamps = np.delete(night.lamps, look % len(night.lamps), 0)
    distances = np.linalg.norm(points[:, None] - lamps, axis=2)
    point, lamp = (distances < _LAMP_RANGE).nonzero()
    if (is_clear := _are_clear(walls, points[point], lamps[lamp])) is None:
        return None
    distance = distances[point, lamp]
    given = is_clear * _LAMP_ENERGY * (1 - (distance / _LAMP_RANGE) ** 4) ** 2 / distance
    light: Floats = np.minimum(_AMBIENT + np.bincount(point, given, len(points)), 1)
    return light


def _are_clear(walls: Floats, starts: Floats, ends: Floats) -> Floats | None:
    """1 for each line that meets no wall. None if one grazes a wall."""
    results = []
    for grown in (-_GRAZE, _GRAZE):
        corners = walls + np.array([-grown, grown])[:, None]
        with np.errstate(divide="ignore"):
            times = (corners - starts[:, None, None]) / (ends - starts)[:, None, None]
        enters, leaves = times.min(2).max(2).clip(0), times.max(2).min(2).clip(max=1)
        results.append((enters > leaves).all(1).astype(np.float64))
    return results[0] if np.array_equal(*results) else None
