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
from .timers import PingList, Timers
from .watchdog import STEPS_A_LOOK, Watchdog

_FOREVER: Int = FOREVER
_STEPS_A_LOOK: Int = STEPS_A_LOOK
_FREE = np.array([NO_ID], np.int64)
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
    _columns: dict[str, object]
    """Those that the table has so far. The others are of features that no ping has used."""
    _timers: Timers
    _merger: Merger
    _followers: PingList
    _following: Followers | None
    _followed_version: Int
    _followed_count: Int
    _check_sources: Bool

    def __init__(self, scene: Scene, pings: Pings) -> None:
        self.pings, self._columns, self._scene = pings, vars(pings), scene
        self.ray_queue = RayQueue()
        self.watchdog = Watchdog()
        self.on_end = None
        self.read_table()

    def read_table(self) -> None:
        """Start from the pings that the table holds, with a new hub."""
        pings, indices = self.pings, self.pings.indices_by_age()
        self.hub, self._merger, self._timers = Hub(pings), Merger(pings), Timers(pings, indices)
        self._followers, self._following = PingList(pings), None
        self._check_sources = True
        if len(indices):
            self.hub.hold(indices[pings.phase[indices] == Phase.QUEUED], now=0)
            self._followers.extend(pings.id[indices[pings.follows_source[indices]]])

    def emit(self, rows: Emit) -> None:
        indices = self.pings.put(rows)
        self._timers.add(rows, indices)
        given = rows.__dict__
        if "duration" in given:
            span, added = int64s(self.pings.span), int64s(indices)
            for row in range(len(added)):
                self._check_sources |= span[added[row]] == _FOREVER
        if "follows_source" in given:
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

    def idle_until(self) -> int:
        """A step before this time has nothing to do here, unless a command comes first."""
        if self.hub.queues or self.ray_queue.waiting.size:
            return 0
        if self._followers.size and self.settled_followers() is None:
            return 0
        return 0 if self._check_sources and "span" in self._columns else self._timers.next_due()

    @native
    def idle(self, steps: Int, warnings: list[str]) -> None:
        """Count these steps, as every step is counted, for the watchdog's occasional look."""
        watchdog = self.watchdog
        before: Int = watchdog.steps
        watchdog.steps = before + steps
        if before % _STEPS_A_LOOK + steps >= _STEPS_A_LOOK:
            warnings += watchdog.look(self._scene.entities.types, self.pings, self.hub)

    def begin_step(self, now: int, warnings: list[str]) -> tuple[Ints, Ints]:
        """The pings that pulse now, and the ids of those that end with no pulse."""
        pings, hub, ended = self.pings, self.hub, NO_INTS
        if self._check_sources and "span" in self._columns:
            self._check_sources = False
            orphans = cut_orphans_short(pings, self._scene.entities.anchors)
            ended = self.end(self._unless_lingering(orphans), Ending.ORPHANED, now)
        admitted = self._timers.admit(now)
        if self.watchdog.trails or "echo" in self._columns:
            warnings += self.watchdog.follow_echoes(self._scene.entities.types, pings, admitted)
        self.idle(1, warnings)
        due, over = self._timers.fall_due(now, admitted)
        if len(over):
            ended = np.append(ended, self.end(self._unless_lingering(over), Ending.FINISHED, now))
        if "merges" in self._columns and len(replaced := self._merger.merge(due)):
            ended = np.append(ended, self.end(replaced, Ending.MERGED, now))
            due = pings.indices_of(take_rows(pings.id, due))
        if hub.has_budgets or hub.queues:
            hub.hold(due, now)
            due = hub.take_turns(now)
        return self._in_order(due), np.sort(ended) if len(ended) else ended

    def add_carried(self, due: Ints) -> tuple[Ints, Bools | None]:
        """Add the pings whose pairs wait for rays, and say which: None if no wall matters."""
        if "occluded" not in self._columns:
            return due, None
        if self.ray_queue.waiting.size:
            every = self._in_order(np.union1d(due, self.ray_queue.pings_in_front() & INDEX_MASK))
            return every, ~np.isin(every, due)
        return due, repeat_row(_FALSE, len(due)) if _any(self.pings.occluded, due) else None

    def followers(self) -> Followers | None:
        """The caller must move them."""
        if not self._followers.size:
            return None
        indices, anchors = self._followers.indices(), self._scene.entities.anchors
        if self.settled_followers() is None or len(indices) != self._followed_count:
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

    def pulses(self, indices: Ints, carried: Bools | None = None) -> Pulses:
        pulses = self.pings.take_as(Pulses, indices)
        if carried is not None:
            pulses.carried = carried
            count, is_carried = int64s(pulses.count), flags(carried)
            for row in range(len(count)):
                count[row] -= is_carried[row]
        return pulses

    def end_step(self, indices: Ints, carried: Bools | None, count: Int, now: int) -> Bools:
        """The first `count` pings have pulsed, and the rest wait. Returns which of those ended."""
        if count < len(indices):
            indices, left = indices[:count], indices[count:]
            self.hub.hold(left if carried is None else left[~carried[count:]], now)
        last = self._timers.advance(indices, carried, now)
        if carried is not None and self.ray_queue.waiting.size:
            last[last] = ~self._linger(indices[last])
        self.end(kept(indices, last), Ending.FINISHED, now)
        return last

    @native
    def end(self, indices: Ints, why: Ending, now: int) -> Ints:
        """End these pings, and return their ids."""
        if not len(indices):
            return NO_INTS
        pings, scene = self.pings, self._scene
        ids: Ints = take_rows(pings.id, indices)
        if self.hub.queues:
            self.hub.forget(indices)
        if "answered" in self._columns and _any(pings.answered, indices):
            scene.acknowledged = scene.acknowledged.without_pings(indices)
            scene.closed = scene.closed.without_pings(indices)
        if scene.served:
            scene.served = scene.served.without_pings(indices)
        if self.ray_queue.waiting.size:
            self.ray_queue.forget_pings(ids)
        put_rows(pings.id, indices, _FREE)
        if self.on_end:
            self.on_end(now, ids, why)
        return ids

    @native
    def _in_order(self, indices: Ints) -> Ints:
        """By priority, then by due time, then by place in line."""
        pings, order = self.pings, int64s(indices)
        if len(order) <= 1:
            return indices
        due, place = int64s(pings.due), int64s(pings.place_in_line)
        has_priorities: Bool = "priority" in self._columns
        if has_priorities:
            priority = int64s(pings.priority)
        is_in_order: Bool
        for row in range(1, len(order)):
            first, second = order[row - 1], order[row]
            if has_priorities and priority[first] != priority[second]:
                is_in_order = priority[first] > priority[second]
            elif due[first] != due[second]:
                is_in_order = due[first] < due[second]
            else:
                is_in_order = place[first] <= place[second]
            if not is_in_order:
                return self._sorted(indices)
        return indices

    @native
    def _sorted(self, indices: Ints) -> Ints:
        pings = self.pings
        keys = [take_rows(pings.place_in_line, indices), take_rows(pings.due, indices)]
        if "priority" in self._columns:
            keys.append(-take_rows(pings.priority, indices))
        return indices[np.lexsort(keys)]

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
