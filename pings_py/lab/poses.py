"""Rigid moves, as 4 x 4 matrices, and the one that a patrol has made by any time."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..formats.levels.content import Patrol
from ..protocol.checks import Point

Move: TypeAlias = NDArray[np.float64]
Turn: TypeAlias = tuple[float, float, float, float]
"""A unit quaternion: x, y, z and w."""

NO_MOVE: Move = np.eye(4, dtype=np.float64)


class Walk:
    """A patrol, for a node that the level has at `origin`."""

    def __init__(self, patrol: Patrol, origin: Sequence[float]) -> None:
        self._times: list[float] = patrol.times.tolist()
        self._poses: list[list[float]] = np.hstack([patrol.positions, patrol.turns]).tolist()
        self._origin = origin
        self.lead_in: float = float(patrol.loop_from)
        """The seconds before its first loop."""
        self.period: float = self._times[-1] - self.lead_in
        """The seconds that one loop takes, or 0 if it ends by standing still."""
        self.known_until = self._times[-1] if patrol.is_cut_short else math.inf
        """From then on it stands still only because the export saw no more of it."""

    def phase_at(self, seconds: float) -> float:
        """The earliest time at which it is as it is then."""
        if seconds < self._times[-1]:
            return seconds
        return self.lead_in + (self.period and (seconds - self.lead_in) % self.period)

    def move_at(self, seconds: float) -> Move:
        times, seconds = self._times, self.phase_at(seconds)
        after = bisect_right(times, seconds)
        pose = self._poses[after - 1]
        if after < len(times):
            share = (seconds - times[after - 1]) / (times[after] - times[after - 1])
            pose = [a + (b - a) * share for a, b in zip(pose, self._poses[after], strict=True)]
        return _move(self._origin, pose)


def walk_round(
    points: Sequence[Point], speed: float, wait: float, origin: Point, facing: Point, is_2d: bool
) -> Walk:
    """From point to point and back to the first, facing the way. `facing` is that at `origin`."""
    times, positions, turns = [0.0], [points[0]], [(0.0, 0.0, 0.0, 1.0)]
    for start, end in zip(points, [*points[1:], points[0]], strict=True):
        if start != end:
            way = np.subtract(end, start).tolist()
            turn = turn_between(facing, way, is_2d) or turns[-1]
            arrives = times[-1] + math.hypot(*way) / speed
            times += [times[-1], arrives, arrives + wait]
            positions += [start, end, end]
            turns += [turn] * 3
    return Walk(Patrol(np.array(times), np.array(positions), np.array(turns)), origin)


def turn_between(before: Sequence[float], after: Sequence[float], is_2d: bool) -> Turn | None:
    """About the upright axis. None if `after` is along that."""
    axes = (0, 1) if is_2d else (2, 0)
    (a, b), (c, d) = ([each[axis] for axis in axes] for each in (before, after))
    if not (c or d):
        return None
    half = math.atan2(a * d - b * c, a * c + b * d) / 2
    sine, cosine = math.sin(half), math.cos(half)
    return (0.0, 0.0, sine, cosine) if is_2d else (0.0, sine, 0.0, cosine)


def undo(move: Move) -> Move:
    back = NO_MOVE.copy()
    back[:3, :3] = turn = move[:3, :3].T
    back[:3, 3] = -turn @ move[:3, 3]
    return back


def moved(move: Move, position: Sequence[float], facing: Sequence[float]) -> tuple[Point, Point]:
    (x, y, z, _), (a, b, c, _) = (np.array([(*position, 1.0), (*facing, 0.0)]) @ move.T).tolist()
    return (x, y, z), (a, b, c)


def _move(origin: Sequence[float], pose: Sequence[float]) -> Move:
    *place, x, y, z, w = pose
    scale = 2 / (x * x + y * y + z * z + w * w)  # A blend of two turns is a little short.
    turn = (
        (1 - scale * (y * y + z * z), scale * (x * y - z * w), scale * (x * z + y * w)),
        (scale * (x * y + z * w), 1 - scale * (x * x + z * z), scale * (y * z - x * w)),
        (scale * (x * z - y * w), scale * (y * z + x * w), 1 - scale * (x * x + y * y)),
    )
    rows = [
        (a, b, c, at - a * origin[0] - b * origin[1] - c * origin[2])
        for (a, b, c), at in zip(turn, place, strict=True)
    ]
    return np.array([*rows, (0, 0, 0, 1)], np.float64)
