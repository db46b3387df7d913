"""A mind's rows in the core, and what a `World` does with the changes of its traces."""

import math
from collections.abc import Callable
from typing import Any

from ...protocol.checks import Point
from ...protocol.clock import to_seconds
from ...protocol.constants import DEEPEST_SEND
from ...protocol.enums import Falloff, Relation
from ...protocol.field import fields_of
from ...protocol.ids import INDEX_MASK
from ...protocol.mind_replies import SearchPoints, TraceChanges
from ...protocol.minds import AskTraces, DescribeReports, PutMinds, PutSenses, ReviseMind, SearchFor
from ..anchor import inner_source
from ..report import Report
from ..signal import Signal
from ..tables.anchors import AnchorEntry
from ..tables.host import Entry
from ..tables.listeners import Handler, ResponderEntry
from ..tables.live_pings import LivePings, WorldEmission
from .senses import HANDLER_OPTIONS, Sense
from .traces import MindTraceEntry, Row, anchor_with


class _SenseEntry(Entry[None]):
    put = PutSenses


class Seat:
    """A mind's place on one listener: a responder, with a handler for each sense."""

    def __init__(self, mind: "MindEntry", responder: ResponderEntry) -> None:
        self.responder, self._mind = responder, mind
        self._senses: list[_SenseEntry] = []
        responder.attachment = self
        mind.seats.append(self)
        mind.changed()
        self.wire(mind.senses)

    def wire(self, senses: tuple[Sense, ...]) -> None:
        entries: list[Entry[Any]] = [*self._senses, *self.responder.handlers]
        for entry in entries:
            entry.remove()
        self._senses, self.responder.handlers = [], []
        for sense in senses:
            # A report's relations are those of whom it is about, which the core checks.
            sides = Relation.ALL if issubclass(sense.type, Report) else sense.relations
            options = {"ignore_own": True, "relations": sides}
            options |= {name: getattr(sense, name) for name in HANDLER_OPTIONS}
            handler = Handler(self.responder, _never_called, sense.type, options)
            values = {name: getattr(sense, name) for name in fields_of(PutSenses)}
            self._senses.append(
                _SenseEntry(handler.host, None, handler=handler.id, mind=self._mind.id, **values)
            )

    def changed(self) -> None:
        self._mind.changed()

    def remove(self) -> None:
        """Its responder calls this."""
        self.wire(())
        self._mind.seats.remove(self)
        if self._mind.seats:
            self._mind.changed()
        else:
            self._mind.remove()


def _never_called(*_: object) -> None:
    raise AssertionError("the core keeps a mind's deliveries")


class MindEntry(Entry[Any]):
    """It lasts while the mind is on any listener."""

    put = PutMinds

    def __init__(self, minds: "Minds", owner: Any) -> None:
        super().__init__(minds.live.host, owner)
        self.minds, minds.is_used = minds, True
        self.senses: tuple[Sense, ...] = owner.senses
        self.seats: list[Seat] = []
        self.traces: dict[int, MindTraceEntry] = {}
        self.by_source: dict[int, MindTraceEntry] = {}
        """By the source's `id()`."""
        self._states: dict[int, Row] = {}
        self._version = -1

    def row(self) -> dict[str, object]:
        mind, actor = self.owner, self.actor()
        return {
            "name": actor.name,
            "anchor": actor.id,
            "stages": [vars(stage) for stage in mind.stages],
            **{name: getattr(mind, name) for name in fields_of(PutMinds)},
        }

    def actor(self) -> AnchorEntry:
        """Its first listener's body, or the highest above that which is another listener's."""
        bodies = [seat.responder.listener.body for seat in self.seats]
        return [each for each in bodies[0].lineage() if each in bodies][-1]

    def settings_changed(self) -> None:
        self.changed()
        if self.senses != self.owner.senses:
            self.senses = self.owner.senses
            for seat in self.seats:
                seat.wire(self.senses)

    def remove(self) -> None:
        for trace in list(self.traces.values()):
            trace.state()
            self.drop(trace)
            self.minds.live.release(trace.source)
        super().remove()

    def drop(self, trace: MindTraceEntry) -> None:
        trace.forgotten_at = self.host.now
        del self.traces[trace.id]
        if self.by_source.get(id(trace.source)) is trace:
            del self.by_source[id(trace.source)]

    def states(self) -> dict[int, Row]:
        """By the trace's id, the strongest first."""
        if self._version != self.minds.version:
            rows = self.host.tell(AskTraces(self.id)).to_rows() if self.traces else ()
            self._states, self._version = {row["id"]: row for row in rows}, self.minds.version
        return self._states

    def revise(self, **fields: Any) -> None:
        self.minds.tell(ReviseMind(self.id, **fields))

    def report(self, trace: MindTraceEntry, radius: float, occluded: bool) -> Report:
        anchors = (seat.responder.listener.anchor for seat in self.seats)
        mouth = next((each for each in anchors if each.placed), self.actor())
        shown, is_radio = trace.owner, math.isinf(radius)
        report = Report(
            position=mouth.position,
            radius=radius,
            falloff=Falloff.CONSTANT,
            occluded=occluded,
            goes_round=occluded,
            friends_only=is_radio,
            about=shown.source,
            last_position=shown.position,
            velocity=shown.velocity,
            awareness=shown.awareness,
            told_by=shown.told_by,
            sensed_time=to_seconds(trace.sensed_at),
            told_time=to_seconds(self.host.now),
        )
        self.host.emit(report, self.actor(), not is_radio)
        return report


class Minds:
    """All of one world."""

    def __init__(self, live: LivePings, work: Callable[[object], Any]) -> None:
        """`work` sends a command, casts its rays and returns its reply."""
        self.live, self._host, self._work = live, live.host, work
        live.host.minds = self
        self.is_used = False
        self.version = 0
        """Changes whenever a trace may have."""
        self._signals: list[tuple[MindEntry, Signal, tuple[object, ...]]] = []
        self._is_firing = False
        self._borrowed: list[tuple[object, WorldEmission | None]] = []

    def tell(self, command: object) -> None:
        """One that is answered by changes, whose signals then fire."""
        self._host.flush()
        self.take_in(self._host.tell(command))
        self.fire()
        self._host.raise_failures()

    def search(self, trace: MindTraceEntry, count: int) -> list[Point]:
        self._host.flush()
        points: SearchPoints | None = self._work(SearchFor(trace.id, count))
        self._host.raise_failures()
        if points is None:
            raise RuntimeError(
                "search_points needs a map of the open space: call world.add_tiles or "
                "world.add_navmesh first"
            )
        return [(x, y, z) for x, y, z in points.position.tolist()]

    def describe(self, emission: WorldEmission, report: Report) -> None:
        about = inner_source(report.about)
        if isinstance(about, AnchorEntry) and about.host is not self._host:
            about = None
        row = {name: getattr(report, name, None) for name in DescribeReports.declared}
        row |= {"id": emission.id, "about": self.borrow(about, emission)}
        self._host.tell(DescribeReports.from_rows([row]))

    def borrow(self, source: object, emission: WorldEmission | None = None) -> int:
        """The id of a source's anchor, which stays until the next changes, or the ping's end."""
        self._borrowed.append((source, emission))
        self.is_used = True
        return self.live.hold(source)

    def take_in(self, changes: TraceChanges | None) -> None:
        """Bring the traces up to date. It calls none of the game's code."""
        self.version += 1
        minds, reports = self._host.registry(MindEntry).by_index, []
        borrowed, self._borrowed, released = self._borrowed, [], []
        for source, emission in borrowed:
            if emission and emission.is_live:
                self._borrowed.append((source, emission))
            else:
                released.append(source)
        for row in changes.to_rows() if changes else ():
            mind = minds[row["mind"] & INDEX_MASK]
            if mind and mind.id == row["mind"]:
                trace = mind.traces.get(row["id"]) or self._add_trace(mind, row)
                self._change(mind, trace, row)
                if row["is_forgotten"]:
                    released.append(trace.source)
                elif row["report_radius"]:
                    reports.append((mind, trace, row["report_radius"], row["report_occluded"]))
        for mind, trace, *how in reports:
            if trace.forgotten_at is None:
                self._host.call(mind.report, trace, *how)
        # Last, since a later row may have needed the same source.
        for source in released:
            self.live.release(source)

    def fire(self) -> None:
        """What the callbacks cause follows in order. If that never ends, it goes on next time."""
        if self._is_firing:
            return
        self._is_firing = True
        try:
            for _ in range(DEEPEST_SEND if self._signals else 0):
                signals, self._signals = self._signals, []
                for mind, signal, arguments in signals:
                    for callback in signal:
                        if mind.id:  # An earlier callback may have removed it.
                            self._host.call(callback, *arguments)
        finally:
            self._is_firing = False

    def _add_trace(self, mind: MindEntry, row: Row) -> MindTraceEntry:
        anchor = anchor_with(self._host, row["source"])
        source = anchor and inner_source(anchor.owner)
        self.live.hold(source)
        trace = mind.traces[row["id"]] = MindTraceEntry(mind, row, source)
        if source is not None:
            mind.by_source[id(source)] = trace
        return trace

    def _change(self, mind: MindEntry, trace: MindTraceEntry, row: Row) -> None:
        shown = mind.owner
        trace.latest, trace.stage, trace.rank = row, row["after"], row["rank"]
        if row["is_noticed"] and not trace.is_noticed:
            trace.is_noticed = True
            self._signals.append((mind, shown.noticed, (trace.owner,)))
        if row["before"] != row["after"]:
            arguments = (trace.owner, row["before"], row["after"])
            self._signals.append((mind, shown.stage_changed, arguments))
        if row["is_forgotten"]:
            mind.drop(trace)
            if trace.is_noticed:
                self._signals.append((mind, shown.forgotten, (trace.owner,)))
