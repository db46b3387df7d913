"""Sound that goes round corners: the loudest way through the portals between rooms."""

from __future__ import annotations

import numpy as np

from ....protocol.columns import Bools
from ....protocol.replies import Explanation
from ...tables.entities import Entities
from ...tables.pairs import Pairs, Pulses, origins
from ...tables.scene import Scene
from ..falloff import InRange
from ..gate import Case
from .doors import Doors
from .loudest_ways import loudest_ways
from .shortest_ways import shortest_ways
from .voices import Voice, take_ways, voices_of
from .ways import shortest_length
from .zones import Finder, Zones


class ThroughPortals(InRange):
    """Also makes the distance the way round, and adds the portals' losses and the origin."""

    reason, fields = "rooms", ("through_portals",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        layout = scene.kept(Layout).as_in(scene.entities)
        if not (voices := _voices(layout, scene, pulses, pairs)):
            return None
        pairs.origin = origins(pulses, pairs)
        arrivals = shortest_ways if scene.has_old_room_rules else loudest_ways
        return take_ways(pairs, voices, arrivals(layout.doors, voices))

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        layout = case.scene.kept(Layout).as_in(case.scene.entities)
        [(start, centre, _, [(_, goal, place, _)])] = _voices(layout, case.scene, case.pulse, pairs)
        if not layout.doors.are_joined(start, goal):
            return self.stopped(f"No open way led from {case.what} to the room of {case.who}.")
        length = shortest_length(layout.doors, start, centre, goal, place)
        pairs.distance_squared[0] = length * length
        too_far = super().explain(case, pairs)
        return self.stopped(f"By way of the portals, {too_far}", too_far.margin)


def _voices(layout: Layout, scene: Scene, pulses: Pulses, pairs: Pairs) -> list[Voice]:
    if not layout.zones.ids:
        return []
    finder = Finder(layout.zones, scene.entities.rooms, not scene.has_old_room_rules)
    return voices_of(finder, scene.entities, pulses, pairs)


class Layout:
    """What follows from the rooms and portals. It serves one scene and its frozen copies."""

    def __init__(self) -> None:
        self.zones, self.doors = Zones(), Doors()
        self._versions = (-1, -1)

    def as_in(self, entities: Entities) -> Layout:
        """Itself, once it has read the rows in which these entities differ from the last."""
        rooms, portals = entities.rooms, entities.portals
        rooms_seen, portals_seen = self._versions
        if self._versions != (rooms.version, portals.version):
            changed = portals.changed_since(portals_seen)
            if rooms_seen != rooms.version and (
                come_or_gone := self.zones.update(rooms, rooms.changed_since(rooms_seen))
            ):
                for side in (portals.read("room_a"), portals.read("room_b")):
                    naming = np.isin(side, come_or_gone, kind="sort").nonzero()[0]
                    changed = np.union1d(changed, naming)
            self.doors.update(portals, rooms, changed)
            self._versions = (rooms.version, portals.version)
        return self
