"""Rays against walls: the pairs that wait for one, and the results of those that were cast."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Columns, Floats, Ints, column
from ...protocol.commands import NO_BUDGET, WallSpans
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ..tables.pairs import Pairs, Pulses


def need_rays(pulses: Pulses, pairs: Pairs) -> Bools:
    """Walls stop neither broadcasts nor what goes to a global listener."""
    walled: Bools = (pulses.occluded & pulses.placed)[pairs.pulse] & ~pairs.read("is_global")
    return walled


def pair_keys(pings: Ints, listeners: Ints) -> Ints:
    """From ids or slots."""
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


class Waiting(Columns):
    """Pairs of ids, oldest first."""

    ping: Ints = column(np.int64)
    listener: Ints = column(np.int64)

    def keys(self) -> Ints:
        return pair_keys(self.ping, self.listener)


def _among(pairs: Waiting, others: Waiting) -> Bools:
    # A key has only the listener's slot, which a newer listener may have taken.
    return np.isin(pairs.keys(), others.keys()) & np.isin(pairs.listener, others.listener)


class RayQueue:
    def __init__(self) -> None:
        self.budget = NO_BUDGET
        self.waiting = Waiting(ping=NO_INTS, listener=NO_INTS)

    def pings_in_front(self) -> Ints:
        """The ids of the pings whose pairs may get a ray now."""
        # Twice the budget, because some pairs will turn out to need none any more.
        front = self.waiting.ping[: None if self.budget == NO_BUDGET else 2 * self.budget]
        return np.unique(front)

    def line_up(self, looked_at: Ints, wanted: Waiting, fresh: Bools) -> Ints:
        """Bring the queue up to date, and return the rows of `wanted` that get a ray now.

        `wanted` is every pair that needs a ray among the pings `looked_at`. Those of a `fresh`
        pulse join the back unless they wait already; the others only keep their places.
        """
        waiting, keys = self.waiting, wanted.keys()
        order = keys.argsort()
        seen = np.isin(waiting.ping, looked_at)
        row_of = np.full(waiting.size, -1)
        if wanted.size:
            row_of = order.take(keys[order].searchsorted(waiting.keys()), mode="clip")
            same = (wanted.ping[row_of] == waiting.ping) & (
                wanted.listener[row_of] == waiting.listener
            )
            row_of[~same] = -1
        stays = ~seen | (row_of >= 0)
        joins = fresh.copy()
        joins[row_of[row_of >= 0]] = False
        self.waiting = Waiting.join([waiting.keep(stays), wanted.keep(joins)])

        rows = np.concatenate([row_of[stays], joins.nonzero()[0]])
        unseen = (rows < 0).nonzero()[0]  # Nobody may overtake these.
        rows = rows[: unseen[0]] if len(unseen) else rows
        return rows if self.budget == NO_BUDGET else rows[: self.budget]

    def put_back(self, ids: Ints, before: Waiting) -> None:
        """Undo `line_up` for pings that didn't fit into the step after all."""
        waiting = self.waiting.keep(~np.isin(self.waiting.ping, ids))
        old = np.isin(before.ping, ids) | _among(before, waiting)
        self.waiting = Waiting.join([before.keep(old), waiting.keep(~_among(waiting, before))])

    def remove(self, keys: Ints) -> None:
        if self.waiting.size:
            self.waiting = self.waiting.keep(~np.isin(self.waiting.keys(), keys))

    def forget_pings(self, ids: Ints) -> None:
        if self.waiting.size:
            self.waiting = self.waiting.keep(~np.isin(self.waiting.ping, ids))

    def hold_up(self, ids: Ints) -> Bools:
        """Which of these pings have pairs that wait."""
        return np.isin(ids, self.waiting.ping)
