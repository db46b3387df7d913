"""The core's one door."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..protocol import commands as c
from ..protocol.clock import MAX_TIME, TICKS_PER_SECOND
from ..protocol.columns import Floats, Identified, Ints, least, scatter
from ..protocol.enums import Ending
from ..protocol.replies import Stats
from ..protocol.saved import Restore
from .activation.why import why_awake
from .asking.explain import explain
from .asking.preview import preview
from .planning.jobs import Job
from .senses.falloff import attenuation_at
from .state.restoring import restore_save
from .state.state import State
from .stepping import send, step
from .tables.pings import are_fleeting
from .tables.table import Table


class Engine:
    """Takes commands one at a time. Some replies are questions, which the next command answers."""

    def __init__(self, state: State | None = None) -> None:
        state = self._state = state or State()
        self._job: Job[object] | None = None
        self._fleeting: c.Emit | None = None
        entities, lifetimes = state.scene.entities, state.lifetimes
        self._handlers: dict[type, Callable[[Any], object]] = {
            c.Configure: state.configure,
            c.PutTypes: self._putter(entities.types),
            c.PutAnchors: self._put_anchors,
            c.RemoveAnchors: self._remove_anchors,
            c.MoveAnchors: self._move_anchors,
            c.TurnAnchors: self._turn_anchors,
            c.PutListeners: self._putter(entities.listeners),
            c.RemoveListeners: self._remove_listeners,
            c.PutResponders: self._putter(entities.responders),
            c.RemoveResponders: self._remove_responders,
            c.PutHandlers: self._putter(entities.handlers),
            c.RemoveHandlers: self._remover(entities.handlers),
            c.PutForwards: self._putter(entities.forwards),
            c.RemoveForwards: self._remover(entities.forwards),
            **_upkeep(entities.rooms, c.PutRooms, c.RemoveRooms),
            **_upkeep(entities.portals, c.PutPortals, c.RemovePortals),
            **_upkeep(state.activators, c.PutActivators, c.RemoveActivators),
            **_upkeep(state.observers, c.PutObservers, c.RemoveObservers),
            **_upkeep(state.components, c.PutComponents, c.RemoveComponents),
            **_upkeep(state.traces, c.PutTraces, c.RemoveTraces),
            Restore: lambda save: restore_save(state, save),
            c.Emit: self._emit,
            c.ReshapePings: lifetimes.reshape,
            c.Cancel: self._cancel,
            c.Refuse: self._refuse,
            c.Respond: lifetimes.respond,
            c.Report: self._report,
            c.DescribePings: self._describe,
            c.Perceive: lambda rows: state.traces.perceive(rows, state.now),
            c.ReviseTraces: lambda rows: state.traces.revise(rows, state.now),
            c.SetBudget: lambda order: lifetimes.hub.set_budget(order.pulses, order.category),
            c.SetRayBudget: self._set_ray_budget,
            c.Step: self._step,
            c.RayResults: self._resume,
            c.RayHits: self._resume,
            c.Send: lambda order: send(state, order),
            c.Recollect: lambda _: state.traces.recollect(state.now),
            c.AskAttenuation: lambda ask: attenuation_at(ask.ping, ask.point, ask.listener_radius),
            c.AskPreview: lambda ask: self._start(preview(state, ask.ping)),
            c.AskExplanation: lambda ask: explain(state, ask),
            c.AskWhyAwake: lambda ask: why_awake(state.waking, ask.activator, state.now),
            c.AskRegions: lambda _: state.waking.regions(),
            c.AskStats: self._stats,
        }

    @property
    def state(self) -> State:
        self._store_fleeting()
        return self._state

    @property
    def is_busy(self) -> bool:
        """Whether a question waits for its answer."""
        return self._job is not None

    def handle(self, command: object) -> object:
        """Carry out a command and return its reply, which for most is None."""
        kind = type(command)
        if self._fleeting and kind is not c.Step:
            self._store_fleeting()
        return self._handlers[kind](command)

    def _step(self, order: c.Step) -> object:
        if not (0 <= order.dt and self._state.now + order.dt * TICKS_PER_SECOND <= MAX_TIME):  # noqa: SIM300
            raise ValueError(f"dt of {order.dt} s would take the clock past its end")
        fleeting, self._fleeting = self._fleeting, None
        return self._start(step(self._state, order.dt, fleeting))

    def _store_fleeting(self) -> None:
        fleeting, self._fleeting = self._fleeting, None
        if fleeting:
            self._state.lifetimes.schedule.emit(fleeting)

    def _start(self, job: Job[object]) -> object:
        self._job = job
        return self._resume(None)

    def _resume(self, answer: object) -> object:
        job, self._job = self._job, None
        if job is None:
            return None
        try:
            question = job.send(answer)
        except StopIteration as finished:
            return finished.value
        self._job = job
        return question

    def _putter(self, table: Table) -> Callable[[Identified], None]:
        def put(rows: Identified) -> None:
            table.put(rows)
            self._state.scene.entities_changed()

        return put

    def _remover(self, table: Table) -> Callable[[Identified], None]:
        def remove(rows: Identified) -> None:
            table.remove(rows.id)
            self._state.scene.entities_changed()

        return remove

    def _put_anchors(self, rows: c.PutAnchors) -> None:
        state, entities = self._state, self._state.scene.entities
        # A new anchor is in no audience and under no activator yet, and most are new sources.
        if len(known := rows.id[entities.anchors.holds(rows.id)]):
            state.waking.parents_changed()
            if np.isin(known, entities.listeners.anchor).any():
                state.scene.entities_changed()
        self._moved(entities.anchors.put(rows), rows.read("position"))
        if rows.has("present"):
            state.lifetimes.schedule.sources_changed()

    def _remove_anchors(self, rows: c.RemoveAnchors) -> None:
        self._state.scene.entities.anchors.remove(rows.id)
        self._state.lifetimes.schedule.sources_changed()

    def _move_anchors(self, rows: c.MoveAnchors) -> object:
        scatter(self._state.scene.entities.anchors.position, rows.index, rows.position)
        self._moved(rows.index, rows.position)
        return self._resume(rows)

    def _turn_anchors(self, rows: c.TurnAnchors) -> None:
        self._state.scene.entities.anchors.facing[rows.index] = np.nan_to_num(rows.facing)
        self._state.scene.places_version += 1

    def _moved(self, slots: Ints, positions: Floats) -> None:
        self._state.scene.places_version += 1
        if len(slots) and not least(np.isfinite(positions)):
            self._state.warnings += self._state.scene.entities.anchors.report_broken(slots)

    def _remove_listeners(self, rows: c.RemoveListeners) -> None:
        scene = self._state.scene
        self._remover(scene.entities.listeners)(rows)
        scene.closed = scene.closed.without_others(rows.id)

    def _remove_responders(self, rows: c.RemoveResponders) -> None:
        scene = self._state.scene
        self._remover(scene.entities.responders)(rows)
        scene.acknowledged = scene.acknowledged.without_others(rows.id)

    def _emit(self, rows: c.Emit) -> None:
        state = self._state
        if are_fleeting(rows):
            # If a step comes next, they may be over before anything has looked in the table.
            self._fleeting = rows.alias()
        else:
            state.lifetimes.schedule.emit(rows)
        if state.history:
            state.history.note_emit(state.now, rows, state.scene.entities)

    def _describe(self, rows: c.DescribePings) -> None:
        if self._state.history:
            self._state.history.note_payloads(rows)

    def _report(self, rows: c.Report) -> None:
        if self._state.history:
            self._state.history.note_outcomes(rows)

    def _cancel(self, rows: c.Cancel) -> None:
        self._state.lifetimes.end(self._state.pings.indices_of(rows.id), Ending.CANCELLED)

    def _refuse(self, rows: c.Refuse) -> None:
        state = self._state
        for category, count in zip(rows.category, rows.count.tolist(), strict=True):
            state.lifetimes.hub.category(category).refusals += count
        state.warnings += state.lifetimes.watchdog.refused(state.scene.entities.types, rows)

    def _set_ray_budget(self, order: c.SetRayBudget) -> None:
        self._state.lifetimes.ray_queue.budget = order.rays

    def _stats(self, _: c.AskStats) -> Stats:
        state, entities = self._state, self._state.scene.entities
        categories = state.lifetimes.hub.stats(state.now)
        return Stats(
            live_pings=state.pings.used_count(),
            anchors=entities.anchors.used_count(),
            listeners=entities.listeners.used_count(),
            responders=entities.responders.used_count(),
            handlers=entities.handlers.used_count(),
            forwards=entities.forwards.used_count(),
            components=state.components.used_count(),
            activators=state.activators.used_count(),
            awake=state.waking.awake_count(),
            deliveries=state.last_deliveries,
            waiting_rays=state.lifetimes.ray_queue.waiting.size,
            backlog=sum(category.depth for category in categories.values()),
            categories=categories,
        )


def _upkeep(table: Table, put: type, remove: type) -> dict[type, Callable[[Any], object]]:
    """The handlers of a table whose readers watch its version."""

    def put_rows(rows: Identified) -> None:
        table.put(rows)

    def remove_rows(rows: Identified) -> None:
        table.remove(rows.id)

    return {put: put_rows, remove: remove_rows}


class TappedEngine:
    """A host's way to its engine, on which a recorder can listen in."""

    def __init__(self) -> None:
        self.engine = Engine()
        self.tap: Callable[[object, object], None] | None = None
        """Sees each command with its reply."""

    def tell(self, command: object) -> Any:
        reply = self.engine.handle(command)
        if self.tap:
            self.tap(command, reply)
        return reply
