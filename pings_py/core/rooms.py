"""Sound that goes round corners: the shortest way through the portals between rooms."""

from __future__ import annotations

import numpy as np

from .columns import NO_INTS, Floats, Ints
from .falloff import squared_distances
from .ids import NO_ID, SLOT_MASK
from .pairs import Pairs, Pulses, origins
from .roster import Roster

# Places are tested against rooms in blocks of about this many pairs.
_BLOCK = 1 << 16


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
        self.positions, self.zones = positions, zones
        self.portals_of = {
            zone: (zones == zone).any(axis=1).nonzero()[0] for zone in np.unique(zones).tolist()
        }
        count = len(positions)
        self.length = np.full((count, count), np.inf)
        for portals in self.portals_of.values():
            self.length[np.ix_(portals, portals)] = _distances(*[positions[portals]] * 2)
        self.next = np.tile(np.arange(count), (count, 1))
        for via in range(count):  # Floyd-Warshall.
            detour = self.length[:, via, None] + self.length[via]
            shorter = detour < self.length
            self.length[shorter] = detour[shorter]
            self.next = np.where(shorter, self.next[:, via, None], self.next)

    def transmission(self, first: Ints, last: Ints, passing: Floats) -> Floats:
        """The product of `passing` over each way's portals. All ways advance a portal at a time."""
        product = passing[first]
        here = first.copy()
        while len(walking := (here != last).nonzero()[0]):
            here[walking] = self.next[here[walking], last[walking]]
            product[walking] *= passing[here[walking]]
        return product


def _outside(spaces: Ints) -> Ints:
    return ~(spaces & np.iinfo(np.int64).max)


class Layout:
    """What follows from the rooms and portals, worked out again when they change."""

    def __init__(self) -> None:
        self._versions = (-1, -1)
        self._rooms = NO_INTS
        self._network = _Network(np.empty((0, 3), np.float32), np.empty((0, 2), np.int64))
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
        length = np.full((len(sounding), len(network.positions)), np.inf)
        first = np.zeros(length.shape, np.int64)
        for zone in np.unique(from_zone[sounding]).tolist():
            inside = (from_zone[sounding] == zone).nonzero()[0]
            exits = network.portals_of.get(zone, NO_INTS)
            legs = _distances(pulses.position[sounding[inside]], network.positions[exits])
            for leg, portal in zip(legs.T, exits.tolist(), strict=True):
                way = leg[:, None] + network.length[portal]
                first[inside] = np.where(way < length[inside], portal, first[inside])
                length[inside] = np.minimum(way, length[inside])

        for zone in np.unique(to_zone).tolist():
            entrances = network.portals_of.get(zone, NO_INTS)
            if not len(entrances):
                continue
            inside = (to_zone == zone).nonzero()[0]
            ways = length[np.ix_(pulse_of[inside], entrances)]
            ways += _distances(places[inside], network.positions[entrances])
            shortest, last = ways.min(axis=1), entrances[ways.argmin(axis=1)]
            found = np.isfinite(shortest)
            inside, last, reached = inside[found], last[found], rows[inside[found]]
            pairs.distance_squared[reached] = shortest[found] ** 2
            pairs.origin[reached] = network.positions[last]
            start = first[pulse_of[inside], last]
            pairs.transmission[reached] = network.transmission(start, last, self._passing)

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
        positions, zones = rows.position[usable], zones[usable]
        # A swinging door changes its loss on every step, and no way's length.
        network = self._network
        if not (
            np.array_equal(positions, network.positions) and np.array_equal(zones, network.zones)
        ):
            self._network = _Network(positions, zones)
