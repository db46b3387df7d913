"""Candidate pairs of pulse and listener: every pair in range, and as few others as is cheap."""

from __future__ import annotations

import math

import numpy as np

from ...protocol.columns import NO_INTS, Floats, Ints, expand, greatest, least
from .grid import Grid

# Below this many pairs, testing them all beats asking a grid.
_FEW_PAIRS = 3000
# Radii within this factor of each other share a grid.
_BAND_FACTOR = 4.0
_SMALLEST_CELL = 2.0**-10
# A grid is kept until a listener has strayed by this many cells from where it was indexed.
_MOST_DRIFT = 1 / 8
# Drift is measured in float32, which rounds, and would overflow from further out than this.
_ROUNDED_UP = 1 + 1e-6
_FURTHEST_FOLLOWED = 1e30


class Slices:
    """Candidates before they are spelled out: each pulse with a slice of `listeners`."""

    __slots__ = ("_counts", "_ends", "_listeners", "_pulses", "_starts", "size")

    def __init__(self, pulses: Ints, starts: Ints, counts: Ints, listeners: Ints) -> None:
        self._pulses, self._listeners = pulses, listeners
        self._starts, self._counts, self._ends = starts, counts, counts.cumsum()
        self.size: int = self._ends.item(-1) if len(counts) else 0

    @classmethod
    def of_all(cls, pulses: Ints, listeners: Ints) -> Slices:
        starts = np.zeros(len(pulses), np.int64)
        return cls(pulses, starts, starts + len(listeners), listeners)

    def spell_out(self) -> tuple[Ints, Ints]:
        listeners = self._listeners.take(expand(self._starts, self._counts, self._ends))
        return self._pulses.repeat(self._counts), listeners


def spell_out(candidates: list[Slices]) -> tuple[Ints, Ints]:
    """The pulse and the listener of each candidate."""
    if len(candidates) == 1:
        return candidates[0].spell_out()
    pulses, listeners = zip((NO_INTS, NO_INTS), *map(Slices.spell_out, candidates), strict=True)
    return np.concatenate(pulses), np.concatenate(listeners)


def _bands(sizes: Floats, floor: float) -> list[Ints]:
    """The indices of the finite sizes, in groups of like size. Those up to `floor` are one."""
    levels = np.ceil(np.log(np.maximum(sizes / floor, 1)) / math.log(_BAND_FACTOR))
    return [(levels == level).nonzero()[0] for level in np.unique(levels)]


class _Index:
    """A grid of listeners, and how far they have moved since it was made."""

    def __init__(self, listeners: Ints, points: Floats, cell_size: float) -> None:
        self.drift = 0.0
        is_tame = greatest(np.abs(points)) < _FURTHEST_FOLLOWED
        self._points = points if is_tame else None
        if not is_tame:
            sound = ~np.isnan(points[:, 0])
            points, listeners = points[sound], listeners[sound]
        self._grid = Grid(points, cell_size) if len(points) else None
        self._listeners = listeners.take(self._grid.order) if self._grid else NO_INTS

    def follow(self, points: Floats) -> float:
        """Note where the listeners are now. Returns the drift, or NaN if there is no telling."""
        if self._points is None:
            return math.nan
        offsets = points - self._points
        self.drift = float(greatest(np.abs(offsets, offsets))) * _ROUNDED_UP
        return self.drift

    def near(self, pulses: Ints, centres: Floats, reach: Floats) -> Slices:
        if not self._grid:
            return Slices.of_all(pulses, NO_INTS)
        box, starts, counts = self._grid.slices(centres, reach + self.drift)
        return Slices(pulses.take(box), starts, counts, self._listeners)


class _Band:
    """Listeners of like radius, with their indexes by cell size."""

    def __init__(self, listeners: Ints, anchors: Ints, radius: float) -> None:
        self.listeners = listeners
        self.radius = radius
        self._anchors = anchors
        self._current: dict[float, _Index] = {}
        self._earlier: dict[float, _Index] = {}

    def moved(self) -> None:
        self._earlier, self._current = self._current, {}

    def near(self, places: Floats, pulses: Ints, centres: Floats, reach: Floats) -> Slices:
        """`reach` is each pulse's radius plus the band's."""
        if len(pulses) * len(self.listeners) <= _FEW_PAIRS:
            return Slices.of_all(pulses, self.listeners)
        # Rounded up to a few sizes, so that pings of slightly different radii find the same grid.
        cell_size = 2 ** (math.ceil(2 * math.log2(max(greatest(reach), _SMALLEST_CELL))) / 2)
        if cell_size not in self._current:
            points = places.take(self._anchors, 0)
            index = self._earlier.get(cell_size)
            if not (index and index.follow(points) <= _MOST_DRIFT * cell_size):
                index = _Index(self.listeners, points, cell_size)
            self._current[cell_size] = index
        return self._current[cell_size].near(pulses, centres, reach)


class Discovery:
    """The index of some listeners of finite radius.

    Listeners and pulses are both grouped by radius, so that one huge sphere doesn't coarsen the
    grid for all the small ones.
    """

    def __init__(self, listeners: Ints, anchors: Ints, radii: Floats) -> None:
        self._listeners = listeners
        self._bands: list[_Band] = []
        self._places_version = -1
        if len(listeners):
            radii = radii.astype(np.float64)
            typical = float(np.partition(radii, len(radii) // 2)[len(radii) // 2])
            for index in _bands(radii, max(2 * typical, _SMALLEST_CELL)):
                self._bands.append(
                    _Band(listeners[index], anchors[index], float(radii[index].max()))
                )

    def candidates(
        self, places: Floats, places_version: int, pulses: Ints, centres: Floats, radii: Floats
    ) -> list[Slices]:
        """`places` are the anchors' positions; `centres` and `radii` belong to `pulses`."""
        if len(pulses) * len(self._listeners) <= _FEW_PAIRS:
            return [Slices.of_all(pulses, self._listeners)]
        if places_version != self._places_version:
            self._places_version = places_version
            for band in self._bands:
                band.moved()
        found = []
        smallest, most = least(radii), greatest(radii)
        if math.isinf(most):
            finite = np.isfinite(radii)
            found.append(Slices.of_all(pulses[~finite], self._listeners))
            if not finite.any():
                return found
            pulses, centres, radii = pulses[finite], centres[finite], radii[finite]
            most = greatest(radii)
        for band in self._bands:
            reach = radii + band.radius
            floor = max(smallest + band.radius, _SMALLEST_CELL) * _BAND_FACTOR
            if most + band.radius <= floor:
                found.append(band.near(places, pulses, centres, reach))
                continue
            found += [
                band.near(places, pulses[index], centres[index], reach[index])
                for index in _bands(reach, floor)
            ]
        return found
