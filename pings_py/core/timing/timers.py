"""Each live ping's clock: when it starts, and when its next pulse is due."""

import numpy as np

from ...protocol.clock import FOREVER, spans_to_ticks
from ...protocol.columns import NO_INTS, Bools, Ints, all_true, as_int64s
from ...protocol.commands import Emit
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import (
    Bool,
    Int,
    Int32s,
    Int64s,
    flags,
    int32s,
    int64s,
    native,
    new_int64s,
    put_rows,
    take_rows,
)
from ..tables.pings import Phase, Pings

_INDEX_MASK: Int = INDEX_MASK
_FOREVER: Int = FOREVER
_TIMED: Int = Phase.TIMED
_LINGERING: Int = Phase.LINGERING


@native
class Clocks:
    """Views of the columns that steps read, since looking one up costs more than most loops do."""

    pings: Pings
    has_delays: Bool
    has_spans: Bool
    has_priorities: Bool
    has_walls: Bool
    ids: Int64s
    start: Int64s
    due: Int64s
    place_in_line: Int64s
    # The others are only there once a ping has used their feature.
    phase: Int32s
    count: Int64s
    span: Int64s
    period: Int64s
    priority: Int64s
    _size: Int
    _viewed: dict[str, object]

    def __init__(self, pings: Pings) -> None:
        self.pings, self._size, self._viewed = pings, 0, {}
        self.keep_up()

    @native
    def keep_up(self) -> None:
        """Call it after a put, which may have made the columns longer, or added some."""
        pings: Pings = self.pings
        if pings.size == self._size and len(pings.arrays) == len(self._viewed):
            return
        self.has_delays, self.has_priorities = pings.has("delay"), pings.has("priority")
        self.has_spans, self.has_walls = pings.has("span") or self.has_delays, pings.has("occluded")
        self.ids, self.place_in_line = int64s(pings.id), int64s(pings.place_in_line)
        self.start, self.due = int64s(pings.start), int64s(pings.due)
        if self.has_spans or self.has_walls:
            self.phase, self.count = int32s(pings.phase), int64s(pings.count)
        if self.has_spans:
            self.span, self.period = int64s(pings.span), int64s(pings.period)
        if self.has_priorities:
            self.priority = int64s(pings.priority)
        self._size, self._viewed = pings.size, pings.arrays.copy()


@native
class PingList:
    """Ids of pings, which may have ended since they were added."""

    size: Int
    _clocks: Clocks
    _array: Ints
    _ids: Int64s

    def __init__(self, clocks: Clocks) -> None:
        self._clocks = clocks
        self._start_anew(16)

    @native
    def add(self, ping: Int) -> None:
        if self.size == len(self._ids):
            self._make_room()
        self._ids[self.size] = ping
        self.size += 1

    @native
    def extend(self, pings: Ints) -> None:
        ids = int64s(pings)
        for row in range(len(ids)):
            self.add(ids[row])

    @native
    def drop_the_ended(self) -> None:
        live = self._clocks.ids
        count: Int = 0
        for row in range(self.size):
            ping = self._ids[row]
            if live[ping & _INDEX_MASK] == ping:
                self._ids[count] = ping
                count += 1
        self.size = count

    @native
    def index_at(self, row: Int) -> Int:
        return self._ids[row] & _INDEX_MASK

    @native
    def indices(self) -> Ints:
        """Of those that are still live."""
        self.drop_the_ended()
        if not self.size:
            return NO_INTS
        indices = new_int64s(self.size)
        found = int64s(indices)
        for row in range(self.size):
            found[row] = self.index_at(row)
        return indices

    @native
    def take_indices(self) -> Ints:
        """The same, and the list is then empty."""
        indices = self.indices()
        self.size = 0
        return indices

    @native
    def _make_room(self) -> None:
        self.drop_the_ended()
        kept = self._array[: self.size]
        self._start_anew(2 * self.size + 16)
        self.extend(kept)

    @native
    def _start_anew(self, room: Int) -> None:
        self._array = new_int64s(room)
        self._ids = int64s(self._array)
        self.size = 0


@native
class Timers:
    """Pings are given by their indices in the table."""

    _clocks: Clocks
    _arriving: PingList
    _timed: PingList
    _earliest_due: Int
    _due: PingList
    _over: PingList

    def __init__(self, clocks: Clocks, indices: Ints) -> None:
        """Start from these pings of the table, as they are."""
        self._clocks, pings = clocks, clocks.pings
        self._arriving, self._timed = PingList(clocks), PingList(clocks)
        self._due, self._over = PingList(clocks), PingList(clocks)
        self._earliest_due = _FOREVER
        for index in indices.tolist():
            if pings.phase[index] == Phase.ARRIVING:
                self._arriving.add(pings.id[index])
            elif pings.phase[index] == Phase.TIMED:
                self._set_timer(pings.id[index], pings.due[index])

    @native
    def next_due(self) -> Int:
        """No step before this time finds a ping to admit or a pulse due."""
        return 0 if self._arriving.size else self._earliest_due

    @native
    def add(self, rows: Emit, indices: Ints) -> None:
        """Have the next step admit these pings, which were just put at these indices."""
        if rows.has("duration"):
            put_rows(self._clocks.pings.span, indices, spans_to_ticks(rows.duration))
        if rows.has("interval"):
            put_rows(self._clocks.pings.period, indices, spans_to_ticks(rows.interval))
        self._clocks.keep_up()
        self._arriving.extend(rows.id)

    @native
    def admit(self, now: Int) -> Ints:
        """Start the pings emitted since the last step."""
        clocks: Clocks = self._clocks
        indices = self._arriving.take_indices()
        admitted = int64s(indices)
        if clocks.has_delays:
            delays = spans_to_ticks(take_rows(clocks.pings.delay, indices))
            delay = int64s(delays)
        for row in range(len(admitted)):
            index = admitted[row]
            clocks.start[index] = clocks.due[index] = now + delay[row] if clocks.has_delays else now
            clocks.place_in_line[index] = clocks.ids[index]
        return indices

    @native
    def fall_due(self, now: Int, admitted: Ints) -> Ints:
        """The pings whose next pulse is due. `take_the_over` then has those with none left."""
        if now >= self._earliest_due:
            self._earliest_due = _FOREVER
            self._timed.drop_the_ended()
            count, self._timed.size = self._timed.size, 0
            for row in range(count):  # Each that waits on is added again, no later in the list.
                self._look_at(self._timed.index_at(row), now)
        elif not self._clocks.has_delays:
            return admitted
        indices = int64s(admitted)
        for row in range(len(indices)):
            self._look_at(indices[row], now)
        return self._due.take_indices()

    @native
    def take_the_over(self) -> Ints:
        return self._over.take_indices()

    @native
    def in_order(self, indices: Ints) -> Ints:
        """By priority, then by due time, then by place in line."""
        order = int64s(indices)
        for row in range(1, len(order)):
            if self._is_before(order[row], order[row - 1]):
                return self._sorted(indices)
        return indices

    @native
    def advance(self, indices: Ints, carried: Bools | None, now: Int) -> Bools:
        """Note that these pings have pulsed, unless carried. Returns which have no pulse left."""
        clocks: Clocks = self._clocks
        is_last = all_true(len(indices))
        if not (clocks.has_spans or clocks.has_walls):
            return is_last
        ran, last = int64s(indices), flags(is_last)
        if carried is not None:
            is_carried = flags(carried)
        for row in range(len(ran)):
            index = ran[row]
            if carried is not None and is_carried[row]:
                last[row] = clocks.phase[index] == _LINGERING
                continue
            clocks.count[index] += 1
            if not clocks.has_spans:
                continue
            next_age = _next_age(now - clocks.start[index], clocks.period[index])
            clocks.due[index] = clocks.start[index] + next_age
            if next_age < clocks.span[index]:
                last[row] = False
                clocks.phase[index] = _TIMED
                self._set_timer(clocks.ids[index], clocks.due[index])
        return is_last

    @native
    def _look_at(self, index: Int, now: Int) -> None:
        """List a ping as one that waits on, is due, or is over."""
        clocks: Clocks = self._clocks
        if clocks.phase[index] == _LINGERING:
            return
        if clocks.due[index] > now:
            clocks.phase[index] = _TIMED
            self._set_timer(clocks.ids[index], clocks.due[index])
            return
        # A ping with no interval can't know that it is over until a step finds it too old.
        if clocks.period[index] == 0 and clocks.count[index] > 0:
            clocks.due[index] = now
            if now - clocks.start[index] >= clocks.span[index]:
                self._over.add(clocks.ids[index])
                return
        self._due.add(clocks.ids[index])

    @native
    def _is_before(self, index: Int, other: Int) -> Bool:
        clocks: Clocks = self._clocks
        if clocks.has_priorities and clocks.priority[index] != clocks.priority[other]:
            return clocks.priority[index] > clocks.priority[other]
        if clocks.due[index] != clocks.due[other]:
            return clocks.due[index] < clocks.due[other]
        return clocks.place_in_line[index] < clocks.place_in_line[other]

    @native
    def _sorted(self, indices: Ints) -> Ints:
        pings = self._clocks.pings
        keys = [take_rows(pings.place_in_line, indices), take_rows(pings.due, indices)]
        if self._clocks.has_priorities:
            keys.append(-take_rows(pings.priority, indices))
        return take_rows(indices, as_int64s(np.lexsort(keys)))

    @native
    def _set_timer(self, ping: Int, due: Int) -> None:
        self._timed.add(ping)
        self._earliest_due = min(self._earliest_due, due)


@native
def _next_age(age: Int, period: Int) -> Int:
    """The first multiple of the period after now, so that missed pulses collapse into this one."""
    return (age // period + 1) * period if period > 0 else age
