"""Distance: whether a ping reaches that far, and the share of its signal that is left."""

import math
import sys

import numpy as np

from ...protocol.columns import Bools, Floats, all_true
from ...protocol.commands import Emit
from ...protocol.enums import Falloff
from ...protocol.replies import Explanation
from ...protocol.typed import (
    Int,
    flags,
    float64s,
    int32s,
    int64s,
    native,
    new_float64s,
    sqrt,
)
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, Gate, Stage

# Inverse-square halves at about a fifth of the reach. Measuring in reaches, not metres, lets the
# same curve serve pixels.
_STEEPNESS: float = 25.0
_TINY: float = sys.float_info.min
_SMOOTH: Int = Falloff.SMOOTH
_INVERSE_SQUARE: Int = Falloff.INVERSE_SQUARE
_CONSTANT: Int = Falloff.CONSTANT


class InSameWorld(Gate):
    reason, stage = "world", Stage.HEAR
    wording = "{who} was in another world than {what}."

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not pairs.has("is_foreign"):
            return None
        return ~pairs.is_foreign | pairs.is_global | ~pulses.placed.take(pairs.pulse)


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


@native
def in_reach(pairs: Pairs) -> Bools | None:
    """None if all are."""
    squared, reach, passed = float64s(pairs.distance_squared), float64s(pairs.reach), None
    for row in range(len(reach)):
        if not sqrt(squared[row]) <= reach[row]:
            if passed is None:
                passed = all_true(len(reach))
                passes = flags(passed)
            passes[row] = False
    return passed


@native
def weaken(pulses: Pulses, pairs: Pairs) -> Pairs:
    """Give pairs within reach their attenuation."""
    falloffs, transmissions = pulses.peek("falloff"), pairs.peek("transmission")
    pulse, falloff, transmission = int64s(pairs.pulse), int32s(falloffs), float64s(transmissions)
    squared, reach = float64s(pairs.distance_squared), float64s(pairs.reach)
    attenuations = pairs.attenuation = new_float64s(len(reach))
    attenuation = float64s(attenuations)
    for row in range(len(reach)):
        left = attenuate(sqrt(squared[row]), reach[row], falloff[pulse[row]])
        attenuation[row] = left * transmission[row]
    if pairs.has("noise"):
        attenuations -= pairs.noise
    return pairs


@native
def attenuate(distance: float, reach: float, falloff: Int) -> float:
    """At a distance within reach."""
    # A reach of 0 admits only a distance of 0, so the floor turns 0 / 0 into a share of 0.
    x = distance / max(reach, _TINY)
    if falloff == _SMOOTH:
        return 1 - x * x * (3 - 2 * x)
    if falloff == _INVERSE_SQUARE:
        return (1 - x * x) / (1 + _STEEPNESS * x * x)
    return 1.0 if falloff == _CONSTANT else 1 - x


def squared_distances(starts: Floats, ends: Floats) -> Floats:
    """Between two (n, 3) arrays, summed in one fixed order so that every machine agrees."""
    offset = ends.astype(np.float64)
    offset -= starts.astype(np.float64, copy=False)  # Quicker than leaving the cast to numpy.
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
    return attenuate(distance.item(), reach.item(), ping.falloff.item())
