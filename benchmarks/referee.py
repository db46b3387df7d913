"""The deliveries that each step must make, worked out with none of the code being timed."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchmarks.workload import FRAMES, Floats, Workload, scene_of

Ints = NDArray[np.int64]


class Pairs(NamedTuple):
    """Deliveries, by the indices of their pings and listeners."""

    ping: Ints
    listener: Ints
    attenuation: Floats


class Tally(NamedTuple):
    """A step's deliveries in three sums, which a wrong listener, ping or attenuation changes."""

    deliveries: int = 0
    who: int = 0
    what: float = 0.0

    def matches(self, other: "Tally") -> bool:
        return self[:2] == other[:2] and math.isclose(self.what, other.what, rel_tol=1e-6)


def tally_ears(heard: ArrayLike, level: ArrayLike) -> Tally:
    """From each listener's count, and its sum of attenuation times loudness (ping index + 1)."""
    counts = np.asarray(heard, np.int64)
    weights = np.arange(1, len(counts) + 1)
    what = (np.asarray(level) * weights).sum()
    return Tally(int(counts.sum()), int((counts * weights).sum()), float(what))


def tally_pairs(pairs: Pairs) -> Tally:
    levels = pairs.attenuation * (pairs.ping + 1)
    return tally_ears(np.bincount(pairs.listener), np.bincount(pairs.listener, levels))


@cache
def pairs_in_range(workload: Workload, frame: int) -> Pairs:
    """Tests each ping against every listener whose x is near enough."""
    scene = scene_of(workload)
    order = scene.listeners[frame, :, 0].argsort()
    x, y, z = scene.listeners[frame, order].T.copy()
    radii = scene.listener_radii[order]
    widest = radii.max()
    found = [Pairs(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    for ping, (at, radius) in enumerate(zip(scene.pings[frame], scene.ping_radii, strict=True)):
        margin = radius + widest + 1
        near = slice(*x.searchsorted([at[0] - margin, at[0] + margin]))
        squared = (x[near] - at[0]) ** 2 + (y[near] - at[1]) ** 2 + (z[near] - at[2]) ** 2
        reach = radii[near] + radius
        hits = (squared <= reach * reach).nonzero()[0]
        attenuation = 1 - np.sqrt(squared[hits]) / reach[hits]
        found.append(Pairs(np.full(len(hits), ping), order[near][hits], attenuation))
    return Pairs(*map(np.concatenate, zip(*found, strict=True)))


def everyone_in_range(workload: Workload, step: int) -> Tally:
    return tally_pairs(pairs_in_range(workload, step % FRAMES))


def once_each(workload: Workload, step: int) -> Tally:
    """For pings that are acknowledged: those in range for the first time."""
    if step >= FRAMES:
        return Tally()
    so_far = [pairs_in_range(workload, frame) for frame in range(step + 1)]
    *earlier, now = (pairs.ping * workload.listeners + pairs.listener for pairs in so_far)
    is_new = ~np.isin(now, np.concatenate([now[:0], *earlier]))
    ping, listener, attenuation = so_far[-1]
    return tally_pairs(Pairs(ping[is_new], listener[is_new], attenuation[is_new]))


def through_walls(workload: Workload, step: int) -> Tally:
    """Ears and eyes, among the walls of game/walls.gd."""
    scene = scene_of(workload)
    pings, guards = scene.pings[step % FRAMES][:, None], scene.listeners[step % FRAMES][None]
    way = pings - guards
    distance = np.linalg.norm(way, axis=2)
    strips = [np.floor((places[..., 0] - 1 / 128) / 10) for places in (pings, guards)]
    through = 0.5 ** np.abs(strips[0] - strips[1])
    in_cone = -way[..., 2] >= math.cos(math.radians(50)) * distance
    senses = []
    for reach, is_facing in ((9, True), (15, in_cone)):
        pair = ((distance <= reach) & is_facing).nonzero()
        senses.append(Pairs(pair[0], pair[1], (1 - distance[pair] / reach) * through[pair]))
    return tally_pairs(Pairs(*map(np.concatenate, zip(*senses, strict=True))))


def nobody(workload: Workload, step: int) -> Tally:
    return Tally()
