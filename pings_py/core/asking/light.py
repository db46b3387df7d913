"""The light on one point, as a light gem shows it."""

import numpy as np

from ...protocol.lights import AskLight
from ..senses.casting import AsksHost, cast
from ..senses.light.lighting import light_on
from ..tables.scene import Scene


def light_at(scene: Scene, ask: AskLight) -> AsksHost[float]:
    """A lamp whose ray the host can't cast now is left out."""
    point = np.array([ask.point], np.float32)
    space, source = np.array([ask.space], np.int64), np.array([ask.source], np.int64)
    lighting = yield from light_on(scene, point, space, source, ask.read)
    through = (yield from cast(scene, lighting.rays)).through
    if len(through) < lighting.rays.size:
        through = np.pad(through, (0, lighting.rays.size - len(through)))
    return float(lighting.levels(through)[0])
