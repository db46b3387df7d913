"""Turns pulses into deliveries. It changes nothing, so asking and doing share it."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...protocol.columns import NO_INTS, Ints
from ...protocol.ids import NO_ID
from ..senses.rays import need_rays
from ..tables.pairs import Pairs, Pulses, origins
from .audience import Audience, audience_of, split_by_kind
from .chains import LinkList, follow_forwards
from .discovery import spell_out
from .gates import Stage, sift
from .hearing import hear, hear_in_any_order, in_delivery_order, measure
from .scene import Scene

# Pulses are planned in batches of about this many candidates, which bounds the memory in use and
# keeps it in the cache.
_BATCH_ROWS = 1 << 16
NO_LIMIT = 1 << 62


class Plan(NamedTuple):
    """The deliveries of the first `pulse_count` pulses. The other pulses didn't fit."""

    pulse_count: int
    rows: Pairs
    links: LinkList


class Planner:
    """Plans pulses that are already in their order."""

    def __init__(self, scene: Scene, pulses: Pulses) -> None:
        self._is_for_rays = False
        self._has_origins = pulses.has("through_portals") and pulses.through_portals.any()
        self._scene = scene
        self.pulses = pulses
        self._kinds = self._split(pulses)
        self._links = LinkList()

    def placed_audiences(self) -> list[Audience]:
        """Those whose positions the plan depends on."""
        return [
            audience
            for _, pulses, audience in self._kinds
            if not pulses.has("placed") or pulses.placed.any()
        ]

    def pairs_for_rays(self) -> Pairs:
        """The pairs that nothing but a wall could still stop, in order."""
        self._is_for_rays = True
        return self.plan(NO_LIMIT).rows

    def plan(self, max_deliveries: int) -> Plan:
        parts: list[Pairs] = []
        planned = 0
        batches = [(0, self.pulses.size)]
        while batches:
            start, end = batches.pop()
            rows = self._plan_batch(start, end)
            if isinstance(rows, int):
                cuts = np.linspace(start, end, min(rows, end - start) + 1).astype(int).tolist()
                batches += reversed(list(pairwise(cuts)))
                continue
            if rows.size and planned + rows.size > max_deliveries:
                fitting = int(rows.pulse[max(max_deliveries - planned, 0)])
                if not planned:
                    fitting = max(fitting, int(rows.pulse[0]) + 1)  # One whole pulse always runs.
                parts.append(rows.keep(rows.pulse < fitting))
                return self._finish(fitting, parts)
            parts.append(rows)
            planned += rows.size
        return self._finish(self.pulses.size, parts)

    def plan_direct(self, listener: int) -> Plan:
        """The one pulse for a listener's chain, or with NO_ID for every global listener's."""
        scene = self._scene
        _, pulses, audience = self._kinds[0]
        if listener == NO_ID:
            slots = audience.globals[scene.entities.listeners.id[audience.globals].argsort()]
        else:
            slots = scene.entities.listeners.indices_of(np.array([listener]))
            slots = slots[audience.reachable[slots]]
        heard = Pairs(
            pulse=np.zeros(len(slots)),
            listener=slots,
            is_global=np.isinf(audience.radius_of[slots]),
        )
        return Plan(1, self._deliveries(audience, pulses, heard), self._links)

    def _finish(self, pulse_count: int, parts: list[Pairs]) -> Plan:
        rows = Pairs.join(parts)
        if self._links.before and (len(self._kinds) > 1 or pulse_count < self.pulses.size):
            self._links.put_in_order(self.pulses.id[:pulse_count], rows)
        return Plan(pulse_count, rows, self._links)

    def _split(self, pulses: Pulses) -> list[tuple[Ints, Pulses, Audience]]:
        kinds = split_by_kind(self._scene, pulses)
        return [(index, alike, audience_of(self._scene, alike)) for index, alike in kinds]

    def _plan_batch(self, start: int, end: int) -> Pairs | int:
        """The rows of these pulses, or the number of batches to cut them into first."""
        scene = self._scene
        whole = end - start == self.pulses.size
        kinds = self._kinds if whole else self._split(self.pulses.take(np.arange(start, end)))
        work = []
        most_rows = 0
        for index, pulses, audience in kinds:
            if len(audience.heads):
                candidates = audience.candidates(scene, pulses)
                work.append((index, pulses, audience, candidates))
                listeners = pulses.size * audience.most_forwarded
                for part in candidates:
                    listeners += part.size
                most_rows += listeners * max(audience.subscriptions.most_handlers, 1)
        if most_rows > _BATCH_ROWS and end - start > 1:
            return 2 * most_rows // _BATCH_ROWS

        parts = []
        rows_for = self._worth_a_ray if self._is_for_rays else self._deliveries
        for index, pulses, audience, candidates in work:
            pairs = measure(scene, audience, pulses, *spell_out(candidates))
            if scene.acknowledged and not audience.targets:
                # Most rows may be acknowledged, and with no chain the order can wait for the rest.
                rows = rows_for(audience, pulses, hear_in_any_order(scene, pulses, pairs))
                rows = in_delivery_order(scene, pulses, rows)
            else:
                rows = rows_for(audience, pulses, hear(scene, pulses, pairs))
            if self._has_origins:
                rows.origin = origins(pulses, rows)
            if len(kinds) > 1 or start:
                rows.pulse = index.take(rows.pulse) + start
            parts.append(rows)
        if not parts:
            return Pairs(pulse=NO_INTS)
        rows = Pairs.join(parts)
        return rows.take(rows.pulse.argsort(kind="stable")) if len(parts) > 1 else rows

    def _worth_a_ray(self, audience: Audience, pulses: Pulses, heard: Pairs) -> Pairs:
        heads = sift(Stage.CHAIN, self._scene, pulses, heard.keep(need_rays(pulses, heard)))
        heads.head = np.arange(heads.size)
        rows = audience.subscriptions.with_handlers(heads)
        # Whether a forwarder's chain has takers depends on the other rays, so it always gets one.
        worthy = audience.forwards[heads.listener]
        worthy[sift(Stage.HANDLE, self._scene, pulses, rows).head] = True
        return heads.keep(worthy)

    def _deliveries(self, audience: Audience, pulses: Pulses, heard: Pairs) -> Pairs:
        chains = follow_forwards(self._scene, audience, pulses, heard, self._links)
        rows = audience.subscriptions.with_handlers(chains)
        return sift(Stage.HANDLE, self._scene, pulses, rows)
