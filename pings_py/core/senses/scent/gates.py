"""A nose gets a scent from the marks of its trail, and not from where the ping is now."""

import math

import numpy as np

from ....protocol.columns import NO_INTS, Bools, Ints, indices_where
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import Explanation
from ....protocol.typed import Int, float32s, float64s, int64s, native, take_rows
from ...tables.pairs import Pairs, Pulses, origins
from ...tables.scene import Scene
from ..falloff import in_reach
from ..gate import Case, Gate, Stage
from .sniffing import marks_near, smelt
from .trail import distance_to, scents_among, trail_of

_INDEX_MASK: Int = INDEX_MASK
_INFINITY: float = math.inf


class NearTrail(Gate):
    """Also makes the distance and the origin those of the nearest mark."""

    reason, stage, fields = "range", Stage.HEAR, ("sense",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not len(rows := _of_noses(scene, pulses, pairs)):
            return None
        pairs.origin = origins(pulses, pairs)
        _measure_to_nearest(scene, pulses, pairs, rows)
        return in_reach(pairs)

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        beyond = math.sqrt(pairs.distance_squared[0]) - float(pairs.reach[0])
        text = f"{case.who} was {case.length(beyond)} out of range of the trail of {case.what},"
        text += f" nearest at {case.point(pairs.origin[0], case.listener)}."
        return self.stopped(text, margin=-beyond)


class ByFreshness(Gate):
    """Stops nothing. The distance becomes the strongest mark's, and the origin the freshest."""

    reason, stage, fields = "faded", Stage.RAY, ("sense",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> None:
        if not len(rows := _of_noses(scene, pulses, pairs)):
            return
        sniffed: Ints = np.full(len(rows), -1, np.int64)
        if scene.rays is not None and RaySense.SCENT in scene.rays.volleys:
            sniffs, first = scene.rays.volleys[RaySense.SCENT]
            sniffed = scene.rays.of(pulses.id[pairs.pulse[rows]], pairs.listener[rows])
        for row, own in zip(rows.tolist(), sniffed.tolist(), strict=True):
            if own >= 0:
                marks, through = sniffs.marks[own - first], sniffs.through(own - first)
            else:
                marks = marks_near(scene, pulses, pairs, row)
                through = [1.0] * len(marks)
            strongest, share, freshest = smelt(marks, through)
            pairs.transmission[row] *= share
            pairs.distance_squared[row] = strongest.distance * strongest.distance
            pairs.origin[row] = freshest.point


@native
def _of_noses(scene: Scene, pulses: Pulses, pairs: Pairs) -> Ints:
    """The rows of scents, but for global listeners, which get one as they do any ping."""
    if (scents := scents_among(scene, pulses)) is None:
        return NO_INTS
    return indices_where(take_rows(scents, pairs.pulse) & ~pairs.read("is_global"))


@native
def _measure_to_nearest(scene: Scene, pulses: Pulses, pairs: Pairs, rows: Ints) -> None:
    row_of, pulse, listener = int64s(rows), int64s(pairs.pulse), int64s(pairs.listener)
    anchor_of = int64s(scene.entities.listeners.anchor)
    place = float32s(scene.entities.anchors.position)
    squared, origin = float64s(pairs.distance_squared), float32s(pairs.origin)
    for each in range(len(row_of)):
        row = row_of[each]
        marks = trail_of(pulses, pulse[row])
        mark, nose = float64s(marks), 3 * (anchor_of[listener[row]] & _INDEX_MASK)
        least = _INFINITY
        for at in range(len(mark) // 4):
            distance = distance_to(mark, at, place[nose], place[nose + 1], place[nose + 2])
            if distance < least:
                least = distance
                for axis in range(3):
                    origin[3 * row + axis] = mark[4 * at + axis]
        squared[row] = least * least
