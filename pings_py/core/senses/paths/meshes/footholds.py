"""The rays that tell which floor a point in doubt is open to, so that none snaps through a wall."""

import math
from typing import TypeAlias

import numpy as np

from .....protocol.checks import Point
from .....protocol.columns import Floats
from .....protocol.replies import NO_LISTENER, CastRays
from .....protocol.typed import Bool, Int, flags, float32s, float64s, int64s, native
from ....tables.pairs import Pairs, Pulses
from ....tables.scene import Scene
from ...casting import Volley
from ...meshes.footing import Footing, Stand, stand_at
from ...meshes.ground import Ground
from ...meshes.grounds import Grounds
from ..sounds import of_sounds

Key: TypeAlias = tuple[int, int, float, float, float]
"""A space, a wall mask and a point."""

# A mesh that was drawn by hand may lie a little under the floor.
_CLEARANCE: float = 0.3
_NAN: float = math.nan


class Footholds(Volley):
    """The straight ray of each pair, and after those the rays from its ends to their footings."""

    open_to: dict[Key, list[float]]
    """Once they are cast: what passes between a point and each of its footings."""

    def __init__(self, straight: Volley, aim: "_Aim") -> None:
        self.rays = CastRays.join([straight.rays, CastRays(**aim.columns)])
        self.needed_by = np.concatenate([straight.needed_by, np.array(aim.needed_by, np.int64)])
        self.open_to, self._rays_of, self._waits = {}, aim.rays_of, aim.waits
        self._pair_count = straight.rays.size

    def shares(self, through: Floats) -> Floats:
        shares, others = through[: self._pair_count].copy(), through[self._pair_count :].tolist()
        for key, of_footings in self._rays_of.items():
            open_to = [math.prod(others[first:end]) for first, end in of_footings]
            if sum(open_to) >= 0:
                self.open_to[key] = open_to
        share = float64s(shares)
        row: Int
        for row, key in self._waits:
            if key not in self.open_to:
                share[row] = _NAN
        return shares


@native
def with_footholds(scene: Scene, pulses: Pulses, pairs: Pairs, straight: Volley) -> Volley:
    """`straight` has a ray for each pair. It is returned as it is if no end is in doubt."""
    grounds: Grounds = scene.kept(Grounds)
    if not grounds.catch_up(scene):
        return straight
    rays, sounds, aim = straight.rays, of_sounds(pulses, pairs), _Aim()
    is_sound, start, end = flags(sounds), float32s(rays.start), float32s(rays.end)
    space, mask, source = int64s(rays.space), int64s(rays.mask), int64s(rays.source)
    listener = int64s(pairs.listener)
    for row in range(len(is_sound)):
        ground: Ground | None = grounds.by_space.get(space[row]) if is_sound[row] else None
        if ground is None:
            continue
        at: Int = 3 * row
        sound: Stand = stand_at(ground, start[at], start[at + 1], start[at + 2])
        ear: Stand = stand_at(ground, end[at], end[at + 1], end[at + 2])
        if sound.is_in_doubt and ear.footings:
            key = space[row], mask[row], start[at], start[at + 1], start[at + 2]
            aim.add(ground, key, sound, row, source[row], NO_LISTENER)
        if ear.is_in_doubt and sound.footings:
            key = space[row], mask[row], end[at], end[at + 1], end[at + 2]
            aim.add(ground, key, ear, row, 0, listener[row])
    return Footholds(straight, aim) if aim.waits else straight


@native
class _Aim:
    columns: dict[str, list[object]]
    needed_by: list[int]
    rays_of: dict[Key, list[tuple[int, int]]]
    """For each footing of a point, its first ray and the one after its last."""
    waits: list[tuple[int, Key]]
    """The row of a pair, with one of its ends."""

    def __init__(self) -> None:
        self.columns = {
            "start": [],
            "end": [],
            "space": [],
            "mask": [],
            "source": [],
            "listener": [],
        }
        self.needed_by, self.rays_of, self.waits = [], {}, []

    @native
    def add(
        self, ground: Ground, key: Key, stand: Stand, row: Int, source: Int, listener: Int
    ) -> None:
        """The rays go across to above each footing, and then down, as over the edge of a desk."""
        self.waits.append((row, key))
        if key in self.rays_of:
            return
        self.rays_of[key] = []
        point: Point = key[2:]
        footing: Footing
        for footing in stand.footings:
            first = len(self.needed_by)
            low = (footing.x, footing.y + _CLEARANCE, footing.z)
            if ground.is_2d:
                stops = [point, (footing.x, footing.z, point[2])]
            elif footing.aside > 0 and point[1] > low[1]:
                stops = [point, (footing.x, point[1], footing.z), low]
            else:
                stops = [point, low]
            is_ear: Bool = listener != NO_LISTENER
            for leg in range(len(stops) - 1):
                # A host passes over the source's body at a ray's start, and the ear's at its end.
                self.columns["start"].append(stops[leg + is_ear])
                self.columns["end"].append(stops[leg + 1 - is_ear])
                self.columns["space"].append(key[0])
                self.columns["mask"].append(key[1])
                self.columns["source"].append(source)
                self.columns["listener"].append(listener)
                self.needed_by.append(row)
            self.rays_of[key].append((first, len(self.needed_by)))
