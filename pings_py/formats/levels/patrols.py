"""Makes patrols of the poses that Godot has logged along paths, or by watching."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...protocol.columns import Bools, Floats, indices_where
from .content import Patrol

# Two poses count as the same within this length, in metres or in pixels, and within this angle.
_NEAR_3D, _NEAR_2D, _NEAR_ANGLE = 0.05, 1.6, np.radians(3)
# Each round may also be this many looks early or late, since few take a whole number of ticks.
_SLACK = 2
_REPEATED_SHARE = 0.25
_PROBES = 16
# In those tolerances: what leaving out poses may cost, and how far a guard may be from his path.
_ROUNDING, _OFF_THE_PATH = 0.2, 10.0


@dataclass(frozen=True, slots=True)
class Track:
    times: Floats
    poses: Floats
    """A position, and then a quaternion."""
    near: float

    @classmethod
    def of(cls, logged: dict[str, Any], is_2d: bool) -> Track:
        is_later = np.diff(logged["times"], prepend=-1.0) > 0
        times = logged["times"][is_later]
        poses = np.hstack([logged["positions"], logged["turns"]], dtype=np.float64)[is_later]
        turns = poses[:, 3:]
        flips = np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1.0, 1.0)
        turns[1:] *= np.cumprod(flips, dtype=np.float64)[:, None]
        return cls(times, poses, _NEAR_2D if is_2d else _NEAR_3D)

    def held_until(self, times: Floats) -> Track:
        """At every look, of one that was logged only at those that found a change."""
        latest = np.searchsorted(self.times, times, side="right").astype(np.int64) - 1
        return Track(times, self.poses[latest], self.near)

    def at(self, times: Floats) -> Floats:
        return _blend(times, self.times, self.poses)

    def features(self) -> Floats:
        """In tolerances. A quaternion's products are the same after a full turn, unlike itself."""
        rows, columns = np.triu_indices(4)
        products = self.poses[:, 3 + rows] * self.poses[:, 3 + columns]
        return np.hstack([self.poses[:, :3] / self.near, products / (_NEAR_ANGLE / 2)])

    def patrol(self, loop_from: float, end: float, *, is_cut_short: bool = False) -> Patrol:
        times = np.union1d(self.times[self.times < end], [loop_from, end])
        poses = self.at(times)
        scale = np.array([self.near] * 3 + [_NEAR_ANGLE / 2] * 4, np.float64) * _ROUNDING
        kept = _corners(times, poses / scale) | (times == loop_from)
        positions, turns = np.hsplit(poses[kept], [3])
        turns /= np.sqrt((turns**2).sum(axis=1, keepdims=True))
        return Patrol(times[kept], positions, turns, float(loop_from), is_cut_short)


def along_path(walk: dict[str, Any], is_2d: bool) -> Patrol:
    track = Track.of(walk, is_2d)
    return track.patrol(min(walk["loop_from"], track.times[-1]), track.times[-1])


def by_watching(track: Track, by_path: Patrol | None) -> Patrol | None:
    """None if it hardly moved. The track has a pose for each look."""
    features, end = track.features(), track.times[-1]
    moving = indices_where(np.abs(features - features[-1]).max(axis=1) > 1)
    if not len(moving):
        return None
    rests_from = int(moving[-1]) + 1
    latest = int(len(features) * (1 - _REPEATED_SHARE))
    if loop := _first_loop(features, min(latest, rests_from - 1)):
        start, looks = loop
        return track.patrol(track.times[start], track.times[start] + looks * track.times[1])
    if rests_from <= latest:
        rest = min(track.times[rests_from] + 1, end)
        return track.patrol(rest, rest)
    if by_path and _keeps_to(track, by_path):
        return by_path
    return track.patrol(end, end, is_cut_short=True)


def _first_loop(features: Floats, latest: int) -> tuple[int, float] | None:
    """The look at which it begins and its length in looks, if it closes by the look `latest`.

    A loop holds from its start to the very end. Of several, the one that closes first counts.
    """
    count = len(features)
    padded = np.pad(features, ((_SLACK, _SLACK), (0, 0)), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * _SLACK + 1, axis=0)
    low, high = windows.min(axis=2) - 1, windows.max(axis=2) + 1

    def fits(earlier: Any, later: Any) -> Bools:
        inside: Bools = (features[later] >= low[earlier]) & (features[later] <= high[earlier])
        return np.asarray(inside.all(axis=-1))

    lags = np.arange(latest + 1, dtype=np.int64)
    probes = np.linspace(latest, count - 1, _PROBES).astype(np.int64)
    is_likely = fits(probes - lags[:, None], probes).all(axis=1)
    # At the first few lags it has only not got far yet.
    is_likely &= np.cumsum(~is_likely, dtype=np.int64) > 0
    best: tuple[int, int] | None = None
    for lag in lags[is_likely].tolist():
        if lag > latest:
            break
        misfits = indices_where(~fits(slice(0, count - lag), slice(lag, count)))
        start = int(misfits[-1]) + 1 if len(misfits) else 0
        if start + lag <= latest:
            best, latest = (start, lag), start + lag - 1
    if not best:
        return None
    start = best[0] + (2 * _SLACK if best[0] else 0)  # By then it has settled into its round.
    return start, _exact_lag(features[start:], best[1])


def _exact_lag(features: Floats, lag: float) -> float:
    """The one near `lag` that fits best. A slow mover fits tolerably far from that."""
    looks = np.arange(len(features), dtype=np.float64)

    def misfit(tried: float) -> float:
        earlier = looks[looks + tried <= looks[-1]]
        if tried < 1 or not len(earlier):
            return np.inf
        later = _blend(earlier + tried, looks, features)
        return float(np.abs(later - features[: len(earlier)]).mean())

    least = misfit(lag)
    for step in (1, 1 / 3, 1 / 9, 1 / 27, 1 / 81):
        for direction in (step, -step):
            while (tried := misfit(lag + direction)) < least:
                lag, least = lag + direction, tried
    return lag


def _keeps_to(track: Track, patrol: Patrol) -> bool:
    end, period = patrol.times[-1], patrol.times[-1] - patrol.loop_from
    times = track.times
    if period:
        times = np.where(times > end, patrol.loop_from + (times - end) % period, times)
    gaps = _blend(times, patrol.times, patrol.positions) - track.poses[:, :3]
    return bool(np.abs(gaps).max() <= _OFF_THE_PATH * track.near)


def _corners(times: Floats, values: Floats) -> Bools:
    """The rows between which blending gives all others to within 1."""
    kept = np.zeros(len(times), bool)
    kept[[0, -1]] = True
    spans = [(0, len(times) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            inner, ends = slice(first + 1, last), [first, last]
            errors = np.abs(_blend(times[inner], times[ends], values[ends]) - values[inner])
            if errors.max() > 1:
                worst = first + 1 + int(errors.max(axis=1).argmax())
                kept[worst] = True
                spans += [(first, worst), (worst, last)]
    return kept


def _blend(wanted: Floats, times: Floats, values: Floats) -> Floats:
    return np.stack([np.interp(wanted, times, column) for column in values.T], axis=1)
