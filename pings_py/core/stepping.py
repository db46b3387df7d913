"""A step, and a send: from the state to a delivery table."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..protocol.clock import to_ticks
from ..protocol.columns import Bools, Ints, all_true
from ..protocol.commands import Emit, Send
from ..protocol.ids import INDEX_BITS, INDEX_MASK
from ..protocol.replies import Deliveries, DeliveryTable, Runs
from .planning.jobs import Job, cast_rays, locate
from .planning.planner import NO_LIMIT, Plan, Planner
from .planning.scene import Scene
from .senses.rays import Rays, Waiting, pair_keys
from .state.history import Moment
from .state.state import State
from .tables.pairs import Pairs, Pulses

_ALWAYS_SENT = ("handler", "head", "distance_squared", "attenuation")
_SENT_AS = {name: column.dtype for name, column in Deliveries.declared.items()}


def step(state: State, dt: float, fleeting: Emit | None) -> Job[DeliveryTable]:
    """`fleeting` are the newest pings, if they are not in the table. See `are_fleeting`."""
    before = state.now
    now = state.now = before + to_ticks(dt)
    table = DeliveryTable(now)
    state.last_deliveries = 0
    if fleeting and state.lifetimes.is_idle(now):
        yield from _pulse_at_once(state, table, before, fleeting)
    else:
        if fleeting:
            state.lifetimes.schedule.emit(fleeting)
        yield from _pulse_those_due(state, table, before)
    state.waking.tell(table, now)
    table.warnings, state.warnings = state.warnings, []
    return table


def send(state: State, command: Send) -> DeliveryTable:
    pulses = Pulses.of(command.ping.size, dict(vars(command.ping)))
    table = DeliveryTable(state.now)
    state.lifetimes.watchdog.note(command.ping)
    planner = Planner(state.scene, pulses)
    sent_to = None if command.to_all else command.listener
    plan = planner.plan(NO_LIMIT) if sent_to is None else planner.plan_direct(sent_to)
    if state.history:
        state.history.note_emit(state.now, command.ping, state.scene.entities)
    links = plan.links.to_columns()
    moment = Moment(state.now, 0, state.scene, pulses, plan.rows, links, sent_to, is_sent=True)
    _fill(state, table, moment).last = all_true(1)
    if state.scene.entities.handlers.has("wakes_for"):
        state.waking.tell(table, state.now)
    return table


def _pulse_at_once(state: State, table: DeliveryTable, before: int, fleeting: Emit) -> Job[None]:
    scene, now = state.scene, state.now
    pulses = Pulses.of(fleeting.size, dict(vars(fleeting)))
    planner = Planner(scene, pulses)
    yield from locate(scene, planner.placed_audiences(), state.waking.polled_anchors())
    state.waking.observe(before, now, state.settings)
    plan = planner.plan(state.settings.max_deliveries)
    _fill_step(state, table, scene, pulses, plan).last = all_true(plan.pulse_count)
    state.lifetimes.pass_through(fleeting, plan.pulse_count, now, state.warnings)


def _pulse_those_due(state: State, table: DeliveryTable, before: int) -> Job[None]:
    lifetimes, scene, anchors = state.lifetimes, state.scene, state.scene.entities.anchors
    now = state.now
    slots, ended = lifetimes.begin_step(now, state.warnings)
    table.ended = ended if len(ended) else None
    slots, carried = _add_carried(state, slots)

    followers, sources = lifetimes.schedule.followers(anchors)
    others = state.waking.polled_anchors()
    if len(sources):
        others.append(sources[anchors.polled[sources]])
    planner = Planner(scene, _pulses(state, slots, carried)) if len(slots) else None
    yield from locate(scene, planner.placed_audiences() if planner else [], others)
    if len(followers):
        table.followed = lifetimes.schedule.follow(anchors, followers, sources)
        planner = planner and Planner(scene, _pulses(state, slots, carried))
    state.waking.observe(before, now, state.settings)
    if not planner:
        return

    pulses = planner.pulses
    if carried is None:
        plan = planner.plan(state.settings.max_deliveries)
    else:
        scene, plan = yield from _plan_through_walls(state, pulses)
    count = plan.pulse_count
    if count < len(slots):
        lifetimes.hub.hold(slots[count:][~pulses.carried[count:]], now)
    # Before the pings end, so that history has the acknowledgements that decided.
    runs = _fill_step(state, table, scene, pulses, plan)
    runs.last = lifetimes.pulsed(slots[:count], _cut(carried, count), now)


def _cut(carried: Bools | None, count: int) -> Bools | None:
    return None if carried is None else carried[:count]


def _add_carried(state: State, slots: Ints) -> tuple[Ints, Bools | None]:
    """Add the pings whose pairs wait for rays, and say which they are: None if no wall matters."""
    pings, queue = state.pings, state.lifetimes.ray_queue
    if not pings.has("occluded") or not (queue.waiting.size or pings.occluded[slots].any()):
        return slots, None
    every = state.lifetimes.hub.in_order(np.union1d(slots, queue.pings_in_front() & INDEX_MASK))
    return every, ~np.isin(every, slots)


def _pulses(state: State, slots: Ints, carried: Bools | None) -> Pulses:
    pulses = state.pings.take(slots)
    if carried is not None:
        pulses.carried = carried
        pulses.count -= carried
    return pulses


def _plan_through_walls(state: State, pulses: Pulses) -> Job[tuple[Scene, Plan]]:
    scene, queue, listeners = state.scene, state.lifetimes.ray_queue, state.scene.entities.listeners
    occluded, before = pulses.keep(pulses.occluded), queue.waiting
    keys, rays = yield from _cast_for_the_oldest(state, occluded)
    walled = replace(scene, rays=rays)
    plan = Planner(walled, pulses).plan(state.settings.max_deliveries)

    if plan.pulse_count < pulses.size:
        queue.put_back(pulses.id[plan.pulse_count :], before)
    ran = pulses.id[: plan.pulse_count] & INDEX_MASK
    scene.served = scene.served.without_pings(ran[~pulses.carried[: plan.pulse_count]])
    queue.remove(keys[np.isin(keys >> INDEX_BITS, ran)])
    if queue.waiting.size:
        # Whoever has the pulse now, by a ray or a forward, must not get it the other way later.
        pings = pulses.id[plan.rows.pulse]
        queue.remove(pair_keys(pings, plan.rows.listener))
        waits = queue.hold_up(pings)
        scene.served = scene.served.adding(pings[waits], listeners.id[plan.rows.listener[waits]])
    return walled, plan


def _cast_for_the_oldest(state: State, occluded: Pulses) -> Job[tuple[Ints, Rays]]:
    scene = state.scene
    pairs = Planner(scene, occluded).pairs_for_rays() if occluded.size else Pairs(pulse=[])
    wanted = Waiting(
        ping=occluded.id[pairs.pulse], listener=scene.entities.listeners.id[pairs.listener]
    )
    rows = state.lifetimes.ray_queue.line_up(occluded.id, wanted, ~occluded.carried[pairs.pulse])
    return (yield from cast_rays(scene, occluded, pairs.take(rows)))


def _fill_step(
    state: State, table: DeliveryTable, scene: Scene, pulses: Pulses, plan: Plan
) -> Runs:
    if plan.pulse_count < pulses.size:
        pulses = pulses.take(np.arange(plan.pulse_count))
    state.last_deliveries = plan.rows.size
    return _fill(
        state, table, Moment(state.now, 0, scene, pulses, plan.rows, plan.links.to_columns())
    )


def _fill(state: State, table: DeliveryTable, moment: Moment) -> Runs:
    pulses, rows = moment.pulses, moment.rows
    ends = rows.pulse.searchsorted(np.arange(1, pulses.size + 1)).astype(np.int32)
    table.runs = Runs.of(pulses.size, {"id": pulses.id, "end": ends})
    columns = {}
    for name, dtype in _SENT_AS.items():
        if name in _ALWAYS_SENT or rows.has(name):
            columns[name] = getattr(rows, name).astype(dtype, copy=False)
    table.rows = Deliveries.of(rows.size, columns)
    table.links = moment.links
    state.waking.wake(pulses, rows, state.now)
    state.table_count += 1
    if state.history:
        table.number = moment.number = state.table_count
        state.history.note_table(moment)
    return table.runs
