"""The scene as a survey takes it. It shares nearly all with the real one, and changes nothing."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....protocol.commands import Emit
from ....protocol.ids import INDEX_BITS, INDEX_MASK
from ...tables.entities import Entities
from ...tables.pair_set import PairSet
from ...tables.scene import Scene
from ...tables.sight import BodyPoints, Visibles

USUAL_BODY = ((0.0, 0.4, 0.0), (0.0, 1.1, 0.0), (0.0, 1.6, 0.0))
"""The knees, chest and head of a thief for a 3D level that has none. In 2D he is one point."""


def staged(scene: Scene, ping: Emit) -> Scene:
    """For pulses of this one ping, whose source is the thief."""
    thief, kind = ping.read("source").item(), ping.type.item()
    stage = scene.copy()
    stage.acknowledged = stage.closed = stage.served = PairSet()
    # It lasts as long as the real scene's cache does.
    tables, stage.cache = scene.cached(_audience_of, thief, kind)
    body = _body(scene.entities, thief, kind, ping.read("is_2d").item())
    stage.entities = replace(scene.entities, **tables, **body)
    return stage


def _audience_of(entities: Entities, thief: int, _: int) -> tuple[dict[str, Any], dict[Any, Any]]:
    """Nobody sleeps or misses by chance. Global listeners and the thief's own are off."""
    listeners, handlers = entities.listeners.copy(), entities.handlers.copy()
    is_own = entities.anchors.are_within(listeners.anchor, np.full(listeners.size, thief, np.int64))
    listeners.enabled &= ~is_own & np.isfinite(listeners.radius)
    for name in ("asleep", "by_chance"):
        handlers.arrays.pop(name, None)
    return {"listeners": listeners, "handlers": handlers}, {}


def _body(entities: Entities, thief: int, kind: int, is_2d: bool) -> dict[str, Any]:
    """The thief's points as offsets from his own position, or else those of the usual body."""
    table, places = entities.body_points, entities.anchors.position
    own = table.take(table.indices_by_age())
    own = own.keep((own.source == thief) & (own.type == kind))
    if own.size:
        offsets = own.offset + (places[own.anchor & INDEX_MASK] - places[thief & INDEX_MASK])
        shares = entities.visibles.read("visibility")[own.visible & INDEX_MASK]
    else:
        offsets = np.array([(0, 0, 0)] if is_2d else USUAL_BODY, np.float32)
        shares = np.ones(len(offsets), np.float64)
    size = len(offsets)
    ids = np.arange(size, dtype=np.int64) | 1 << INDEX_BITS
    points = BodyPoints(
        id=ids,
        visible=ids,
        source=np.full(size, thief, np.int64),
        type=np.full(size, kind, np.int64),
        anchor=own.anchor if own.size else np.zeros(size, np.int64),
        offset=offsets,
    )
    return {"body_points": points, "visibles": Visibles(id=ids, visibility=shares)}
