"""Which handlers and forwards apply to one ping type."""

from __future__ import annotations

import numpy as np

from .columns import Bools, Ints, expand
from .ids import SLOT_MASK
from .pairs import Pairs
from .roster import Roster


class Subscriptions:
    """Arrays indexed by listener slot. They are stale once the roster changes."""

    def __init__(self, roster: Roster, type_id: int) -> None:
        lineage = {int(base) for base in roster.types.lineage[type_id & SLOT_MASK]}
        self._handlers, owners = _handlers_in_order(roster, lineage)
        self._counts = np.bincount(owners, minlength=roster.listeners.size)
        self._starts = self._counts.cumsum() - self._counts
        self.most_handlers = int(self._counts.max())

        self.targets: dict[int, list[int]] = {}
        self.shielded_by: dict[int, int] = {}
        self._find_forwards(roster, lineage)
        self.wanted: Bools = self._counts > 0
        self.wanted[list(self.targets)] = True
        self._only_handler: Ints | None = None
        if self.most_handlers == 1 and self._counts[self.wanted].all():
            self._only_handler = self._handlers.take(self._starts, mode="clip")

    def with_handlers(self, pairs: Pairs) -> Pairs:
        """One row for each handler of each pair's listener, in calling order.

        The listeners must be `wanted`.
        """
        if self._only_handler is not None:
            rows = pairs.alias()
            rows.handler = self._only_handler.take(pairs.listener)
            return rows
        counts, starts = self._counts.take(pairs.listener), self._starts.take(pairs.listener)
        rows = pairs.take(np.arange(pairs.size).repeat(counts))
        rows.handler = self._handlers.take(expand(starts, counts, counts.cumsum()))
        return rows

    def _find_forwards(self, roster: Roster, lineage: set[int]) -> None:
        forwards, listeners = roster.forwards, roster.listeners
        slots = listeners.holds(forwards.listener).nonzero()[0]
        slots = slots[forwards.id[slots] != 0]
        if not len(slots):
            return
        rows = forwards.take(slots[forwards.id[slots].argsort()])
        slot_of = dict(zip(listeners.id.tolist(), range(listeners.size), strict=True))
        forwarders = (rows.listener & SLOT_MASK).tolist()
        for forwarder, ids, types, shields in zip(
            forwarders, rows.targets, rows.types, rows.shields, strict=True
        ):
            if len(types) and lineage.isdisjoint(types):
                continue
            ids = ids.tolist() if isinstance(ids, np.ndarray) else ids  # noqa: PLW2901
            targets = [slot for slot in map(slot_of.get, ids) if slot not in (None, forwarder)]
            self.targets.setdefault(forwarder, []).extend(targets)
            if shields and listeners.enabled[forwarder]:
                for target in targets:
                    self.shielded_by.setdefault(target, forwarder)


def _handlers_in_order(roster: Roster, lineage: set[int]) -> tuple[Ints, Ints]:
    """The slots of the matching handlers, grouped by listener, and each one's listener."""
    handlers, responders = roster.handlers, roster.responders
    matches = np.zeros(handlers.size, bool)
    for type_id in lineage:
        matches |= handlers.type == type_id
    slots = (matches & (handlers.id != 0)).nonzero()[0]
    slots = slots[responders.holds(handlers.responder[slots])]
    slots = slots[
        roster.listeners.holds(responders.listener[handlers.responder[slots] & SLOT_MASK])
    ]
    responder = handlers.responder[slots]
    owners = responders.listener[responder & SLOT_MASK] & SLOT_MASK
    if np.bincount(owners).max(initial=0) <= 1:
        order = owners.argsort()
    else:
        rank = responders.rank[responder & SLOT_MASK]
        order = np.lexsort((handlers.id[slots], handlers.depth[slots], responder, rank, owners))
    return slots[order], owners[order]
