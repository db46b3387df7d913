"""The pulses of a survey, and which of their ways can be looked for from the other end."""

import numpy as np

from ....protocol.columns import Bools, Floats, Ints, as_int64s, indices_where
from ....protocol.ids import INDEX_MASK
from ...senses.cones import FULL_CIRCLE
from ...senses.meshes.doors import Doors
from ...tables.pairs import Pairs, Probes
from ...tables.scene import Scene

# Of a door's width: as far as it may be taken to reach, to close a crack.
_SLACK = 0.25


class SurveyProbes(Probes):
    def reversible(self, scene: Scene, pairs: Pairs, wanted: Bools) -> Ints:
        """A way is the same backwards, but for a door that it starts in and for where it seems to
        come from, which a cone needs. With a `corner_loss`, searches only come near the loudest.
        """
        if self.read("corner_loss")[0]:
            return np.empty(0, np.int64)
        entities, rows = scene.entities, indices_where(wanted)
        listeners = np.unique(pairs.listener[rows])
        own = as_int64s(listeners.searchsorted(pairs.listener[rows]))
        ears = entities.anchors.position[entities.listeners.anchor[listeners] & INDEX_MASK]
        is_plain = entities.listeners.peek("cone_angle")[listeners] >= FULL_CIRCLE
        is_clear = ~_by_doors(scene, self.read("space").item(0), np.vstack([self.position, ears]))
        rows = rows[is_clear[pairs.pulse[rows]] & (is_plain & is_clear[self.size :])[own]]
        return rows[pairs.listener[rows].argsort(kind="stable")]


def _by_doors(scene: Scene, space: int, points: Floats) -> Bools:
    """Whether each may be in one, seen from above."""
    doors, entities = scene.kept(Doors), scene.entities
    doors.catch_up(scene)
    is_2d = entities.tiles.read("is_upright").any() or entities.meshes.read("is_2d").any()
    plan, up = ([0, 1], 2) if is_2d else ([0, 2], 1)
    low, high = points.min(axis=0), points.max(axis=0)
    low[up], high[up] = -np.inf, np.inf
    found, flat = np.zeros(len(points), bool), points[:, plan]
    for door in doors.overlapping(space, *low.tolist(), *high.tolist()):
        box = np.array([door.low, door.high], np.float64)[:, plan]
        slack = _SLACK * (box[1] - box[0]).max()
        found |= ((box[0] - slack <= flat) & (flat <= box[1] + slack)).all(axis=1)
    return found
