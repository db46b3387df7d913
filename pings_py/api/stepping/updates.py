"""Tells objects of their activation, and ticks the slots that vote."""

from ...protocol.enums import WakeReason
from ...protocol.replies import PRE_PHYSICS_FLAG, SLOT_FLAGS, Activations, DeliveryTable, Votes
from ..activator import ActivatorEntry
from ..attachment import WorldAttachment
from ..component import Calls
from ..tables.host import Host


class Updates:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.ticking: dict[WorldAttachment, None] = {}

    def apply(self, table: DeliveryTable) -> None:
        """Set every state first, so that each callback sees them all."""
        calls = self._activate(table.activations) if table.activations else []
        self._call_all(calls + (self._vote(table.votes) if table.votes else []))

    def tick(self, wanted: int, dt: float) -> None:
        self.ticking = {each: None for each in self.ticking if each.id}
        self._call_all([call for each in self.ticking for call in each.due_updates(wanted, dt)])

    def _activate(self, rows: Activations) -> Calls:
        entries = self._host.registry(ActivatorEntry).by_index
        calls: Calls = []
        for index, ai_active, reason in zip(
            rows.index.tolist(), rows.ai_active.tolist(), rows.reason.tolist(), strict=True
        ):
            if not (entry := entries[index]):
                continue  # An occluder has removed it, in the middle of the step.
            activator = entry.owner
            was_active, ai_was_active = activator.active, activator.ai_active
            entry.reason, entry.ai_active = WakeReason(reason), ai_active
            if activator.active != was_active:
                signal = activator.activated if activator.active else activator.deactivated
                calls += [(entry, callback) for callback in signal]
            if ai_active != ai_was_active:
                calls += [(entry, callback, ai_active) for callback in activator.ai_changed]
        return calls

    def _vote(self, votes: Votes) -> Calls:
        attachments = self._host.registry(WorldAttachment).by_index
        calls: Calls = []
        for index, flags in zip(votes.index.tolist(), votes.flags.tolist(), strict=True):
            if attachment := attachments[index]:
                calls += attachment.take_flags(flags)
                if flags & (SLOT_FLAGS | PRE_PHYSICS_FLAG):
                    self.ticking[attachment] = None
                else:
                    self.ticking.pop(attachment, None)
        self.ticking = dict.fromkeys(sorted(self.ticking, key=lambda each: each.id))
        return calls

    def _call_all(self, calls: Calls) -> None:
        for entry, callback, *arguments in calls:
            if entry.id:
                self._host.call(callback, *arguments)
