"""Where the listeners and the pings are on each step. Every contender plays the same scene."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A scene repeats after this many steps.
FRAMES = 10

_AREA_EACH = 25.0
_STRIDE = 0.25
# On this lattice a squared distance is exact in float32 too, so nobody disagrees about an edge.
_LATTICE = 1 / 64


@dataclass
class Scene:
    """Places are (FRAMES, n, 3), and radii (n,)."""

    listeners: Floats
    listener_radii: Floats
    pings: Floats
    ping_radii: Floats


def even(scene: Scene) -> None:
    """Leaves everything spread over one square."""


def jumping(scene: Scene) -> None:
    """Sends every listener to another's place on every step, so that no index can be kept."""
    for frame, places in enumerate(scene.listeners):
        places[:] = np.roll(places, frame, axis=0)


def clump(scene: Scene) -> None:
    """Gathers a tenth of the listeners and a hundredth of the pings into 10 x 10 m."""
    scene.listeners[:, ::10] %= 10
    scene.pings[:, ::100] %= 10


def outlier(scene: Scene) -> None:
    """Sends one listener 1,000 km away on each axis."""
    scene.listeners[:, 0] += 1e6


def tower(scene: Scene) -> None:
    """Cuts the square into floors of 20 x 20 m, and stacks them 4 m apart."""
    floors_across = scene.listeners[..., 0].max() // 20 + 1
    for places in (scene.listeners, scene.pings):
        floor, within = np.divmod(places, 20)
        places[:] = within
        places[..., 1] = 4 * (floor[..., 0] * floors_across + floor[..., 2])


def mixed_radii(scene: Scene) -> None:
    """Gives listeners and pings radii from 0.1 to 10, and three in a thousand up to 500."""
    for radii in (scene.listener_radii, scene.ping_radii):
        radii[:] = np.geomspace(0.1, 10, len(radii))
        huge = radii[150::333]
        huge[:] = np.geomspace(500, 10, len(huge))


@dataclass(frozen=True)
class Workload:
    """Listeners of radius 1, one to 25 m², and pings of radius 8, as changed by `shape`."""

    listeners: int
    pings: int
    shape: Callable[[Scene], None] = even
    is_static: bool = False
    pings_last: bool = False
    """Whether the pings are emitted once, pulse for ever and are acknowledged."""


@cache
def scene_of(workload: Workload) -> Scene:
    random = np.random.default_rng(1)
    side = math.sqrt(workload.listeners * _AREA_EACH)
    ground = np.array([side, 0, side])
    listeners = np.tile(random.random((workload.listeners, 3)) * ground, (FRAMES, 1, 1))
    if not workload.is_static:
        turns = np.arange(FRAMES)[:, None] / FRAMES + random.random(workload.listeners)
        listeners[..., 0] += _STRIDE * np.cos(math.tau * turns)
        listeners[..., 2] += _STRIDE * np.sin(math.tau * turns)
    pings = random.random((FRAMES, workload.pings, 3)) * ground
    if workload.pings_last:
        pings[1:] = pings[0]

    scene = Scene(listeners, np.ones(workload.listeners), pings, np.full(workload.pings, 8.0))
    workload.shape(scene)
    for places in (scene.listeners, scene.pings):
        places[:] = (np.round(places / _LATTICE) * _LATTICE).astype(np.float32)
    for radii in (scene.listener_radii, scene.ping_radii):
        radii[:] = radii.astype(np.float32)
    return scene
