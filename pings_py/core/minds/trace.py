"""One mind's awareness of one source.

It runs along a straight line until the trace is `due`: at a stage's edge, a sense's cap, or 0. So
nothing is done in between, reading it changes nothing, and no result depends on the steps' length.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

from ...protocol.clock import FOREVER, TICKS_PER_SECOND, to_ticks
from ...protocol.minds import LEAST_LEVEL
from ...protocol.typed import Bool, Int, floor, native
from ..senses.memory import ROUNDING, decayed

_ROUNDING: float = ROUNDING
# Awareness that falls out of a stage holds this far below it, so a stage follows from it alone.
_BRINK: float = 10 * ROUNDING
# What is added later makes up for that, so that round numbers still reach a stage exactly.
_LEEWAY: float = 20 * ROUNDING
_TICKS_PER_SECOND: float = TICKS_PER_SECOND
_FOREVER: Int = FOREVER
_INFINITY: float = math.inf
# Two places that are further apart in time than this say nothing of a speed.
_LONGEST_STRIDE: Int = 2 * TICKS_PER_SECOND
_NOWHERE = [0.0, 0.0, 0.0]


class Errand(IntEnum):
    """What came of a trace's last question to its search."""

    NONE = 0
    SENT = 1
    DONE = 2
    """Its goal has been seen since."""
    NOWHERE_LEFT = 3
    OFF_THE_MAP = 4
    SHUT_OUT = 5


@native
class Stage:
    name: str
    rank: Int
    at: float
    ends_at: float
    hold: Int
    report_radius: float
    report_occluded: Bool

    def __init__(self, rank: Int, given: Mapping[str, Any]) -> None:
        self.name, self.rank = str(given.get("name", "")), rank
        self.at, self.ends_at = given.get("at", 0.0), _INFINITY
        hold = given.get("hold", 0.0)
        self.hold = _FOREVER if hold == _INFINITY else to_ticks(hold)
        self.report_radius = given.get("report_radius", 0.0)
        self.report_occluded = given.get("report_occluded", False)


@native
class Mind:
    id: Int
    decay: float
    same_place: float
    stages: list[Stage]
    """The first is that of no stage."""
    traces: dict[int, Trace]
    by_source: dict[int, Trace]
    contacts: dict[int, Contact]
    """By the ping's id."""
    changes: list[Change]
    """All minds share this list."""

    def __init__(self, own_id: Int, changes: list[Change]) -> None:
        self.id, self.changes = own_id, changes
        self.traces, self.by_source, self.contacts = {}, {}, {}

    def set_stages(self, given: Sequence[Mapping[str, Any]]) -> None:
        """Hosts report those that are out of order, which are left out here."""
        lower: Stage = Stage(0, {})
        self.stages = [lower]
        for each in given:
            stage: Stage = Stage(len(self.stages), each)
            if stage.at > lower.at and stage.at >= LEAST_LEVEL:
                lower.ends_at = stage.at
                self.stages.append(stage)
                lower = stage

    @native
    def stage_of(self, awareness: float) -> Stage:
        stage: Stage = self.stages[0]
        while awareness + _ROUNDING >= stage.ends_at:
            stage = self.stages[stage.rank + 1]
        return stage


@native
class Contact:
    """A live ping whose latest pulse has reached a mind, or may yet."""

    trace: Trace
    ping: Int
    listener: Int
    """The id of the one that gets it most strongly."""
    count: Int
    """The pulses that the ping had had before the one that came last."""
    until: Int
    """When the next was due."""
    strength: float
    rate: float
    """Of the sense, times the strength. It is 0 for a sense with a gain."""
    cap: float
    cause: str
    arrives: Bool
    """Whether the plan that is being fed has a pulse of it."""

    def __init__(self, trace: Trace, ping: Int, cause: str) -> None:
        self.trace, self.ping, self.cause = trace, ping, cause
        self.listener, self.count, self.until, self.arrives = 0, -1, 0, False
        self.strength = self.rate = self.cap = 0.0


@native
class Change:
    """What a host must hear of. A new trace and a forgotten one have one stage on both sides."""

    trace: Trace
    time: Int
    before: Stage
    after: Stage
    reports: Bool
    is_forgotten: Bool

    def __init__(self, trace: Trace, time: Int, before: Stage) -> None:
        self.trace, self.time, self.before, self.after = trace, time, before, trace.stage
        self.reports = self.is_forgotten = False


@native
class Trace:
    """To change one: `advance` it to that time, change it, and `aim` it before time goes on."""

    id: Int
    mind: Mind
    source: Int
    stage: Stage
    level: float
    """The awareness at the time `since`."""
    since: Int
    held_from: Int
    """When the stage's hold began."""
    watched: dict[int, Contact]
    """The contacts that have a rate. While there is one, awareness doesn't fall."""
    due: Int
    is_aimed: Bool
    raised_by: dict[str, float]
    sensed_at: Int
    strength: float
    told_by: Int
    is_noticed: Bool
    is_forgotten: Bool
    x: float
    y: float
    z: float
    speed_x: float
    speed_y: float
    speed_z: float
    moved_at: Int
    """When the source was at that position, which for a report or a scent is a while ago."""
    moved_by: str
    """The type that gave its position, if that was the source's true one."""
    leader: Contact | None
    """The watched ping that did, beside which nothing else moves it."""
    search: Int
    """The id of its squad's, or 0."""
    errand: Int
    goal: list[float]
    """The first point that its search last gave it."""
    rise: float
    """What it gains in a second, until it is due."""
    _aimed_at: float
    """The awareness when it is due."""

    def __init__(self, own_id: Int, mind: Mind, source: Int, now: Int) -> None:
        self.id, self.mind, self.source, self.stage = own_id, mind, source, mind.stages[0]
        self.since = self.held_from = self.sensed_at = self.moved_at = now
        self.level = self.strength = self.rise = self._aimed_at = 0.0
        self.watched, self.raised_by, self.due, self.is_aimed = {}, {}, _FOREVER, True
        self.told_by, self.is_noticed, self.is_forgotten = 0, False, False
        self.x = self.y = self.z = self.speed_x = self.speed_y = self.speed_z = 0.0
        self.moved_by, self.leader = "", None
        self.search, self.errand, self.goal = 0, 0, _NOWHERE
        mind.traces[own_id] = self
        if source:
            mind.by_source[source] = self

    @native
    def awareness(self, now: Int) -> float:
        if now == self.since or self.is_forgotten:
            return self.level
        if len(self.watched):
            seconds = max(now - self.since, 0) / _TICKS_PER_SECOND
            return min(self.level + self.rise * seconds, self._aimed_at)
        return decayed(self.level, self.mind.decay, max(now - self.falls_at(), 0))

    def raised_by_then(self, now: Int) -> dict[str, float]:
        causes = dict(self.raised_by)
        self._share_out(self.awareness(now) - self.level, causes)
        return causes

    @native
    def falls_at(self) -> Int:
        return max(self.since, self.held_from + self.stage.hold)

    @native
    def catch_up(self, now: Int) -> None:
        """Go through all that is due by now, which may be its end."""
        while self.due <= now:
            time, is_falling = self.due, not len(self.watched)
            self._reach(self._aimed_at, time)
            if is_falling and not self.stage.rank:
                self.forget(time)
            else:
                self.restage(time)
                self.aim()

    @native
    def advance(self, now: Int) -> None:
        if now != self.since:
            self.catch_up(now)
            self._reach(self.awareness(now), now)

    @native
    def aim(self) -> None:
        self.is_aimed, self.rise, self._aimed_at, self.due = True, 0.0, self.level, _FOREVER
        if self.is_forgotten:
            return
        if not len(self.watched):
            self._aimed_at = max(self.stage.at - _BRINK, 0.0)
            if self.level <= 0:
                self.due = self.since
            elif self.mind.decay > 0:
                self.due = _later(self.falls_at(), (self.level - self.stage.at) / self.mind.decay)
            return
        goal = self.stage.ends_at
        contact: Contact
        for contact in self.watched.values():
            if contact.cap > self.level:
                self.rise += contact.rate
                goal = min(goal, contact.cap)
        if self.rise > 0:
            self._aimed_at = goal
            self.due = _later(self.since, (goal - _LEEWAY - self.level) / self.rise)

    @native
    def add(self, amount: float, cap: float, cause: str, now: Int) -> None:
        level = max(self.level + amount, self.mind.stage_of(self.level + amount + _LEEWAY).at)
        self.lift(min(level, cap), cause, now)

    @native
    def lift(self, level: float, cause: str, now: Int) -> None:
        if level > self.level:
            _credit(self.raised_by, cause, level - self.level)
            self.level = level
            self.restage(now)

    @native
    def restage(self, now: Int) -> None:
        """Go to the stage of its awareness, through each on the way."""
        while self.level + _ROUNDING >= self.stage.ends_at:
            self.enter(self.mind.stages[self.stage.rank + 1], now).reports = True
            self.level, self.is_noticed = max(self.level, self.stage.at), True
        while self.level + _ROUNDING < self.stage.at:
            self.enter(self.mind.stages[self.stage.rank - 1], now)
            self.held_from = now

    @native
    def enter(self, stage: Stage, now: Int) -> Change:
        before, self.stage = self.stage, stage
        change: Change = Change(self, now, before)
        self.mind.changes.append(change)
        return change

    @native
    def forget(self, now: Int) -> None:
        if self.stage.rank:
            self.enter(self.mind.stages[0], now)
        self.enter(self.stage, now).is_forgotten = True
        self.level, self.due, self.is_forgotten, self.leader = 0.0, _FOREVER, True, None
        self.watched.clear()
        del self.mind.traces[self.id]
        self.mind.by_source.pop(self.source, None)

    @native
    def watch(self, contact: Contact, rate: float) -> None:
        """At a rate of 0 it stops."""
        if rate > 0 and not contact.rate > 0:
            self.watched[contact.ping] = contact
        elif contact.rate > 0 and not rate > 0:
            self.watched.pop(contact.ping, None)
            if self.leader is contact:
                self.leader = None
        contact.rate = rate

    @native
    def move(self, x: float, y: float, z: float, by: str, now: Int) -> None:
        """Two true positions in a row, from pings of one type, give a velocity."""
        ticks = now - self.moved_at
        if not by or by != self.moved_by or (ticks > _LONGEST_STRIDE and self.leader is None):
            self.speed_x = self.speed_y = self.speed_z = 0.0
        elif ticks > 0:
            per_second = _TICKS_PER_SECOND / ticks
            self.speed_x, self.speed_y = (x - self.x) * per_second, (y - self.y) * per_second
            self.speed_z = (z - self.z) * per_second
        self.x, self.y, self.z, self.moved_at, self.moved_by = x, y, z, now, by

    @native
    def _reach(self, level: float, time: Int) -> None:
        """Start the line anew from there."""
        self._share_out(level - self.level, self.raised_by)
        self.level, self.since = level, time

    @native
    def _share_out(self, risen: float, causes: dict[str, float]) -> None:
        contact: Contact
        if risen > 0:
            for contact in self.watched.values():
                if contact.cap > self.level:
                    _credit(causes, contact.cause, risen * contact.rate / self.rise)


@native
def _credit(causes: dict[str, float], cause: str, amount: float) -> None:
    so_far: float = causes[cause] if cause in causes else 0.0  # noqa: SIM401 - `get` is slower
    causes[cause] = so_far + amount


@native
def _later(start: Int, seconds: float) -> Int:
    """Rounded down, so that what falls due on a step's very tick isn't left to the next."""
    ticks = max(seconds, 0.0) * _TICKS_PER_SECOND
    if start >= _FOREVER or ticks >= _FOREVER:
        return _FOREVER
    whole: Int = floor(ticks)
    return start + whole
