"""Sound that goes round corners: the loudest way through the portals between rooms."""

from __future__ import annotations

import math

import numpy as np

from ....protocol.columns import Bools, Ints
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import Explanation
from ...tables.entities import Entities
from ...tables.pairs import Pairs, Pulses, origins
from ...tables.scene import Scene
from ..falloff import InRange, in_reach
from ..gate import Case
from .doors import Doors
from .loudest_ways import take_loudest
from .shortest_ways import take_shortest
from .ways import shortest_length
from .zones import Apart, Zones


class ThroughPortals(InRange):
    """Also makes the distance the way round, and adds the portals' losses and the origin."""

    reason, fields = "rooms", ("through_portals",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        layout = scene.kept(Layout).as_in(scene.entities)
        routed = pulses.through_portals[pairs.pulse] & ~pairs.read("is_global")
        rows = (routed & (pairs.distance_squared > 0)).nonzero()[0]
        if not (len(rows) and layout.zones.ids):
            return None
        if not (apart := _apart(layout.zones, scene, pulses, pairs, rows)).size:
            return None
        pairs.origin = origins(pulses, pairs)
        # This stands for those with no way within their reach.
        pairs.distance_squared[apart.row], pairs.transmission[apart.row] = np.inf, 0
        take_way = take_shortest if scene.has_old_room_rules else take_loudest
        take_way(layout.doors, pulses, pairs, apart)
        return in_reach(pairs) & (pairs.transmission > 0)

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        layout = case.scene.kept(Layout).as_in(case.scene.entities)
        apart = _apart(layout.zones, case.scene, case.pulse, pairs, np.arange(1))
        start, goal = apart.from_zone.item(), apart.to_zone.item()
        [centre], [place] = case.pulse.position.tolist(), apart.place.tolist()
        length = shortest_length(layout.doors, start, centre, goal, place)
        if math.isinf(length):
            return self.stopped(f"No open way led from {case.what} to the room of {case.who}.")
        pairs.distance_squared[0] = length * length
        too_far = super().explain(case, pairs)
        return self.stopped(f"By way of the portals, {too_far}", too_far.margin)


def _apart(index: Zones, scene: Scene, pulses: Pulses, pairs: Pairs, rows: Ints) -> Apart:
    entities = scene.entities
    listeners, listener_of = np.unique(pairs.listener[rows], return_inverse=True)
    anchors = entities.listeners.anchor[listeners] & INDEX_MASK
    places = entities.anchors.position[anchors]
    zones = index.of(
        entities.rooms,
        np.concatenate([pulses.position, places]),
        np.concatenate([pulses.space, entities.anchors.space[anchors]]),
        has_skin=not scene.has_old_room_rules,
    )
    pulse = pairs.pulse[rows]
    ends = Apart(
        row=rows,
        pulse=pulse,
        reach=pairs.reach[rows],
        from_zone=zones[pulse],
        to_zone=zones[listener_of + pulses.size],
        place=places.take(listener_of, 0),
    )
    return ends.keep(ends.from_zone != ends.to_zone)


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
