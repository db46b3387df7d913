"""Turns pulses into deliveries. It changes nothing, so asking and doing share it."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from ...protocol.ids import NO_ID
from ...protocol.replies import Links
from ..senses.falloff import attenuate
from ..senses.gate import Stage
from ..senses.walls import need_rays
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.scene import Scene
from .audience import Audience, split_by_audience
from .chains import Link, follow_forwards, in_order_of
from .discovery import delivery_order, spell_out
from .gates import run_gates

# Pulses are planned in batches of about this many candidates, which bounds the memory in use and
# keeps it in the cache.
_BATCH_ROWS = 1 << 16
NO_LIMIT = 1 << 62

# From the pairs that hear to the rows that are wanted of them.
_RowsFor: TypeAlias = Callable[[Audience, Pulses, Pairs], Pairs]


class Plan(NamedTuple):
    """The deliveries of the first `pulse_count` pulses. The other pulses didn't fit."""

    pulse_count: int
    rows: Pairs
    links: Links | None


class Planner:
    """Makes one plan, of pulses that are already in their order."""

    def __init__(self, scene: Scene, pulses: Pulses, sent_to: int | None = None) -> None:
        """`sent_to` is the one pulse's listener, by id, or NO_ID for every global one."""
        self.pulses = pulses
        self._scene, self._sent_to = scene, sent_to
        self._kinds = split_by_audience(scene, pulses)
        self._links: list[Link] = []

    def placed_audiences(self) -> list[Audience]:
        """Those whose positions the plan depends on."""
        return [
            audience
            for _, pulses, audience in self._kinds
            if not pulses.has("placed") or pulses.placed.any()
        ]

    def plan(self, max_deliveries: int = NO_LIMIT) -> Plan:
        count, rows = self._plan(self._deliveries, max_deliveries)
        links = self._links
        if links and (len(self._kinds) > 1 or count < self.pulses.size):
            links = in_order_of(self.pulses.id[:count], links, rows)
        if not links:
            return Plan(count, rows, None)
        _, forwarder, before = zip(*links, strict=True)
        return Plan(count, rows, Links(forwarder=forwarder, before=before))

    def chains(self) -> Pairs:
        """Every listener that the pulses come to, whatever its handlers make of them."""
        return self._plan(self._chains, NO_LIMIT)[1]

    def pairs_for_rays(self) -> Pairs:
        """The pairs that nothing but a wall could still stop, in order."""
        return self._plan(self._worth_a_ray, NO_LIMIT)[1]

    def _plan(self, rows_for: _RowsFor, most_rows: int) -> tuple[int, Pairs]:
        if self._sent_to is not None:
            return 1, self._plan_sent(rows_for, self._sent_to)
        parts: list[Pairs] = []
        planned = 0
        for rows in self._batches(rows_for, 0, self.pulses.size):
            if rows.size and planned + rows.size > most_rows:
                fitting = int(rows.pulse[max(most_rows - planned, 0)])
                if not planned:
                    fitting = max(fitting, int(rows.pulse[0]) + 1)  # One whole pulse always runs.
                return fitting, Pairs.join([*parts, rows.keep(rows.pulse < fitting)])
            parts.append(rows)
            planned += rows.size
        return self.pulses.size, Pairs.join(parts)

    def _plan_sent(self, rows_for: _RowsFor, listener: int) -> Pairs:
        listeners, (_, pulses, audience) = self._scene.entities.listeners, self._kinds[0]
        hearers = audience.hearers
        if listener == NO_ID:
            heads = hearers.globals[listeners.id[hearers.globals].argsort()]
        else:
            heads = listeners.indices_of(np.array([listener]))
            heads = heads[audience.reachable[heads]]
        is_global = np.isinf(hearers.radius_of[heads])
        heard = Pairs(pulse=np.zeros(len(heads)), listener=heads, is_global=is_global)
        return rows_for(audience, pulses, heard)

    def _batches(self, rows_for: _RowsFor, start: int, end: int) -> Iterator[Pairs]:
        """The rows of these pulses, in as many batches as their candidates call for."""
        scene, kinds = self._scene, self._kinds
        if end - start < self.pulses.size:
            kinds = split_by_audience(scene, self.pulses.take(np.arange(start, end)))
        work = []
        most_rows = 0
        for indices, pulses, audience in kinds:
            if len(audience.heads):
                candidates = audience.hearers.candidates(scene, pulses)
                work.append((indices, pulses, audience, candidates))
                listeners = pulses.size * audience.most_forwarded
                for part in candidates:
                    listeners += part.size
                most_rows += listeners * max(audience.most_handlers, 1)
        if most_rows > _BATCH_ROWS and end - start > 1:
            count = min(2 * most_rows // _BATCH_ROWS, end - start)
            for cut in pairwise(np.linspace(start, end, count + 1).astype(int).tolist()):
                yield from self._batches(rows_for, *cut)
            return

        parts = []
        for indices, pulses, audience, candidates in work:
            near = audience.hearers.measure(scene, pulses, *spell_out(candidates))
            heard = self._hear(pulses, near)
            if pulses.has("answered") and scene.acknowledged and not audience.targets:
                # Most rows may be acknowledged, and with no chain the order can wait for the rest.
                rows = rows_for(audience, pulses, heard)
                rows = rows.take(delivery_order(scene, pulses, rows))
            else:
                rows = rows_for(audience, pulses, heard.take(delivery_order(scene, pulses, heard)))
            if self.pulses.has("through_portals") and self.pulses.through_portals.any():
                rows.origin = origins(pulses, rows)
            if len(kinds) > 1 or start:
                rows.pulse = indices.take(rows.pulse) + start
            parts.append(rows)
        rows = Pairs.join(parts)
        yield rows.take(rows.pulse.argsort(kind="stable")) if len(parts) > 1 else rows

    def _hear(self, pulses: Pulses, near: Pairs) -> Pairs:
        heard = run_gates(Stage.HEAR, self._scene, pulses, near)
        falloff = pulses.falloff.take(heard.pulse) if pulses.has("falloff") else None
        heard.attenuation = attenuate(np.sqrt(heard.distance_squared), heard.reach, falloff)
        if heard.has("transmission"):
            heard.attenuation *= heard.transmission
        return heard

    def _chains(self, audience: Audience, pulses: Pulses, heard: Pairs) -> Pairs:
        heads = run_gates(Stage.CHAIN, self._scene, pulses, heard)
        heads.head = heads.listener
        if not audience.targets:
            return heads
        return follow_forwards(self._scene, audience, pulses, heard, heads, self._links)

    def _deliveries(self, audience: Audience, pulses: Pulses, heard: Pairs) -> Pairs:
        rows = audience.with_handlers(self._chains(audience, pulses, heard))
        return run_gates(Stage.HANDLE, self._scene, pulses, rows)

    def _worth_a_ray(self, audience: Audience, pulses: Pulses, heard: Pairs) -> Pairs:
        heads = run_gates(Stage.CHAIN, self._scene, pulses, heard.keep(need_rays(pulses, heard)))
        heads.head = np.arange(heads.size)
        rows = audience.with_handlers(heads)
        # Whether a forwarder's chain has takers depends on the other rays, so it always gets one.
        worthy = audience.forwards[heads.listener]
        worthy[run_gates(Stage.HANDLE, self._scene, pulses, rows).head] = True
        return heads.keep(worthy)
