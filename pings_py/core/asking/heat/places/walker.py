"""What rays tell a walker: where the floor is, and whether a step is clear."""

import numpy as np

from .....protocol.columns import Bools, Floats, indices_where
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
# Only colliders are floors: tiles and the edges of meshes stop rays too.
_NO_MAPS = Scene(Entities())


class Walker:
    def __init__(self, scene: Scene, ask: AskPlaces) -> None:
        self.scene, self.ask, self.is_2d = scene, ask, ask.is_2d
        self.metre = SEARCH_2D if ask.is_2d else 1.0
        self.axis = 1 if ask.is_2d else 2
        """The one that is level, beside x."""

    def can_step(self, starts: Floats, ends: Floats, radius: float) -> AsksHost[Bools]:
        """Between points on the floor. With a radius, he is a square that faces along the step."""
        if not self.is_2d:
            starts, ends = starts + KNEE * UP, ends + KNEE * UP
        ahead = (ends - starts) * (1 - UP * (not self.is_2d))
        ahead *= radius / np.sqrt((ahead * ahead).sum(axis=1, keepdims=True)).clip(1e-30)
        aside = np.zeros_like(ahead)
        aside[:, 0], aside[:, self.axis] = -ahead[:, self.axis], ahead[:, 0]
        is_clear = np.ones(len(starts), bool)
        for side in (0, -1, 1) if radius else (0,):
            rows = indices_where(is_clear)
            line = (starts - ahead + side * aside)[rows], (ends + ahead + side * aside)[rows]
            is_clear[rows] = ~(yield from self._hits(self.scene, *line))[0]
        return is_clear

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
