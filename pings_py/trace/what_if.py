"""A second engine, which follows a recording turn by turn with some values changed."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from ..core import commands as c
from ..core.clock import to_seconds
from ..core.columns import Ints
from ..core.engine import Engine
from ..core.enums import Outcome
from ..core.history import Ended, Moment
from ..core.ids import NO_ID, SLOT_BITS, SLOT_MASK
from ..core.replies import CastRays, DeliveryTable, Locate
from ..core.roster import Roster
from ..core.saved import Restore
from ..core.snapshot import restore, take_snapshot
from .changes import Changes
from .chronicler import latest_events, names_of
from .differences import Difference, Replay
from .player import Turn
from .stand_in import Senses, calls_of, respond

_LOST_CAUSE = "a responder emitted it in answer to a ping that has lost a delivery; it is kept"


class _PingIds:
    """A ping may outlive its recorded self, whose slot the game reused, so each gets a new one."""

    def __init__(self, live: Ints, size: int) -> None:
        self._own = dict(zip((live >> SLOT_BITS).tolist(), live.tolist(), strict=True))
        self._free: list[int] = []
        self._size = size

    def add(self, ids: Ints) -> Ints:
        for number in (ids >> SLOT_BITS).tolist():
            if not self._free:
                self._free.append(self._size)
                self._size += 1
            self._own[number] = number << SLOT_BITS | self._free.pop()
        return self.translate(ids)

    def translate(self, ids: Ints) -> Ints:
        return np.array([self._own.get(n, NO_ID) for n in (ids >> SLOT_BITS).tolist()], np.int64)

    def release(self, ids: Ints) -> None:
        self._free += [self._own.pop(number) & SLOT_MASK for number in (ids >> SLOT_BITS).tolist()]


class WhatIf:
    def __init__(self, original: Engine, changes: Changes, result: Replay) -> None:
        snapshot, pings = take_snapshot(original), original.state.pings
        changed = changes.apply_to_live(pings, original.state.scene.roster.types)
        snapshot["tables"]["pings"] = vars(changed)
        self._engine = restore(snapshot)
        self._engine.state.scene.has_old_room_rules = original.state.scene.has_old_room_rules
        self._changes, self._result = changes, result
        self._ids = _PingIds(pings.id[pings.used_slots()], pings.size)
        self._events_seen = 0
        self._moment: Moment | None = None
        # A responder's emit reaches the core within its own turn or the next.
        self._deprived: deque[set[int]] = deque(maxlen=2)

    def follow(self, turn: Turn) -> None:
        moments = {each.number: each for each in turn.events if isinstance(each, Moment)}
        self._deprived.append(set())
        senses, question = Senses(), None
        step: c.Step | None = None
        for command, reply in turn.exchanges:
            senses.learn(question, command)
            question = reply if isinstance(reply, (Locate, CastRays)) else question
            if isinstance(command, c.Step):
                step = command
            elif not isinstance(command, (c.Send, c.Respond, c.Report, c.RayResults, c.RayHits)):
                self._tell(self._changed(command))
            if isinstance(reply, DeliveryTable):
                work = self._changed(command) if isinstance(command, c.Send) else step
                self._run(work, senses, moments.get(reply.number or 0))
                senses, question = Senses(), None

    def _tell(self, command: object) -> Any:
        reply = self._engine.handle(command)
        history = self._engine.state.history
        assert history
        for event in latest_events(history, history.event_count - self._events_seen):
            if isinstance(event, Ended):
                self._ids.release(event.ids)
            elif isinstance(event, Moment):
                self._moment = event
        self._events_seen = history.event_count
        return reply

    def _changed(self, command: object) -> object:
        state = self._engine.state
        types = state.scene.roster.types
        if isinstance(command, c.Send):
            ping = self._changes.apply(command.ping, command.ping.read("type"), types)
            ping.id = ping.id | SLOT_MASK  # A slot that no live ping has.
            return replace(command, ping=ping)
        if isinstance(command, c.Emit):
            self._doubt_effects(command)
            pings = self._changes.apply(command, command.read("type"), types)
            pings.id = self._ids.add(command.id)
            return pings
        if isinstance(command, c.Cancel):
            return c.Cancel(id=self._ids.translate(command.id))
        if isinstance(command, c.ReshapePings):
            ids = self._ids.translate(command.id)
            rows = self._changes.apply(command, state.pings.type[ids & SLOT_MASK], types)
            rows.id = ids
            return rows
        return self._changed_load(command) if isinstance(command, Restore) else command

    def _changed_load(self, save: Restore) -> Restore:
        pings = self._changes.apply_to_live(save.pings, self._engine.state.scene.roster.types)
        pings.id = self._ids.add(save.pings.id)
        pairings = save.pairings.alias()
        pairings.ping = self._ids.translate(pairings.ping)
        kept = self._ids.translate(np.asarray(save.kept, np.int64)).tolist()
        return replace(save, pings=pings, pairings=pairings, kept=kept)

    def _run(self, work: object, senses: Senses, recorded: Moment | None) -> None:
        self._moment = None
        reply = self._tell(work)
        while not isinstance(reply, DeliveryTable):
            reply = self._tell(senses.answer(reply))
        self._compare(recorded, self._moment, senses)

    def _compare(self, recorded: Moment | None, moment: Moment | None, senses: Senses) -> None:
        outcomes, before = {}, {}
        for row, call in enumerate(calls_of(recorded) if recorded else ()):
            assert recorded
            outcomes[call] = recorded.outcomes.get(row, 0)
            if outcomes[call] < Outcome.SKIPPED_DISABLED:
                before[call] = row
        in_doubt = set()
        if moment:
            doubts = senses.doubts(moment)
            for (pulse, listener), why in sorted(doubts.items()):
                in_doubt.add((int(moment.pulses.id[pulse]) >> SLOT_BITS, listener))
                unknown = _of_ping(moment.time, moment.pulses, pulse, moment.scene.roster)
                name = str(moment.scene.roster.listeners.read("name")[listener])
                self._result.add("unknown", replace(unknown, listener=name, why=why))
            called, responses = respond(moment, outcomes)
            calls = calls_of(moment)
            for row in called:
                is_new = before.pop(calls[row], None) is None
                if is_new and (moment.rows.pulse[row], moment.rows.head[row]) not in doubts:
                    self._result.add("gained", _of_row(moment, row))
            self._tell(responses)
        for (ping, _), row in before.items():
            assert recorded
            if (ping, int(recorded.rows.head[row])) not in in_doubt:
                self._result.add("lost", _of_row(recorded, row))
                self._deprived[-1].add(ping)

    def _doubt_effects(self, pings: c.Emit) -> None:
        state = self._engine.state
        for index, cause in enumerate((pings.read("cause") >> SLOT_BITS).tolist()):
            if any(cause in deprived for deprived in self._deprived):
                effect = _of_ping(state.now, pings, index, state.scene.roster)
                self._result.add("unknown", replace(effect, why=_LOST_CAUSE))


def _of_ping(time: int, pings: c.Emit, index: int, roster: Roster) -> Difference:
    ping = pings.take(np.array([index]))
    return Difference(
        time=to_seconds(time),
        ping=int(ping.id[0]) >> SLOT_BITS,
        type=names_of(roster.types, ping.type)[0],
        source=names_of(roster.anchors, ping.source)[0],
        listener="",
    )


def _of_row(moment: Moment, index: int) -> Difference:
    roster, row = moment.scene.roster, moment.rows.take(np.array([index]))
    return replace(
        _of_ping(moment.time, moment.pulses, int(row.pulse[0]), roster),
        listener=names_of(roster.listeners, roster.listeners.id[row.listener])[0],
        responder=names_of(roster.responders, roster.handlers.responder[row.handler])[0],
        distance=math.sqrt(row.distance_squared[0]),
    )
