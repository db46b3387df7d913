"""The search for ways through doors, outwards from a pulse and no further than its reach.

Which way is the loudest depends on the listener's reach and on how far it goes on, so each door
keeps every way that no other beats in both length and transmission.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import TypeAlias

import numpy as np

from .doors import Door, Doors, Point
from .falloff import squared_distances

# What each door adds to the cost of a way, which is otherwise its length. Doors along a corridor
# lie in a line, and without it rounding could lead a way through one that the sound only passes.
TOLL = 1e-7
# What is louder by less than this factor is as loud: a product depends on its order by rounding.
AS_LOUD = 1 + 1e-9
# A zone with more doors, such as the outside of a town, has them sifted as arrays.
_FEW_DOORS = 32
# A length is summed in two orders, which may round differently.
_MARGIN = 1 + 1e-9

Way: TypeAlias = tuple[float, float, int, float, int, float, float, Point, float]
"""Up to its last door: rank, cost, the door's id, transmission, the zone that it leads into,
the first leg, the sum of the others, the door's position, and the tolls.

Plain tuples, for speed. They sort by value alone, so the order of a zone's doors decides nothing.
"""


def ways_from(
    doors: Doors, zone: int, centre: Point, reach: float, *, has_losses: bool = True
) -> Iterator[Way]:
    """The ways that may be, or begin, the loudest to some point, cheapest first.

    With no end to the reach nothing falls off, so the loudest come first and a door keeps just one.
    """
    is_ranked = has_losses and math.isinf(reach)
    reach *= _MARGIN
    crowds: dict[int, _Crowd] = {}
    # What a way must exceed at each door. One that crossed it the other way counts too, for it was
    # on this side earlier still.
    to_beat: dict[int, float] = {}
    waiting: list[Way] = []
    way: Way | None = (0.0, 0.0, 0, 1.0, zone, 0.0, 0.0, centre, 0.0)
    while way:
        _, cost, last, so_far, zone, first, others, (x, y, z), tolls = way
        exits: Iterable[Door] = (of_zone := doors.of_zone.get(zone, {})).values()
        if len(of_zone) > _FEW_DOORS:
            if zone not in crowds:
                crowds[zone] = _Crowd(doors.near(zone, centre, reach))
            exits = crowds[zone].worth_trying((x, y, z), cost, so_far, reach - first - others)
        tolls += TOLL
        for door, position, passing, beyond in exits:
            transmission = so_far * passing if has_losses else 1.0
            if transmission > to_beat.get(door, 0.0):
                along, up, across = position[0] - x, position[1] - y, position[2] - z
                # Not math.dist, whose rounding isn't that of numpy or of every Python.
                leg = math.sqrt(along * along + up * up + across * across)
                head, tail = (first, others + leg) if last else (leg, 0.0)
                if head + tail <= reach:
                    rank = -_rounded(transmission) if is_ranked else 0.0
                    cost = head + tail + tolls
                    onward = (rank, cost, door, transmission, beyond, head, tail, position, tolls)
                    heappush(waiting, onward)
        if way := _next_unbeaten(waiting, to_beat):
            yield way


def _next_unbeaten(waiting: list[Way], to_beat: dict[int, float]) -> Way | None:
    while waiting:
        way = heappop(waiting)
        if way[3] > to_beat.get(way[2], 0.0):
            to_beat[way[2]] = way[3] * AS_LOUD
            return way
    return None


def _rounded(transmission: float) -> float:
    """To 32 bits, so that ways that are as loud rank alike."""
    scaled = transmission * (2**21 + 1)
    return scaled - (scaled - transmission)


class _Crowd:
    """Many doors of one zone, each with the latest way that was tried to it."""

    def __init__(self, doors: list[Door]) -> None:
        self._doors = doors
        self._positions = np.array([door.position for door in doors]).reshape(-1, 3)
        self._cost = np.full(len(doors), np.inf)
        self._transmission = np.zeros(len(doors))

    def worth_trying(
        self, start: Point, cost: float, transmission: float, furthest: float
    ) -> list[Door]:
        legs = np.sqrt(squared_distances(np.array([start]), self._positions))
        costs = legs + cost
        is_unbeaten = (costs < self._cost) | (transmission > self._transmission)
        rows = (is_unbeaten & (legs <= furthest)).nonzero()[0]
        self._cost[rows], self._transmission[rows] = costs[rows], transmission
        return [self._doors[row] for row in rows.tolist()]
