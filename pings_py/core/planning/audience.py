"""The listeners that one kind of ping concerns. A pulse costs nothing for all the others."""

import numpy as np

from ...protocol.columns import NO_INTS, Bools, Ints, are_alike, expand
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Locate
from ..senses.cones import FULL_CIRCLE
from ..senses.gate import Stage
from ..senses.subscriptions import subscriptions_to
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .discovery import Hearers
from .gates import run_gates

# Categories may be made up at run time, one for each quest, so the cache needs a bound.
_MOST_CACHED = 512


class Audience:
    """For one type in one category. Listeners are given by index."""

    def __init__(self, scene: Scene, example: Pulses) -> None:
        listeners, anchors = scene.entities.listeners, scene.entities.anchors
        everyone = Pairs(listener=listeners.used_indices())
        reachable = run_gates(Stage.KIND, scene, example, everyone)
        self.reachable: Bools = np.zeros(listeners.size, bool)
        self.reachable[reachable.listener] = True
        self.heads = run_gates(Stage.HEAD, scene, example, reachable).listener
        """Those that can hear it by themselves, and so begin a chain."""
        self.hearers = Hearers(scene.entities, self.heads)

        head_anchors = self.hearers.anchor_of[self.heads]
        self.polled = head_anchors[anchors.polled[head_anchors]]
        self.coned: Ints = NO_INTS
        if listeners.has("cone_angle"):
            coned = head_anchors[listeners.cone_angle[self.heads] < FULL_CIRCLE]
            self.coned = coned[anchors.polled[coned]]
        self.question = Locate.of(self.polled, self.coned)

        subscriptions = subscriptions_to(scene, example)
        is_reachable = self.reachable.tolist() if subscriptions.targets else []
        self.targets = {
            forwarder: [target for target in targets if is_reachable[target]]
            for forwarder, targets in subscriptions.targets.items()
            if is_reachable[forwarder]
        }
        """Where each listener forwards to, without those that would do nothing with the ping."""
        self.forwards: Bools = np.zeros(listeners.size, bool)
        self.forwards[[forwarder for forwarder, targets in self.targets.items() if targets]] = True
        self.most_forwarded = len(set().union(*self.targets.values()))

        self._handlers, self._counts = subscriptions.handlers, subscriptions.counts
        self._starts = self._counts.cumsum() - self._counts
        self.most_handlers = int(self._counts.max())
        self._only_handler: Ints | None = None
        if self.most_handlers == 1 and self._counts[self.reachable].all():
            self._only_handler = self._handlers.take(self._starts, mode="clip")

    def with_handlers(self, pairs: Pairs) -> Pairs:
        """One row for each handler of each pair's listener, in calling order.

        The listeners must be `reachable`.
        """
        if self._only_handler is not None:
            rows = pairs.alias()
            rows.handler = self._only_handler.take(pairs.listener)
            return rows
        counts, starts = self._counts.take(pairs.listener), self._starts.take(pairs.listener)
        rows = pairs.take(np.arange(pairs.size).repeat(counts))
        rows.handler = self._handlers.take(expand(starts, counts))
        return rows


def audience_of(scene: Scene, pulses: Pulses) -> Audience:
    """The audience of pulses that are all of one kind."""
    category = pulses.read("category")[0] if scene.entities.listeners.has("categories") else ""
    key = (Audience, pulses.type.item(0), category)
    audience: Audience | None = scene.cache.get(key)
    if not audience:
        if len(scene.cache) >= _MOST_CACHED:
            scene.cache.clear()
        audience = scene.cache[key] = Audience(scene, pulses)
    return audience


def split_by_audience(scene: Scene, pulses: Pulses) -> list[tuple[Ints, Pulses, Audience]]:
    """The pulses in groups of one kind, each with its indices among them all."""
    kinds = pulses.type
    if pulses.has("category") and scene.entities.listeners.has("categories"):
        numbers: dict[str, int] = {}
        categories = [numbers.setdefault(name, len(numbers)) for name in pulses.category]
        kinds = (kinds & INDEX_MASK) * len(numbers) + np.array(categories)
    if are_alike(kinds):
        return [(np.arange(pulses.size), pulses, audience_of(scene, pulses))]
    order = kinds.argsort(kind="stable")
    groups = np.split(order, np.diff(kinds[order]).nonzero()[0] + 1)
    return [(group, alike := pulses.take(group), audience_of(scene, alike)) for group in groups]


def positions_needed(scene: Scene, audiences: list[Audience], others: list[Ints]) -> Locate | None:
    """The question that brings the audiences' anchors, and some others, up to date."""
    if len(audiences) <= 1 and not others:
        return audiences[0].question if audiences else None
    size = scene.entities.anchors.size
    polled = _union([audience.polled for audience in audiences] + others, size)
    return Locate.of(polled, _union([audience.coned for audience in audiences], size))


def _union(parts: list[Ints], size: int) -> Ints:
    parts = [indices for indices in parts if len(indices)]
    if len(parts) > 1:
        wanted = np.zeros(size, bool)
        for indices in parts:
            wanted[indices] = True
        parts = [wanted.nonzero()[0]]
    return parts[0] if parts else NO_INTS
