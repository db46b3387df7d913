"""Pings that move with their source."""

import numpy as np

from ...protocol.columns import Ints
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Followed
from ..tables.anchors import Anchors
from ..tables.pairs import Pulses


class Followers:
    """Of some rows of pings that follow their sources, those whose source has a place."""

    def __init__(self, pings: Pulses, indices: Ints, anchors: Anchors) -> None:
        self._pings, self._anchors = pings, anchors
        indices = indices[anchors.are_present(pings.source[indices]) & pings.placed[indices]]
        sources = pings.source[indices] & INDEX_MASK
        placed = anchors.placed[sources]
        self._indices, self._sources = indices[placed], sources[placed]
        self.polled = self._sources[anchors.polled[self._sources]]
        """The anchors that the host must locate before `move`."""

    def move(self) -> Followed | None:
        pings, indices = self._pings, self._indices
        pings.space[indices] = self._anchors.space[self._sources]
        places = self._anchors.position[self._sources]
        moved = (places != pings.position[indices]).any(axis=1) & ~np.isnan(places[:, 0])
        if not moved.any():
            return None
        pings.position[indices[moved]] = places[moved]
        return Followed(id=pings.id[indices[moved]], position=places[moved])
