"""The chunks of a grid that have been looked at, unpacked for quick reading."""

import numpy as np

from ....protocol.columns import Ints
from ....protocol.typed import Bool, Int, Int32s, Int64s, int32s, int64s, native
from ...tables.tiles import CHUNK_BITS, Chunks

KIND_BITS = 16
_KIND_BITS: Int = KIND_BITS
_KIND_MASK: Int = (1 << KIND_BITS) - 1
_BITS: Int = CHUNK_BITS
_SIDE: Int = 1 << CHUNK_BITS
_NOTHING = object()
_NO_TAG: Int = 1 << 62
_TAG_ROW: Int = 1 << 32
# Along each side. Only those in use take memory.
_MOST_SLOTS: Int = 64


@native
class Window:
    """A chunk has one slot that it may be in. It is unpacked again only if it has changed."""

    cells: Int32s
    """Each has its kind in the low bits. Above those, one is set if there may be a corner among
    four cells of which this is the first, the next in u, the next in v, or the last.
    """
    _is_hex: Bool
    _chunks: Chunks
    _slots: Int
    _unpacked: list[object]
    _array: Ints
    _tags: Ints
    _tag: Int64s

    def __init__(self) -> None:
        self._chunks, self._slots, self._is_hex = {}, 0, False

    @native
    def show(self, chunks: Chunks, span: Int, is_hex: Bool) -> None:
        """`span` is the length of the grid's longer side."""
        slots: Int = max(self._slots, 4)
        while slots < min((span >> _BITS) + 3, _MOST_SLOTS):
            slots *= 2
        if slots != self._slots or is_hex != self._is_hex:
            self._slots, self._unpacked, self._is_hex = slots, [_NOTHING] * (slots * slots), is_hex
            self._array = np.empty((slots * slots, _SIDE * _SIDE), np.int32)
            self._tags = np.full(slots * slots, _NO_TAG, np.int64)
            self.cells = int32s(self._array)
            self._tag = int64s(self._tags)
        elif chunks is not self._chunks:
            self._tags.fill(_NO_TAG)
        self._chunks = chunks

    @native
    def find(self, u: Int, v: Int) -> Int:
        """The index of a cell. Up to its chunk's end, the next in u is 1 on, and in v a side."""
        chunk_u, chunk_v = u >> _BITS, v >> _BITS
        slot = (chunk_v & self._slots - 1) * self._slots + (chunk_u & self._slots - 1)
        if self._tag[slot] != chunk_v * _TAG_ROW + chunk_u:
            self._unpack(chunk_u, chunk_v, slot)
        return (slot * _SIDE + (v & _SIDE - 1)) * _SIDE + (u & _SIDE - 1)

    @native
    def _unpack(self, u: Int, v: Int, slot: Int) -> None:
        band = self._chunks.get(v)
        chunk = None if band is None else band.get(u)
        if chunk is not self._unpacked[slot]:
            kinds = 0 if chunk is None else np.frombuffer(chunk, np.uint16)
            np.bitwise_or(kinds, _BORDERS, self._array[slot])
            if chunk is not None:
                self._mark_corners(slot * _SIDE * _SIDE)
            self._unpacked[slot] = chunk
        self._tag[slot] = v * _TAG_ROW + u

    @native
    def _mark_corners(self, first: Int) -> None:
        cells = int32s(self._array)
        for row in range(_SIDE - 1):
            at = first + row * _SIDE
            own, down = cells[at] & _KIND_MASK, cells[at + _SIDE] & _KIND_MASK
            for _ in range(_SIDE - 1):
                across, both = cells[at + 1] & _KIND_MASK, cells[at + _SIDE + 1] & _KIND_MASK
                changes_in_u: Bool = own != across or down != both
                changes_in_v: Bool = own != down or across != both
                if changes_in_u + changes_in_v + self._is_hex >= 2:
                    cells[at] |= 1 << _KIND_BITS
                    cells[at + 1] |= 2 << _KIND_BITS
                    cells[at + _SIDE] |= 4 << _KIND_BITS
                    cells[at + _SIDE + 1] |= 8 << _KIND_BITS
                own, down, at = across, both, at + 1


def _borders() -> Ints:
    """Corners on the border of a chunk are always marked, so that it needs no other chunk."""
    marks = np.zeros((_SIDE, _SIDE), np.int32)
    marks[:1] |= 4 | 8
    marks[-1:] |= 1 | 2
    marks[:, :1] |= 2 | 8
    marks[:, -1:] |= 1 | 4
    return marks.ravel() << KIND_BITS


_BORDERS = _borders()
