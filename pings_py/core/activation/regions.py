"""The regions round observers, which move seldom so that objects seldom change state."""

import numpy as np

from ...protocol.columns import Bools, Ints
from ...protocol.ids import INDEX_MASK
from ..planning.grid import Spheres, find_near
from ..senses.falloff import squared_distances
from ..tables.anchors import Anchors
from .tables import Observers

# An object leaves a region further out than it enters. The gap is wider than the jump of a region
# whose observer paces over a cell's corner, so that neither of them can make it flicker.
_GAP_IN_CELLS = 1.75
_GAP_IN_RADII = 0.05
_FINEST_GRID = 1e-9


def move_regions(
    observers: Observers, indices: Ints, anchors: Anchors, now: int, wait: int
) -> None:
    anchor = observers.anchor[indices] & INDEX_MASK
    sound = ~np.isnan(anchors.position[anchor, 0])
    indices, anchor = indices[sound], anchor[sound]
    position, grid = anchors.position[anchor], observers.grid[indices, None]
    snaps = grid > _FINEST_GRID
    cells = np.floor(position / np.where(snaps, grid, 1) + 0.5)
    snapped = np.where(snaps, cells * grid, position).astype(np.float32)

    jump = np.sqrt(squared_distances(observers.last_position[indices], position))
    teleported = (
        ~observers.has_region[indices]
        | (jump > observers.radius[indices])
        | (observers.teleports[indices] != observers.last_teleports[indices])
        | (anchors.space[anchor] != observers.region_space[indices])
    )
    strayed = (snapped != observers.centre[indices]).any(axis=1)
    moves = teleported | strayed & (now - observers.moved_at[indices] >= wait)
    observers.centre[indices[moves]] = snapped[moves]
    observers.moved_at[indices[moves]] = now
    observers.has_region[indices] = True
    observers.region_space[indices] = anchors.space[anchor]
    observers.last_position[indices] = position
    observers.last_teleports[indices] = observers.teleports[indices]


class RangeFinder:
    """Finds which of a fixed list of anchors, by index, lie in regions."""

    def __init__(self, anchor_indices: Ints) -> None:
        self._anchor_indices = anchor_indices
        count = len(anchor_indices)
        self._spheres = Spheres(np.arange(count), anchor_indices, np.zeros(count))

    def find(
        self, regions: Observers, anchors: Anchors, places_version: int
    ) -> tuple[Bools, Bools]:
        """Which are inside a region, and which are at least not clear of all of them."""
        inner = regions.radius.astype(np.float64)
        outer = inner + np.maximum(_GAP_IN_CELLS * regions.grid, _GAP_IN_RADII * inner)
        spheres, most = [self._spheres] * regions.size, regions.size * len(self._anchor_indices)
        region, found, _ = find_near(
            spheres, anchors.position, places_version, regions.centre, outer, 0, most
        )
        anchor = self._anchor_indices.take(found)
        places = anchors.position.take(anchor, 0)
        distance = np.sqrt(squared_distances(regions.centre.take(region, 0), places))
        distance[anchors.space.take(anchor) != regions.region_space.take(region)] = np.nan
        inside, close = np.zeros((2, len(self._anchor_indices)), bool)
        inside[found[distance <= inner.take(region)]] = True
        close[found[distance <= outer.take(region)]] = True
        return inside, close
