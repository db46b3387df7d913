"""Sound that goes round corners: the loudest way through the portals between rooms."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from .columns import Ints, expand
from .doors import Doors
from .falloff import attenuate, squared_distances
from .ids import SLOT_MASK
from .pairs import Pairs, Pulses, origins
from .roster import Roster
from .shortest_ways import take_shortest
from .ways import AS_LOUD, Way, ways_from
from .zones import Apart, Zones, run_starts

# Ways are held and compared in blocks of about this many, which bounds the memory in use.
_BLOCK = 1 << 16


class Layout:
    """What follows from the rooms and portals. It serves one roster and its frozen copies."""

    def __init__(self) -> None:
        self._versions = (-1, -1)
        self._zones = Zones()
        self._doors = Doors()

    def route(self, roster: Roster, pulses: Pulses, pairs: Pairs, shortest_wins: bool) -> bool:
        """Re-measure the pairs whose ends lie in different rooms. Returns whether there are any.

        Those with no way within their reach get an infinite distance and no transmission.
        """
        if not pulses.has("through_portals"):
            return False
        self._refresh(roster)
        routed = pulses.through_portals[pairs.pulse] & ~pairs.read("is_global")
        rows = (routed & (pairs.distance_squared > 0)).nonzero()[0]
        if not (len(rows) and self._zones.ids):
            return False
        apart = self._apart(roster, pulses, pairs, rows)
        if not apart.size:
            return False
        pairs.origin = origins(pulses, pairs)
        pairs.distance_squared[apart.row] = np.inf
        pairs.transmission[apart.row] = 0
        (take_shortest if shortest_wins else _take_loudest)(self._doors, pulses, pairs, apart)
        return True

    def shortest_way(self, roster: Roster, pulse: Pulses, listener: int) -> float:
        """Its length, however far past the reach, to a listener in another zone. Or infinity."""
        self._refresh(roster)
        pair = Pairs(pulse=[0], listener=[listener])
        apart = self._apart(roster, pulse, pair, np.arange(1))
        start, goal = apart.from_zone.item(), apart.to_zone.item()
        shortest = math.inf
        if self._doors.are_joined(start, goal):
            centre = tuple(pulse.position[0].tolist())
            for way in ways_from(self._doors, start, centre, math.inf, has_losses=False):
                *_, zone, first, others, position, _ = way
                if first + others > shortest:
                    break
                if zone == goal:
                    last = math.sqrt(squared_distances(np.array([position]), apart.place)[0])
                    shortest = min(shortest, others + first + last)
        return shortest

    def _apart(self, roster: Roster, pulses: Pulses, pairs: Pairs, rows: Ints) -> Apart:
        listeners, listener_of = np.unique(pairs.listener[rows], return_inverse=True)
        anchors = roster.listeners.anchor[listeners] & SLOT_MASK
        places = roster.anchors.position[anchors]
        zones = self._zones.of(
            roster.rooms,
            np.concatenate([pulses.position, places]),
            np.concatenate([pulses.space, roster.anchors.space[anchors]]),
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

    def _refresh(self, roster: Roster) -> None:
        rooms, portals = roster.rooms, roster.portals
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


def _take_loudest(doors: Doors, pulses: Pulses, pairs: Pairs, apart: Apart) -> None:
    # One search serves a pulse's pairs of finite reach, and another the rest.
    search = 2 * apart.pulse + np.isinf(apart.reach)
    order = search.argsort()
    apart, starts = apart.take(order), run_starts(search[order])
    centres = pulses.position[apart.pulse[starts]].tolist()
    reaches = np.maximum.reduceat(apart.reach, starts).tolist()
    from_zones, to_zones = apart.from_zone.tolist(), apart.to_zone.tolist()
    bounds = [*starts.tolist(), apart.size]

    ways: list[Way] = []
    spans: list[tuple[int, int]] = []  # For each pair: its first way, and how many it has.
    for start, end, centre, reach in zip(bounds, bounds[1:], centres, reaches, strict=False):
        into: dict[int, list[Way]] = {zone: [] for zone in to_zones[start:end]}
        for way in ways_from(doors, from_zones[start], tuple(centre), reach):
            if way[4] in into:
                into[way[4]].append(way)
        span_of = {}
        for zone, arriving in into.items():
            span_of[zone] = len(ways), len(arriving)
            ways += arriving
        spans += map(span_of.__getitem__, to_zones[start:end])
        if len(ways) > _BLOCK or end == apart.size:
            _choose(pulses, pairs, apart.take(np.arange(end - len(spans), end)), ways, spans)
            ways, spans = [], []


def _choose(
    pulses: Pulses, pairs: Pairs, apart: Apart, ways: list[Way], spans: list[tuple[int, int]]
) -> None:
    """Give each pair its loudest way: of equals the shorter, then that with the older last door."""
    if not ways:
        return
    _, costs, doors, transmissions, _, firsts, others, positions, _ = map(
        np.array, zip(*ways, strict=True)
    )
    first_way, counts = np.array(spans).T
    cuts = run_starts(counts.cumsum() // _BLOCK).tolist()
    for start, end in pairwise([*cuts, apart.size]):
        # A row for each pair and each of its ways.
        pair = np.arange(start, end).repeat(counts[start:end])
        way = expand(first_way[start:end], counts[start:end], counts[start:end].cumsum())
        last = np.sqrt(squared_distances(positions.take(way, 0), apart.place.take(pair, 0)))
        length = (others + firsts)[way] + last
        rows = (length <= apart.reach[pair]).nonzero()[0]
        pair, way, length, cost = pair[rows], way[rows], length[rows], (costs[way] + last)[rows]

        reach = apart.reach[pair]
        falloff = pulses.falloff[apart.pulse[pair]] if pulses.has("falloff") else None
        loudness = np.abs(attenuate(np.minimum(cost, reach), reach, falloff)) * transmissions[way]
        loudest = np.zeros(apart.size)
        np.maximum.at(loudest, pair, loudness)
        is_quieter = loudness * AS_LOUD < loudest[pair]
        best = np.lexsort((doors[way], cost, is_quieter, pair))[run_starts(pair)]

        reached = apart.row[pair[best]]
        pairs.distance_squared[reached] = length[best] * length[best]
        pairs.transmission[reached] = transmissions[way[best]]
        pairs.origin[reached] = positions[way[best]]
