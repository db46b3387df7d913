"""Listeners that only sense what lies ahead of them."""

import math

from ...protocol.columns import Bools, Floats
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Explanation
from ...protocol.typed import (
    Int,
    atan2,
    flags,
    float32s,
    float64s,
    int64s,
    native,
    new_flags,
    new_float64s,
    sqrt,
)
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.scene import Scene
from .gate import Case, Gate, Stage, decimal

FULL_CIRCLE = 360.0
_FULL_CIRCLE: float = FULL_CIRCLE
# Directions arrive as float32, and a ping exactly on a cone's edge should be inside.
_TOLERANCE: float = 1e-4
_DEGREES: float = 180 / math.pi
_INDEX_MASK: Int = INDEX_MASK


class InCone(Gate):
    reason, stage, fields = "cone", Stage.HEAR, ("cone_angle",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        passed = self.are_inside(scene, pulses, pairs)
        if pulses.has("goes_round"):  # Those are judged once their way is known.
            passed |= (pulses.goes_round & pulses.occluded).take(pairs.pulse)
        return passed

    def are_inside(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        margins, passed = _degrees_inside(scene.entities, pulses, pairs), new_flags(pairs.size)
        inside, passes = float64s(margins), flags(passed)
        for row in range(len(inside)):
            passes[row] = inside[row] >= 0
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        inside = float(_degrees_inside(case.scene.entities, case.pulse, pairs)[0])
        text = f"{case.what} was {decimal(-inside, 1)} degrees outside the cone of {case.who}."
        return self.stopped(text, margin=inside)


@native
def _degrees_inside(entities: Entities, pulses: Pulses, pairs: Pairs) -> Floats:
    """How far inside its listener's cone each pair's origin lies; below 0 is outside."""
    listeners, anchors, starts = entities.listeners, entities.anchors, origins(pulses, pairs)
    anchor_of, cone = int64s(listeners.anchor), float64s(listeners.cone_angle)
    facing, place, origin = float32s(anchors.facing), float32s(anchors.position), float32s(starts)
    listener, squared = int64s(pairs.listener), float64s(pairs.distance_squared)
    margins = new_float64s(len(listener))
    inside = float64s(margins)
    for row in range(len(listener)):
        inside[row] = _FULL_CIRCLE
        if cone[listener[row]] >= _FULL_CIRCLE:
            continue
        at = 3 * (anchor_of[listener[row]] & _INDEX_MASK)
        ahead = own = away = angle = 0.0
        for axis in range(3):
            offset = origin[3 * row + axis] - place[at + axis]
            ahead += facing[at + axis] * offset
            own += facing[at + axis] * facing[at + axis]
            away += offset * offset
        # With no distance there is no direction, as for a broadcast, so the pulse counts as ahead.
        if squared[row] > 0 and own * away > 0:
            angle = atan2(sqrt(max(own * away - ahead * ahead, 0.0)), ahead)
        inside[row] = cone[listener[row]] / 2 - angle * _DEGREES + _TOLERANCE
    return margins
