"""The light on one point, as a light gem shows it."""

import numpy as np

from ...protocol.columns import Floats, Ints
from ...protocol.lights import AskLight
from ...protocol.typed import Int, float32s, int64s, native, new_int64s, new_points
from ..senses.casting import AsksHost, cast
from ..senses.light.lighting import light_on
from ..tables.scene import Scene

_NO_RAYS = np.zeros(0, np.float64)


def light_at(scene: Scene, ask: AskLight) -> AsksHost[float]:
    """A lamp whose ray the host can't cast now is left out."""
    x, y, z = ask.point
    point, space, source = _one_point(x, y, z), _one(ask.space), _one(ask.source)
    lighting = yield from light_on(scene, point, space, source, ask.read)
    rays = lighting.rays
    through = (yield from cast(scene, rays)).through if rays.size else _NO_RAYS
    if len(through) < rays.size:
        through = np.pad(through, (0, rays.size - len(through)))
    level: float = lighting.levels(through).item()
    return level


@native
def _one_point(x: float, y: float, z: float) -> Floats:
    points = new_points(1)
    point = float32s(points)
    point[0], point[1], point[2] = x, y, z
    return points


@native
def _one(number: Int) -> Ints:
    numbers = new_int64s(1)
    only = int64s(numbers)
    only[0] = number
    return numbers
