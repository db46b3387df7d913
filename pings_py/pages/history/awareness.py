"""Each mind's awareness over time, and what raised it, as the core accounts for that."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.minds.revising import BY_SCRIPT
from ...core.minds.trace import Trace
from ...core.state.history import Planned
from ...core.state.state import State
from ...core.tables.minds import Effect, Effects
from ...protocol.clock import to_seconds
from ...protocol.ids import NO_ID
from ...protocol.mind_replies import TraceChanges
from ...protocol.replies import DeliveryTable
from ...recordings.timeline_builder import names_of
from .tables import Table, table_of

# A point at which a curve's slope changes by less than this, in a second, adds nothing to it.
_STRAIGHT = 2e-4
# What one ping adds with no longer a pause is one rise.
_LONGEST_PAUSE = 0.6


@dataclass(slots=True)
class _Rise:
    at: float
    until: float
    cause: str
    ping: int
    amount: float = 0.0


@dataclass(slots=True)
class _Curve:
    """Of one trace."""

    mind: int
    source: str
    credited: dict[str, float]
    """By cause: how much of what the core has credited to it is in `rises`, or came earlier."""
    points: list[tuple[float, float]] = field(default_factory=list)
    rises: list[_Rise] = field(default_factory=list)
    latest: dict[str, _Rise] = field(default_factory=dict)
    pings: dict[str, int] = field(default_factory=dict)
    """By cause: the ping that came last."""

    def catch_up(self, trace: Trace, now: int, at: float, before: float | None = None) -> None:
        """`before` is the awareness ahead of this moment's pulses."""
        level = trace.awareness(now)
        since, earlier = self.points[-1] if self.points else (at, 0.0)
        if level > earlier or before is not None:
            for cause, total in trace.raised_by_then(now).items():
                self.credit(since, at, cause, total - self.credited.get(cause, 0.0))
                self.credited[cause] = total
        if before is not None:
            self.add_point(at, before)
        self.add_point(at, level)

    def add_point(self, at: float, level: float) -> None:
        points = self.points
        at = max(at, points[-1][0]) if points else at
        if len(points) > 1 and points[-1][0] > points[-2][0]:
            (first_at, first), (middle_at, middle) = points[-2:]
            ahead = middle + (middle - first) * (at - middle_at) / (middle_at - first_at)
            if abs(ahead - level) < _STRAIGHT * (at - middle_at) + 1e-9:
                points.pop()
        if not points or points[-1] != (at, level):
            points.append((at, level))

    def credit(self, since: float, at: float, cause: str, amount: float) -> None:
        if amount > 1e-9:
            ping, rise = self.pings.get(cause, NO_ID), self.latest.get(cause)
            if not rise or rise.ping != ping or since - rise.until > _LONGEST_PAUSE:
                rise = self.latest[cause] = _Rise(since, at, cause, ping)
                self.rises.append(rise)
            rise.until, rise.amount = at, rise.amount + amount
            self.credited[cause] = self.credited.get(cause, 0.0) + amount


class Awareness:
    def __init__(self) -> None:
        self._minds: dict[int, tuple[str, tuple[tuple[str, float], ...]]] = {}
        """The name and the stages of each that has had a trace."""
        self._curves: dict[int, _Curve] = {}
        self._changes: list[tuple[int, float, str, str]] = []
        self._looked_at = 0.0

    def tables(self, end: float) -> dict[str, Table]:
        for curve in self._curves.values():
            at, level = curve.points[-1]
            if at >= self._looked_at:
                curve.add_point(end, level)
        curves = self._curves.items()
        minds = [(mind, *rest) for mind, rest in self._minds.items()]
        traces = [(trace, curve.mind, curve.source) for trace, curve in curves]
        points = [(trace, *point) for trace, curve in curves for point in curve.points]
        rises = [
            (trace, each.at, each.until, each.cause, each.ping, each.amount)
            for trace, curve in curves
            for each in curve.rises
        ]
        number, real = np.int64, np.float64
        return {
            "minds": table_of(minds, id=number, name=object, stages=object),
            "traces": table_of(traces, trace=number, mind=number, source=object),
            "levels": table_of(points, trace=number, at=real, level=real),
            "rises": table_of(
                rises, trace=number, at=real, until=real, cause=object, ping=number, amount=real
            ),
            "stages": table_of(self._changes, trace=number, at=real, before=object, after=object),
        }

    def note(self, state: State, at: float, reply: object, plans: list[Planned]) -> None:
        for plan in plans:
            if plan.effects:
                self._note_effects(state, at, plan, plan.effects)
        changes = reply.trace_changes if isinstance(reply, DeliveryTable) else reply
        if isinstance(changes, TraceChanges):
            for row in changes.to_rows("id", "time", "before", "after", "is_forgotten"):
                self._note_change(state, at, row)

    def look(self, state: State, at: float) -> None:
        self._looked_at = at
        for trace in state.beliefs.traces.values():
            self._curve_of(state, trace).catch_up(trace, state.now, at)

    def _note_change(self, state: State, at: float, row: dict[str, Any]) -> None:
        if trace := state.beliefs.traces.get(row["id"]):
            self._curve_of(state, trace).catch_up(trace, state.now, at)
        if curve := self._curves.get(row["id"]):
            at += to_seconds(row["time"] - state.now)
            if row["before"] != row["after"]:
                self._changes.append((row["id"], at, str(row["before"]), str(row["after"])))
            if row["is_forgotten"]:
                curve.add_point(at, 0.0)

    def _note_effects(self, state: State, at: float, plan: Planned, effects: Effects) -> None:
        pulses = plan.pulses.take(plan.rows.pulse)
        causes = names_of(plan.scene.entities.types, pulses.type)
        befores: dict[int, float] = {}
        for row, ping, cause in zip(effects.to_rows(), pulses.id.tolist(), causes, strict=True):
            if trace := state.beliefs.traces.get(row["trace"]):
                curve = self._curve_of(state, trace, is_new=not row["before"])
                if row["effect"] in (Effect.ADDED, Effect.RISING, Effect.TOLD):
                    curve.pings[cause] = ping
                curve.credit(at, at, cause, row["after"] - row["before"])
                befores.setdefault(trace.id, row["before"])
        for touched, before in befores.items():
            self._curves[touched].catch_up(state.beliefs.traces[touched], state.now, at, before)

    def _curve_of(self, state: State, trace: Trace, *, is_new: bool = False) -> _Curve:
        if trace.id not in self._curves:
            entities, mind = state.scene.entities, trace.mind
            [name] = names_of(entities.minds, np.array([mind.id], np.int64))
            [source] = names_of(entities.anchors, np.array([trace.source], np.int64))
            self._minds[mind.id] = name, tuple((x.name, min(x.at, 1.0)) for x in mind.stages[1:])
            is_new |= trace.sensed_at == state.now and set(trace.raised_by) == {BY_SCRIPT}
            # Any other has come with a load or the page's start, and was raised before that.
            earlier = {} if is_new else trace.raised_by_then(state.now)
            self._curves[trace.id] = _Curve(mind.id, source, earlier)
        return self._curves[trace.id]
