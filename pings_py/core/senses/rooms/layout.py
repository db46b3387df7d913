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
from ..falloff import InRange, in_reach, squared_distances
from ..gate import Case
from .doors import Doors
from .loudest_ways import take_loudest
from .shortest_ways import take_shortest
from .ways import Search
from .zones import Apart, Zones


class ThroughPortals(InRange):
    """Also makes the distance the way round, and adds the portals' losses and the origin."""

    reason, fields = "rooms", ("through_portals",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        if not scene.kept(Layout).route(scene.entities, pulses, pairs, scene.has_old_room_rules):
            return None
        return in_reach(pairs) & (pairs.transmission > 0)

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        scene = case.scene
        length = scene.kept(Layout).shortest_way(
            scene.entities, case.pulse, case.listener, scene.has_old_room_rules
        )
        if math.isinf(length):
            return self.stopped(f"No open way led from {case.what} to the room of {case.who}.")
        pairs.distance_squared[0] = length * length
        too_far = super().explain(case, pairs)
        return self.stopped(f"By way of the portals, {too_far}", too_far.margin)


class Layout:
    """What follows from the rooms and portals. It serves one scene and its frozen copies."""

    def __init__(self) -> None:
        self._versions = (-1, -1)
        self._zones = Zones()
        self._doors = Doors()

    def route(self, entities: Entities, pulses: Pulses, pairs: Pairs, old_rules: bool) -> bool:
        """Re-measure the pairs whose ends lie in different rooms. Returns whether there are any.

        Those with no way within their reach get an infinite distance and no transmission.
        """
        self._refresh(entities)
        routed = pulses.through_portals[pairs.pulse] & ~pairs.read("is_global")
        rows = (routed & (pairs.distance_squared > 0)).nonzero()[0]
        if not (len(rows) and self._zones.ids):
            return False
        apart = self._apart(entities, pulses, pairs, rows, old_rules)
        if not apart.size:
            return False
        pairs.origin = origins(pulses, pairs)
        pairs.distance_squared[apart.row] = np.inf
        pairs.transmission[apart.row] = 0
        (take_shortest if old_rules else take_loudest)(self._doors, pulses, pairs, apart)
        return True

    def shortest_way(
        self, entities: Entities, pulse: Pulses, listener: int, old_rules: bool
    ) -> float:
        """Its length, however far past the reach, to a listener in another zone. Or infinity."""
        self._refresh(entities)
        pair = Pairs(pulse=[0], listener=[listener])
        apart = self._apart(entities, pulse, pair, np.arange(1), old_rules)
        start, goal = apart.from_zone.item(), apart.to_zone.item()
        shortest = math.inf
        if self._doors.are_joined(start, goal):
            centre = tuple(pulse.position[0].tolist())
            for way in Search(self._doors, start, centre, math.inf, has_losses=False):
                *_, zone, first, others, position, _ = way
                if first + others > shortest:
                    break
                if zone == goal:
                    last = math.sqrt(squared_distances(np.array([position]), apart.place)[0])
                    shortest = min(shortest, others + first + last)
        return shortest

    def _apart(
        self, entities: Entities, pulses: Pulses, pairs: Pairs, rows: Ints, old_rules: bool
    ) -> Apart:
        listeners, listener_of = np.unique(pairs.listener[rows], return_inverse=True)
        anchors = entities.listeners.anchor[listeners] & INDEX_MASK
        places = entities.anchors.position[anchors]
        zones = self._zones.of(
            entities.rooms,
            np.concatenate([pulses.position, places]),
            np.concatenate([pulses.space, entities.anchors.space[anchors]]),
            has_skin=not old_rules,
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

    def _refresh(self, entities: Entities) -> None:
        rooms, portals = entities.rooms, entities.portals
        rooms_seen, portals_seen = self._versions
        if self._versions == (rooms.version, portals.version):
            return
        changed = portals.changed_since(portals_seen)
        if rooms_seen != rooms.version and (
            come_or_gone := self._zones.update(rooms, rooms.changed_since(rooms_seen))
        ):
            changed = np.union1d(changed, self._doors.naming(come_or_gone))
        self._doors.update(portals, rooms, changed)
        self._versions = (rooms.version, portals.version)
