"""The results of the rays that the host has cast for one plan."""

from ...protocol.columns import Floats, Ints
from ...protocol.commands import WallSpans
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ...protocol.typed import Int, int64s, native, new_int64s

_INDEX_BITS: Int = INDEX_BITS
_INDEX_MASK: Int = INDEX_MASK


def pair_keys(pings: Ints, listeners: Ints) -> Ints:
    """From ids or indices."""
    ping, listener, keys = int64s(pings), int64s(listeners), new_int64s(len(pings))
    key = int64s(keys)
    for row in range(len(key)):
        key[row] = (ping[row] & _INDEX_MASK) << _INDEX_BITS | listener[row] & _INDEX_MASK
    return keys


@native
def _hash(key: Int) -> Int:
    return key + (key >> _INDEX_BITS) * 40503


class KeyIndex:
    """Finds where pair keys are among some that are distinct: a hash table of linked rows."""

    def __init__(self, keys: Ints) -> None:
        self._keys, self._next = keys, new_int64s(len(keys))
        self._first = new_int64s(1 << len(keys).bit_length())
        key, following, first = int64s(keys), int64s(self._next), int64s(self._first)
        for bucket in range(len(first)):
            first[bucket] = -1
        for row in range(len(key)):
            bucket = _hash(key[row]) & (len(first) - 1)
            following[row], first[bucket] = first[bucket], row

    def rows_of(self, keys: Ints) -> Ints:
        """-1 for those that aren't there."""
        key, following, first = int64s(self._keys), int64s(self._next), int64s(self._first)
        wanted, rows = int64s(keys), new_int64s(len(keys))
        found = int64s(rows)
        for each in range(len(wanted)):
            row = first[_hash(wanted[each]) & (len(first) - 1)]
            while row >= 0 and key[row] != wanted[each]:
                row = following[row]
            found[each] = row
        return rows


class Rays:
    """The transmissions of some pairs, and the walls that they crossed."""

    def __init__(self, keys: Ints, transmissions: Floats, spans: WallSpans) -> None:
        self._index, self.spans = KeyIndex(keys), spans
        self.transmissions = transmissions

    def of(self, pings: Ints, listeners: Ints) -> Ints:
        """Each pair's ray, or -1 if none was cast."""
        return self._index.rows_of(pair_keys(pings, listeners))

    def nbytes(self) -> int:
        # A name is shared by no other row, and takes about this much beside its pointer.
        names = 64 * self.spans.size
        return 5 * self.transmissions.nbytes + self.spans.nbytes() + names
