"""Distance: whether a ping reaches that far, and the share of its signal that is left."""

import math
from collections.abc import Callable

import numpy as np

from ...protocol.columns import Bools, Floats, Ints
from ...protocol.commands import Emit
from ...protocol.enums import Falloff
from ...protocol.replies import Explanation
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, Gate, Stage

# Inverse-square halves at about a fifth of the reach. Measuring in reaches, not metres, lets the
# same curve serve pixels.
_STEEPNESS = 25.0

_CURVES: dict[Falloff, Callable[[Floats], Floats]] = {
    Falloff.SMOOTH: lambda x: 1 - x * x * (3 - 2 * x),
    Falloff.INVERSE_SQUARE: lambda x: (1 - x * x) / (1 + _STEEPNESS * x * x),
    Falloff.CONSTANT: np.ones_like,
}
_MANY_PAIRS = 5000
_TINY = np.finfo(np.float64).tiny


class InRange(Gate):
    reason, stage = "range", Stage.HEAR

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        return in_reach(pairs)

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        distance, reach = math.sqrt(pairs.distance_squared[0]), float(pairs.reach[0])
        missed = f"out of range of {case.what}"
        if math.isnan(distance):
            return self.stopped(f"{case.who} was {missed}: its position was not finite.")
        return self.stopped(
            f"{case.who} was {case.length(distance - reach)} {missed}: "
            f"{case.length(distance)} away, with a reach of {case.length(reach)}.",
            margin=reach - distance,
        )


def in_reach(pairs: Pairs) -> Bools:
    return np.sqrt(pairs.distance_squared) <= pairs.reach


def attenuate(distance: Floats, reach: Floats, falloff: Ints | None) -> Floats:
    """The attenuation at distances within reach. With no `falloff` all are linear."""
    # A reach of 0 admits only a distance of 0, so the floor turns 0 / 0 into a share of 0.
    share = distance / np.maximum(reach, _TINY)
    attenuation: Floats = 1.0 - share
    if falloff is not None:
        for kind, curve in _CURVES.items():
            chosen = falloff == kind
            attenuation[chosen] = curve(share[chosen])
    return attenuation


def squared_distances(starts: Floats, ends: Floats) -> Floats:
    """Between two (n, 3) arrays, summed in one fixed order so that every machine agrees."""
    offset = ends.astype(np.float64)
    offset -= starts.astype(np.float64, copy=False)  # Quicker than leaving the cast to numpy.
    offset *= offset
    squared: Floats = offset[:, 0] + offset[:, 1]
    squared += offset[:, 2]
    return squared


def squared_distances_of(starts: Floats, start: Ints, ends: Floats, end: Ints) -> Floats:
    """Between the rows `start` of one array and the rows `end` of another."""
    if len(start) < max(_MANY_PAIRS, len(starts) + len(ends)):
        return squared_distances(starts.astype(np.float64).take(start, 0), ends.take(end, 0))
    # The same sum, an axis at a time: numpy gathers single numbers far faster than rows of three.
    total = np.zeros(len(start))
    for from_axis, to_axis in zip(starts.T, ends.T, strict=True):
        offset = to_axis.astype(np.float64).take(end)
        offset -= from_axis.astype(np.float64).take(start)
        offset *= offset
        total += offset
    return total


def attenuation_at(ping: Emit, point: tuple[float, float, float], listener_radius: float) -> float:
    if not ping.placed[0]:
        return 1.0
    distance = np.sqrt(squared_distances(ping.position, np.array([point], np.float32)))
    reach = np.add(ping.radius, np.float32(listener_radius), dtype=np.float64)
    if distance[0] > reach[0]:
        return 0.0
    return float(attenuate(distance, reach, ping.falloff)[0])
