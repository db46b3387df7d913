"""Puts a saved game in place of the live pings, and of all that hangs on them or on the clock."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...protocol.clock import spans_to_ticks
from ...protocol.columns import Identified, Ints
from ...protocol.commands import NO_BUDGET
from ...protocol.enums import Ending, Pairing
from ...protocol.ids import INDEX_MASK
from ...protocol.saved import Restore
from ..senses.rays import Waiting
from ..tables.table import Table
from ..timing.watchdog import Watchdog
from .state import State

# Far above the numbers that responders get as they are made.
_DICE_OF_SURVIVORS = 1 << 40


def restore_save(state: State, save: Restore) -> None:
    scene, pings, lifetimes = state.scene, state.pings, state.lifetimes
    kept = pings.indices_of(np.asarray(save.kept, np.int64))
    lifetimes.end(np.setdiff1d(pings.used_indices(), kept), Ending.CANCELLED)
    for times in (pings.start, pings.due, pings.queued_at):
        times[kept] += save.time - state.now
    state.now = save.time
    state.configure(replace(state.settings, seed=save.seed))
    scene.dice_offsets = (save.ping_dice_offset, save.responder_dice_offset)

    slots = pings.put(save.pings)
    pings.period[slots] = spans_to_ticks(save.pings.interval)
    pairs = {kind: save.pairings.keep(save.pairings.kind == kind) for kind in Pairing}
    scene.acknowledged, scene.closed, scene.served = (
        of_kept.adding(pairs[kind].ping, pairs[kind].other)
        for kind, of_kept in (
            (Pairing.ACKNOWLEDGED, scene.acknowledged),
            (Pairing.CLOSED, scene.closed),
            (Pairing.SERVED, scene.served),
        )
    )
    pings.answered[save.pairings.ping & INDEX_MASK] = True
    waiting = Waiting(ping=pairs[Pairing.WAITING].ping, listener=pairs[Pairing.WAITING].other)
    lifetimes.rebuild(save.turns, Waiting.join([lifetimes.ray_queue.waiting, waiting]))

    _overwrite(scene.entities.responders, save.responders)
    _overwrite(state.traces, save.traces)
    _overwrite(state.activators, save.activators)
    observers = state.observers
    observers.has_region[:] = False
    slots = _overwrite(observers, save.observers)
    observers.has_region[slots] = True
    observers.last_teleports[slots] = observers.teleports[slots]
    observers.region_space[slots] = scene.entities.anchors.space[
        observers.anchor[slots] & INDEX_MASK
    ]
    if save.afresh:
        _start_afresh(state)


def _start_afresh(state: State) -> None:
    lifetimes, responders = state.lifetimes, state.scene.entities.responders
    lifetimes.hub.restore(NO_BUDGET, {})
    lifetimes.ray_queue.budget = NO_BUDGET
    lifetimes.watchdog = Watchdog()
    state.warnings.clear()
    state.last_deliveries = 0
    if state.history:
        state.history.clear()
    # Counted from the newest, so that what earlier tests left behind changes no later one's dice.
    slots = responders.indices_by_age()[::-1]
    responders.dice[slots] = _DICE_OF_SURVIVORS + np.arange(len(slots))


def _overwrite(table: Table, saved: Identified) -> Ints:
    """Give the saved rows their values, and the table's other rows those of new ones."""
    saved = saved.keep(table.holds(saved.id))
    slots = saved.id & INDEX_MASK
    for name in saved.declared.keys() - {"id"}:
        values = vars(table)[name] = table.declared[name].filled(table.size)
        values[slots] = saved.read(name)
    table.version += 1
    return slots
