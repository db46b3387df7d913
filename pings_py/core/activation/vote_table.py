"""How each update slot would vote in the four situations, so that a step only looks it up."""

import numpy as np

from ...protocol.columns import Bools, Ints
from ...protocol.constants import UPDATE_SLOTS
from ...protocol.enums import PrePhysics
from ...protocol.ids import NO_ID
from ...protocol.replies import ACTIVE_FLAG, AI_ACTIVE_FLAG, PRE_PHYSICS_FLAG
from ..tables.anchors import Anchors
from .tables import Activators, Components

# Columns are situations: neither, visible, near, both.
_CONDITION_HOLDS = np.array(
    [[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1]], bool
)
_AI_MODE_HOLDS = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 1, 1]], bool)
NO_ACTIVATOR = -1


def condition_of(conditions: Ints, slot: int) -> Ints:
    return conditions >> 8 * slot & 0xFF


class VoteTable:
    """Rows are the enabled activators, or the components, oldest first."""

    def __init__(self, activators: Activators, components: Components, anchors: Anchors) -> None:
        indices = activators.indices_by_age()
        self.activators = indices[
            activators.enabled[indices] & anchors.holds(activators.anchor[indices])
        ]
        self.components = components.indices_by_age()
        self._bodies = activators.body[self.activators]
        rows = components.take(self.components)
        self.in_tree: Bools = rows.anchor != NO_ID
        self.owner = self.activators_above(anchors, rows.anchor)

        # The last row stands for no activator, under which everything holds.
        self.ai: Bools = np.vstack(
            [_AI_MODE_HOLDS[activators.ai_mode[self.activators]], [True] * 4]
        )
        ai = self.ai[self.owner]
        self.flags = ai * AI_ACTIVE_FLAG
        voting = np.zeros_like(ai)
        for slot in range(UPDATE_SLOTS if components.has("conditions") else 0):
            ignores_ai = (rows.ignores_ai >> slot & 1).astype(bool)[:, None]
            votes = _CONDITION_HOLDS[condition_of(rows.conditions, slot)] & (ai | ignores_ai)
            self.flags |= votes << slot
            voting |= votes
        rule = rows.pre_physics[:, None]
        ticks = (rule == PrePhysics.ALWAYS) | (rule == PrePhysics.WHEN_AI_ACTIVE) & ai
        self.flags |= ticks * PRE_PHYSICS_FLAG

        # An object with no slot in use has only its AI mode to go by.
        self.active = self.ai.copy()
        self.active[self.owner[rows.conditions != 0]] = False
        component, situation = voting.nonzero()
        self.active[self.owner[component], situation] = True
        self.active[NO_ACTIVATOR] = True

    def activators_above(self, anchors: Anchors, ids: Ints) -> Ints:
        """For each anchor, the row of the activator of the nearest object that has one."""
        if not len(self.activators):
            return np.full(len(ids), NO_ACTIVATOR)
        rows = np.arange(len(self._bodies))[::-1]  # The oldest of several stands.
        return anchors.nearest(ids, self._bodies[rows], rows)

    def component_flags(self, situation: Ints, active: Bools) -> Ints:
        """From each activator's situation and whether it is active."""
        situation, active = np.append(situation, 3), np.append(active, True)
        flags = self.flags[np.arange(len(self.owner)), situation[self.owner]]
        all_flags: Ints = (flags | active[self.owner] * ACTIVE_FLAG) * self.in_tree
        return all_flags
