"""Finds where lamps shine from, as seats.gd does.

One in a lantern shines through that, and one that is sunk in a wall belongs to the nearer side.
"""

import numpy as np

from ...protocol.columns import Bools, Floats, Ints
from ...protocol.constants import BROAD_WALL, DEEPEST_LAMP, OFF_CENTRE
from .ends import Ends
from .scenery import Hits, Scenery
from .ties import Tie

# Each is next to its opposite. A hollow lantern has the last four that count.
_SIDES = np.array([(0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, 0, -1), (0, 0, 1)], np.float32)


def seat_lamps(scenery: Scenery, ends: Ends) -> None:
    geometry, lamps = scenery.geometry, np.flatnonzero(ends.is_lamp)
    if not len(lamps):
        return

    def is_solid(lamp: Ints, piece: Ints) -> Bools:
        is_wall = (scenery.shares[piece] == 0) & ~geometry.is_area[piece]
        counts: Bools = is_wall & (ends.ties_to(lamps[lamp], piece) != Tie.OWN)
        return counts

    sides = _SIDES[: 4 if geometry.is_2d else 6]
    points = ends.open_side[lamps] + geometry.nudge
    depths = np.full(len(lamps) * len(sides), DEEPEST_LAMP * geometry.skin)
    hits, _ = scenery.along(points.repeat(len(sides), 0), np.tile(sides, (len(lamps), 1)), depths)
    hits = hits.where(is_solid(hits.ray // len(sides), hits.piece))
    hits = hits.take(np.argsort(hits.ray, kind="stable"))
    holder, piece = scenery.round(points)
    is_held = is_solid(holder, piece)
    holder, holding = holder[is_held], geometry.body[piece[is_held]]
    is_outer = ~hits.enters | geometry.is_line[hits.piece]
    for lamp in np.union1d(holder, hits.ray[is_outer] // len(sides)):
        first, last = np.searchsorted(hits.ray, [lamp * len(sides), (lamp + 1) * len(sides)])
        own = hits.take(np.arange(first, last))
        seat = _Seat(scenery, ends, lamps[lamp], own._replace(ray=own.ray % len(sides)))
        seat.find(holding[holder == lamp].tolist())


class _Seat:
    """Of one lamp, from the solid faces within its depth. Their rays are the rows of `_SIDES`."""

    def __init__(self, scenery: Scenery, ends: Ends, end: int, hits: Hits) -> None:
        self._scenery, self._geometry, self._ends, self._end = scenery, scenery.geometry, ends, end
        self._point = ends.open_side[end] + self._geometry.nudge
        self._hits, self._bodies = hits, self._geometry.body[hits.piece]
        self._is_outer = ~hits.enters | self._geometry.is_line[hits.piece]

    def find(self, holding: list[int]) -> None:
        """`holding` are the bodies that have a convex piece round it."""
        for body in dict.fromkeys(holding + self._bodies[self._is_outer].tolist()):
            if body in holding or self._is_in_mesh(body):
                if not (self._is_outer & (self._bodies == body)).any():
                    continue  # It is buried.
                if self._come_out(body):
                    return
            elif not self._is_hollow_lantern(body):
                continue
            geometry = self._geometry
            is_convex = geometry.is_convex[geometry.body == body].tolist() == [True]
            self._ends.fixture[self._end] = body
            reach = np.inf if is_convex else DEEPEST_LAMP * geometry.skin
            self._ends.fixture_reach[self._end] = reach
            return

    def _is_in_mesh(self, body: int) -> bool:
        hits = self._hits.where(self._bodies == body)
        sides, nearest = np.unique(hits.ray, return_index=True)
        side = sides[~hits.enters[nearest]][:1]
        if not len(side):
            return False
        return bool(self._scenery.leaves_first(self._point[None], -_SIDES[side], np.array([body])))

    def _is_hollow_lantern(self, body: int) -> bool:
        """It may be open above and below."""
        is_near = self._hits.distance <= BROAD_WALL * self._geometry.skin
        faces = self._hits.where(self._is_outer & is_near & (self._bodies == body))
        if not set(faces.ray.tolist()) >= set(range(4) if self._geometry.is_2d else range(2, 6)):
            return False
        return bool(self._ends.ties_to(np.array([self._end]), faces.piece[:1]) != Tie.NONE)

    def _come_out(self, body: int) -> bool:
        """Moves the lamp out of a broad body, unless it is about in the middle."""
        geometry = self._geometry
        faces = self._hits.where(self._is_outer & (self._bodies == body))
        faces = faces.where(np.diff(faces.ray, append=-1) != 0)  # The outermost on each side.
        normals = faces.normal / np.linalg.norm(faces.normal, axis=1, keepdims=True)
        depths = np.abs((normals * _SIDES[faces.ray]).sum(axis=1)) * faces.distance
        normal, depth = normals[depths.argmin()], depths.min()
        behind = depth * OFF_CENTRE + geometry.margin
        if self._meets(body, self._point[None], -normal, behind).any():
            return False
        if not self._is_broad(body, self._point + normal * depth, normal):
            return False
        self._ends.open_side[self._end] += normal * (depth + geometry.clearance)
        return True

    def _is_broad(self, body: int, point: Floats, normal: Floats) -> bool:
        """Whether a face goes on from a point on it, along each of its two directions."""
        geometry = self._geometry
        is_upright = not geometry.is_2d and abs(normal[1]) < 0.9
        along = np.cross(normal, _SIDES[1 if is_upright else 5])
        ways = np.array([along] if geometry.is_2d else [along, np.cross(along, normal)])
        steps = ways / np.linalg.norm(ways, axis=1, keepdims=True) * BROAD_WALL * geometry.skin
        above = point + np.concatenate([steps, -steps]) + normal * geometry.skin
        goes_on = self._meets(body, above, -normal, 2 * geometry.skin)
        row, piece = self._scenery.round(above)
        goes_on[row[geometry.body[piece] == body]] = True
        return bool(goes_on.reshape(2, -1).any(axis=0).all())

    def _meets(self, body: int, starts: Floats, way: Floats, length: float) -> Bools:
        count = len(starts)
        hits, _ = self._scenery.along(starts, np.tile(way, (count, 1)), np.full(count, length))
        return np.isin(np.arange(count), hits.ray[self._geometry.body[hits.piece] == body])
