"""An emit, a step and a send: the order in which the wings take part in each."""

from functools import partial

import numpy as np

from ..protocol.clock import MAX_TIME, TICKS_PER_SECOND, to_ticks
from ..protocol.columns import Ints, all_true, wrap
from ..protocol.commands import Cancel, Emit, Respond, Send, Step
from ..protocol.replies import Deliveries, DeliveryTable, Locate, Runs
from ..protocol.typed import Bool, Int, int32s, int64s, native, new_int32s
from .minds.contacts import drop_lapsed
from .minds.feeding import Feeding, think
from .planning.audience import positions_needed
from .planning.planner import NO_LIMIT, Plan, Planner
from .planning.rays import AsksHost, plan_through_walls
from .senses.scent.trail import leave_marks
from .senses.sight.watchers import note_watchers
from .state.history import Planned
from .state.state import State
from .tables.entities import Handlers
from .tables.pairs import Pairs, Pulses

_TICKS_PER_SECOND: float = TICKS_PER_SECOND
_MAX_TIME: float = MAX_TIME


def emit(state: State, pings: Emit) -> None:
    state.schedule.emit(pings)
    if state.history:
        state.history.note_emit(state.now, pings, state.scene.entities)


def cancel(state: State, pings: Cancel) -> None:
    state.schedule.cancel(pings.id, state.now)
    _stop_sensing_the_ended(state)


def respond(state: State, rows: Respond) -> None:
    state.schedule.respond(rows, state.now)
    _stop_sensing_the_ended(state)


def step(state: State, command: Step) -> AsksHost[DeliveryTable]:
    before, schedule, scene = state.now, state.schedule, state.scene
    dt: float = command.dt
    if not (dt >= 0 and before + dt * _TICKS_PER_SECOND <= _MAX_TIME):
        raise ValueError(f"dt of {dt} s would take the clock past its end")
    now: Int = before + to_ticks(dt)
    state.now = now
    table = DeliveryTable(now)
    state.last_deliveries = 0
    waking = state.waking if state.has_activation() else None

    due, ended = schedule.begin_step(now, state.warnings)
    table.ended = ended if len(ended) else None
    due, carried = schedule.add_carried(due)
    planner: Planner | None = Planner(scene, schedule.pulses(due, carried)) if len(due) else None

    others = waking.polled_anchors() if waking else []
    if followers := schedule.followers():
        others.append(followers.polled)
    question = positions_needed(scene, planner.placed_audiences() if planner else [], others)
    if question := _with_lookouts(state, question, planner is not None):
        yield question
    if followers:
        table.followed = followers.move()
        if planner:
            schedule.update_places(planner.pulses, due)
    if waking:
        waking.observe(before, now, state.settings)
        if state.beliefs.is_used:
            state.sleep.update(now)

    feeding: Feeding | None = None
    if planner:
        _leave_marks(state, planner, due)
        most = state.settings.max_deliveries
        plan: Plan = (
            planner.plan(most) if carried is None else (yield from _plan_with_rays(state, planner))
        )
        state.last_deliveries = plan.rows.size
        # Before the pings end, so that history has the acknowledgements that decided.
        feeding = _feeding(state, planner, plan)
        runs = _fill(state, table, planner, plan, feeding, False)
        if scene.entities.eyes.has("listener"):
            ran, waiting = due[: plan.pulse_count], schedule.ray_queue.waiting
            note_watchers(planner.scene, planner.pulses, plan.rows, waiting, state.pings, ran)
        runs.last = schedule.end_step(due, carried, plan.pulse_count, now)
    if state.beliefs.is_used:
        state.searches.note_looks(now)
        table.trace_changes = think(state.beliefs, schedule, feeding, before, now)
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
    planner: Planner = Planner(state.scene, pulses, None if command.to_all else command.listener)
    plan = planner.plan(NO_LIMIT)
    if state.history:
        state.history.note_emit(state.now, command.ping, state.scene.entities)
    feeding: Feeding | None = _feeding(state, planner, plan)
    _fill(state, table, planner, plan, feeding, True).last = all_true(1)
    if feeding is not None:
        feeding.feed(state.now)
        table.trace_changes = state.beliefs.take_changes(state.now)
    if state.scene.entities.handlers.has("wakes_for"):
        state.waking.tell(table, state.now)
    return table


def _plan_with_rays(state: State, planner: Planner) -> AsksHost[Plan]:
    beliefs, most = state.beliefs, state.settings.max_deliveries
    aware = partial(beliefs.awareness_of, now=state.now) if beliefs.is_used else None
    return plan_through_walls(planner, state.schedule.ray_queue, most, aware)


@native
def _with_lookouts(state: State, question: Locate | None, has_pulses: Bool) -> Locate | None:
    if not state.beliefs.is_used:
        return question
    return state.searches.with_lookouts(question, state.now, has_pulses)


@native
def _stop_sensing_the_ended(state: State) -> None:
    """At once, since idle steps may follow."""
    if state.beliefs.contacts:
        drop_lapsed(state.beliefs, state.schedule, state.now, state.now)
        state.beliefs.finish(state.now)


@native
def _feeding(state: State, planner: Planner, plan: Plan) -> Feeding | None:
    if not (state.beliefs.is_used and plan.rows.size):
        return None
    return Feeding(state.beliefs, planner.scene, state.schedule, planner.pulses, plan.rows)


@native
def _leave_marks(state: State, planner: Planner, due: Ints) -> None:
    if state.scene.entities.types.has("sense"):
        leave_marks(state.scene, planner.pulses, state.pings, due, state.now)


@native
def _fill(
    state: State,
    table: DeliveryTable,
    planner: Planner,
    plan: Plan,
    feeding: Feeding | None,
    is_sent: Bool,
) -> Runs:
    """Write a plan into the table for the host, and tell activation and history of it."""
    scene, pulses, rows = planner.scene, planner.pulses, plan.rows
    if plan.pulse_count < pulses.size:
        pulses = pulses.take(np.arange(plan.pulse_count, dtype=np.int64))
    shown = rows if feeding is None else rows.take(feeding.shown)
    runs, table.links = _write_rows(table, pulses, shown), plan.links
    handlers: Handlers = scene.entities.handlers
    if rows.size and handlers.has("wakes_for"):
        state.waking.wake(pulses, rows, state.now)
    if rows.has("origin"):
        state.last_bent = scene, pulses, rows
    state.table_count += 1
    if state.history:
        table.number = state.table_count
        planned = Planned(state.now, table.number, scene, pulses, rows, plan.links)
        planned.sent_to, planned.is_sent = planner.sent_to, is_sent
        if feeding is not None:
            planned.shown, planned.effects = feeding.shown, feeding.effects
        state.history.note_table(planned)
    return runs


@native
def _write_rows(table: DeliveryTable, pulses: Pulses, rows: Pairs) -> Runs:
    ends, heads = new_int32s(pulses.size), new_int32s(rows.size)
    end, sent_head = int32s(ends), int32s(heads)
    pulse, head = int64s(rows.pulse), int64s(rows.head)
    row: Int = 0
    for each in range(len(end)):
        while row < len(pulse) and pulse[row] == each:
            sent_head[row] = head[row]
            row += 1
        end[each] = row
    columns = {
        "head": heads,
        "handler": rows.handler,
        "distance_squared": rows.distance_squared,
        "attenuation": rows.attenuation,
    }
    if rows.has("is_global"):
        columns["is_global"] = rows.is_global
    if rows.has("link"):
        columns["link"] = rows.link.astype("int32")
    if rows.has("origin"):
        columns["origin"] = rows.origin
    runs: Runs = wrap(Runs, pulses.size, {"id": pulses.id, "end": ends})
    table.runs, table.rows = runs, wrap(Deliveries, rows.size, columns)
    return runs
