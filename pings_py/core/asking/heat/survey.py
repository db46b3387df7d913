"""One ping at many places, through the gates that `preview` runs for one."""

import numpy as np

from ....protocol.columns import Bools, Columns, Floats, Ints, as_int64s, column
from ....protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ....protocol.pictures import AskSurvey
from ...planning.audience import audiences_of, positions_needed
from ...planning.discovery import measure
from ...planning.gates import gates_in_use, run_gates
from ...planning.planner import NO_LIMIT, Planner
from ...planning.rays import AsksHost, cast_rays
from ...senses.minds import NO_SENSE, senses_by_handler
from ...senses.sight.gates import is_of_sight
from ...tables.entities import Entities
from ...tables.pairs import Pairs, Probes
from ...tables.scene import Scene
from .probes import SurveyProbes
from .staging import staged
from .uncast import UncastError

# The places of one plan: few enough to be found in one batch, and to bound its pairs and rays.
_MOST_PLACES = 1024
_MOST_PAIRS = 1 << 20


class Survey(Columns):
    """Who gets the ping from each place, by place and then nearest first.

    A mind has one row, that of its strongest listener. A listener's other handlers have one in all.
    """

    place: Ints = column(np.int64)
    listener: Ints = column(np.int64, NO_ID)
    mind: Ints = column(np.int64, NO_ID)
    strength: Floats = column(np.float64)
    rate: Floats = column(np.float64)
    """With the next two, of the mind's sense."""
    gain: Floats = column(np.float64)
    cap: Floats = column(np.float64)


def survey(scene: Scene, ask: AskSurvey) -> AsksHost[Survey]:
    surveyor = yield from Surveyor.located(scene, ask)
    return (yield from surveyor.survey(as_points(ask.position), ask.is_watched))


def as_points(points: object) -> Floats:
    return np.ascontiguousarray(points, np.float32).reshape(-1, 3)


class Surveyor:
    """Good for as long as nothing moves."""

    def __init__(self, scene: Scene, ask: AskSurvey) -> None:
        self._ping = ask.ping
        self.scene = staged(scene, ask.ping)
        example = self._probes(np.zeros((1, 3), np.float32), False)
        [self._audience] = audiences_of(self.scene, example)
        self.is_sight = is_of_sight(self.scene, example)

    @classmethod
    def located(cls, scene: Scene, ask: AskSurvey) -> AsksHost["Surveyor"]:
        """One for which the host has said where everyone is, the thief included."""
        anchors, surveyor = scene.entities.anchors, cls(scene, ask)
        own = anchors.indices_of(ask.ping.read("source"))
        own = own[anchors.polled[own]]
        if question := positions_needed(surveyor.scene, [surveyor._audience], [own]):
            yield question
            return cls(scene, ask)
        return surveyor

    def survey(self, points: Floats, is_watched: bool) -> AsksHost[Survey]:
        size = min(_MOST_PLACES, _MOST_PAIRS // (len(self._audience.heads) + 1) + 1)
        parts = [Survey()]
        for first in range(0, len(points), size):
            probes = self._probes(points[first : first + size], is_watched)
            planner = Planner(self.scene, probes)
            if probes.occluded.any():
                rays = yield from cast_rays(planner, planner.pairs_for_rays())
                if np.isnan(rays.transmissions).any():
                    raise UncastError
            if (rows := planner.plan(NO_LIMIT).rows).size:
                parts.append(self._by_mind(rows, first))
        return Survey.join(parts)

    def gain_by_margins(self, points: Floats, rows: Survey) -> Bools:
        """Whether each row's eyes would have more of the body in view once they were watching."""
        scene, strengths = self.scene, []
        for is_watched in (False, True):
            probes = self._probes(points, is_watched)
            pairs = measure(scene, probes, rows.place, rows.listener & INDEX_MASK)
            pairs.head = np.arange(rows.size, dtype=np.int64)
            pairs = run_gates(gates_in_use(scene, probes).hear, scene, probes, pairs)
            strengths.append(np.zeros(rows.size, np.float64))
            strengths[-1][pairs.head] = pairs.transmission
        # Eyes that only have it forwarded can't tell.
        differs: Bools = (strengths[0] != strengths[1]) | (strengths[0] == 0)
        return differs

    def _probes(self, points: Floats, is_watched: bool) -> Probes:
        size = len(points)
        columns = {name: values.repeat(size, 0) for name, values in self._ping.arrays.items()}
        columns["id"] = np.arange(size, dtype=np.int64) | 1 << INDEX_BITS
        columns["position"] = points
        if is_watched:
            columns["watchers"] = np.empty(size, object)
            columns["watchers"].fill(self.scene.cached(_all_listeners))
        return SurveyProbes.of(size, columns)

    def _by_mind(self, rows: Pairs, first: int) -> Survey:
        entities = self.scene.entities
        sense = self.scene.cached(senses_by_handler)[rows.handler]
        is_of_mind = sense != NO_SENSE
        mind = np.where(is_of_mind, entities.senses.read("mind")[sense], NO_ID)
        taker = np.where(is_of_mind, -mind, rows.listener)
        order = as_int64s(np.lexsort((-rows.attenuation, taker, rows.pulse)))
        is_first = np.ones(rows.size, bool)
        is_first[1:] = (np.diff(rows.pulse[order]) != 0) | (np.diff(taker[order]) != 0)
        kept = np.sort(order[is_first])
        of_sense = {
            name: entities.senses.read(name)[sense[kept]] * is_of_mind[kept]
            for name in ("rate", "gain", "cap")
        }
        return Survey(
            place=rows.pulse[kept] + first,
            listener=entities.listeners.id[rows.listener[kept]],
            mind=mind[kept],
            strength=rows.attenuation[kept],
            **of_sense,
        )


def _all_listeners(entities: Entities) -> tuple[int, ...]:
    return tuple(np.sort(entities.listeners.id).tolist())
