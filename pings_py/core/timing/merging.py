"""Merging: a newer ping takes the place of a waiting one of the same type and source."""

import numpy as np

from ...protocol.columns import NO_INTS, Ints
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import Int, flags, int64s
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
        ids, count, kind = int64s(pings.id), int64s(pings.count), int64s(pings.type)
        source, time, place = int64s(pings.source), int64s(pings.due), int64s(pings.place_in_line)
        indices, merges, newcomers, replaced = int64s(due), flags(pings.merges), [], []
        for row in range(len(indices)):
            index: Int = indices[row]
            if merges[index] and count[index] == 0:
                newcomers.append((time[index], ids[index], index))
        for _, ping, index in sorted(newcomers):
            key = kind[index], source[index]
            older: Int = self._waiting.get(key, 0)
            old_index: Int = older & INDEX_MASK
            if older and ids[old_index] == older and count[old_index] == 0:
                # Sent to the back each time, a steady stream would never reach the front.
                time[index], place[index] = time[old_index], place[old_index]
                replaced.append(old_index)
            self._waiting[key] = ping
        return np.array(replaced, np.int64) if replaced else NO_INTS

    def _forget_the_gone(self) -> None:
        pings = self._pings
        self._waiting.clear()
        if pings.has("merges"):
            indices = pings.used_indices()
            waits = (pings.phase[indices] == Phase.QUEUED) & (pings.count[indices] == 0)
            for index in indices[waits & pings.merges[indices]].tolist():
                key = pings.type.item(index), pings.source.item(index)
                self._waiting[key] = pings.id.item(index)
