"""Friends, enemies and neutrals: one rule for every sense."""

import numpy as np

from ...protocol.columns import Bools, Ints, as_int64s
from ...protocol.enums import Relation
from ...protocol.ids import INDEX_MASK, NO_ID
from ...protocol.replies import Explanation
from ...protocol.typed import Int, Int64s, int64s, native, new_int64s
from ..tables.anchors import Anchors
from ..tables.entities import Entities
from ..tables.pairs import Pairs, Pulses
from ..tables.scene import Scene
from .gate import Case, Gate, HandlerFilter, Stage

_NO_TEAM: Int = -1
_INDEX_MASK: Int = INDEX_MASK
_NO_ID: Int = NO_ID
_FRIENDS: Int = Relation.FRIENDS.value
_ENEMIES: Int = Relation.ENEMIES.value
_NEUTRALS: Int = Relation.NEUTRALS.value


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


class AmongFriends(Gate):
    reason, stage, fields = "team", Stage.HEAR, ("friends_only",)
    wording = "{what} was only for its own team, which {who} isn't on."

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not pulses.friends_only.any():
            return None
        relations = scene.cached(Teams).relations(scene.entities, pulses, pairs, _FRIENDS)
        passed: Bools = (relations == _FRIENDS) | ~pulses.friends_only[pairs.pulse]
        return passed


@native
class _Ancestry:
    """The anchors' columns, for the length of one call."""

    id: Int64s
    parent: Int64s

    def __init__(self, anchors: Anchors) -> None:
        self.id = int64s(anchors.id)
        self.parent = int64s(anchors.parent)

    @native
    def nearest_team(self, anchor: Int, team_of: dict[int, int]) -> Int:
        """That of the first anchor from this one upwards that has one."""
        # The bound ends the climb even if a damaged file made the parents a cycle.
        for _ in range(len(self.id)):
            index = anchor & _INDEX_MASK
            if anchor == _NO_ID or index >= len(self.id) or self.id[index] != anchor:
                break
            if (team := team_of.get(anchor)) is not None:
                return team
            anchor = self.parent[index]
        return _NO_TEAM


class Teams:
    """Team names as numbers, and the anchors that have one. Their parents may change meanwhile."""

    def __init__(self, entities: Entities) -> None:
        self._numbers = {"": _NO_TEAM}
        listeners, members = entities.listeners, entities.members
        self._of_listener = self._numbered(listeners.read("team").tolist())
        self._of_member = _by_anchor(
            members.anchor, self._numbered(members.read("team").tolist()), members.indices_by_age()
        )
        by_age = listeners.indices_by_age()
        self._of_source = (
            _by_anchor(listeners.body, self._of_listener, by_age)
            | _by_anchor(listeners.anchor, self._of_listener, by_age)
            | self._of_member
        )

    def relations(
        self, entities: Entities, pulses: Pulses, rows: Pairs, with_none: Int = _NEUTRALS
    ) -> Ints:
        """A listener with no team is on that of the nearest member round it.

        `with_none` is the relation of two that both have no team.
        """
        ancestry: _Ancestry = _Ancestry(entities.anchors)
        of_pulses, relations = self._of_pulses(ancestry, pulses), new_int64s(rows.size)
        pulse_indices, listener_indices = as_int64s(rows.pulse), as_int64s(rows.listener)
        pulse, listener = int64s(pulse_indices), int64s(listener_indices)
        of_pulse, of_listener = int64s(of_pulses), int64s(self._of_listener)
        anchor, relation = int64s(entities.listeners.anchor), int64s(relations)
        of_member = self._of_member
        for row in range(len(relation)):
            theirs, ours = of_pulse[pulse[row]], of_listener[listener[row]]
            if ours == _NO_TEAM and (theirs != _NO_TEAM or with_none != _NEUTRALS):
                ours = ancestry.nearest_team(anchor[listener[row]], of_member)
            if ours == _NO_TEAM or theirs == _NO_TEAM:
                relation[row] = with_none if ours == theirs else _NEUTRALS
            else:
                relation[row] = _FRIENDS if ours == theirs else _ENEMIES
        return relations

    def _of_pulses(self, climber: _Ancestry, pulses: Pulses) -> Ints:
        """A ping's own team, or else that of the nearest object round its source that has one."""
        ancestry: _Ancestry = climber
        teams, sources = new_int64s(pulses.size), pulses.read("source")
        team, source = int64s(teams), int64s(sources)
        names = pulses.team if pulses.has("team") else None
        for row in range(len(team)):
            if names is not None and names[row]:
                team[row] = self._numbers.get(names[row], len(self._numbers))
            else:
                team[row] = ancestry.nearest_team(source[row], self._of_source)
        return teams

    def _numbered(self, names: list[str]) -> Ints:
        numbers = self._numbers
        return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


def _by_anchor(anchors: Ints, teams: Ints, by_age: Ints) -> dict[int, int]:
    """Of several rows that give one anchor a team, the oldest stands."""
    indices = by_age[teams[by_age] != _NO_TEAM][::-1]
    return dict(zip(anchors[indices].tolist(), teams[indices].tolist(), strict=True))
