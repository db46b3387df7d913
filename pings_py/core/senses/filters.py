"""The gates that only compare a ping with what a listener or a handler has asked for."""

from ...protocol.columns import Bools
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Explanation
from ...protocol.typed import Int, flags, int32s, int64s, new_flags
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from ..tables.table import holds
from .gate import Case, Gate, HandlerFilter, Stage, decimal
from .minds import actors_by_handler
from .paths.wording import describe_route
from .sight.views import bodies_of

_INDEX_MASK: Int = INDEX_MASK


class OnSharedLayer(Gate):
    reason, stage, fields = "layers", Stage.HEAR, ("layers", "mask")

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools:
        layers, mask = int64s(pulses.layers), int64s(scene.entities.listeners.mask)
        pulse, listener, passed = int64s(pairs.pulse), int64s(pairs.listener), new_flags(pairs.size)
        passes = flags(passed)
        for row in range(len(pulse)):
            passes[row] = layers[pulse[row]] & mask[listener[row]] != 0
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        layers, names = int(case.pulse.layers[0]), dict(enumerate(case.scene.layer_names))
        listed = [str(names.get(bit) or bit + 1) for bit in range(32) if layers >> bit & 1]
        text = f"The mask of {case.who} has none of the layers of {case.what}"
        return self.stopped(f"{text}: {', '.join(listed) or 'it is on none'}.")


class FromAncestor(HandlerFilter):
    reason, fields = "ancestor", ("ancestors_only",)
    wording = "{responder} filtered out {what}: its source is not an ancestor."

    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
        own_anchors = scene.entities.listeners.anchor[rows.listener]
        return scene.entities.anchors.are_within(own_anchors, pulses.source[rows.pulse])


class FromAnotherObject(HandlerFilter):
    reason, fields = "own", ("ignore_own",)
    wording = "{responder} filtered out {what}: it ignores its own object's pings."

    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
        listeners, anchors = scene.entities.listeners, scene.entities.anchors
        sources, accepted = pulses.peek("source"), new_flags(rows.size)
        source, pulse, listener = int64s(sources), int64s(rows.pulse), int64s(rows.listener)
        bodies = bodies_of(scene)
        body, own, is_other = int64s(bodies), int64s(listeners.anchor), flags(accepted)
        ids, parent = int64s(anchors.id), int64s(anchors.parent)
        actors = scene.cached(actors_by_handler)
        actor, handler = int64s(actors), int32s(rows.handler)
        for row in range(len(pulse)):
            anchor, is_other[row] = source[pulse[row]], True
            # The bound ends the climb even if a damaged file made the parents a cycle.
            for _ in range(len(ids)):
                if not (is_other[row] and holds(ids, anchor)):
                    break
                is_other[row] = anchor not in (
                    body[listener[row]],
                    own[listener[row]],
                    actor[handler[row]],
                )
                anchor = parent[anchor & _INDEX_MASK]
        return accepted


class StrongEnough(HandlerFilter):
    reason, fields = "threshold", ("min_attenuation",)

    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
        return rows.attenuation >= scene.entities.handlers.min_attenuation[rows.handler]

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        thresholds = case.scene.entities.handlers.min_attenuation[pairs.handler]
        nearest = pairs.take(thresholds.argsort(kind="stable")[:1])
        attenuation, threshold = float(nearest.attenuation[0]), float(thresholds.min())
        return self.stopped(
            f"{case.responder(nearest)} filtered out {case.what}: "
            f"attenuation {decimal(attenuation)} is under its threshold of {decimal(threshold)}."
            f"{describe_route(case, nearest)}",
            margin=attenuation - threshold,
        )
