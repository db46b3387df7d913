"""Turns pulses into deliveries. It changes nothing, so asking and doing share it."""

from collections.abc import Callable
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from ...protocol.ids import NO_ID
from ...protocol.replies import Links
from ..senses.falloff import weaken
from ..senses.gate import Stage
from ..senses.walls import need_rays
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.scene import Scene
from .audience import Audience, audiences_of, with_handlers
from .chains import Link, follow_forwards
from .discovery import discover, in_order
from .gates import gates_in_use, run_gates

# Pulses are planned in batches of about this many rows, which bounds the memory in use and keeps
# it in the cache.
_BATCH_ROWS = 1 << 13
NO_LIMIT = 1 << 62
_TARGETS = attrgetter("targets")

# From the pairs that hear to the rows that are wanted of them.
_RowsFor: TypeAlias = Callable[[Pairs], Pairs]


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
        self._gates = gates_in_use(scene, pulses)
        self._audiences = audiences_of(scene, pulses)
        self._kinds = list(dict.fromkeys(self._audiences))
        self._has_forwards = any(map(_TARGETS, self._kinds))
        self._links: list[Link] = []

    def placed_audiences(self) -> list[Audience]:
        """Those whose positions the plan depends on."""
        if not self.pulses.has("placed"):
            return self._kinds
        return list(dict.fromkeys(compress(self._audiences, self.pulses.placed.tolist())))

    def plan(self, max_deliveries: int = NO_LIMIT) -> Plan:
        fitting, rows = self._plan(self._deliveries, max_deliveries)
        if not (links := self._links and [link for link in self._links if link[0] < fitting]):
            return Plan(fitting, rows, None)
        _, forwarder, before = zip(*links, strict=True)
        return Plan(fitting, rows, Links(forwarder=forwarder, before=before))

    def chains(self) -> Pairs:
        """Every listener that the pulses come to, whatever its handlers make of them."""
        return self._plan(self._chains, NO_LIMIT)[1]

    def pairs_for_rays(self) -> Pairs:
        """The pairs that nothing but a wall could still stop, in order."""
        return self._plan(self._worth_a_ray, NO_LIMIT)[1]

    def _plan(self, rows_for: _RowsFor, most_rows: int) -> tuple[int, Pairs]:
        if self._sent_to is not None:
            return 1, rows_for(self._receivers(self._sent_to))
        scene, pulses = self._scene, self.pulses
        parts: list[Pairs] = []
        planned = 0
        for near in discover(scene, pulses, self._audiences, _BATCH_ROWS):
            heard = run_gates(self._gates[Stage.HEAR], scene, pulses, near)
            if self._has_forwards:  # The first chain to reach a target takes it.
                rows = rows_for(in_order(scene, weaken(pulses, heard)))
            else:  # Most rows may be acknowledged, and needn't be sorted.
                rows = in_order(scene, rows_for(weaken(pulses, heard)))
            if pulses.has("through_portals") and pulses.through_portals.any():
                rows.origin = origins(pulses, rows)
            if rows.size and planned + rows.size > most_rows:
                fitting = int(rows.pulse[max(most_rows - planned, 0)])
                if not planned:
                    fitting = max(fitting, int(rows.pulse[0]) + 1)  # One whole pulse always runs.
                return fitting, Pairs.join([*parts, rows.keep(rows.pulse < fitting)])
            parts.append(rows)
            planned += rows.size
        return pulses.size, Pairs.join(parts)

    def _receivers(self, listener: int) -> Pairs:
        listeners, [audience] = self._scene.entities.listeners, self._audiences
        if listener == NO_ID:
            heads = audience.globals
        else:
            heads = listeners.indices_of(np.array([listener], np.int64))
            heads = heads[audience.reachable[heads]]
        is_global = np.isinf(listeners.radius[heads])
        return Pairs(pulse=np.zeros(len(heads)), listener=heads, is_global=is_global)

    def _chains(self, heard: Pairs) -> Pairs:
        scene, pulses = self._scene, self.pulses
        heads = run_gates(self._gates[Stage.CHAIN], scene, pulses, heard)
        heads.head = heads.listener
        if not self._has_forwards:
            return heads
        return follow_forwards(scene, self._audiences, pulses, heard, heads, self._links)

    def _deliveries(self, heard: Pairs) -> Pairs:
        rows = with_handlers(self._audiences, self._chains(heard))
        return run_gates(self._gates[Stage.HANDLE], self._scene, self.pulses, rows)

    def _worth_a_ray(self, heard: Pairs) -> Pairs:
        scene, pulses = self._scene, self.pulses
        walled = heard.keep(need_rays(pulses, heard))
        heads = run_gates(self._gates[Stage.CHAIN], scene, pulses, walled)
        heads.head = np.arange(heads.size, dtype=np.int64)
        rows = with_handlers(self._audiences, heads)
        worthy = np.zeros(heads.size, bool)
        worthy[run_gates(self._gates[Stage.HANDLE], scene, pulses, rows).head] = True
        if self._has_forwards:
            # Whether a forwarder's chain has takers depends on the other rays, so it gets one.
            for row, pulse, listener in zip(count(), heads.pulse.tolist(), heads.listener.tolist()):
                worthy[row] |= listener in self._audiences[pulse].targets
        return heads.keep(worthy)
