"""The listeners that one kind of ping concerns. A pulse costs nothing for all the others."""

from typing import Any

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Locate
from ...protocol.typed import Bool, Int, flags, int32s, int64s, native, new_int32s, new_int64s
from ..senses.cones import FULL_CIRCLE
from ..senses.gate import Stage
from ..senses.noise import polled_noises
from ..senses.sight.bodies import anchors_of_points
from ..senses.sight.gates import is_of_sight
from ..senses.sight.views import Views
from ..senses.subscriptions import subscriptions_to
from ..tables.entities import Listeners
from ..tables.grid import Spheres
from ..tables.pair_set import Lookup
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gates import gates_in_use, run_gates

# Categories may be made up at run time, one for each quest, so the cache needs a bound.
_MOST_CACHED: Int = 512


@native
class Audience:
    """For one type in one category. Listeners are given by index."""

    reachable: Bools
    heads: Ints
    """Those that can hear it by themselves, and so begin a chain."""
    globals: Ints
    spheres: Spheres
    polled: Ints
    coned: Ints
    question: Locate | None
    targets: dict[int, list[int]]
    """Where each listener forwards to, without those that would do nothing with the ping."""
    handlers: Ints
    responders: Ints
    """The id of each one's responder."""
    first_handler: Ints
    """By listener, and one more: where its own begin among `handlers`."""

    def __init__(self, scene: Scene, example: Pulses) -> None:
        listeners, anchors = scene.entities.listeners, scene.entities.anchors
        everyone = Pairs(listener=listeners.used_indices())
        gates = gates_in_use(scene, example).of_stage
        reachable = run_gates(gates[Stage.KIND], scene, example, everyone)
        self.reachable = np.zeros(listeners.size, bool)
        self.reachable[reachable.listener] = True
        self.heads = run_gates(gates[Stage.HEAD], scene, example, reachable).listener
        self.globals = self.heads[np.isinf(listeners.radius[self.heads])]
        self.globals = self.globals[listeners.id[self.globals].argsort()]

        head_anchors = listeners.anchor[self.heads] & INDEX_MASK
        radii, is_sight = listeners.radius, is_of_sight(scene, example)
        if is_sight:
            views: Views = scene.cached(Views)
            radii = views.reach
        radii = np.where(anchors.placed[head_anchors], radii[self.heads], np.inf)
        self.spheres = Spheres(self.heads, head_anchors, radii)
        self.polled = head_anchors[anchors.polled[head_anchors]]
        self.coned = NO_INTS
        if is_sight:
            self.coned = self.polled
            self.polled = np.append(self.polled, anchors_of_points(scene.entities, example.type[0]))
        elif listeners.has("cone_angle"):
            coned = head_anchors[listeners.cone_angle[self.heads] < FULL_CIRCLE]
            self.coned = coned[anchors.polled[coned]]
        self.question = Locate.of(self.polled, self.coned)

        subscriptions = subscriptions_to(scene, example)
        is_reachable = self.reachable.tolist() if subscriptions.targets else []
        self.targets = {
            forwarder: kept
            for forwarder, targets in subscriptions.targets.items()
            if is_reachable[forwarder]
            and (kept := [each for each in targets if is_reachable[each]])
        }
        self.handlers = subscriptions.handlers
        self.responders = scene.entities.handlers.responder[self.handlers]
        self.first_handler = np.append(0, subscriptions.counts.cumsum(dtype=np.int64))
        self.spheres.pair_cost = most_handlers = max(int(subscriptions.counts.max()), 1)
        self.spheres.pulse_cost = most_handlers * len(set().union(*self.targets.values()))


@native
def audiences_of(scene: Scene, pulses: Pulses) -> list[Audience]:
    """For each pulse."""
    listeners: Listeners = scene.entities.listeners
    categories = pulses.read("category") if listeners.has("categories") else None
    audiences: list[Any] = []
    types, audience = int64s(pulses.type), None
    for each in range(len(types)):
        if not each or types[each] != types[each - 1] or categories is not None:
            key = types[each] if categories is None else (types[each], categories[each])
            if (audience := scene.cache.get(key)) is None:
                if len(scene.cache) >= _MOST_CACHED:
                    scene.cache.clear()
                example = pulses.take(np.array([each], np.int64))
                audience = scene.cache[key] = Audience(scene, example)
        audiences.append(audience)
    return audiences


@native
def with_handlers(audiences: list[Audience], pairs: Pairs) -> Pairs:
    """One row for each handler of each pair's listener, in calling order."""
    pulse, listener = int64s(pairs.pulse), int64s(pairs.listener)
    sources, handlers = new_int64s(len(pulse)), new_int32s(len(pulse))
    source, handler = int64s(sources), int32s(handlers)
    size: Int = 0
    latest: Int = -1
    is_one_each: Bool = True
    for pair in range(len(pulse)):
        if pulse[pair] != latest:
            latest = pulse[pair]
            audience: Audience = audiences[latest]
            first, own = int64s(audience.first_handler), int64s(audience.handlers)
        start, end = first[listener[pair]], first[listener[pair] + 1]
        if size + end - start > len(source):
            room = 2 * size + end - start
            sources, handlers = np.resize(sources, room), np.resize(handlers, room)
            source, handler = int64s(sources), int32s(handlers)
        for at in range(start, end):
            source[size], handler[size] = pair, own[at]
            size += 1
        is_one_each &= end - start == 1
    rows: Pairs = pairs.alias() if is_one_each else pairs.take(sources[:size])
    rows.handler = handlers if is_one_each else handlers[:size]
    return rows


@native
def drop_acknowledged(
    scene: Scene, audiences: list[Audience], pulses: Pulses, pulse_of: Ints, listener_of: Ints
) -> Int:
    """Move up the pairs with a responder that has yet to acknowledge, and return how many.

    A gate would stop the others too, but only after measuring them, and most may be of that kind.
    """
    pulse, listener = int64s(pulse_of), int64s(listener_of)
    ids, count = int64s(pulses.id), int64s(pulses.count)
    acknowledged: Lookup = scene.acknowledged.lookup()
    size: Int = 0
    latest: Int = -1
    for pair in range(len(pulse)):
        if pulse[pair] != latest:
            latest = pulse[pair]
            audience: Audience = audiences[latest]
            first, responder = int64s(audience.first_handler), int64s(audience.responders)
        for at in range(first[listener[pair]], first[listener[pair] + 1]):
            if not (count[latest] and acknowledged.holds(ids[latest], responder[at])):
                pulse[size], listener[size] = latest, listener[pair]
                size += 1
                break
    return size


@native
def positions_needed(scene: Scene, audiences: list[Audience], others: list[Ints]) -> Locate | None:
    """The question that brings the audiences' anchors, and some others, up to date."""
    if audiences and scene.entities.noises.has("anchor"):
        others = [*others, polled_noises(scene)]
    if len(audiences) <= 1 and not others:
        return audiences[0].question if audiences else None
    size = scene.entities.anchors.size
    polled = _union([audience.polled for audience in audiences] + others, size)
    return Locate.of(polled, _union([audience.coned for audience in audiences], size))


@native
def _union(parts: list[Ints], size: Int) -> Ints:
    marks, union = np.zeros(size, bool), new_int32s(size)
    is_taken, taken = flags(marks), int32s(union)
    count: Int = 0
    for part in parts:
        indices = int64s(part)
        for at in range(len(indices)):
            if not is_taken[indices[at]]:
                is_taken[indices[at]], taken[count] = True, indices[at]
                count += 1
    return union[:count]
