"""What rays tell a walker: where the floor is, and whether a step is clear."""

import numpy as np

from .....protocol.columns import Bools, Floats, Ints, indices_where
from .....protocol.constants import SEARCH_2D, SKIN
from .....protocol.pictures import AskPlaces
from .....protocol.replies import CastRays
from ....senses.casting import AsksHost, cast
from ....senses.meshes.cutting import KNEE
from ....tables.entities import Entities
from ....tables.scene import Scene
from ..uncast import UncastError

CURTAIN = 0.5
"""He walks through what lets more than this share of a sound pass. All else is a wall or a door."""
UP = np.array([0, 1, 0], np.float64)
_MOST_RAYS = 1 << 14
_HALVINGS = 8
# In cells.
_SIDLES = np.array([0.125, 0.25, 0.375, 0.5], np.float64)
# Only colliders are floors: tiles and the edges of meshes stop rays too.
_NO_MAPS = Scene(Entities())


class Walker:
    def __init__(self, scene: Scene, ask: AskPlaces) -> None:
        self.scene, self.ask, self.is_2d = scene, ask, ask.is_2d
        self.metre = SEARCH_2D if ask.is_2d else 1.0
        self.axis = 1 if ask.is_2d else 2
        """The one that is level, beside x."""

    def can_step(
        self, starts: Floats, ends: Floats, radius: float, cell: float = 0.0
    ) -> AsksHost[Bools]:
        """Between points on the floor. With a radius, he is a square that faces along the step.

        Given the `cell` of a lattice that lies anyhow, he also passes a doorway that is wide
        enough for him, though the lattice misses its middle.
        """
        if not self.is_2d:
            starts, ends = starts + KNEE * UP, ends + KNEE * UP
        ahead = (ends - starts) * (1 - UP * (not self.is_2d))
        ahead /= np.sqrt((ahead * ahead).sum(axis=1, keepdims=True)).clip(1e-30)
        aside = np.zeros_like(ahead)
        aside[:, 0], aside[:, self.axis] = -ahead[:, self.axis], ahead[:, 0]
        starts, ends = starts - radius * ahead, ends + radius * ahead

        def are_clear(rows: Ints, *shifts: float) -> AsksHost[Bools]:
            """By shift and row: the lines that lie so far aside of the steps."""
            moves = np.multiply.outer(np.array(shifts, np.float64), aside[rows])
            lines = ((each[rows] + moves).reshape(-1, 3) for each in (starts, ends))
            is_hit, _ = yield from self._hits(self.scene, *lines)
            return ~is_hit.reshape(len(shifts), len(rows))

        [is_clear] = yield from are_clear(np.arange(len(starts), dtype=np.int64), 0.0)
        if not radius:
            return np.asarray(is_clear)
        rows = indices_where(is_clear)
        left, right = yield from are_clear(rows, -radius, radius)
        is_clear[rows] = left & right
        if cell:
            aside[rows[left]] *= -1  # Towards the open side.
            rows = rows[left != right]
            # Beside a single wall the next row of places is clear, and he keeps to that.
            rows = rows[~(yield from are_clear(rows, radius + cell))[0]]
            shifts = np.add.outer([-radius, 0.0, radius], _SIDLES * cell)
            lines = yield from are_clear(rows, *shifts.ravel().tolist())
            is_clear[rows] = lines.reshape(*shifts.shape, len(rows)).all(axis=0).any(axis=0)
        return np.asarray(is_clear)

    def floors_under(self, starts: Floats, depth: float) -> AsksHost[Floats]:
        """A height just clear of each one's floor. NaN with none so near, or inside a wall."""
        is_hit, falls = yield from self._hits(_NO_MAPS, starts, starts - depth * UP)
        # An occluder that only says how much passes is asked again and again.
        vague = indices_where(is_hit & (falls == np.inf))
        falls[vague] = 0.0
        for halving in range(_HALVINGS if len(vague) else 0):
            further = falls[vague] + depth / (2 << halving)
            ends = starts[vague] - further[:, None] * UP
            is_short, _ = yield from self._hits(_NO_MAPS, starts[vague], ends)
            falls[vague[~is_short]] = further[~is_short]
        return np.where(is_hit & (falls > 2 * SKIN), starts[:, 1] - falls + 2 * SKIN, np.nan)

    def _hits(self, scene: Scene, starts: Floats, ends: Floats) -> AsksHost[tuple[Bools, Floats]]:
        """Whether each ray is stopped, and after what length, if the host says."""
        is_hit, lengths = np.zeros(len(starts), bool), np.full(len(starts), np.inf, np.float64)
        same = {"space": self.ask.space, "mask": self.ask.mask, "source": self.ask.thief}
        for first in range(0, len(starts), _MOST_RAYS):
            part, size = slice(first, first + _MOST_RAYS), min(len(starts) - first, _MOST_RAYS)
            columns = {name: np.full(size, value, np.int64) for name, value in same.items()}
            rays = CastRays(start=starts[part], end=ends[part], **columns)
            through, spans = yield from cast(scene, rays)
            if len(through) < size:
                raise UncastError
            is_hit[part] = through <= CURTAIN
            spans = spans.keep((spans.transmission <= CURTAIN) & ~spans.is_own)
            np.minimum.at(lengths[part], spans.ray, spans.enters)
        return is_hit, lengths
