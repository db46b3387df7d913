"""Gives minds their rows of a plan, which no host then sees."""

import math
from typing import Any

import numpy as np

from ...protocol.clock import to_seconds, to_ticks
from ...protocol.columns import Ints, indices_where
from ...protocol.ids import INDEX_BITS, INDEX_MASK
from ...protocol.mind_replies import TraceChanges
from ...protocol.typed import (
    Bool,
    Flags,
    Float32s,
    Float64s,
    Int,
    Int32s,
    Int64s,
    flags,
    float32s,
    float64s,
    int32s,
    int64s,
    native,
    new_flags,
    new_int64s,
)
from ..senses.filters import FromAnotherObject
from ..senses.memory import ROUNDING, decayed
from ..senses.minds import NO_SENSE, senses_by_handler, visible_sources
from ..senses.scent.trail import age_of, distance_to, trail_of
from ..senses.teams import Teams
from ..tables.minds import Effect, Effects
from ..tables.pairs import Pairs, Pulses, origins
from ..tables.pings import Phase
from ..tables.scene import Scene
from ..tables.table import holds
from ..timing.schedule import Schedule
from .beliefs import Beliefs
from .contacts import Waits, drop_lapsed
from .trace import Change, Contact, Mind, Trace

_INDEX_BITS: Int = INDEX_BITS
_INDEX_MASK: Int = INDEX_MASK
_NO_SENSE: Int = NO_SENSE
_ROUNDING: float = ROUNDING
_INFINITY: float = math.inf
_LINGERING: Int = Phase.LINGERING
_ADDED: Int = Effect.ADDED
_RISING: Int = Effect.RISING
_TOO_BRIEF: Int = Effect.TOO_BRIEF
_COUNTED: Int = Effect.COUNTED
_TOLD: Int = Effect.TOLD
_OLD_NEWS: Int = Effect.OLD_NEWS
_NO_CONCERN: Int = Effect.NO_CONCERN


@native
class _Report:
    """What one says, with its times in ticks."""

    about: Int
    position: list[float]
    velocity: list[float]
    awareness: float
    sensed_at: Int
    told_at: Int

    def __init__(self, row: dict[str, Any], now: Int) -> None:
        self.about, self.awareness = row["about"], row["awareness"]
        self.position, self.velocity = row["last_position"], row["velocity"]
        self.sensed_at = min(to_ticks(min(row["sensed_time"], to_seconds(now) + 1)), now)
        self.told_at = min(to_ticks(min(row["told_time"], to_seconds(now) + 1)), now)


@native
class Feeding:
    """One plan's rows, once the schedule knows which of its pings have ended."""

    shown: Ints
    """The rows that are left for the host."""
    effects: Effects
    """For each row, those of the host included."""
    _beliefs: Beliefs
    _scene: Scene
    _schedule: Schedule
    _pulses: Pulses
    _rows: Pairs
    _waits: Waits
    _now: Int
    _arrays: list[Any]
    """Those that only the views below hold."""
    # By row.
    _minds: list[Mind | None]
    """None for the host's, and for a pulse of no strength, which is no stimulus."""
    _contacts: list[Contact | None]
    """Those that `mark_arrivals` has looked up."""
    _pulse: Int64s
    _listener: Int64s
    _sense: Int64s
    _strength: Float64s
    _origin: Float32s
    _effect: Int32s
    _trace: Int64s
    _before: Float64s
    _after: Float64s
    # By pulse, by sense and by listener.
    _ping: Int64s
    _centre: Float32s
    _rate: Float64s
    _gain: Float64s
    _cap: Float64s
    _listener_id: Int64s
    _is_placed: Flags
    # Of the pulse that is being fed.
    _source: Int
    _owner: Int
    """Whose trace it feeds."""
    _count: Int
    _cause: str
    _is_live: Bool
    _lasts: Bool
    _next_due: Int

    def __init__(
        self, beliefs: Beliefs, scene: Scene, schedule: Schedule, pulses: Pulses, rows: Pairs
    ) -> None:
        self._beliefs, self._scene, self._schedule = beliefs, scene, schedule
        self._pulses, self._rows, self._waits = pulses, rows, Waits(schedule)
        by_handler, of_rows = scene.cached(senses_by_handler), new_int64s(rows.size)
        places, placed = origins(pulses, rows), pulses.peek("placed")
        self._arrays = [of_rows, places, placed]
        self._pulse, self._listener = int64s(rows.pulse), int64s(rows.listener)
        self._sense, self._strength = int64s(of_rows), float64s(rows.attenuation)
        self._origin, self._centre = float32s(places), float32s(pulses.position)
        self._ping, self._is_placed = int64s(pulses.id), flags(placed)
        sense_of, handler, shown = int64s(by_handler), int32s(rows.handler), new_flags(rows.size)
        is_shown = flags(shown)
        for row in range(len(handler)):
            self._sense[row] = sense_of[handler[row]]
            is_shown[row] = self._sense[row] == _NO_SENSE
        self.shown, senses = indices_where(shown), scene.entities.senses
        mind_of, self._rate = int64s(senses.mind), float64s(senses.rate)
        self._gain, self._cap = float64s(senses.gain), float64s(senses.cap)
        self._listener_id = int64s(scene.entities.listeners.id)
        effects = self.effects = Effects.of(rows.size, {})
        self._effect, self._trace = int32s(effects.effect), int64s(effects.trace)
        self._before, self._after = float64s(effects.before), float64s(effects.after)
        self._minds, self._contacts, minds = [None] * rows.size, [None] * rows.size, beliefs.minds
        for row in range(len(handler)):
            if self._sense[row] != _NO_SENSE and self._strength[row] > 0:
                self._minds[row] = minds.get(mind_of[self._sense[row]])

    @native
    def mark_arrivals(self) -> None:
        for row in range(len(self._sense)):
            mind: Mind | None = self._minds[row]
            if mind is not None:
                contact: Contact | None = mind.contacts.get(self._ping[self._pulse[row]])
                if contact is not None:
                    self._contacts[row], contact.arrives = contact, True

    @native
    def feed(self, now: Int) -> None:
        self._now, beliefs = now, self._beliefs
        reports = self._reports() if beliefs.reports else {}
        concerns = self._concerns(reports) if reports else None
        report: _Report | None = None
        fleeting: list[Contact] = []
        latest: Int = -1
        for row in range(len(self._sense)):
            mind: Mind | None = self._minds[row]
            if mind is None:
                continue
            if self._pulse[row] != latest:
                latest = self._pulse[row]
                self._begin_pulse(latest)
                report = reports.get(latest)
            if report is None:
                self._effect[row] = self._perceive(mind, row, fleeting)
            elif concerns is not None and concerns[row]:
                self._effect[row] = self._hear(mind, report, row)
            else:
                self._effect[row] = _NO_CONCERN
        contact: Contact
        for contact in fleeting:
            del contact.trace.mind.contacts[contact.ping]
        beliefs.aim()

    @native
    def _begin_pulse(self, pulse: Int) -> None:
        pulses, pings = self._pulses, self._schedule.pings
        sources, counts, types = pulses.peek("source"), pulses.peek("count"), pulses.type
        self._source, self._count = int64s(sources)[pulse], int64s(counts)[pulse]
        self._owner = _owner_of(self._scene, self._source)
        self._cause = self._scene.entities.types.name_of(int64s(types)[pulse])
        ids, index = int64s(pings.id), self._ping[pulse] & _INDEX_MASK
        self._is_live = holds(ids, self._ping[pulse])
        self._lasts = self._is_live and int32s(pings.phase)[index] != _LINGERING
        self._next_due = int64s(pings.due)[index] if self._lasts else self._now

    @native
    def _perceive(self, mind: Mind, row: Int, fleeting: list[Contact]) -> Int:
        now, sense, strength = self._now, self._sense[row], self._strength[row]
        contact: Contact = self._contact(mind, row, fleeting)
        trace: Trace = contact.trace
        self._trace[row] = trace.id
        self._before[row] = self._after[row] = trace.level
        listener = self._listener_id[self._listener[row]]
        is_same_pulse = contact.count == self._count
        if strength <= contact.strength and contact.listener != listener:  # noqa: SIM102
            if is_same_pulse or (contact.rate > 0 and self._waits.holds(contact)):
                return _COUNTED
        uncounted = strength - contact.strength if is_same_pulse else strength
        contact.listener, contact.count, contact.until = listener, self._count, self._next_due
        contact.strength, contact.cap = strength, self._cap[sense]
        trace.watch(contact, self._rate[sense] * strength if self._lasts else 0.0)
        trace.sensed_at, trace.held_from, trace.strength, trace.told_by = now, now, strength, 0
        if self._gain[sense] * uncounted > 0:
            trace.add(self._gain[sense] * uncounted, contact.cap, self._cause, now)
        self._after[row] = trace.level
        if self._is_placed[self._pulse[row]] and (trace.leader is None or trace.leader is contact):
            self._locate(trace, contact, row)
        if not self._rate[sense] > 0:
            return _ADDED
        return _RISING if self._lasts else _TOO_BRIEF

    @native
    def _contact(self, mind: Mind, row: Int, fleeting: list[Contact]) -> Contact:
        """The ping's, with its trace touched. So a ping with no source keeps one as it moves."""
        beliefs, ping, origin = self._beliefs, self._ping[self._pulse[row]], self._origin
        contact: Contact | None = self._contacts[row]
        if contact is None:
            contact = mind.contacts.get(ping)
        if contact is not None:
            beliefs.touch(contact.trace, self._now)
            if not contact.trace.is_forgotten:
                return contact
        x, y, z = origin[3 * row], origin[3 * row + 1], origin[3 * row + 2]
        trace: Trace = beliefs.trace_of(mind, self._owner, x, y, z, self._now)
        if contact is None:
            contact = mind.contacts[ping] = Contact(trace, ping, self._cause)
            (beliefs.contacts if self._is_live else fleeting).append(contact)
        contact.trace, contact.count, contact.strength, contact.rate = trace, -1, 0.0, 0.0
        return contact

    @native
    def _locate(self, trace: Trace, contact: Contact, row: Int) -> None:
        origin, centre, at = self._origin, self._centre, 3 * self._pulse[row]
        x, y, z = origin[3 * row], origin[3 * row + 1], origin[3 * row + 2]
        is_true = x == centre[at] and y == centre[at + 1] and z == centre[at + 2]
        # Two noises with no source needn't come from one thing.
        is_tracked = is_true and (trace.source != 0 or contact.rate > 0)
        age: Int = 0 if is_true else _age_of_mark(self._pulses, self._pulse[row], x, y, z)
        trace.move(x, y, z, self._cause if is_tracked else "", self._now - age)
        trace.leader = contact if is_true and contact.rate > 0 else None

    @native
    def _hear(self, mind: Mind, report: _Report, row: Int) -> Int:
        """The hearer's line never lies above the teller's, so nobody is kept alert by an echo."""
        now, sense = self._now, self._sense[row]
        level = min(report.awareness * min(self._gain[sense], 1.0), self._cap[sense])
        falls_at = max(report.told_at, report.sensed_at + mind.stage_of(level).hold)
        level = decayed(level, mind.decay, max(now - falls_at, 0))
        if not level > _ROUNDING:
            return _OLD_NEWS
        x, y, z = report.position
        serial = self._beliefs.serial
        trace: Trace = self._beliefs.trace_of(mind, report.about, x, y, z, now)
        self._trace[row] = trace.id
        self._before[row] = self._after[row] = trace.level
        if trace.id > serial:
            trace.sensed_at = trace.held_from = report.sensed_at - 1
        is_newer, lifts = report.sensed_at > trace.sensed_at, level > trace.level + _ROUNDING
        if not (is_newer or lifts):
            return _OLD_NEWS
        trace.told_by = self._source
        if is_newer:
            trace.sensed_at, trace.strength = report.sensed_at, self._strength[row]
            trace.held_from = max(trace.held_from, report.sensed_at)
            if trace.leader is None:
                trace.move(x, y, z, "", report.sensed_at)
                trace.speed_x, trace.speed_y, trace.speed_z = report.velocity
        if level + _ROUNDING >= trace.stage.ends_at:
            trace.held_from = trace.sensed_at
        first = len(mind.changes)
        trace.lift(level, self._cause, now)
        self._after[row] = trace.level
        if not self._is_placed[self._pulse[row]]:
            _keep_radio_silence(mind.changes[first:])
        return _TOLD

    def _reports(self) -> dict[int, _Report]:
        """By pulse."""
        said, reports = self._beliefs.reports, {}
        for pulse in range(len(self._ping)):
            if (row := said.get(self._ping[pulse] >> _INDEX_BITS)) is not None:
                reports[pulse] = _Report(row, self._now)
        return reports

    def _concerns(self, reports: dict[int, _Report]) -> list[bool]:
        """For each row, whether its sense would take a ping from the one that is reported."""
        scene, rows, entities = self._scene, self._rows, self._scene.entities
        abouts = np.zeros(self._pulses.size, np.int64)
        report: _Report
        for pulse, report in reports.items():
            abouts[pulse] = report.about
        suspects = Pulses(source=abouts)
        sides = scene.cached(Teams).relations(entities, suspects, rows)
        chosen: Ints = entities.senses.relations[self._arrays[0]]
        is_taken = (sides & chosen != 0) & FromAnotherObject().accepts(scene, suspects, rows)
        # With both its suspect and its teller gone, it is left over from a level that was replaced.
        anchors = entities.anchors
        is_current = (abouts == 0) | anchors.holds(abouts) | anchors.holds(self._pulses.source)
        concerns: list[bool] = (is_taken & is_current[rows.pulse]).tolist()
        return concerns


@native
def _age_of_mark(pulses: Pulses, pulse: Int, x: float, y: float, z: float) -> Int:
    """In ticks, of the newest at that point. It is 0 for a pulse with no trail."""
    if pulses.has("trail"):
        marks = trail_of(pulses, pulse)
        mark = float64s(marks)
        for at in range(len(mark) // 4 - 1, -1, -1):
            if distance_to(mark, at, x, y, z) == 0:
                return to_ticks(age_of(mark, at))
    return 0


@native
def _owner_of(scene: Scene, source: Int) -> Int:
    """The nearest visible thing that it is part of, so that a thief's boot is no second thief."""
    bodies, anchors = scene.cached(visible_sources), scene.entities.anchors
    parents = anchors.peek("parent")
    ids, parent, anchor = int64s(anchors.id), int64s(parents), source
    # The bound ends the climb even if a damaged file made the parents a cycle.
    for _ in range(len(ids) if bodies else 0):
        if not holds(ids, anchor):
            break
        if anchor in bodies:
            return anchor
        anchor = parent[anchor & _INDEX_MASK]
    return source


@native
def _keep_radio_silence(changes: list[Change]) -> None:
    """The whole team has had that report, and would otherwise all tell each other."""
    change: Change
    for change in changes:
        change.reports = change.reports and change.after.report_radius < _INFINITY


@native
def think(
    beliefs: Beliefs, schedule: Schedule, feeding: Feeding | None, before: Int, now: Int
) -> TraceChanges | None:
    """The minds' part of a step. What has stopped arriving did so ahead of its pulses."""
    if feeding is not None:
        feeding.mark_arrivals()
    drop_lapsed(beliefs, schedule, before, now)
    beliefs.catch_up(now)
    if feeding is not None:
        feeding.feed(now)
    if beliefs.reports:
        beliefs.drop_ended_reports(schedule.pings.id)
    return beliefs.take_changes(now)
