"""What the package's own occluders have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..core.senses.crossings import transmissions_of
from ..protocol.commands import RayHits
from ..protocol.constants import ALL_LAYERS
from ..protocol.replies import CastRays

if TYPE_CHECKING:
    from ..formats.colliders.rows import Outlines


class Walls(ABC):
    """An occluder that says what each ray meets, and leaves it to the core what that counts for."""

    version = 0
    """Rises when a wall comes or goes."""

    def __call__(
        self, starts: NDArray[np.float64], ends: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The product of the transmissions of the walls that each segment crosses."""
        rays = CastRays(start=starts, end=ends, mask=np.full(len(starts), ALL_LAYERS, np.int64))
        return transmissions_of(self.hits(rays), rays.size).astype(np.float64)

    @abstractmethod
    def hits(self, rays: CastRays) -> RayHits:
        """The stretches of the rays that lie in walls."""

    @abstractmethod
    def outlines(self, floors: Sequence[float] | None = None, *, is_2d: bool = False) -> "Outlines":
        """From above, on storeys at these heights, or else on those that it finds.

        `is_2d` is for walls that don't know whether they are.
        """
