"""Who searches together: the minds of one team that have lost the same target, near one place."""

import numpy as np

from ....protocol.enums import Relation
from ....protocol.ids import INDEX_MASK
from ....protocol.typed import Int, int64s, native
from ...senses.teams import Teams
from ...tables.pairs import Pairs, Pulses
from ...tables.scene import Scene
from ...tables.table import holds
from ..beliefs import Beliefs
from ..trace import Trace
from .looks import lookouts_by_mind


def squad_of(scene: Scene, beliefs: Beliefs, own: Trace, radius: float) -> list[Trace]:
    """Their traces of it, oldest first. His own is among them."""
    entities, lookouts = scene.entities, scene.cached(lookouts_by_mind)
    traces = [each for each in _alike(scene, beliefs, own, radius) if each.mind.id in lookouts]
    listeners = np.array([lookouts[each.mind.id][0] for each in traces], np.int64)
    pairs = Pairs(pulse=np.zeros(len(traces), np.int64), listener=listeners)
    asker = Pulses(source=[entities.minds.anchor[own.mind.id & INDEX_MASK]])
    sides = scene.cached(Teams).relations(entities, asker, pairs, Relation.FRIENDS).tolist()
    return [
        each
        for each, side in zip(traces, sides, strict=True)
        if side == Relation.FRIENDS or each is own
    ]


@native
def _alike(scene: Scene, beliefs: Beliefs, own: Trace, radius: float) -> list[Trace]:
    """Noises with no source are one thing only if a single mind would take them so."""
    column, found = scene.entities.anchors.id, []
    anchors = int64s(column)
    source: Int = own.source if holds(anchors, own.source) else 0
    within = radius if own.source else own.mind.same_place
    trace: Trace
    for trace in beliefs.traces.values():
        if trace.source == own.source or not (source or holds(anchors, trace.source)):
            x, y, z = trace.x - own.x, trace.y - own.y, trace.z - own.z
            if x * x + y * y + z * z <= within * within:
                found.append(trace)
    return found
