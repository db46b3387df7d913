"""The ends of rays. Many rays share one, and what is round it is found once."""

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Floats, Ints
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.replies import CastRays
from .geometry import Geometry
from .ties import NOBODY, Tie

# Embree takes no infinite number, and no square may overflow.
_FURTHEST = 1e15
_MIXERS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], np.uint64
)


class Ends:
    def __init__(self, geometry: Geometry, rays: CastRays) -> None:
        self._geometry, ties = geometry, geometry.ties
        sources, portals = rays.read("source"), rays.read("from_portal")
        lamps, listeners = rays.read("light"), rays.read("listener") & INDEX_MASK
        near, self.of_start = _distinct(rays.start, 2 * sources + portals)
        far, of_end = _distinct(rays.end, np.where(lamps == NO_ID, listeners, lamps))
        self.of_end = of_end + len(near)
        """With `of_start`, each ray's two rows here."""
        is_lamp = lamps[far] != NO_ID
        far_actors = np.where(is_lamp, ties.of_lamp(lamps[far]), ties.of_listener(listeners[far]))
        self.actor = np.concatenate([ties.of_source(sources[near]), far_actors])
        self.is_portal = np.concatenate([portals[near], np.zeros(len(far), bool)])
        self.is_lamp = np.concatenate([np.zeros(len(near), bool), is_lamp])
        self.place: Floats = np.concatenate([rays.start[near], rays.end[far]])
        self.is_nowhere: Bools = ~(np.abs(self.place).max(axis=1) < _FURTHEST)
        self.place[self.is_nowhere] = 0
        self.open_side = self.place.copy()
        """Where that goes once it has been moved off any surface."""
        self.size = len(self.place)
        self.touched = NO_INTS
        """The `pairs` of an end and a body of its own that it is on."""
        self.fixture = np.full(self.size, -1, np.int64)
        """The body round a lamp. A ray that meets it within `fixture_reach` of that has arrived."""
        self.fixture_reach = np.zeros(self.size)
        self.has_excuses = bool((self.actor != NOBODY).any() or self.is_portal.any())
        """If not, every wall counts for every end."""

    def ties_to(self, ends: Ints, pieces: Ints) -> Ints:
        return self._geometry.ties.between(self.actor[ends], self._geometry.body[pieces])

    def may_be_inside(self, ends: Ints, pieces: Ints, ties: Ints) -> Bools:
        """Whether a piece is an end's own where it encloses it."""
        is_related = (ties != Tie.NONE) & ~self.is_lamp[ends]
        return np.where(self.is_portal[ends], ~self._geometry.is_area[pieces], is_related)

    def may_rest_on(self, ends: Ints, pieces: Ints, ties: Ints) -> Bools:
        """The same for a piece that it is on."""
        rests: Bools = self.is_portal[ends] & ~self._geometry.is_area[pieces]
        if len(rows := np.flatnonzero(ties == Tie.BASE)):
            origins = self._geometry.ties.positions[self.actor[ends[rows]]]
            rests[rows] |= np.isclose(self.place[ends[rows]], origins, atol=1e-5).all(axis=1)
        return rests

    def pairs(self, ends: Ints, pieces: Ints) -> Ints:
        return self._geometry.body[pieces].astype(np.int64) * self.size + ends


def _distinct(points: Floats, keys: Ints) -> tuple[Ints, Ints]:
    """A row for each pair of a point and a key, and each row's place among those.

    One number stands for the four, since sorting by all would take longer than the rays.
    """
    mixed = keys.astype(np.uint64) * _MIXERS[3]
    for axis, bits in enumerate(points.view(np.uint32).T):
        mixed += bits * _MIXERS[axis : axis + 1]
    values, places = np.unique(mixed, return_inverse=True)
    rows = np.empty(len(values), np.int64)
    rows[places] = np.arange(len(points))
    return rows, places
