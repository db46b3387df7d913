"""A component that remembers the sources of the pings that it gets."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from itertools import groupby
from typing import Any, Unpack

from ..protocol import checks
from ..protocol import commands as c
from ..protocol.enums import Response
from ..protocol.ids import INDEX_MASK
from ..protocol.replies import Recollection
from .anchor import inner_source
from .attachment import WorldAttachment
from .component import Component, attachment_of
from .locality import Locality
from .ping import Ping, emission_of
from .responder import Handlers, HandlerSpec, Options
from .setting import Setting
from .signal import Signal
from .tables.anchors import shown_source
from .tables.host import Host, Record
from .tables.live_pings import WorldEmission


class Trace:
    """What a memory holds of one source."""

    def __init__(self, memory: Memory, source: object) -> None:
        self._record = TraceRecord(self, memory, source)
        self.position: checks.Point = checks.ORIGIN
        """Where its last pulse seemed to come from. A broadcast or a send leaves it as it is."""
        self.strength = 0.0
        """The attenuation of that pulse."""

    @property
    def awareness(self) -> float:
        """From 0 to 1. A value that is assigned is clamped to that, and decays from there."""
        return self._record.awareness

    @awareness.setter
    def awareness(self, value: float) -> None:
        self._record.awareness = checks.share("awareness", min(max(value, 0.0), 1.0))
        self._record.revise({"awareness": self._record.awareness})

    @property
    def is_noticed(self) -> bool:
        """Assigning it fires no signal. With False, `noticed` can come again."""
        return self._record.is_noticed

    @is_noticed.setter
    def is_noticed(self, value: bool) -> None:
        self._record.is_noticed = bool(value)
        self._record.revise({"is_noticed": self._record.is_noticed})

    @property
    def source(self) -> Any:
        """None for pings with no source, or once it is removed."""
        return shown_source(self._record.source)

    @property
    def age(self) -> float:
        """Seconds since its last pulse."""
        return self._record.now - self._record.sensed_at


class TraceRecord(Record[Trace]):
    put = c.PutTraces
    awareness = 0.0
    is_noticed = False

    def __init__(self, owner: Trace, memory: Memory, source: object) -> None:
        if not isinstance(attachment := attachment_of(memory), WorldAttachment):
            raise TypeError("a Memory works only in a World; in Godot, add a PingMemory node")
        super().__init__(attachment.host, owner)
        self.memory, self.source = memory, source
        self.now = self.sensed_at = memory.time
        traces_of(memory)[id(source)] = self

    def row(self) -> dict[str, object]:
        return Setting.values(self.memory)

    def revise(self, fields: dict[str, object]) -> None:
        if self.id:
            self.host.percepts.append({"id": self.id, **fields})
            if threading.get_ident() == self.host.thread:
                tell_percepts(self.host)


def trace_record(self: Trace) -> TraceRecord:
    return self._record


class Memory(Component):
    """Attach it to a listener. It takes the options of `Listener.on` as filters."""

    span = Setting(checks.seconds_or_forever)
    """Seconds of silence after which a source is forgotten."""
    gain = Setting(checks.finite_amount)
    """Each pulse adds this, times its attenuation, to the awareness."""
    decay = Setting(checks.finite_amount)
    """What the awareness loses in a second."""
    threshold = Setting(checks.share)
    """The awareness at which a source is noticed."""

    def __init__(
        self,
        types: Iterable[type[Ping]] = (Ping,),
        *,
        span: float = 5.0,
        gain: float = 1.0,
        decay: float = 0.2,
        threshold: float = 0.0,
        **options: Unpack[Options],
    ) -> None:
        Setting.fill(self, {"span": span, "gain": gain, "decay": decay, "threshold": threshold})
        if options.get("threaded"):
            raise ValueError("a Memory can't be threaded")
        self._pings_specs = checks.list_of(
            "types", types, lambda _, kind: HandlerSpec.checked(kind, options)
        )
        if not self._pings_specs:
            raise ValueError("types must hold at least one ping type")
        self.noticed = Signal("trace")
        """Fires once when a source's awareness reaches the threshold."""
        self.forgotten = Signal("trace")
        """Fires once when a source that was noticed has been silent for the span."""
        self._traces: dict[int, TraceRecord] = {}
        self._clearings = 0

    def get_traces(self) -> list[Trace]:
        """Everything that it remembers, noticed or not, the highest awareness first."""
        traces = (trace.owner for trace in self._traces.values())
        return sorted(traces, key=lambda trace: -trace.awareness)

    def get_trace(self, source: object) -> Trace | None:
        trace = self._traces.get(id(inner_source(source)))
        return trace.owner if trace else None

    def clear(self) -> None:
        """Forget everything, with no signals."""
        for trace in self._traces.values():
            trace.remove()
        self._traces.clear()
        self._clearings += 1

    def _handlers(self) -> Handlers:
        perceive = self._perceive
        return [(perceive, spec) for spec in self._pings_specs] + super()._handlers()

    def _perceive(self, ping: Ping, locality: Locality) -> Response:
        emission = emission_of(ping)
        source = emission.given_source if isinstance(emission, WorldEmission) else None
        trace = self._traces.get(id(source)) or trace_record(Trace(self, source))
        if emission and emission.placed:
            trace.owner.position = locality.origin
        trace.owner.strength = locality.attenuation
        trace.now = trace.sensed_at = self.time
        trace.host.percepts.append({"id": trace.id, "attenuation": locality.attenuation})
        return Response.NONE

    def _detached(self) -> None:
        self.clear()

    def _setting_changed(self) -> None:
        for trace in self._traces.values():
            trace.changed()


def traces_of(self: Memory) -> dict[int, TraceRecord]:
    """By the `id()` of each one's source."""
    return self._traces


def _clearings_of(self: Memory) -> int:
    return self._clearings


class Announcements:
    """Memories' signals, which wait until every trace is up to date."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._waiting: list[tuple[Signal, TraceRecord, int]] = []

    def add(self, signal: Signal, trace: TraceRecord) -> None:
        self._waiting.append((signal, trace, _clearings_of(trace.memory)))

    def fire(self) -> None:
        for signal, trace, clearings in self._waiting:
            # An earlier callback may have cleared or removed the memory.
            for callback in signal if _clearings_of(trace.memory) == clearings else ():
                self._host.call(callback, trace.owner)


def tell_percepts(host: Host) -> None:
    """Pulses and the game's own revisions, in the order in which they came."""
    host.flush()
    percepts, host.percepts = host.percepts, []
    for are_pulses, rows in groupby(percepts, lambda row: "attenuation" in row):
        host.tell((c.Perceive if are_pulses else c.ReviseTraces).from_rows(rows))


def recollect(host: Host) -> None:
    """Bring every memory up to date, then fire their signals."""
    host.flush()
    rows: Recollection = host.tell(c.Recollect())
    traces = host.registry(TraceRecord).by_index
    signals = Announcements(host)
    for trace_id, awareness, noticed, lapsed in zip(
        *(each.tolist() for each in (rows.id, rows.awareness, rows.noticed, rows.lapsed)),
        strict=True,
    ):
        trace = traces[trace_id & INDEX_MASK]
        assert trace
        trace.awareness, trace.now = awareness, trace.memory.time
        if noticed:
            trace.is_noticed = True
            signals.add(trace.memory.noticed, trace)
        if lapsed:
            trace.remove()
            del traces_of(trace.memory)[id(trace.source)]
            if trace.is_noticed:
                signals.add(trace.memory.forgotten, trace)
    signals.fire()
