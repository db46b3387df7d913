"""The live pings from emit to end: when each starts, pulses and ends.

A step looks at no ping that waits in a queue, and calls on no part that no ping needs.
"""

from collections.abc import Callable

import numpy as np

from ...protocol.clock import FOREVER, spans_to_ticks
from ...protocol.columns import NO_INTS, Bools, Ints, all_true
from ...protocol.commands import Emit, Refuse, ReshapePings, Respond
from ...protocol.enums import Ending, Response
from ...protocol.ids import INDEX_MASK, NO_ID
from ..tables.pairs import Pulses
from ..tables.pings import Phase, Pings
from ..tables.scene import Scene
from .following import Followers
from .hub import Hub
from .merging import Merger
from .ray_queue import RayQueue
from .watchdog import STEPS_A_LOOK, Watchdog


class _IdList:
    """Ids of pings, which may have ended since they were added."""

    def __init__(self, pings: Pings) -> None:
        self.size = 0
        self._pings = pings
        self._parts: list[Ints] = []

    def add(self, ids: Ints) -> None:
        if len(ids):
            self._parts.append(ids)
            self.size += len(ids)
            if self.size > 2 * self._pings.size:
                self.add(self._pings.id[self.take_indices()])

    def take_indices(self) -> Ints:
        """Empty the list, and return the indices of those that are still live."""
        if not self._parts:
            return NO_INTS
        ids = self._parts[0] if len(self._parts) == 1 else np.concatenate(self._parts)
        self._parts, self.size = [], 0
        indices = ids & INDEX_MASK
        return indices.compress(self._pings.id[indices] == ids)


class Schedule:
    """Pings are given by their indices in the table."""

    def __init__(self, scene: Scene, pings: Pings) -> None:
        self.pings = pings
        self.ray_queue = RayQueue()
        self.watchdog = Watchdog()
        self.on_end: Callable[[int, Ints, Ending], None] | None = None
        """Told the time, the ids and the reason."""
        self._scene = scene
        self.read_table()

    def read_table(self) -> None:
        """Start from the pings that the table holds, with a new hub."""
        pings, indices = self.pings, self.pings.indices_by_age()
        self.hub, self._merger = Hub(pings), Merger(pings)
        self._arriving, self._timed, self._followers = (_IdList(pings) for _ in range(3))
        self._earliest_due = FOREVER
        self._check_sources = True
        if len(indices):
            self._arriving.add(pings.id[indices[pings.phase[indices] == Phase.ARRIVING]])
            self._set_timers(indices[pings.phase[indices] == Phase.TIMED])
            self.hub.hold(indices[pings.phase[indices] == Phase.QUEUED], now=0)
            self._followers.add(pings.id[indices[pings.follows_source[indices]]])

    def emit(self, rows: Emit) -> None:
        pings = self.pings
        indices = pings.put(rows)
        self._arriving.add(rows.id)
        if rows.has("duration"):
            spans = pings.span[indices] = spans_to_ticks(rows.duration)
            self._check_sources |= FOREVER in spans
        if rows.has("interval"):
            pings.period[indices] = spans_to_ticks(rows.interval)
        if rows.has("follows_source"):
            self._followers.add(rows.id[rows.follows_source])

    def refuse(self, refusals: Refuse, warnings: list[str]) -> None:
        for name, count in zip(refusals.category, refusals.count.tolist(), strict=True):
            self.hub.category(name).refusals += count
        warnings += self.watchdog.refused(self._scene.entities.types, refusals)

    def sources_changed(self) -> None:
        self._check_sources = True

    def reshape(self, rows: ReshapePings) -> None:
        pings, rows = self.pings, rows.keep(self.pings.holds(rows.id))
        indices = rows.id & INDEX_MASK
        pings.position[indices], pings.radius[indices] = rows.position, rows.radius
        if rows.has("source"):
            pings.source[indices], pings.space[indices] = rows.source, rows.space
            self._merger = Merger(pings)

    def respond(self, rows: Respond, now: int) -> None:
        scene = self._scene
        rows = rows.keep(self.pings.holds(rows.ping))
        if not rows.size:
            return
        self.pings.answered[rows.ping & INDEX_MASK] = True
        consumed = rows.response == Response.CONSUME
        done = consumed | (rows.response == Response.ACKNOWLEDGE)
        done &= scene.entities.responders.holds(rows.responder)
        consumed &= scene.entities.listeners.holds(rows.head)
        scene.acknowledged = scene.acknowledged.adding(rows.ping[done], rows.responder[done])
        scene.closed = scene.closed.adding(rows.ping[consumed], rows.head[consumed])
        claimed = np.unique(rows.ping[rows.response == Response.CLAIM])
        self.end(claimed & INDEX_MASK, Ending.CLAIMED, now)

    def cancel(self, ids: Ints, now: int) -> None:
        self.end(self.pings.indices_of(ids), Ending.CANCELLED, now)

    def begin_step(self, now: int, warnings: list[str]) -> tuple[Ints, Ints]:
        """The pings that pulse now, and the ids of those that end with no pulse."""
        pings, hub, ended = self.pings, self.hub, []
        if self._check_sources and pings.has("span") and len(orphans := self._orphans()):
            ended.append(self.end(orphans[~self._linger(orphans)], Ending.ORPHANED, now))
        due = self._admit(now)
        self._watch(due, warnings)
        if now >= self._earliest_due or pings.has("delay"):
            due, over = self._fall_due(now, due)
            if len(over):
                ended.append(self.end(over[~self._linger(over)], Ending.FINISHED, now))
        if pings.has("merges") and len(replaced := self._merger.merge(due)):
            ended.append(self.end(replaced, Ending.MERGED, now))
            due = due[pings.id[due] != NO_ID]
        if hub.has_budgets or hub.queues:
            hub.hold(due, now)
            due = hub.take_turns(now)
        return self._in_order(due), np.sort(np.concatenate(ended)) if ended else NO_INTS

    def idle_until(self) -> int:
        """The earliest time at which a step has anything to do."""
        is_busy = self._arriving.size or self._followers.size or self.ray_queue.waiting.size
        if is_busy or self.hub.queues or (self._check_sources and self.pings.has("span")):
            return 0
        return self._earliest_due

    def idle(self, steps: int, warnings: list[str]) -> None:
        """In place of steps before `idle_until`, in which the watchdog's looks are all alike."""
        watchdog = self.watchdog
        if watchdog.steps % STEPS_A_LOOK + steps >= STEPS_A_LOOK:
            warnings += watchdog.look(self._scene.entities.types, self.pings, self.hub)
        watchdog.steps += steps

    def add_carried(self, due: Ints) -> tuple[Ints, Bools | None]:
        """Add the pings whose pairs wait for rays, and say which: None if no wall matters."""
        pings, queue = self.pings, self.ray_queue
        if not pings.has("occluded") or not (queue.waiting.size or pings.occluded[due].any()):
            return due, None
        every = self._in_order(np.union1d(due, queue.pings_in_front() & INDEX_MASK))
        return every, ~np.isin(every, due)

    def followers(self) -> Followers | None:
        if not self._followers.size:
            return None
        indices = self._followers.take_indices()
        self._followers.add(self.pings.id[indices])
        return Followers(self.pings, indices, self._scene.entities.anchors)

    def pulses(self, indices: Ints, carried: Bools | None = None) -> Pulses:
        columns = {
            name: values.take(indices, 0)
            for name, values in vars(self.pings).items()
            if name in Pulses.declared
        }
        pulses = Pulses.of(len(indices), columns)
        if carried is not None:
            pulses.carried = carried
            pulses.count -= carried
        return pulses

    def end_step(self, indices: Ints, carried: Bools | None, count: int, now: int) -> Bools:
        """The first `count` pings have pulsed, and the rest wait. Returns which of those ended."""
        ran = indices[:count]
        if count < len(indices):
            left = indices[count:]
            self.hub.hold(left if carried is None else left[~carried[count:]], now)
        if carried is None:
            last = self._advance(ran, now)
        else:
            last, fresh = self.pings.phase[ran] == Phase.LINGERING, ~carried[:count]
            last[fresh] = self._advance(ran[fresh], now)
            last[last] = ~self._linger(ran[last])
        self.end(ran[last], Ending.FINISHED, now)
        return last

    def end(self, indices: Ints, why: Ending, now: int) -> Ints:
        """End these pings, and return their ids."""
        if not len(indices):
            return NO_INTS
        pings, scene, ids = self.pings, self._scene, self.pings.id[indices]
        if self.hub.queues:
            self.hub.forget(indices)
        if pings.has("answered") and len(answered := indices[pings.answered[indices]]):
            scene.acknowledged = scene.acknowledged.without_pings(answered)
            scene.closed = scene.closed.without_pings(answered)
        if scene.served.keys.size:
            scene.served = scene.served.without_pings(indices)
        if self.ray_queue.waiting.size:
            self.ray_queue.forget_pings(ids)
        pings.id[indices] = NO_ID
        if self.on_end:
            self.on_end(now, ids, why)
        return ids

    def _orphans(self) -> Ints:
        """Cut short the endless pings whose source is gone. Returns those that end at once."""
        pings, anchors = self.pings, self._scene.entities.anchors
        self._check_sources = False
        indices: Ints = ((pings.span == FOREVER) & (pings.id != NO_ID)).nonzero()[0]
        sources = pings.source[indices]
        indices = indices.compress((sources != NO_ID) & ~anchors.are_present(sources))
        pings.span[indices] = 0  # A first pulse, or one that waits, is still owed.
        owed_nothing: Bools = (pings.count[indices] > 0) & (pings.phase[indices] == Phase.TIMED)
        return indices.compress(owed_nothing)

    def _admit(self, now: int) -> Ints:
        """Start the pings emitted since the last step."""
        pings, indices = self.pings, self._arriving.take_indices()
        if len(indices):
            start = now + spans_to_ticks(pings.delay[indices]) if pings.has("delay") else now
            pings.start[indices] = pings.due[indices] = start
            pings.place_in_line[indices] = pings.id[indices]
        return indices

    def _watch(self, admitted: Ints, warnings: list[str]) -> None:
        watchdog, types = self.watchdog, self._scene.entities.types
        if watchdog.trails or self.pings.has("echo"):
            warnings += watchdog.follow_echoes(types, self.pings, admitted)
        watchdog.steps += 1
        if watchdog.steps % STEPS_A_LOOK == 0:
            warnings += watchdog.look(types, self.pings, self.hub)

    def _fall_due(self, now: int, admitted: Ints) -> tuple[Ints, Ints]:
        """The pings whose next pulse is due, and those that turn out to have none left."""
        pings, indices = self.pings, admitted
        if now >= self._earliest_due:
            self._earliest_due = FOREVER
            timed = self._timed.take_indices()
            indices = np.concatenate([timed[pings.phase[timed] == Phase.TIMED], admitted])
        is_due = pings.due[indices] <= now
        self._set_timers(indices[~is_due])
        indices = indices[is_due]

        # A ping with no interval can't know that it is over until a step finds it too old.
        every_step = (pings.period[indices] == 0) & (pings.count[indices] > 0)
        pings.due[indices[every_step]] = now
        over = every_step & (now - pings.start[indices] >= pings.span[indices])
        return indices[~over], indices[over]

    def _in_order(self, indices: Ints) -> Ints:
        if len(indices) <= 1:
            return indices
        pings = self.pings
        keys = [pings.place_in_line[indices], pings.due[indices]]
        if pings.has("priority"):
            keys.append(-pings.priority[indices])
        return indices[np.lexsort(keys)]

    def _advance(self, indices: Ints, now: int) -> Bools:
        """Note that these pings have pulsed. Returns which of them have no pulse left."""
        pings = self.pings
        if pings.has("span") or pings.has("occluded"):
            pings.count[indices] += 1
        if not pings.has("span"):
            return all_true(len(indices))
        start, period = pings.start[indices], pings.period[indices]
        age = now - start
        # The first multiple of the period after now, so that missed pulses collapse into this one.
        next_age = np.where(period > 0, (age // np.maximum(period, 1) + 1) * period, age)
        last: Bools = next_age >= pings.span[indices]
        pings.due[indices] = start + next_age
        self._set_timers(indices[~last])
        return last

    def _linger(self, indices: Ints) -> Bools:
        """Of pings with no pulse left, keep those whose pairs wait for rays. Returns which."""
        lingers = self.ray_queue.hold_up(self.pings.id[indices])
        self.pings.phase[indices[lingers]] = Phase.LINGERING
        return lingers

    def _set_timers(self, indices: Ints) -> None:
        if len(indices):
            self.pings.phase[indices] = Phase.TIMED
            self._timed.add(self.pings.id[indices])
            self._earliest_due = min(self._earliest_due, int(self.pings.due[indices].min()))
