"""A spatial index: which of some spheres each pulse touches."""

import math

import numpy as np

from ...protocol.columns import Floats, Ints, as_int64s
from ...protocol.typed import (
    Bool,
    Float32s,
    Int,
    Int32s,
    Int64s,
    float32s,
    float64s,
    floor,
    int32s,
    int64s,
    native,
    new_int32s,
    new_int64s,
    sqrt,
)

# Radii within this factor of each other share grids, so one huge sphere coarsens only its own.
_BAND_FACTOR = 4.0
_SMALLEST_CELL: float = 2.0**-10
_INFINITY: float = math.inf
# Whatever lies beyond shares the border cells.
_LAST_CELL: float = 2.0**30
# Rounding in the test of range can admit a point that is a hair beyond the exact reach.
_MARGIN: float = 1 + 1e-9


@native
def _cell(coordinate: float) -> Int:
    """Never decreases as the coordinate grows, which is all that correctness needs."""
    return floor(min(coordinate, _LAST_CELL) if coordinate > -_LAST_CELL else -_LAST_CELL)


@native
def _hash(row_y: Int, row_z: Int) -> Int:
    return row_y * 73856093 + row_z * 19349663


@native
def _tag(row_y: Int, row_z: Int) -> Int:
    """16 bits that tell a row from those near it, whose buckets it may share."""
    return (row_y & 0xFF) << 8 | row_z & 0xFF


@native
class _Found:
    """A list of members."""

    array: Ints
    items: Int64s
    size: Int

    def __init__(self, room: Int) -> None:
        self.array, self.size = new_int64s(room), 0
        self.items = int64s(self.array)

    @native
    def reserve(self, more: Int) -> None:
        if self.size + more > len(self.items):
            self.array = np.concatenate([self.array, new_int64s(self.size + more)])
            self.items = int64s(self.array)

    @native
    def extend(self, members: Int64s) -> None:
        self.reserve(len(members))
        for at in range(len(members)):
            self.items[self.size + at] = members[at]
        self.size += len(members)


@native
class _Grid:
    """Spheres sorted by bucket, for reaches of one to two cells.

    Each row of cells along x begins at a hashed bucket and goes on through the next ones. So the
    world has no bounds, and a query reads one run of entries for each row. Cells are half as long
    along x, since a run costs the same however many it has.
    """

    cell: float
    version: Int
    """That of the places when it was filled."""
    _arrays: tuple[Floats, Ints, Ints]
    _spheres: Float32s
    """By entry: x, y, z and the radius."""
    _members: Int64s
    """By entry, each above its row's tag."""
    _starts: Int32s
    """By bucket: its first entry."""
    _mask: Int
    # The cells that hold anything, which in a flat world are one layer.
    _low_y: Int
    _high_y: Int
    _low_z: Int
    _high_z: Int

    def __init__(self, size: int, cell: float) -> None:
        self.cell, self.version = cell, -1
        self._mask = (2 << max(size, 16).bit_length()) - 1
        spheres, members = np.empty((size, 4), np.float32), new_int64s(size)
        starts = new_int32s(self._mask + 2)
        self._arrays = spheres, members, starts
        self._spheres, self._starts = float32s(spheres), int32s(starts)
        self._members = int64s(members)

    @native
    def fill(self, places: Float32s, members: Int64s, anchors: Int64s, radii: Float32s) -> None:
        """A counting sort."""
        starts, spheres, scale, mask = self._starts, self._spheres, 1 / self.cell, self._mask
        by_entry, scratch = self._members, new_int64s(len(members))
        tagged_buckets = int64s(scratch)
        for bucket in range(len(starts)):
            starts[bucket] = 0
        low_y = low_z = _cell(_LAST_CELL)
        high_y = high_z = _cell(-_LAST_CELL)
        for each in range(len(members)):
            at = 3 * anchors[each]
            y, z = _cell(places[at + 1] * scale), _cell(places[at + 2] * scale)
            low_y, high_y = min(low_y, y), max(high_y, y)
            low_z, high_z = min(low_z, z), max(high_z, z)
            bucket = _hash(y, z) + _cell(places[at] * scale * 2) & mask
            tagged_buckets[each] = bucket << 16 | _tag(y, z)
            starts[bucket] += 1
        self._low_y, self._high_y, self._low_z, self._high_z = low_y, high_y, low_z, high_z
        total = 0
        for bucket in range(len(starts)):
            total += starts[bucket]
            starts[bucket] = total
        for each in range(len(members)):
            at, bucket = 3 * anchors[each], tagged_buckets[each] >> 16
            entry = starts[bucket] - 1
            starts[bucket], spheres[4 * entry + 3] = entry, radii[each]
            by_entry[entry] = members[each] << 16 | tagged_buckets[each] & 0xFFFF
            spheres[4 * entry], spheres[4 * entry + 1] = places[at], places[at + 1]
            spheres[4 * entry + 2] = places[at + 2]

    @native
    def search(
        self, x: float, y: float, z: float, radius: float, reach: float, found: _Found
    ) -> None:
        """Add the spheres that this one touches. None of them lies beyond `reach`."""
        spheres, members = self._spheres, self._members
        scale, size = 1 / self.cell, len(members)
        reach *= _MARGIN
        low_x, high_x = _cell((x - reach) * scale * 2), _cell((x + reach) * scale * 2)
        low_y, high_y = _cell((y - reach) * scale), _cell((y + reach) * scale)
        low_z, high_z = _cell((z - reach) * scale), _cell((z + reach) * scale)
        for row_y in range(max(low_y, self._low_y), min(high_y, self._high_y) + 1):
            for row_z in range(max(low_z, self._low_z), min(high_z, self._high_z) + 1):
                first = _hash(row_y, row_z) + low_x & self._mask
                last = _hash(row_y, row_z) + high_x & self._mask
                start: Int = self._starts[first]
                end: Int = self._starts[last + 1] + (size if last < first else 0)
                found.reserve(end - start)
                items, tag = found.items, _tag(row_y, row_z)
                count: Int = found.size
                for run in range(start, end):
                    entry = run if run < size else run - size
                    dx, dy = spheres[4 * entry] - x, spheres[4 * entry + 1] - y
                    dz, both = spheres[4 * entry + 2] - z, spheres[4 * entry + 3] + radius
                    # Counted without a branch, which would go wrong every other time.
                    tagged = members[entry]
                    items[count] = tagged >> 16
                    is_near: Bool = sqrt(dx * dx + dy * dy + dz * dz) <= both
                    count += is_near & (tagged & 0xFFFF == tag)
                found.size = count


@native
class _Band:
    """Spheres of like radius, with a grid for each size of pulse that has come."""

    _members: Ints
    _anchors: Ints
    _radii: Floats
    _radius: float
    _grids: dict[float, _Grid]
    _latest: _Grid

    def __init__(self, members: Ints, anchors: Ints, radii: Floats) -> None:
        self._members, self._anchors, self._radii = members, anchors, radii
        self._radius, self._grids = float(radii.max()), {}
        self._latest = _Grid(0, 0.0)

    @native
    def search(
        self,
        places: Float32s,
        version: Int,
        centre: Float32s,
        at: Int,
        radius: float,
        found: _Found,
    ) -> None:
        if not radius < _INFINITY:
            found.extend(int64s(self._members))
            return
        grid: _Grid = self._latest
        reach = max(radius + self._radius, _SMALLEST_CELL)
        if not grid.cell <= reach < 2 * grid.cell:
            cell = 2.0 ** (math.frexp(reach)[1] - 1)
            if cell not in self._grids:
                self._grids[cell] = _Grid(len(self._members), cell)
            grid = self._latest = self._grids[cell]
        if grid.version != version:
            grid.fill(places, int64s(self._members), int64s(self._anchors), float32s(self._radii))
            grid.version = version
        grid.search(centre[at], centre[at + 1], centre[at + 2], radius, reach, found)


@native
class Spheres:
    """Some members, such as listeners, each with a radius round an anchor. All go by index."""

    everywhere: Ints
    bands: list[_Band]
    pair_cost: Int
    pulse_cost: Int
    """What each member that is found, and each pulse, counts towards a batch."""

    def __init__(self, members: Ints, anchors: Ints, radii: Floats) -> None:
        self.pair_cost, self.pulse_cost = 1, 0
        radii, is_finite = radii.astype(np.float32), np.isfinite(radii)
        self.everywhere, self.bands = members[~is_finite], []
        if len(finite := as_int64s(is_finite.nonzero()[0])):
            sizes = radii[finite].astype(np.float64)
            typical = max(2 * np.partition(sizes, len(sizes) // 2)[len(sizes) // 2], _SMALLEST_CELL)
            levels = np.ceil(np.log(np.maximum(sizes / typical, 1)) / math.log(_BAND_FACTOR))
            for level in set(levels.tolist()):
                band = finite[levels == level]
                self.bands.append(_Band(members[band], anchors[band], radii[band]))


@native
def find_near(
    spheres: list[Spheres],
    places: Floats,
    version: Int,
    centres: Floats,
    radii: Floats,
    start: Int,
    most: Int,
) -> tuple[Ints, Ints, Int]:
    """Each pulse from `start` on, with each of its own `spheres` that it touches.

    `places` are the anchors' positions, and `version` changes when they do. It stops at the pulse
    that brings the cost to `most`, and also returns the next one.
    """
    place, centre, radius = float32s(places), float32s(centres), float64s(radii)
    found = _Found(min(16 * (len(radius) - start), most))
    ends = new_int64s(len(radius) - start)
    end_of = int64s(ends)
    end = start
    cost: Int = 0
    while end < len(radius) and cost <= most:
        around: Spheres = spheres[end]
        before = found.size
        band: _Band
        for band in around.bands:
            band.search(place, version, centre, 3 * end, radius[end], found)
        found.extend(int64s(around.everywhere))
        cost += (found.size - before) * around.pair_cost + around.pulse_cost
        end_of[end - start] = found.size
        end += 1

    pulses = new_int64s(found.size)
    pulse = int64s(pulses)
    for each in range(end - start):
        for row in range(end_of[each - 1] if each else 0, end_of[each]):
            pulse[row] = start + each
    return pulses, found.array[: found.size], end
