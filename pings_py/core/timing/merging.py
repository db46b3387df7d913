"""Merging: a newer ping takes the place of a waiting one of the same type and source."""

import numpy as np

from ...protocol.columns import Ints
from ...protocol.ids import INDEX_MASK
from ..tables.pings import Phase, Pings


class Merger:
    def __init__(self, pings: Pings) -> None:
        self._pings = pings
        self._waiting: dict[tuple[int, int], int] = {}
        self._forget_the_gone()

    def merge(self, due: Ints) -> Ints:
        """The indices, among `due` and the queued pings, that newer ones replace."""
        pings = self._pings
        if len(self._waiting) > 2 * pings.size:
            self._forget_the_gone()
        newcomers = due[pings.merges[due] & (pings.count[due] == 0)]
        replaced = []
        for index in newcomers[np.lexsort((pings.id[newcomers], pings.due[newcomers]))].tolist():
            key, ping = self._key(index), int(pings.id[index])
            older = self._waiting.get(key, 0)
            old_index = older & INDEX_MASK
            if older and pings.id[old_index] == older and pings.count[old_index] == 0:
                # Sent to the back each time, a steady stream would never reach the front.
                pings.due[index] = pings.due[old_index]
                pings.place_in_line[index] = pings.place_in_line[old_index]
                replaced.append(old_index)
            self._waiting[key] = ping
        return np.array(replaced, np.int64)

    def _key(self, index: int) -> tuple[int, int]:
        return int(self._pings.type[index]), int(self._pings.source[index])

    def _forget_the_gone(self) -> None:
        pings = self._pings
        self._waiting.clear()
        if pings.has("merges"):
            indices = pings.used_indices()
            waits = (pings.phase[indices] == Phase.QUEUED) & (pings.count[indices] == 0)
            for index in indices[waits & pings.merges[indices]].tolist():
                self._waiting[self._key(index)] = int(pings.id[index])
