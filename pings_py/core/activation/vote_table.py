"""How each update slot would vote in the four situations, so that a step only looks it up."""

import numpy as np

from ...protocol.columns import Bools, Ints, as_int64s
from ...protocol.constants import UPDATE_SLOTS
from ...protocol.enums import PrePhysics, WakeReason
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.replies import AI_ACTIVE_FLAG, PRE_PHYSICS_FLAG
from ...protocol.typed import Int, int64s
from ..tables.anchors import Anchors
from .states import NEAR, VISIBLE
from .tables import Activators, Components

# Columns are situations: neither, visible, near, both.
_CONDITION_HOLDS = np.array(
    [[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1]], bool
)
_AI_MODE_HOLDS = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 1, 1]], bool)
NO_ACTIVATOR = -1
_INDEX_MASK: Int = INDEX_MASK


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
        bodies = activators.body[self.activators].tolist()
        # The oldest of several stands.
        self._row_of_body: dict[int, int] = {
            body: row for row, body in reversed(list(enumerate(bodies)))
        }
        rows = components.take(self.components)
        self.in_tree: Bools = rows.anchor != NO_ID
        self.owner = np.array(
            [self.activator_above(anchors, each) for each in rows.anchor.tolist()], np.int64
        )

        # The last row stands for no activator, under which everything holds.
        self.ai: Bools = np.vstack(
            [_AI_MODE_HOLDS[activators.ai_mode[self.activators]], [True] * 4]
        )
        ai = self.ai[self.owner]
        self.flags = (ai * AI_ACTIVE_FLAG).astype(np.int32)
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
        active = self.ai.copy()
        active[self.owner[rows.conditions != 0]] = False
        component, situation = [as_int64s(axis) for axis in voting.nonzero()]
        active[self.owner[component], situation] = True
        by_sight_alone = active[:, [VISIBLE]] & ~active[:, np.arange(4, dtype=np.int64) & NEAR]
        self.reasons = np.select(
            [~active, active[:, :1], by_sight_alone],
            [WakeReason.ASLEEP, WakeReason.ALWAYS, WakeReason.VISIBLE],
            WakeReason.IN_RANGE,
        ).astype(np.int32, order="C")
        """Why each object is awake in each situation, if no ping has woken it."""

    def activator_above(self, anchors: Anchors, anchor: Int) -> int:
        """The row of the activator of the nearest object that has one, from this anchor up."""
        ids, parent = int64s(anchors.id), int64s(anchors.parent)
        # The bound ends the climb even if a damaged file made the parents a cycle.
        for _ in range(len(ids)):
            index = anchor & _INDEX_MASK
            if anchor == NO_ID or index >= len(ids) or ids[index] != anchor:
                break
            if anchor in self._row_of_body:
                return self._row_of_body[anchor]
            anchor = parent[index]
        return NO_ACTIVATOR
