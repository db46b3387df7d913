"""Why a listener did or didn't get a ping. It runs the gates again on the scene as it was."""

import numpy as np

from ...protocol.columns import indices_where
from ...protocol.commands import AskExplanation
from ...protocol.enums import Ending, Outcome
from ...protocol.ids import NO_ID
from ...protocol.replies import Explanation
from ..planning.audience import audiences_of, with_handlers
from ..planning.discovery import measure
from ..planning.gates import explain_gates
from ..planning.planner import Planner
from ..senses.gate import Case, Stage, not_delivered
from ..senses.responses import NotConsumed
from ..senses.walls import had_ray
from ..state.history import Emitted, Ended, History, Planned
from ..state.state import State
from ..tables.pair_set import PairSet
from ..tables.pairs import Pairs
from ..tables.pings import Phase
from ..tables.scene import Scene
from .wording import word_ending, word_rows, word_sequel


def explain(state: State, question: AskExplanation) -> Explanation:
    history = state.history
    if history is None:
        return not_delivered("no_history", "History is off, so nothing can be explained.")
    live = state.pings.indices_of(np.array([question.ping], np.int64))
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
        self._pulses: list[tuple[Planned, int]] = []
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
            elif len(index := indices_where(event.pulses.id == question.ping)):
                if question.table is None or event.number <= question.table:
                    self._pulses.append((event, int(index[0])))
                else:
                    self.ending = None  # It went on after the table in question.

    def latest_pulse(self) -> Explanation | None:
        """Under a ray budget, one pulse is spread over several tables."""
        for count, (planned, index) in enumerate(self._pulses):
            if explanation := explain_planned(planned, index, self._listener):
                if explanation.reason == "ray_budget":
                    explanation = self._while_waiting(self._pulses[:count]) or explanation
                if explanation.reason == "consumed":
                    explanation = self._consumption(self._pulses[count:]) or explanation
                return word_sequel(explanation, self.ending)
        return None

    def _while_waiting(self, later: list[tuple[Planned, int]]) -> Explanation | None:
        """What took a pair out of the ray queue before its turn."""
        for planned, index in reversed(later):
            inquest = Inquest(planned, index)
            case = inquest.case_of(self._listener)
            if not case:
                return not_delivered("absent", "The listener was removed as it waited for a ray.")
            if explanation := inquest.first_obstacle(_without_walls(case)):
                return explanation
        return None

    def _consumption(self, pulses: list[tuple[Planned, int]]) -> Explanation | None:
        """The pulse that closed the listener's chain, which names the responder that did it."""
        for planned, index in pulses:
            rows = planned.rows
            own = (rows.pulse == index) & (
                planned.scene.entities.listeners.id[rows.listener] == self._listener
            )
            if own.any():
                outcome = planned.outcomes.get(int(own.argmax()))
                skipped = outcome == Outcome.SKIPPED_CONSUMED
                return explain_planned(planned, index, self._listener) if skipped else None
        return None


def explain_planned(planned: Planned, index: int, listener_id: int) -> Explanation | None:
    return Inquest(planned, index).explain(listener_id)


class Inquest:
    """Explains one pulse of a table, and works out only once what all its listeners share."""

    def __init__(self, planned: Planned, index: int, scene: Scene | None = None) -> None:
        """Those of one table are quicker if they share a `planned.scene.uncached()`."""
        self._planned, self._index = planned, index
        self._scene = scene or planned.scene.uncached()
        self._pulse = planned.pulses.take(np.array([index], np.int64))
        self._chains: dict[tuple[bool, bool], Pairs] = {}

    def case_of(self, listener_id: int) -> Case | None:
        listeners = self._scene.entities.listeners.indices_of(np.array([listener_id], np.int64))
        return Case(self._scene, self._pulse, int(listeners[0])) if len(listeners) else None

    def explain(self, listener_id: int) -> Explanation | None:
        """None if the table only served other listeners' rays."""
        case, planned = self.case_of(listener_id), self._planned
        carried = planned.pulses.read("carried")[self._index]
        if not case:
            absent = not_delivered("absent", "The listener wasn't there at the time of that pulse.")
            return None if carried else absent
        own = (planned.rows.pulse == self._index) & (planned.rows.listener == case.listener)
        if len(rows := indices_where(own)):
            return word_rows(case, planned, rows)
        if had_ray(case) or self._membership(case).size:
            obstacle = self.first_obstacle(case)
        elif carried:
            return None
        else:
            # No ray is cast for a pair that another gate stops, so the others have the first word.
            obstacle = self.first_obstacle(_without_walls(case)) or self.first_obstacle(case)
        text = f"{case.who} has no responder for the type of {case.what}, and only forwards it."
        return obstacle or not_delivered("type", text)

    def first_obstacle(self, case: Case) -> Explanation | None:
        scene, pulse = case.scene, case.pulse
        pair = Pairs(pulse=[0], listener=[case.listener])
        if stopped := explain_gates(Stage.KIND, case, pair):
            return stopped
        if (member := self._membership(case)).size:
            rows = with_handlers(audiences_of(scene, pulse), member)
            return explain_gates(Stage.HANDLE, case, rows)
        if self._planned.sent_to is not None:
            text = f"{case.what} was sent directly, and not to a chain with {case.who} in it."
            return not_delivered("sent_elsewhere", text)
        if scene.closed:
            # Would it have got the pulse through a chain that an earlier pulse closed?
            reopened = case._replace(scene=scene.copy())
            reopened.scene.closed = PairSet()
            if (member := self._membership(reopened)).size:
                return NotConsumed().explain(case, member)
        pair = measure(scene, pulse, pair.pulse, pair.listener)
        return (
            explain_gates(Stage.HEAD, case, pair)
            or explain_gates(Stage.HEAR, case, pair)
            or explain_gates(Stage.RAY, case, pair)
            or explain_gates(Stage.CHAIN, case, pair)
        )

    def _membership(self, case: Case) -> Pairs:
        """The listener's place in a chain, or no row."""
        # The scenes that it tries differ only in having walls, and closed chains.
        key = case.scene.rays is not None, bool(case.scene.closed)
        if key not in self._chains:
            self._chains[key] = Planner(case.scene, case.pulse, self._planned.sent_to).chains()
        chains = self._chains[key]
        return chains.take(indices_where(chains.listener == case.listener))


def _without_walls(case: Case) -> Case:
    return case._replace(scene=case.scene.with_rays(None))


def _not_yet(state: State, index: int) -> Explanation:
    pings = state.pings
    name = state.scene.entities.types.name_of(int(pings.type[index]))
    if (phase := pings.phase[index]) != Phase.QUEUED:
        wait = "its delay isn't over" if phase == Phase.TIMED else "no step has run since"
        return not_delivered("pending", f"{name} hasn't pulsed yet: {wait}.")
    category = pings.read("category")[index]
    depth = len(state.schedule.hub.queues[category].waiting)
    text = f'{name} is waiting on the budget, in a queue of {depth} in category "{category}".'
    return not_delivered("budget", text)
