"""Finds the convex pieces that points lie in. No ray can, since it may meet none of their faces."""

import math

import numpy as np

from ...protocol.columns import Bools, Floats, Ints, expand
from .geometry import Geometry

_CELLS_A_PIECE = 16
_PLANES_AT_ONCE = 1 << 20


class Solids:
    """Their boxes are kept in a grid on the ground, whose outer cells go on for ever."""

    def __init__(self, geometry: Geometry, pieces: Ints, frames: Floats) -> None:
        self._geometry, self._pieces, self._frames = geometry, pieces, frames
        self._low, self._high = geometry.models.boxes(geometry.shape[pieces], frames)
        self._ground = slice(0, 2) if geometry.is_2d else slice(0, 3, 2)
        middles = np.sort((self._low + self._high)[:, self._ground] / 2, axis=0)
        # Not the very furthest, which may be a world boundary.
        self._corner, far = middles[[len(pieces) // 20, -1 - len(pieces) // 20]]
        self._size = np.maximum(far - self._corner, geometry.skin)
        self._side = 8 * math.isqrt(len(pieces))
        while True:
            first = self._cells(self._low)
            spans = self._cells(self._high) - first + 1
            counts = spans.prod(axis=1)
            if counts.sum() <= _CELLS_A_PIECE * len(pieces) + 4096:
                break
            self._side //= 2
        rows = np.arange(len(pieces)).repeat(counts)
        down, across = np.divmod(expand(np.zeros_like(counts), counts), spans[rows, 1])
        cells = (first[rows, 0] + down) * self._side + first[rows, 1] + across
        self._rows = rows[np.argsort(cells, kind="stable")]
        self._counts = np.bincount(cells, minlength=self._side**2)
        self._firsts = self._counts.cumsum() - self._counts

    def round(self, points: Floats) -> tuple[Ints, Ints]:
        """Each pair of a point and a piece that it is in."""
        cells = self._cells(points) @ (self._side, 1)
        counts = self._counts[cells]
        point = np.arange(len(points)).repeat(counts)
        row = self._rows[expand(self._firsts[cells], counts)]
        for axis in (1, 0, 2):
            at = points[point, axis]
            is_near = (self._low[row, axis] <= at) & (at <= self._high[row, axis])
            point, row = point[is_near], row[is_near]
        if len(row):
            planes = self._geometry.models.count[self._geometry.shape[self._pieces[row]]]
            parts = np.array_split(np.arange(len(row)), planes.sum() // _PLANES_AT_ONCE + 1)
            is_in = np.concatenate([self._holds(row[part], points[point[part]]) for part in parts])
            point, row = point[is_in], row[is_in]
        return point, self._pieces[row]

    def _holds(self, rows: Ints, points: Floats) -> Bools:
        geometry, frames = self._geometry, self._frames[rows]
        local = np.linalg.solve(frames[:, :3].swapaxes(1, 2), (points - frames[:, 3])[..., None])
        shapes = geometry.shape[self._pieces[rows]]
        counts = geometry.models.count[shapes]
        planes = geometry.planes[expand(geometry.models.first[shapes], counts)]
        sides = np.einsum("ij,ij->i", planes[:, :3], local[..., 0].repeat(counts, axis=0))
        held: Bools = np.maximum.reduceat(sides + planes[:, 3], counts.cumsum() - counts) <= 0
        return held

    def _cells(self, points: Floats) -> Ints:
        cells = (points[:, self._ground] - self._corner) * (self._side / self._size)
        clipped: Ints = cells.clip(0, self._side - 1).astype(np.int64)
        return clipped
