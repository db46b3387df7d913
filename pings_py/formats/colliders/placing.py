"""Puts the triangles of shapes where their pieces are."""

import numpy as np

from ...protocol.columns import Floats, Ints, as_int64s, expand
from .rows import Pieces, Shapes
from .shapes import HOLLOW, triangles_of


class Models:
    """The triangles of all shapes, each round its own origin, one shape after another."""

    def __init__(self, shapes: Shapes, sides: int) -> None:
        each = [
            triangles_of(kind, numbers, sides)
            for kind, numbers in zip(shapes.kind, shapes.numbers, strict=True)
        ]
        self.triangles: Floats = np.concatenate([np.empty((0, 3, 3), np.float64), *each])
        self.count = np.array([len(triangles) for triangles in each], np.int64)
        self.first: Ints = self.count.cumsum(dtype=np.int64) - self.count
        self.is_convex = np.array([kind not in HOLLOW for kind in shapes.kind], bool)
        self.bounds = np.zeros((len(each), 2, 3), np.float64)
        """The low corner and the high one."""
        self.middles = np.zeros((len(each), 3), np.float64)
        """A point well inside a convex shape, and the middle of another's bounds."""
        for row, triangles in enumerate(each):
            if len(points := triangles.reshape(-1, 3)):
                self.bounds[row] = points.min(axis=0), points.max(axis=0)
                self.middles[row] = (points if self.is_convex[row] else self.bounds[row]).mean(
                    axis=0
                )

    def place(self, shapes: Ints, frames: Floats) -> tuple[Floats, Ints]:
        """The triangles of a shape in each frame, and which of those each belongs to."""
        counts = self.count[shapes]
        owner = np.arange(len(shapes), dtype=np.int32).repeat(counts)
        local = self.triangles.astype(np.float32)[expand(self.first[shapes], counts)]
        is_mirrored = (volumes_of(frames) < 0)[owner]
        local[is_mirrored] = local[is_mirrored, ::-1]
        frames = frames.astype(np.float32)
        return local @ frames[owner, :3] + frames[owner, 3:], owner

    def boxes(self, shapes: Ints, frames: Floats) -> tuple[Floats, Floats]:
        """The low and the high corner of a box round a shape in each frame."""
        low, high = self.bounds[shapes, :1], self.bounds[shapes, 1:]
        middle = ((low + high) / 2 @ frames[:, :3])[:, 0] + frames[:, 3]
        half = ((high - low) / 2 @ np.abs(frames[:, :3]))[:, 0]
        return middle - half, middle + half

    def with_size(self, shapes: Ints, frames: Floats) -> Ints:
        """The rows of those that aren't empty, scaled to nothing, or nowhere."""
        has_size = np.isfinite(frames).all(axis=(1, 2)) & (self.count[shapes] > 0)
        has_size[has_size] = volumes_of(frames[has_size]) != 0
        return as_int64s(has_size.nonzero()[0])


def frames_of(pieces: Pieces) -> Floats:
    """(n, 4, 3): the three axes and the origin."""
    rows = [pieces.axis_x, pieces.axis_y, pieces.axis_z, pieces.origin]
    return np.stack(rows, axis=1).astype(np.float64)


def volumes_of(frames: Floats) -> Floats:
    volumes: Floats = (np.cross(frames[:, 0], frames[:, 1]) * frames[:, 2]).sum(axis=1)
    return volumes
