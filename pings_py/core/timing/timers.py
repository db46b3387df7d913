"""Each live ping's clock: when it starts, and when its next pulse is due."""

from ...protocol.clock import FOREVER, spans_to_ticks
from ...protocol.columns import NO_INTS, Bools, Ints, all_true
from ...protocol.commands import Emit
from ...protocol.ids import INDEX_MASK
from ...protocol.typed import (
    Bool,
    Int,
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
class PingList:
    """Ids of pings, which may have ended since they were added."""

    size: Int
    _pings: Pings
    _array: Ints
    _ids: Int64s

    def __init__(self, pings: Pings) -> None:
        self._pings = pings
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
    def indices(self) -> Ints:
        """Of those that are still live."""
        self._drop_the_ended()
        if not self.size:
            return NO_INTS
        indices = new_int64s(self.size)
        found = int64s(indices)
        for row in range(self.size):
            found[row] = self._ids[row] & _INDEX_MASK
        return indices

    @native
    def take_indices(self) -> Ints:
        """The same, and the list is then empty."""
        indices = self.indices()
        self.size = 0
        return indices

    @native
    def _drop_the_ended(self) -> None:
        live = int64s(self._pings.id)
        count: Int = 0
        for row in range(self.size):
            ping = self._ids[row]
            if live[ping & _INDEX_MASK] == ping:
                self._ids[count] = ping
                count += 1
        self.size = count

    @native
    def _make_room(self) -> None:
        self._drop_the_ended()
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

    _pings: Pings
    _columns: dict[str, object]
    """Those that the table has so far. The others are of features that no ping has used."""
    _arriving: PingList
    _timed: PingList
    _earliest_due: Int
    _due: PingList
    _over: PingList

    def __init__(self, pings: Pings, indices: Ints) -> None:
        """Start from these pings of the table, as they are."""
        self._pings, self._columns = pings, vars(pings)
        self._arriving, self._timed = PingList(pings), PingList(pings)
        self._due, self._over = PingList(pings), PingList(pings)
        self._earliest_due = _FOREVER
        for index in indices.tolist():
            if pings.phase[index] == Phase.ARRIVING:
                self._arriving.add(pings.id[index])
            elif pings.phase[index] == Phase.TIMED:
                self._set_timer(pings.id[index], pings.due[index])

    def next_due(self) -> int:
        """No step before this time finds a ping to admit or a pulse due."""
        return 0 if self._arriving.size else self._earliest_due

    def add(self, rows: Emit, indices: Ints) -> None:
        """Have the next step admit these pings, which were just put at these indices."""
        self._arriving.extend(rows.id)
        given = rows.__dict__
        if "duration" in given:
            put_rows(self._pings.span, indices, spans_to_ticks(rows.duration))
        if "interval" in given:
            put_rows(self._pings.period, indices, spans_to_ticks(rows.interval))

    def admit(self, now: Int) -> Ints:
        """Start the pings emitted since the last step."""
        pings, indices = self._pings, self._arriving.take_indices()
        admitted = int64s(indices)
        if not len(admitted):
            return indices
        has_delays: Bool = "delay" in self._columns
        spans = spans_to_ticks(take_rows(pings.delay, indices)) if has_delays else NO_INTS
        delay, ids, place_in_line = int64s(spans), int64s(pings.id), int64s(pings.place_in_line)
        start, due = int64s(pings.start), int64s(pings.due)
        for row in range(len(admitted)):
            index = admitted[row]
            start[index] = due[index] = now + delay[row] if has_delays else now
            place_in_line[index] = ids[index]
        return indices

    def fall_due(self, now: Int, admitted: Ints) -> tuple[Ints, Ints]:
        """The pings whose next pulse is due, and those that turn out to have none left."""
        if now >= self._earliest_due:
            self._earliest_due = _FOREVER
            self._look_at(self._timed.take_indices(), now)
        elif "delay" not in self._columns:
            return admitted, NO_INTS
        self._look_at(admitted, now)
        return self._due.take_indices(), self._over.take_indices()

    def advance(self, indices: Ints, carried: Bools | None, now: Int) -> Bools:
        """Note that these pings have pulsed, unless carried. Returns which have no pulse left."""
        pings, is_last = self._pings, all_true(len(indices))
        has_spans: Bool = "span" in self._columns
        if not (has_spans or "occluded" in self._columns):
            return is_last
        ran, last, ids = int64s(indices), flags(is_last), int64s(pings.id)
        phase, count, due = int32s(pings.phase), int64s(pings.count), int64s(pings.due)
        if carried is not None:
            is_carried = flags(carried)
        if has_spans:
            start, span, period = int64s(pings.start), int64s(pings.span), int64s(pings.period)
        for row in range(len(ran)):
            index = ran[row]
            if carried is not None and is_carried[row]:
                last[row] = phase[index] == _LINGERING
                continue
            count[index] += 1
            if not has_spans:
                continue
            next_age = _next_age(now - start[index], period[index])
            due[index] = start[index] + next_age
            if next_age < span[index]:
                last[row] = False
                phase[index] = _TIMED
                self._set_timer(ids[index], due[index])
        return is_last

    @native
    def _look_at(self, indices: Ints, now: Int) -> None:
        """Sort these pings into those that wait on, are due, or are over."""
        pings, looked_at = self._pings, int64s(indices)
        ids, phase, count = int64s(pings.id), int32s(pings.phase), int64s(pings.count)
        start, due = int64s(pings.start), int64s(pings.due)
        span, period = int64s(pings.span), int64s(pings.period)
        for row in range(len(looked_at)):
            index = looked_at[row]
            if phase[index] == _LINGERING:
                continue
            if due[index] > now:
                phase[index] = _TIMED
                self._set_timer(ids[index], due[index])
                continue
            # A ping with no interval can't know that it is over until a step finds it too old.
            if period[index] == 0 and count[index] > 0:
                due[index] = now
                if now - start[index] >= span[index]:
                    self._over.add(ids[index])
                    continue
            self._due.add(ids[index])

    @native
    def _set_timer(self, ping: Int, due: Int) -> None:
        self._timed.add(ping)
        self._earliest_due = min(self._earliest_due, due)


@native
def _next_age(age: Int, period: Int) -> Int:
    """The first multiple of the period after now, so that missed pulses collapse into this one."""
    return (age // period + 1) * period if period > 0 else age
