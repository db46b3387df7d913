"""Friends, enemies and neutrals: one rule for every sense."""

from __future__ import annotations

import numpy as np

from ...protocol.columns import NO_INTS, Ints
from ...protocol.enums import Relation
from ...protocol.ids import INDEX_MASK
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses

_NO_TEAM = -1


class Teams:
    """Team names as numbers, worked out again when the listeners change."""

    def __init__(self) -> None:
        self._version = -1
        self._numbers: dict[str, int] = {}
        self._of_listener = NO_INTS

    def relations(self, entities: Entities, pulses: Pulses, rows: Pairs) -> Ints:
        self._refresh(entities)
        theirs = self._of_pulses(entities, pulses)[rows.pulse]
        ours = self._of_listener[rows.listener]
        relations = np.where(theirs == ours, Relation.FRIENDS.value, Relation.ENEMIES.value)
        relations[(theirs == _NO_TEAM) | (ours == _NO_TEAM)] = Relation.NEUTRALS
        return relations

    def _refresh(self, entities: Entities) -> None:
        listeners = entities.listeners
        if self._version != listeners.version:
            self._version = listeners.version
            numbers = self._numbers = {"": _NO_TEAM}
            named = [numbers.setdefault(name, len(numbers)) for name in listeners.read("team")]
            self._of_listener = np.where(listeners.id != 0, named, _NO_TEAM)

    def _of_pulses(self, entities: Entities, pulses: Pulses) -> Ints:
        """A ping's own team, or else that of the nearest object round its source that has one."""
        listeners, anchors = entities.listeners, entities.anchors
        slots = (self._of_listener != _NO_TEAM).nonzero()[0]
        slots = slots[(-listeners.id[slots]).argsort()]  # The oldest is written last, and stands.
        of_anchor = np.full(anchors.size, _NO_TEAM)
        for ids in (listeners.body[slots], listeners.anchor[slots]):
            known = anchors.holds(ids)
            of_anchor[ids[known] & INDEX_MASK] = self._of_listener[slots[known]]
        teams = anchors.nearest(pulses.source, of_anchor)
        if pulses.has("team"):
            stranger = len(self._numbers)
            own = np.array([self._numbers.get(name, stranger) for name in pulses.team])
            teams = np.where(own == _NO_TEAM, teams, own)
        return teams
