"""The pairs of ping and listener that wait for a ray, under the ray budget."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...protocol.columns import (
    NO_INTS,
    Bools,
    Columns,
    Floats,
    Ints,
    as_int64s,
    column,
    indices_where,
)
from ...protocol.constants import NO_BUDGET
from ...protocol.ids import NO_ID
from ...protocol.saved import PLAIN_URGENCY
from ...protocol.typed import Int, flags, int64s, native, new_flags
from ..tables.rays import KeyIndex, Rays, pair_keys


class Waiting(Columns):
    """Pairs of ids, in the order of their turns: by urgency times wait, and then oldest first."""

    ping: Ints = column(np.int64)
    listener: Ints = column(np.int64)
    urgency: Floats = column(np.float64, PLAIN_URGENCY)
    waited: Ints = column(np.int64)
    """In steps. It is counted only while urgencies differ."""

    def by_turn(self) -> Ints:
        return as_int64s(np.argsort(-(self.waited + 1) * self.urgency, kind="stable"))

    def keys(self) -> Ints:
        return pair_keys(self.ping, self.listener)

    def rows_in(self, others: Waiting) -> Ints:
        """Each pair's row among the others, or -1."""
        rows = KeyIndex(others.keys()).rows_of(self.keys())
        # A key has only the listener's index, which a newer listener may have taken.
        return np.where(np.append(others.listener, NO_ID)[rows] == self.listener, rows, -1)


@native
class RayQueue:
    budget: Int
    waiting: Waiting
    count_points: Callable[[Ints], Ints]
    """From pings' ids to how many points their bodies have: 0 for one that is no body's sight."""

    def __init__(self) -> None:
        self.budget, self.count_points = NO_BUDGET, np.zeros_like
        self.waiting = Waiting(ping=NO_INTS, listener=NO_INTS)

    def set_budget(self, rays: int) -> None:
        self.budget = rays

    def pings_in_front(self) -> Ints:
        """The ids of the pings whose pairs may get a ray now."""
        front = self.waiting.ping
        if self.budget != NO_BUDGET:
            # Twice the budget, because some pairs will turn out to need none any more. A point
            # counts once more for its light.
            front = front[: 2 * self.budget]
            rays = np.maximum(2 * self.count_points(front), 1)
            front = front[np.cumsum(rays, dtype=np.int64) - rays < 2 * self.budget]
        return np.unique(front)

    def line_up(self, looked_at: Ints, wanted: Waiting, fresh: Bools) -> Ints:
        """Bring the queue up to date, and return the rows of `wanted` that get a ray now.

        `wanted` is every pair that needs a ray among the pings `looked_at`. Those of a `fresh`
        pulse join unless they wait already; the others only keep their places.
        """
        row_of = self.waiting.rows_in(wanted)
        stays = ~_among(self.waiting.ping, looked_at) | (row_of >= 0)
        joins = fresh.copy()
        joins[row_of[row_of >= 0]] = False
        self.waiting = Waiting.join([self.waiting.keep(stays), wanted.keep(joins)])
        rows = np.concatenate([row_of[stays], indices_where(joins)])
        if wanted.has("urgency"):
            self.waiting.urgency[rows >= 0] = wanted.urgency[rows[rows >= 0]]
        if self.waiting.has("urgency"):
            order = self._in_turn(self.waiting)
            self.waiting, rows = self.waiting.take(order), rows[order]
        unseen = indices_where(rows < 0)  # Nobody may overtake these.
        rows = rows[: unseen[0]] if len(unseen) else rows
        return rows if self.budget == NO_BUDGET else rows[: self.budget]

    def drop_served(self, rays: Rays) -> None:
        waiting = self.waiting
        self.waiting = waiting.keep(rays.of(waiting.ping, waiting.listener) < 0)

    def end_step(self) -> None:
        if self.waiting.has("urgency"):
            waiting = self.waiting.alias()
            waiting.waited = waiting.waited + 1
            self.waiting = waiting.take(self._in_turn(waiting))

    def put_back(self, ids: Ints, before: Waiting) -> None:
        """Undo `line_up` for pings that didn't fit into the step after all."""
        waiting = self.waiting.keep(~np.isin(self.waiting.ping, ids))
        old = np.isin(before.ping, ids) | (before.rows_in(waiting) >= 0)
        self.waiting = Waiting.join([before.keep(old), waiting.keep(waiting.rows_in(before) < 0)])

    def remove(self, keys: Ints) -> None:
        self.waiting = self.waiting.keep(~_among(self.waiting.keys(), keys))

    def forget_pings(self, ids: Ints) -> None:
        self.waiting = self.waiting.keep(~_among(self.waiting.ping, ids))

    def hold_up(self, ids: Ints) -> Bools:
        """Which of these pings have pairs that wait."""
        return _among(ids, self.waiting.ping)

    def _in_turn(self, waiting: Waiting) -> Ints:
        order = waiting.by_turn()
        _bring_together(order, waiting.ping, self.count_points(waiting.ping))
        return order


@native
def _among(values: Ints, others: Ints) -> Bools:
    """`np.isin` takes longer to start than this takes for a usual queue."""
    known, found = set(others.tolist()), new_flags(len(values))
    value, is_found = int64s(values), flags(found)
    for row in range(len(value)):
        is_found[row] = value[row] in known
    return found


@native
def _bring_together(line: Ints, pings: Ints, point_counts: Ints) -> None:
    """Move a body's pairs up behind the first of them. Other pings' pairs keep their places.

    Each step that serves any of a body's pairs plans them all, and casts its light.
    """
    row, ping, points = int64s(line), int64s(pings), int64s(point_counts)
    by_ping: dict[int, list[int]] = {}
    for place in range(len(row)):
        if points[row[place]]:
            by_ping.setdefault(ping[row[place]], []).append(row[place])
    together = iter([each for rows in by_ping.values() for each in rows])
    for place in range(len(row)):
        if points[row[place]]:
            row[place] = next(together)
