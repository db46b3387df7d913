"""The regions round observers, which move seldom so that objects seldom change state."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Bools, Ints
from ...protocol.ids import INDEX_MASK
from ..planning.discovery import Discovery, spell_out
from ..senses.falloff import squared_distances
from ..tables.anchors import Anchors
from .tables import Observers

# An object leaves a region further out than it enters. The gap is wider than the jump of a region
# whose observer paces over a cell's corner, so that neither of them can make it flicker.
_GAP_IN_CELLS = 1.75
_GAP_IN_RADII = 0.05
_FINEST_GRID = 1e-9


def move_regions(observers: Observers, slots: Ints, anchors: Anchors, now: int, wait: int) -> None:
    anchor = observers.anchor[slots] & INDEX_MASK
    sound = ~np.isnan(anchors.position[anchor, 0])
    slots, anchor = slots[sound], anchor[sound]
    position, grid = anchors.position[anchor], observers.grid[slots, None]
    snaps = grid > _FINEST_GRID
    cells = np.floor(position / np.where(snaps, grid, 1) + 0.5)
    snapped = np.where(snaps, cells * grid, position).astype(np.float32)

    jump = np.sqrt(squared_distances(observers.last_position[slots], position))
    teleported = (
        ~observers.has_region[slots]
        | (jump > observers.radius[slots])
        | (observers.teleports[slots] != observers.last_teleports[slots])
        | (anchors.space[anchor] != observers.region_space[slots])
    )
    strayed = (snapped != observers.centre[slots]).any(axis=1)
    moves = teleported | strayed & (now - observers.moved_at[slots] >= wait)
    observers.centre[slots[moves]] = snapped[moves]
    observers.moved_at[slots[moves]] = now
    observers.has_region[slots] = True
    observers.region_space[slots] = anchors.space[anchor]
    observers.last_position[slots] = position
    observers.last_teleports[slots] = observers.teleports[slots]


class RangeFinder:
    """Finds which of a fixed list of anchors, by slot, lie in regions."""

    def __init__(self, anchor_slots: Ints) -> None:
        self._anchor_slots = anchor_slots
        count = len(anchor_slots)
        self._discovery = Discovery(np.arange(count), anchor_slots, np.zeros(count))

    def find(
        self, regions: Observers, anchors: Anchors, places_version: int
    ) -> tuple[Bools, Bools]:
        """Which are inside a region, and which are at least not clear of all of them."""
        inner = regions.radius.astype(np.float64)
        outer = inner + np.maximum(_GAP_IN_CELLS * regions.grid, _GAP_IN_RADII * inner)
        region, index = spell_out(
            self._discovery.candidates(
                anchors.position, places_version, np.arange(regions.size), regions.centre, outer
            )
        )
        anchor = self._anchor_slots.take(index)
        places = anchors.position.take(anchor, 0)
        distance = np.sqrt(squared_distances(regions.centre.take(region, 0), places))
        distance[anchors.space.take(anchor) != regions.region_space.take(region)] = np.nan
        inside, close = np.zeros((2, len(self._anchor_slots)), bool)
        inside[index[distance <= inner.take(region)]] = True
        close[index[distance <= outer.take(region)]] = True
        return inside, close
