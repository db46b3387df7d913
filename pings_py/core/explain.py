"""Why a listener did or didn't get a ping. It runs the gates again on the scene as it was."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .audience import audience_of
from .chains import LinkList, follow_forwards
from .commands import AskExplanation
from .discovery import spell_out
from .gates import GATES, Stage
from .hearing import add_attenuation, hear, measure
from .history import Ended, History, Moment
from .ids import NO_ID, SLOT_MASK
from .pairs import Pairs, Pulses
from .pings import Phase
from .replies import Explanation
from .scene import Scene
from .state import State
from .wording import Case, not_delivered, word_ending, word_gate, word_rows


def explain(state: State, question: AskExplanation) -> Explanation:
    history = state.history
    if history is None:
        return not_delivered("no_history", "History is off, so nothing can be explained.")
    live = state.pings.slots_of(np.array([question.ping]))
    if question.table is None and len(live) and state.pings.phase[live[0]] == Phase.QUEUED:
        return _not_yet(state, int(live[0]))
    for moment, index in _moments_of(history, question):
        if explanation := explain_moment(moment, index, question.listener):
            return explanation
    if len(live) and not state.pings.count[live[0]]:
        return _not_yet(state, int(live[0]))
    for event in reversed(history.events):
        if isinstance(event, Ended) and question.ping in event.ids:
            return word_ending(event.why)
    return not_delivered("forgotten", "History holds no pulse of that ping.")


def explain_moment(moment: Moment, index: int, listener_id: int) -> Explanation | None:
    """Of one pulse of a table. None if the table only served other listeners' rays."""
    # A scene of its own, so that history isn't left holding the indexes that this builds.
    scene = replace(moment.scene, audiences={}, _subscriptions={})
    pulse = moment.pulses.take(np.array([index]))
    slots = scene.roster.listeners.slots_of(np.array([listener_id]))
    if not len(slots):
        return not_delivered("absent", "The listener wasn't there at the time of that pulse.")
    case = Case(scene, pulse, int(slots[0]))
    rows = ((moment.rows.pulse == index) & (moment.rows.listener == case.listener)).nonzero()[0]
    if len(rows):
        return word_rows(case, moment, rows)
    if pulse.carried[0] and not (scene.rays and scene.rays.were_cast(pulse.id, slots)[0]):
        return None
    # No ray is cast for a pair that another gate stops, so the others have the first word.
    for rays in (None, scene.rays):
        if explanation := _first_obstacle(case._replace(scene=replace(scene, rays=rays)), moment):
            return explanation
    return word_gate(case, "passed_on", Pairs(listener=slots))


def _moments_of(history: History, question: AskExplanation) -> Iterator[tuple[Moment, int]]:
    for event in reversed(history.events):
        if isinstance(event, Moment) and (question.table is None or event.number <= question.table):
            for index in (event.pulses.id == question.ping).nonzero()[0].tolist():
                yield event, index


def _not_yet(state: State, slot: int) -> Explanation:
    pings = state.pings
    name = state.scene.roster.types.name_of(int(pings.type[slot]))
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
    chains = follow_forwards(scene, audience, pulse, _heads(scene, pulse, moment), LinkList())
    member = chains.keep(chains.listener == case.listener)
    if member.size:
        rows = audience.subscriptions.with_handlers(member)
        return _run(case, Stage.HANDLE, rows) if rows.size else None
    if moment.sent_to is not None:
        return word_gate(case, "sent_elsewhere", pair)
    pair = measure(scene, audience, pulse, pair.pulse, pair.listener)
    if closed := _closed_chain(case, moment):
        return closed
    return (
        _run(case, Stage.HEAD, pair)
        or _run(case, Stage.HEAR, pair)
        or _run(case, Stage.CHAIN, pair)
    )


def _closed_chain(case: Case, moment: Moment) -> Explanation | None:
    """If it would have got the pulse through a chain that an earlier pulse closed."""
    scene = replace(case.scene, closed=type(case.scene.closed)())
    heads = _heads(scene, case.pulse, moment)
    chains = follow_forwards(scene, audience_of(scene, case.pulse), case.pulse, heads, LinkList())
    member = chains.keep(chains.listener == case.listener)
    return word_gate(case, "consumed", member) if member.size else None


def _heads(scene: Scene, pulse: Pulses, moment: Moment) -> Pairs:
    audience = audience_of(scene, pulse)
    if moment.sent_to is None:
        candidates = spell_out(audience.candidates(scene, pulse))
        return hear(scene, pulse, measure(scene, audience, pulse, *candidates))
    slots = audience.globals if moment.sent_to == NO_ID else np.array([moment.sent_to & SLOT_MASK])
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
