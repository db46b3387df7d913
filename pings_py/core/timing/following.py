"""Pings that hang on their source: they move with it, or last as long as it does."""

import numpy as np

from ...protocol.clock import FOREVER
from ...protocol.columns import Ints, as_int64s, indices_where, kept
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.replies import Followed
from ...protocol.typed import (
    Int,
    flags,
    float32s,
    int32s,
    int64s,
    native,
    new_flags,
    new_int64s,
    take_rows,
)
from ..tables.anchors import Anchors
from ..tables.pairs import Pulses
from ..tables.pings import Phase, Pings

_INDEX_MASK: Int = INDEX_MASK
_NO_ID: Int = NO_ID
_FOREVER: Int = FOREVER
_TIMED: Int = Phase.TIMED


@native
class Followers:
    """Of some rows of pings that follow their sources, those whose source has a place."""

    polled: Ints
    """The anchors that the host must locate before `move`."""
    for_the_host: dict[str, Ints]
    """The `index` of each of those, and the `id` of the ping that follows it."""
    _pings: Pulses
    _anchors: Anchors
    _indices: Ints

    def __init__(self, pings: Pulses, indices: Ints, anchors: Anchors) -> None:
        self._pings, self._anchors, indices = pings, anchors, as_int64s(indices)
        can_move = anchors.holds(take_rows(pings.source, indices))
        sources, needs_locating = new_int64s(len(indices)), new_flags(len(indices))
        rows, source_of, is_placed = int64s(indices), int64s(pings.source), flags(pings.placed)
        present, placed, polled = (
            flags(anchors.present),
            flags(anchors.placed),
            flags(anchors.polled),
        )
        moves, anchor_of, is_asked = flags(can_move), int64s(sources), flags(needs_locating)
        for row in range(len(rows)):
            anchor = anchor_of[row] = source_of[rows[row]] & _INDEX_MASK
            moves[row] = moves[row] and present[anchor] and placed[anchor] and is_placed[rows[row]]
            is_asked[row] = moves[row] and polled[anchor]
        self._indices, self.polled = kept(indices, can_move), kept(sources, needs_locating)
        ids = take_rows(pings.id, kept(indices, needs_locating))
        self.for_the_host = {"id": ids, "index": self.polled.astype(np.int32)}

    def move(self) -> Followed | None:
        pings, anchors, moved = self._pings, self._anchors, new_flags(len(self._indices))
        rows, source_of, has_moved = int64s(self._indices), int64s(pings.source), flags(moved)
        position, space = float32s(pings.position), int64s(pings.space)
        anchor_position, anchor_space = float32s(anchors.position), int64s(anchors.space)
        for row in range(len(rows)):
            index = rows[row]
            anchor = source_of[index] & _INDEX_MASK
            space[index] = anchor_space[anchor]
            has_moved[row] = False
            if anchor_position[3 * anchor] != anchor_position[3 * anchor]:  # NaN: it is nowhere.
                continue
            for axis in range(3):
                if position[3 * index + axis] != anchor_position[3 * anchor + axis]:
                    has_moved[row] = True
            for axis in range(3 if has_moved[row] else 0):
                position[3 * index + axis] = anchor_position[3 * anchor + axis]
        indices = kept(self._indices, moved)
        return pings.take_as(Followed, indices) if len(indices) else None


def cut_orphans_short(pings: Pings, anchors: Anchors) -> Ints:
    """Of the endless pings whose source is gone, returns those that end at once."""
    has_source, ends = anchors.holds(pings.source), new_flags(pings.size)
    ids, source_of, span = int64s(pings.id), int64s(pings.source), int64s(pings.span)
    count, phase, present = int64s(pings.count), int32s(pings.phase), flags(anchors.present)
    is_known, ends_now = flags(has_source), flags(ends)
    for index in range(len(ids)):
        ends_now[index] = False
        if span[index] != _FOREVER or ids[index] == _NO_ID or source_of[index] == _NO_ID:
            continue
        if not (is_known[index] and present[source_of[index] & _INDEX_MASK]):
            span[index] = 0  # A first pulse, or one that waits, is still owed.
            ends_now[index] = count[index] > 0 and phase[index] == _TIMED
    return indices_where(ends)
