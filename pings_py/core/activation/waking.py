"""Decides who is awake, and tells the host what has changed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...protocol.clock import spans_to_ticks, to_ticks
from ...protocol.columns import NO_INTS, Bools, Ints
from ...protocol.commands import Configure
from ...protocol.enums import WakeReason
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Activations, DeliveryTable, Regions, Votes
from ..planning.scene import Scene
from ..tables.pairs import Pairs, Pulses
from .regions import RangeFinder, move_regions
from .states import IS_SEEN, NEAR, SITUATION_OF, TRANSITIONS, VISIBLE, Event
from .tables import Activators, Components, Observers
from .vote_table import NO_ACTIVATOR, Ballot


class Verdict(NamedTuple):
    """For each of the ballot's activators."""

    situation: Ints
    active: Bools
    ai_active: Bools
    reason: Ints


class Waking:
    def __init__(
        self, scene: Scene, activators: Activators, observers: Observers, components: Components
    ) -> None:
        self.activators, self.observers, self.components = activators, observers, components
        self.scene = scene
        self._versions = (-1, -1)
        self._is_stale = True
        self._refresh()

    def parents_changed(self) -> None:
        self._versions = (-1, -1)

    def polled_anchors(self) -> list[Ints]:
        self._refresh()
        if not len(self.ballot.activators) or not len(observers := self._watching()):
            return []
        anchors = self.observers.anchor[observers] & INDEX_MASK
        return [self._polled, anchors[self.scene.entities.anchors.polled[anchors]]]

    def observe(self, before: int, now: int, settings: Configure) -> None:
        """Put the events of the time from `before` to `now` through the table of states."""
        self._refresh()
        activators, slots = self.activators, self.ballot.activators
        if not len(slots):
            return
        state = activators.state[slots]
        on_screen = activators.on_screen[slots]
        activators.seen_at[slots[IS_SEEN[state] & ~on_screen]] = before
        state = TRANSITIONS[
            state, np.where(on_screen, Event.ON_SCREEN.value, Event.OFF_SCREEN.value)
        ]
        timed_out = now - activators.seen_at[slots] >= to_ticks(settings.visibility_timeout)
        state = np.where(timed_out, TRANSITIONS[:, Event.TIMED_OUT][state], state)

        inside = close = np.zeros(len(slots), bool)
        observers = self._watching()
        # One that comes back starts afresh, wherever it is by then.
        had_region = self.observers.has_region[observers]
        self.observers.has_region[:] = False
        self.observers.has_region[observers] = had_region
        if len(observers):
            anchors = self.scene.entities.anchors
            move_regions(
                self.observers, observers, anchors, now, to_ticks(settings.region_interval)
            )
            if len(observers := observers[self.observers.has_region[observers]]):
                regions = self.observers.take(observers)
                inside, close = self._range_finder.find(regions, anchors, self.scene.places_version)
        state = np.where(inside, TRANSITIONS[:, Event.ENTERED][state], state)
        activators.state[slots] = np.where(close, state, TRANSITIONS[:, Event.LEFT][state])

    def wake(self, pulses: Pulses, rows: Pairs, now: int) -> None:
        """Count the vote of each delivery whose handler wakes its object."""
        entities = self.scene.entities
        if not (entities.handlers.has("wakes_for") and rows.size):
            return
        self._refresh()
        rows = rows.keep(entities.handlers.wakes_for[rows.handler] > 0)
        owner = self.ballot.activators_above(
            entities.anchors, entities.listeners.anchor[rows.listener]
        )
        rows, slots = rows.keep(owner != NO_ACTIVATOR), self.ballot.activators[owner[owner >= 0]]
        until = now + spans_to_ticks(entities.handlers.wakes_for[rows.handler])
        np.maximum.at(self.activators.woken_until, slots, until)
        longest = until == self.activators.woken_until[slots]
        self.activators.woken_by[slots[longest]] = pulses.type[rows.pulse[longest]]

    def verdict(self, now: int) -> Verdict:
        self._refresh()
        ballot, slots = self.ballot, self.ballot.activators
        rows = np.arange(len(slots))
        unwoken = SITUATION_OF[self.activators.state[slots]]
        woken = self.activators.woken_until[slots] > now
        situation = unwoken | woken * NEAR
        awake_anyway = ballot.active[rows, unwoken]
        by_sight_alone = ballot.active[:-1, VISIBLE] & ~ballot.active[rows, unwoken & NEAR]
        reason = np.where(by_sight_alone, WakeReason.VISIBLE.value, WakeReason.IN_RANGE.value)
        reason[ballot.active[:-1, 0]] = WakeReason.ALWAYS
        reason = np.where(awake_anyway, reason, woken * WakeReason.PING.value)
        return Verdict(situation, awake_anyway | woken, ballot.ai[rows, situation], reason)

    def tell(self, table: DeliveryTable, now: int) -> None:
        self._refresh()
        slots = self.ballot.activators
        if not (len(slots) or self._is_stale):
            return
        verdict = self.verdict(now)
        told = verdict.situation | verdict.ai_active << 2 | verdict.reason << 3
        changed = (told != self.activators.told[slots]).nonzero()[0]
        if len(changed):
            self.activators.told[slots[changed]] = told[changed]
            self.activators.active[slots[changed]] = verdict.active[changed]
            table.activations = Activations(
                index=slots[changed],
                active=verdict.active[changed],
                ai_active=verdict.ai_active[changed],
                reason=verdict.reason[changed],
            )
        if len(changed) or self._is_stale:
            self._is_stale = False
            slots = self.ballot.components
            flags = self.ballot.component_flags(verdict.situation, verdict.active)
            if len(changed := (flags != self.components.told[slots]).nonzero()[0]):
                self.components.told[slots[changed]] = flags[changed]
                table.votes = Votes(index=slots[changed], flags=flags[changed])

    def awake_count(self) -> int:
        self._refresh()
        return int(self.activators.active[self.ballot.activators].sum())

    def regions(self) -> Regions:
        slots = self._watching()
        rows = self.observers.take(slots[self.observers.has_region[slots]])
        return Regions(centre=rows.centre, radius=rows.radius, space=rows.region_space)

    def _watching(self) -> Ints:
        observers = self.observers
        if not len(slots := observers.used_indices()):
            return NO_INTS
        present = self.scene.entities.anchors.are_present(observers.anchor[slots])
        return slots.compress(observers.enabled[slots] & present)

    def _refresh(self) -> None:
        if self._versions != (versions := (self.activators.version, self.components.version)):
            self._versions, self._is_stale = versions, True
            anchors = self.scene.entities.anchors
            self.ballot = Ballot(self.activators, self.components, anchors)
            slots = self.activators.anchor[self.ballot.activators] & INDEX_MASK
            self._polled = slots[anchors.polled[slots]]
            self._range_finder = RangeFinder(slots)
