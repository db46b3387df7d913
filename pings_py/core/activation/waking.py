"""Decides who is awake, and tells the host what has changed."""

from typing import NamedTuple

import numpy as np

from ...protocol.clock import spans_to_ticks, to_ticks
from ...protocol.columns import NO_INTS, Bools, Ints
from ...protocol.commands import Configure
from ...protocol.enums import WakeReason
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Activations, DeliveryTable, Regions, Votes
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .regions import RangeFinder, move_regions
from .states import IS_SEEN, NEAR, SITUATION_OF, TRANSITIONS, VISIBLE, Event
from .tables import Activators, Components, Observers
from .vote_table import NO_ACTIVATOR, VoteTable


class Verdict(NamedTuple):
    """For each of the vote table's activators."""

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

    def parents_changed(self) -> None:
        self._versions = (-1, -1)

    @property
    def votes(self) -> VoteTable:
        """Made again, with what hangs on it, when the activators or components have changed."""
        if self._versions != (versions := (self.activators.version, self.components.version)):
            self._versions, self._is_stale = versions, True
            anchors = self.scene.entities.anchors
            self._votes = VoteTable(self.activators, self.components, anchors)
            indices = self.activators.anchor[self._votes.activators] & INDEX_MASK
            self._polled = indices[anchors.polled[indices]]
            self._range_finder = RangeFinder(indices)
        return self._votes

    def has_work(self) -> bool:
        """Whether a step may change who is awake, or has votes to tell of."""
        return len(self.votes.activators) > 0 or self._is_stale

    def polled_anchors(self) -> list[Ints]:
        if not len(self.votes.activators) or not len(observers := self._watching()):
            return []
        anchors = self.observers.anchor[observers] & INDEX_MASK
        return [self._polled, anchors[self.scene.entities.anchors.polled[anchors]]]

    def observe(self, before: int, now: int, settings: Configure) -> None:
        """Put the events of the time from `before` to `now` through the table of states."""
        activators, indices = self.activators, self.votes.activators
        if not len(indices):
            return
        state = activators.state[indices]
        on_screen = activators.on_screen[indices]
        activators.seen_at[indices[IS_SEEN[state] & ~on_screen]] = before
        state = TRANSITIONS[
            state, np.where(on_screen, Event.ON_SCREEN.value, Event.OFF_SCREEN.value)
        ]
        timed_out = now - activators.seen_at[indices] >= to_ticks(settings.visibility_timeout)
        state = np.where(timed_out, TRANSITIONS[:, Event.TIMED_OUT][state], state)

        inside = close = np.zeros(len(indices), bool)
        observers = self._watching()
        # One that comes back starts afresh, wherever it is by then.
        had_region = self.observers.has_region[observers]
        self.observers.has_region[:] = False
        self.observers.has_region[observers] = had_region
        if len(observers):
            anchors, wait = self.scene.entities.anchors, to_ticks(settings.region_interval)
            move_regions(self.observers, observers, anchors, now, wait)
            if len(observers := observers[self.observers.has_region[observers]]):
                regions = self.observers.take(observers)
                inside, close = self._range_finder.find(regions, anchors, self.scene.places_version)
        state = np.where(inside, TRANSITIONS[:, Event.ENTERED][state], state)
        activators.state[indices] = np.where(close, state, TRANSITIONS[:, Event.LEFT][state])

    def wake(self, pulses: Pulses, rows: Pairs, now: int) -> None:
        """Count the vote of each delivery whose handler wakes its object."""
        entities = self.scene.entities
        rows = rows.keep(entities.handlers.wakes_for[rows.handler] > 0)
        owner = self.votes.activators_above(
            entities.anchors, entities.listeners.anchor[rows.listener]
        )
        rows, indices = rows.keep(owner != NO_ACTIVATOR), self.votes.activators[owner[owner >= 0]]
        until = now + spans_to_ticks(entities.handlers.wakes_for[rows.handler])
        np.maximum.at(self.activators.woken_until, indices, until)
        longest = until == self.activators.woken_until[indices]
        self.activators.woken_by[indices[longest]] = pulses.type[rows.pulse[longest]]

    def verdict(self, now: int) -> Verdict:
        votes, indices = self.votes, self.votes.activators
        rows = np.arange(len(indices))
        unwoken = SITUATION_OF[self.activators.state[indices]]
        woken = self.activators.woken_until[indices] > now
        situation = unwoken | woken * NEAR
        awake_anyway = votes.active[rows, unwoken]
        by_sight_alone = votes.active[:-1, VISIBLE] & ~votes.active[rows, unwoken & NEAR]
        reason = np.where(by_sight_alone, WakeReason.VISIBLE.value, WakeReason.IN_RANGE.value)
        reason[votes.active[:-1, 0]] = WakeReason.ALWAYS
        reason = np.where(awake_anyway, reason, woken * WakeReason.PING.value)
        return Verdict(situation, awake_anyway | woken, votes.ai[rows, situation], reason)

    def tell(self, table: DeliveryTable, now: int) -> None:
        indices = self.votes.activators
        if not (len(indices) or self._is_stale):
            return
        verdict = self.verdict(now)
        told = verdict.situation | verdict.ai_active << 2 | verdict.reason << 3
        changed = (told != self.activators.told[indices]).nonzero()[0]
        if len(changed):
            self.activators.told[indices[changed]] = told[changed]
            self.activators.active[indices[changed]] = verdict.active[changed]
            table.activations = Activations(
                index=indices[changed],
                active=verdict.active[changed],
                ai_active=verdict.ai_active[changed],
                reason=verdict.reason[changed],
            )
        if len(changed) or self._is_stale:
            self._is_stale = False
            indices = self.votes.components
            flags = self.votes.component_flags(verdict.situation, verdict.active)
            if len(changed := (flags != self.components.told[indices]).nonzero()[0]):
                self.components.told[indices[changed]] = flags[changed]
                table.votes = Votes(index=indices[changed], flags=flags[changed])

    def awake_count(self) -> int:
        return int(self.activators.active[self.votes.activators].sum())

    def regions(self) -> Regions:
        indices = self._watching()
        rows = self.observers.take(indices[self.observers.has_region[indices]])
        return Regions(centre=rows.centre, radius=rows.radius, space=rows.region_space)

    def _watching(self) -> Ints:
        observers = self.observers
        if not len(indices := observers.used_indices()):
            return NO_INTS
        present = self.scene.entities.anchors.are_present(observers.anchor[indices])
        return indices.compress(observers.enabled[indices] & present)
