"""Candidate pairs of pulse and listener: every pair in range, and as few others as is cheap."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from .columns import NO_INTS, Floats, Ints, expand
from .grid import Grid

# Below this many pairs, testing them all beats asking a grid.
_FEW_PAIRS = 3000
# Radii within this factor of each other share a grid.
_BAND_FACTOR = 4.0
_SMALLEST_CELL = 2.0**-10


class Slices(NamedTuple):
    """Candidates before they are spelled out: each pulse with a slice of `listeners`."""

    pulses: Ints
    starts: Ints
    counts: Ints
    listeners: Ints

    @classmethod
    def of_all(cls, pulses: Ints, listeners: Ints) -> Slices:
        starts = np.zeros(len(pulses), np.int64)
        return cls(pulses, starts, starts + len(listeners), listeners)


def spell_out(candidates: list[Slices]) -> tuple[Ints, Ints]:
    """The pulse and the listener of each candidate."""
    pulses = [part.pulses.repeat(part.counts) for part in candidates]
    listeners = [part.listeners.take(expand(part.starts, part.counts)) for part in candidates]
    if len(candidates) == 1:
        return pulses[0], listeners[0]
    return np.concatenate([NO_INTS, *pulses]), np.concatenate([NO_INTS, *listeners])


def _bands(sizes: Floats, floor: float) -> list[Ints]:
    """The indices of the finite sizes, in groups of like size. Those up to `floor` are one."""
    levels = np.ceil(np.log(np.maximum(sizes / floor, 1)) / math.log(_BAND_FACTOR))
    return [(levels == level).nonzero()[0] for level in np.unique(levels)]


class _Band:
    """Listeners of like radius, with the grids made for them since they last moved."""

    def __init__(self, listeners: Ints, anchors: Ints, radius: float) -> None:
        self.listeners = listeners
        self.radius = radius
        self.grids: dict[float, tuple[Grid, Ints] | None] = {}
        self._anchors = anchors

    def near(self, places: Floats, pulses: Ints, centres: Floats, reach: Floats) -> Slices:
        """`reach` is each pulse's radius plus the band's."""
        if len(pulses) * len(self.listeners) <= _FEW_PAIRS:
            return Slices.of_all(pulses, self.listeners)
        # Rounded up to a few sizes, so that pings of slightly different radii find the same grid.
        cell_size = 2 ** (
            math.ceil(2 * math.log2(max(float(np.maximum.reduce(reach)), _SMALLEST_CELL))) / 2
        )
        if cell_size not in self.grids:
            self.grids[cell_size] = self._index(places, cell_size)
        if (indexed := self.grids[cell_size]) is None:
            return Slices.of_all(pulses, NO_INTS)
        grid, listeners = indexed
        starts, counts = grid.slices(centres, reach)
        return Slices(pulses.repeat(starts.shape[1]), starts.ravel(), counts.ravel(), listeners)

    def _index(self, places: Floats, cell_size: float) -> tuple[Grid, Ints] | None:
        points, listeners = places.take(self._anchors, 0), self.listeners
        if math.isnan(np.minimum.reduce(points, None)):
            sound = ~np.isnan(points[:, 0])
            if not sound.any():
                return None
            points, listeners = points[sound], listeners[sound]
        grid = Grid(points, cell_size)
        return grid, listeners.take(grid.order)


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
                band.grids.clear()
        found = []
        least, most = float(np.minimum.reduce(radii)), float(np.maximum.reduce(radii))
        if math.isinf(most):
            finite = np.isfinite(radii)
            found.append(Slices.of_all(pulses[~finite], self._listeners))
            if not finite.any():
                return found
            pulses, centres, radii = pulses[finite], centres[finite], radii[finite]
            most = float(radii.max())
        for band in self._bands:
            reach = radii + band.radius
            floor = max(least + band.radius, _SMALLEST_CELL) * _BAND_FACTOR
            if most + band.radius <= floor:
                found.append(band.near(places, pulses, centres, reach))
                continue
            found += [
                band.near(places, pulses[index], centres[index], reach[index])
                for index in _bands(reach, floor)
            ]
        return found
