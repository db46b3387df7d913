"""Answers for the game that a replay with changed values doesn't have, from what it said then."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from ..core.planning.audience import audiences_of
from ..core.senses.crossings import transmissions_of
from ..core.state.history import Planned
from ..protocol import commands as c
from ..protocol.columns import NO_INTS, Ints
from ..protocol.enums import Outcome, RaySense, Response
from ..protocol.ids import INDEX_BITS, INDEX_MASK, NO_ID
from ..protocol.lights import LightsRead
from ..protocol.replies import CastRays, Locate, ReadLights

Call = tuple[int, int]
"""A ping's number and a handler's id."""

# What the game did to itself in the middle of a table, and would have done again.
_GAMES_OWN_DOING = (Outcome.SKIPPED_DISABLED, Outcome.SKIPPED_CUT_OFF, Outcome.SKIPPED_CANCELLED)


class RecordedAnswers:
    """The positions and rays of one recorded step. It notes what else it is asked for."""

    def __init__(self) -> None:
        self._located: Ints = NO_INTS
        self._faced: Ints = NO_INTS
        self._rays: dict[tuple[object, ...], float] = {}
        self._put_off: set[tuple[object, ...]] = set()
        self._unplaced: Ints = NO_INTS
        self._uncast: list[tuple[bytes, int, int]] = []

    def learn(self, question: object, answer: object) -> None:
        if isinstance(question, Locate):
            self._located = question.index
            self._faced = NO_INTS if question.facing_index is None else question.facing_index
        elif isinstance(question, CastRays) and isinstance(answer, (c.RayResults, c.RayHits)):
            shares = transmissions_of(answer, question.size)
            keys = _keys(question)
            self._rays.update(zip(keys, shares.tolist(), strict=False))
            self._put_off.update(keys[len(shares) :])

    def answer(self, question: object) -> object:
        """An unknown place is in range of nothing, and an unknown ray is blocked."""
        if isinstance(question, Locate):
            indices = np.setdiff1d(question.index, self._located)
            if question.facing_index is not None:
                indices = np.union1d(indices, np.setdiff1d(question.facing_index, self._faced))
            self._unplaced = indices
            return c.MoveAnchors(index=indices, position=np.full((len(indices), 3), np.nan))
        if isinstance(question, ReadLights):
            return LightsRead()
        assert isinstance(question, CastRays)
        # From a ray that had to wait, as for new colliders, all wait again.
        keys = takewhile(lambda key: key not in self._put_off, _keys(question))
        shares = [self._rays.get(key) for key in keys]
        self._uncast += [
            (question.start[row].tobytes(), int(question.source[row]), int(question.listener[row]))
            for row, share in enumerate(shares)
            if share is None
        ]
        return c.RayResults(transmission=[share or 0.0 for share in shares])

    def doubts(self, planned: Planned) -> dict[tuple[int, int], str]:
        """The pulses, by index, and listeners, by index, that rested on a made-up answer."""
        return dict([*self._doubts_of_rays(planned), *self._doubts_of_places(planned)])

    def _doubts_of_places(self, planned: Planned) -> Iterator[tuple[tuple[int, int], str]]:
        if not len(self._unplaced):
            return
        scene, pulses = planned.scene.uncached(), planned.pulses
        for index in pulses.placed.nonzero()[0].tolist():
            pulse = pulses.take(np.array([index], np.int64))
            [audience] = audiences_of(scene, pulse)
            heads, why = audience.heads, "its source's position wasn't recorded"
            source = int(pulse.source[0])
            follows = pulse.follows_source[0] and source != NO_ID
            if not (follows and source & INDEX_MASK in self._unplaced):
                anchors = scene.entities.listeners.anchor[heads] & INDEX_MASK
                heads = heads[np.isin(anchors, self._unplaced)]
                what = "facing" if np.isin(self._unplaced, self._located).all() else "position"
                why = f"the listener's {what} wasn't recorded"
            yield from (((index, listener), why) for listener in heads.tolist())

    def _doubts_of_rays(self, planned: Planned) -> Iterator[tuple[tuple[int, int], str]]:
        pulses, rays = planned.pulses, planned.scene.rays
        if rays is None:
            return
        senses = planned.scene.entities.types.read("sense")[pulses.type & INDEX_MASK]
        starts_elsewhere = pulses.through_portals | (senses != RaySense.PLAIN)
        for start, source, listener in self._uncast:
            asked = rays.of(pulses.id, np.full(pulses.size, listener, np.int64)) >= 0
            here = (pulses.position == np.frombuffer(start, np.float32)).all(axis=1)
            asked &= (pulses.source == source) & (here | starts_elsewhere)
            for index in asked.nonzero()[0].tolist():
                yield (index, listener), "no ray was cast"


def _keys(rays: CastRays) -> list[tuple[object, ...]]:
    ends = [row.tobytes() for row in np.hstack([rays.start, rays.end])]
    others = (rays.space, rays.mask, rays.source, rays.listener, rays.read("sense"))
    return list(zip(ends, *(column.tolist() for column in others), strict=True))


def calls_of(planned: Planned) -> list[Call]:
    pings = planned.pulses.id[planned.rows.pulse] >> INDEX_BITS
    handlers = planned.scene.entities.handlers.id[planned.rows.handler]
    return list(zip(pings.tolist(), handlers.tolist(), strict=True))


def respond(planned: Planned, recorded: dict[Call, int]) -> tuple[list[int], c.Respond]:
    """Run a table as a host would. Returns the rows that were called, and their responses."""
    rows, entities = planned.rows, planned.scene.entities
    called, responses = [], []
    cancelled, claimed, closed = set(), set(), set()
    columns = (rows.pulse.tolist(), rows.head.tolist(), rows.is_global.tolist())
    for row, (call, pulse, head, is_global) in enumerate(
        zip(calls_of(planned), *columns, strict=True)
    ):
        outcome = recorded.get(call, Response.NONE)
        if outcome == Outcome.SKIPPED_CANCELLED:
            cancelled.add(pulse)
        is_taken = (pulse, head) in closed or (pulse in claimed and not is_global)
        if is_taken or pulse in cancelled or outcome in _GAMES_OWN_DOING:
            continue
        called.append(row)
        if Response.NONE < outcome <= Response.CLAIM:
            responses.append(
                {
                    "ping": planned.pulses.id[pulse],
                    "responder": entities.handlers.responder[rows.handler[row]],
                    "head": entities.listeners.id[head],
                    "response": outcome,
                }
            )
        if outcome == Response.CONSUME:
            closed.add((pulse, head))
        elif outcome == Response.CLAIM:
            claimed.add(pulse)
    return called, c.Respond.from_rows(responses)
