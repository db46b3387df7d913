"""Sets of (ping, other) pairs, such as the responders that have acknowledged each ping."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints
from ...protocol.ids import INDEX_BITS, INDEX_MASK, SERIAL_BITS


def _keys(pings: Ints, others: Ints) -> Ints:
    # The ping's index is enough, because its pairs are dropped when it ends.
    return (pings & INDEX_MASK) << SERIAL_BITS | others >> INDEX_BITS


@dataclass(frozen=True, slots=True)
class PairSet:
    """A sorted array of keys. Changes make a new set, so history can keep an old one for free."""

    keys: Ints = field(default_factory=NO_INTS.copy)

    def __bool__(self) -> bool:
        return len(self.keys) > 0

    def contains(self, pings: Ints, others: Ints) -> Bools:
        if not self:
            return np.zeros(len(pings), bool)
        keys = _keys(pings, others)
        found: Bools = self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys
        return found

    def adding(self, pings: Ints, others: Ints) -> PairSet:
        if not len(pings):
            return self
        keys = np.unique(_keys(pings, others)[~self.contains(pings, others)])
        return PairSet(np.insert(self.keys, self.keys.searchsorted(keys), keys))

    def serials_with(self, ping: int) -> Ints:
        first = (ping & INDEX_MASK) << SERIAL_BITS
        start, end = self.keys.searchsorted([first, first + (1 << SERIAL_BITS) - 1])
        return self.keys[start:end] - first

    def without_pings(self, indices: Ints) -> PairSet:
        return PairSet(self.keys[~np.isin(self.keys >> SERIAL_BITS, indices)]) if self else self

    def without_others(self, ids: Ints) -> PairSet:
        serials = self.keys & ((1 << SERIAL_BITS) - 1)
        return PairSet(self.keys[~np.isin(serials, ids >> INDEX_BITS)]) if self else self
