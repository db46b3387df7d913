"""Marks the handlers of the minds whose objects sleep, for a gate to stop."""

import numpy as np

from ...protocol.columns import NO_INTS, indices_where
from ...protocol.ids import INDEX_MASK
from ..activation.vote_table import NO_ACTIVATOR, VoteTable
from ..activation.waking import Waking
from ..senses.minds import NO_SENSE, senses_by_handler
from ..tables.scene import Scene


class Sleep:
    def __init__(self, scene: Scene, waking: Waking) -> None:
        self._scene, self._waking = scene, waking
        self._made_of: tuple[object, ...] = ()
        self._handlers = self._owners = NO_INTS
        self._awake = b""

    def update(self, now: int) -> None:
        """Between the moves of a step and its plan, so that a mind senses in the step it wakes."""
        entities, votes = self._scene.entities, self._waking.votes
        handlers = entities.handlers
        if self._made_of != self._versions(votes):
            self._find_owners(votes)
            self._awake = b"?"
        active = self._waking.verdict(now).active
        if self._awake != (awake := active.tobytes()):
            self._awake = awake
            # The last entry stands for no activator.
            asleep = ~np.append(active, True)[self._owners]
            if (asleep != handlers.read("asleep")[self._handlers]).any():
                if not handlers.has("asleep"):
                    self._scene.cache.clear()  # The gate is in use from now on.
                handlers.asleep[self._handlers] = asleep
                handlers.version += 1
        self._made_of = self._versions(votes)

    def _versions(self, votes: VoteTable) -> tuple[object, ...]:
        entities = self._scene.entities
        return votes, entities.minds.version, entities.senses.version, entities.handlers.version

    def _find_owners(self, votes: VoteTable) -> None:
        entities, senses = self._scene.entities, self._scene.cached(senses_by_handler)
        minds, owner_of = entities.minds, np.full(entities.minds.size, NO_ACTIVATOR, np.int64)
        indices = minds.used_indices()
        owner_of[indices] = [
            votes.activator_above(entities.anchors, each) for each in minds.anchor[indices].tolist()
        ]
        self._handlers = indices_where(senses != NO_SENSE)
        own = entities.senses.mind[senses[self._handlers]]
        can_sleep = minds.holds(own) & (entities.handlers.read("wakes_for")[self._handlers] == 0)
        self._owners = np.where(
            can_sleep, owner_of.take(own & INDEX_MASK, mode="clip"), NO_ACTIVATOR
        )
