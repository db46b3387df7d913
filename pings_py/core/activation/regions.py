"""The regions round observers, which move seldom so that objects seldom change state."""

import numpy as np

from ...protocol.columns import Bools, Ints, indices_where, kept
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import (
    Bool,
    Float32s,
    Int,
    flags,
    float32s,
    float64s,
    int64s,
    native,
    new_flags,
    new_float64s,
    new_int64s,
    new_points,
    repeat_row,
    sqrt,
    take_rows,
)
from ..tables.anchors import Anchors
from ..tables.grid import Spheres, find_near
from .tables import Observers

# An object leaves a region further out than it enters. The gap is wider than the jump of a region
# whose observer paces over a cell's corner, so that neither of them can make it flicker.
_GAP_IN_CELLS: float = 1.75
_GAP_IN_RADII: float = 0.05
_FINEST_GRID: float = 1e-9
_INDEX_MASK: Int = INDEX_MASK
_FALSE = np.zeros(1, bool)


@native
def are_watching(observers: Observers, anchors: Anchors) -> Bools:
    """For each row of the table, whether it is an enabled observer whose anchor is present."""
    watching = anchors.holds(observers.anchor)
    ids, anchor_of, enabled = (
        int64s(observers.id),
        int64s(observers.anchor),
        flags(observers.enabled),
    )
    watches, present = flags(watching), flags(anchors.present)
    for index in range(len(ids)):
        is_known: Bool = watches[index] and ids[index] != 0
        watches[index] = is_known and enabled[index] and present[anchor_of[index] & _INDEX_MASK]
    return watching


def polled_among(observers: Observers, indices: Ints, anchors: Anchors) -> Ints:
    """Of these observers' anchors, by index, those that the host must locate."""
    found, needs_locating = new_int64s(len(indices)), new_flags(len(indices))
    rows, anchor_of, polled = int64s(indices), int64s(observers.anchor), flags(anchors.polled)
    anchor, is_asked = int64s(found), flags(needs_locating)
    for row in range(len(rows)):
        anchor[row] = anchor_of[rows[row]] & _INDEX_MASK
        is_asked[row] = polled[anchor[row]]
    return kept(found, needs_locating)


def move_regions(observers: Observers, anchors: Anchors, now: Int, wait: Int) -> Ints:
    """Returns the indices of the observers that have one."""
    watching, scratch = are_watching(observers, anchors), new_points(1)
    watches, has_region = flags(watching), flags(observers.has_region)
    anchor_of, space = int64s(observers.anchor), int64s(observers.region_space)
    radius, grid = float32s(observers.radius), float64s(observers.grid)
    centre, moved_at = float32s(observers.centre), int64s(observers.moved_at)
    teleports, last_teleports = int64s(observers.teleports), int64s(observers.last_teleports)
    last_position, snapped = float32s(observers.last_position), float32s(scratch)
    position, anchor_space = float32s(anchors.position), int64s(anchors.space)
    for index in range(len(watches)):
        if not watches[index]:
            has_region[index] = False  # One that comes back starts afresh, wherever it is by then.
            continue
        anchor = anchor_of[index] & _INDEX_MASK
        if position[3 * anchor] != position[3 * anchor]:  # NaN: it is nowhere.
            continue
        has_strayed: Bool = False
        for axis in range(3):
            snapped[axis] = _snap(position[3 * anchor + axis], grid[index])
            has_strayed |= snapped[axis] != centre[3 * index + axis]
        has_teleported: Bool = (
            not has_region[index]
            or _distance(last_position, index, position, anchor) > radius[index]
            or teleports[index] != last_teleports[index]
            or anchor_space[anchor] != space[index]
        )
        if has_teleported or (has_strayed and now - moved_at[index] >= wait):
            moved_at[index] = now
            for axis in range(3):
                centre[3 * index + axis] = snapped[axis]
        has_region[index], space[index] = True, anchor_space[anchor]
        last_teleports[index] = teleports[index]
        for axis in range(3):
            last_position[3 * index + axis] = position[3 * anchor + axis]
    return indices_where(observers.has_region)


class RangeFinder:
    """Finds which of a fixed list of anchors, by index, lie in regions."""

    def __init__(self, anchor_indices: Ints) -> None:
        self._anchor_indices = anchor_indices
        count = len(anchor_indices)
        self._spheres = Spheres(np.arange(count, dtype=np.int64), anchor_indices, np.zeros(count))

    def find(
        self, observers: Observers, regions: Ints, anchors: Anchors, places_version: int
    ) -> tuple[Bools, Bools]:
        """Which are inside one of these regions, and which are at least not clear of them all."""
        count = len(self._anchor_indices)
        inside, close = repeat_row(_FALSE, count), repeat_row(_FALSE, count)
        if not len(regions):
            return inside, close
        centres, reaches = take_rows(observers.centre, regions), new_float64s(len(regions))
        index_of, centre, outer = int64s(regions), float32s(centres), float64s(reaches)
        radius, grid = float32s(observers.radius), float64s(observers.grid)
        for region in range(len(index_of)):
            inner = radius[index_of[region]]
            outer[region] = inner + max(
                _GAP_IN_CELLS * grid[index_of[region]], _GAP_IN_RADII * inner
            )
        spheres, most = [self._spheres] * len(regions), len(regions) * count
        near_to, found, _ = find_near(
            spheres, anchors.position, places_version, centres, reaches, 0, most
        )
        region_of, row_of, anchor_of = int64s(near_to), int64s(found), int64s(self._anchor_indices)
        position, anchor_space = float32s(anchors.position), int64s(anchors.space)
        space, is_inside, is_close = int64s(observers.region_space), flags(inside), flags(close)
        for pair in range(len(row_of)):
            region, row = region_of[pair], row_of[pair]
            if anchor_space[anchor_of[row]] == space[index_of[region]]:
                distance = _distance(centre, region, position, anchor_of[row])
                is_inside[row] = is_inside[row] or distance <= radius[index_of[region]]
                is_close[row] = is_close[row] or distance <= outer[region]
        return inside, close


@native
def _snap(coordinate: float, grid: float) -> float:
    # The cell's number may be too big for an Int.
    return (coordinate / grid + 0.5) // 1.0 * grid if grid > _FINEST_GRID else coordinate


@native
def _distance(starts: Float32s, start: Int, ends: Float32s, end: Int) -> float:
    squared = 0.0
    for axis in range(3):
        offset = ends[3 * end + axis] - starts[3 * start + axis]
        squared += offset * offset
    return sqrt(squared)
