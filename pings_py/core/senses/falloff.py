"""Attenuation: the share of a ping's signal that is left at a distance."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...protocol.columns import Floats, Ints
from ...protocol.commands import Emit
from ...protocol.enums import Falloff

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


def attenuate(distance: Floats, reach: Floats, falloff: Ints | None) -> Floats:
    """The attenuation at distances within reach. With no `falloff` all are linear."""
    # A reach of 0 admits only a distance of 0, so the floor turns 0 / 0 into a share of 0.
    share = distance / np.maximum(reach, _TINY)
    attenuation: Floats = 1 - share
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
