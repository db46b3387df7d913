"""A priority queue of whole numbers, which makes no Python object for an item."""

import numpy as np

from ....protocol.columns import Floats, Ints
from ....protocol.typed import Float64s, Int, Int64s, float64s, int64s, native


@native
class Heap:
    """The lowest key comes first."""

    size: Int
    """Set it to 0 to empty the heap."""
    last_key: float
    """That of the item which `pop` gave last."""
    _keys: Floats
    _items: Ints
    _key: Float64s
    _item: Int64s

    def __init__(self) -> None:
        self.size, self.last_key = 0, 0.0
        self._keys, self._items = np.empty(0, np.float64), np.empty(0, np.int64)
        self._grow(256)

    @native
    def push(self, key: float, item: Int) -> None:
        at = self.size
        if at == len(self._key):
            self._grow(2 * at)
        self.size += 1
        while at and self._key[(at - 1) >> 1] > key:
            above = (at - 1) >> 1
            self._key[at], self._item[at] = self._key[above], self._item[above]
            at = above
        self._key[at], self._item[at] = key, item

    @native
    def pop(self) -> Int:
        first: Int = self._item[0]
        self.last_key = self._key[0]
        self.size -= 1
        key, item = self._key[self.size], self._item[self.size]
        at: Int = 0
        while 2 * at + 1 < self.size:
            below = 2 * at + 1
            if below + 1 < self.size and self._key[below + 1] < self._key[below]:
                below += 1
            if self._key[below] >= key:
                break
            self._key[at], self._item[at] = self._key[below], self._item[below]
            at = below
        self._key[at], self._item[at] = key, item
        return first

    @native
    def _grow(self, size: Int) -> None:
        self._keys, self._items = np.resize(self._keys, size), np.resize(self._items, size)
        self._key = float64s(self._keys)
        self._item = int64s(self._items)
