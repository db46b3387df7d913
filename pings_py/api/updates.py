"""Tells objects of their activation, and ticks the slots that vote."""

from __future__ import annotations

from typing import Any

from ..protocol.commands import UPDATE_SLOTS
from ..protocol.enums import WakeReason
from ..protocol.replies import (
    ACTIVE_FLAG,
    AI_ACTIVE_FLAG,
    PRE_PHYSICS_FLAG,
    SLOT_FLAGS,
    DeliveryTable,
)
from .attachment import Seat
from .host import Host


class Updates:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._ticking: dict[Seat, None] = {}

    def apply(self, table: DeliveryTable) -> None:
        """Set every state first, so that each callback sees them all."""
        host = self._host
        calls: list[tuple[object, ...]] = []
        if rows := table.activations:
            for slot, ai_active, reason in zip(
                rows.index.tolist(), rows.ai_active.tolist(), rows.reason.tolist(), strict=True
            ):
                if not (entry := host.activators.things[slot]):
                    continue  # An occluder has removed it, in the middle of the step.
                activator = entry.owner
                was_active, ai_was_active = activator.active, activator.ai_active
                activator._reason, activator._ai_active = WakeReason(reason), ai_active
                if activator.active != was_active:
                    signal = activator.activated if activator.active else activator.deactivated
                    calls += [(entry, callback) for callback in signal]
                if ai_active != ai_was_active:
                    calls += [(entry, callback, ai_active) for callback in activator.ai_changed]
        if votes := table.votes:
            for slot, flags in zip(votes.index.tolist(), votes.flags.tolist(), strict=True):
                if seat := host.components.things[slot]:
                    calls += self._vote(seat, flags)
            self._ticking = dict.fromkeys(sorted(self._ticking, key=lambda seat: seat._id))
        self._call_all(calls)

    def tick_pre_physics(self, dt: float) -> None:
        self._call_all(
            [
                (seat, seat.component.pre_physics, dt)
                for seat in self._ticking
                if seat.component._flags & PRE_PHYSICS_FLAG
            ]
        )

    def tick(self, dt: float) -> None:
        self._ticking = {seat: None for seat in self._ticking if seat._id}
        self._call_all(
            [
                (seat, seat.component.update, slot, dt)
                for seat in self._ticking
                for slot in range(UPDATE_SLOTS)
                if seat.component._flags >> slot & 1
            ]
        )

    def _vote(self, seat: Seat, flags: int) -> list[tuple[object, ...]]:
        component = seat.component
        changed, component._flags = component._flags ^ flags, flags
        if flags & (SLOT_FLAGS | PRE_PHYSICS_FLAG):
            self._ticking[seat] = None
        else:
            self._ticking.pop(seat, None)
        callbacks = {
            ACTIVE_FLAG: component.activation_changed,
            AI_ACTIVE_FLAG: component.ai_changed,
        }
        return [
            (seat, call, bool(flags & flag)) for flag, call in callbacks.items() if changed & flag
        ]

    def _call_all(self, calls: list[tuple[Any, ...]]) -> None:
        """Each is a registered thing, a callback and its arguments. Removing acts at once."""
        for thing, callback, *arguments in calls:
            if thing._id:
                self._host.call(callback, *arguments)
