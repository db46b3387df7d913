"""Decides who is awake, and tells the host what has changed."""

import numpy as np

from ...protocol.clock import spans_to_ticks, to_ticks
from ...protocol.columns import Ints, column, indices_where, kept
from ...protocol.commands import Configure
from ...protocol.enums import WakeReason
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import ACTIVE_FLAG, Activations, DeliveryTable, Regions, Votes
from ...protocol.typed import (
    Int,
    flags,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    new_float64s,
    take_rows,
)
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .regions import RangeFinder, are_watching, move_regions, polled_among
from .states import IS_SEEN, NEAR, SITUATION_OF, TRANSITIONS, VISIBLE, Event
from .tables import Activators, Components, Observers
from .vote_table import NO_ACTIVATOR, VoteTable

_VISIBLE: Int = VISIBLE
_NEAR: Int = NEAR
_EVENTS: Int = len(Event)
_ON_SCREEN: Int = Event.ON_SCREEN
_OFF_SCREEN: Int = Event.OFF_SCREEN
_TIMED_OUT: Int = Event.TIMED_OUT
_ENTERED: Int = Event.ENTERED
_LEFT: Int = Event.LEFT
_ASLEEP: Int = WakeReason.ASLEEP
_BY_PING: Int = WakeReason.PING
_ACTIVE_FLAG: Int = ACTIVE_FLAG
_NO_ACTIVATOR: Int = NO_ACTIVATOR


class Verdict(Activations):
    """For each of the vote table's activators."""

    situation: Ints = column(np.int32)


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
        if not len(self.votes.activators):
            return []
        observers, anchors = self.observers, self.scene.entities.anchors
        watching = indices_where(are_watching(observers, anchors))
        return [self._polled, polled_among(observers, watching, anchors)] if len(watching) else []

    def observe(self, before: Int, now: Int, settings: Configure) -> None:
        """Put the events of the time from `before` to `now` through the table of states."""
        activators, indices, scene = self.activators, self.votes.activators, self.scene
        if not len(indices):
            return
        observers, anchors = self.observers, scene.entities.anchors
        regions = move_regions(observers, anchors, now, to_ticks(settings.region_interval))
        inside, close = self._range_finder.find(observers, regions, anchors, scene.places_version)
        timeout: Int = to_ticks(settings.visibility_timeout)
        index_of, is_inside, is_close = int64s(indices), flags(inside), flags(close)
        states, seen_at = int32s(activators.state), int64s(activators.seen_at)
        on_screen, is_seen, after = flags(activators.on_screen), flags(IS_SEEN), int32s(TRANSITIONS)
        for row in range(len(index_of)):
            index = index_of[row]
            state = states[index]
            if is_seen[state] and not on_screen[index]:
                seen_at[index] = before
            state = after[_EVENTS * state + (_ON_SCREEN if on_screen[index] else _OFF_SCREEN)]
            if now - seen_at[index] >= timeout:
                state = after[_EVENTS * state + _TIMED_OUT]
            if is_inside[row]:
                state = after[_EVENTS * state + _ENTERED]
            elif not is_close[row]:
                state = after[_EVENTS * state + _LEFT]
            states[index] = state

    def wake(self, pulses: Pulses, rows: Pairs, now: Int) -> None:
        """Count the vote of each delivery whose handler wakes its object."""
        entities, votes, activators = self.scene.entities, self.votes, self.activators
        spans = new_float64s(rows.size)
        seconds, wakes_for = float64s(spans), float64s(entities.handlers.wakes_for)
        handler, listener, pulse = int32s(rows.handler), int64s(rows.listener), int64s(rows.pulse)
        for row in range(len(handler)):
            seconds[row] = wakes_for[handler[row]]
        spans_in_ticks = spans_to_ticks(spans)
        ticks, kind = int64s(spans_in_ticks), int64s(pulses.type)
        anchor_of, index_of = int64s(entities.listeners.anchor), int64s(votes.activators)
        woken_until, woken_by = int64s(activators.woken_until), int64s(activators.woken_by)
        for row in range(len(ticks)):
            if ticks[row] > 0:
                owner: Int = votes.activator_above(entities.anchors, anchor_of[listener[row]])
                if owner != _NO_ACTIVATOR and now + ticks[row] >= woken_until[index_of[owner]]:
                    woken_until[index_of[owner]] = now + ticks[row]
                    woken_by[index_of[owner]] = kind[pulse[row]]

    def verdict(self, now: Int) -> Verdict:
        votes, activators = self.votes, self.activators
        verdict = Verdict.of(len(votes.activators), {})
        index, active, ai_active = (
            int32s(verdict.index),
            flags(verdict.active),
            flags(verdict.ai_active),
        )
        reason, situation = int32s(verdict.reason), int32s(verdict.situation)
        index_of, ai_in, reason_in = (
            int64s(votes.activators),
            flags(votes.ai),
            int32s(votes.reasons),
        )
        state, woken_until = int32s(activators.state), int64s(activators.woken_until)
        situation_of = int32s(SITUATION_OF)
        for row in range(len(index_of)):
            index[row] = index_of[row]
            situation[row] = situation_of[state[index[row]]]
            reason[row] = reason_in[4 * row + situation[row]]
            if woken_until[index[row]] > now:
                situation[row] |= _NEAR
                if reason[row] == _ASLEEP:
                    reason[row] = _BY_PING
            active[row] = reason[row] != _ASLEEP
            ai_active[row] = ai_in[4 * row + situation[row]]
        return verdict

    def tell(self, table: DeliveryTable, now: int) -> None:
        if not self.has_work():
            return
        verdict = self.verdict(now)
        if len(changed := _note_news(self.activators, verdict)):
            table.activations = verdict.take_as(Activations, changed)
        if len(changed) or self._is_stale:
            self._is_stale = False
            votes = _changed_votes(self.components, self.votes, verdict)
            if votes.size:
                table.votes = votes

    def awake_count(self) -> int:
        return int(self.activators.active[self.votes.activators].sum())

    def regions(self) -> Regions:
        observers = self.observers
        watching = are_watching(observers, self.scene.entities.anchors)
        rows = observers.take(indices_where(watching & observers.has_region))
        return Regions(centre=rows.centre, radius=rows.radius, space=rows.region_space)


@native
def _note_news(activators: Activators, verdict: Verdict) -> Ints:
    """The rows of the verdict that the host hasn't heard yet, and is now taken to have."""
    news = new_flags(verdict.size)
    index, active, ai_active = (
        int32s(verdict.index),
        flags(verdict.active),
        flags(verdict.ai_active),
    )
    reason, situation, is_news = int32s(verdict.reason), int32s(verdict.situation), flags(news)
    told, told_active = int32s(activators.told), flags(activators.active)
    for row in range(len(index)):
        packed = situation[row] | ai_active[row] << 2 | reason[row] << 3
        is_news[row] = packed != told[index[row]]
        if is_news[row]:
            told[index[row]], told_active[index[row]] = packed, active[row]
    return indices_where(news)


@native
def _changed_votes(components: Components, votes: VoteTable, verdict: Verdict) -> Votes:
    """Likewise for the components' flags."""
    news = new_flags(len(votes.components))
    index_of, owner_of, in_tree = (
        int64s(votes.components),
        int64s(votes.owner),
        flags(votes.in_tree),
    )
    situation, active = int32s(verdict.situation), flags(verdict.active)
    flags_in, told, is_news = int32s(votes.flags), int32s(components.told), flags(news)
    for row in range(len(index_of)):
        owner = owner_of[row]
        if not in_tree[row]:
            packed = 0
        elif owner == _NO_ACTIVATOR:
            packed = flags_in[4 * row + (_VISIBLE | _NEAR)] | _ACTIVE_FLAG
        else:
            packed = flags_in[4 * row + situation[owner]] | active[owner] * _ACTIVE_FLAG
        is_news[row] = packed != told[index_of[row]]
        told[index_of[row]] = packed
    changed = kept(votes.components, news)
    return Votes(index=changed, flags=take_rows(components.told, changed))
