"""What memories hold of each source: an awareness that rises and decays, until it lapses.

Nothing is done while a trace only decays: a host is told its line, and when the next may lapse.
"""

from ...protocol.clock import FOREVER, TICKS_PER_SECOND, spans_to_ticks
from ...protocol.commands import Perceive, PutTraces, ReviseTraces
from ...protocol.ids import INDEX_MASK
from ...protocol.replies import Recollection
from ...protocol.saved import SavedTraces
from ...protocol.typed import (
    Float64s,
    Int,
    Int64s,
    flags,
    float64s,
    int32s,
    int64s,
    native,
    new_float64s,
    new_int64s,
    put_rows,
)
from ..tables.table import Table, holds

# Ten gains of 0.1 add up to just under 1, and should reach a threshold of 1.
ROUNDING = 1e-9
_ROUNDING: float = ROUNDING
_INDEX_MASK: Int = INDEX_MASK
_TICKS_PER_SECOND: float = TICKS_PER_SECOND


class Traces(PutTraces, SavedTraces, Table):
    pass


@native
def decayed(peak: float, decay: float, ticks: Int) -> float:
    """The awareness that long after its peak."""
    return max(peak - decay * (ticks / _TICKS_PER_SECOND), 0.0)


@native
class _Rows:
    """The table's columns, for the length of one command."""

    id: Int64s
    sensed_at: Int64s
    revised_after: Int64s
    peak: Float64s
    decay: Float64s

    def __init__(self, traces: Traces) -> None:
        self.id = int64s(traces.id)
        self.sensed_at = int64s(traces.sensed_at)
        self.revised_after = int64s(traces.revised_after)
        self.peak = float64s(traces.peak)
        self.decay = float64s(traces.decay)

    @native
    def peaked_at(self, index: Int) -> Int:
        return self.sensed_at[index] + self.revised_after[index]

    @native
    def awareness(self, index: Int, now: Int) -> float:
        return decayed(self.peak[index], self.decay[index], now - self.peaked_at(index))


class Memories:
    """Changes the traces, and keeps what the host has yet to hear of them."""

    def __init__(self, traces: Traces) -> None:
        self._traces = traces
        self._spans = spans_to_ticks(traces.span)
        self._changed: set[int] = set()
        self.next_lapse = 0
        """None lapses earlier. A pulse may since have saved the one that would have."""

    @property
    def changed(self) -> list[int]:
        """The ids of the traces that the next `recollect` tells of."""
        return sorted(self._changed)

    @changed.setter
    def changed(self, ids: list[int]) -> None:
        self._changed = set(ids)

    def put(self, rows: PutTraces) -> None:
        indices = self._traces.put(rows)
        if len(self._spans) < self._traces.size:
            self._spans = spans_to_ticks(self._traces.span)
        put_rows(self._spans, indices, spans_to_ticks(rows.read("span")))
        self._changed.update(rows.id.tolist())

    def perceive(self, pulses: Perceive, now: Int) -> None:
        rows: _Rows = _Rows(self._traces)
        ids, attenuation = int64s(pulses.id), float64s(pulses.attenuation)
        gain = float64s(self._traces.gain)
        for pulse in range(len(ids)):
            if holds(rows.id, ids[pulse]):
                index = ids[pulse] & _INDEX_MASK
                raised = rows.awareness(index, now) + gain[index] * attenuation[pulse]
                rows.peak[index] = min(raised, 1.0)
                rows.sensed_at[index], rows.revised_after[index] = now, 0
                self._changed.add(ids[pulse])

    def revise(self, revisions: ReviseTraces, now: Int) -> None:
        rows: _Rows = _Rows(self._traces)
        ids, was_noticed = int64s(revisions.id), flags(self._traces.was_noticed)
        awareness, is_noticed = float64s(revisions.awareness), int32s(revisions.is_noticed)
        for row in range(len(ids)):
            if holds(rows.id, ids[row]):
                index = ids[row] & _INDEX_MASK
                is_given = awareness[row] >= 0  # Not NaN.
                rows.peak[index] = awareness[row] if is_given else rows.awareness(index, now)
                rows.revised_after[index] = now - rows.sensed_at[index]
                if is_noticed[row] >= 0:
                    was_noticed[index] = is_noticed[row] > 0
                self._changed.add(ids[row])

    def recollect(self, now: Int) -> Recollection:
        rows: _Rows = _Rows(self._traces)
        next_lapse: Int = self.next_lapse
        spans = int64s(self._spans)
        if now >= next_lapse:
            next_lapse = _find_lapses(rows, spans, now, self._changed)
        news = _lines_of(rows, self._changed)
        self._changed.clear()
        ids, was_noticed = int64s(news.id), flags(self._traces.was_noticed)
        threshold = float64s(self._traces.threshold)
        for row in range(len(ids)):
            index = ids[row] & _INDEX_MASK
            if not was_noticed[index] and rows.peak[index] + _ROUNDING >= threshold[index]:
                was_noticed[index] = True
                news.events.append([ids[row], False])
            lapses_at = rows.sensed_at[index] + spans[index]
            if now >= lapses_at:
                news.events.append([ids[row], True])
            else:
                next_lapse = min(next_lapse, lapses_at)
        news.next_lapse = self.next_lapse = next_lapse
        return news


@native
def _find_lapses(rows: _Rows, spans: Int64s, now: Int, lapsed: set[int]) -> Int:
    """Adds those that have lapsed, and returns when the first of the others does."""
    next_lapse: Int = FOREVER
    for index in range(len(rows.id)):
        lapses_at = rows.sensed_at[index] + spans[index]
        if now >= lapses_at:
            lapsed.add(rows.id[index])
        elif rows.id[index]:
            next_lapse = min(next_lapse, lapses_at)
    return next_lapse


@native
def _lines_of(rows: _Rows, changed: set[int]) -> Recollection:
    held = []
    for trace in sorted(changed):
        if holds(rows.id, trace):
            held.append(trace)  # noqa: PERF401
    count = len(held)
    news = Recollection(
        new_int64s(count), new_float64s(count), new_int64s(count), new_float64s(count)
    )
    ids, peaked_at = int64s(news.id), int64s(news.peaked_at)
    peak, decay = float64s(news.peak), float64s(news.decay)
    for row in range(count):
        ids[row] = held[row]
        index = ids[row] & _INDEX_MASK
        peak[row], decay[row] = rows.peak[index], rows.decay[index]
        peaked_at[row] = rows.peaked_at(index)
    return news
