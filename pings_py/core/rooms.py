"""Sound that goes round corners: the shortest way through the portals between rooms."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from .columns import NO_INTS, Floats, Ints
from .falloff import squared_distances
from .ids import NO_ID, SLOT_MASK
from .pairs import Pairs, Pulses, origins
from .roster import Roster

# Places are tested against rooms in blocks of about this many pairs.
_BLOCK = 1 << 16
# What a portal adds to the cost of a way. Doors along a corridor lie in a line, and without it a
# way could lead through one that the sound only passes by, and take its loss.
_TOLL = 1e-7


def _distances(points: Floats, portals: Floats) -> Floats:
    """(points, portals)"""
    offset = np.subtract(points[:, None], portals[None], dtype=np.float64)
    distances: Floats = np.sqrt((offset * offset).sum(axis=2))
    return distances


class _Network:
    """The shortest ways between all passable portals.

    A zone is a room, by its id, or the outside of a space, by the complement of the space's id
    without its sign.
    """

    def __init__(self, positions: Floats, zones: Ints) -> None:
        self.positions = positions
        self.portals_of = {
            zone: (zones == zone).any(axis=1).nonzero()[0] for zone in np.unique(zones).tolist()
        }
        count = len(positions)
        self.cost = np.full((count, count), np.inf)
        for portals in self.portals_of.values():
            self.cost[np.ix_(portals, portals)] = _distances(*[positions[portals]] * 2) + _TOLL
        np.fill_diagonal(self.cost, 0)
        self.next = np.tile(np.arange(count, dtype=np.int32), (count, 1))
        for via in range(count):  # Floyd-Warshall.
            detour = self.cost[:, via, None] + self.cost[via]
            shorter = detour < self.cost
            np.copyto(self.cost, detour, where=shorter)
            np.copyto(self.next, self.next[:, via, None].copy(), where=shorter)

    def walk(self, first: Ints, last: Ints, passing: Floats) -> tuple[Floats, Floats]:
        """Each way's length, and the product of `passing` over its portals."""
        length, product = np.zeros(len(first)), passing[first]
        here = first.copy()
        while len(walking := (here != last).nonzero()[0]):  # All advance a portal at a time.
            left = self.positions[here[walking]]
            here[walking] = self.next[here[walking], last[walking]]
            length[walking] += np.sqrt(squared_distances(left, self.positions[here[walking]]))
            product[walking] *= passing[here[walking]]
        return length, product


@lru_cache(maxsize=4)
def _network_of(positions: bytes, zones: bytes) -> _Network:
    """Cached, because a swinging door changes no way's length, and history asks for old ones."""
    return _Network(
        np.frombuffer(positions, np.float32).reshape(-1, 3),
        np.frombuffer(zones, np.int64).reshape(-1, 2),
    )


_NO_PORTALS = _network_of(b"", b"")


def _outside(spaces: Ints) -> Ints:
    return ~(spaces & np.iinfo(np.int64).max)


class Layout:
    """What follows from the rooms and portals, worked out again when they change."""

    def __init__(self) -> None:
        self._versions = (-1, -1)
        self._rooms = NO_INTS
        self._network = _NO_PORTALS
        self._passing: Floats = np.empty(0)

    def route(self, roster: Roster, pulses: Pulses, pairs: Pairs) -> bool:
        """Re-measure the pairs whose ends lie in different rooms. Returns whether there are any."""
        if not pulses.has("through_portals"):
            return False
        self._refresh(roster)
        routed = pulses.through_portals[pairs.pulse] & ~pairs.read("is_global")
        rows = (routed & (pairs.distance_squared > 0)).nonzero()[0]
        if not (len(rows) and len(self._rooms)):
            return False
        listeners, listener_of = np.unique(pairs.listener[rows], return_inverse=True)
        anchors = roster.listeners.anchor[listeners] & SLOT_MASK
        places = roster.anchors.position[anchors]
        to_zone = self._zones(roster, places, roster.anchors.space[anchors])[listener_of]
        from_zone = self._zones(roster, pulses.position, pulses.space)
        apart = from_zone[pairs.pulse[rows]] != to_zone
        if not apart.any():
            return False
        rows = rows[apart]
        pairs.origin = origins(pulses, pairs)
        pairs.distance_squared[rows] = np.inf
        pairs.transmission[rows] = 0
        self._go_round(pulses, from_zone, pairs, rows, places[listener_of[apart]], to_zone[apart])
        return True

    def _go_round(
        self,
        pulses: Pulses,
        from_zone: Ints,
        pairs: Pairs,
        rows: Ints,
        places: Floats,
        to_zone: Ints,
    ) -> None:
        network = self._network
        # First from each pulse to every portal, then from the portals of each listener's room.
        sounding, pulse_of = np.unique(pairs.pulse[rows], return_inverse=True)
        cost = np.full((len(sounding), len(network.positions)), np.inf)
        first = np.zeros(cost.shape, np.int64)
        for zone in np.unique(from_zone[sounding]).tolist():
            inside = (from_zone[sounding] == zone).nonzero()[0]
            exits = network.portals_of.get(zone, NO_INTS)
            legs = _distances(pulses.position[sounding[inside]], network.positions[exits])
            for leg, portal in zip(legs.T, exits.tolist(), strict=True):
                way = leg[:, None] + network.cost[portal]
                first[inside] = np.where(way < cost[inside], portal, first[inside])
                cost[inside] = np.minimum(way, cost[inside])

        for zone in np.unique(to_zone).tolist():
            entrances = network.portals_of.get(zone, NO_INTS)
            if not len(entrances):
                continue
            inside = (to_zone == zone).nonzero()[0]
            ways = cost[np.ix_(pulse_of[inside], entrances)]
            ways += _distances(places[inside], network.positions[entrances])
            found = np.isfinite(ways.min(axis=1))
            inside, last = inside[found], entrances[ways.argmin(axis=1)[found]]
            reached, start = rows[inside], first[pulse_of[inside], last]
            length, pairs.transmission[reached] = network.walk(start, last, self._passing)
            centres = pulses.position[pairs.pulse[reached]]
            length += np.sqrt(squared_distances(centres, network.positions[start]))
            length += np.sqrt(squared_distances(places[inside], network.positions[last]))
            pairs.distance_squared[reached] = length * length
            pairs.origin[reached] = network.positions[last]

    def _zones(self, roster: Roster, points: Floats, spaces: Ints) -> Ints:
        """The smallest room round each point, or else the outside."""
        rooms = roster.rooms.take(self._rooms)
        zones = _outside(spaces)
        block = max(_BLOCK // rooms.size, 1)
        for start in range(0, len(points), block):
            part = slice(start, start + block)
            offset = np.subtract(points[part, None], rooms.centre, dtype=np.float64)
            inside = spaces[part, None] == rooms.space
            for half in (rooms.half_x, rooms.half_y, rooms.half_z):
                along = np.einsum("prk,rk->pr", offset, half.astype(np.float64))
                inside &= np.abs(along) <= squared_distances(np.zeros_like(half), half)
            zones[part] = np.where(inside.any(axis=1), rooms.id[inside.argmax(axis=1)], zones[part])
        return zones

    def _refresh(self, roster: Roster) -> None:
        rooms, portals = roster.rooms, roster.portals
        if self._versions == (rooms.version, portals.version):
            return
        self._versions = (rooms.version, portals.version)
        slots = rooms.slots_by_age()
        halves = (rooms.half_x[slots], rooms.half_y[slots], rooms.half_z[slots])
        sides = np.linalg.norm(np.array(halves, np.float64), axis=2)
        # A 2D room has no third side.
        self._rooms = slots[np.where(sides > 0, sides, 1).prod(axis=0).argsort(kind="stable")]

        rows = portals.take(portals.slots_by_age())
        passing = 1 - (rows.open_loss * rows.openness + rows.shut_loss * (1 - rows.openness))
        zones = np.stack([rows.room_a, rows.room_b], axis=1)
        # A room that is gone is outside now.
        zones = np.where(
            rooms.holds(zones) & (zones != NO_ID), zones, _outside(rows.space)[:, None]
        )
        usable = (passing > 0) & (zones[:, 0] != zones[:, 1])
        self._passing = passing[usable]
        self._network = _network_of(rows.position[usable].tobytes(), zones[usable].tobytes())
