"""The pieces that one kind of ray meets, and the two questions to them: along, and round."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Floats, Ints
from .faces import Faces
from .geometry import Geometry
from .solids import Solids

# Should rounding keep finding the same face, the search still ends.
_MOST_FACES = 1024
# In skins: how far a prop's mesh may reach behind a point that it encloses.
_LARGEST_PROP = 1000
_ROUNDING = 3e-7


class Hits(NamedTuple):
    ray: Ints
    piece: Ints
    distance: Floats
    normal: Floats
    """Outwards, and of any length. That of a 2D line looks at the ray's start."""
    enters: Bools

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, is_kept: Bools) -> Self:
        return self.take(np.flatnonzero(is_kept))

    def take(self, rows: Ints) -> Self:
        columns: list[Any] = [column.take(rows, axis=0) for column in self]
        return type(self)(*columns)


NO_HITS = Hits(
    NO_INTS, NO_INTS, np.empty(0, np.float32), np.empty((0, 3), np.float32), np.empty(0, bool)
)


class Layer:
    """At least one piece, ready for rays. Those that move get a small one of their own."""

    def __init__(self, geometry: Geometry, pieces: Ints, frames: Floats) -> None:
        triangles, owner = geometry.models.place(geometry.shape[pieces], frames)
        self.faces = Faces(triangles, pieces[owner])
        convex = np.flatnonzero(geometry.is_convex[pieces])
        self.solids = Solids(geometry, pieces[convex], frames[convex]) if len(convex) else None


class Scenery:
    def __init__(self, geometry: Geometry, shares: Floats, layers: list[Layer]) -> None:
        """`shares` are by body."""
        self.geometry, self._layers = geometry, layers
        self.shares = shares[geometry.body]
        """By piece."""
        self.walls = np.unique(geometry.bodies.wall + 1j * shares, return_inverse=True)[1]
        """By body. Tiles are pieces of one wall only if they have the same share."""

    def along(
        self,
        starts: Floats,
        ways: Floats,
        lengths: Floats,
        stops: Callable[[Hits], Bools] | None = None,
    ) -> tuple[Hits, Hits]:
        """The faces that rays pass, each ray's in order, and those at which `stops` ends one."""
        starts, ways, lengths = (np.asarray(each, np.float32) for each in (starts, ways, lengths))
        hits, passed, stopped = self._first(starts, ways, lengths), [NO_HITS], []
        for _ in range(_MOST_FACES):
            if stops:
                does_stop = stops(hits)
                stopped.append(hits.where(does_stop))
                hits = hits.where(~does_stop)
            if not len(hits.ray):
                break
            passed.append(hits)
            hits = self._next(hits, starts[hits.ray], ways[hits.ray], lengths[hits.ray])
        return Hits.join(passed), Hits.join(stopped or [NO_HITS])

    def meets(self, starts: Floats, way: Floats) -> Bools:
        """Whether the same step from each start meets any face."""
        length = float(np.linalg.norm(way))
        met = [each.faces.meets(starts, way / length, length) for each in self._layers]
        return met[0] if len(met) == 1 else met[0] | met[1]

    def round(self, points: Floats) -> tuple[Ints, Ints]:
        """Each pair of a point and a convex piece that it is in, by point."""
        pairs = [each.solids.round(points) for each in self._layers if each.solids]
        point, piece = map(np.concatenate, zip((NO_INTS, NO_INTS), *pairs, strict=True))
        order = np.argsort(point, kind="stable")
        return point[order], piece[order]

    def leaves_first(self, points: Floats, ways: Floats, bodies: Ints) -> Bools:
        """Whether the first face of a body on each way looks away, as round a point in a mesh."""
        lengths = np.full(len(points), _LARGEST_PROP * self.geometry.skin)
        body_of = self.geometry.body
        _, first = self.along(points, ways, lengths, lambda at: body_of[at.piece] == bodies[at.ray])
        leaves = np.zeros(len(points), bool)
        leaves[first.ray] = ~first.enters
        return leaves

    def _next(self, last: Hits, starts: Floats, ways: Floats, lengths: Floats) -> Hits:
        skin = self.geometry.skin
        step = np.maximum(
            self.geometry.step, _ROUNDING * (np.abs(starts).max(axis=1) + last.distance)
        )
        done = last.distance + step
        hits = self._first(starts + ways * done[:, None], ways, lengths - done)
        row = hits.ray
        hits = hits._replace(ray=last.ray[row], distance=hits.distance + done[row])
        # At a shallow angle, rounding can put the new start ahead of the face again.
        is_again = (hits.piece == last.piece[row]) & (hits.enters == last.enters[row])
        is_again &= hits.distance - last.distance[row] < skin
        if not is_again.any():
            return hits
        again, row = hits.where(is_again), row[is_again]
        again = again._replace(distance=again.distance + skin)
        later = self._next(again, starts[row], ways[row], lengths[row])
        return Hits.join([hits.where(~is_again), later])

    def _first(self, starts: Floats, ways: Floats, lengths: Floats) -> Hits:
        found: tuple[Any, ...] = self._layers[0].faces.first(starts, ways, lengths)
        ray, piece, distance, normal = found
        for layer in self._layers[1:]:
            nearer = lengths.copy()
            nearer[ray] = distance
            found = layer.faces.first(starts, ways, nearer)
            is_kept = ~np.isin(ray, found[0], kind="table")
            ray, piece, distance, normal = (
                np.concatenate([old[is_kept], new])
                for old, new in zip((ray, piece, distance, normal), found, strict=True)
            )
        enters = np.einsum("ij,ij->i", normal, ways.take(ray, axis=0)) < 0
        if self.geometry.is_2d:
            is_turned = self.geometry.is_line[piece] & ~enters
            normal[is_turned] *= -1
            enters |= is_turned
        return Hits(ray, piece, distance, normal, enters)
