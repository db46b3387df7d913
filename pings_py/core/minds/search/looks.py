"""Where the minds that have lost someone stood and faced, so that a search can count it later."""

import numpy as np

from ....protocol.clock import TICKS_PER_SECOND
from ....protocol.columns import Ints
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import Locate
from ....protocol.saved import SavedLooks
from ...senses.minds import minds_by_listener
from ...senses.sight.views import Views
from ...tables.entities import Entities
from ...tables.scene import Scene

TICK = TICKS_PER_SECOND // 2
"""Looks are noted, and searches go on, once in this time."""
MEMORY = 30 * TICKS_PER_SECOND
"""For how long a look is kept."""


def lookouts_by_mind(entities: Entities) -> dict[int, list[int]]:
    """The indices of each mind's eyes or, if it has none, of its first placed listener."""
    listeners = entities.listeners
    eyes: dict[int, list[int]] = {}
    others: dict[int, list[int]] = {}
    are_eyes = Views(entities).are_eyes.tolist()
    placed = entities.anchors.read("placed")[listeners.read("anchor") & INDEX_MASK].tolist()
    for listener, minds in minds_by_listener(entities).items():
        for mind in minds if placed[listener] else ():
            if are_eyes[listener]:
                eyes.setdefault(mind, []).append(listener)
            else:
                others.setdefault(mind, [listener])
    return others | eyes


def lookouts_of(scene: Scene, minds: list[int]) -> Ints:
    by_mind = scene.cached(lookouts_by_mind)
    return np.array([each for mind in minds for each in by_mind.get(mind, ())], np.int64)


def locate(scene: Scene, lookouts: Ints, asked: Locate | None = None) -> Locate | None:
    """The question that brings their poses up to date, joined to another."""
    anchors = scene.entities.listeners.anchor[lookouts] & INDEX_MASK
    anchors = anchors[scene.entities.anchors.read("polled")[anchors]]
    if not (asked and len(anchors)):
        return asked or Locate.of(anchors, anchors)
    faced = anchors if asked.facing_index is None else np.union1d(anchors, asked.facing_index)
    return Locate.of(np.union1d(anchors, asked.index), faced)


def looks_of(scene: Scene, lookouts: Ints, now: int) -> SavedLooks:
    """Without those that are switched off or asleep."""
    entities = scene.entities
    listeners, anchors = entities.listeners, entities.anchors
    is_on = listeners.read("enabled").copy()
    if entities.handlers.has("asleep"):
        sleeping = entities.handlers.responder[entities.handlers.asleep] & INDEX_MASK
        is_on[entities.responders.listener[sleeping] & INDEX_MASK] = False
    lookouts = lookouts[is_on[lookouts]]
    at = listeners.anchor[lookouts] & INDEX_MASK
    looks = SavedLooks(
        time=np.full(len(at), now, np.int64),
        listener=listeners.id[lookouts],
        position=anchors.read("position")[at],
        facing=anchors.read("facing")[at],
    )
    return looks.keep(np.isfinite(looks.position.sum(axis=1, dtype=np.float64)))
