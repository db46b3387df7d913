"""Finds the stretches of rays that lie in walls, as survey.gd does for one ray."""

import numpy as np

from ...protocol.columns import Bools, Floats, Ints, expand
from ...protocol.commands import WallSpans
from ...protocol.replies import CastRays
from .ends import Ends
from .scenery import Hits, Scenery
from .seats import seat_lamps
from .surfaces import move_off_surfaces
from .ties import Tie

# In skins: a wall that ends further than this from an end of the ray isn't touched by it.
_REACH = 4


class Survey:
    """Of rays that all have the scenery's mask and sense."""

    def __init__(self, scenery: Scenery, rays: CastRays) -> None:
        self._scenery, self._geometry = scenery, scenery.geometry
        self._ends = ends = Ends(self._geometry, rays)
        move_off_surfaces(scenery, ends)
        seat_lamps(scenery, ends)
        points = ends.open_side + self._geometry.nudge.astype(np.float32)
        holder, self._holding = scenery.round(points)
        self._holding_counts = np.bincount(holder, minlength=ends.size)
        self._is_clear = self._holding_counts == 0
        self._is_clear[ends.touched % ends.size] = False

        margin = self._geometry.margin
        self._starts = points.take(ends.of_start, axis=0)
        self._ways = points.take(ends.of_end, axis=0) - self._starts
        lengths = np.sqrt(np.einsum("ij,ij->i", self._ways, self._ways))
        is_void = ends.is_nowhere[ends.of_start] | ends.is_nowhere[ends.of_end]
        is_void |= lengths <= 4 * margin
        self._ways /= np.maximum(lengths, margin)[:, None]
        self._starts += self._ways * margin
        self._lengths = lengths - 2 * margin
        self._lengths[is_void] = -1

    def spans(self) -> WallSpans:
        passed, last = self._scenery.along(self._starts, self._ways, self._lengths, self._stops)
        if self._ends.is_lamp.any():
            last = last.where(~self._has_arrived(last))
        faces = Hits.join([self._in_solids(at_start=True), passed, self._in_solids(at_start=False)])
        is_open = np.ones(len(self._lengths), bool)
        is_open[last.ray] = False
        faces = faces.where(is_open[faces.ray] | (faces.distance == 0))
        solid = self._spans_of(last, last.distance, np.zeros(len(last.ray), bool))
        return WallSpans.join([solid, self._paired(faces)]) if len(faces.ray) else solid

    def _stops(self, hits: Hits) -> Bools:
        """Whether a ray ends at a face, whatever else it would meet."""
        ends = self._ends
        stops: Bools = self._scenery.shares[hits.piece] == 0
        for end in (ends.of_start[hits.ray], ends.of_end[hits.ray]) if ends.has_excuses else ():
            ties = ends.ties_to(end, hits.piece)
            # Only a mesh can be round a point with nothing near.
            may_hold = ~(self._is_clear[end] & self._geometry.is_convex[hits.piece])
            stops &= (ties != Tie.OWN) & ~(may_hold & ends.may_be_inside(end, hits.piece, ties))
        return stops | self._has_arrived(hits) if ends.is_lamp.any() else stops

    def _has_arrived(self, hits: Hits) -> Bools:
        """Whether a face is that of the fixture round the ray's lamp."""
        lamp = self._ends.of_end[hits.ray]
        is_near = self._lengths[hits.ray] - hits.distance <= self._ends.fixture_reach[lamp]
        arrived: Bools = is_near & (self._geometry.body[hits.piece] == self._ends.fixture[lamp])
        return arrived

    def _in_solids(self, *, at_start: bool) -> Hits:
        """A face with no normal at each end that is in a convex piece."""
        end = self._ends.of_start if at_start else self._ends.of_end
        ray = np.flatnonzero((self._holding_counts > 0)[end] & (self._lengths > 0))
        counts = self._holding_counts[end[ray]]
        firsts = self._holding_counts.cumsum()[end[ray]] - counts
        ray, piece = ray.repeat(counts), self._holding[expand(firsts, counts)]
        distance = self._lengths[ray] * (not at_start)
        normal = np.zeros((len(ray), 3), np.float32)
        return Hits(ray, piece, distance, normal, np.full(len(ray), at_start))

    def _paired(self, faces: Hits) -> WallSpans:
        """From each face that enters to the one that leaves, as brackets pair. The others are
        spans of no length.
        """
        geometry, ends = self._geometry, self._ends
        counts = ~self._has_arrived(faces)
        for end in (ends.of_start, ends.of_end) if ends.has_excuses else ():
            counts &= ends.ties_to(end[faces.ray], faces.piece) != Tie.OWN
        faces = faces.where(counts)
        body = geometry.body[faces.piece]
        shell = np.where(geometry.is_convex[faces.piece], self._scenery.walls[body], ~body)
        group = (faces.ray << 32) + shell
        order = np.argsort(group, kind="stable")  # A ray's faces stay in order.
        faces, group = faces.take(order), group[order]
        is_first = np.diff(group, prepend=group[:1] - 1) != 0
        is_own = self._is_own(faces, is_first, at_start=True)
        is_own |= self._is_own(faces, np.roll(is_first, -1), at_start=False)

        leaves, is_kept = faces.distance.copy(), np.ones(len(group), bool)
        is_single = is_kept.copy()
        # Along a seam, a ray may be seen to enter one piece and to leave the one beside it. So the
        # faces that are left over pair within a wall's convex pieces, or within a body's meshes.
        for keys in ((faces.ray << 32) + faces.piece, group):
            rows = np.flatnonzero(is_single)
            one, other = rows[_brackets(keys[rows], faces.enters[rows])]
            leaves[one], is_own[one] = leaves[other], is_own[one] | is_own[other]
            is_single[one] = is_single[other] = is_kept[other] = False
        # Any other of a convex piece has lost its partner, which lay where the next face does.
        is_lost = is_single & geometry.is_convex[faces.piece]
        ahead = np.flatnonzero(is_lost & faces.enters & ~np.roll(is_first, -1))
        behind = np.flatnonzero(is_lost & ~faces.enters & ~is_first)
        leaves[ahead], faces.distance[behind] = (
            faces.distance[ahead + 1],
            faces.distance[behind - 1],
        )
        return self._spans_of(faces.where(is_kept), leaves[is_kept], is_own[is_kept])

    def _is_own(self, faces: Hits, is_nearest: Bools, *, at_start: bool) -> Bools:
        """Whether each is of a wall that is one end's own there."""
        geometry, ends = self._geometry, self._ends
        if not ends.has_excuses:
            return np.zeros(len(faces.ray), bool)
        end = (ends.of_start if at_start else ends.of_end)[faces.ray]
        distance = faces.distance if at_start else self._lengths[faces.ray] - faces.distance
        may_hold = ends.may_be_inside(end, faces.piece, ends.ties_to(end, faces.piece))
        is_own: Bools = may_hold & (faces.enters == at_start) & ~faces.normal.any(axis=1)
        # A mesh has no inside, but round a point there the nearest faces look away on both sides.
        is_mesh = ~(geometry.is_convex | geometry.is_line)[faces.piece]
        if len(row := np.flatnonzero(may_hold & is_mesh & is_nearest & (faces.enters != at_start))):
            behind = self._ways[faces.ray[row]] * (-1 if at_start else 1)
            points = ends.open_side[end[row]] + geometry.nudge
            is_own[row] = self._scenery.leaves_first(
                points, behind, geometry.body[faces.piece[row]]
            )
        row = np.flatnonzero(distance <= _REACH * geometry.skin)
        is_own[row] |= np.isin(ends.pairs(end[row], faces.piece[row]), ends.touched)
        return is_own

    def _spans_of(self, faces: Hits, leaves: Floats, is_own: Bools) -> WallSpans:
        geometry, shares = self._geometry, self._scenery.shares[faces.piece]
        body = geometry.body[faces.piece]
        starts, ways = self._starts.take(faces.ray, axis=0), self._ways.take(faces.ray, axis=0)
        return WallSpans(
            ray=faces.ray,
            wall=self._scenery.walls[body],
            enters=faces.distance,
            leaves=leaves + geometry.clearance,  # So that pieces which touch overlap.
            transmission=shares,
            is_own=is_own,
            name=geometry.bodies.path[body],
            point=starts + ways * faces.distance[:, None] - geometry.nudge.astype(np.float32),
        )


def _brackets(keys: Ints, opens: Bools) -> Ints:
    """(2, n): the rows that open, and those that close them, among rows with the same key."""
    order = np.argsort(keys, kind="stable")
    keys, opens = keys[order], opens[order]
    depths = np.where(opens, 1, -1).cumsum() + ~opens
    by_depth = np.lexsort((depths, keys))
    one, other = pairs = np.stack([by_depth[:-1], by_depth[1:]])
    match = (keys[one] == keys[other]) & (depths[one] == depths[other])
    return order[pairs[:, match & opens[one] & ~opens[other]]]
