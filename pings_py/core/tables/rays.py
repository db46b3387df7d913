"""The results of the rays that the host has cast for one plan."""

from typing import Any

from ...protocol.columns import Floats, Ints
from ...protocol.commands import WallSpans
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ...protocol.typed import Int, Int64s, float64s, int64s, native, new_int64s

_INDEX_BITS: Int = INDEX_BITS
_INDEX_MASK: Int = INDEX_MASK


@native
def pair_key(ping: Int, listener: Int) -> Int:
    """From ids or indices."""
    return (ping & _INDEX_MASK) << _INDEX_BITS | listener & _INDEX_MASK


def pair_keys(pings: Ints, listeners: Ints) -> Ints:
    ping, listener, keys = int64s(pings), int64s(listeners), new_int64s(len(pings))
    key = int64s(keys)
    for row in range(len(key)):
        key[row] = pair_key(ping[row], listener[row])
    return keys


@native
class KeyIndex:
    """Finds where pair keys are among some that are distinct: a hash table of linked rows."""

    _arrays: tuple[Ints, Ints, Ints]
    _key: Int64s
    _next: Int64s
    _first: Int64s

    def __init__(self, keys: Ints) -> None:
        following, first = new_int64s(len(keys)), new_int64s(1 << len(keys).bit_length())
        self._arrays = keys, following, first
        self._key = int64s(keys)
        self._next = int64s(following)
        self._first = int64s(first)
        for bucket in range(len(self._first)):
            self._first[bucket] = -1
        for row in range(len(self._key)):
            bucket = self._bucket_of(self._key[row])
            self._next[row], self._first[bucket] = self._first[bucket], row

    @native
    def row_of(self, key: Int) -> Int:
        """-1 if it isn't there."""
        row: Int = self._first[self._bucket_of(key)]
        while row >= 0 and self._key[row] != key:
            row = self._next[row]
        return row

    def rows_of(self, keys: Ints) -> Ints:
        wanted, rows = int64s(keys), new_int64s(len(keys))
        found = int64s(rows)
        for each in range(len(wanted)):
            found[each] = self.row_of(wanted[each])
        return rows

    @native
    def _bucket_of(self, key: Int) -> Int:
        return (key + (key >> _INDEX_BITS) * 40503) & (len(self._first) - 1)


@native
class Rays:
    """The transmissions of some pairs, and the walls that they crossed."""

    index: KeyIndex
    transmissions: Floats
    """NaN for a pair that still waits. Plain pairs come first, so their rows are their rays'."""
    spans: WallSpans
    volleys: dict[int, Any]
    """By sense, for those other than the plain one: its `Volley`, and the row of its first pair."""

    def __init__(
        self, keys: Ints, transmissions: Floats, spans: WallSpans, volleys: dict[int, Any]
    ) -> None:
        self.index, self.transmissions = KeyIndex(keys), transmissions
        self.spans, self.volleys = spans, volleys

    def of(self, pings: Ints, listeners: Ints) -> Ints:
        """Each pair's row, or -1 if its rays weren't cast."""
        rows = self.index.rows_of(pair_keys(pings, listeners))
        found, through = int64s(rows), float64s(self.transmissions)
        for each in range(len(found)):
            if found[each] >= 0 and not through[found[each]] >= 0:
                found[each] = -1
        return rows

    def nbytes(self) -> int:
        # A name is shared by no other row, and takes about this much beside its pointer.
        size = 5 * self.transmissions.nbytes + self.spans.nbytes() + 64 * self.spans.size
        for volley, _ in self.volleys.values():
            size += volley.nbytes()
        return size
