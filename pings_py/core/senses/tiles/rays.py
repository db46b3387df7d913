"""Tiles as walls to rays, for a game whose tiles have no colliders."""

import math

import numpy as np

from ....protocol.columns import Floats
from ....protocol.replies import CastRays
from ....protocol.tiles import OfKind
from ....protocol.typed import Int, flags, float32s, float64s, int32s, int64s, native
from ...tables.scene import Scene
from .level import Crossing, Level

_PLAIN: Int = OfKind.PLAIN
_INFINITY: float = math.inf


@native
def multiply_in_tiles(scene: Scene, rays: CastRays, transmissions: Floats) -> None:
    """There may be fewer transmissions than rays."""
    level: Level = scene.kept(Level)
    if not level.catch_up(scene.entities.tiles):
        return
    spaces, senses, portals = rays.peek("space"), rays.peek("sense"), rays.peek("from_portal")
    space, sense, from_portal = int64s(spaces), int32s(senses), flags(portals)
    lights = rays.peek("light")
    light = int64s(lights)
    start, end, through = float32s(rays.start), float32s(rays.end), float64s(transmissions)
    for ray in range(len(through)):
        if through[ray] > 0 and (axis := level.axis_in(space[ray])):
            x: float = start[3 * ray]
            y: float = start[3 * ray + axis]
            end_x: float = end[3 * ray]
            end_y: float = end[3 * ray + axis]
            if abs(x + y + end_x + end_y) < _INFINITY and level.focus(
                space[ray], min(x, end_x), min(y, end_y), max(x, end_x), max(y, end_y)
            ):
                which = _PLAIN + sense[ray]
                through[ray] *= level.ray_share(
                    x, y, end_x, end_y, which, from_portal[ray], light[ray] != 0
                )


def tiles_on(scene: Scene, ray: CastRays) -> list[Crossing]:
    """What one ray crosses, the nearest first."""
    level: Level = scene.kept(Level)
    crossings: list[Crossing] = []
    level.crossings = crossings
    multiply_in_tiles(scene, ray, np.ones(1, np.float64))
    level.crossings = None
    return sorted(crossings)
