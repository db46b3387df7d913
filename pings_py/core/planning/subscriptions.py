"""Which handlers and forwards apply to one ping type."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import Bools, Ints, expand
from ...protocol.ids import INDEX_MASK
from ..tables.entities import Entities
from ..tables.pairs import Pairs


class Subscriptions:
    """Arrays indexed by listener slot. They are stale once the entities changes."""

    def __init__(self, entities: Entities, type_id: int) -> None:
        lineage = {int(base) for base in entities.types.lineage[type_id & INDEX_MASK]}
        self._handlers, owners = _handlers_in_order(entities, lineage)
        self._counts = np.bincount(owners, minlength=entities.listeners.size)
        self._starts = self._counts.cumsum() - self._counts
        self.most_handlers = int(self._counts.max())

        self.targets: dict[int, list[int]] = {}
        self.shielded_by: dict[int, int] = {}
        self._find_forwards(entities, lineage)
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

    def _find_forwards(self, entities: Entities, lineage: set[int]) -> None:
        forwards, listeners = entities.forwards, entities.listeners
        slots = listeners.holds(forwards.listener).nonzero()[0]
        slots = slots[forwards.id[slots] != 0]
        if not len(slots):
            return
        rows = forwards.take(slots[forwards.id[slots].argsort()])
        slot_of = dict(zip(listeners.id.tolist(), range(listeners.size), strict=True))
        forwarders = (rows.listener & INDEX_MASK).tolist()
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


def _handlers_in_order(entities: Entities, lineage: set[int]) -> tuple[Ints, Ints]:
    """The slots of the matching handlers, grouped by listener, and each one's listener."""
    handlers, responders = entities.handlers, entities.responders
    matches = np.zeros(handlers.size, bool)
    for type_id in lineage:
        matches |= handlers.type == type_id
    slots = (matches & (handlers.id != 0)).nonzero()[0]
    slots = slots[responders.holds(handlers.responder[slots])]
    slots = slots[
        entities.listeners.holds(responders.listener[handlers.responder[slots] & INDEX_MASK])
    ]
    responder = handlers.responder[slots]
    owners = responders.listener[responder & INDEX_MASK] & INDEX_MASK
    if np.bincount(owners).max(initial=0) <= 1:
        order = owners.argsort()
    else:
        rank = responders.rank[responder & INDEX_MASK]
        order = np.lexsort((handlers.id[slots], handlers.depth[slots], responder, rank, owners))
    return slots[order], owners[order]
