"""When pings start, pulse and end. A step looks at no ping that waits in a queue."""

from __future__ import annotations

import numpy as np

from ...protocol.clock import FOREVER, spans_to_ticks
from ...protocol.columns import NO_INTS, Bools, Ints, all_true
from ...protocol.commands import Emit
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.replies import Followed
from ..tables.anchors import Anchors
from ..tables.pings import Phase, Pings


class _IdList:
    """Ids of pings, which may have ended since they were added."""

    def __init__(self, pings: Pings) -> None:
        self._pings = pings
        self._parts: list[Ints] = []
        self._size = 0

    def __bool__(self) -> bool:
        return bool(self._parts)

    def add(self, ids: Ints) -> None:
        if len(ids):
            self._parts.append(ids)
            self._size += len(ids)
            if self._size > 2 * self._pings.size:
                self.add(self._pings.id[self.take_indices()])

    def take_indices(self) -> Ints:
        """Empty the list, and return the slots of those that are still live."""
        if not self._parts:
            return NO_INTS
        ids = self._parts[0] if len(self._parts) == 1 else np.concatenate(self._parts)
        self._parts, self._size = [], 0
        return self._pings.indices_of(ids)


class Schedule:
    def __init__(self, pings: Pings) -> None:
        self.pings = pings
        self._arriving = _IdList(pings)
        self._timed = _IdList(pings)
        self._followers = _IdList(pings)
        self._earliest_due = FOREVER
        self._check_sources = True

        slots = pings.indices_by_age()
        if len(slots):
            self._arriving.add(pings.id[slots[pings.phase[slots] == Phase.ARRIVING]])
            self._set_timers(slots[pings.phase[slots] == Phase.TIMED])
            self._followers.add(pings.id[slots[pings.follows_source[slots]]])

    def emit(self, rows: Emit) -> None:
        pings = self.pings
        slots = pings.put(rows)
        self._arriving.add(rows.id)
        if rows.has("duration"):
            pings.span[slots] = spans_to_ticks(rows.duration)
            self._check_sources |= bool(pings.are_endless(slots).any())
        if rows.has("interval"):
            pings.period[slots] = spans_to_ticks(rows.interval)
        if rows.has("follows_source"):
            self._followers.add(rows.id[rows.follows_source])

    def is_idle(self, now: int) -> bool:
        """Whether no ping is to be admitted, pulsed, moved or ended."""
        if self._arriving or self._followers or now >= self._earliest_due:
            return False
        return not (self._check_sources and self.pings.has("span"))

    def sources_changed(self) -> None:
        self._check_sources = True

    def orphans(self, anchors: Anchors) -> Ints:
        """Cut short the endless pings whose source is gone. Returns those that end at once."""
        pings = self.pings
        if not (self._check_sources and pings.has("span")):
            return NO_INTS
        self._check_sources = False
        slots: Ints = ((pings.span == FOREVER) & (pings.id != NO_ID)).nonzero()[0]
        sources = pings.source[slots]
        slots = slots.compress((sources != NO_ID) & ~anchors.are_present(sources))
        pings.span[slots] = 0  # A first pulse, or one that waits, is still owed.
        owed_nothing: Bools = (pings.count[slots] > 0) & (pings.phase[slots] == Phase.TIMED)
        return slots.compress(owed_nothing)

    def admit(self, now: int) -> Ints:
        """Start the pings emitted since the last step, and return their slots."""
        pings = self.pings
        slots = self._arriving.take_indices()
        if len(slots):
            start = now + spans_to_ticks(pings.delay[slots]) if pings.has("delay") else now
            pings.start[slots] = pings.due[slots] = start
            pings.place_in_line[slots] = pings.id.take(slots)
        return slots

    def fall_due(self, now: int, admitted: Ints) -> tuple[Ints, Ints]:
        """The pings whose next pulse is due, and those that turn out to have none left."""
        pings = self.pings
        if now < self._earliest_due and not pings.has("delay"):
            return admitted, NO_INTS
        slots = admitted
        if now >= self._earliest_due:
            self._earliest_due = FOREVER
            timed = self._timed.take_indices()
            slots = np.concatenate([timed[pings.phase[timed] == Phase.TIMED], admitted])
        is_due = pings.due[slots] <= now
        self._set_timers(slots[~is_due])
        slots = slots[is_due]

        # A ping with no interval can't know that it is over until a step finds it too old.
        every_step = (pings.period[slots] == 0) & (pings.count[slots] > 0)
        pings.due[slots[every_step]] = now
        over = every_step & (now - pings.start[slots] >= pings.span[slots])
        return slots[~over], slots[over]

    def advance(self, slots: Ints, now: int) -> Bools:
        """Note that these pings have pulsed. Returns which of them have no pulse left."""
        pings = self.pings
        if pings.has("span") or pings.has("occluded"):
            pings.count[slots] += 1
        if not pings.has("span"):
            return all_true(len(slots))
        start, period = pings.start[slots], pings.period[slots]
        age = now - start
        # The first multiple of the period after now, so that missed pulses collapse into this one.
        next_age = np.where(period > 0, (age // np.maximum(period, 1) + 1) * period, age)
        last: Bools = next_age >= pings.span[slots]
        pings.due[slots] = start + next_age
        self._set_timers(slots[~last])
        return last

    def followers(self, anchors: Anchors) -> tuple[Ints, Ints]:
        """The slots of the pings that follow a source with a place, and of those sources."""
        if not self._followers:
            return NO_INTS, NO_INTS
        slots = self._followers.take_indices()
        self._followers.add(self.pings.id[slots])
        slots = slots[anchors.are_present(self.pings.source[slots]) & self.pings.placed[slots]]
        sources = self.pings.source[slots] & INDEX_MASK
        placed = anchors.placed[sources]
        return slots[placed], sources[placed]

    def follow(self, anchors: Anchors, slots: Ints, sources: Ints) -> Followed | None:
        pings = self.pings
        pings.space[slots] = anchors.space[sources]
        places = anchors.position[sources]
        moved = (places != pings.position[slots]).any(axis=1) & ~np.isnan(places[:, 0])
        if not moved.any():
            return None
        pings.position[slots[moved]] = places[moved]
        return Followed(id=pings.id[slots[moved]], position=places[moved])

    def _set_timers(self, slots: Ints) -> None:
        if len(slots):
            self.pings.phase[slots] = Phase.TIMED
            self._timed.add(self.pings.id[slots])
            self._earliest_due = min(self._earliest_due, int(self.pings.due[slots].min()))
