"""The search for ways through doors, outwards from a pulse and no further than its reach.

Which way is the loudest depends on the listener's reach and on how far it goes on, so each door
keeps every way that no other beats in both length and transmission.
"""

import math
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import Final, TypeAlias

import numpy as np

from ....protocol.typed import Bool, native, sqrt
from ..falloff import squared_distances
from .doors import Door, Doors, Point

# What each door adds to the cost of a way, which is otherwise its length. Doors along a corridor
# lie in a line, and without it rounding could lead a way through one that the sound only passes.
TOLL = 1e-7
# What is louder by less than this factor is as loud: a product depends on its order by rounding.
AS_LOUD = 1 + 1e-9
# A zone with more doors, such as the outside of a town, has them tried as arrays.
_FEW_DOORS = 32
# A way is compared with this many of those that came into its zone before it.
_FIRST_ENTRIES = 8
# A length is summed in two orders, which may round differently.
_MARGIN = 1 + 1e-9
# Factors of Veltkamp's splitting, which keeps a float's leading bits.
_TO_32_BITS: float = 2.0**21 + 1
_TO_44_BITS: float = 2.0**9 + 1

Way: TypeAlias = tuple[float, float, float, int, float, int, float, float, Point, float]
"""Up to its last door: two keys to sort by, cost, the door's id, transmission, the zone that it
leads into, the first leg, the sum of the others, the door's position, and the tolls.

Plain tuples, for speed. They sort by value alone, so the order of a zone's doors decides nothing.
"""
TRANSMISSION: Final = 4
ZONE: Final = 5
POSITION: Final = 8


@native
def distance(start: Point, end: Point) -> float:
    """Not math.dist, whose rounding isn't that of numpy or of every Python."""
    x: float = float(end[0]) - float(start[0])
    y: float = float(end[1]) - float(start[1])
    z: float = float(end[2]) - float(start[2])
    return sqrt(x * x + y * y + z * z)


@native
class Search:
    """Yields the ways that may be, or begin, the loudest to some point, cheapest first.

    With `clearest`, length only breaks ties: the ways come in order of transmission, each door
    keeps one, and it may be of any length while it stays within `reach` of the centre. Without
    `has_losses`, every door lets everything through.
    """

    to_beat: dict[int, float]
    """By door, the transmission that a way must exceed. One that crossed it the other way counts
    too, for it was on this side earlier still."""
    _doors: Doors
    _centre: Point
    _reach: float
    _clearest: Bool
    _has_losses: Bool
    _waiting: list[Way]
    _entries: dict[int, list[tuple[float, float, Point]]]
    _crowds: dict[int, "_Crowd"]

    def __init__(
        self,
        doors: Doors,
        zone: int,
        centre: Point,
        reach: float,
        *,
        clearest: bool = False,
        has_losses: bool = True,
    ) -> None:
        self.to_beat, self._entries, self._crowds = {}, {}, {}
        self._doors, self._centre, self._reach = doors, centre, reach * _MARGIN
        self._clearest, self._has_losses = clearest, has_losses
        self._waiting = [(0.0, 0.0, 0.0, 0, 1.0, zone, 0.0, 0.0, centre, 0.0)]

    def __iter__(self) -> Iterator[Way]:
        waiting, to_beat = self._waiting, self.to_beat
        while waiting:
            _, _, cost, door, transmission, zone, _, _, position, _ = way = heappop(waiting)
            if transmission > to_beat.get(door, 0.0):
                to_beat[door] = transmission * AS_LOUD
                if self._enters(zone, transmission, cost, position):
                    self._go_on(way)
                    yield way

    @native
    def _enters(self, zone: int, transmission: float, cost: float, position: Point) -> Bool:
        """False if a way that came in earlier passes this door louder and sooner."""
        entries = self._entries.setdefault(zone, [])
        for to_beat, its_cost, its_position in entries:
            if (
                transmission <= to_beat
                and its_cost + distance(its_position, position) < cost - TOLL / 2
            ):
                return False
        if len(entries) < _FIRST_ENTRIES:
            entries.append((transmission * AS_LOUD, cost, position))
        return True

    @native
    def _go_on(self, way: Way) -> None:
        cost: float
        so_far: float
        first: float
        others: float
        tolls: float
        _, _, cost, last, so_far, zone, first, others, here, tolls = way
        to_beat, reach, clearest = self.to_beat, self._reach, self._clearest
        exits: Iterable[Door] = (of_zone := self._doors.of_zone.get(zone, {})).values()
        if len(of_zone) > _FEW_DOORS:
            if zone not in self._crowds:
                self._crowds[zone] = _Crowd(self._doors.near(zone, self._centre, reach))
            furthest = math.inf if clearest else reach - first - others
            exits = self._crowds[zone].worth_trying(here, cost, so_far, furthest)
        tolls += TOLL
        for door, position, passing, beyond in exits:
            transmission: float = so_far * passing if self._has_losses else 1.0
            if transmission > to_beat.get(door, 0.0):
                leg = distance(here, position)
                head, tail = (first, others + leg) if last else (leg, 0.0)
                if head + tail <= reach or (clearest and distance(self._centre, position) <= reach):
                    cost = head + tail + tolls
                    # The first key is rounded, or its last bits would decide in place of the next.
                    if clearest:
                        scaled = transmission * _TO_32_BITS
                        key, then = (scaled - transmission) - scaled, 0.0
                    else:
                        scaled = cost * _TO_44_BITS
                        key, then = scaled - (scaled - cost), -transmission
                    heappush(
                        self._waiting,
                        (key, then, cost, door, transmission, beyond, head, tail, position, tolls),
                    )


def shortest_length(doors: Doors, start: int, centre: Point, goal: int, place: Point) -> float:
    """Of the ways from a point in one zone to a point in another, or infinity if there is none."""
    shortest = math.inf
    if doors.are_joined(start, goal):
        for way in Search(doors, start, centre, math.inf, has_losses=False):
            *_, zone, first, others, position, _ = way
            if first + others > shortest:
                break
            if zone == goal:
                shortest = min(shortest, others + first + distance(position, place))
    return shortest


class _Crowd:
    """Many doors of one zone, each with the latest way that was tried to it."""

    def __init__(self, doors: list[Door]) -> None:
        self._doors = doors
        self._positions = np.array([door.position for door in doors], np.float64).reshape(-1, 3)
        self._cost = np.full(len(doors), np.inf)
        self._transmission = np.zeros(len(doors))

    def worth_trying(
        self, start: Point, cost: float, transmission: float, furthest: float
    ) -> list[Door]:
        legs = np.sqrt(squared_distances(np.array([start], np.float64), self._positions))
        costs = legs + cost
        is_unbeaten = (costs < self._cost) | (transmission > self._transmission)
        rows = (is_unbeaten & (legs <= furthest)).nonzero()[0]
        self._cost[rows], self._transmission[rows] = costs[rows], transmission
        return [self._doors[row] for row in rows.tolist()]
