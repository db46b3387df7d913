"""The traces of all minds, and what the host has yet to hear of them."""

from __future__ import annotations

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import numpy as np

from ...protocol.clock import FOREVER, to_seconds
from ...protocol.columns import Identified, Ints, as_int64s
from ...protocol.constants import SAME_PLACE, SAME_PLACE_2D
from ...protocol.ids import INDEX_BITS
from ...protocol.mind_replies import TraceChanges, TraceStates
from ...protocol.minds import DescribeReports, PutMinds
from ...protocol.saved import SavedContacts, SavedMindTraces
from ...protocol.typed import Bool, Int, float64s, int64s, native, new_float64s
from ..senses.minds import minds_by_listener
from ..tables.scene import Scene
from ..tables.table import holds
from .rows import changes_of, read_contacts, read_traces, saved_contacts, saved_traces, states_of
from .trace import Change, Contact, Mind, Trace

_FOREVER: Int = FOREVER
_IN_ORDER = attrgetter("time", "trace.id")


@dataclass(slots=True)
class HeldBeliefs:
    """All of it, as a snapshot holds it."""

    serial: int = 0
    traces: SavedMindTraces = field(default_factory=SavedMindTraces)
    contacts: SavedContacts = field(default_factory=SavedContacts)
    reports: DescribeReports = field(default_factory=DescribeReports)
    untold: TraceChanges = field(default_factory=TraceChanges)


@native
class Beliefs:
    is_used: Bool
    """Whether there has ever been a mind or a report."""
    minds: dict[int, Mind]
    traces: dict[int, Trace]
    """Of all minds, oldest first."""
    contacts: list[Contact]
    reports: dict[int, dict[str, Any]]
    """A row of `DescribeReports` for each, by its serial number, which a replay keeps."""
    serial: Int
    _scene: Scene
    _next_due: Int
    """No trace is due earlier."""
    _unaimed: list[Trace]
    _changes: list[Change]
    """Those of the command that is running."""
    _untold: list[TraceChanges]

    def __init__(self, scene: Scene) -> None:
        self._scene, self.is_used, self.serial, self._next_due = scene, False, 0, _FOREVER
        self.minds, self.traces, self.contacts, self.reports = {}, {}, [], {}
        self._unaimed, self._changes, self._untold = [], [], []
        if (table := scene.entities.minds).used_count():
            self._set_up(table.take(table.used_indices()), 0)

    @property
    def held(self) -> HeldBeliefs:
        traces = list(self.traces.values())
        return HeldBeliefs(
            self.serial,
            saved_traces(traces),
            saved_contacts(traces, self.contacts),
            DescribeReports.from_rows(self.reports.values()),
            TraceChanges.join(self._untold) if self._untold else TraceChanges(),
        )

    @held.setter
    def held(self, held: HeldBeliefs) -> None:
        self._adopt(held.traces, held.contacts, 0)
        self._changes.clear()
        self.describe(held.reports, 0)
        self.serial, self._untold = held.serial, [held.untold] if held.untold.size else []

    def put(self, rows: PutMinds, now: int) -> None:
        table = self._scene.entities.minds
        if not np.array_equal(table.anchor[table.indices_of(rows.id)], rows.anchor):
            self._scene.cache.clear()
        table.put(rows)
        self._set_up(rows, now)

    def remove(self, rows: Identified, now: int) -> None:
        """The host drops their traces by itself."""
        self._scene.entities.minds.remove(rows.id)
        for mind_id in rows.id.tolist():
            if mind := self.minds.pop(mind_id, None):
                self.clear(mind, now)
        for change in self._changes:
            self.traces.pop(change.trace.id, None)
        self._changes.clear()

    def describe(self, reports: DescribeReports, now: int) -> None:
        for row in reports.to_rows():
            self.is_used = True
            for name in ("sensed_time", "told_time"):
                row[name] = row[name] if row[name] >= 0 else to_seconds(now)
            self.reports[row["id"] >> INDEX_BITS] = row

    def drop_ended_reports(self, live_ids: Ints) -> None:
        serials = np.array(list(self.reports), np.int64)
        for serial in serials[~np.isin(serials, live_ids >> INDEX_BITS)].tolist():
            del self.reports[serial]

    def load(self, traces: SavedMindTraces, contacts: SavedContacts, now: int) -> None:
        """The loaded traces are new ones, and follow the end of the old."""
        for mind in self.minds.values():
            self.clear(mind, now)
            mind.contacts.clear()
        self.finish(now)
        traces, contacts = traces.alias(), contacts.alias()
        traces.id, contacts.trace = traces.id + self.serial, contacts.trace + self.serial
        self.serial = int(traces.id.max(initial=self.serial))
        self._adopt(traces, contacts, now)
        self.finish(now)

    def clear(self, mind: Mind, now: Int) -> None:
        for trace in list(mind.traces.values()):
            trace.forget(now)

    @native
    def trace_of(self, mind: Mind, source: Int, x: float, y: float, z: float, now: Int) -> Trace:
        """That of a source or, with none, of a place. It is made if need be, and `touch`ed."""
        trace: Trace | None = self.find(mind, source, x, y, z)
        if trace is None:
            anchors = self._scene.entities.anchors.id
            self.serial += 1
            trace = Trace(self.serial, mind, source if holds(int64s(anchors), source) else 0, now)
            trace.x, trace.y, trace.z = x, y, z
            trace.enter(trace.stage, now)
            self.traces[trace.id] = trace
        self.touch(trace, now)
        # One at 0 waits for the next command to forget it, and this may be that.
        return self.trace_of(mind, source, x, y, z, now) if trace.is_forgotten else trace

    @native
    def find(self, mind: Mind, source: Int, x: float, y: float, z: float) -> Trace | None:
        """A source that is gone counts as none, as it would after a load."""
        column = self._scene.entities.anchors.id
        anchors = int64s(column)
        found: Trace | None = None
        trace: Trace
        if holds(anchors, source):
            found = mind.by_source.get(source)
        else:
            nearest = mind.same_place * mind.same_place
            for trace in mind.traces.values():
                dx, dy, dz = trace.x - x, trace.y - y, trace.z - z
                squared = dx * dx + dy * dy + dz * dz
                if squared <= nearest and not holds(anchors, trace.source):
                    found, nearest = trace, squared
        return found

    @native
    def touch(self, trace: Trace, now: Int) -> None:
        """Call it before changing a trace, and `finish` before the command ends."""
        if trace.is_aimed:
            trace.advance(now)
            trace.is_aimed = False
            self._unaimed.append(trace)

    @native
    def aim(self) -> None:
        trace: Trace
        for trace in self._unaimed:
            trace.restage(trace.since)
            trace.aim()
            self._next_due = min(self._next_due, trace.due)
        self._unaimed.clear()

    @native
    def catch_up(self, now: Int) -> None:
        if now < self._next_due:
            return
        self._next_due = _FOREVER
        trace: Trace
        for trace in self.traces.values():
            if trace.due <= now:
                trace.catch_up(now)
            self._next_due = min(self._next_due, trace.due)

    @native
    def finish(self, now: Int) -> None:
        """End a command that may have changed traces."""
        self.aim()
        if not self._changes:
            return
        change: Change
        if len(self._changes) > 1:
            self._changes.sort(key=_IN_ORDER)
        for change in self._changes:
            if change.is_forgotten:
                del self.traces[change.trace.id]
        self._untold.append(changes_of(self._changes, now))
        self._changes.clear()

    @native
    def take_changes(self, now: Int) -> TraceChanges | None:
        self.finish(now)
        if not self._untold:
            return None
        untold, self._untold = self._untold, []
        return TraceChanges.join(untold)

    @native
    def idle_until(self) -> Int:
        return 0 if self._untold else self._next_due

    def states(self, mind_id: int, now: int) -> TraceStates:
        """Of two as aware, the one that was sensed last is the stronger."""
        mind = self.minds.get(mind_id)
        traces = mind.traces if mind else {} if mind_id else self.traces
        rows = states_of(list(traces.values()), now)
        if rows.size < 2:
            return rows
        return rows.take(as_int64s(np.lexsort((-rows.sensed_at, -rows.awareness, rows.mind))))

    def awareness_of(self, listeners: Ints, sources: Ints, now: Int) -> Any:
        """For each listener's index and source's id: the most that a mind on it has, or 0."""
        minds_of, levels = self._scene.cached(minds_by_listener), new_float64s(len(listeners))
        listener, source, level = int64s(listeners), int64s(sources), float64s(levels)
        for row in range(len(level)):
            level[row] = 0.0
            for mind_id in minds_of.get(listener[row], ()):
                mind: Mind | None = self.minds.get(mind_id)
                trace: Trace | None = None if mind is None else mind.by_source.get(source[row])
                if trace is not None:
                    level[row] = max(level[row], trace.awareness(now))
        return levels

    def _set_up(self, rows: PutMinds, now: int) -> None:
        self.is_used = True
        for row in rows.to_rows("id", "is_2d", "stages", "decay", "same_place"):
            mind = self.minds.setdefault(row["id"], Mind(row["id"], self._changes))
            traces = list(mind.traces.values())
            for trace in traces:
                self.touch(trace, now)
            mind.decay = row["decay"]
            mind.same_place = row["same_place"] or (SAME_PLACE_2D if row["is_2d"] else SAME_PLACE)
            mind.set_stages(row["stages"])
            for trace in mind.traces.values():
                _jump_to_stage(trace, now)
                trace.is_noticed |= trace.stage.rank > 0
        self.finish(now)

    def _adopt(self, traces: SavedMindTraces, contacts: SavedContacts, now: int) -> None:
        self.traces = read_traces(traces, self.minds)
        self.contacts, self._next_due = read_contacts(contacts, self.traces), 0
        for trace in self.traces.values():
            trace.enter(trace.stage, now)
            _jump_to_stage(trace, now)
            trace.aim()


def _jump_to_stage(trace: Trace, now: int) -> None:
    """After a load, or a change of the stages themselves: in one go, and with no report."""
    stage = trace.mind.stage_of(trace.level)
    if (stage.name, stage.rank) != (trace.stage.name, trace.stage.rank):
        trace.enter(stage, now)
    trace.stage = stage
