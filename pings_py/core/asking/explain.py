"""Why a listener did or didn't get a ping. It runs the gates again on the scene as it was."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...protocol.commands import AskExplanation
from ...protocol.enums import Ending, Outcome
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.replies import Explanation
from ..planning.audience import audience_of
from ..planning.chains import LinkList, follow_forwards
from ..planning.discovery import spell_out
from ..planning.gates import GATES, Stage
from ..planning.hearing import add_attenuation, hear, measure
from ..planning.scene import Scene
from ..state.history import Emitted, Ended, History, Moment
from ..state.state import State
from ..tables.pair_set import PairSet
from ..tables.pairs import Pairs, Pulses
from ..tables.pings import Phase
from .wording import Case, not_delivered, word_ending, word_gate, word_rows, word_sequel


def explain(state: State, question: AskExplanation) -> Explanation:
    history = state.history
    if history is None:
        return not_delivered("no_history", "History is off, so nothing can be explained.")
    live = state.pings.indices_of(np.array([question.ping]))
    if question.table is None and len(live) and state.pings.phase[live[0]] == Phase.QUEUED:
        return _not_yet(state, int(live[0]))
    past = _Past(history, question)
    if explanation := past.latest_pulse():
        return explanation
    if len(live) and not state.pings.count[live[0]]:
        return _not_yet(state, int(live[0]))
    if question.ping == NO_ID:
        return not_delivered("pending", "No step has taken the ping in from its thread.")
    # Without its emit, history may have lost pulses too. Only a merged ping is sure to have none.
    whole = past.is_whole or past.ending is Ending.MERGED
    return word_ending(past.ending if whole else None)


class _Past:
    """What history holds of the ping in a question."""

    def __init__(self, history: History, question: AskExplanation) -> None:
        self._listener = question.listener
        self._pulses: list[tuple[Moment, int]] = []
        """The newest first, each with its index in the table."""
        self.ending: Ending | None = None
        self.is_whole = False
        for event in reversed(history.events):
            if isinstance(event, Emitted):
                if question.ping in event.pings.id:
                    self.is_whole = True
                    break
            elif isinstance(event, Ended):
                self.ending = event.why if question.ping in event.ids else self.ending
            elif len(index := (event.pulses.id == question.ping).nonzero()[0]):
                if question.table is None or event.number <= question.table:
                    self._pulses.append((event, int(index[0])))
                else:
                    self.ending = None  # It went on after the table in question.

    def latest_pulse(self) -> Explanation | None:
        """Under a ray budget, one pulse is spread over several tables."""
        for count, (moment, index) in enumerate(self._pulses):
            if explanation := explain_moment(moment, index, self._listener):
                if explanation.reason == "ray_budget":
                    explanation = self._while_waiting(self._pulses[:count]) or explanation
                if explanation.reason == "consumed":
                    explanation = self._consumption(self._pulses[count:]) or explanation
                return word_sequel(explanation, self.ending)
        return None

    def _while_waiting(self, later: list[tuple[Moment, int]]) -> Explanation | None:
        """What took a pair out of the ray queue before its turn."""
        for moment, index in reversed(later):
            case = _case(moment, index, self._listener)
            if not case:
                return not_delivered("absent", "The listener was removed as it waited for a ray.")
            if explanation := _first_obstacle(_without_walls(case), moment):
                return explanation
        return None

    def _consumption(self, pulses: list[tuple[Moment, int]]) -> Explanation | None:
        """The pulse that closed the listener's chain, which names the responder that did it."""
        for moment, index in pulses:
            rows = moment.rows
            own = (rows.pulse == index) & (
                moment.scene.entities.listeners.id[rows.listener] == self._listener
            )
            if own.any():
                outcome = moment.outcomes.get(int(own.argmax()))
                skipped = outcome == Outcome.SKIPPED_CONSUMED
                return explain_moment(moment, index, self._listener) if skipped else None
        return None


def explain_moment(moment: Moment, index: int, listener_id: int) -> Explanation | None:
    """Of one pulse of a table. None if the table only served other listeners' rays."""
    case = _case(moment, index, listener_id)
    carried = moment.pulses.read("carried")[index]
    if not case:
        absent = not_delivered("absent", "The listener wasn't there at the time of that pulse.")
        return None if carried else absent
    rows = ((moment.rows.pulse == index) & (moment.rows.listener == case.listener)).nonzero()[0]
    if len(rows):
        return word_rows(case, moment, rows)
    pair, rays = Pairs(listener=[case.listener]), case.scene.rays
    had_ray = rays is not None and rays.were_cast(case.pulse.id, pair.listener)[0]
    if had_ray or _membership(case, moment).size:
        obstacle = _first_obstacle(case, moment)
    elif carried:
        return None
    else:
        # No ray is cast for a pair that another gate stops, so the others have the first word.
        obstacle = _first_obstacle(_without_walls(case), moment) or _first_obstacle(case, moment)
    return obstacle or word_gate(case, "passed_on", pair)


def _case(moment: Moment, index: int, listener_id: int) -> Case | None:
    past = moment.scene
    slots = past.entities.listeners.indices_of(np.array([listener_id]))
    # A scene of its own, so that history isn't left holding the indexes that this builds.
    scene = Scene(past.entities, past.acknowledged, past.closed, past.served, past.rays, past.seed)
    scene.layout, scene.has_old_room_rules = past.layout, past.has_old_room_rules
    return Case(scene, moment.pulses.take(np.array([index])), int(slots[0])) if len(slots) else None


def _without_walls(case: Case) -> Case:
    return case._replace(scene=replace(case.scene, rays=None))


def _not_yet(state: State, slot: int) -> Explanation:
    pings = state.pings
    name = state.scene.entities.types.name_of(int(pings.type[slot]))
    if pings.phase[slot] != Phase.QUEUED:
        wait = (
            "its delay isn't over" if pings.phase[slot] == Phase.TIMED else "no step has run since"
        )
        return not_delivered("pending", f"{name} hasn't pulsed yet: {wait}.")
    category = pings.read("category")[slot]
    depth = state.lifetimes.hub.depths()[category]
    text = f'{name} is waiting on the budget, in a queue of {depth} in category "{category}".'
    return not_delivered("budget", text)


def _first_obstacle(case: Case, moment: Moment) -> Explanation | None:
    scene, pulse = case.scene, case.pulse
    pair = Pairs(pulse=[0], listener=[case.listener])
    if stopped := _run(case, Stage.REACH, pair):
        return stopped
    audience = audience_of(scene, pulse)
    if (member := _membership(case, moment)).size:
        rows = audience.subscriptions.with_handlers(member)
        return _run(case, Stage.HANDLE, rows) if rows.size else None
    if moment.sent_to is not None:
        return word_gate(case, "sent_elsewhere", pair)
    pair = measure(scene, audience, pulse, pair.pulse, pair.listener)
    if scene.closed:
        # Would it have got the pulse through a chain that an earlier pulse closed?
        reopened = case._replace(scene=replace(scene, closed=PairSet()))
        if (member := _membership(reopened, moment)).size:
            return word_gate(case, "consumed", member)
    return (
        _run(case, Stage.HEAD, pair)
        or _run(case, Stage.HEAR, pair)
        or _run(case, Stage.CHAIN, pair)
    )


def _membership(case: Case, moment: Moment) -> Pairs:
    """The listener's place in a chain, or no row."""
    scene, pulse = case.scene, case.pulse
    heads = _heads(scene, pulse, moment)
    chains = follow_forwards(scene, audience_of(scene, pulse), pulse, heads, LinkList())
    return chains.keep(chains.listener == case.listener)


def _heads(scene: Scene, pulse: Pulses, moment: Moment) -> Pairs:
    audience = audience_of(scene, pulse)
    if moment.sent_to is None:
        candidates = spell_out(audience.candidates(scene, pulse))
        return hear(scene, pulse, measure(scene, audience, pulse, *candidates))
    slots = audience.globals if moment.sent_to == NO_ID else np.array([moment.sent_to & INDEX_MASK])
    slots = slots[audience.reachable[slots]]
    heads = Pairs(pulse=np.zeros(len(slots)), listener=slots, reach=np.full(len(slots), np.inf))
    add_attenuation(pulse, heads)
    return heads


def _run(case: Case, stage: Stage, rows: Pairs) -> Explanation | None:
    """The gate of a stage that stops the last of the rows, if one does."""
    for gate in GATES:
        if gate.stage is stage and (passed := gate.test(case.scene, case.pulse, rows)) is not None:
            if not passed.any():
                return word_gate(case, gate.name, rows)
            rows = rows.keep(passed)
    return None
