"""Which handlers are the senses of minds, and the gate that keeps pulses from those that sleep."""

import numpy as np

from ...protocol.columns import Bools, Ints, as_int64s, indices_where
from ...protocol.ids import INDEX_MASK, NO_ID
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import HandlerFilter

NO_SENSE = -1


class Awake(HandlerFilter):
    reason, fields = "asleep", ("asleep",)
    wording = "{responder} was asleep, and its sense of {what} has no wakes_for."

    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
        return np.zeros(rows.size, bool)


def senses_by_handler(entities: Entities) -> Ints:
    """By index: each handler's sense, or NO_SENSE."""
    senses, found = entities.senses, np.full(entities.handlers.size, NO_SENSE, np.int64)
    indices = senses.used_indices()
    indices = indices[entities.handlers.holds(senses.handler[indices])]
    found[senses.handler[indices] & INDEX_MASK] = indices
    return found


def actors_by_handler(entities: Entities) -> Ints:
    """By index: the anchor of each handler's mind, or NO_ID."""
    actors = np.zeros(entities.handlers.size, np.int64)
    if entities.senses.has("handler"):
        senses = senses_by_handler(entities)
        minds = np.where(senses == NO_SENSE, NO_ID, entities.senses.mind[senses])
        actors[entities.minds.holds(minds)] = entities.minds.anchor[
            entities.minds.indices_of(minds)
        ]
    return actors


def minds_by_listener(entities: Entities) -> dict[int, list[int]]:
    """The ids of the minds on each listener, by its index."""
    senses = senses_by_handler(entities)
    handlers = indices_where(senses != NO_SENSE)
    responders = entities.responders.take(entities.handlers.responder[handlers] & INDEX_MASK)
    is_attached = entities.listeners.holds(responders.listener)
    listeners = responders.listener[is_attached] & INDEX_MASK
    minds = entities.senses.mind[senses[handlers[is_attached]]]
    found: dict[int, list[int]] = {}
    for listener, mind in dict.fromkeys(zip(listeners.tolist(), minds.tolist(), strict=True)):
        found.setdefault(listener, []).append(mind)
    return found


def visible_sources(entities: Entities) -> set[int]:
    points = entities.body_points
    return set(points.read("source")[points.used_indices()].tolist())


def not_overruled(entities: Entities, handlers: Ints) -> Bools:
    """Of the handlers that match one type: all but a mind's less specific senses and ignored ones.

    It comes ahead of the filters, so that what the winner refuses doesn't fall to a wider sense.
    """
    senses, table = senses_by_handler(entities)[handlers], entities.handlers
    stays: Bools = senses == NO_SENSE
    rows = indices_where(~stays)
    depths = np.array([len(lineage) for lineage in entities.types.lineage], np.int64)
    own = table.take(handlers[rows])
    order = as_int64s(np.lexsort((own.id, -depths[own.type & INDEX_MASK], own.responder)))
    winners = rows[order[as_int64s(np.unique(own.responder[order], return_index=True)[1])]]
    stays[winners] = entities.senses.cap[senses[winners]] > 0
    return stays
