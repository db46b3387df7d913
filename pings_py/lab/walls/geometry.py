"""What never changes of a level's colliders. Arrays are by piece, unless they say."""

import numpy as np

from ...formats.colliders.placing import Models, frames_of
from ...formats.colliders.rows import Colliders
from ...formats.colliders.shapes import LINES, normals_of
from ...protocol.columns import Floats, expand
from ...protocol.constants import SKIN, SKIN_2D
from .ties import TieTable

MOST_TRIANGLES = 10_000_000
_SIDES = 32


class Geometry:
    def __init__(self, colliders: Colliders) -> None:
        self.bodies, self.ties = colliders.bodies, TieTable(colliders)
        self.models = models = Models(colliders.shapes, _SIDES)
        pieces = colliders.pieces
        self.rows = models.with_size(pieces.shape, frames_of(pieces))
        """Those of the pieces that a ray can meet. The other arrays have only these."""
        pieces = pieces.take(self.rows)
        self.body, self.shape = pieces.body, pieces.shape
        if (count := int(models.count[self.shape].sum())) > MOST_TRIANGLES:
            raise ValueError(
                f"the level's colliders have {count:,} triangles, and the lab takes "
                f"{MOST_TRIANGLES:,}; give the most repeated meshes simpler shapes"
            )
        self.is_convex = models.is_convex[self.shape]
        self.is_line = (colliders.shapes.kind == LINES)[self.shape]
        self.is_area = self.bodies.is_area[self.body]
        self.is_2d = bool(self.bodies.is_2d.any())
        self.skin = SKIN_2D if self.is_2d else SKIN
        self.clearance = self.skin / 4
        """The space between a surface and a point that has been moved off it."""
        self.margin = self.clearance / 2
        """A ray stops this short of its ends, which may lie on a wall that has no inside."""
        self.step = self.skin / (200 if self.is_2d else 50)
        """How far beyond a face a ray begins to look for the next."""
        self.nudge = np.array([0.031, 0.053, 0.0 if self.is_2d else 0.019]) * self.clearance
        """Takes a ray off seams and edges, to the side that Godot's takes."""

        normals = normals_of(models.triangles)
        self.planes = np.column_stack([normals, -(normals * models.triangles[:, 0]).sum(axis=1)])
        """Of the models' triangles. A point's product with one is above 0 on its outer side."""
        self.growth = self._growth(colliders)
        self.frames = self._grown(frames_of(pieces))

    def _growth(self, colliders: Colliders) -> Floats:
        """Of two faces in one place, a ray finds only one. So pieces that a ray may go on through
        are a little larger, and not all by as much.
        """
        may_pass = self.bodies.shares().max(axis=1) > 0
        may_pass[expand(colliders.ties.first, colliders.ties.count)] = True
        growth: Floats = may_pass[self.body] * (2 + self.body % 3) * 1.25 * self.step
        return growth

    def _grown(self, frames: Floats) -> Floats:
        low, high = self.models.bounds[self.shape].transpose(1, 0, 2)
        half = (high - low) / 2 * np.linalg.norm(frames[:, :3], axis=2)
        more = self.growth[:, None] / np.maximum(half, self.growth[:, None] + 1e-9)
        middle = self.models.middles[self.shape]
        frames[:, 3] -= np.einsum("ni,nij->nj", more * middle, frames[:, :3])
        frames[:, :3] *= 1 + more[..., None]
        return frames
