"""Attenuation: the share of a ping's signal that is left at a distance."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .columns import Floats, Ints
from .commands import Emit
from .enums import Falloff

# Inverse-square halves at about a fifth of the reach. Measuring in reaches, not metres, lets the
# same curve serve pixels.
_STEEPNESS = 25.0

_CURVES: dict[Falloff, Callable[[Floats], Floats]] = {
    Falloff.SMOOTH: lambda x: 1 - x * x * (3 - 2 * x),
    Falloff.INVERSE_SQUARE: lambda x: (1 - x * x) / (1 + _STEEPNESS * x * x),
    Falloff.CONSTANT: np.ones_like,
}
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
    offset -= starts
    offset *= offset
    squared: Floats = offset[:, 0] + offset[:, 1]
    squared += offset[:, 2]
    return squared


def attenuation_at(ping: Emit, point: tuple[float, float, float], listener_radius: float) -> float:
    if not ping.placed[0]:
        return 1.0
    distance = np.sqrt(squared_distances(ping.position, np.array([point], np.float32)))
    reach = np.add(ping.radius, np.float32(listener_radius), dtype=np.float64)
    if distance[0] > reach[0]:
        return 0.0
    return float(attenuate(distance, reach, ping.falloff)[0])
