"""The lights that a thief carries, which a survey doesn't move with him."""

import numpy as np

from ...api.anchor import anchor_entry
from ...api.sight import Visible
from ...api.world import World, host_of
from ...protocol.lights import PutLights
from ..patrols import lights_on


def stand_in_for_lanterns(world: World, thief: Visible) -> None:
    """They go out, and what they gave to the middle of his body is added to the ambient light."""
    if lanterns := [x.owner for part in anchor_entry(thief).subtree() for x in lights_on(part)]:
        middle = np.mean(thief.points or [(0, 0, 0)], axis=0) + thief.position
        lit = [x.owner for x in host_of(world).entries(PutLights) if x.owner.enabled]
        for lamp in lit:
            lamp.enabled = lamp in lanterns
        world.ambient_light = world.light_at(middle.tolist())
        for lamp in lit:
            lamp.enabled = lamp not in lanterns
