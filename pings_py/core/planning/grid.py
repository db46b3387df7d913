"""A spatial index: points sorted by cell, so that the cells of one row are one slice.

It works an axis at a time, because numpy takes several times as long to set up a broadcast.
"""

from collections.abc import Callable

import numpy as np

from ...protocol.columns import Floats, Ints, expand, greatest, least

# Three axes of this many cells fit one key. Whatever lies beyond shares the border cells.
_MAX_CELLS = 1 << 20
# Cells to a reach, from the widest axis on. A row costs the same however many cells it has.
_REFINEMENTS = (4, 2, 1)
_RADIX_KEYS = 1 << 16
# Rounding in the distance test can admit a point that is a hair beyond the exact reach.
_MARGIN = 1 + 1e-9
_ZERO = np.array(0.0)
# Drift is measured in float32, which rounds, and would overflow from further out than this.
_ROUNDED_UP = 1 + 1e-6
_FURTHEST_FOLLOWED = 1e30


class _Axis:
    def __init__(self, index: int, coordinates: Floats, scale: float, stride: int) -> None:
        low, high = least(coordinates), greatest(coordinates)
        if (high - low) * scale >= _MAX_CELLS:
            # Keep the cells where most points are, not where an outlier is.
            middle = np.partition(coordinates, len(coordinates) // 2)[len(coordinates) // 2]
            low = max(low, middle - _MAX_CELLS / 2 / scale)
        self.index, self.stride = index, stride
        self.size = int(min((high - low) * scale, _MAX_CELLS - 1)) + 1
        # As arrays, or numpy would convert them on each use.
        self._origin, self._scale, self._last = map(np.array, (low, scale, self.size - 1.0))

    def cells(self, coordinates: Floats) -> Ints:
        """Never decreases as a coordinate grows, which is all that correctness needs."""
        cells = coordinates - self._origin
        cells *= self._scale
        clipped: Floats = np.maximum(np.minimum(cells, self._last), _ZERO)
        return clipped.astype(np.int64)


class Grid:
    """Finds the listeners that may be near some points. It errs only by finding too many."""

    def __init__(self, listeners: Ints, points: Floats, cell_size: float) -> None:
        """Index them at (n, 3) points, for queries whose reach is at most about `cell_size`."""
        self._points, self._drift = points.clip(-_FURTHEST_FOLLOWED, _FURTHEST_FOLLOWED), 0.0
        coordinates = np.array(points.T, np.float64, order="C")
        broken = np.isnan(coordinates[0]).nonzero()[0]
        coordinates[:, broken] = 0
        widest_first = sorted(
            range(3), key=lambda i: least(coordinates[i]) - greatest(coordinates[i])
        )
        self._axes: list[_Axis] = []
        keys, key_count = np.zeros(len(points), np.int64), 1
        for index, refinement in zip(widest_first, _REFINEMENTS, strict=True):
            axis = _Axis(index, coordinates[index], refinement / cell_size, key_count)
            if axis.size > 1 or not self._axes:
                self._axes.append(axis)
                keys += axis.cells(coordinates[index]) * key_count
                key_count *= axis.size
        keys[broken] = key_count  # Past the last cell, where no query looks.
        if key_count < _RADIX_KEYS:
            order = keys.astype(np.uint16).argsort(kind="stable")  # A radix sort.
        else:
            order = keys.argsort()
        self.listeners = listeners.take(order)
        # A table of cell starts answers fastest, unless the points are too sparse to afford it.
        self._first_at: Callable[[Ints], Ints]
        if key_count <= max(_RADIX_KEYS, 8 * len(points)):
            self._first_at = np.bincount(keys + 1, minlength=key_count + 1).cumsum().take
        else:
            self._first_at = keys[order].searchsorted

    def follow(self, points: Floats) -> float:
        """Widen the queries by how far the listeners have strayed. Returns that, or NaN."""
        offsets = points - self._points
        self._drift = float(greatest(np.abs(offsets, offsets))) * _ROUNDED_UP
        return self._drift

    def slices(self, centres: Floats, reach: Floats) -> tuple[Ints, Ints, Ints]:
        """The rows that cover a box round each centre: whose, and a slice of `listeners`."""
        centres, reach = centres.astype(np.float64), (reach + self._drift) * _MARGIN
        along, *others = self._axes
        box = np.arange(len(reach))
        middle = centres[:, along.index]
        first, end = along.cells(middle - reach), along.cells(middle + reach) + 1
        for axis in others:
            middle = centres[:, axis.index]
            low = axis.cells(middle - reach)
            counts = axis.cells(middle + reach) - low + 1
            if len(box) > len(reach):
                low, counts = low.take(box), counts.take(box)
            steps = expand(low, counts) * axis.stride
            box = box.repeat(counts)
            first, end = first.repeat(counts) + steps, end.repeat(counts) + steps
        starts = self._first_at(first)
        return box, starts, self._first_at(end) - starts
