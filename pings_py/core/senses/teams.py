"""Friends, enemies and neutrals: one rule for every sense."""

import numpy as np

from ...protocol.columns import Bools, Ints
from ...protocol.enums import Relation
from ...protocol.replies import Explanation
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, HandlerFilter

_NO_TEAM = -1


class ByTeam(HandlerFilter):
    reason, fields = "team", ("relations",)

    def accepts(self, scene: Scene, pulses: Pulses, rows: Pairs) -> Bools:
        chosen = scene.entities.handlers.relations[rows.handler]
        wanted: Bools = scene.cached(Teams).relations(scene.entities, pulses, rows) & chosen != 0
        return wanted

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        relations = case.scene.cached(Teams).relations(case.scene.entities, case.pulse, pairs)
        side = str(Relation(int(relations[0])).name).lower()
        return self.stopped(f"{case.responder(pairs)} filtered out {case.what}: it ignores {side}.")


class Teams:
    """Team names as numbers."""

    def __init__(self, entities: Entities) -> None:
        listeners = entities.listeners
        numbers = self._numbers = {"": _NO_TEAM}
        named = [numbers.setdefault(name, len(numbers)) for name in listeners.read("team")]
        self._of_listener = np.where(listeners.id != 0, named, _NO_TEAM)

    def relations(self, entities: Entities, pulses: Pulses, rows: Pairs) -> Ints:
        theirs = self._of_pulses(entities, pulses)[rows.pulse]
        ours = self._of_listener[rows.listener]
        relations = np.where(theirs == ours, Relation.FRIENDS.value, Relation.ENEMIES.value)
        relations[(theirs == _NO_TEAM) | (ours == _NO_TEAM)] = Relation.NEUTRALS
        return relations

    def _of_pulses(self, entities: Entities, pulses: Pulses) -> Ints:
        """A ping's own team, or else that of the nearest object round its source that has one."""
        listeners = entities.listeners
        indices = listeners.indices_by_age()[::-1]  # The oldest of several stands.
        indices = indices[self._of_listener[indices] != _NO_TEAM]
        holders = np.concatenate([listeners.body[indices], listeners.anchor[indices]])
        numbers = np.tile(self._of_listener[indices], 2)
        teams = entities.anchors.nearest(pulses.source, holders, numbers)
        if pulses.has("team"):
            stranger = len(self._numbers)
            own = np.array([self._numbers.get(name, stranger) for name in pulses.team], np.int64)
            teams = np.where(own == _NO_TEAM, teams, own)
        return teams
