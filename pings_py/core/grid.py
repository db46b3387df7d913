"""A spatial index: points sorted by cell, so that the cells of one row are one slice."""

from __future__ import annotations

import numpy as np

from .columns import Floats, Ints

# Three axes of this many cells fit one key. Whatever lies beyond shares the border cells.
_MAX_CELLS = 1 << 20
# A row costs the same however many cells it has, so cells are thin along it.
_ROW_REFINEMENT = 4
_RADIX_KEYS = 1 << 16
# Rounding in the distance test can admit a point that is a hair beyond the exact reach.
_PADDING = 1 + 1e-9


class Grid:
    """Finds the points that may be near others. It errs only by finding too many."""

    def __init__(self, points: Floats, cell_size: float) -> None:
        """Index finite (n, 3) points for queries whose reach is at most about `cell_size`."""
        coordinates = np.array(points.T, np.float64, order="C")
        low, high = coordinates.min(axis=1), coordinates.max(axis=1)
        self._axes = (low - high).argsort()  # Rows run along the widest axis.
        coordinates, low, high = coordinates[self._axes], low[self._axes], high[self._axes]
        scale = np.array([_ROW_REFINEMENT, 1, 1]) / cell_size
        for axis in ((high - low) * scale >= _MAX_CELLS).nonzero()[0]:
            # Keep the cells where most points are, not where an outlier is.
            middle = np.partition(coordinates[axis], len(points) // 2)[len(points) // 2]
            low[axis] = max(low[axis], middle - _MAX_CELLS / 2 / scale[axis])
        last_cell = np.minimum((high - low) * scale, _MAX_CELLS - 1).astype(np.int64)
        self._origin, self._scale, self._last = low[:, None], scale[:, None], last_cell[:, None]
        along, across, layers = (last_cell + 1).tolist()
        self._row_stride, self._layer_stride = along, along * across

        cells = self._cells(coordinates)
        keys = cells[0] + cells[1] * self._row_stride + cells[2] * self._layer_stride
        key_count = along * across * layers
        if key_count <= _RADIX_KEYS:
            self.order: Ints = keys.astype(np.uint16).argsort(kind="stable")  # A radix sort.
        else:
            self.order = keys.argsort()
        # A table of cell starts answers fastest, unless the points are too sparse to afford it.
        self._dense = key_count <= max(_RADIX_KEYS, 8 * len(points))
        if self._dense:
            self._lookup = np.zeros(key_count + 1, np.int64)
            np.bincount(keys, minlength=key_count).cumsum(out=self._lookup[1:])
        else:
            self._lookup = keys[self.order]

    def slices(self, centres: Floats, reach: Floats) -> tuple[Ints, Ints]:
        """Starts and counts in `order`, each (centres, rows), covering a box round each centre."""
        coordinates = centres.T[self._axes]
        reach = reach * _PADDING
        low, high = self._cells(coordinates - reach), self._cells(coordinates + reach)
        _, rows, layers = (high - low).max(axis=1).tolist()
        row_offset, layer_offset = np.divmod(np.arange((rows + 1) * (layers + 1)), layers + 1)
        row, layer = low[1, :, None] + row_offset, low[2, :, None] + layer_offset
        inside = (row <= high[1, :, None]) & (layer <= high[2, :, None])
        row_keys = (row * self._row_stride + layer * self._layer_stride) * inside
        starts = self._first_at(row_keys + low[0, :, None])
        counts = (self._first_at(row_keys + (high[0, :, None] + 1)) - starts) * inside
        return starts, counts

    def _cells(self, coordinates: Floats) -> Ints:
        """Never decreases as a coordinate grows, which is all that correctness needs."""
        cells: Floats = (coordinates - self._origin) * self._scale
        np.minimum(cells, self._last, out=cells)
        np.maximum(cells, 0, out=cells)
        return cells.astype(np.int64)

    def _first_at(self, keys: Ints) -> Ints:
        return self._lookup.take(keys) if self._dense else self._lookup.searchsorted(keys)
