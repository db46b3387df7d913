"""The results of the rays that the host has cast for one plan."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Bools, Floats, Ints
from ...protocol.commands import WallSpans
from ...protocol.ids import INDEX_BITS, INDEX_MASK


def pair_keys(pings: Ints, listeners: Ints) -> Ints:
    """From ids or indices."""
    return (pings & INDEX_MASK) << INDEX_BITS | listeners & INDEX_MASK


class Rays:
    """The transmissions of some pairs, and the walls that they crossed."""

    def __init__(self, keys: Ints, transmissions: Floats, crossings: WallSpans) -> None:
        self._crossings = crossings
        order = self._ray_of = keys.argsort()
        # The last entry is for the keys that searchsorted places past the end.
        self._keys = np.append(keys[order], -1)
        self._transmissions = np.append(transmissions[order], 0.0)

    def transmissions(self, pings: Ints, listeners: Ints) -> Floats:
        """0 where no ray was cast."""
        index, found = self._find(pings, listeners)
        return np.where(found, self._transmissions[index], 0.0)

    def were_cast(self, pings: Ints, listeners: Ints) -> Bools:
        return self._find(pings, listeners)[1]

    def crossings(self, ping: int, listener: int) -> WallSpans:
        """Those of one pair, from the ping on."""
        [index], [found] = self._find(np.array([ping]), np.array([listener]))
        return self._crossings.keep(self._crossings.ray == (self._ray_of[index] if found else -1))

    def nbytes(self) -> int:
        # A name is shared by no other row, and takes about this much beside its pointer.
        names = 64 * self._crossings.size
        return 3 * self._keys.nbytes + self._crossings.nbytes() + names

    def _find(self, pings: Ints, listeners: Ints) -> tuple[Ints, Bools]:
        keys = pair_keys(pings, listeners)
        index = self._keys[:-1].searchsorted(keys)
        return index, self._keys[index] == keys
