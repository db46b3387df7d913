"""Puts a saved game in place of the live pings, and of all that hangs on them or on the clock."""

from dataclasses import replace

import numpy as np

from ...protocol.clock import spans_to_ticks
from ...protocol.columns import Identified
from ...protocol.constants import NO_BUDGET
from ...protocol.enums import Ending, Pairing
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.saved import BY_ANCHOR, VALUES, Restore
from ..tables.pings import Phase
from ..tables.table import Table
from ..timing.hub import Category
from ..timing.ray_queue import Waiting
from ..timing.schedule import Schedule
from ..timing.watchdog import Watchdog
from .state import State

# Far above the numbers that responders get as they are made.
_DICE_OF_SURVIVORS = 1 << 40


def restore_save(state: State, save: Restore) -> None:
    scene, pings, schedule = state.scene, state.pings, state.schedule
    kept = pings.indices_of(np.asarray(save.kept, np.int64))
    schedule.end(np.setdiff1d(pings.used_indices(), kept), Ending.CANCELLED, state.now)
    for times in (pings.start, pings.due, pings.queued_at):
        times[kept] += save.time - state.now
    state.now = save.time
    state.configure(replace(state.settings, seed=save.seed))
    scene.dice_offsets = (save.ping_dice_offset, save.responder_dice_offset)
    for name in VALUES:
        setattr(state, name, getattr(save, name))

    indices = pings.put(save.pings)
    pings.period[indices] = spans_to_ticks(save.pings.interval)
    of_kind = (save.pairings.keep(save.pairings.kind == kind) for kind in Pairing)
    acknowledged, closed, served, queued, watched = of_kind
    scene.acknowledged = scene.acknowledged.adding(acknowledged.ping, acknowledged.other)
    scene.closed = scene.closed.adding(closed.ping, closed.other)
    scene.served = scene.served.adding(served.ping, served.other)
    pings.answered[save.pairings.ping & INDEX_MASK] = True
    for ping, eyes in sorted(zip(watched.ping.tolist(), watched.other.tolist(), strict=True)):
        pings.watchers[ping & INDEX_MASK] += (eyes,)
    waiting = Waiting(
        ping=queued.ping, listener=queued.other, urgency=queued.urgency, waited=queued.waited
    )
    schedule.ray_queue.waiting = Waiting.join([schedule.ray_queue.waiting, waiting])
    _reschedule(schedule, save.turns)

    _overwrite(scene.entities.responders, save.responders)
    _overwrite(state.traces, save.traces)
    state.beliefs.load(save.mind_traces, save.contacts, state.now)
    state.searches.load(save.searches, save.looks, state.now)
    for name in BY_ANCHOR:
        _overwrite(getattr(state.tables, name), getattr(save, name))
    state.activators.woken_by[:] = NO_ID
    observers = state.observers
    observers.has_region[:] = False
    indices = observers.indices_of(save.observers.id)
    observers.has_region[indices] = True
    observers.last_teleports[indices] = observers.teleports[indices]
    anchors = observers.anchor[indices] & INDEX_MASK
    observers.region_space[indices] = scene.entities.anchors.space[anchors]
    if save.afresh:
        _start_afresh(state)


def _reschedule(schedule: Schedule, turns: dict[str, int]) -> None:
    pings, old_hub = schedule.pings, schedule.hub
    indices = pings.used_indices()
    lingering = indices[pings.phase[indices] == Phase.LINGERING]
    # Those whose listeners are all missing are made too old, so the next step ends them.
    lost = lingering[~schedule.ray_queue.hold_up(pings.id[lingering])]
    pings.phase[lost], pings.period[lost], pings.span[lost] = Phase.TIMED, 0, 0
    pings.count[lost], pings.due[lost], pings.start[lost] = 1, 0, 0
    schedule.read_table()
    categories = {name: Category(each.budget) for name, each in old_hub.categories.items()}
    for name, turn in turns.items():
        categories.setdefault(name, Category()).last_turn = turn
    schedule.hub.restore(old_hub.budget, categories)


def _start_afresh(state: State) -> None:
    schedule, responders = state.schedule, state.scene.entities.responders
    schedule.hub.restore(NO_BUDGET, {})
    schedule.ray_queue.budget = NO_BUDGET
    schedule.watchdog = Watchdog()
    state.warnings.clear()
    state.last_deliveries = 0
    if state.history:
        state.history.clear()
    # Counted from the newest, so that what earlier tests left behind changes no later one's dice.
    indices = responders.indices_by_age()[::-1]
    responders.dice[indices] = _DICE_OF_SURVIVORS + np.arange(len(indices), dtype=np.int64)


def _overwrite(table: Table, saved: Identified) -> None:
    """Give the saved rows their values, and the table's other rows those of new ones."""
    saved = saved.keep(table.holds(saved.id))
    indices = saved.id & INDEX_MASK
    for name in saved.declared.keys() - {"id"}:
        values = vars(table)[name] = table.declared[name].filled(table.size)
        values[indices] = saved.read(name)
    table.version += 1
