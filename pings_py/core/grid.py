"""A spatial index: points sorted by cell, so that the cells of one row are one slice."""

from __future__ import annotations

import numpy as np

from .columns import Bools, Floats, Ints, greatest

# Three axes of this many cells fit one key. Whatever lies beyond shares the border cells.
_MAX_CELLS = 1 << 20
# A row costs the same however many cells it has, so cells are thin along it.
_ROW_REFINEMENT = 4
_RADIX_KEYS = 1 << 16
# Rounding in the distance test can admit a point that is a hair beyond the exact reach.
_BOTH_WAYS = np.array([-1, 1])[:, None, None] * (1 + 1e-9)
# The methods `min` and `max` only wrap these, in Python.
_least, _most = np.minimum.reduce, np.maximum.reduce


class Grid:
    """Finds the points that may be near others. It errs only by finding too many."""

    def __init__(self, points: Floats, cell_size: float) -> None:
        """Index finite (n, 3) points for queries whose reach is at most about `cell_size`."""
        coordinates = np.array(points.T, np.float64, order="C")
        # Three numbers are quicker to work on in plain Python.
        low, high = _least(coordinates, 1).tolist(), _most(coordinates, 1).tolist()
        self._axes = sorted(range(3), key=lambda axis: low[axis] - high[axis])
        scale, last, strides = [1 / cell_size] * 3, [0] * 3, [0] * 3
        scale[self._axes[0]] *= _ROW_REFINEMENT  # Rows run along the widest axis.
        key_count, has_outliers = 1, False
        for axis in self._axes:
            if (high[axis] - low[axis]) * scale[axis] >= _MAX_CELLS:
                # Keep the cells where most points are, not where an outlier is.
                middle = np.partition(coordinates[axis], len(points) // 2)[len(points) // 2]
                low[axis] = max(low[axis], middle - _MAX_CELLS / 2 / scale[axis])
                has_outliers = True
            last[axis] = int(min((high[axis] - low[axis]) * scale[axis], _MAX_CELLS - 1))
            strides[axis] = key_count
            key_count *= last[axis] + 1
        self._strides = strides
        self._origin, self._scale, self._last = np.array([low, scale, last])[:, :, None]

        cells = self._cells(coordinates, may_lie_outside=has_outliers)
        keys = cells[self._axes[0]]
        for axis in self._axes[1:]:
            if last[axis]:
                keys += cells[axis] * strides[axis]
        if key_count <= _RADIX_KEYS:
            self.order: Ints = keys.astype(np.uint16).argsort(kind="stable")  # A radix sort.
        else:
            self.order = keys.argsort()
        # A table of cell starts answers fastest, unless the points are too sparse to afford it.
        self._dense = key_count <= max(_RADIX_KEYS, 8 * len(points))
        if self._dense:
            self._lookup = np.bincount(keys + 1, minlength=key_count + 1).cumsum()
        else:
            self._lookup = keys[self.order]

    def slices(self, centres: Floats, reach: Floats) -> tuple[Ints, Ints]:
        """Starts and counts in `order`, each (rows, centres), covering a box round each centre."""
        corners = reach * _BOTH_WAYS + centres.T.astype(np.float64)
        cells = self._cells(corners, may_lie_outside=True)
        low, high = cells[0], cells[1]
        along, across, up = self._axes
        rows, inside = self._lines(low[across], high[across], across)
        if self._last[up, 0]:
            layers, within = self._lines(low[up], high[up], up)
            rows = (rows + layers[:, None]).reshape(-1, len(reach))
            inside = (inside & within[:, None]).reshape(-1, len(reach))
        starts = self._first_at(rows + low[along])
        counts = self._first_at(rows + (high[along] + 1))
        counts -= starts
        counts *= inside
        return starts, counts

    def _lines(self, low: Ints, high: Ints, axis: int) -> tuple[Ints, Bools]:
        """Each box's steps along an axis, as parts of keys, and which of them are in that box."""
        steps = np.arange(greatest(high - low) + 1)[:, None] + low
        return steps * self._strides[axis], steps <= high

    def _cells(self, coordinates: Floats, *, may_lie_outside: bool) -> Ints:
        """Never decreases as a coordinate grows, which is all that correctness needs.

        It overwrites the coordinates, whose last two axes are (3, n).
        """
        coordinates -= self._origin
        coordinates *= self._scale
        if may_lie_outside:
            np.minimum(coordinates, self._last, out=coordinates)
            np.maximum(coordinates, 0, out=coordinates)
        return coordinates.astype(np.int64)

    def _first_at(self, keys: Ints) -> Ints:
        if self._dense:
            return self._lookup.take(keys, mode="clip")  # Rows outside a box may be off the grid.
        return self._lookup.searchsorted(keys)
