"""The live pings from emit to end: which of them pulse in a step, and which end.

A step looks at no ping that waits in a queue, and calls on no part that no ping needs.
"""

from collections.abc import Callable

import numpy as np

from ...protocol.clock import FOREVER
from ...protocol.columns import NO_INTS, Bools, Ints, kept
from ...protocol.commands import Emit, Refuse, ReshapePings, Respond
from ...protocol.enums import Ending
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.typed import Bool, Int, flags, int64s, native, put_rows, repeat_row, take_rows
from ..tables.pairs import Pulses
from ..tables.pings import Phase, Pings
from ..tables.scene import Scene
from .answers import note_responses
from .following import Followers, cut_orphans_short
from .hub import Hub
from .merging import Merger
from .ray_queue import RayQueue
from .timers import Clocks, PingList, Timers
from .watchdog import STEPS_A_LOOK, Watchdog

_FOREVER: Int = FOREVER
_STEPS_A_LOOK: Int = STEPS_A_LOOK
_NO_ID: Int = NO_ID
_FINISHED = Ending.FINISHED
_FALSE = np.zeros(1, bool)


@native
class Schedule:
    """Pings are given by their indices in the table."""

    pings: Pings
    hub: Hub
    ray_queue: RayQueue
    watchdog: Watchdog
    on_end: Callable[[int, Ints, Ending], None] | None
    """Told the time, the ids and the reason."""
    _scene: Scene
    _clocks: Clocks
    _timers: Timers
    _merger: Merger
    _followers: PingList
    _following: Followers | None
    _followed_version: Int
    _followed_count: Int
    _check_sources: Bool

    def __init__(self, scene: Scene, pings: Pings) -> None:
        self.pings, self._scene = pings, scene
        self.ray_queue = RayQueue()
        self.watchdog = Watchdog()
        self.on_end = None
        self.read_table()

    def read_table(self) -> None:
        """Start from the pings that the table holds, with a new hub."""
        pings, indices = self.pings, self.pings.indices_by_age()
        self.hub, self._merger, self._clocks = Hub(pings), Merger(pings), Clocks(pings)
        self._timers, self._followers = Timers(self._clocks, indices), PingList(self._clocks)
        self._following = None
        self._check_sources = True
        if len(indices):
            self.hub.hold(indices[pings.phase[indices] == Phase.QUEUED], now=0)
            self._followers.extend(pings.id[indices[pings.follows_source[indices]]])

    @native
    def emit(self, rows: Emit) -> None:
        indices = self.pings.put(rows)
        self._timers.add(rows, indices)
        if self._clocks.has_spans:
            added = int64s(indices)
            for row in range(len(added)):
                self._check_sources |= self._clocks.span[added[row]] == _FOREVER
        if rows.has("follows_source"):
            self._followers.extend(kept(rows.id, rows.follows_source))
            self._following = None

    def refuse(self, refusals: Refuse, warnings: list[str]) -> None:
        for name, count in zip(refusals.category, refusals.count.tolist(), strict=True):
            self.hub.category(name).refusals += count
        warnings += self.watchdog.refused(self._scene.entities.types, refusals)

    def sources_changed(self) -> None:
        self._check_sources = True

    def reshape(self, rows: ReshapePings) -> None:
        pings, rows = self.pings, rows.keep(self.pings.holds(rows.id))
        indices = pings.indices_of(rows.id)
        put_rows(pings.position, indices, rows.position)
        put_rows(pings.radius, indices, rows.radius)
        self._following = None
        if rows.has("source"):
            put_rows(pings.source, indices, rows.source)
            put_rows(pings.space, indices, rows.space)
            self._merger = Merger(pings)

    def respond(self, rows: Respond, now: int) -> None:
        self.end(note_responses(self._scene, self.pings, rows), Ending.CLAIMED, now)

    def cancel(self, ids: Ints, now: int) -> None:
        self.end(self.pings.indices_of(ids), Ending.CANCELLED, now)

    @native
    def idle_until(self) -> Int:
        """A step before this time has nothing to do here, unless a command comes first."""
        if self.hub.queues or self.ray_queue.waiting.size:
            return 0
        if self._followers.size and self.settled_followers() is None:
            return 0
        return 0 if self._check_sources and self._clocks.has_spans else self._timers.next_due()

    @native
    def idle(self, steps: Int, warnings: list[str]) -> None:
        """Count these steps, as every step is counted, for the watchdog's occasional look."""
        watchdog = self.watchdog
        before: Int = watchdog.steps
        watchdog.steps = before + steps
        if before % _STEPS_A_LOOK + steps >= _STEPS_A_LOOK:
            warnings += watchdog.look(self._scene.entities.types, self.pings, self.hub)

    @native
    def begin_step(self, now: Int, warnings: list[str]) -> tuple[Ints, Ints]:
        """The pings that pulse now, and the ids of those that end with no pulse."""
        pings: Pings = self.pings
        ended = NO_INTS
        if self._check_sources and self._clocks.has_spans:
            self._check_sources = False
            orphans = cut_orphans_short(pings, self._scene.entities.anchors)
            ended = self._end_unheard(ended, self._unless_lingering(orphans), Ending.ORPHANED, now)
        admitted = self._timers.admit(now)
        if self.watchdog.trails or pings.has("echo"):
            warnings += self.watchdog.follow_echoes(self._scene.entities.types, pings, admitted)
        self.idle(1, warnings)
        due = self._timers.fall_due(now, admitted)
        if len(over := self._timers.take_the_over()):
            ended = self._end_unheard(ended, self._unless_lingering(over), _FINISHED, now)
        if pings.has("merges") and len(replaced := self._merger.merge(due)):
            ended = self._end_unheard(ended, replaced, Ending.MERGED, now)
            due = pings.indices_of(take_rows(pings.id, due))
        if self.hub.has_budgets or self.hub.queues:
            self.hub.hold(due, now)
            due = self.hub.take_turns(now)
        return self._timers.in_order(due), ended

    @native
    def add_carried(self, due: Ints) -> tuple[Ints, Bools | None]:
        """Add the pings whose pairs wait for rays, and say which: None if no wall matters."""
        if not self._clocks.has_walls:
            return due, None
        if self.ray_queue.waiting.size:
            in_front = self.ray_queue.pings_in_front() & INDEX_MASK
            every = self._timers.in_order(np.union1d(due, in_front))
            return every, ~np.isin(every, due)
        return due, repeat_row(_FALSE, len(due)) if _any(self.pings.occluded, due) else None

    @native
    def followers(self) -> Followers | None:
        """The caller must move them."""
        if not self._followers.size:
            return None
        self._followers.drop_the_ended()
        if self.settled_followers() is None or self._followers.size != self._followed_count:
            indices, anchors = self._followers.indices(), self._scene.entities.anchors
            self._following = Followers(self.pings, indices, anchors) if len(indices) else None
            self._followed_version, self._followed_count = anchors.version, len(indices)
        return self._following

    @native
    def settled_followers(self) -> Followers | None:
        """Those last moved, unless a command may have taken one off its source since."""
        if (
            self._following is None
            or self._followed_version != self._scene.entities.anchors.version
        ):
            return None
        return self._following

    @native
    def pulses(self, indices: Ints, carried: Bools | None = None) -> Pulses:
        pulses = self.pings.take_as(Pulses, indices)
        if carried is not None:
            pulses.carried = carried
            count, is_carried = int64s(pulses.count), flags(carried)
            for row in range(len(count)):
                count[row] -= is_carried[row]
        return pulses

    @native
    def update_places(self, pulses: Pulses, indices: Ints) -> None:
        """Of the pulses of these pings, once the followers have moved."""
        pulses.position = take_rows(self.pings.position, indices)
        pulses.space = take_rows(self.pings.space, indices)

    @native
    def end_step(self, indices: Ints, carried: Bools | None, count: Int, now: Int) -> Bools:
        """The first `count` pings have pulsed, and the rest wait. Returns which of those ended."""
        if count < len(indices):
            indices, left = indices[:count], indices[count:]
            self.hub.hold(left if carried is None else left[~carried[count:]], now)
        last = self._timers.advance(indices, carried, now)
        if carried is not None and self.ray_queue.waiting.size:
            last[last] = ~self._linger(indices[last])
        self.end(kept(indices, last), _FINISHED, now)
        return last

    @native
    def end(self, indices: Ints, why: Ending, now: Int) -> None:
        ending = int64s(indices)
        if not len(ending):
            return
        scene: Scene = self._scene
        if self.hub.queues:
            self.hub.forget(indices)
        if self.pings.has("answered") and _any(self.pings.answered, indices):
            scene.acknowledged = scene.acknowledged.without_pings(indices)
            scene.closed = scene.closed.without_pings(indices)
        if self.pings.has("occluded") and scene.served:
            scene.served = scene.served.without_pings(indices)
        if self.ray_queue.waiting.size:
            self.ray_queue.forget_pings(take_rows(self.pings.id, indices))
        if self.on_end is not None:
            self.on_end(now, take_rows(self.pings.id, indices), why)
        for row in range(len(ending)):
            self._clocks.ids[ending[row]] = _NO_ID

    @native
    def _end_unheard(self, ended: Ints, indices: Ints, why: Ending, now: Int) -> Ints:
        """End pings with no pulse, and return their ids among those that have ended so far."""
        ids = take_rows(self.pings.id, indices)
        self.end(indices, why, now)
        return np.sort(np.append(ended, ids)) if len(ids) else ended

    @native
    def _unless_lingering(self, indices: Ints) -> Ints:
        return indices[~self._linger(indices)] if self.ray_queue.waiting.size else indices

    @native
    def _linger(self, indices: Ints) -> Bools:
        """Of pings with no pulse left, keep those whose pairs wait for rays. Returns which."""
        lingers = self.ray_queue.hold_up(self.pings.id[indices])
        self.pings.phase[indices[lingers]] = Phase.LINGERING
        return lingers


@native
def _any(column: Bools, indices: Ints) -> Bool:
    is_set, rows = flags(column), int64s(indices)
    count: Int = 0
    for row in range(len(rows)):
        count += is_set[rows[row]]
    return count > 0
