"""Sights go to eyes alone, and only if a point of the body is in a view zone."""

from ....protocol.columns import Bools
from ....protocol.enums import RaySense
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import Explanation
from ....protocol.typed import Bool, Int, Int64s, flags, float64s, int64s, native, new_flags
from ...tables.pairs import Pairs, Pulses
from ...tables.scene import Scene
from ..gate import Case, Gate, Stage, not_delivered
from .bodies import Bodies, sights_among
from .views import Gaze, Views
from .wording import word_out_of_view

_INDEX_MASK: Int = INDEX_MASK


class ByRightSense(Gate):
    """Or a guard's ears would see behind his back, and his eyes hear through walls."""

    reason, stage, fields = "sense", Stage.HEAD, ("sense", "zone_names")

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        views: Views = scene.cached(Views)
        passed: Bools = views.are_eyes[pairs.listener] == is_of_sight(scene, pulses)
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        if is_of_sight(case.scene, case.pulse):
            return self.stopped(f"Only eyes take {case.what}, and {case.who} is a plain listener.")
        return self.stopped(f"{case.who} takes only sights, and {case.what} is none.")


class InView(Gate):
    """Also multiplies in the strength that the sight has in full light, with no walls."""

    reason, stage, fields = "view", Stage.HEAR, ("zone_names",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        sights = sights_among(scene, pulses)
        return (
            None if sights is None else _look(scene, pulses, pairs, Bodies(scene, pulses, sights))
        )

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        owners: _Owners = _Owners(case.scene)
        if owners.is_own(case.pulse.source[0], case.listener):
            return not_delivered("own", f"{case.what} is the own body of {case.who}.")
        return word_out_of_view(case)


def is_of_sight(scene: Scene, pulses: Pulses) -> bool:
    """For pulses of one type."""
    return bool(scene.entities.types.peek("sense")[pulses.type[0] & INDEX_MASK] == RaySense.SIGHT)


@native
def _look(scene: Scene, pulses: Pulses, pairs: Pairs, bodies: Bodies) -> Bools:
    gaze: Gaze = Gaze(scene)
    owners: _Owners = _Owners(scene)
    sources, watchers, passed = (
        pulses.peek("source"),
        pulses.peek("watchers"),
        new_flags(pairs.size),
    )
    pulse_of, listener, source = int64s(pairs.pulse), int64s(pairs.listener), int64s(sources)
    transmission, passes = float64s(pairs.transmission), flags(passed)
    latest: Int = -1
    for row in range(len(passes)):
        pulse = pulse_of[row]
        passes[row] = True
        if not bodies.is_sight[pulse]:
            continue
        if pulse != latest:
            latest, watching = pulse, watchers[pulse]
        gaze.turn_to(listener[row], watching)
        total = 0.0
        for point in range(bodies.first[pulse], bodies.first[pulse + 1]):
            total += gaze.strength(bodies.point, point) * bodies.visibility[point]
        transmission[row] *= total / (bodies.first[pulse + 1] - bodies.first[pulse])
        passes[row] = total > 0 and not owners.is_own(source[pulse], listener[row])
    return passed


@native
class _Owners:
    _ids: Int64s
    _parent: Int64s
    _anchor_of: Int64s
    _body_of: Int64s

    def __init__(self, scene: Scene) -> None:
        anchors, listeners = scene.entities.anchors, scene.entities.listeners
        self._ids, self._parent = int64s(anchors.id), int64s(anchors.parent)
        views: Views = scene.cached(Views)
        self._anchor_of, self._body_of = int64s(listeners.anchor), int64s(views.bodies)

    @native
    def is_own(self, source: Int, listener: Int) -> Bool:
        """Whether the source is part of the eyes' body, or they are part of it."""
        if self._is_within(source, self._body_of[listener]):
            return True
        return self._is_within(self._anchor_of[listener], source)

    @native
    def _is_within(self, anchor: Int, root: Int) -> Bool:
        # The bound ends the climb even if a damaged file made the parents a cycle.
        for _ in range(len(self._ids)):
            index = anchor & _INDEX_MASK
            if anchor <= 0 or index >= len(self._ids) or self._ids[index] != anchor:
                return False
            if anchor == root:
                return True
            anchor = self._parent[index]
        return False
