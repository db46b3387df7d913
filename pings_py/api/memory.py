"""A component that remembers the sources of the pings that it gets."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any, Unpack

from ..protocol import checks
from ..protocol import commands as c
from ..protocol.enums import Response
from ..protocol.ids import INDEX_MASK, NO_ID
from ..protocol.replies import Recollection
from .anchor import Anchor
from .attachment import Seat
from .component import Component
from .locality import Locality
from .ping import Ping
from .responder import Options, Wish
from .setting import Setting
from .signal import Signal

if TYPE_CHECKING:
    from .host import Host


class Trace:
    """What a memory holds of one source."""

    def __init__(self, memory: Memory, source: object) -> None:
        self._id = NO_ID
        self._memory = memory
        self._source = source
        self._now = self._sensed_at = memory.time
        self.position: checks.Point = checks.ORIGIN
        """Where its last pulse seemed to come from. A broadcast or a send leaves it as it is."""
        self.strength = 0.0
        """The attenuation of that pulse."""
        self._awareness = 0.0
        self._is_noticed = False

    @property
    def awareness(self) -> float:
        """From 0 to 1. A value that is assigned is clamped to that, and decays from there."""
        return self._awareness

    @awareness.setter
    def awareness(self, value: float) -> None:
        self._awareness = checks.share("awareness", min(max(value, 0.0), 1.0))
        self._revise({"awareness": self._awareness})

    @property
    def is_noticed(self) -> bool:
        """Assigning it fires no signal. With False, `noticed` can come again."""
        return self._is_noticed

    @is_noticed.setter
    def is_noticed(self, value: bool) -> None:
        self._is_noticed = bool(value)
        self._revise({"is_noticed": self._is_noticed})

    @property
    def source(self) -> Any:
        """None for pings with no source, or once it is removed."""
        return None if isinstance(self._source, Anchor) and not self._source._id else self._source

    @property
    def age(self) -> float:
        """Seconds since its last pulse."""
        return self._now - self._sensed_at

    def _revise(self, fields: dict[str, object]) -> None:
        if self._id:
            host = self._memory._host
            host.percepts.append({"id": self._id, **fields})
            if threading.get_ident() == host.live.thread:
                tell_percepts(host)

    def _row(self) -> dict[str, object]:
        return Setting.values(self._memory)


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
        self._wishes = checks.list_of("types", types, lambda _, kind: Wish.checked(kind, options))
        if not self._wishes:
            raise ValueError("types must hold at least one ping type")
        self.noticed = Signal("trace")
        """Fires once when a source's awareness reaches the threshold."""
        self.forgotten = Signal("trace")
        """Fires once when a source that was noticed has been silent for the span."""
        self._traces: dict[int, Trace] = {}
        self._clearings = 0

    def get_traces(self) -> list[Trace]:
        """Everything that it remembers, noticed or not, the highest awareness first."""
        return sorted(self._traces.values(), key=lambda trace: -trace.awareness)

    def get_trace(self, source: object) -> Trace | None:
        return self._traces.get(id(source))

    def clear(self) -> None:
        """Forget everything, with no signals."""
        for trace in self._traces.values():
            self._host.traces.unregister(trace)
        self._traces.clear()
        self._clearings += 1

    def _handlers(self) -> list[tuple[Callable[..., Any], Wish]]:
        perceive = self._perceive
        return [(perceive, wish) for wish in self._wishes] + super()._handlers()

    def _perceive(self, ping: Ping, locality: Locality) -> Response:
        if not isinstance(self._home, Seat):
            raise TypeError("a Memory works only in a World; in Godot, add a PingMemory node")
        self._host: Host = self._home._host
        source = getattr(ping._life, "given_source", None)
        if not (trace := self._traces.get(id(source))):
            trace = self._traces[id(source)] = Trace(self, source)
            self._host.traces.register(trace)
        if ping._life and ping._life.placed:
            trace.position = locality.origin
        trace.strength = locality.attenuation
        trace._now = trace._sensed_at = self.time
        self._host.percepts.append({"id": trace._id, "attenuation": locality.attenuation})
        return Response.NONE

    def _detached(self) -> None:
        self.clear()

    def _setting_changed(self) -> None:
        for trace in self._traces.values():
            self._host.traces.changed(trace)


# A signal that has yet to fire, and how often its memory had been cleared by then.
_Owed = tuple[Signal, Trace, int]


def tell_percepts(host: Host) -> None:
    """Pulses and the game's own revisions, in the order in which they came."""
    if host.percepts:
        host.flush()
        percepts, host.percepts = host.percepts, []
        for are_pulses, rows in groupby(percepts, lambda row: "attenuation" in row):
            host.tell((c.Perceive if are_pulses else c.ReviseTraces).from_rows(rows))


def recollect(host: Host) -> None:
    """Bring every memory up to date, then fire their signals."""
    if not any(host.traces.things):
        return
    host.flush()
    rows: Recollection = host.tell(c.Recollect())
    signals: list[_Owed] = []
    for trace_id, awareness, noticed, lapsed in zip(
        *(each.tolist() for each in (rows.id, rows.awareness, rows.noticed, rows.lapsed)),
        strict=True,
    ):
        trace = host.traces.things[trace_id & INDEX_MASK]
        assert trace
        memory = trace._memory
        trace._awareness, trace._now = awareness, memory.time
        if noticed:
            trace._is_noticed = True
            signals.append((memory.noticed, trace, memory._clearings))
        if lapsed:
            host.traces.unregister(trace)
            del memory._traces[id(trace._source)]
            if trace.is_noticed:
                signals.append((memory.forgotten, trace, memory._clearings))
    announce(host, signals)


def signals_of_noticed(traces: Iterable[Trace], name: str) -> list[_Owed]:
    """For `announce`: the signal of that name, for each of these traces that is noticed."""
    return [
        (getattr(trace._memory, name), trace, trace._memory._clearings)
        for trace in traces
        if trace.is_noticed
    ]


def announce(host: Host, signals: list[_Owed]) -> None:
    for signal, trace, clearings in signals:
        # An earlier callback may have cleared or removed the memory.
        for callback in signal if trace._memory._clearings == clearings else ():
            host.call(callback, trace)
