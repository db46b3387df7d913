"""Puts a saved game in place of the live pings, and of all that hangs on them or on the clock."""

from __future__ import annotations

from dataclasses import replace

from .clock import spans_to_ticks
from .columns import Ints
from .enums import Ending, Pairing
from .ids import SLOT_MASK
from .pair_set import PairSet
from .rays import Waiting
from .saved import Restore
from .state import State
from .table import Identified, Table


def restore_save(state: State, save: Restore) -> None:
    scene, pings, lifetimes = state.scene, state.pings, state.lifetimes
    lifetimes.end(pings.used_slots(), Ending.CANCELLED)
    state.now = save.time
    state.configure(replace(state.settings, seed=save.seed))
    scene.dice_offsets = (save.ping_dice_offset, save.responder_dice_offset)

    slots = pings.put(save.pings)
    pings.period[slots] = spans_to_ticks(save.pings.interval)
    pairs = {kind: save.pairings.keep(save.pairings.kind == kind) for kind in Pairing}
    scene.acknowledged, scene.closed, scene.served = (
        PairSet().adding(pairs[kind].ping, pairs[kind].other)
        for kind in (Pairing.ACKNOWLEDGED, Pairing.CLOSED, Pairing.SERVED)
    )
    pings.answered[save.pairings.ping & SLOT_MASK] = True
    waiting = pairs[Pairing.WAITING]
    lifetimes.rebuild(save.turns, Waiting(ping=waiting.ping, listener=waiting.other))

    _overwrite(scene.roster.responders, save.responders)
    _overwrite(state.traces, save.traces)
    _overwrite(state.activators, save.activators)
    observers = state.observers
    observers.has_region[:] = False
    slots = _overwrite(observers, save.observers)
    observers.has_region[slots] = True
    observers.last_teleports[slots] = observers.teleports[slots]
    observers.region_space[slots] = scene.roster.anchors.space[observers.anchor[slots] & SLOT_MASK]


def _overwrite(table: Table, saved: Identified) -> Ints:
    """Give the saved rows their values, and the table's other rows those of new ones."""
    saved = saved.keep(table.holds(saved.id))
    slots = saved.id & SLOT_MASK
    for name in saved.declared.keys() - {"id"}:
        values = vars(table)[name] = table.declared[name].filled(table.size)
        values[slots] = saved.read(name)
    table.version += 1
    return slots
