"""Sound that goes round corners: the loudest way through the portals between rooms."""

from __future__ import annotations

import math

import numpy as np

from ....protocol.columns import Bools
from ....protocol.ids import INDEX_MASK
from ....protocol.replies import Explanation
from ....protocol.typed import Int, flags, float64s, int64s, new_int64s, take_rows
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

_INDEX_MASK: Int = INDEX_MASK


class ThroughPortals(InRange):
    """Also makes the distance the way round, and adds the portals' losses and the origin."""

    reason, fields = "rooms", ("through_portals",)

    def passes(self, scene: Scene, pulses: Pulses, pairs: Pairs) -> Bools | None:
        layout = scene.kept(Layout).as_in(scene.entities)
        if not (layout.zones.ids and (apart := _apart(layout.zones, scene, pulses, pairs)).size):
            return None
        pairs.origin = origins(pulses, pairs)
        squared, transmission = float64s(pairs.distance_squared), float64s(pairs.transmission)
        rows = int64s(apart.row)
        for each in range(len(rows)):
            # This stands for those with no way within their reach.
            squared[rows[each]], transmission[rows[each]] = math.inf, 0.0
        take_way = take_shortest if scene.has_old_room_rules else take_loudest
        take_way(layout.doors, pulses, pairs, apart)
        passed = in_reach(pairs)
        passes = flags(passed)
        for row in range(len(passes)):
            passes[row] = passes[row] and transmission[row] > 0
        return passed

    def explain(self, case: Case, pairs: Pairs) -> Explanation:
        layout = case.scene.kept(Layout).as_in(case.scene.entities)
        apart = _apart(layout.zones, case.scene, case.pulse, pairs)
        start, goal = apart.from_zone.item(), apart.to_zone.item()
        [centre], [place] = case.pulse.position.tolist(), apart.place.tolist()
        length = shortest_length(layout.doors, start, centre, goal, place)
        if math.isinf(length):
            return self.stopped(f"No open way led from {case.what} to the room of {case.who}.")
        pairs.distance_squared[0] = length * length
        too_far = super().explain(case, pairs)
        return self.stopped(f"By way of the portals, {too_far}", too_far.margin)


def _apart(index: Zones, scene: Scene, pulses: Pulses, pairs: Pairs) -> Apart:
    listeners, anchors = scene.entities.listeners, scene.entities.anchors
    rooms, has_skin, globals_ = (
        scene.entities.rooms,
        not scene.has_old_room_rules,
        pairs.read("is_global"),
    )
    goes_round, is_global = flags(pulses.through_portals), flags(globals_)
    pulse, listener = int64s(pairs.pulse), int64s(pairs.listener)
    squared, anchor_of = float64s(pairs.distance_squared), int64s(listeners.anchor)
    routed, ends = new_int64s(len(pulse)), new_int64s(len(pulse))
    rows, end, size = int64s(routed), int64s(ends), 0
    for row in range(len(pulse)):
        if goes_round[pulse[row]] and not is_global[row] and squared[row] > 0:
            rows[size], end[size] = row, anchor_of[listener[row]] & _INDEX_MASK
            size += 1
    if not size:
        return Apart()
    routed, ends = routed[:size], ends[:size]
    starts, places = take_rows(pairs.pulse, routed), take_rows(anchors.position, ends)
    of_pulses = index.of(rooms, pulses.position, pulses.space, has_skin=has_skin)
    every = Apart(
        row=routed,
        pulse=starts,
        reach=take_rows(pairs.reach, routed),
        from_zone=take_rows(of_pulses, starts),
        to_zone=index.of(rooms, places, take_rows(anchors.space, ends), has_skin=has_skin),
        place=places,
    )
    return every.keep(every.from_zone != every.to_zone)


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
