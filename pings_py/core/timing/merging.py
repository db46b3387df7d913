"""Merging: a newer ping takes the place of a waiting one of the same type and source."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import NO_INTS, Ints
from ...protocol.ids import INDEX_MASK
from ..tables.pings import Phase, Pings


class Merger:
    def __init__(self, pings: Pings) -> None:
        self._pings = pings
        self._waiting: dict[tuple[int, int], int] = {}
        self._forget_the_gone()

    def merge(self, due: Ints) -> Ints:
        """The slots, among `due` and the queued pings, that newer ones replace."""
        pings = self._pings
        if not pings.has("merges"):
            return NO_INTS
        if len(self._waiting) > 2 * pings.size:
            self._forget_the_gone()
        newcomers = due[pings.merges[due] & (pings.count[due] == 0)]
        replaced = []
        for slot in newcomers[np.lexsort((pings.id[newcomers], pings.due[newcomers]))].tolist():
            key, ping = self._key(slot), int(pings.id[slot])
            older = self._waiting.get(key, 0)
            old_slot = older & INDEX_MASK
            if older and pings.id[old_slot] == older and pings.count[old_slot] == 0:
                # Sent to the back each time, a steady stream would never reach the front.
                pings.due[slot] = pings.due[old_slot]
                pings.place_in_line[slot] = pings.place_in_line[old_slot]
                replaced.append(old_slot)
            self._waiting[key] = ping
        return np.array(replaced, np.int64)

    def _key(self, slot: int) -> tuple[int, int]:
        return int(self._pings.type[slot]), int(self._pings.source[slot])

    def _forget_the_gone(self) -> None:
        pings = self._pings
        self._waiting.clear()
        if pings.has("merges"):
            slots = pings.used_indices()
            waits = (pings.phase[slots] == Phase.QUEUED) & (pings.count[slots] == 0)
            for slot in slots[waits & pings.merges[slots]].tolist():
                self._waiting[self._key(slot)] = int(pings.id[slot])
