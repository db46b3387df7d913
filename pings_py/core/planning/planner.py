"""Turns pulses into deliveries. It changes nothing, so asking and doing share it."""

import numpy as np

from ...protocol.columns import indices_where
from ...protocol.ids import NO_ID
from ...protocol.replies import Links
from ...protocol.typed import Bool, Int, flags, int64s, native, new_flags, new_int64s
from ..senses.falloff import weaken
from ..senses.walls import need_rays
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.scene import Scene
from .audience import Audience, audiences_of, drop_acknowledged, with_handlers
from .chains import Link, follow_forwards
from .discovery import Discovery, in_order, measure
from .gates import Gates, gates_in_use, run_gates

# Pulses are planned in batches of about this many rows, which bounds the memory in use and keeps
# it in the cache.
_BATCH_ROWS = 1 << 13
NO_LIMIT = 1 << 62


@native
class Plan:
    """The deliveries of the first `pulse_count` pulses. The other pulses didn't fit."""

    pulse_count: Int
    rows: Pairs
    links: Links | None


@native
class Planner:
    """Makes one plan, of pulses that are already in their order."""

    pulses: Pulses
    """Until planning begins, their places may change."""
    scene: Scene
    """Once the rays are cast, it gives way to the scene with their results."""
    sent_to: int | None
    _gates: Gates
    _audiences: list[Audience]
    _kinds: list[Audience]
    _has_forwards: Bool
    _links: list[Link]
    _discovery: Discovery
    _heard: Pairs | None
    """The last batch, if it had every pulse: then the plan goes on from it after the rays."""

    def __init__(self, scene: Scene, pulses: Pulses, sent_to: int | None = None) -> None:
        """`sent_to` is the one pulse's listener, by id, or NO_ID for every global one."""
        self.scene, self.pulses, self.sent_to = scene, pulses, sent_to
        self._gates, self._audiences = gates_in_use(scene, pulses), audiences_of(scene, pulses)
        self._kinds, self._links, self._heard = _distinct(self._audiences), [], None
        self._discovery, self._has_forwards = Discovery(pulses, self._audiences), False
        audience: Audience
        for audience in self._kinds:
            self._has_forwards |= len(audience.targets) > 0

    @native
    def placed_audiences(self) -> list[Audience]:
        """Those whose positions the plan depends on."""
        if not self.pulses.has("placed"):
            return self._kinds
        is_placed = flags(self.pulses.placed)
        return _distinct([self._audiences[at] for at in range(len(is_placed)) if is_placed[at]])

    @native
    def plan(self, max_deliveries: Int) -> Plan:
        plan: Plan = Plan.__new__(Plan)
        plan.pulse_count, plan.links = self.pulses.size, None
        parts: list[Pairs] = []
        planned: Int = 0
        self._discovery.end = 0
        while self._discovery.end < plan.pulse_count:
            rows: Pairs = self._next_deliveries()
            if rows.size and planned + rows.size > max_deliveries:
                pulse = int64s(rows.pulse)
                plan.pulse_count = pulse[max(max_deliveries - planned, 0)]
                if not planned:  # One whole pulse always runs.
                    plan.pulse_count = max(plan.pulse_count, pulse[0] + 1)
                rows = rows.keep(rows.pulse < plan.pulse_count)
            parts.append(rows)
            planned += rows.size
        plan.rows = _joined(parts)
        if links := [link for link in self._links if link[0] < plan.pulse_count]:
            _, forwarder, before = zip(*links, strict=True)
            plan.links = Links(forwarder=forwarder, before=before)
        return plan

    def chains(self) -> Pairs:
        """Every listener that the pulses come to, whatever its handlers make of them."""
        parts, self._discovery.end = [], 0
        while self._discovery.end < self.pulses.size:
            parts.append(self._chains(self._through_walls(self._next_heard(True))))
        return _joined(parts)

    @native
    def pairs_for_rays(self) -> Pairs:
        """The pairs that nothing but a wall could still stop, in order."""
        is_occluded = flags(self.pulses.occluded)
        parts, self._discovery.end = [], 0
        while self._discovery.end < self.pulses.size:
            parts.append(self._worth_a_ray(self._next_heard(False)))
            while self._discovery.end < self.pulses.size and not is_occluded[self._discovery.end]:
                self._discovery.end += 1
        return _joined(parts)

    @native
    def _next_deliveries(self) -> Pairs:
        scene, pulses = self.scene, self.pulses
        heard = self._through_walls(self._next_heard(False))
        rows: Pairs = with_handlers(self._audiences, self._chains(heard))
        rows = run_gates(self._gates.handle, scene, pulses, rows)
        may_bend = _any(pulses, "through_portals") or _any(pulses, "goes_round")
        if self.sent_to is None and (may_bend or pulses.has("trail")):
            rows.origin = origins(pulses, rows)
        return rows

    @native
    def _next_heard(self, with_acknowledged: Bool) -> Pairs:
        """The next batch of the pairs that hear, in order, unless a wall is in the way."""
        scene, pulses, start = self.scene, self.pulses, self._discovery.end
        if self.sent_to is not None or self._heard is not None:
            self._discovery.end = pulses.size
            return self._receivers() if self._heard is None else self._heard
        pulse, listener = self._discovery.next_batch(scene, pulses, _BATCH_ROWS)
        if pulses.has("answered") and not (with_acknowledged or self._has_forwards):
            size = drop_acknowledged(scene, self._audiences, pulses, pulse, listener)
            pulse, listener = pulse[:size], listener[:size]
        near = measure(scene, pulses, pulse, listener)
        heard = in_order(scene, run_gates(self._gates.hear, scene, pulses, near))
        if not start and self._discovery.end == pulses.size:
            self._heard = heard
        return heard

    @native
    def _through_walls(self, heard: Pairs) -> Pairs:
        if self.sent_to is not None:
            return heard
        heard = run_gates(self._gates.ray, self.scene, self.pulses, heard)
        # A sound that went round has come further.
        return weaken(
            self.pulses, in_order(self.scene, heard) if heard.has("is_settled") else heard
        )

    @native
    def _receivers(self) -> Pairs:
        listeners, [audience] = self.scene.entities.listeners, self._audiences
        if self.sent_to == NO_ID:
            heads = audience.globals
        else:
            heads = listeners.indices_of(np.array([self.sent_to], np.int64))
            heads = heads[audience.reachable[heads]]
        is_global = np.isinf(listeners.radius[heads])
        return Pairs(pulse=np.zeros(len(heads)), listener=heads, is_global=is_global)

    @native
    def _chains(self, heard: Pairs) -> Pairs:
        scene, pulses = self.scene, self.pulses
        heads: Pairs = run_gates(self._gates.chain, scene, pulses, heard)
        heads.head = heads.listener
        if not self._has_forwards:
            return heads
        return follow_forwards(scene, self._audiences, pulses, heard, heads, self._links)

    @native
    def _worth_a_ray(self, heard: Pairs) -> Pairs:
        scene, pulses = self.scene, self.pulses
        walled: Pairs = heard.keep(need_rays(pulses, heard))
        if not walled.size:
            return walled
        heads: Pairs = run_gates(self._gates.chain, scene, pulses, walled)
        heads.head, worthy = new_int64s(heads.size), new_flags(heads.size)
        head, is_worthy = int64s(heads.head), flags(worthy)
        for row in range(len(head)):
            head[row], is_worthy[row] = row, False
        rows: Pairs = with_handlers(self._audiences, weaken(pulses, heads))
        rows = run_gates(self._gates.handle, scene, pulses, rows)
        taken, pulse, listener = int64s(rows.head), int64s(heads.pulse), int64s(heads.listener)
        for row in range(len(taken)):
            is_worthy[taken[row]] = True
        # Whether a forwarder's chain has takers depends on the other rays, so it gets one.
        for row in range(len(pulse) if self._has_forwards else 0):
            audience: Audience = self._audiences[pulse[row]]
            is_worthy[row] |= listener[row] in audience.targets
        return heads.keep(worthy)


@native
def _any(pulses: Pulses, flag: str) -> Bool:
    return pulses.has(flag) and len(indices_where(pulses.read(flag))) > 0


@native
def _distinct(audiences: list[Audience]) -> list[Audience]:
    first = audiences[0] if audiences else None
    for audience in audiences:
        if audience is not first:
            return list(dict.fromkeys(audiences))
    return audiences[:1]


@native
def _joined(parts: list[Pairs]) -> Pairs:
    return parts[0] if len(parts) == 1 else Pairs.join(parts)
