"""Finds the boxes that overlap a given one, in a time that hardly grows with the others."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....protocol.columns import Floats, Ints, as_int64s
from ....protocol.typed import Bool, Float64s, Int, Int64s, float64s, int64s, native

_BITS = 16
_MOST_LOOSE = 16


@native
class BoxTree:
    """Of boxes that never change: an (n, 6) array, each row the low corner and the high one."""

    _arrays: tuple[Floats, Ints]
    _bounds: Float64s
    """Node n has the children 2n and 2n + 1. An empty one is NaN, which overlaps nothing."""
    _rows: Int64s
    _first_leaf: Int

    def __init__(self, boxes: Floats) -> None:
        rows, level = _neighbours_together(boxes), 1 << max(len(boxes) - 1, 0).bit_length()
        bounds = np.full((2 * level, 6), np.nan)
        bounds[level : level + len(boxes)] = boxes[rows]
        self._arrays, self._first_leaf = (bounds, rows), level
        while level > 1:
            left, right = bounds[level : 2 * level : 2], bounds[level + 1 : 2 * level : 2]
            bounds[level // 2 : level, :3] = np.fmin(left[:, :3], right[:, :3])
            bounds[level // 2 : level, 3:] = np.fmax(left[:, 3:], right[:, 3:])
            level //= 2
        self._bounds = float64s(bounds)
        self._rows = int64s(rows)

    @native
    def overlapping(
        self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float
    ) -> list[int]:
        """Their rows, in an order that depends on the boxes alone."""
        found, bounds = [], self._bounds
        node: Int = 1
        while node:
            at = 6 * node
            if (
                bounds[at] <= x1
                and bounds[at + 3] >= x0
                and bounds[at + 2] <= z1
                and bounds[at + 5] >= z0
                and bounds[at + 1] <= y1
                and bounds[at + 4] >= y0
            ):
                if node < self._first_leaf:
                    node *= 2
                    continue
                found.append(self._rows[node - self._first_leaf])
            while node & 1:
                node >>= 1
            node += node > 0
        return found


def _neighbours_together(boxes: Floats) -> Ints:
    """The rows in Morton's order."""
    if len(boxes) <= 2:
        return np.arange(len(boxes), dtype=np.int64)
    centres = boxes[:, :3] + boxes[:, 3:]
    centres -= centres.min(axis=0)
    cells = (centres * (((1 << _BITS) - 1) / max(centres.max(), 1e-9))).astype(np.int64)
    for shift, mask in (16, 0xFF0000FF), (8, 0xF00F00F00F), (4, 0xC30C30C30C3), (2, 0x249249249249):
        cells = (cells | cells << shift) & mask
    return as_int64s((cells[:, 0] | cells[:, 1] << 1 | cells[:, 2] << 2).argsort(kind="stable"))


@native
class _Item:
    thing: Any
    room: tuple[float, ...]
    """The larger box under which it is filed, so that a door can swing without a new tree."""
    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float

    @native
    def overlaps(self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float) -> Bool:
        in_plan = self.x0 <= x1 and self.x1 >= x0 and self.z0 <= z1 and self.z1 >= z0
        return in_plan and self.y0 <= y1 and self.y1 >= y0


@native
class Shelf:
    """Things in boxes that come, move and go, by key."""

    items: dict[int, _Item]
    _tree: BoxTree | None
    _keys: list[int]
    """Of the tree's rows. Some may have gone, or moved elsewhere."""
    _loose: dict[int, None]
    """The keys that the tree lacks, or has in the wrong place."""

    def __init__(self) -> None:
        self.items, self._tree, self._keys, self._loose = {}, None, [], {}

    def put(self, key: int, thing: object, low: Sequence[float], high: Sequence[float]) -> None:
        item: _Item | None = self.items.get(key)
        if item is None or not all(
            item.room[axis] <= low[axis] and high[axis] <= item.room[axis + 3] for axis in range(3)
        ):
            item = self.items[key] = _Item()
            slack = min(max(b - a for a, b in zip(low, high, strict=True)), 256.0)
            item.room = (*(each - slack for each in low), *(each + slack for each in high))
            self._loose[key] = None
        item.thing = thing
        (item.x0, item.y0, item.z0), (item.x1, item.y1, item.z1) = low, high

    def remove(self, key: int) -> None:
        self.items.pop(key, None)
        self._loose.pop(key, None)

    @native
    def overlapping(
        self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float
    ) -> list[Any]:
        """By key."""
        if len(self._loose) > _MOST_LOOSE:
            self._refile()
        keys = list(self._loose)
        if self._tree is not None:
            for row in self._tree.overlapping(x0, y0, z0, x1, y1, z1):
                if self._keys[row] not in self._loose:
                    keys.append(self._keys[row])  # noqa: PERF401 - compiled, this makes no call
        keys.sort()
        found = []
        for key in keys:
            item: _Item | None = self.items.get(key)
            if item is not None and item.overlaps(x0, y0, z0, x1, y1, z1):
                found.append(item.thing)
        return found

    def _refile(self) -> None:
        self._keys, self._loose = list(self.items), {}
        self._tree = BoxTree(np.array([item.room for item in self.items.values()], np.float64))
