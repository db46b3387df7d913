"""An emit, a step and a send: the order in which the wings take part in each."""

from typing import Any

import numpy as np

from ..protocol.clock import MAX_TIME, TICKS_PER_SECOND, to_ticks
from ..protocol.columns import all_true
from ..protocol.commands import Emit, Send, Step
from ..protocol.replies import DeliveryTable, Runs
from .planning.audience import positions_needed
from .planning.deliveries import runs_and_rows
from .planning.planner import Plan, Planner
from .planning.rays import AsksHost, plan_through_walls
from .state.history import Planned
from .state.state import State
from .tables.pairs import Pulses
from .tables.scene import Scene


def emit(state: State, pings: Emit) -> None:
    state.schedule.emit(pings)
    if state.history:
        state.history.note_emit(state.now, pings, state.scene.entities)


def step(state: State, command: Step) -> AsksHost[DeliveryTable]:
    before, schedule, scene = state.now, state.schedule, state.scene
    if not (0 <= command.dt and before + command.dt * TICKS_PER_SECOND <= MAX_TIME):  # noqa: SIM300
        raise ValueError(f"dt of {command.dt} s would take the clock past its end")
    now = state.now = before + to_ticks(command.dt)
    table = DeliveryTable(now)
    state.last_deliveries = 0
    waking = state.waking if state.has_activation() else None

    due, ended = schedule.begin_step(now, state.warnings)
    table.ended = ended if len(ended) else None
    due, carried = schedule.add_carried(due)
    planner = Planner(scene, schedule.pulses(due, carried)) if len(due) else None

    others = waking.polled_anchors() if waking else []
    if followers := schedule.followers():
        others.append(followers.polled)
    if question := positions_needed(scene, planner.placed_audiences() if planner else [], others):
        yield question
    if followers:
        table.followed = followers.move()
        planner = planner and Planner(scene, schedule.pulses(due, carried))
    if waking:
        waking.observe(before, now, state.settings)

    if planner:
        pulses, most = planner.pulses, state.settings.max_deliveries
        if carried is None:
            plan = planner.plan(most)
        else:
            scene, plan = yield from plan_through_walls(scene, schedule.ray_queue, pulses, most)
        state.last_deliveries = plan.rows.size
        # Before the pings end, so that history has the acknowledgements that decided.
        runs = _fill(state, table, scene, pulses, plan)
        runs.last = schedule.end_step(due, carried, plan.pulse_count, now)
    if waking:
        waking.tell(table, now)
    table.warnings, state.warnings = state.warnings, []
    return table


def send(state: State, command: Send) -> DeliveryTable:
    pulses = Pulses.of(command.ping.size, dict(vars(command.ping)))
    table = DeliveryTable(state.now)
    if pulses.has("echo"):
        # No step admits a ping that is sent, but a loop may pass through it.
        state.schedule.watchdog.extend_trails(pulses)
    sent_to = None if command.to_all else command.listener
    plan = Planner(state.scene, pulses, sent_to).plan()
    if state.history:
        state.history.note_emit(state.now, command.ping, state.scene.entities)
    _fill(state, table, state.scene, pulses, plan, sent_to=sent_to, is_sent=True).last = all_true(1)
    if state.scene.entities.handlers.has("wakes_for"):
        state.waking.tell(table, state.now)
    return table


def _fill(
    state: State, table: DeliveryTable, scene: Scene, pulses: Pulses, plan: Plan, **of_send: Any
) -> Runs:
    """Write a plan into the table for the host, and tell activation and history of it."""
    count, rows, table.links = plan
    if count < pulses.size:
        pulses = pulses.take(np.arange(count, dtype=np.int64))
    table.runs, table.rows = runs_and_rows(pulses, rows)
    if rows.size and scene.entities.handlers.has("wakes_for"):
        state.waking.wake(pulses, rows, state.now)
    state.table_count += 1
    if state.history:
        table.number = state.table_count
        planned = Planned(state.now, table.number, scene, pulses, rows, plan.links, **of_send)
        state.history.note_table(planned)
    return table.runs
