"""Listeners that only sense what lies ahead of them."""

import numpy as np

from ...protocol.columns import Bools, Floats
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Explanation
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.scene import Scene
from .gate import Case, Gate, Stage

FULL_CIRCLE = 360.0
# Directions arrive as float32, and a ping exactly on a cone's edge should be inside.
_TOLERANCE = 1e-4


class InCone(Gate):
    reason, stage, fields = "cone", Stage.HEAR, ("cone_angle",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        return _degrees_inside(scene.entities, pulses, pairs) >= 0

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        inside = float(_degrees_inside(case.scene.entities, case.pulse, pairs)[0])
        text = f"{case.what} was {-inside:.1f} degrees outside the cone of {case.who}."
        return self.stopped(text, margin=inside)


def _degrees_inside(entities: Entities, pulses: Pulses, pairs: Pairs) -> Floats:
    """How far inside its listener's cone each pair's origin lies; below 0 is outside."""
    anchor = entities.listeners.anchor[pairs.listener] & INDEX_MASK
    facing = entities.anchors.facing.take(anchor, 0).astype(np.float64)
    places = entities.anchors.position.take(anchor, 0)
    offset = np.subtract(origins(pulses, pairs), places, dtype=np.float64)
    ahead = np.einsum("ij,ij->i", facing, offset)
    lengths = np.einsum("ij,ij->i", facing, facing) * np.einsum("ij,ij->i", offset, offset)
    aside = np.sqrt(np.maximum(lengths - ahead * ahead, 0))
    # With no distance there is no direction, as for a broadcast, so the pulse counts as ahead.
    angle = np.where((pairs.distance_squared > 0) & (lengths > 0), np.arctan2(aside, ahead), 0)
    inside: Floats = entities.listeners.cone_angle[pairs.listener] / 2 - np.degrees(angle)
    return inside + _TOLERANCE
