"""The positions or directions that anchors have been given since the core last heard."""

import numpy as np

from ...protocol.checks import Point
from ...protocol.columns import Bools, Floats, Ints, indices_where
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import Bool, Flags, Float32s, Int, flags, float32s, native, take_rows

_INDEX_MASK: Int = INDEX_MASK


@native
class NewPoints:
    """By anchor id. Each is written straight into a column, which takes no longer than a dict."""

    has_any: Bool
    _is_new_column: Bools
    _is_new: Flags
    _point_column: Floats
    _numbers: Float32s

    def __init__(self) -> None:
        self.has_any = False
        self._hold(np.zeros(0, bool), np.zeros((0, 3), np.float32))

    def __setitem__(self, anchor_id: Int, point: Point) -> None:
        index = anchor_id & _INDEX_MASK
        if index >= len(self._is_new):
            self._hold(
                np.pad(self._is_new_column, (0, index + 1)),
                np.pad(self._point_column, ((0, index + 1), (0, 0))),
            )
        at = 3 * index
        self._numbers[at], self._numbers[at + 1], self._numbers[at + 2] = point
        self._is_new[index] = self.has_any = True

    def discard(self, anchor_id: Int) -> None:
        if (index := anchor_id & _INDEX_MASK) < len(self._is_new):
            self._is_new[index] = False

    def take(self) -> tuple[Ints, Floats]:
        """The anchors' indices and their points, which are then no longer new."""
        index = indices_where(self._is_new_column)
        self._is_new_column.fill(False)
        self.has_any = False
        return index, take_rows(self._point_column, index)

    @native
    def _hold(self, is_new: Bools, points: Floats) -> None:
        self._is_new_column, self._point_column = is_new, points
        self._is_new, self._numbers = flags(is_new), float32s(points)
