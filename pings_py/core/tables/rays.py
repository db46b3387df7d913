"""The results of the rays that the host has cast for one plan."""

import numpy as np

from ...protocol.columns import Floats, Ints
from ...protocol.commands import WallSpans
from ...protocol.ids import INDEX_BITS, INDEX_MASK


def pair_keys(pings: Ints, listeners: Ints) -> Ints:
    """From ids or indices."""
    return (pings & INDEX_MASK) << INDEX_BITS | listeners & INDEX_MASK


class KeyIndex:
    """Finds where keys are among some that are distinct and not negative."""

    def __init__(self, keys: Ints) -> None:
        order = keys.argsort()
        # The last entry is for the keys that searchsorted places past the end.
        self._keys, self._rows = np.append(keys[order], -1), np.append(order, -1)

    def rows_of(self, keys: Ints) -> Ints:
        """-1 for those that aren't there."""
        places = self._keys[:-1].searchsorted(keys)
        return np.where(self._keys[places] == keys, self._rows[places], -1)


class Rays:
    """The transmissions of some pairs, and the walls that they crossed."""

    def __init__(self, keys: Ints, transmissions: Floats, spans: WallSpans) -> None:
        self._index, self.spans = KeyIndex(keys), spans
        self.transmissions: Floats = np.append(transmissions, 0.0)
        """By ray, and 0 for ray -1."""

    def of(self, pings: Ints, listeners: Ints) -> Ints:
        """Each pair's ray, or -1 if none was cast."""
        return self._index.rows_of(pair_keys(pings, listeners))

    def nbytes(self) -> int:
        # A name is shared by no other row, and takes about this much beside its pointer.
        names = 64 * self.spans.size
        return 3 * self.transmissions.nbytes + self.spans.nbytes() + names
