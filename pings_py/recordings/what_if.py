"""A second engine, which follows a recording turn by turn with some values changed."""

import math
from collections import deque
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from ..core.state.history import Ended, Planned
from ..core.state.snapshot import take_snapshot
from ..core.tables.entities import Entities
from ..protocol import commands as c
from ..protocol.clock import to_seconds
from ..protocol.columns import Identified, Ints
from ..protocol.enums import Outcome
from ..protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ..protocol.minds import SearchFor
from ..protocol.replies import CastRays, DeliveryTable, Locate
from ..protocol.saved import Restore
from .changes import Changes
from .differences import Difference, Replay
from .player import Player, Turn
from .recorded_answers import RecordedAnswers, calls_of, respond
from .stages import StageChange, changes_in, differences, word_differences
from .timeline_builder import events_since, names_of

_NOT_PASSED_ON = (c.Send, c.Respond, c.Report, c.RayResults, c.RayHits, SearchFor)
# A host sends these among the rows of one change, while some name rows that are yet to come.
_AMONG_PUTS: tuple[type, ...] = (c.PutTypes, *c.REMOVED_BY.values())
_LOST_CAUSE = "a responder emitted it in answer to a ping that has lost a delivery; it is kept"


class _PingIds:
    """A ping may outlive its recorded self, whose index the game reused, so each gets a new one."""

    def __init__(self, live: Ints, size: int) -> None:
        self._own = dict(zip((live >> INDEX_BITS).tolist(), live.tolist(), strict=True))
        self._free: list[int] = []
        self._unused = count(size)

    def add(self, ids: Ints) -> Ints:
        for number in (ids >> INDEX_BITS).tolist():
            index = self._free.pop() if self._free else next(self._unused)
            self._own[number] = number << INDEX_BITS | index
        return self.translate(ids)

    def translate(self, ids: Ints) -> Ints:
        return np.array([self._own.get(n, NO_ID) for n in (ids >> INDEX_BITS).tolist()], np.int64)

    def release(self, ids: Ints) -> None:
        for number in (ids >> INDEX_BITS).tolist():
            self._free.append(self._own.pop(number) & INDEX_MASK)


class WhatIf:
    def __init__(self, player: Player, changes: Changes, result: Replay) -> None:
        snapshot, pings = take_snapshot(player.engine.state), player.engine.state.pings
        snapshot.tables.pings = changes.apply_to_live(pings, snapshot.entities.types)
        self._engine = player.engine_from(snapshot)
        self._changes, self._result = changes, result
        self._ids = _PingIds(pings.id[pings.used_indices()], pings.size)
        self._events_seen = 0
        self._planned: Planned | None = None
        # A responder's emit reaches the core within its own turn or the next.
        self._deprived: deque[set[int]] = deque(maxlen=2)
        self._recorded_stages: list[StageChange] = []
        self._stages: list[StageChange] = []
        changes.characters.note_all(self._engine.state.scene.entities)

    def finish(self) -> None:
        """Tell the result how the minds' changes of stage have differed."""
        self._amend()
        self._result.stages = differences(self._recorded_stages, self._stages)
        self._result.notices += word_differences(self._result.stages, self._stages)

    def follow(self, turn: Turn) -> None:
        plans = {each.number: each for each in turn.events if isinstance(each, Planned)}
        self._deprived.append(set())
        answers, question = RecordedAnswers(), None
        step: c.Step | None = None
        for command, reply in turn.exchanges:
            answers.learn(question, command)
            question = reply if isinstance(reply, (Locate, CastRays)) else question
            if isinstance(command, c.Step):
                step = command
            elif not isinstance(command, _NOT_PASSED_ON):
                self._tell(self._changed(command))
            if isinstance(reply, DeliveryTable):
                work = self._changed(command) if isinstance(command, c.Send) else step
                self._run(work, answers, plans.get(reply.number or 0))
                answers, question = RecordedAnswers(), None
            self._recorded_stages += changes_in(reply, self._engine.state.scene.entities)

    def _tell(self, command: object) -> Any:
        if isinstance(command, Identified) and type(command) in c.REMOVED_BY:
            command = self._changes.characters.passing(command, self._engine.state.scene.entities)
        elif not isinstance(command, _AMONG_PUTS):
            self._amend()
        return self._handle(command)

    def _amend(self) -> None:
        for rows in self._changes.characters.take_amendments(self._engine.state.scene.entities):
            self._handle(rows)

    def _handle(self, command: object) -> Any:
        reply = self._engine.handle(command)
        self._stages += changes_in(reply, self._engine.state.scene.entities)
        events, self._events_seen = events_since(self._engine.state.history, self._events_seen)
        for event in events:
            if isinstance(event, Ended):
                self._ids.release(event.ids)
            elif isinstance(event, Planned):
                self._planned = event
        return reply

    def _changed(self, command: object) -> object:
        state = self._engine.state
        types = state.scene.entities.types
        if isinstance(command, c.Send):
            ping = self._changes.apply(command.ping, command.ping.read("type"), types)
            ping.id = ping.id | INDEX_MASK  # An index that no live ping has.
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
            rows = self._changes.apply(command, state.pings.type[ids & INDEX_MASK], types)
            rows.id = ids
            return rows
        return self._changed_load(command) if isinstance(command, Restore) else command

    def _changed_load(self, save: Restore) -> Restore:
        pings = self._changes.apply_to_live(save.pings, self._engine.state.scene.entities.types)
        pings.id = self._ids.add(save.pings.id)
        pairings = save.pairings.alias()
        pairings.ping = self._ids.translate(pairings.ping)
        kept = self._ids.translate(np.asarray(save.kept, np.int64)).tolist()
        contacts = save.contacts.alias()
        contacts.ping = self._ids.translate(contacts.ping)
        return replace(save, pings=pings, pairings=pairings, contacts=contacts, kept=kept)

    def _run(self, work: object, answers: RecordedAnswers, recorded: Planned | None) -> None:
        self._planned = None
        reply = self._tell(work)
        while not isinstance(reply, DeliveryTable):
            reply = self._tell(answers.answer(reply))
        self._compare(recorded, self._planned, answers)

    def _compare(
        self, recorded: Planned | None, planned: Planned | None, answers: RecordedAnswers
    ) -> None:
        outcomes, before = {}, {}
        for row, call in enumerate(calls_of(recorded) if recorded else ()):
            assert recorded
            outcomes[call] = recorded.outcomes.get(row, 0)
            if outcomes[call] < Outcome.SKIPPED_DISABLED:
                before[call] = row
        in_doubt = set()
        if planned:
            doubts = answers.doubts(planned)
            for (pulse, listener), why in sorted(doubts.items()):
                in_doubt.add((int(planned.pulses.id[pulse]) >> INDEX_BITS, listener))
                unknown = _of_ping(planned.time, planned.pulses, pulse, planned.scene.entities)
                name = str(planned.scene.entities.listeners.read("name")[listener])
                self._result.add("unknown", replace(unknown, listener=name, why=why))
            called, responses = respond(planned, outcomes)
            calls = calls_of(planned)
            for row in called:
                is_new = before.pop(calls[row], None) is None
                if is_new and (planned.rows.pulse[row], planned.rows.head[row]) not in doubts:
                    self._result.add("gained", _of_row(planned, row))
            self._tell(responses)
        for (ping, _), row in before.items():
            assert recorded
            if (ping, int(recorded.rows.head[row])) not in in_doubt:
                self._result.add("lost", _of_row(recorded, row))
                self._deprived[-1].add(ping)

    def _doubt_effects(self, pings: c.Emit) -> None:
        state = self._engine.state
        for index, cause in enumerate((pings.read("cause") >> INDEX_BITS).tolist()):
            if any(cause in deprived for deprived in self._deprived):
                effect = _of_ping(state.now, pings, index, state.scene.entities)
                self._result.add("unknown", replace(effect, why=_LOST_CAUSE))


def _of_ping(time: int, pings: c.Emit, index: int, entities: Entities) -> Difference:
    ping = pings.take(np.array([index], np.int64))
    return Difference(
        time=to_seconds(time),
        ping=int(ping.id[0]) >> INDEX_BITS,
        type=names_of(entities.types, ping.type)[0],
        source=names_of(entities.anchors, ping.source)[0],
        listener="",
    )


def _of_row(planned: Planned, index: int) -> Difference:
    entities, row = planned.scene.entities, planned.rows.take(np.array([index], np.int64))
    return replace(
        _of_ping(planned.time, planned.pulses, int(row.pulse[0]), entities),
        listener=names_of(entities.listeners, entities.listeners.id[row.listener])[0],
        responder=names_of(entities.responders, entities.handlers.responder[row.handler])[0],
        distance=math.sqrt(row.distance_squared[0]),
    )
