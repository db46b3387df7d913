"""Picks out the pulses of one sense."""

import numpy as np

from ...protocol.columns import Bools
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import Int, flags, int32s, int64s, native
from ..tables.pairs import Pulses
from ..tables.scene import Scene

_INDEX_MASK: Int = INDEX_MASK


@native
def of_sense(scene: Scene, pulses: Pulses, wanted: Int) -> Bools | None:
    """Which pulses have a place and are of this `RaySense`, or None if none is."""
    types = scene.entities.types
    if not types.has("sense"):
        return None
    placed, found = pulses.peek("placed"), None
    sense, type_of, is_placed = int32s(types.sense), int64s(pulses.type), flags(placed)
    for pulse in range(len(type_of)):
        if sense[type_of[pulse] & _INDEX_MASK] == wanted and is_placed[pulse]:
            if found is None:
                found = np.zeros(len(type_of), bool)
                is_found = flags(found)
            is_found[pulse] = True
    return found
