"""The rule of 0.1.0, by which the shortest way wins however much its portals take.

Only recordings made under it use this. It is a search of its own because a replay must agree to
the bit, and which of two equally long ways it finds hangs on the order of these sums.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ....protocol.columns import NO_INTS, Floats, Ints
from ...tables.pairs import Pairs, Pulses
from ..falloff import squared_distances
from .doors import Doors
from .ways import TOLL
from .zones import Apart


def _distances(points: Floats, portals: Floats) -> Floats:
    """(points, portals)"""
    offset = np.subtract(points[:, None], portals[None], dtype=np.float64)
    distances: Floats = np.sqrt((offset * offset).sum(axis=2))
    return distances


class _Network:
    """The shortest ways between all passable portals."""

    def __init__(self, positions: Floats, zones: Ints) -> None:
        self.positions = positions
        self.portals_of = {
            zone: (zones == zone).any(axis=1).nonzero()[0] for zone in np.unique(zones).tolist()
        }
        count = len(positions)
        self.cost = np.full((count, count), np.inf)
        for portals in self.portals_of.values():
            self.cost[np.ix_(portals, portals)] = _distances(*[positions[portals]] * 2) + TOLL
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


def take_shortest(doors: Doors, pulses: Pulses, pairs: Pairs, apart: Apart) -> None:
    sides = [(door, zone) for zone, each in doors.of_zone.items() for door in each.values()]
    by_age = sorted((door, zone) for door, zone in sides if zone < door.beyond)
    passing = np.array([door.passing for door, _ in by_age])
    network = _network_of(
        np.array([door.position for door, _ in by_age], np.float32).tobytes(),
        np.array([(zone, door.beyond) for door, zone in by_age], np.int64).tobytes(),
    )
    # First from each pulse to every portal, then from the portals of each listener's room.
    sounding, sample, pulse_of = np.unique(apart.pulse, return_index=True, return_inverse=True)
    from_zone, to_zone, places = apart.from_zone[sample], apart.to_zone, apart.place
    cost = np.full((len(sounding), len(network.positions)), np.inf)
    first = np.zeros(cost.shape, np.int64)
    for zone in np.unique(from_zone).tolist():
        inside = (from_zone == zone).nonzero()[0]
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
        reached, start = apart.row[inside], first[pulse_of[inside], last]
        length, pairs.transmission[reached] = network.walk(start, last, passing)
        centres = pulses.position[pairs.pulse[reached]]
        length += np.sqrt(squared_distances(centres, network.positions[start]))
        length += np.sqrt(squared_distances(places[inside], network.positions[last]))
        pairs.distance_squared[reached] = length * length
        pairs.origin[reached] = network.positions[last]
